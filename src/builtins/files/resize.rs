//! Cropping and resizing pictures.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Subscript, Value};
use crate::{bail, builtins};

builtins! {
    /// The part of a picture inside `[x y width height]`, edges included.
    ///
    /// >> disp(mat2str(imcrop(magic(4), [2 1 1 1])))
    /// [2 3;11 10]
    "B = imcrop(A, [x y width height])" => |call| {
        let [x, y, width, height] = call.real(1)?[..] else { return Err(call.expected(1, "[x y width height]")) };
        let shape = call.arg(0)?.shape();
        let run = |start: f64, length: f64, extent: usize| {
            let (first, last) = ((start.round() as usize).max(1), ((start + length).round() as usize).min(extent));
            Value::row((first..=last).map(|at| at as f64).collect())
        };
        let subscripts = [run(y, height, shape[0]), run(x, width, shape[1]), Value::Colon];
        value::read(call.arg(0)?, &[Subscript::Paren(subscripts.into_iter().collect())])
    };

    /// Resizes a picture by a factor or to `[rows columns]`, where NaN keeps the proportions.
    ///
    /// The method is 'bicubic', 'bilinear', 'box' or 'nearest'. Shrinking averages, unless 'Antialiasing' is false.
    ///
    /// >> disp(mat2str(imresize([1 2], [1 4], 'nearest')))
    /// [1 1 2 2]
    "B = imresize(A, scale, ...)" => imresize;
}

/// Keys (1981), with a = -1/2.
fn cubic(x: f64) -> f64 {
    match x.abs() {
        x if x <= 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x if x <= 2.0 => ((-0.5 * x + 2.5) * x - 4.0) * x + 2.0,
        _ => 0.0,
    }
}

fn imresize(call: &mut Call) -> Result<Value> {
    let (picture, size) = (call.arg(0)?.clone(), call.real(1)?);
    let has_method = !call.len().is_multiple_of(2);
    let options = call.options(2 + usize::from(has_method), &["Method", "Antialiasing"])?;
    let method = if has_method { call.text(2)? } else { options.text("Method")?.unwrap_or("bicubic".into()) };
    let (kernel, reach): (fn(f64) -> f64, f64) = match method.to_lowercase().as_str() {
        "bicubic" | "cubic" => (cubic, 2.0),
        "bilinear" | "triangle" => (|x| (1.0 - x.abs()).max(0.0), 1.0),
        "nearest" | "box" => (|x| f64::from((-0.5..0.5).contains(&x)), 0.5),
        _ => bail!("`imresize` has the methods 'bicubic', 'bilinear', 'box' and 'nearest', not '{method}'"),
    };
    let averages = options.flag("Antialiasing", method != "nearest")?;
    let mut planes = call.take_real(0)?;
    let old = [planes.rows() as f64, planes.shape()[1] as f64];
    let scales = match size[..] {
        [scale] => [scale; 2],
        [rows, cols] if rows.is_nan() => [cols / old[1]; 2],
        [rows, cols] if cols.is_nan() => [rows / old[0]; 2],
        [rows, cols] => [rows / old[0], cols / old[1]],
        _ => [f64::NAN; 2],
    };
    if planes.is_empty() || !scales.iter().all(|&scale| scale > 1e-6 && scale.is_finite()) {
        bail!("`imresize` needs a picture that is not empty, and a positive factor or [rows columns]");
    }
    let lengths = [0, 1].map(|axis| (old[axis] * scales[axis] - 1e-9).ceil().max(1.0) as usize);
    crate::numeric::reserve::<f64>(
        planes.shape().with_extent(0, lengths[0]).with_extent(1, lengths[1]).checked_count()?,
    )?;
    // The axis that shrinks more goes first, and integers are rounded after each, as in MATLAB.
    for axis in if scales[1] < scales[0] { [1, 0] } else { [0, 1] } {
        let (scale, period) = (scales[axis], 2 * old[axis] as i64);
        let narrowing = if averages { scale.min(1.0) } else { 1.0 };
        let taps = |at: usize| {
            let centre = (at as f64 + 0.5) / scale - 0.5;
            let sources = (centre - reach / narrowing).floor() as i64..=(centre + reach / narrowing).ceil() as i64;
            // The picture is mirrored beyond its edges.
            let mirrored = |source: i64| source.rem_euclid(period).min(period - 1 - source.rem_euclid(period)) as usize;
            let taps: Vec<_> =
                sources.map(|source| (mirrored(source), kernel((centre - source as f64) * narrowing))).collect();
            let total: f64 = taps.iter().map(|tap| tap.1).sum();
            taps.into_iter()
                .filter(|tap| tap.1 != 0.0)
                .map(|(source, weight)| (source, weight / total))
                .collect::<Vec<_>>()
        };
        crate::numeric::reserve::<[u8; 128]>(lengths[axis])?;
        let taps: Vec<_> = (0..lengths[axis]).map(taps).collect();
        planes = planes.map_lanes(axis, taps.len(), |lane, out| {
            for (shade, taps) in out.iter_mut().zip(&taps) {
                *shade = taps.iter().map(|&(source, weight)| lane[source] * weight).sum();
            }
        })?;
        if let Some(class) = picture.typed_class() {
            class.round_all(&mut planes);
        }
    }
    Ok(if picture.is_logical() {
        planes.map(|&shade| shade > 0.5).into()
    } else {
        Value::of_class(picture.typed_class(), planes)
    })
}
