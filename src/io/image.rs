//! Picture files as arrays of rows, columns and channels.

use super::{failure, read_bytes, write_atomically};
use crate::diag::Result;
use crate::value::{Array, Class, Shape, Value};
use crate::{bail, error};
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::{bmp::BmpDecoder, jpeg::JpegEncoder};
use image::{Delay, DynamicImage, ExtendedColorType, Frame, ImageBuffer, ImageDecoder, ImageFormat, ImageReader};
use rustc_hash::FxHashMap;
use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;

const MAX_PIXELS: u64 = 100_000_000;

/// What `imread` returns. The map and the alpha are `[]` where the file has none.
pub struct Picture {
    pub pixels: Value,
    pub map: Value,
    pub alpha: Value,
}

pub fn read(path: &Path) -> Result<Picture> {
    decode(&read_bytes(path)?).map_err(|cause| failure("read", path, cause))
}

fn decode(bytes: &[u8]) -> Result<Picture> {
    let damaged = |cause: image::ImageError| error!("the picture is damaged or of an unusual kind ({cause})");
    let format = image::guess_format(bytes).map_err(|_| error!("it is not a PNG, JPEG, BMP, GIF or TIFF picture"))?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        bail!("a picture of {width} by {height} pixels is too large: the limit is {MAX_PIXELS} pixels");
    }
    // Byte 24 of a PNG is its bit depth, and byte 25 is 0 for grey.
    let is_bilevel = decoder.original_color_type() == ExtendedColorType::L1
        || (format == ImageFormat::Png && bytes.get(24..26) == Some(&[1, 0]));
    let picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let (rows, cols, color) = (height as usize, width as usize, picture.color());
    if format == ImageFormat::Bmp
        && let Some(palette) = BmpDecoder::new(Cursor::new(bytes)).map_err(damaged)?.get_palette()
    {
        // Byte 28 of a BMP is its bit depth.
        let colours = 1 << bytes.get(28).copied().filter(|bits| (1..8).contains(bits)).unwrap_or(8);
        return indexed(&picture.into_rgb8(), &palette[..palette.len().min(colours)]);
    }
    let stride = usize::from(color.channel_count());
    let channels = stride - usize::from(color.has_alpha());
    let (class, samples): (_, Vec<u16>) = match usize::from(color.bytes_per_pixel()) / stride {
        1 => (Class::UInt8, picture.as_bytes().iter().map(|&byte| u16::from(byte)).collect()),
        2 => (Class::UInt16, picture.as_bytes().as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair)).collect()),
        _ => bail!("pictures with floating-point samples are not supported"),
    };
    let planes = |first: usize, count: usize| {
        let sample = |row, col: usize| f64::from(samples[(row * cols + col % cols) * stride + first + col / cols]);
        let planes = Array::from_fn(rows, cols * count, sample)?.reshaped(Shape::new(&[rows, cols, count]));
        Ok::<_, crate::diag::Error>(if is_bilevel {
            planes.map(|&x| x > 0.0).into()
        } else {
            Value::Typed(class, Rc::new(planes))
        })
    };
    let alpha = if color.has_alpha() && format != ImageFormat::Gif { planes(channels, 1)? } else { Value::empty() };
    Ok(Picture { pixels: planes(0, channels)?, map: Value::empty(), alpha })
}

/// MATLAB gives a bitmap with a palette as positions in it, and one of two colours as logical.
fn indexed(picture: &image::RgbImage, palette: &[[u8; 3]]) -> Result<Picture> {
    let positions: FxHashMap<_, _> =
        palette.iter().enumerate().rev().map(|(at, &colour)| (colour, at as f64)).collect();
    let position = |row, col| positions.get(&picture.get_pixel(col as u32, row as u32).0).copied().unwrap_or(0.0);
    let pixels = Array::from_fn(picture.height() as usize, picture.width() as usize, position)?;
    Ok(Picture {
        pixels: if palette.len() == 2 {
            pixels.map(|&at| at > 0.0).into()
        } else {
            Value::Typed(Class::UInt8, Rc::new(pixels))
        },
        map: Array::from_fn(palette.len(), 3, |row, col| f64::from(palette[row][col]) / 255.0)?.into(),
        alpha: Value::empty(),
    })
}

