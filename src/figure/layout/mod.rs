//! The layout that both drawings share: limits, ticks, projection, and each series as strokes on a [`Canvas`].

mod canvas;
mod contour;
mod cube;
mod extent;
mod fields;
mod frame;
mod paint;
mod scale;
mod ticks;

pub use canvas::{Area, Canvas, Fill, Mark, Pen, Point, Spot, Tone, clip_segment};
pub use contour::{contour_levels, contour_lines};
pub use cube::paint_cube;
pub use frame::Frame;
pub use paint::{Swatch, paint_series};
pub use scale::Scale;
pub use ticks::{Notation, Ticks};
