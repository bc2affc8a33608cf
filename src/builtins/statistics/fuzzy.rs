//! Membership functions and fuzzy clustering, which scripts borrow for activations and for the centres of a network.

use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::nn::Weighting;
use crate::numeric::{Matrix, View, product};
use crate::value::{Array, Value};

builtins! {
    /// Membership functions: a sigmoid, a Gaussian, a bell, a triangle and a trapezium.
    ///
    /// The parameters are `[slope centre]`, `[sigma centre]`, `[width steepness centre]`, and the corners from left
    /// to right.
    ///
    /// >> fprintf('%g %g\n', sigmf(2, [3 2]), trimf(1, [0 4 5]))
    /// 0.5 0.25
    "Y = sigmf(X, params)" | "Y = gaussmf(X, params)" | "Y = gbellmf(X, params)" | "Y = trimf(X, params)"
        | "Y = trapmf(X, params)" => membership;

    /// Fuzzy c-means: k centres for the rows of X, the share `U` that each has in each row, and the falling cost.
    ///
    /// The options are `[exponent iterations improvement show]`, by default `[2 100 1e-5 1]`.
    ///
    /// >> C = fcm([0; 0; 8; 8], 2, [2 100 1e-9 0]); fprintf('%.1f %.1f\n', sort(C))
    /// 0.0 8.0
    "[C, U, costs] = fcm(X, k)" | "[C, U, costs] = fcm(X, k, options)" => fcm;
}

fn trapezium(x: f64, [a, b, c, d]: [f64; 4]) -> f64 {
    match x {
        _ if x < b => (x - a) / (b - a),
        _ if x <= c => 1.0,
        _ => (d - x) / (d - c),
    }
    .clamp(0.0, 1.0)
}

fn membership(call: &mut Call) -> Result<Value> {
    let (values, params) = (call.real(0)?, call.real(1)?);
    let grades = match (call.name, params.data()) {
        ("sigmf", &[slope, centre]) => values.map(|x| 1.0 / (1.0 + (-slope * (x - centre)).exp())),
        ("gaussmf", &[sigma, centre]) => values.map(|x| (-0.5 * ((x - centre) / sigma).powi(2)).exp()),
        ("gbellmf", &[width, steepness, centre]) => {
            values.map(|x| 1.0 / (1.0 + ((x - centre) / width).abs().powf(2.0 * steepness)))
        }
        ("trimf", &[a, b, c]) if params.is_sorted() => values.map(|&x| trapezium(x, [a, b, b, c])),
        ("trapmf", &[a, b, c, d]) if params.is_sorted() => values.map(|&x| trapezium(x, [a, b, c, d])),
        _ => return Err(call.expected(1, &format!("the parameters that `help {}` lists", call.name))),
    };
    Ok(grades.into())
}

/// Bezdek (1981), from random shares.
fn fcm(call: &mut Call) -> Result<Value> {
    let (points, clusters, mut options) = (call.matrix(0)?, call.count(1)?, [2.0, 100.0, 1e-5, 1.0]);
    if call.given(2).is_some() {
        options.iter_mut().zip(call.real(2)?.iter()).filter(|(_, x)| !x.is_nan()).for_each(|(slot, x)| *slot = *x);
    }
    let [exponent, iterations, improvement, show] = options;
    if points.is_empty() || points.iter().any(|x| !x.is_finite()) {
        return Err(call.expected(0, "a row of finite numbers for each point"));
    } else if !(1..=points.rows()).contains(&clusters) {
        return Err(call.expected(1, "at least one cluster, and no more than there are points"));
    } else if !(exponent > 1.0 && exponent.is_finite() && iterations >= 1.0) {
        return Err(call.expected(2, "an exponent above 1, and at least one iteration"));
    }
    let mut shares = Array::from_fn(clusters, points.rows(), |_, _| call.interp.random.uniform())?;
    let (mut centres, mut costs) = (Matrix::zeros(0, 0), Vec::new());
    share_out(&mut shares);
    while (costs.len() as f64) < iterations {
        call.interp.check_interrupt()?;
        let weights = shares.map(|share| share.powf(exponent)).view().to_matrix();
        centres = product(View::from(&weights), points.view())?;
        centres.row_iter_mut().zip(weights.row_iter()).for_each(|(mut centre, weights)| centre /= weights.sum());
        let distances = Weighting::Dist.of(View::from(&centres), points.transposed()?.view())?;
        let cost = distances.iter().zip(&weights).map(|(distance, weight)| weight * distance * distance).sum::<f64>();
        for (shares, distances) in shares.chunks_mut(clusters).zip(distances.column_iter()) {
            // Taken relative to the nearest, so that a point on a centre belongs to it wholly.
            let nearest = distances.min();
            let closeness = |&distance: &f64| if distance == nearest { 1.0 } else { nearest / distance };
            let powers = distances.iter().map(|distance| closeness(distance).powf(2.0 / (exponent - 1.0)));
            shares.iter_mut().zip(powers).for_each(|(share, power)| *share = power);
        }
        share_out(&mut shares);
        let gain = costs.last().map_or(f64::INFINITY, |last: &f64| (last - cost).abs());
        costs.push(cost);
        if show != 0.0 {
            call.interp.print(&format!("Iteration count = {}, obj. fcn = {cost:.6}\n", costs.len()))?;
        }
        if gain < improvement || gain == 0.0 || !cost.is_finite() {
            break;
        }
    }
    let centres = Value::matrix(clusters, points.cols(), centres.data.into());
    Ok(Value::list(vec![centres, shares.into(), Value::column(costs)]))
}

/// Makes each column sum to 1.
fn share_out(shares: &mut Array<f64>) {
    let clusters = shares.rows();
    for column in shares.chunks_mut(clusters) {
        let total: f64 = column.iter().sum();
        column.iter_mut().for_each(|share| *share /= total);
    }
}
