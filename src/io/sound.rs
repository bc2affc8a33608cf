//! WAV files as a row for each instant and a column for each channel, with samples from -1 to 1.

use super::{failure, read_bytes, write_atomically};
use crate::diag::Result;
use crate::value::Array;
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use std::io::Cursor;
use std::path::Path;

pub struct Sound {
    pub samples: Array<f64>,
    /// Samples a second.
    pub rate: u32,
    pub bits: u16,
}

fn full_scale(bits: u16) -> f64 {
    2f64.powi(i32::from(bits) - 1)
}

pub fn read(path: &Path) -> Result<Sound> {
    let damaged = |cause| failure("read", path, format!("only uncompressed WAV files can be read ({cause})"));
    let mut reader = WavReader::new(Cursor::new(read_bytes(path)?)).map_err(damaged)?;
    let WavSpec { channels, sample_rate: rate, bits_per_sample: bits, sample_format } = reader.spec();
    let interleaved: hound::Result<Vec<f64>> = match sample_format {
        SampleFormat::Float => reader.samples::<f32>().map(|sample| sample.map(f64::from)).collect(),
        SampleFormat::Int => reader.samples::<i32>().map(|sample| Ok(f64::from(sample?) / full_scale(bits))).collect(),
    };
    let (interleaved, channels) = (interleaved.map_err(damaged)?, usize::from(channels));
    let samples = Array::from_fn(interleaved.len() / channels, channels, |row, col| interleaved[row * channels + col])?;
    Ok(Sound { samples, rate, bits })
}

/// Samples beyond the full scale are clipped.
pub fn write(path: &Path, Sound { samples, rate, bits }: &Sound) -> Result<()> {
    let (channels, scale) = (samples.cols(), full_scale(*bits));
    if !(1..=256).contains(&channels) || !(1..=1_000_000).contains(rate) {
        return Err(failure("write", path, "a sound needs 1 to 256 columns, and 1 to 1,000,000 samples a second"));
    }
    let spec = WavSpec {
        channels: channels as u16,
        sample_rate: *rate,
        bits_per_sample: *bits,
        sample_format: SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::new());
    let encoded = WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
        for at in 0..samples.len() {
            let level = (samples.at(at / channels, at % channels) * scale).round();
            writer.write_sample(level.clamp(-scale, scale - 1.0) as i32)?;
        }
        writer.finalize()
    });
    encoded.map_err(|cause| failure("write", path, cause))?;
    write_atomically(path, |out| out.write_all(bytes.get_ref()))
}
