//! The strings, tables, categoricals, dates and networks that MATLAB keeps in a private store at the end of a file.
//!
//! MathWorks does not document the layout. A variable holds a reference, which is a `uint32`
//! array. The store is a cell whose first item lists each object's class and properties, and whose later items are the
//! values of those properties. Whatever does not fit this gives `None`, and the variable is left out.

use super::{MAX_DEPTH, Request};
use crate::value::{Array, Class, Shape, Struct, Text, Value};
use rustc_hash::FxHashMap;

pub(super) const KNOWN_CLASSES: [&str; 6] = ["network", "string", "table", "categorical", "datetime", "duration"];
/// The first word of a reference.
const REFERENCE: f64 = 0xdd00_0000u32 as f64;
const DAY_MILLIS: f64 = 86_400_000.0;

/// The name's number, the kind of value, and the value or its place.
type Property = [usize; 3];

pub(super) struct Store<'a> {
    request: &'a Request<'a>,
    items: Vec<Value>,
    /// The same items with every `uint64` cut into four 16-bit numbers, as the text of strings needs.
    exact_items: Vec<Value>,
    names: Vec<String>,
    /// For each object, the name of its class and its properties.
    objects: Vec<(usize, Vec<Property>)>,
    built: FxHashMap<usize, Option<Value>>,
    depth: usize,
}

/// The object that a value refers to, if it is a reference to one alone.
pub(super) fn reference(value: &Value) -> Option<usize> {
    match value {
        Value::Typed(Class::UInt32, words) if let [REFERENCE, 2.0, 1.0, 1.0, object, _] = words[..] => {
            Some(object as usize)
        }
        _ => None,
    }
}

/// Lists of properties, each a count and its triples, padded to a pair of words.
fn property_lists(mut words: &[usize]) -> Vec<&[Property]> {
    let mut lists = Vec::new();
    while let Some((&count, rest)) = words.split_first()
        && let Some(list) = rest.get(..count.saturating_mul(3))
    {
        lists.push(list.as_chunks().0);
        words = words.get((1 + list.len()).next_multiple_of(2)..).unwrap_or_default();
    }
    lists
}

impl<'a> Store<'a> {
    pub fn new(items: Vec<Value>, exact_items: Vec<Value>, request: &'a Request<'a>) -> Option<Self> {
        let bytes: Vec<u8> = items.first()?.real().ok()?.iter().map(|&byte| byte as u8).collect();
        let words: Vec<usize> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize).collect();
        let region = |which: usize| words.get(*words.get(2 + which)? / 4..*words.get(3 + which)? / 4);
        let names = bytes.get(40..*words.get(2)?)?.split(|&byte| byte == 0);
        let (classes, custom, plain) = (region(0)?, property_lists(region(1)?), property_lists(region(3)?));
        let object = |&[class, _, _, saved, own, _]: &[usize; 6]| {
            let properties = if saved > 0 { custom.get(saved) } else { plain.get(own) };
            // No known class has many properties, and a damaged file could share one huge list among all.
            let properties = properties.filter(|list| list.len() <= 64).map(|list| list.to_vec());
            (
                classes.get(class.saturating_mul(4).saturating_add(1)).copied().unwrap_or(0),
                properties.unwrap_or_default(),
            )
        };
        Some(Self {
            names: [&[][..]].into_iter().chain(names).map(|name| String::from_utf8_lossy(name).into()).collect(),
            objects: region(2)?.as_chunks().0.iter().map(object).collect(),
            request,
            items,
            exact_items,
            built: FxHashMap::default(),
            depth: 0,
        })
    }

    /// The value with the references in it followed. One inside a cell or struct that cannot be followed becomes `[]`.
    pub fn resolve(&mut self, value: &Value) -> Option<Value> {
        if self.depth > MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let mut inner = |item: &Value| self.resolve(item).unwrap_or_else(Value::empty);
        let resolved = match (value, reference(value)) {
            (Value::Cell(items), _) => Some(items.map(inner).into()),
            (Value::Struct(record), _) => {
                record.rearranged(|blank| Ok(blank.clone()), |values| Ok(values.map(&mut inner))).ok().map(Value::from)
            }
            (_, Some(object)) if let Some(built) = self.built.get(&object) => built.clone(),
            (_, Some(object)) => {
                // Marked first, so that an object which holds itself ends.
                self.built.insert(object, None);
                let built = self.build(object);
                self.built.insert(object, built.clone());
                built
            }
            _ => Some(value.clone()),
        };
        self.depth -= 1;
        resolved
    }

    /// Where in the store a property's value is.
    fn place(&self, object: usize, name: &str) -> Option<usize> {
        let is_wanted =
            |&&[named, kind, _]: &&Property| kind == 1 && self.names.get(named).is_some_and(|found| found == name);
        self.objects.get(object)?.1.iter().find(is_wanted).map(|property| property[2].saturating_add(2))
    }

    fn property(&mut self, object: usize, name: &str) -> Option<Value> {
        let stored = self.items.get(self.place(object, name)?)?.clone();
        self.resolve(&stored)
    }

    fn build(&mut self, object: usize) -> Option<Value> {
        let class = self.names.get(self.objects.get(object)?.0)?.clone();
        let in_days =
            |millis: Value, start: f64| Some(millis.complex().ok()?.map(|z| start + z.re / DAY_MILLIS).into());
        let fields = match class.as_str() {
            "string" => return strings(&self.exact_items.get(self.place(object, "any")?)?.real().ok()?),
            "network" => {
                return (self.request.revive)(&class, Struct::clone(self.property(object, "any")?.record().ok()?)).ok();
            }
            "table" => vec![
                ("data", self.property(object, "data")?),
                ("VariableNames", self.property(object, "varnames")?),
                ("RowNames", self.property(object, "rownames").unwrap_or_else(Value::empty)),
            ],
            "categorical" => {
                let codes =
                    self.property(object, "codes")?.real().ok()?.map(|&code| if code == 0.0 { f64::NAN } else { code });
                vec![("codes", codes.into()), ("categories", self.property(object, "categoryNames")?)]
            }
            "datetime" => vec![("days", in_days(self.property(object, "data")?, 719_529.0)?), ("Format", "".into())],
            "duration" => vec![("days", in_days(self.property(object, "millis")?, 0.0)?), ("Format", "".into())],
            _ => return None,
        };
        (self.request.revive)(&class, Struct::from_iter(fields)).ok()
    }
}

