//! Indexed assignment between values of any two classes.

use super::index::{self, Index};
use super::{Array, Class, Element, Struct, Text, Value};
use crate::diag::Result;
use crate::{bail, error};
use std::rc::Rc;

/// `target(indices) = source`, where the target may have to change its class.
pub(super) fn assign(target: &mut Value, indices: &[Index], source: Value) -> Result<()> {
    fn in_place<T: Element>(array: &mut Rc<Array<T>>, indices: &[Index], source: &Array<T>) -> Result<()> {
        index::assign(Rc::make_mut(array), indices, source)
    }
    match (&mut *target, &source) {
        (Value::Cell(items), Value::Cell(source)) => in_place(items, indices, source),
        (Value::Cell(items), other) => in_place(items, indices, &Array::scalar(other.clone())),
        (Value::Struct(record), Value::Struct(source)) => {
            if !record.has_same_fields(source) && !record.is_empty() {
                bail!("cannot assign between structs with different fields");
            }
            assign_structs(Rc::make_mut(record), indices, source)
        }
        (Value::String(texts), _) => in_place(texts, indices, &source.strings()?),
        (Value::Char(units), Value::Char(source)) => in_place(units, indices, source),
        (Value::Logical(flags), Value::Bool(_) | Value::Logical(_)) => in_place(flags, indices, &*source.logical()?),
        (Value::Complex(numbers), _) => {
            in_place(numbers, indices, &*source.complex()?)?;
            if numbers.iter().all(|z| z.im == 0.0) {
                *target = numbers.map(|z| z.re).into();
            }
            Ok(())
        }
        (Value::Typed(class, numbers), _)
            if class.is_integer() || !source.typed_class().is_some_and(Class::is_integer) =>
        {
            let mut rounded = source.into_real()?;
            class.round_all(&mut rounded);
            in_place(numbers, indices, &rounded)
        }
        (Value::Real(numbers), Value::Num(_) | Value::Real(_)) => {
            in_place(numbers, indices, &*source.real()?)?;
            if let [one] = numbers.data() {
                *target = Value::Num(*one);
            }
            Ok(())
        }
        (Value::Real(numbers), Value::Bool(_) | Value::Logical(_) | Value::Char(_)) if !numbers.is_empty() => {
            in_place(numbers, indices, &*source.real()?)
        }
        (old, Value::Function(_) | Value::Object(_)) if old.len() <= 1 => {
            let mut items = Array::empty();
            index::assign(&mut items, indices, &Array::scalar(source))?;
            Value::sole_item(items).map(|item| *old = item)
        }
        _ => {
            let mut converted = converted_for(target, &source)?;
            let source = if converted.is_numeric() && !source.is_numeric() { source.real()?.into() } else { source };
            assign(&mut converted, indices, source)?;
            *target = if let Value::Logical(flags) = &converted
                && flags.len() == 1
            {
                flags[0].into()
            } else {
                converted
            };
            Ok(())
        }
    }
}

/// A boxed copy of the target in the class that can also hold the source.
fn converted_for(target: &Value, source: &Value) -> Result<Value> {
    let refusal = || {
        let error = error!("cannot store {} in {}", source.describe(), target.describe());
        match source {
            Value::Cell(_) => error.with_hint("take the cell's content with braces, c{1}"),
            _ => error,
        }
    };
    let shape = target.shape();
    let is_new = target.is_null();
    Ok(match source {
        Value::Cell(_) if target.is_empty() => Array::<Value>::new(shape, Vec::new()).into(),
        Value::Struct(_) if target.is_empty() => Struct::of_shape(shape).into(),
        Value::String(_) if is_new => Array::<Text>::empty().into(),
        Value::Char(_) if is_new => Array::<u16>::empty().into(),
        // An existing `[]` stays double, but a new variable takes the source's class.
        Value::Bool(_) | Value::Logical(_) if !target.is_set() => Value::Logical(Rc::new(Array::empty())),
        Value::Bool(_) | Value::Logical(_) if target.is_logical() => Value::Logical(target.logical()?),
        _ => {
            let numbers = if is_new { Rc::new(Array::empty()) } else { target.real().map_err(|_| refusal())? };
            match source {
                Value::Complex(_) => Value::Complex(Value::Real(numbers).complex()?),
                Value::Typed(class, _) => Value::of_class(Some(*class), Rc::unwrap_or_clone(numbers)),
                Value::Num(_) | Value::Real(_) | Value::Bool(_) | Value::Logical(_) | Value::Char(_) => {
                    Value::Real(numbers)
                }
                _ => return Err(refusal()),
            }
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
