//! `missing`, which takes the form of a gap in whatever it meets.

use super::{Array, Object, Struct, Subscript, Value, concat};
use crate::bail;
use crate::diag::Result;

#[derive(Clone, Debug)]
pub struct Missing;

impl Missing {
    /// What stands for it among the given values.
    pub(super) fn among(values: &[Value]) -> Value {
        let is_text = |value: &Value| matches!(value, Value::String(_));
        if values.iter().any(is_text) { Value::string("") } else { f64::NAN.into() }
    }
}

impl Object for Missing {
    fn class_name(&self) -> &str {
        "missing"
    }

    fn get(&self, _: &[Subscript]) -> Result<(Value, usize)> {
        bail!("`missing` has no parts")
    }

    fn set(&mut self, _: &[Subscript], _: Value) -> Result<()> {
        bail!("`missing` has no parts")
    }

    fn method(&self, name: &str, arguments: &[Value], _: usize) -> Option<Result<Vec<Value>>> {
        let filled = |part: &Value| part.as_object::<Self>().map_or_else(|| part.clone(), |_| Self::among(arguments));
        let result = match (name, arguments) {
            ("horzcat" | "vertcat", _) => {
                concat(usize::from(name == "horzcat"), &arguments.iter().map(filled).collect::<Vec<_>>())
            }
            ("eq" | "ne", [a, b]) => {
                Array::filled(if a.len() == 1 { b.shape() } else { a.shape() }, name == "ne").map(Value::from)
            }
            ("double", [_]) => Ok(f64::NAN.into()),
            ("string", [_]) => Ok(Value::string("")),
            _ => return None,
        };
        Some(result.map(|value| vec![value]))
    }

    fn duplicate(&self) -> Box<dyn Object> {
        Box::new(Missing)
    }

    fn display(&self) -> String {
        "    <missing>\n".into()
    }

    fn to_struct(&self) -> Struct {
        Struct::default()
    }
}
