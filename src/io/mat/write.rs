//! Writes level 5, in little-endian order.

use super::element::{COMPRESSED, MATRIX, Storage, UTF8, UTF16};
use super::*;
use crate::value::{Class, Shape};
use crate::{bail, error};
use flate2::{Compression, write::ZlibEncoder};
use std::io::Write;

/// A tag holds a size in 32 bits, and MATLAB reads it as signed.
const MAX_BYTES: usize = i32::MAX as usize;

pub(super) fn header() -> Vec<u8> {
    let mut header = format!("{:116}", "MATLAB 5.0 MAT-file, written by nnlab").into_bytes();
    header.extend([0, 0, 0, 0, 0, 0, 0, 0, 0, 1, b'I', b'M']);
    header
}

pub(super) fn variable(name: &str, value: &Value, compress: bool) -> Result<Vec<u8>> {
    let mut writer = Writer { bytes: Vec::new(), depth: 0 };
    writer.array(name, value, 0).map_err(|cause| error!("cannot save `{name}`: {cause}"))?;
    if !compress {
        return Ok(writer.bytes);
    }
    let mut encoder = ZlibEncoder::new([COMPRESSED.to_le_bytes(), [0; 4]].concat(), Compression::fast());
    let packed = encoder.write_all(&writer.bytes).and_then(|()| encoder.finish());
    let mut packed = packed.map_err(|cause| error!("cannot save `{name}`: {cause}"))?;
    let size = packed.len() as u32 - 8;
    packed[4..8].copy_from_slice(&size.to_le_bytes());
    Ok(packed)
}

struct Writer {
    bytes: Vec<u8>,
    depth: usize,
}

impl Writer {
    fn numbers(&mut self, storage: Storage, numbers: impl ExactSizeIterator<Item = f64>) -> Result<()> {
        self.tagged(storage as u32, storage, numbers)
    }

    fn tagged(&mut self, kind: u32, storage: Storage, numbers: impl ExactSizeIterator<Item = f64>) -> Result<()> {
        let size = numbers.len() * storage.bytes();
        if self.bytes.len() + size > MAX_BYTES {
            bail!("it is too large: a MAT file holds up to 2 GB in one variable");
        }
        self.bytes.try_reserve(size + 64).map_err(|_| error!("out of memory"))?;
        if (1..=4).contains(&size) {
            self.bytes.extend((kind | (size as u32) << 16).to_le_bytes());
        } else {
            self.bytes.extend([kind, size as u32].map(u32::to_le_bytes).as_flattened());
        }
        storage.encode(numbers, false, &mut self.bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        Ok(())
    }

    fn text(&mut self, text: &[u8]) -> Result<()> {
        self.tagged(Storage::Int8 as u32, Storage::UInt8, text.iter().map(|&byte| byte.into()))
    }

    fn head(&mut self, flags: u32, mark: u32, shape: &Shape, name: &str) -> Result<()> {
        if shape.iter().any(|&extent| extent > MAX_BYTES) {
            bail!("a dimension of {shape} is too large for a MAT file");
        }
        self.numbers(Storage::UInt32, [flags, mark].into_iter().map(f64::from))?;
        self.numbers(Storage::Int32, shape.iter().map(|&extent| extent as f64))?;
        self.text(name.as_bytes())
    }

    fn array(&mut self, name: &str, value: &Value, mark: u32) -> Result<()> {
        match value {
            Value::String(texts) if texts.len() == 1 => return self.array(name, &Value::from(&*texts[0]), STRING_MARK),
            Value::String(texts) => {
                return self.array(name, &texts.map(|text| Value::from(&**text)).into(), STRING_MARK);
            }
            Value::Function(handle) => {
                let workspace = Struct::from_iter(handle.captured.iter().cloned());
                let record =
                    Struct::from_iter([("function", Value::from(&*handle.text)), ("workspace", workspace.into())]);
                return self.array(name, &record.into(), HANDLE_MARK);
            }
            _ if self.depth > MAX_DEPTH => bail!("its cells and structs are nested more than {MAX_DEPTH} deep"),
            _ => {}
        }
        self.bytes.extend([MATRIX, 0].map(u32::to_le_bytes).as_flattened());
        let start = self.bytes.len();
        self.depth += 1;
        self.content(name, value, mark)?;
        self.depth -= 1;
        let size = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&size.to_le_bytes());
        Ok(())
    }

    fn content(&mut self, name: &str, value: &Value, mark: u32) -> Result<()> {
        let shape = value.shape();
        match value {
            Value::Cell(items) => {
                self.head(CELL, mark, &shape, name)?;
                items.iter().try_for_each(|item| self.array("", item, 0))
            }
            Value::Struct(record) => {
                self.head(STRUCT, mark, &shape, name)?;
                self.fields(record)
            }
            Value::Object(object) => {
                let record = object.to_struct();
                self.head(OBJECT, mark, record.shape(), name)?;
                self.text(object.class_name().as_bytes())?;
                self.fields(&record)
            }
            Value::Char(units) => {
                self.head(CHAR, mark, &shape, name)?;
                let is_ascii = units.iter().all(|&unit| unit < 128);
                let (kind, storage) = if is_ascii { (UTF8, Storage::UInt8) } else { (UTF16, Storage::UInt16) };
                self.tagged(kind, storage, units.iter().map(|&unit| unit.into()))
            }
            Value::Complex(numbers) => {
                self.head(DOUBLE | COMPLEX_FLAG, mark, &shape, name)?;
                self.numbers(Storage::Double, numbers.iter().map(|z| z.re))?;
                self.numbers(Storage::Double, numbers.iter().map(|z| z.im))
            }
            _ => {
                let (flags, class) = match NUMERIC_CLASSES.iter().position(|&class| class == value.class_name()) {
                    Some(at) => (DOUBLE + at as u32, value.typed_class()),
                    None => (UINT8 | LOGICAL_FLAG, Some(Class::UInt8)),
                };
                self.head(flags, mark, &shape, name)?;
                self.numbers(Storage::of_class(class), value.real()?.iter().copied())
            }
        }
    }

    fn fields(&mut self, record: &Struct) -> Result<()> {
        let width = record.names().map(|name| name.len() + 1).max().unwrap_or(0).max(32);
        self.numbers(Storage::Int32, [width as f64].into_iter())?;
        let padded = record.names().flat_map(|name| name.bytes().chain(std::iter::repeat(0)).take(width));
        self.text(&padded.collect::<Vec<_>>())?;
        for at in 0..if record.names().len() > 0 { record.len() } else { 0 } {
            record.fields().try_for_each(|(_, values)| self.array("", &values[at], 0))?;
        }
        Ok(())
    }
}
