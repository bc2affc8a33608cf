//! The neural network toolbox. These files convert arguments and word complaints; the mathematics is in `nn`.

mod checkpoint;
mod competitive;
mod convert;
mod datasets;
mod division;
mod export;
mod helpers;
mod learning;
mod multilayer;
mod object;
mod performance;
mod processing;
mod radial;
mod record;
mod running;
mod selection;
mod settings;
mod signals;
mod single_layer;
mod time_series;
mod transfer;
mod version2;
mod weights;

pub use datasets::example_data;
pub use object::{NetworkObject, revive};
pub use record::LastTraining;
pub use signals::Signals;

use crate::interp::Builtin;

pub const FILES: &[&[Builtin]] = &[
    competitive::BUILTINS,
    datasets::BUILTINS,
    division::BUILTINS,
    export::BUILTINS,
    helpers::BUILTINS,
    learning::BUILTINS,
    multilayer::BUILTINS,
    performance::BUILTINS,
    processing::BUILTINS,
    radial::BUILTINS,
    running::BUILTINS,
    selection::BUILTINS,
    single_layer::BUILTINS,
    time_series::BUILTINS,
    transfer::BUILTINS,
    version2::BUILTINS,
    version2::competitive::BUILTINS,
    version2::recurrent::BUILTINS,
    weights::BUILTINS,
];
