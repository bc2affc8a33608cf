//! Sizes, classes and conversions between classes.

use crate::diag::Result;
use crate::interp::{Call, Kernel};
use crate::value::{self, Class, Shape, Value};
use crate::{bail, builtins};

builtins! {
    /// The size along each dimension, or along those given. The last output takes all remaining dimensions.
    ///
    /// >> [rows, columns] = size(ones(2, 5)); disp([rows columns])
    /// 2 5
    "sz = size(A)" | "n = size(A, dim, ...)" | "[m, n, ...] = size(A)" => size, fast Kernel::Extent;

    /// The number of elements.
    ///
    /// >> disp(numel(ones(2, 5)))
    /// 10
    "n = numel(A)" => |call| Ok(call.arg(0)?.len().into()), fast Kernel::Measure(Shape::count);

    /// The size of the longest dimension, or 0 for an empty array.
    ///
    /// >> disp(length(ones(2, 5)))
    /// 5
    "n = length(A)" => |call| Ok(length(&call.arg(0)?.shape()).into()), fast Kernel::Measure(length);

    /// The number of dimensions, which is at least 2.
    ///
    /// >> disp(ndims(ones(2, 3, 4)))
    /// 3
    "n = ndims(A)" => |call| Ok(call.arg(0)?.shape().len().into());

    /// The number of rows or of columns.
    ///
    /// >> disp([height(ones(2, 5)) width(ones(2, 5))])
    /// 2 5
    "n = height(A)" | "n = width(A)" => |call| Ok(call.arg(0)?.shape()[usize::from(call.name == "width")].into());

    /// Tests of an array's shape.
    ///
    /// >> disp([isempty([]) isscalar(5) isvector([1 2]) isrow([1; 2])])
    /// 1 1 1 0
    "tf = isempty(A)" | "tf = isscalar(A)" | "tf = isvector(A)" | "tf = isrow(A)" | "tf = iscolumn(A)" | "tf = ismatrix(A)" => |call| {
        let shape = call.arg(0)?.shape();
        Ok(Value::Bool(match call.name {
            "isempty" => shape.count() == 0,
            "isscalar" => shape == Shape::SCALAR,
            "isvector" => shape.is_vector(),
            "isrow" => shape.is_row(),
            "iscolumn" => shape.is_column(),
            _ => shape.len() == 2,
        }))
    };

    /// The name of a value's class.
    ///
    /// >> disp(class({1, 2}))
    /// cell
    "name = class(A)" => |call| Ok(call.arg(0)?.class_name().into());

    /// Whether a value has a class, or is 'numeric', 'float' or 'integer'.
    ///
    /// >> disp([isa(1, 'double') isa(int8(1), 'float')])
    /// 1 0
    "tf = isa(A, name)" => |call| Ok(is_a(call.arg(0)?, &call.text(1)?).into());

    /// Tests of a value's class.
    ///
    /// >> disp([isnumeric(1) ischar('a') iscell({}) islogical(1)])
    /// 1 1 1 0
    "tf = isnumeric(A)" | "tf = isfloat(A)" | "tf = isinteger(A)" | "tf = islogical(A)" | "tf = ischar(A)" | "tf = isstring(A)"
    | "tf = iscell(A)" | "tf = isstruct(A)" | "tf = isobject(A)" => |call| Ok(is_a(call.arg(0)?, &call.name[2..]).into());

    /// Whether an array holds numbers with no imaginary part.
    ///
    /// >> disp([isreal(2) isreal(sqrt(-4))])
    /// 1 0
    "tf = isreal(A)" => |call| {
        let value = call.arg(0)?;
        Ok((matches!(value, Value::Num(_) | Value::Real(_) | Value::Typed(..) | Value::Char(_)) || value.is_logical()).into())
    };

    /// Whether all the values have the same size and content. To `isequaln`, NaN equals NaN.
    ///
    /// >> disp(isequal([1 2], [1 2], [true 2]))
    /// 1
    "tf = isequal(A, B, ...)" | "tf = isequaln(A, B, ...)" | "tf = isequalwithequalnans(A, B, ...)" => |call| {
        let same = if call.name == "isequal" { value::equal } else { value::equal_with_nan };
        Ok(call.rest(1).iter().all(|other| same(&call.args[0], other)).into())
    };

    /// Converts to double.
    ///
    /// >> disp(double('a'))
    /// 97
    "B = double(A)" => |call| convert(call, "double"), fast Kernel::Map(|_| {});

    /// Converts to a numeric class. Integers round and saturate; 64-bit ones are exact up to 2^53.
    ///
    /// >> disp(double(uint8([3.6 300])))
    /// 4 255
    "B = single(A)" | "B = int8(A)" | "B = int16(A)" | "B = int32(A)" | "B = int64(A)" | "B = uint8(A)"
    | "B = uint16(A)" | "B = uint32(A)" | "B = uint64(A)" => |call| convert(call, call.name);

    /// Converts to logical: every number but 0 is true.
    ///
    /// >> disp(logical([2 0 -1]))
    /// 1 0 1
    "B = logical(A)" => |call| convert(call, "logical");

    /// Converts to the class of the given name, or to that of another array.
    ///
    /// >> disp(class(cast(1, 'like', int8(0))))
    /// int8
    "B = cast(A, name)" | "B = cast(A, 'like', P)" => |call| {
        let class = if call.len() == 3 { call.choice(1, &["like"]).map(|_| call.args[2].class_name().to_string())? } else { call.text(1)? };
        convert(call, &class)
    };
}

