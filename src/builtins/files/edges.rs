//! Finding the edges in a picture, a usual first step towards features for a network.

use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Value};

builtins! {
    /// The edges of a grey picture: the ridges of its gradient that lie above a threshold.
    ///
    /// The method is 'sobel' or 'prewitt'. The usual threshold is twice the root mean square of the gradient.
    ///
    /// >> BW = edge(repmat([0 0 0 0 0 1 1 1 1 1], 3, 1), 'sobel'); disp(find(BW(2, :)))
    /// 6
    "[BW, threshold] = edge(A)" | "[BW, threshold] = edge(A, method, threshold)" => edge;
}

fn edge(call: &mut Call) -> Result<Value> {
    let method = call.given(1).map_or(Ok("sobel"), |_| call.choice(1, &["sobel", "prewitt"]))?;
    let middle = if method == "sobel" { 2.0 } else { 1.0 };
    call.matrix(0)?;
    let shades = call.interp.call_builtin("im2double", call.args.iter().take(1).cloned().collect(), 1)?.real()?;
    let (rows, cols) = (shades.rows(), shades.cols());
    // Beyond the border, the nearest pixel stands in.
    let around = |at: usize, extent: usize| [at.saturating_sub(1), at, (at + 1).min(extent - 1)];
    let slope =
        |differences: [f64; 3]| (differences[0] + middle * differences[1] + differences[2]) / (4.0 + 2.0 * middle);
    let across = Array::from_fn(rows, cols, |row, col| {
        let [left, _, right] = around(col, cols);
        slope(around(row, rows).map(|row| shades.at(row, right) - shades.at(row, left))).abs()
    })?;
    let down = Array::from_fn(rows, cols, |row, col| {
        let [above, _, below] = around(row, rows);
        slope(around(col, cols).map(|col| shades.at(below, col) - shades.at(above, col))).abs()
    })?;
    let strength = Array::from_fn(rows, cols, |row, col| across.at(row, col).powi(2) + down.at(row, col).powi(2))?;
    let threshold = call.scalar_or(2, 2.0 * (strength.iter().sum::<f64>() / strength.len() as f64).sqrt())?;
    let edges = Array::from_fn(rows, cols, |row, col| {
        let ([above, _, below], [left, _, right], own) = (around(row, rows), around(col, cols), strength.at(row, col));
        let peaks = |before: &f64, after: &f64| before <= own && own > after;
        let lead = across.at(row, col) - down.at(row, col);
        *own > threshold * threshold
            && (lead >= 0.0 && peaks(strength.at(row, left), strength.at(row, right))
                || lead <= 0.0 && peaks(strength.at(above, col), strength.at(below, col)))
    })?;
    Ok(Value::list(vec![edges.into(), threshold.into()]))
}
