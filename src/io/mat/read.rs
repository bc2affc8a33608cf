//! Reads level 5: tagged elements, each variable plain or compressed.

use super::element::{COMPRESSED, MATRIX, Storage, Stream, UTF8, cut_short, damaged, unreadable};
use super::opaque::{KNOWN_CLASSES, Store, reference};
use super::*;
use crate::value::{Array, Class, Complex64, Handle, Shape};
use crate::{bail, numeric};
use flate2::read::ZlibDecoder;
use std::io;
use std::rc::Rc;

/// What the pass over a file collects.
#[derive(Default)]
struct Found {
    contents: Contents,
    /// The class of each variable that is a reference into the private store.
    classes: Vec<(Text, String)>,
    has_references: bool,
    store: Vec<u8>,
}

pub(super) fn variables(source: &mut dyn Read, big_endian: bool, request: &Request) -> Result<Contents> {
    let Found { mut contents, classes, has_references, store } = elements(source, big_endian, request)?;
    if !has_references {
        return Ok(contents);
    }
    // After a header of eight bytes, the store is one struct whose field holds the cell.
    let items = |splits_words| {
        let mut source = store.get(8..)?;
        let stream = Stream { left: source.len() as u64, source: &mut source, big_endian };
        let record = Reader { stream, request, depth: 0, splits_words, has_references: false }.nested().ok()?;
        Some(record.record().ok()?.get("MCOS")?.cell().ok()?.to_vec())
    };
    let mut store = items(false).zip(items(true)).and_then(|(items, exact)| Store::new(items, exact, request));
    for (name, value) in std::mem::take(&mut contents.variables) {
        let class = classes.iter().find(|(other, _)| *other == name);
        match (store.as_mut().and_then(|store| store.resolve(&value)), class) {
            (Some(value), _) => contents.variables.push((name, value)),
            (None, Some(class)) => contents.skipped.push(class.clone()),
            (None, None) => contents.variables.push((name, value)),
        }
    }
    Ok(contents)
}

fn elements(source: &mut dyn Read, big_endian: bool, request: &Request) -> Result<Found> {
    let mut found = Found::default();
    let mut file = Stream { source, big_endian, left: u64::MAX };
    loop {
        let (kind, size) = match file.up_to(8)?.as_chunks() {
            (&[kind, size], _) if kind != [0; 4] => (file.word_of(kind), u64::from(file.word_of(size))),
            (chunks, rest) if chunks.as_flattened().iter().chain(rest).all(|&byte| byte == 0) => return Ok(found),
            _ => return Err(cut_short()),
        };
        let mut element = (&mut *file.source).take(size);
        let mut variable = |source: &mut dyn Read, size: Option<u64>| {
            let mut stream = Stream { source, big_endian, left: size.unwrap_or(8) };
            if size.is_none() {
                stream.word()?;
                stream.left = stream.word()?.into();
            }
            Reader { stream, request, depth: 0, splits_words: false, has_references: false }.variable(&mut found)
        };
        match kind {
            MATRIX => drop(variable(&mut element, Some(size))?),
            COMPRESSED => {
                let mut inflated = BufReader::new(ZlibDecoder::new(&mut element));
                // The checksum is tested only at the end of the stream, which MATLAB now and then leaves off.
                if variable(&mut inflated, None)?
                    && let Err(cause) = io::copy(&mut inflated, &mut io::sink())
                    && cause.kind() != io::ErrorKind::UnexpectedEof
                {
                    return Err(unreadable(cause));
                }
            }
            _ => return Err(damaged("something other than a variable where one should start")),
        }
        io::copy(&mut element, &mut io::sink()).map_err(unreadable)?;
        if element.limit() > 0 {
            return Err(cut_short());
        }
    }
}

struct Reader<'a, 'r> {
    stream: Stream<'a>,
    request: &'a Request<'r>,
    depth: usize,
    /// Gives each `uint64` as four 16-bit numbers, since a double would lose its low bits.
    splits_words: bool,
    has_references: bool,
}

/// What every array starts with.
struct Head {
    flags: u32,
    mark: u32,
    shape: Shape,
    name: Text,
}

impl Head {
    fn class(&self) -> u32 {
        self.flags & 0xff
    }
}

impl Reader<'_, '_> {
    /// Says whether it read the variable through.
    fn variable(&mut self, found: &mut Found) -> Result<bool> {
        let head = self.head()?;
        // The nameless variable is MATLAB's private store for opaque objects.
        found.contents.has_private_store |= head.name.is_empty();
        if head.name.is_empty() && found.has_references {
            found.store = self.bytes()?;
        }
        if head.name.is_empty() || !(self.request.wanted)(&head.name) {
            return Ok(false);
        }
        let value = if head.class() == OPAQUE {
            let (class, value) = self.opaque()?;
            if reference(&value).is_none() {
                found.contents.skipped.push((head.name, class));
                return Ok(false);
            }
            found.classes.push((head.name.clone(), class));
            value
        } else {
            self.body(&head)?
        };
        found.has_references |= self.has_references;
        found.contents.variables.push((head.name, value));
        Ok(true)
    }

