//! How variables and samples relate: covariance, principal components and regression. Samples are rows.

use super::describe::{mean, variance};
use crate::builtins::arrays::sorted_order;
use crate::builtins::math::value_of;
use crate::diag::Result;
use crate::interp::{Call, Options};
use crate::numeric::{self, vector};
use crate::value::{Array, Value, ops};
use crate::{bail, builtins};
use statrs::distribution::{ContinuousCDF, FisherSnedecor, StudentsT};

builtins! {
    /// The covariance of the columns, or of two vectors. It divides by n - 1, or with w = 1 by n.
    ///
    /// >> disp(cov([1 2 3], [2 4 6]))
    /// 1 2
    /// 2 4
    "C = cov(A)" | "C = cov(x, y, w)" => |call| {
        if call.args[0].is_null() {
            return Ok(f64::NAN.into());
        }
        let has_w = call.len() == 3 || (call.len() == 2 && call.args[1].len() == 1 && call.args[0].len() != 1);
        let lost = if has_w { 1.0 - call.scalar(call.len() - 1)? } else { 1.0 };
        call.args.truncate(call.len() - usize::from(has_w));
        let data = centred(&variables(call)?)?;
        Ok(cross_products(&data, &data)?.map(|sum| sum / (data.rows() as f64 - lost).max(1.0)).into())
    };

    /// The correlation coefficients of the columns, or of two vectors; and the chance of such a value if there is none.
    /// With 'Rows', 'complete', here and in `corr`, rows that have a NaN are left out.
    ///
    /// >> R = corrcoef([1 2 3], [6 4 2]); disp(R(1, 2))
    /// -1
    "[R, P] = corrcoef(A)" | "[R, P] = corrcoef(x, y, ...)" => |call| {
        let arrays = array_count(call);
        let options = call.options(arrays, &["Rows"])?;
        call.args.truncate(arrays);
        let data = variables(call)?;
        let [data, _] = chosen_rows([&data, &data], &options)?;
        correlation(&data, &data, true)
    };

    /// The correlation of each column of X with each of Y. 'Type' is 'Pearson' or 'Spearman'.
    ///
    /// >> disp(corr([1; 2; 3], [1; 5; 90], 'Type', 'Spearman'))
    /// 1
    "[R, P] = corr(X)" | "[R, P] = corr(X, Y, ...)" => |call| {
        let arrays = array_count(call);
        let options = call.options(arrays, &["Type", "Rows"])?;
        let ranked = options.choice("Type", &["Pearson", "Spearman"])? == "Spearman";
        let [x, y] = chosen_rows([&*call.matrix(0)?, &*call.matrix(arrays - 1)?], &options)?
            .map(|data| if ranked { data.map_lanes(0, data.rows(), ranks) } else { Ok(data) });
        correlation(&x?, &y?, arrays == 1)
    };

    /// Principal components: their directions, the samples' scores, the variances, Hotelling's T-squared,
    /// the percentages explained, and the mean. The options are 'NumComponents' and 'Centered'.
    ///
    /// >> [directions, ~, variances] = pca([1 1; 2 2; 3 3]); disp(variances(1))
    /// 2.0000
    "[coeff, score, latent, tsquared, explained, mu] = pca(X, ...)" | "[coeff, score, latent, tsquared] = princomp(X)"
        | "[coeff, score, latent, tsquared] = princomp(X, 'econ')" => pca;

    /// Principal components from a covariance matrix: their directions, variances and percentages.
    ///
    /// >> [~, variances, explained] = pcacov([2 1; 1 2]); fprintf('%g %g\n', variances, explained)
    /// 3 1
    /// 75 25
    "[coeff, latent, explained] = pcacov(C)" => |call| {
        let covariance = call.matrix(0)?;
        if covariance.rows() != covariance.cols() {
            return Err(call.expected(0, "a square matrix"));
        }
        let directions = principal_directions(&covariance, covariance.cols())?;
        let (axes, stretched) = (directions.real()?, ops::multiply((*covariance).clone().into(), false, directions.clone(), false)?.real()?);
        let variances: Vec<f64> = (0..axes.cols()).map(|col| vector::dot(axes.col(col), stretched.col(col))).collect();
        Ok(Value::list(vec![directions, Value::column(variances.clone()), percentages(&variances)]))
    };

    /// Linear regression of y on the columns of X, leaving out rows with NaN. Then come intervals for the coefficients,
    /// the residuals, intervals for those, and [R^2, F, p, error variance]. The intervals miss with chance alpha (0.05).
    ///
    /// >> disp(regress([1; 3; 4], [1 0; 1 1; 1 2])')
    /// 1.1667 1.5000
    "[b, bint, r, rint, stats] = regress(y, X)" | "[b, bint, r, rint, stats] = regress(y, X, alpha)" => regress;

    /// The rank of each value in its column, where equal values share the mean of their ranks.
    ///
    /// >> disp(tiedrank([10 30 10]))
    /// 1.5000 3.0000 1.5000
    "R = tiedrank(A)" => |call| {
        let values = call.real(0)?;
        let axis = values.shape().first_long_axis();
        let ranked = values.map_lanes(axis, values.shape()[axis], ranks)?;
        Ok(ops::broadcast(&values, &ranked, |&x, &rank| if x.is_nan() { x } else { rank })?.into())
    };

    /// The correlation coefficient of all elements of two arrays.
    ///
    /// >> disp(corr2([1 2; 3 4], [1 3; 2 4]))
    /// 0.8000
    "r = corr2(A, B)" => |call| {
        let (a, b) = (Array::column(call.real(0)?.to_vec()), Array::column(call.real(1)?.to_vec()));
        correlation(&a, &b, false)
    };

    /// The squared Mahalanobis distance of each row of Y from the samples X.
    ///
    /// >> disp(mahal(3.5, [1; 2; 3]))
    /// 2.2500
    "d = mahal(Y, X)" => |call| {
        let (y, x) = (call.matrix(0)?, call.matrix(1)?);
        let (offsets, spread) = (ops::broadcast(&y, &x.reduce(0, mean)?, |y, centre| y - centre)?.transposed()?, centred(&x)?);
        let solved = ops::solve(&cross_products(&spread, &spread)?.into(), &offsets.clone().into(), &mut None)?.real()?;
        Ok(Value::column((0..offsets.cols()).map(|at| vector::dot(offsets.col(at), solved.col(at)) * (x.rows() as f64 - 1.0)).collect()))
    };
}

