//! Making arrays of every class, rearranging them, and asking about them.

mod cells;
mod create;
mod find;
mod inspect;
mod map;
mod random;
mod rearrange;
mod sets;
mod sort;
mod special;
mod structs;

pub use sort::sorted_order;

use crate::interp::Builtin;

pub const FILES: &[&[Builtin]] = &[
    cells::BUILTINS,
    create::BUILTINS,
    find::BUILTINS,
    inspect::BUILTINS,
    map::BUILTINS,
    random::BUILTINS,
    rearrange::BUILTINS,
    sets::BUILTINS,
    sort::BUILTINS,
    special::BUILTINS,
    structs::BUILTINS,
];
