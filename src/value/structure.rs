//! Structs and struct arrays.

use super::{Array, Element, Shape, Text, Value};
use crate::diag::{Error, Result, closest};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Each field is an array of the struct's shape, so that indexing is the code that other arrays use.
#[derive(Clone, Debug)]
pub struct Struct {
    /// Carries the shape, also when there are no fields.
    pub(super) blank: Array<()>,
    pub(super) fields: IndexMap<Text, Array<Value>, FxBuildHasher>,
}

impl Default for Struct {
    /// A 1x1 struct with no fields.
    fn default() -> Self {
        Self::of_shape(Shape::SCALAR)
    }
}

impl<N: Into<Text>> FromIterator<(N, Value)> for Struct {
    /// A 1x1 struct.
    fn from_iter<I: IntoIterator<Item = (N, Value)>>(fields: I) -> Self {
        let fields = fields.into_iter().map(|(name, value)| (name.into(), Array::scalar(value))).collect();
        Self { fields, ..Self::default() }
    }
}

impl Struct {
    pub fn of_shape(shape: Shape) -> Self {
        let units = vec![(); shape.count()];
        Self { blank: Array::new(shape, units), fields: IndexMap::default() }
    }

    pub fn shape(&self) -> &Shape {
        self.blank.shape()
    }

    pub fn len(&self) -> usize {
        self.blank.len()
    }

    pub fn is_empty(&self) -> bool {
        self.blank.is_empty()
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &Text> {
        self.fields.keys()
    }

    /// Each field with its value in every element.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&Text, &Array<Value>)> {
        self.fields.iter()
    }

    /// A field's value in every element.
    pub fn field(&self, name: &str) -> Option<&Array<Value>> {
        self.fields.get(name)
    }

    /// A field of the first element.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.field(name)?.first()
    }

    pub fn field_mut(&mut self, name: &str) -> Option<&mut [Value]> {
        self.fields.get_mut(name).map(|values| &mut **values)
    }

    /// Gives a field, new or old, the same value in every element.
    pub fn set(&mut self, name: &str, value: Value) {
        self.set_field(name, vec![value; self.len()]);
    }

    /// Gives a field, new or old, one value for each element.
    pub fn set_field(&mut self, name: &str, values: Vec<Value>) {
        self.fields.insert(name.into(), Array::new(self.shape().clone(), values));
    }

    pub fn remove(&mut self, name: &str) -> Option<Array<Value>> {
        self.fields.shift_remove(name)
    }

    /// A field's values, created as `[]` if it is new.
    pub(super) fn field_or_blank(&mut self, name: &Text) -> Result<&mut Array<Value>> {
        Ok(match self.fields.entry(name.clone()) {
            indexmap::map::Entry::Occupied(entry) => entry.into_mut(),
            indexmap::map::Entry::Vacant(entry) => {
                entry.insert(Array::filled(self.blank.shape().clone(), Value::blank())?)
            }
        })
    }

    /// The struct whose shape and fields have gone through the same move.
    pub fn rearranged(
        &self,
        move_blank: impl FnOnce(&Array<()>) -> Result<Array<()>>,
        mut move_field: impl FnMut(&Array<Value>) -> Result<Array<Value>>,
    ) -> Result<Struct> {
        let blank = move_blank(&self.blank)?;
        let fields = self.fields.iter().map(|(name, values)| Ok((name.clone(), move_field(values)?)));
        Ok(Struct { blank, fields: fields.collect::<Result<_>>()? })
    }

    pub(super) fn has_same_fields(&self, other: &Struct) -> bool {
        self.fields.len() == other.fields.len() && self.names().all(|name| other.fields.contains_key(name))
    }

    #[cold]
    pub fn no_such_field(&self, name: &str) -> Error {
        let names: Vec<&str> = self.names().map(|name| &**name).take(30).collect();
        let hint = match closest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => "it has no fields".into(),
            None => format!("its fields are {}", names.join(", ")),
        };
        crate::error!("this struct has no field `{name}`").identified("MATLAB:nonExistentField").with_hint(hint)
    }
}
