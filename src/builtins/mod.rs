//! The built-in functions: one declaration each, in a folder for each subject.

mod arrays;
mod files;
mod language;
mod math;
pub mod plot;
mod statistics;
mod tables;
pub mod teaching;
mod text;

pub mod toolbox;

pub use language::reference;

use crate::interp::Library;
use std::sync::LazyLock;

pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    #[rustfmt::skip]
    let subjects = [
        ("Language", language::FILES),
        ("Arrays", arrays::FILES),
        ("Mathematics", math::FILES),
        ("Statistics", statistics::FILES),
        ("Teaching", teaching::FILES),
        ("Text", text::FILES),
        ("Files", files::FILES),
        ("Tables", tables::FILES),
        ("Figures", plot::FILES),
        ("Neural networks", toolbox::FILES),
    ];
    Library::new(&subjects)
});
