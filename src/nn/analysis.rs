//! Comparing outputs with targets: regression, confusion and the receiver operating characteristic.

use super::{Series, largest};
use crate::diag::Result;
use crate::numeric::filled;

/// The least-squares line `y = slope * t + offset`, with the correlation.
#[derive(Clone, Copy, Debug)]
pub struct Regression {
    pub correlation: f64,
    pub slope: f64,
    pub offset: f64,
}

/// Over `(target, output)` pairs; those with a NaN are left out.
pub fn regression(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Regression {
    let pairs = pairs.filter(|(t, y)| !t.is_nan() && !y.is_nan());
    let (count, t_sum, y_sum) = pairs.clone().fold((0.0, 0.0, 0.0), |(n, ts, ys), (t, y)| (n + 1.0, ts + t, ys + y));
    let (t_mean, y_mean) = (t_sum / count, y_sum / count);
    let centred = pairs.map(|(t, y)| (t - t_mean, y - y_mean));
    let (tt, ty, yy) = centred.fold((0.0, 0.0, 0.0), |(tt, ty, yy), (t, y)| (tt + t * t, ty + t * y, yy + y * y));
    Regression { correlation: ty / (tt * yy).sqrt(), slope: ty / tt, offset: y_mean - ty / tt * t_mean }
}

/// For each target class and then each class given, the samples. A single row stands for two classes, split at 0.5.
/// The two series have the same shape, with at least one row.
pub fn confusion(targets: &Series, outputs: &Series) -> Result<Vec<Vec<Vec<usize>>>> {
    let classes = targets.rows.max(2);
    crate::numeric::reserve::<Vec<usize>>(classes.saturating_mul(classes))?;
    let mut members = filled(classes, vec![Vec::new(); classes])?;
    let class =
        |column: &[f64]| if let [only] = column { usize::from(*only >= 0.5) } else { largest(column.iter().copied()) };
    for sample in 0..targets.columns() {
        let (target, output) = (targets.column(sample), outputs.column(sample));
        if !target.iter().chain(output).any(|x| x.is_nan()) {
            members[class(target)][class(output)].push(sample);
        }
    }
    Ok(members)
}

/// Thresholds from high to low, with the rates of samples that reach each.
#[derive(Default)]
pub struct Roc {
    pub thresholds: Vec<f64>,
    pub true_positives: Vec<f64>,
    pub false_positives: Vec<f64>,
}

/// For one class, from `(target, output)` pairs. The curve runs from (0, 0) to (1, 1).
pub fn roc(pairs: impl Iterator<Item = (f64, f64)>) -> Roc {
    let mut pairs: Vec<_> = pairs.filter(|(t, y)| !t.is_nan() && !y.is_nan()).collect();
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let positives = pairs.iter().filter(|(t, _)| *t >= 0.5).count();
    let rate = |count: usize, total: usize| count as f64 / total.max(1) as f64;
    let top = pairs.first().map_or(1.0, |(_, y)| y.next_up().max(1.0));
    let mut curve = Roc { thresholds: vec![top], true_positives: vec![0.0], false_positives: vec![0.0] };
    let (mut seen, mut hits) = (0, 0);
    for tied in pairs.chunk_by(|a, b| a.1 == b.1) {
        (seen, hits) = (seen + tied.len(), hits + tied.iter().filter(|(t, _)| *t >= 0.5).count());
        curve.thresholds.push(tied[0].1);
        curve.true_positives.push(rate(hits, positives));
        curve.false_positives.push(rate(seen - hits, pairs.len() - positives));
    }
    curve
}