    /// An opaque object's class, and its reference or else `[]`. The store itself is one, and holds a cell.
    fn opaque(&mut self) -> Result<(String, Value)> {
        let (_system, class) = (self.text()?, self.text()?);
        let is_known = KNOWN_CLASSES.contains(&class.as_str());
        self.has_references |= is_known;
        let value = if is_known || class == "FileWrapper__" { self.nested()? } else { Value::empty() };
        Ok((class, value))
    }

    /// Reads an element's tag, lets `read` take its data, and steps over its padding.
    fn element<T>(&mut self, read: impl FnOnce(&mut Stream, u32, usize) -> Result<T>) -> Result<T> {
        let first = self.stream.word()?;
        let (kind, size, unit) = match first >> 16 {
            0 => (first, u64::from(self.stream.word()?), 8),
            size @ 1..=4 => (first & 0xffff, u64::from(size), 4),
            _ => return Err(damaged("an invalid tag")),
        };
        let before = self.stream.left;
        let data = read(&mut self.stream, kind, size as usize)?;
        let rest = size.next_multiple_of(unit) - (before - self.stream.left);
        self.stream.skip(rest.min(self.stream.left))?;
        Ok(data)
    }

    fn numbers(&mut self) -> Result<Vec<f64>> {
        self.element(|stream, kind, size| {
            let storage = Storage::of_code(kind)?;
            stream.numbers(storage, size / storage.bytes())
        })
    }

    fn bytes(&mut self) -> Result<Vec<u8>> {
        self.element(|stream, _, size| stream.bytes(size))
    }

    fn text(&mut self) -> Result<String> {
        Ok(until_zero(&self.bytes()?))
    }

    fn head(&mut self) -> Result<Head> {
        let [flags, mark] = self.numbers()?[..] else { return Err(damaged("invalid array flags")) };
        let (flags, mark) = (flags as u32, mark as u32);
        let dims = if flags & 0xff == OPAQUE { vec![0.0; 2] } else { self.numbers()? };
        if !(2..=Shape::MAX_DIMS).contains(&dims.len()) || dims.iter().any(|&extent| extent < 0.0) {
            return Err(damaged("invalid dimensions"));
        }
        let shape = Shape::new(&dims.iter().map(|&extent| extent as usize).collect::<Vec<_>>());
        Ok(Head { flags, mark, shape, name: self.text()?.into() })
    }

    /// An array inside a cell or a struct.
    fn nested(&mut self) -> Result<Value> {
        let (kind, size) = (self.stream.word()?, u64::from(self.stream.word()?));
        if kind != MATRIX {
            return Err(damaged("something other than an array inside a cell or struct"));
        }
        if size == 0 {
            return Ok(Value::empty());
        }
        if self.depth == MAX_DEPTH {
            bail!("its cells and structs are nested more than {MAX_DEPTH} deep");
        }
        self.stream.claim(size)?;
        let after = std::mem::replace(&mut self.stream.left, size);
        self.depth += 1;
        let head = self.head()?;
        let value = self.body(&head)?;
        self.depth -= 1;
        self.stream.skip(self.stream.left)?;
        self.stream.left = after;
        Ok(value)
    }

    fn body(&mut self, head: &Head) -> Result<Value> {
        let count = head.shape.checked_count()?;
        let value = match head.class() {
            CELL => Array::new(head.shape.clone(), self.items(count, 1)?.swap_remove(0)).into(),
            STRUCT => self.record(&head.shape)?.into(),
            OBJECT => {
                let class = self.text()?;
                return (self.request.revive)(&class, self.record(&head.shape)?);
            }
            CHAR => self.characters(&head.shape)?.into(),
            FUNCTION => {
                let stored = self.nested()?;
                let inner = stored.record().ok().and_then(|record| record.get("function_handle"));
                return Ok(inner.and_then(handle).unwrap_or_else(Value::empty));
            }
            OPAQUE => self.opaque()?.1,
            UINT64 if self.splits_words => {
                Value::row(self.element(|stream, _, size| stream.numbers(Storage::UInt16, size / 2))?)
            }
            SPARSE | DOUBLE..FUNCTION => self.numeric(head)?,
            _ => Value::empty(),
        };
        Ok(match head.mark {
            STRING_MARK => value.texts().map_or(value, Value::from),
            HANDLE_MARK => handle(&value).unwrap_or(value),
            _ => value,
        })
    }

