//! Indexing as functions, with the subscripts as data.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Shape, Struct, Subscript, Value};
use crate::{bail, builtins};

builtins! {
    /// Subscripts for `subsref` and `subsasgn`: pairs of '()' or '{}' and a cell of indices, or of '.' and a name.
    ///
    /// >> s = substruct('.', 'a', '()', {2}); disp(s(2).type)
    /// ()
    "S = substruct(type, subscripts, ...)" => |call| {
        if call.len() % 2 == 1 {
            bail!("`substruct` needs subscripts after each type");
        }
        let mut record = Struct::of_shape(Shape::matrix(1, call.len() / 2));
        for (nth, name) in ["type", "subs"].into_iter().enumerate() {
            record.set_field(name, call.rest(nth).iter().step_by(2).cloned().collect());
        }
        Ok(record.into())
    };

    /// Indexes a value, or stores into it, by subscripts from `substruct`.
    ///
    /// >> disp(subsref(magic(3), substruct('()', {2, ':'})))
    /// 3 5 7
    "B = subsref(A, S)" | "A = subsasgn(A, S, B)" => |call| {
        let (path, mut target) = (path(call)?, call.take(0)?);
        if call.name == "subsref" {
            return value::read(&target, &path);
        }
        value::store(&mut target, &path, call.take(2)?).map(|()| target)
    };
}

fn path(call: &Call) -> Result<Vec<Subscript>> {
    let record = call.convert(1, Value::record)?;
    let wrong = || call.expected(1, "subscripts from `substruct`");
    let (kinds, subscripts) = record.field("type").zip(record.field("subs")).ok_or_else(wrong)?;
    let index = |item: &Value| if item.text().is_some_and(|text| text == ":") { Value::Colon } else { item.clone() };
    let step = |(kind, subscript): (&Value, &Value)| match (kind.text().as_deref(), subscript) {
        (Some("()"), Value::Cell(items)) => Ok(Subscript::Paren(items.iter().map(index).collect())),
        (Some("{}"), Value::Cell(items)) => Ok(Subscript::Brace(items.iter().map(index).collect())),
        (Some("."), name) => name.text().map(|name| Subscript::Field(name.into())).ok_or_else(wrong),
        _ => Err(wrong()),
    };
    kinds.iter().zip(subscripts.iter()).map(step).collect()
}