/// One column for each variable: a matrix as it is, or one or two vectors side by side.
fn variables(call: &Call) -> Result<Array<f64>> {
    let first = call.matrix(0)?;
    if call.len() == 1 {
        return Ok(if first.shape().is_vector() { Array::column(first.to_vec()) } else { (*first).clone() });
    }
    let second = call.real(1)?;
    if first.len() != second.len() {
        bail!(
            "`{}` needs two arrays of one length, but they have {} and {} elements",
            call.name,
            first.len(),
            second.len()
        );
    }
    Ok(Array::matrix(first.len(), 2, [first.data(), second.data()].concat()))
}

fn array_count(call: &Call) -> usize {
    if call.len() > 1 && call.text_at(1).is_none() { 2 } else { 1 }
}

/// The rows of both that the option 'Rows' asks for.
fn chosen_rows(both: [&Array<f64>; 2], options: &Options) -> Result<[Array<f64>; 2]> {
    if options.choice("Rows", &["all", "complete"])? == "all" || both[0].rows() != both[1].rows() {
        return Ok(both.map(Array::clone));
    }
    let known = complete_rows(both);
    Ok([rows_of(both[0], &known)?, rows_of(both[1], &known)?])
}

/// The rows in which neither has a NaN.
fn complete_rows(both: [&Array<f64>; 2]) -> Vec<usize> {
    let is_known = |row: usize, data: &Array<f64>| (0..data.cols()).all(|col| !data.at(row, col).is_nan());
    (0..both[0].rows()).filter(|&row| both.iter().all(|data| is_known(row, data))).collect()
}

fn rows_of(data: &Array<f64>, rows: &[usize]) -> Result<Array<f64>> {
    Array::from_fn(rows.len(), data.cols(), |row, col| *data.at(rows[row], col))
}

fn centred(data: &Array<f64>) -> Result<Array<f64>> {
    ops::broadcast(data, &data.reduce(0, mean)?, |x, centre| x - centre)
}

fn cross_products(a: &Array<f64>, b: &Array<f64>) -> Result<Array<f64>> {
    if a.rows() != b.rows() {
        bail!("the samples are rows, and their numbers differ: {} and {}", a.rows(), b.rows());
    }
    Ok(Array::matrix(a.cols(), b.cols(), numeric::product(a.view().t(), b.view())?.data.into()))
}

fn correlation(x: &Array<f64>, y: &Array<f64>, is_same: bool) -> Result<Value> {
    let (x, y) = (centred(x)?, centred(y)?);
    let (products, [x_squares, y_squares]) =
        (cross_products(&x, &y)?, [&x, &y].map(|data| data.reduce(0, |lane| vector::dot(lane, lane))));
    let (x_squares, y_squares) = (x_squares?, y_squares?);
    let r =
        Array::from_fn(x.cols(), y.cols(), |i, j| match products.at(i, j) / (x_squares[i] * y_squares[j]).sqrt() {
            r if is_same && i == j && !r.is_nan() => 1.0,
            r => r.clamp(-1.0, 1.0),
        })?;
    let freedom = x.rows() as f64 - 2.0;
    let chance = |i: usize, j: usize| match (StudentsT::new(0.0, 1.0, freedom), r.at(i, j).abs()) {
        _ if is_same && i == j => 1.0,
        (Ok(t), r) if !r.is_nan() => 2.0 * t.sf(r * (freedom / (1.0 - r * r)).sqrt()),
        _ => f64::NAN,
    };
    let chances = Array::from_fn(x.cols(), y.cols(), chance)?;
    Ok(Value::list(vec![r.into(), chances.into()]))
}

