//! Slopes and areas of sampled data; integrals, zeros and minima of functions.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Shape, Struct, Value};
use crate::{bail, builtins};
use smallvec::smallvec;

builtins! {
    /// The area under sampled values by the trapezoid rule, in all or as it builds up.
    ///
    /// >> disp(trapz([1 2 4], [10 20 0]))
    /// 35
    "area = trapz(y)" | "area = trapz(x, y, dim)" | "areas = cumtrapz(y)" | "areas = cumtrapz(x, y, dim)" => trapezoids;

    /// The slope of sampled values, by central differences: along a vector, or along the rows and columns of a matrix.
    /// Each further argument is a spacing or the coordinates.
    ///
    /// >> disp(gradient([1 4 9 16]))
    /// 3 4 6 7
    "[FX, FY] = gradient(F)" | "[FX, FY] = gradient(F, hx, hy)" => |call| {
        let values = call.matrix(0)?;
        let slopes = |nth: usize| {
            let axis = if values.shape().is_vector() { values.shape().first_long_axis() } else { 1 - nth };
            let count = values.shape()[axis];
            let x = places(call, (call.len() > 1).then(|| (nth + 1).min(call.len() - 1)), count)?;
            values.map_lanes(axis, count, |lane, out| {
                for (at, out) in out.iter_mut().enumerate() {
                    let (before, after) = (at.saturating_sub(1), (at + 1).min(count - 1));
                    *out = if count > 1 { (lane[after] - lane[before]) / (x[after] - x[before]) } else { 0.0 };
                }
            }).map(Value::from)
        };
        (0..call.outputs.max(1)).map(slopes).collect::<Result<_>>().map(Value::list)
    };

    /// The integral of a function from a to b, which may be infinite, to about ten digits.
    ///
    /// >> disp(integral(@(x) exp(-x.^2), -Inf, Inf)^2)
    /// 3.1416
    "q = integral(f, a, b, ...)" | "q = quad(f, a, b, ...)" | "q = quadl(f, a, b, ...)" | "q = quadgk(f, a, b)" => |call| {
        if call.name == "integral" {
            call.options(3, &["AbsTol", "RelTol"])?;
        }
        let (mut f, a, b) = (Function::of(call)?, call.scalar(1)?, call.scalar(2)?);
        area(|x| f.at(call, x), a, b).map(Value::Num)
    };

    /// The integral of f(x, y) over x from a to b and y from c to d, where c and d may be functions of x.
    ///
    /// >> disp(integral2(@(x, y) x + y, 0, 1, 0, @(x) x))
    /// 0.5000
    "q = integral2(f, a, b, c, d)" | "q = quad2d(f, a, b, c, d)" | "q = dblquad(f, a, b, c, d)" => |call| {
        let (f, a, b) = (Function::of(call)?.handle, call.scalar(1)?, call.scalar(2)?);
        area(|x| {
            call.interp.check_interrupt()?;
            let [c, d] = [3, 4].map(|at| match call.args[at].clone() {
                edge @ Value::Function(_) => call.interp.call(&edge, smallvec![x.into()], 1)?.scalar(),
                _ => call.scalar(at),
            });
            area(|y| call.interp.call(&f, smallvec![x.into(), y.into()], 1)?.scalar(), c?, d?)
        }, a, b).map(Value::Num)
    };

    /// A zero of a function, near a point or within [a b] where it changes sign.
    ///
    /// >> disp(fzero(@cos, 1))
    /// 1.5708
    "[x, value] = fzero(f, x0)" | "[x, value] = fzero(f, x0, options)" => zero;

    /// A local minimum of a function of one number between a and b.
    ///
    /// >> disp(fminbnd(@cos, 3, 4))
    /// 3.1416
    "[x, value] = fminbnd(f, a, b)" | "[x, value] = fminbnd(f, a, b, options)" => |call| {
        let (mut f, mut low, mut high) = (Function::of(call)?, call.scalar(1)?, call.scalar(2)?);
        for _ in 0..100 {
            let step = (high - low) * (3.0 - 5f64.sqrt()) / 2.0;
            if f.at(call, low + step)? < f.at(call, high - step)? { high -= step } else { low += step }
        }
        Ok(Value::list(vec![low.into(), f.at(call, low)?.into()]))
    };

    /// A local minimum of a function of a vector, by the Nelder-Mead simplex. It reads TolX, TolFun, MaxIter and MaxFunEvals.
    ///
    /// >> disp(round(fminsearch(@(w) sum((w - [1 2]).^2), [0 0]), 2))
    /// 1 2
    "[x, value, converged] = fminsearch(f, x0)" | "[x, value, converged] = fminsearch(f, x0, options)" => simplex;

    /// Settings for the solvers: `optimset` and `optimoptions` for those that search, `odeset` for `ode45`.
    /// 'Display' is accepted, and nothing is displayed.
    ///
    /// >> options = optimset('TolX', 1e-8); disp(options.TolX < 1e-6)
    /// 1
    "options = optimset(name, value, ...)" | "options = optimoptions(solver, ...)" | "options = odeset(name, value, ...)" => |call| {
        const SEARCH: &[&str] = &["TolX", "TolFun", "MaxIter", "MaxFunEvals", "Display"];
        const NEWER: &[&str] = &["StepTolerance", "FunctionTolerance", "MaxIterations", "MaxFunctionEvaluations", "Display"];
        let names = if call.name == "odeset" { &["RelTol", "AbsTol", "MaxStep", "InitialStep", "Refine"] } else { SEARCH };
        let is_newer = call.name == "optimoptions";
        let given = call.options(usize::from(is_newer), &[names, if is_newer { &NEWER[..4] } else { &[] }].concat())?;
        let setting = |(&name, newer): (&&'static str, &&str)| (name, given.get(name).or(given.get(newer)).cloned().unwrap_or_else(Value::empty));
        Ok(names.iter().zip(NEWER).map(setting).collect::<Struct>().into())
    };
}

/// The coordinates of `count` samples, from an argument that is their spacing or lists them.
fn places(call: &Call, index: Option<usize>, count: usize) -> Result<Vec<f64>> {
    let given = index.map_or(Ok(Array::scalar(1.0).into()), |index| call.real(index))?;
    match given.data() {
        &[spacing] => Ok((0..count).map(|at| at as f64 * spacing).collect()),
        listed if listed.len() == count => Ok(listed.to_vec()),
        listed => bail!("`{}` got {} coordinates for {count} values", call.name, listed.len()),
    }
}

fn trapezoids(call: &mut Call) -> Result<Value> {
    let has_x = call.len() == 3 || (call.len() == 2 && (call.args[1].len() != 1 || call.args[0].len() == 1));
    let y = call.real(usize::from(has_x))?;
    if call.name == "trapz" && call.len() == 1 && call.args[0].is_null() {
        return Ok(0.0.into());
    }
    let axis = call.axis(1 + usize::from(has_x))?.unwrap_or(y.shape().first_long_axis());
    let count = y.shape().extent(axis);
    let x = places(call, has_x.then_some(0), count)?;
    let running = y.map_lanes(axis, count, |lane, out| {
        (1..count).for_each(|at| out[at] = out[at - 1] + (x[at] - x[at - 1]) * lane[at].midpoint(lane[at - 1]));
    })?;
    Ok(if call.name == "trapz" { running.reduce(axis, |lane| lane.last().copied().unwrap_or(0.0))? } else { running }
        .into())
}

/// The function in the first argument: a handle, a name or a formula.
pub(super) struct Function {
    pub handle: Value,
    calls: f64,
}

impl Function {
    pub fn of(call: &mut Call) -> Result<Self> {
        let handle = match call.text_at(0) {
            Some(text) if !crate::syntax::is_name(&text) => {
                call.interp.call_builtin("inline", smallvec![text.into()], 1)?
            }
            _ => call.args[0].clone(),
        };
        Ok(Self { handle, calls: 0.0 })
    }

    pub fn at(&mut self, call: &mut Call, x: impl Into<Value>) -> Result<f64> {
        self.calls += 1.0;
        call.interp.check_interrupt()?;
        call.interp.call(&self.handle, smallvec![x.into()], 1)?.scalar()
    }
}

/// Adaptive Simpson's rule. The range is mapped to (-1, 1) so that the ends, where it may be singular, have no weight.
fn area(mut f: impl FnMut(f64) -> Result<f64>, a: f64, b: f64) -> Result<f64> {
    let is_endless = a.is_infinite() || b.is_infinite();
    let [low, high] = [a, b].map(|end| if is_endless { end.atan() } else { end });
    let mut weighted = |u: f64| -> Result<f64> {
        let (half, u2) = ((high - low) / 2.0, u * u);
        let (t, slope) =
            (low + half + half * u * (15.0 - 10.0 * u2 + 3.0 * u2 * u2) / 8.0, half * 15.0 / 8.0 * (1.0 - u2).powi(2));
        let (x, slope) = if is_endless { (t.tan(), slope / t.cos().powi(2)) } else { (t, slope) };
        if t == low || t == high || slope == 0.0 { Ok(0.0) } else { Ok(f(x)? * slope) }
    };
    let samples: Vec<f64> = (0..=32).map(|at| weighted(f64::from(at) / 16.0 - 1.0)).collect::<Result<_>>()?;
    let tolerance = 1e-11 * (1e-3 + samples.iter().map(|y| y.abs()).sum::<f64>() / 16.0);
    let mut panels: Vec<_> =
        (0..16).map(|at| (at as f64 / 8.0 - 1.0, 0.125, [0, 1, 2].map(|nth| samples[2 * at + nth]))).collect();
    let (mut total, mut splits) = (0.0, 0);
    while let Some((start, width, [left, middle, right])) = panels.pop() {
        let simpson = |width: f64, [a, b, c]: [f64; 3]| width * (a + 4.0 * b + c) / 6.0;
        let halves = [[left, weighted(start + width / 4.0)?, middle], [middle, weighted(start + 0.75 * width)?, right]];
        let finer = simpson(width / 2.0, halves[0]) + simpson(width / 2.0, halves[1]);
        let change = finer - simpson(width, [left, middle, right]);
        if change.abs() > tolerance && width > 1e-12 {
            panels.extend([(start, width / 2.0, halves[0]), (start + width / 2.0, width / 2.0, halves[1])]);
            splits += 1;
        } else {
            total += finer + change / 15.0;
        }
        if splits > 100_000 {
            bail!("the integral does not settle; the function may be singular or swing too fast");
        }
    }
    Ok(total)
}

fn zero(call: &mut Call) -> Result<Value> {
    let mut f = Function::of(call)?;
    let brackets: Vec<[f64; 2]> = match *call.real(1)?.data() {
        [low, high] => vec![[low, high]],
        [start] => {
            let reach = |nth: i32| if start == 0.0 { 0.02 } else { start.abs() / 50.0 } * 2f64.sqrt().powi(nth);
            (1..300).flat_map(|nth| [[start, start - reach(nth)], [start, start + reach(nth)]]).collect()
        }
        _ => return Err(call.expected(1, "a starting point, or [a b]")),
    };
    for [mut near, mut far] in brackets {
        let (near_value, far_value) = (f.at(call, near)?, f.at(call, far)?);
        if near_value * far_value <= 0.0 {
            let mut middle = if near_value == 0.0 { near } else { near.midpoint(far) };
            while middle != near && middle != far && !middle.is_nan() {
                if f.at(call, middle)? * near_value.signum() > 0.0 {
                    near = middle
                } else {
                    far = middle
                }
                middle = near.midpoint(far);
            }
            let root = if near_value == 0.0 { near } else { far };
            return Ok(Value::list(vec![root.into(), f.at(call, root)?.into()]));
        }
    }
    bail!("`fzero` found no place where the function changes sign")
}

/// As in Lagarias, Reeds, Wright and Wright (1998).
fn simplex(call: &mut Call) -> Result<Value> {
    let (mut f, start) = (Function::of(call)?, call.real(1)?);
    let (size, shape): (usize, Shape) = (start.len(), start.shape().clone());
    let option = |name, default: f64| setting(call, 2, name, default);
    let (most_steps, most_calls) =
        (option("MaxIter", 200.0 * size as f64)?, option("MaxFunEvals", 200.0 * size as f64)?);
    let (x_tolerance, f_tolerance) = (option("TolX", 1e-4)?, option("TolFun", 1e-4)?);
    crate::numeric::reserve::<f64>(size.saturating_mul(size))?;
    let mut rate = |f: &mut Function, point: Vec<f64>| {
        f.at(call, Array::new(shape.clone(), point.clone())).map(|value| (value, point))
    };
    let mut corners = vec![rate(&mut f, start.to_vec())?];
    for axis in 0..size {
        let mut corner = start.to_vec();
        corner[axis] = if corner[axis] == 0.0 { 0.00025 } else { 1.05 * corner[axis] };
        corners.push(rate(&mut f, corner)?);
    }
    let between = |from: &[f64], to: &[f64], share: f64| {
        from.iter().zip(to).map(|(a, b)| a + share * (b - a)).collect::<Vec<_>>()
    };
    let mut steps = 1.0;
    loop {
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (best, worst) = (corners[0].clone(), corners[size].clone());
        let is_close = |(value, point): &(f64, Vec<f64>)| {
            (value - best.0).abs() <= f_tolerance
                && point.iter().zip(&best.1).all(|(a, b)| (a - b).abs() <= x_tolerance)
        };
        let converged = corners.iter().all(is_close);
        if converged || steps >= most_steps || f.calls >= most_calls {
            return Ok(Value::list(vec![
                Array::new(start.shape().clone(), best.1).into(),
                best.0.into(),
                f64::from(converged).into(),
            ]));
        }
        steps += 1.0;
        let centre: Vec<f64> = (0..size)
            .map(|axis| corners[..size].iter().map(|corner| corner.1[axis]).sum::<f64>() / size as f64)
            .collect();
        let reflected = rate(&mut f, between(&centre, &worst.1, -1.0))?;
        if reflected.0 < best.0 {
            corners[size] = Some(rate(&mut f, between(&centre, &worst.1, -2.0))?)
                .filter(|expanded| expanded.0 < reflected.0)
                .unwrap_or(reflected);
        } else if reflected.0 < corners[size.saturating_sub(1)].0 {
            corners[size] = reflected;
        } else {
            let is_outside = reflected.0 < worst.0;
            let contracted = rate(&mut f, between(&centre, &worst.1, if is_outside { -0.5 } else { 0.5 }))?;
            if if is_outside { contracted.0 <= reflected.0 } else { contracted.0 < worst.0 } {
                corners[size] = contracted;
            } else {
                for corner in &mut corners[1..] {
                    *corner = rate(&mut f, between(&best.1, &corner.1, 0.5))?;
                }
            }
        }
    }
}

/// A number from the struct of options that may be at an index.
pub(super) fn setting(call: &Call, index: usize, name: &str, default: f64) -> Result<f64> {
    let options = call.given(index).map(|_| call.convert(index, Value::record)).transpose()?;
    options.and_then(|options| options.get(name)).filter(|value| !value.is_empty()).map_or(Ok(default), Value::scalar)
}
