//! Indexed assignment between values of any two classes.

use super::index::{self, Index};
use super::{Array, Element, Shape, Struct, Text, Value};
use crate::diag::Result;
use crate::{bail, error};
use std::rc::Rc;

/// `target(indices) = source`. As in MATLAB, an array that exists keeps its class, and the source is converted to it.
pub fn assign(target: &mut Value, indices: &[Index], source: Value) -> Result<()> {
    fn in_place<T: Element>(array: &mut Rc<Array<T>>, indices: &[Index], source: &Array<T>) -> Result<()> {
        index::assign(Rc::make_mut(array), indices, source)
    }
    let is_plain = is_plain(&source);
    match (&mut *target, &source) {
        (Value::Cell(items), Value::Cell(source)) => in_place(items, indices, source)?,
        (Value::Cell(items), other) => in_place(items, indices, &Array::scalar(other.clone()))?,
        (Value::Struct(record), Value::Struct(source)) => {
            if !record.has_same_fields(source) && !record.is_empty() {
                bail!("cannot assign between structs with different fields");
            }
            assign_structs(Rc::make_mut(record), indices, source)?;
        }
        (old, Value::Object(_))
            if source.as_object::<super::Missing>().is_some() && !matches!(old, Value::Struct(_)) =>
        {
            let gap = super::Missing::among(std::slice::from_ref(old));
            return assign(old, indices, gap);
        }
        (Value::String(texts), _) => in_place(texts, indices, &source.strings()?)?,
        (Value::Real(numbers), _) if is_plain => in_place(numbers, indices, &*source.real()?)?,
        (Value::Char(units), _) if is_plain => in_place(units, indices, &*source.chars()?)?,
        (Value::Logical(flags), _) if is_plain => in_place(flags, indices, &*source.logical()?)?,
        (Value::Typed(class, numbers), _) if is_plain => {
            let mut rounded = source.into_real()?;
            class.round_all(&mut rounded);
            in_place(numbers, indices, &rounded)?;
        }
        (Value::Complex(numbers), _) => in_place(numbers, indices, &*source.complex()?)?,
        (old, Value::Function(_) | Value::Object(_)) if old.len() <= 1 => {
            let mut items = Array::empty();
            index::assign(&mut items, indices, &Array::scalar(source))?;
            *old = Value::sole_item(items)?;
        }
        _ => {
            let mut converted = converted_for(target, &source)?;
            assign(&mut converted, indices, source)?;
            *target = converted;
        }
    }
    match target {
        Value::Real(numbers) if numbers.len() == 1 => *target = numbers[0].into(),
        Value::Logical(flags) if flags.len() == 1 => *target = flags[0].into(),
        Value::Complex(numbers) if numbers.iter().all(|z| z.im == 0.0) => *target = numbers.map(|z| z.re).into(),
        _ => {}
    }
    Ok(())
}

/// Whether a value is real numbers, logical or char.
fn is_plain(value: &Value) -> bool {
    matches!(value, Value::Num(_) | Value::Real(_) | Value::Typed(..) | Value::Char(_)) || value.is_logical()
}

/// A boxed copy of the target, in a class that can hold the source.
fn converted_for(target: &Value, source: &Value) -> Result<Value> {
    Ok(match (target, source) {
        (_, Value::Cell(_)) if target.is_empty() => Array::<Value>::new(target.shape(), Vec::new()).into(),
        (_, Value::Struct(_)) if target.is_empty() => Struct::of_shape(target.shape()).into(),
        (_, Value::String(_)) if target.is_null() => Array::<Text>::empty().into(),
        (Value::Unset, Value::Complex(_)) => Value::Complex(Rc::new(Array::empty())),
        (Value::Unset, _) => source.gather(Shape::EMPTY, &[])?,
        (_, Value::Complex(_)) if is_plain(target) => Value::Complex(target.complex()?),
        (Value::Num(_), _) if is_plain(source) => Value::Real(target.real()?),
        (Value::Bool(_), _) if is_plain(source) => Value::Logical(target.logical()?),
        _ => {
            let error = error!("cannot store {} in {}", source.describe(), target.describe());
            return Err(if let Value::Cell(_) = source {
                error.with_hint("take the cell's content with braces, c{1}")
            } else {
                error
            });
        }
    })
}

/// The source must have all the fields that the record has, unless the record is empty.
pub(super) fn assign_structs(record: &mut Struct, indices: &[Index], source: &Struct) -> Result<()> {
    let mut blank = record.blank.clone();
    index::assign(&mut blank, indices, &source.blank)?;
    if record.is_empty() {
        record.fields.retain(|name, _| source.fields.contains_key(name));
    }
    for (name, values) in source.fields() {
        index::assign(record.field_or_blank(name)?, indices, values)?;
    }
    record.blank = blank;
    Ok(())
}
