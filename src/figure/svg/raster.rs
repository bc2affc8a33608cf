//! The SVG of a figure as pixels.

use super::to_svg;
use crate::diag::Result;
use crate::figure::Figure;
use crate::{bail, error};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageBuffer, Pixel, PixelWithColorType, RgbImage};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{Font, FontData, FontKey, FontResolver, FontdbResolver, Options, Resolvers, Tree};
use std::sync::LazyLock;

/// Pixels of a picture file to one of the figure, unless a resolution is asked for.
pub const PIXEL_RATIO: f64 = 2.0;

const MAX_PIXELS: f64 = 1e8;

pub fn to_png(figure: &Figure) -> Result<Vec<u8>> {
    encode_png(&to_image(figure, PIXEL_RATIO)?)
}

/// The figure with `ratio` pixels to each of its own.
pub fn to_image(figure: &Figure, ratio: f64) -> Result<RgbImage> {
    let [width, height] = figure.size().map(|side| (side * ratio).round());
    let pixmap = (width * height <= MAX_PIXELS).then(|| Pixmap::new(width as u32, height as u32)).flatten();
    let Some(mut pixmap) = pixmap else {
        bail!("cannot make a picture of {width} by {height} pixels; the limit is 100 million");
    };
    let resolvers = Resolvers { font: &*FONTS, ..Resolvers::default() };
    let tree = Tree::from_str(&to_svg(figure), &Options::default(), &resolvers)
        .map_err(|cause| error!("cannot draw figure {}: {cause}", figure.number))?;
    resvg::render(&tree, Transform::from_scale(ratio as f32, ratio as f32), &mut pixmap.as_mut());
    let mut image = RgbImage::new(pixmap.width(), pixmap.height());
    for (to, from) in image.chunks_exact_mut(3).zip(pixmap.data().chunks_exact(4)) {
        to.copy_from_slice(&from[..3]);
    }
    Ok(image)
}

pub(super) fn encode_png<P>(image: &ImageBuffer<P, Vec<u8>>) -> Result<Vec<u8>>
where
    P: Pixel<Subpixel = u8> + PixelWithColorType,
{
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
    image.write_with_encoder(encoder).map_err(|cause| error!("cannot encode the picture: {cause}"))?;
    Ok(png)
}

/// Regular and bold, whose font keys are their indices.
const EMBEDDED: [&[u8]; 2] = [include_bytes!("../fonts/sans-regular.ttf"), include_bytes!("../fonts/sans-bold.ttf")];

static FONTS: LazyLock<Fonts> = LazyLock::new(|| {
    Fonts(FontdbResolver::new(|| {
        let mut all = Database::new();
        EMBEDDED.iter().for_each(|font| all.load_font_data(font.to_vec()));
        all.load_system_fonts();
        all
    }))
});

/// The embedded font, and the system's for characters that it lacks. Those are only looked for when one occurs.
struct Fonts(FontdbResolver);

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey(u64::from(font.weight() >= 600)))
    }

    fn select_fallback(&self, c: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        self.0.select_fallback(c, font, used)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        EMBEDDED.get(key.0 as usize).map(|&font| FontData::new(font, 0)).or_else(|| self.0.load(key))
    }
}
