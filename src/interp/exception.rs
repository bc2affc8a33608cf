//! An error as a value: what `catch` gives and `throw` takes.

use crate::bail;
use crate::diag::{Error, Result};
use crate::value::{self, Array, Object, Shape, Struct, Subscript, Value};

#[derive(Clone, Debug)]
pub struct Exception(pub Error);

impl Exception {
    fn stack(&self) -> Struct {
        let callers = self.0.trace.iter().map(|entry| &entry.place);
        let places: Vec<_> = self.0.place.iter().chain(callers).collect();
        let mut stack = Struct::of_shape(Shape::matrix(places.len(), 1));
        let names = || places.iter().map(|place| place.source.name.as_str());
        stack.set_field("file", names().map(Value::from).collect());
        stack.set_field("name", names().map(|name| name.trim_end_matches(".m").into()).collect());
        stack.set_field("line", places.iter().map(|place| place.line().into()).collect());
        stack
    }
}

impl Object for Exception {
    fn class_name(&self) -> &str {
        "MException"
    }

    fn get(&self, path: &[Subscript]) -> Result<(Value, usize)> {
        match &path[0] {
            Subscript::Field(name) if &**name == "message" => Ok((self.0.message.as_str().into(), 1)),
            Subscript::Field(name) if &**name == "getReport" => Ok((self.0.message.as_str().into(), path.len())),
            Subscript::Field(name) if matches!(&**name, "throw" | "rethrow") => Err(self.0.clone()),
            _ => value::read_step(&self.to_struct().into(), path),
        }
    }

    fn set(&mut self, _: &[Subscript], _: Value) -> Result<()> {
        bail!("the properties of an MException are read-only")
    }

    fn duplicate(&self) -> Box<dyn Object> {
        Box::new(self.clone())
    }

    fn display(&self) -> String {
        format!(
            "  MException with properties:\n\n    identifier: '{}'\n       message: '{}'\n",
            self.0.identifier, self.0
        )
    }

    fn to_struct(&self) -> Struct {
        Struct::from_iter([
            ("identifier", self.0.identifier.as_str().into()),
            ("message", self.0.message.as_str().into()),
            ("cause", Array::<Value>::empty().into()),
            ("stack", self.stack().into()),
        ])
    }
}