    /// `count` rounds of one array for each of `fields` lists.
    fn items(&mut self, count: usize, fields: usize) -> Result<Vec<Vec<Value>>> {
        if count.saturating_mul(fields) as u64 > self.stream.left / 8 {
            return Err(damaged("dimensions that do not match its data"));
        }
        let mut lists = (0..fields).map(|_| numeric::reserve(count)).collect::<Result<Vec<_>>>()?;
        for at in 0..count * fields {
            lists[at % fields].push(self.nested()?);
        }
        Ok(lists)
    }

    fn record(&mut self, shape: &Shape) -> Result<Struct> {
        let width = self.numbers()?.first().map_or(1, |&width| (width as usize).max(1));
        let names = self.bytes()?;
        let lists = self.items(shape.count(), names.len() / width)?;
        let mut record = Struct::of_shape(shape.clone());
        for (name, values) in names.chunks_exact(width).zip(lists) {
            record.set_field(&until_zero(name), values);
        }
        Ok(record)
    }

    fn characters(&mut self, shape: &Shape) -> Result<Array<u16>> {
        let units: Vec<u16> = self.element(|stream, kind, size| match kind {
            UTF8 => Ok(String::from_utf8_lossy(&stream.bytes(size)?).encode_utf16().collect()),
            _ => {
                let storage = Storage::of_code(kind)?;
                Ok(stream.numbers(storage, size / storage.bytes())?.iter().map(|&code| code as u16).collect())
            }
        })?;
        match units.len() {
            count if count == shape.count() => Ok(Array::new(shape.clone(), units)),
            // Other writers count a row in bytes or in code points.
            _ if shape.is_row() => Ok(Array::row(units)),
            _ => Err(damaged("dimensions that do not match its text")),
        }
    }

    fn numeric(&mut self, head: &Head) -> Result<Value> {
        let places = if head.class() == SPARSE { Some((self.numbers()?, self.numbers()?)) } else { None };
        let is_logical = head.flags & LOGICAL_FLAG != 0;
        let mut part = || match &places {
            // MATLAB tags the bytes of a sparse logical array as doubles, and they are all true.
            Some((rows, starts)) if is_logical => expand(&head.shape, rows, starts, &vec![1.0; rows.len()]),
            Some((rows, starts)) => expand(&head.shape, rows, starts, &self.numbers()?),
            None => match self.numbers()? {
                numbers if numbers.len() == head.shape.count() => Ok(Array::new(head.shape.clone(), numbers)),
                _ => Err(damaged("dimensions that do not match its data")),
            },
        };
        let real = part()?;
        if head.flags & COMPLEX_FLAG != 0 {
            return complex(&real, &part()?);
        }
        let class = head.class().checked_sub(DOUBLE).and_then(|at| Class::named(NUMERIC_CLASSES[at as usize]));
        Ok(match class {
            _ if is_logical => real.map(|&number| number != 0.0).into(),
            Some(class) => Value::Typed(class, Rc::new(real)),
            None => real.into(),
        })
    }
}

pub(super) fn until_zero(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

pub(super) fn complex(real: &Array<f64>, imaginary: &[f64]) -> Result<Value> {
    let numbers = real.iter().zip(imaginary).map(|(&re, &im)| Complex64::new(re, im));
    Array::collect(real.shape().clone(), numbers).map(Value::from)
}

/// A sparse matrix, stored column by column, in full.
fn expand(shape: &Shape, rows: &[f64], starts: &[f64], numbers: &[f64]) -> Result<Array<f64>> {
    let invalid = || damaged("an invalid sparse matrix");
    if starts.len() != shape.cols() + 1 || !starts.is_sorted() {
        return Err(invalid());
    }
    let mut full = Array::filled(shape.clone(), 0.0)?;
    for (col, ends) in starts.windows(2).enumerate() {
        for at in ends[0] as usize..ends[1] as usize {
            let row = rows.get(at).map(|&row| row as usize).filter(|&row| row < shape.rows()).ok_or_else(invalid)?;
            full[row + col * shape.rows()] = *numbers.get(at).ok_or_else(invalid)?;
        }
    }
    Ok(full)
}

/// A handle from a struct with its text in `function` and, if we or Octave wrote it, its variables in `workspace`.
fn handle(stored: &Value) -> Option<Value> {
    let record = stored.record().ok()?;
    let text = record.get("function")?.text()?;
    // MATLAB puts a prefix such as `sf%0` before an anonymous function.
    let text = text.find('@').map_or(&text[..], |at| &text[at..]);
    let workspace = record.get("workspace").and_then(|workspace| workspace.record().ok());
    let variables = workspace.into_iter().flat_map(|workspace| workspace.fields());
    let captured = variables.filter_map(|(name, values)| Some((name.clone(), values.first()?.clone())));
    Some(Handle::new(text, captured.collect()).into())
}
