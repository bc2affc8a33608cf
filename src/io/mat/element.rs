//! Numbers as they are stored in binary files, and a bounded stream of them.

use crate::diag::{Error, Result};
use crate::value::Class;
use crate::{error, numeric};
use std::io::{self, Read};

/// The element types of level 5 that are not numbers.
pub const MATRIX: u32 = 14;
pub const COMPRESSED: u32 = 15;
pub const UTF8: u32 = 16;
pub const UTF16: u32 = 17;

/// The type of one stored number. The discriminant is its code in level 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Int8 = 1,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Single,
    Double = 9,
    Int64 = 12,
    UInt64,
}

/// Runs `$body` with `$native` standing for the Rust type of a storage.
macro_rules! with_native {
    ($storage:expr, $native:ident => $body:expr) => {
        with_native!($storage, $native => $body; Int8 i8, UInt8 u8, Int16 i16, UInt16 u16, Int32 i32, UInt32 u32,
            Single f32, Double f64, Int64 i64, UInt64 u64)
    };
    ($storage:expr, $native:ident => $body:expr; $($variant:ident $type:ty),*) => {
        match $storage {
            $(Storage::$variant => {
                type $native = $type;
                $body
            })*
        }
    };
}

impl Storage {
    pub(super) fn of_code(code: u32) -> Result<Self> {
        use Storage::*;
        let all = [Int8, UInt8, Int16, UInt16, Int32, UInt32, Single, Double, Int64, UInt64];
        match code {
            UTF8 => Ok(UInt8),
            UTF16 => Ok(UInt16),
            18 => Ok(UInt32),
            _ => {
                all.into_iter().find(|&storage| storage as u32 == code).ok_or_else(|| damaged("an unknown number type"))
            }
        }
    }

    /// `None` is double.
    pub fn of_class(class: Option<Class>) -> Self {
        use Storage::*;
        class.map_or(Double, |class| [Single, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64][class as usize])
    }

    pub fn bytes(self) -> usize {
        with_native!(self, Native => size_of::<Native>())
    }

    /// Appends the numbers that `bytes` hold.
    pub fn decode(self, bytes: &[u8], big_endian: bool, out: &mut Vec<f64>) {
        with_native!(self, Native => {
            let (stored, _) = bytes.as_chunks();
            let widen = |number: Native| -> f64 { number as _ };
            if big_endian {
                out.extend(stored.iter().map(|&one| widen(Native::from_be_bytes(one))));
            } else {
                out.extend(stored.iter().map(|&one| widen(Native::from_le_bytes(one))));
            }
        });
    }

    /// Appends the bytes of `numbers`.
    pub fn encode(self, numbers: impl Iterator<Item = f64>, big_endian: bool, out: &mut Vec<u8>) {
        with_native!(self, Native => for number in numbers.map(|number| number as Native) {
            out.extend_from_slice(&if big_endian { number.to_be_bytes() } else { number.to_le_bytes() });
        });
    }
}

pub fn damaged(cause: &str) -> Error {
    error!("the file is damaged: it has {cause}")
}

pub fn cut_short() -> Error {
    error!("the file is cut short").with_hint("its download or copy may not have finished")
}

pub fn unreadable(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => cut_short(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => damaged("corrupt compressed data"),
        _ => error!("{cause}"),
    }
}

/// Converts as it reads, so that a large array is held only once.
pub struct Stream<'a> {
    pub source: &'a mut dyn Read,
    pub big_endian: bool,
    /// The bytes that remain in the element being read.
    pub left: u64,
}

impl Stream<'_> {
    pub fn claim(&mut self, count: u64) -> Result<()> {
        self.left = self.left.checked_sub(count).ok_or_else(|| damaged("a size that does not fit its array"))?;
        Ok(())
    }

    /// Fewer than `count` bytes only at the end of the source.
    pub fn up_to(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = numeric::reserve(count)?;
        (&mut *self.source).take(count as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    pub fn bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        self.claim(count as u64)?;
        Some(self.up_to(count)?).filter(|bytes| bytes.len() == count).ok_or_else(cut_short)
    }

    pub fn skip(&mut self, count: u64) -> Result<()> {
        self.claim(count)?;
        let skipped = io::copy(&mut (&mut *self.source).take(count), &mut io::sink()).map_err(unreadable)?;
        if skipped == count { Ok(()) } else { Err(cut_short()) }
    }

    pub fn word(&mut self) -> Result<u32> {
        let mut bytes = [0; 4];
        self.claim(4)?;
        self.source.read_exact(&mut bytes).map_err(unreadable)?;
        Ok(self.word_of(bytes))
    }

    pub fn word_of(&self, bytes: [u8; 4]) -> u32 {
        if self.big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
    }

    pub fn numbers(&mut self, storage: Storage, count: usize) -> Result<Vec<f64>> {
        let mut left = count.saturating_mul(storage.bytes());
        self.claim(left as u64)?;
        let mut numbers = numeric::reserve(count)?;
        let mut buffer = vec![0; left.min(1 << 18)];
        while left > 0 {
            let chunk = &mut buffer[..left.min(1 << 18)];
            self.source.read_exact(chunk).map_err(unreadable)?;
            storage.decode(chunk, self.big_endian, &mut numbers);
            left -= chunk.len();
        }
        Ok(numbers)
    }
}