fn length(shape: &Shape) -> usize {
    if shape.count() == 0 { 0 } else { shape.iter().copied().max().unwrap_or(0) }
}

fn size(call: &mut Call) -> Result<Value> {
    let shape = call.arg(0)?.shape();
    let outputs = call.outputs;
    let extents: smallvec::SmallVec<[f64; 4]> = match call.len() {
        1 if outputs > 1 => (0..outputs).map(|at| shape.indexed_extent(at, outputs) as f64).collect(),
        1 => shape.iter().map(|&extent| extent as f64).collect(),
        _ if call.text_at(1).is_some() => return Err(call.expected(1, "a dimension, such as 1 for the rows")),
        2 if call.args[1].len() == 1 => return Ok(shape.extent(call.axis(1)?.unwrap_or(0)).into()),
        _ => {
            let dims = value::concat(1, call.rest(1))?.real()?;
            let extent = |&dim: &f64| value::index::position(dim).map(|axis| shape.extent(axis) as f64);
            dims.iter()
                .map(extent)
                .collect::<Option<_>>()
                .ok_or_else(|| call.expected(1, "positive whole dimensions"))?
        }
    };
    Ok(if outputs > 1 {
        Value::list(extents.into_iter().map(Value::Num).collect())
    } else {
        Value::row(extents.into_vec())
    })
}

fn is_a(value: &Value, class: &str) -> bool {
    let is_integer = value.typed_class().is_some_and(Class::is_integer);
    match class {
        "numeric" => value.is_numeric(),
        "float" => value.is_numeric() && !is_integer,
        "integer" => is_integer,
        "object" => matches!(value, Value::Object(_)),
        _ => value.class_name() == class,
    }
}

fn convert(call: &mut Call, class: &str) -> Result<Value> {
    match (call.arg(0)?, class) {
        (Value::Num(_) | Value::Real(_), "double") | (Value::Complex(_), "double" | "single") => call.take(0),
        (Value::Bool(flag), "double") => Ok(f64::from(*flag).into()),
        (Value::String(_), "double") => call.interp.call_builtin("str2double", call.args[..1].into(), 1),
        (_, "logical") => Ok(std::rc::Rc::unwrap_or_clone(call.convert(0, Value::logical)?).into()),
        (_, "char") => Ok(Value::Char(call.convert(0, Value::chars)?)),
        _ if class == "double" || Class::named(class).is_some() => {
            Ok(Value::of_class(Class::named(class), call.take_real(0)?))
        }
        _ => bail!("cannot convert to the class '{class}'"),
    }
}