/// Equal values share the mean of their ranks.
fn ranks(lane: &[f64], out: &mut [f64]) {
    let mut below = 0;
    for tied in sorted_order(lane, false).chunk_by(|&a, &b| lane[a] == lane[b]) {
        tied.iter().for_each(|&at| out[at] = below as f64 + (tied.len() + 1) as f64 / 2.0);
        below += tied.len();
    }
}

fn principal_directions(rows: &Array<f64>, count: usize) -> Result<Value> {
    let mut directions = numeric::svd(rows.view(), true)?.v.columns(0, count).into_owned();
    // MATLAB makes the largest element of each direction positive.
    directions.column_iter_mut().for_each(|mut direction| direction *= direction[direction.iamax()].signum());
    Ok(value_of(directions))
}

fn percentages(parts: &[f64]) -> Value {
    let total = vector::sum(parts);
    Value::column(parts.iter().map(|part| 100.0 * part / total).collect())
}

fn pca(call: &mut Call) -> Result<Value> {
    call.take_flag("econ");
    let (data, options) = (call.matrix(0)?, call.options(1, &["NumComponents", "Centered", "Algorithm"])?);
    let (wanted, centres) = (options.scalar("NumComponents", f64::INFINITY)? as usize, options.flag("Centered", true)?);
    // Both give the same components.
    options.choice("Algorithm", &["svd", "eig"])?;
    let centre = data.reduce(0, |lane| if centres { mean(lane) } else { 0.0 })?;
    let deviations = ops::broadcast(&data, &centre, |x, centre| x - centre)?;
    let freedom = data.rows().saturating_sub(centres.into());
    let kept = data.cols().min(freedom);
    let directions = principal_directions(&deviations, kept)?;
    let scores = ops::multiply(deviations.into(), false, directions.clone(), false)?.real()?;
    let variances: Vec<f64> =
        (0..kept).map(|col| vector::dot(scores.col(col), scores.col(col)) / freedom as f64).collect();
    let real_ones = || (0..kept).filter(|&col| variances[col] > variances[0] * 1e-24);
    let t_squared =
        (0..data.rows()).map(|row| real_ones().map(|col| scores.at(row, col).powi(2) / variances[col]).sum()).collect();
    let leading =
        |all: &Array<f64>| Array::from_fn(all.rows(), wanted.min(kept), |row, col| *all.at(row, col)).map(Value::from);
    let explained = percentages(&variances);
    Ok(Value::list(vec![
        leading(&*directions.real()?)?,
        leading(&scores)?,
        Value::column(variances),
        Value::column(t_squared),
        explained,
        centre.into(),
    ]))
}

fn regress(call: &mut Call) -> Result<Value> {
    let (all_y, all_x, alpha) = (Array::column(call.real(0)?.to_vec()), call.matrix(1)?, call.scalar_or(2, 0.05)?);
    if all_y.len() != all_x.rows() || !(alpha > 0.0 && alpha < 1.0) {
        bail!("`regress` needs a row of X for each of the {} values of y, and alpha between 0 and 1", all_y.len());
    }
    let known = complete_rows([&all_x, &all_y]);
    let (x, y) = (rows_of(&all_x, &known)?, rows_of(&all_y, &known)?);
    let b = numeric::basic_solution(x.view(), y.view())?.x;
    if call.outputs < 2 {
        return Ok(Value::column(b));
    }
    let (inverse, rank) = (numeric::pseudo_inverse(x.view(), None)?, numeric::rank(x.view(), None)? as f64);
    let residuals: Vec<f64> = (0..all_y.len())
        .map(|row| all_y[row] - (0..b.len()).map(|col| all_x.at(row, col) * b[col]).sum::<f64>())
        .collect();
    let (squares, freedom) = (known.iter().map(|&row| residuals[row].powi(2)).sum::<f64>(), known.len() as f64 - rank);
    let t = StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |t| t.inverse_cdf(1.0 - alpha / 2.0));
    let intervals = |centres: &[f64], variance: &dyn Fn(usize) -> f64| {
        Array::from_fn(centres.len(), 2, |at, side| centres[at] + [-t, t][side] * variance(at).sqrt()).map(Value::from)
    };
    // A residual's variance is estimated without its own sample.
    let residual_variance = |row: usize| {
        let Ok(nth) = known.binary_search(&row) else { return f64::NAN };
        let room = 1.0 - (0..b.len()).map(|col| x.at(nth, col) * inverse[(col, nth)]).sum::<f64>();
        ((room * squares - residuals[row].powi(2)) / (freedom - 1.0)).max(0.0)
    };
    let total = variance(&y, 0.0) * y.len() as f64;
    let f = (total - squares) / (rank - 1.0) / (squares / freedom);
    let chance = match FisherSnedecor::new(rank - 1.0, freedom) {
        Ok(distribution) if !f.is_nan() => distribution.sf(f),
        _ => f64::NAN,
    };
    Ok(Value::list(vec![
        Value::column(b.clone()),
        intervals(&b, &|at| inverse.row(at).norm_squared() * squares / freedom)?,
        Value::column(residuals.clone()),
        intervals(&residuals, &residual_variance)?,
        Value::row(vec![1.0 - squares / total, f, chance, squares / freedom]),
    ]))
}
