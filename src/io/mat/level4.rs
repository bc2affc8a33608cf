//! Level 4: each matrix is five whole numbers, a name and the data.

use super::element::{Storage, Stream, cut_short, damaged};
use super::read::{complex, until_zero};
use super::{Contents, Request};
use crate::diag::Result;
use crate::value::{Array, Shape, Value};
use crate::{error, numeric};
use std::io::Read;

const HEADER_BYTES: usize = 20;
const STORAGES: [Storage; 6] =
    [Storage::Double, Storage::Single, Storage::Int32, Storage::Int16, Storage::UInt16, Storage::UInt8];
const TEXT: u32 = 1;
const SPARSE: u32 = 2;

struct Header {
    big_endian: bool,
    storage: Storage,
    layout: u32,
    shape: Shape,
    is_complex: bool,
    name_bytes: usize,
}

impl Header {
    /// The type's decimal digits are byte order, zero, storage and layout.
    fn parse(bytes: &[u8]) -> Option<Self> {
        let words: [[u8; 4]; 5] = bytes.get(..HEADER_BYTES)?.as_chunks().0.try_into().ok()?;
        let big_endian = u32::from_le_bytes(words[0]) > 9999;
        let [kind, rows, cols, imaginary, name] =
            words.map(if big_endian { u32::from_be_bytes } else { u32::from_le_bytes });
        let is_valid = kind / 100 == 10 * u32::from(big_endian) && kind % 10 <= SPARSE && imaginary <= 1;
        (is_valid && (1..4096).contains(&name)).then_some(Self {
            big_endian,
            storage: *STORAGES.get((kind / 10 % 10) as usize)?,
            layout: kind % 10,
            shape: Shape::matrix(rows as usize, cols as usize),
            is_complex: imaginary == 1,
            name_bytes: name as usize,
        })
    }
}

pub(super) fn is_header(start: &[u8]) -> bool {
    Header::parse(start).is_some()
}

pub(super) fn variables(source: &mut dyn Read, request: &Request) -> Result<Contents> {
    let mut contents = Contents::default();
    let mut stream = Stream { source, big_endian: false, left: u64::MAX };
    loop {
        let header = match stream.up_to(HEADER_BYTES)? {
            bytes if bytes.is_empty() => return Ok(contents),
            bytes if bytes.len() < HEADER_BYTES => return Err(cut_short()),
            bytes => Header::parse(&bytes).ok_or_else(|| damaged("an invalid matrix header"))?,
        };
        stream.big_endian = header.big_endian;
        let name = until_zero(&stream.bytes(header.name_bytes)?);
        let count = header.shape.checked_count()?;
        let real = Array::new(header.shape, stream.numbers(header.storage, count)?);
        let value = match header.layout {
            _ if header.is_complex => complex(&real, &stream.numbers(header.storage, count)?)?,
            TEXT => real.map(|&code| code as u16).into(),
            SPARSE => expand(&real)?,
            _ => real.into(),
        };
        if (request.wanted)(&name) {
            contents.variables.push((name.into(), value));
        }
    }
}

/// A sparse matrix is rows of row, column, real part and perhaps imaginary part. The last row holds its size.
fn expand(entries: &Array<f64>) -> Result<Value> {
    let invalid = || damaged("an invalid sparse matrix");
    let last = entries.rows().checked_sub(1).filter(|_| matches!(entries.cols(), 3 | 4)).ok_or_else(invalid)?;
    let place = |entry| (*entries.at(entry, 0) as usize, *entries.at(entry, 1) as usize);
    let (rows, cols) = place(last);
    let part = |column| {
        let mut full = Array::filled(Shape::matrix(rows, cols), 0.0)?;
        for entry in 0..last {
            let (row, col) = place(entry);
            if !(1..=rows).contains(&row) || !(1..=cols).contains(&col) {
                return Err(invalid());
            }
            full[row - 1 + (col - 1) * rows] = *entries.at(entry, column);
        }
        Ok(full)
    };
    if entries.cols() == 3 { part(2).map(Value::from) } else { complex(&part(2)?, &part(3)?) }
}

pub(super) fn encode(name: &str, value: &Value) -> Result<Vec<u8>> {
    let refused = || {
        error!("cannot save `{name}`: a level 4 file holds only matrices of numbers or text")
            .with_hint("leave out '-v4'")
    };
    let [rows, cols] = value.shape().as_matrix().ok_or_else(refused)?;
    let parts = match value {
        Value::Complex(numbers) => vec![numbers.map(|z| z.re).into(), numbers.map(|z| z.im).into()],
        _ => vec![value.real().map_err(|_| refused())?],
    };
    let layout = if matches!(value, Value::Char(_)) { TEXT as usize } else { 0 };
    let mut bytes = numeric::reserve(HEADER_BYTES + name.len() + 1 + 8 * parts.len() * value.len())?;
    bytes.extend(
        [layout, rows, cols, parts.len() - 1, name.len() + 1].iter().flat_map(|&word| (word as u32).to_le_bytes()),
    );
    bytes.extend(name.bytes().chain([0]));
    Storage::Double.encode(parts.iter().flat_map(|part| part.iter().copied()), false, &mut bytes);
    Ok(bytes)
}