/// Writes one or three planes of `uint8`, of `uint16`, or of fractions from 0 to 1. `kind` is an extension.
pub fn write(path: &Path, pixels: &Value, kind: &str, quality: u8) -> Result<()> {
    let Some(format) = ImageFormat::from_extension(kind).filter(ImageFormat::writing_enabled) else {
        return Err(failure("write", path, "its name must end in .png, .jpg, .bmp, .gif or .tif"));
    };
    write_encoded(path, to_picture(pixels, format)?, format, quality)
}

fn to_picture(pixels: &Value, format: ImageFormat) -> Result<DynamicImage> {
    let planes = pixels.real()?;
    let (rows, cols, channels) = (planes.rows(), planes.shape().extent(1), planes.shape().indexed_extent(2, 3));
    if planes.is_empty() || !matches!(channels, 1 | 3) {
        bail!("a picture must be M-by-N or M-by-N-by-3, but this is {}", pixels.describe());
    }
    let full = pixels.typed_class().filter(|class| class.is_integer()).map_or(1.0, |class| class.limits().1);
    let fractions = (0..planes.len()).map(|at| {
        let pixel = at / channels;
        planes[pixel / cols + rows * (pixel % cols + cols * (at % channels))] / full
    });
    let (width, height) = (cols as u32, rows as u32);
    let picture = if full > 255.0 && matches!(format, ImageFormat::Png | ImageFormat::Tiff) {
        let samples: Vec<u16> = fractions.map(|fraction| (fraction * 65535.0).round() as u16).collect();
        match channels {
            1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma16),
            _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb16),
        }
    } else {
        let samples: Vec<u8> = fractions.map(|fraction| (fraction * 255.0).round() as u8).collect();
        match channels {
            1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
            _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
        }
    };
    picture.ok_or_else(|| error!("the picture is too large"))
}

/// How a picture goes into a GIF file, which may be an animation.
pub struct GifFrame {
    pub appends: bool,
    pub seconds: f64,
    /// How often the animation runs again, which its first frame decides.
    pub repeats: f64,
}

impl GifFrame {
    pub fn write(&self, path: &Path, pixels: &Value) -> Result<()> {
        const TRAILER: u8 = 0x3b;
        let delay = Delay::from_numer_denom_ms((1000.0 * self.seconds) as u32, 1);
        let frame = Frame::from_parts(to_picture(pixels, ImageFormat::Gif)?.into_rgba8(), 0, 0, delay);
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new(&mut bytes);
        let repeats = match self.repeats as u16 {
            _ if self.appends => Ok(()),
            0 => Ok(()),
            u16::MAX => encoder.set_repeat(Repeat::Infinite),
            count => encoder.set_repeat(Repeat::Finite(count)),
        };
        repeats.and_then(|()| encoder.encode_frame(frame)).map_err(|cause| failure("write", path, cause))?;
        drop(encoder);
        if self.appends {
            let old = read_bytes(path)?;
            let Some(frames) = old.strip_suffix(&[TRAILER]).filter(|old| old.starts_with(b"GIF8")) else {
                return Err(failure("write", path, "only a whole GIF file can gain a frame"));
            };
            // The frame follows a header of 13 bytes, and the shared palette that byte 10 may announce.
            let palette = if bytes[10] & 0x80 == 0 { 0 } else { 6 << (bytes[10] & 7) };
            bytes = [frames, &bytes[13 + palette..]].concat();
        }
        write_atomically(path, |out| out.write_all(&bytes))
    }
}

/// `quality`, from 1 to 100, matters to JPEG alone.
pub fn write_encoded(path: &Path, picture: DynamicImage, format: ImageFormat, quality: u8) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    let encoded = match format {
        ImageFormat::Jpeg => picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality)),
        ImageFormat::Gif => DynamicImage::from(picture.into_rgb8()).write_to(&mut bytes, format),
        _ => picture.write_to(&mut bytes, format),
    };
    encoded.map_err(|cause| failure("write", path, cause))?;
    write_atomically(path, |out| out.write_all(bytes.get_ref()))
}
