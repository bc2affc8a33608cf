//! Figures as SVG, and as pixels by way of it.

mod dense;
mod legend;
mod markers;
mod page;
mod raster;
mod writer;

pub use page::to_svg;
pub use raster::{PIXEL_RATIO, to_image, to_png};

/// Pixels to a point.
const POINT: f64 = 96.0 / 72.0;