/// In 64-bit words: a version, the count of dimensions, the dimensions and each length. Then the UTF-16 units.
fn strings(units: &[f64]) -> Option<Value> {
    let word = |at: usize| {
        units
            .as_chunks::<4>()
            .0
            .get(at)
            .map(|word| word.iter().rev().fold(0.0, |sum, unit| sum * 65536.0 + unit) as usize)
    };
    let dims = (2..2 + word(1)?.min(Shape::MAX_DIMS)).map(word).collect::<Option<Vec<_>>>()?;
    let shape = Shape::new(&dims);
    let lengths = 2 + dims.len()..2 + dims.len() + shape.checked_count().ok()?;
    let mut rest = units.get(lengths.end.checked_mul(4)?..)?;
    let text = |at| {
        // A missing string has the largest length.
        let text = rest.split_off(..Some(word(at)?).filter(|&length| length != usize::MAX).unwrap_or(0))?;
        Some(Text::from(String::from_utf16_lossy(&text.iter().map(|&unit| unit as u16).collect::<Vec<_>>())))
    };
    Some(Array::new(shape, lengths.map(text).collect::<Option<_>>()?).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_leads_to_its_strings() {
        let header = [4, 2, 56, 88, 112, 160, 168, 168, 168, 168];
        let names = b"any\0string\0\0\0\0\0\0".as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let (classes, properties) = ([0, 0, 0, 0, 0, 2, 0, 0], [0, 0, 1, 1, 1, 0]);
        let objects = [0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0];
        let words = header.into_iter().chain(names).chain(classes).chain(properties).chain(objects);
        let listing = Value::row(words.flat_map(u32::to_le_bytes).map(f64::from).collect());
        let sizes = [1.0, 2.0, 1.0, 2.0, 2.0, 1.0].into_iter().flat_map(|word| [word, 0.0, 0.0, 0.0]);
        let units = Value::row(sizes.chain("ab训\0".encode_utf16().map(f64::from)).collect());
        let items = vec![listing, Value::empty(), units];
        let request = Request { wanted: &|_| true, revive: &|_, fields| Ok(fields.into()) };
        let mut store = Store::new(items.clone(), items, &request).unwrap();
        let to =
            |object| Value::of_class(Some(Class::UInt32), Array::column(vec![REFERENCE, 2.0, 1.0, 1.0, object, 1.0]));
        assert_eq!(store.resolve(&to(1.0)).unwrap().texts().unwrap(), Array::row(vec!["ab".into(), "训".into()]));
        assert!(store.resolve(&to(9.0)).is_none());
    }
}
