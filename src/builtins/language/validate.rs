//! Checking the arguments of a user's function.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::Value;
use crate::{bail, builtins, error};
use smallvec::smallvec;

builtins! {
    /// Fails unless a value has one of some classes and all of some attributes, such as 'positive' or '<', 5.
    ///
    /// >> try, validateattributes(-1, {'numeric'}, {'positive'}); catch e, disp(e.message), end
    /// Expected input to be positive.
    "validateattributes(A, classes, attributes)" | "validateattributes(A, classes, attributes, function, name, ...)" => validate;
}

fn validate(call: &mut Call) -> Result<Value> {
    let (value, classes) = (call.args[0].clone(), call.texts(1)?);
    let name = call.text_at(4).unwrap_or("input".into());
    let mut has_class = classes.is_empty();
    for class in classes.iter() {
        has_class |= call.interp.call_builtin("isa", smallvec![value.clone(), Value::from(&**class)], 1)?.is_true()?;
    }
    if !has_class {
        let message = error!(
            "Expected {name} to be one of these types: {}. Instead its type was {}.",
            classes.join(", "),
            value.class_name()
        );
        return Err(message.identified("MATLAB:invalidType"));
    }
    let mut attributes = call.convert(2, Value::cell)?.iter();
    while let Some(attribute) = attributes.next() {
        let mut word = attribute.text().ok_or_else(|| attribute.mismatch("the name of an attribute"))?;
        let holds = match plain_attribute(&value, &word)? {
            Some(holds) => holds,
            None => {
                let Some(bound) = attributes.next() else {
                    bail!("'{word}' is not a known attribute, or lacks its value")
                };
                let holds = bounded_attribute(&value, &word, &bound.real()?)?;
                word = format!("{word} {}", crate::display::brief(bound));
                holds
            }
        };
        if !holds {
            bail!("Expected {name} to be {word}.");
        }
    }
    Ok(Value::Unset)
}

fn plain_attribute(value: &Value, word: &str) -> Result<Option<bool>> {
    let shape = value.shape();
    let all = |test: fn(f64) -> bool| value.real().map(|numbers| numbers.iter().all(|&x| test(x)));
    let ordered = |test: fn(&f64, &f64) -> bool| -> Result<bool> {
        Ok(!value.real()?.reduce(shape.first_long_axis(), |lane| lane.is_sorted_by(test))?.contains(&false))
    };
    Ok(Some(match word {
        "scalar" => value.len() == 1,
        "vector" => shape.is_vector(),
        "row" => shape.is_row(),
        "column" => shape.is_column(),
        "2d" => shape.len() == 2,
        "3d" => shape.len() <= 3,
        "square" => shape.as_matrix() == Some([shape.rows(); 2]),
        "nonempty" => !value.is_empty(),
        "nonsparse" => true,
        "scalartext" => value.text().is_some(),
        "real" => !matches!(value, Value::Complex(_)),
        "finite" => all(f64::is_finite)?,
        "nonnan" => all(|x| !x.is_nan())?,
        "integer" => all(|x| x.fract() == 0.0)?,
        "positive" => all(|x| x > 0.0 || x.is_nan())?,
        "nonnegative" => all(|x| x >= 0.0 || x.is_nan())?,
        "nonzero" => all(|x| x != 0.0)?,
        "binary" => all(|x| x == 0.0 || x == 1.0)?,
        "even" => all(|x| x % 2.0 == 0.0)?,
        "odd" => all(|x| x.abs() % 2.0 == 1.0)?,
        "increasing" => ordered(f64::lt)?,
        "decreasing" => ordered(f64::gt)?,
        "nondecreasing" => ordered(f64::le)?,
        "nonincreasing" => ordered(f64::ge)?,
        _ => return Ok(None),
    }))
}

fn bounded_attribute(value: &Value, word: &str, bound: &[f64]) -> Result<bool> {
    let shape = value.shape();
    Ok(match (word, bound) {
        ("size", _) => {
            shape.len() <= bound.len()
                && bound.iter().enumerate().all(|(axis, &size)| size.is_nan() || shape.extent(axis) as f64 == size)
        }
        ("numel", &[count]) => value.len() as f64 == count,
        ("nrows", &[count]) => shape[0] as f64 == count,
        ("ncols", &[count]) => shape[1] as f64 == count,
        ("ndims", &[count]) => shape.len() as f64 == count,
        ("<", [limit]) => value.real()?.iter().all(|x| x < limit),
        ("<=", [limit]) => value.real()?.iter().all(|x| x <= limit),
        (">", [limit]) => value.real()?.iter().all(|x| x > limit),
        (">=", [limit]) => value.real()?.iter().all(|x| x >= limit),
        _ => bail!("'{word}' is not a known attribute, or its value is not one number"),
    })
}
