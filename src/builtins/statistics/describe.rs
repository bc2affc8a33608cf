//! The centre, spread and shape of each column.

use crate::builtins;
use crate::builtins::math::Reduction;
use crate::builtins::tables::each_variable;
use crate::diag::Result;
use crate::interp::Call;
use crate::numeric::vector;
use crate::value::{Array, Complex64, Value, ops};

builtins! {
    /// The standard deviation or the variance of each column. It divides by n - 1, or with w = 1 by n; w may also be weights.
    ///
    /// >> disp(var([2 4 9]))
    /// 13
    "[S, M] = std(A)" | "[S, M] = std(A, w, dim, ...)" | "[V, M] = var(A)" | "[V, M] = var(A, w, dim, ...)" => spread;

    /// The middle value of each column.
    ///
    /// >> disp(median([9 1 4 2]))
    /// 3
    "M = median(A)" | "M = median(A, dim, ...)" => |call| each_variable(call).unwrap_or_else(|| Reduction::of(call, 1)?.each_lane(median));

    /// The commonest value of each column, the smallest on a tie, and how often it occurs.
    ///
    /// >> disp(mode([3 1 3 1 2]))
    /// 1
    "[M, F, ties] = mode(A)" | "[M, F, ties] = mode(A, dim)" => |call| {
        let job = Reduction::of(call, 1)?;
        let commonest = |lane: &[f64]| {
            sorted(lane).chunk_by(f64::eq).rev().map(|run| (run[0], run.len() as f64)).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((f64::NAN, 0.0))
        };
        let ties = |lane: &[f64]| {
            let most = commonest(lane).1 as usize;
            Value::column(sorted(lane).chunk_by(f64::eq).filter(|run| run.len() == most).map(|run| run[0]).collect())
        };
        let output = |nth: usize| match nth {
            0 => job.each_lane(|lane| commonest(lane).0),
            1 => Ok(job.values.real()?.reduce(job.axis, |lane| commonest(lane).1)?.into()),
            _ => Ok(job.values.real()?.reduce(job.axis, ties)?.into()),
        };
        (0..call.outputs.max(1)).map(output).collect::<Result<_>>().map(Value::list)
    };

    /// Other summaries of each column: largest minus smallest, root mean square, geometric and harmonic mean,
    /// and the distance between the quartiles.
    ///
    /// >> disp([range([2 9 4]) geomean([2 8])])
    /// 7 4
    "r = range(A, ...)" | "r = rms(A, ...)" | "m = geomean(A, ...)" | "m = harmmean(A, ...)" | "r = iqr(A, ...)" => |call| {
        let name = call.name;
        Reduction::of(call, 1)?.each_lane(|lane| match name {
            "range" => percentile(&sorted(lane), 100.0) - percentile(&sorted(lane), 0.0),
            "rms" => mean_of(lane, |x| x * x).sqrt(),
            "geomean" => mean_of(lane, f64::log2).exp2(),
            "harmmean" => mean_of(lane, f64::recip).recip(),
            _ => percentile(&sorted(lane), 75.0) - percentile(&sorted(lane), 25.0),
        })
    };

    /// Skewness, kurtosis, and the mean absolute deviation, or with flag 1 the median one. NaN is left out.
    ///
    /// >> disp(mad([1 2 6]))
    /// 2
    "s = skewness(A, ...)" | "k = kurtosis(A, ...)" | "d = mad(A)" | "d = mad(A, flag, dim)" => |call| {
        let (name, flag) = (call.name, call.scalar_or(1, if call.name == "mad" { 0.0 } else { 1.0 })?);
        Reduction { omit_nan: true, ..Reduction::of(call, 2)? }.each_lane(|lane| {
            let (centre, n) = (mean(lane), lane.len() as f64);
            let standard = |power: i32| mean_of(lane, |x| (x - centre).powi(power)) / variance(lane, 0.0).sqrt().powi(power);
            match (name, flag == 1.0) {
                ("mad", false) => mean_of(lane, |x| (x - centre).abs()),
                ("mad", true) => median_deviation(lane),
                ("skewness", true) => standard(3),
                ("skewness", false) => standard(3) * (n * (n - 1.0)).sqrt() / (n - 2.0),
                (_, true) => standard(4),
                (_, false) => (n - 1.0) / ((n - 2.0) * (n - 3.0)) * ((n + 1.0) * standard(4) - 3.0 * (n - 1.0)) + 3.0,
            }
        })
    };

    /// Percentiles (0 to 100) or quantiles (0 to 1) of each column. NaN is left out.
    ///
    /// >> disp(prctile(1:5, [25 50]))
    /// 1.7500 3.0000
    "Y = prctile(A, p)" | "Y = prctile(A, p, dim)" | "Y = quantile(A, q)" | "Y = quantile(A, q, dim)" => |call| {
        if let ("quantile", Value::Num(count @ 2.0..)) = (call.name, &call.args[1]) && count.fract() == 0.0 {
            call.args[1] = Array::from_fn(1, *count as usize, |_, nth| (nth + 1) as f64 / (count + 1.0))?.into();
        }
        let (levels, scale) = (call.real(1)?, if call.name == "prctile" { 1.0 } else { 100.0 });
        if levels.iter().any(|level| !(0.0..=100.0).contains(&(level * scale))) {
            return Err(call.expected(1, &format!("levels from 0 to {}", 100.0 / scale)));
        }
        let follows_levels = call.len() == 2 && call.args[0].shape().is_vector();
        let job = Reduction::of(call, 2)?;
        let found = job.values.real()?.map_lanes(job.axis, levels.len(), |lane, out| {
            let sorted = sorted(lane);
            out.iter_mut().zip(levels.iter()).for_each(|(out, level)| *out = percentile(&sorted, level * scale));
        })?;
        Ok(if follows_levels { found.reshaped(levels.shape().clone()) } else { found }.into())
    };

    /// The smallest and the largest of each column.
    ///
    /// >> [low, high] = bounds([2 9 4]); disp([low high])
    /// 2 9
    "[low, high] = bounds(A, ...)" => |call| {
        let job = Reduction::of(call, 1)?;
        let ends = [f64::min, f64::max].map(|pick| job.each_lane(|lane| lane.iter().copied().fold(f64::NAN, pick)));
        ends.into_iter().collect::<Result<_>>().map(Value::list)
    };

    /// Summaries that leave NaN out.
    ///
    /// >> disp(nanmean([1 NaN 5]))
    /// 3
    "m = nanmean(A, ...)" | "m = nanmedian(A, ...)" | "s = nansum(A, ...)" | "s = nanstd(A, ...)" | "v = nanvar(A, ...)"
    | "[m, i] = nanmax(A, ...)" | "[m, i] = nanmin(A, ...)" => |call| {
        if !["nanmax", "nanmin"].contains(&call.name) {
            call.args.push("omitnan".into());
        }
        call.interp.call_builtin(&call.name[3..], std::mem::take(&mut call.args), call.outputs)
    };

    /// Each column less its mean, over its standard deviation; and those two.
    ///
    /// >> disp(zscore([2 4 6]))
    /// -1 0 1
    "[Z, mu, sigma] = zscore(A)" | "[Z, mu, sigma] = zscore(A, w, dim)" => |call| {
        let lost = 1.0 - call.scalar_or(1, 0.0)?;
        let job = Reduction::of(call, 2)?;
        let deviation = |lane: &[f64]| variance(lane, lost).sqrt();
        let scores = shifted(&job, |lane| (mean(lane), Some(deviation(lane)).filter(|&scale| scale != 0.0).unwrap_or(1.0)))?;
        Ok(Value::list(vec![scores, job.each_lane(mean)?, job.each_lane(deviation)?]))
    };

    /// Scales each column by 'zscore' (the default), 'range', 'norm', 'center' or 'scale'; and gives what it took off and divided by.
    ///
    /// >> disp(normalize([2 4 10], 'range', [0 8]))
    /// 0 2 8
    "[N, centre, scale] = normalize(A)" | "[N, centre, scale] = normalize(A, dim, method, setting, ...)" => normalize;

    /// Maps all the elements linearly onto 0 to 1, or low to high.
    ///
    /// >> disp(rescale([2 4 10], -1, 1))
    /// -1.0000 -0.5000 1.0000
    "B = rescale(A)" | "B = rescale(A, low, high, ...)" => |call| {
        let options_at = if call.text_at(1).is_some() { 1 } else { 3 };
        let (a, options) = (call.real(0)?, call.options(options_at, &["InputMin", "InputMax"])?);
        call.args.truncate(options_at);
        let (low, high) = (call.scalar_or(1, 0.0)?, call.scalar_or(2, 1.0)?);
        let end = |name: &str, pick: fn(f64, f64) -> f64| options.get(name).cloned().unwrap_or(a.iter().copied().fold(f64::NAN, pick).into()).real();
        let ends = ops::broadcast(&*end("InputMin", f64::min)?, &*end("InputMax", f64::max)?, |&least, &most| Complex64::new(least, most))?;
        ops::broadcast(&a, &ends, |&x, &Complex64 { re: least, im: most }| {
            let x = if x.is_nan() { x } else { x.max(least).min(most) };
            if least == most { low } else { low + (x - least) / (most - least) * (high - low) }
        }).map(Value::from)
    };

    /// Summaries over a sliding window of k elements, or of [before after], which is cut short at the ends.
    ///
    /// >> disp(movmean([1 3 5 11], 3))
    /// 2.0000 3.0000 6.3333 8.0000
    "M = movmean(A, k, ...)" | "M = movmedian(A, k, ...)" | "S = movsum(A, k, ...)" | "M = movmax(A, k, ...)"
    | "M = movmin(A, k, ...)" | "S = movstd(A, k, ...)"
        | "V = movvar(A, k, ...)" | "P = movprod(A, k, ...)" => |call| {
        let (before, after) = match *call.real(1)?.data() {
            [width] if width >= 1.0 => (width as usize / 2, (width as usize - 1) / 2),
            [before, after] => (before as usize, after as usize),
            _ => return Err(call.expected(1, "a window length, or [before after]")),
        };
        let summary: fn(&[f64]) -> f64 = match call.name {
            "movmean" => mean,
            "movmedian" => median,
            "movsum" => vector::sum,
            "movmax" => |window| window.iter().copied().fold(f64::NAN, f64::max),
            "movmin" => |window| window.iter().copied().fold(f64::NAN, f64::min),
            "movprod" => |window| window.iter().product(),
            "movvar" => |window| variance(window, 1.0),
            _ => |window| variance(window, 1.0).sqrt(),
        };
        if ["movstd", "movvar"].contains(&call.name) && call.len() > 2 && call.text_at(2).is_none() {
            if call.scalar_or(2, 0.0)? != 0.0 {
                return Err(call.expected(2, "the weighting 0"));
            }
            call.args.remove(2);
        }
        let job = Reduction::of(call, 2)?;
        let numbers = job.values.real()?;
        numbers.map_lanes(job.axis, numbers.shape().extent(job.axis), |lane, out| {
            for (at, out) in out.iter_mut().enumerate() {
                let window = &lane[at.saturating_sub(before)..=at.saturating_add(after).min(lane.len() - 1)];
                *out = if job.omit_nan { summary(&sorted(window)) } else { summary(window) };
            }
        }).map(Value::from)
    };

    /// The mean without the highest and lowest values, which together are a percentage of all.
    ///
    /// >> disp(trimmean([1 2 3 4 100], 40))
    /// 3
    "m = trimmean(A, percent)" | "m = trimmean(A, percent, dim)" => |call| {
        let percent = Some(call.scalar(1)?).filter(|percent| (0.0..100.0).contains(percent));
        let percent = percent.ok_or_else(|| call.expected(1, "a percentage below 100"))?;
        Reduction::of(call, 2)?.each_lane(|lane| {
            let known = sorted(lane);
            let cut = (known.len() as f64 * percent / 200.0 - 0.5).ceil() as usize;
            mean(&known[cut..known.len() - cut])
        })
    };

    /// The mean and the standard deviation of all elements.
    ///
    /// >> disp(mean2([1 2; 3 4]))
    /// 2.5000
    "m = mean2(A)" | "s = std2(A)" => |call| call.real(0).map(|a| if call.name == "mean2" { mean(&a) } else { variance(&a, 1.0).sqrt() }.into());

    /// The mean squared difference of two arrays of one size.
    ///
    /// >> disp(immse([1 2; 3 4], [1 2; 3 8]))
    /// 4
    "e = immse(A, B)" => |call| {
        let (a, b) = (call.real(0)?, call.real(1)?);
        if a.shape() != b.shape() {
            return Err(call.expected(1, &format!("a {} array, like the first", a.shape())));
        }
        Ok(mean(&ops::broadcast_real(a, b, |a, b| (a - b) * (a - b))?).into())
    };

    /// The root-mean-square error of forecasts, or their mean absolute error in percent of the actual values.
    ///
    /// >> disp(mape([110 90], [100 100]))
    /// 10
    "e = rmse(forecast, actual, ...)" | "e = mape(forecast, actual, ...)" => |call| {
        let is_rmse = call.name == "rmse";
        let miss = |forecast: f64, actual: f64| if is_rmse { forecast - actual } else { (100.0 * (forecast - actual) / actual).abs() };
        call.args[0] = ops::broadcast_real(call.real(0)?, call.real(1)?, miss)?.into();
        Reduction::of(call, 2)?.each_lane(|lane| if is_rmse { mean_of(lane, |x| x * x).sqrt() } else { mean(lane) })
    };
}

pub fn mean(lane: &[f64]) -> f64 {
    vector::sum(lane) / lane.len() as f64
}

fn mean_of(lane: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    lane.iter().map(|&x| term(x)).sum::<f64>() / lane.len() as f64
}

/// `lost` degrees of freedom are taken off the count, unless there is only one value.
pub fn variance(lane: &[f64], lost: f64) -> f64 {
    let (centre, count) = (mean(lane), lane.len() as f64);
    let squares = |block: &[f64]| {
        let mut deviations = [0.0; 256];
        deviations.iter_mut().zip(block).for_each(|(out, x)| *out = x - centre);
        vector::dot(&deviations[..block.len()], &deviations)
    };
    lane.chunks(256).map(squares).fold(0.0, |sum, part| sum + part) / if count > 1.0 { count - lost } else { count }
}

/// In rising order, without NaN.
pub(super) fn sorted(lane: &[f64]) -> Vec<f64> {
    let mut known: Vec<f64> = lane.iter().copied().filter(|x| !x.is_nan()).collect();
    known.sort_unstable_by(f64::total_cmp);
    known
}

pub(super) fn median(lane: &[f64]) -> f64 {
    if lane.is_empty() || lane.iter().any(|x| x.is_nan()) {
        return f64::NAN;
    }
    let mut values = lane.to_vec();
    let (below, &mut middle, _) = values.select_nth_unstable_by(lane.len() / 2, f64::total_cmp);
    if lane.len() % 2 == 1 { middle } else { below.iter().copied().fold(f64::NEG_INFINITY, f64::max).midpoint(middle) }
}

/// The k-th of n sorted values stands at 100 (k - 0.5) / n per cent.
pub fn percentile(sorted: &[f64], level: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let place = (level * sorted.len() as f64 / 100.0 - 0.5).clamp(0.0, last as f64);
    let (low, high) = (sorted[place as usize], sorted[place.ceil() as usize]);
    if low == high { low } else { low + place.fract() * (high - low) }
}

fn spread(call: &mut Call) -> Result<Value> {
    if let Some(result) = each_variable(call) {
        return result;
    }
    if call.text_at(1).is_some() {
        call.args.insert(1, Value::empty());
    }
    let weights = call.given(1).map(|_| call.real(1)).transpose()?.unwrap_or_else(|| Array::scalar(0.0).into());
    let finish = if call.name == "std" { f64::sqrt } else { std::convert::identity };
    if let Value::Complex(numbers) = call.args[0].clone() {
        let [re, im] = [numbers.map(|z| z.re), numbers.map(|z| z.im)].map(|part| {
            call.args[0] = part.into();
            call.interp.call_builtin("var", call.args.clone(), 1)?.real()
        });
        return Ok(ops::broadcast_real(re?, im?, |re, im| finish(re + im))?.into());
    }
    let mut job = Reduction::of(call, 2)?;
    job.class = job.class.filter(|class| !class.is_integer());
    let spreads = match *weights.data() {
        [w @ (0.0 | 1.0)] => job.each_lane(|lane| finish(variance(lane, 1.0 - w))),
        _ if weights.len() > 1 && weights.len() == job.values.shape().extent(job.axis) && !job.omit_nan => job
            .each_lane(|lane| {
                let total = vector::sum(&weights);
                let centre = vector::dot(lane, &weights) / total;
                finish(lane.iter().zip(weights.iter()).map(|(x, w)| w * (x - centre).powi(2)).sum::<f64>() / total)
            }),
        _ => Err(call.expected(1, "0, 1, or a weight for each value")),
    }?;
    if call.outputs < 2 {
        return Ok(spreads);
    }
    let centre =
        |lane: &[f64]| if weights.len() > 1 { vector::dot(lane, &weights) / vector::sum(&weights) } else { mean(lane) };
    Ok(Value::list(vec![spreads, job.each_lane(centre)?]))
}

/// Each lane less a centre, over a scale.
fn shifted(job: &Reduction, centre_and_scale: impl Fn(&[f64]) -> (f64, f64)) -> Result<Value> {
    let numbers = job.values.real()?;
    let scaled = numbers.map_lanes(job.axis, numbers.shape().extent(job.axis), |lane, out| {
        let (centre, scale) = centre_and_scale(lane);
        out.iter_mut().zip(lane).for_each(|(out, x)| *out = (x - centre) / scale);
    });
    scaled.map(Value::from)
}

fn normalize(call: &mut Call) -> Result<Value> {
    use crate::syntax::ast::BinaryOp;
    use crate::value::ops::apply;
    let at = (1..call.len()).find(|&at| call.text_at(at).is_some()).unwrap_or(call.len());
    let method =
        if at < call.len() { call.choice(at, &["zscore", "range", "norm", "center", "scale"])? } else { "zscore" };
    let kinds: &[&str] = match method {
        "zscore" => &["std", "robust"],
        "center" => &["mean", "median"],
        "scale" => &["std", "mad", "first", "iqr"],
        _ => &[],
    };
    let kind = if call.len() == at + 2 && call.text_at(at + 1).is_some() && !kinds.is_empty() {
        call.take_word(at + 1, kinds)?
    } else {
        ""
    };
    if ["center", "scale"].contains(&method) && call.len() > at + 1 {
        let given = call.options(at, &["center", "scale"])?;
        let [centre, scale] =
            [("center", 0.0), ("scale", 1.0)].map(|(name, neutral)| given.get(name).cloned().unwrap_or(neutral.into()));
        if !centre.is_numeric() || !scale.is_numeric() {
            return Err(call.expected(at + 1, "numbers"));
        }
        let scaled = apply(BinaryOp::Divide, apply(BinaryOp::Subtract, call.take(0)?, centre.clone())?, scale.clone())?;
        return Ok(Value::list(vec![scaled, centre, scale]));
    }
    if call.len() > at + 2 {
        return Err(call.expected(at + 2, "nothing after the method and its setting"));
    }
    let setting = call.given(at + 1).map(|_| {
        if call.text_at(at + 1).is_some() { Err(call.expected(at + 1, "numbers")) } else { call.real(at + 1) }
    });
    let setting = setting.transpose()?.map_or_else(Vec::new, |numbers| numbers.to_vec());
    call.args.truncate(at);
    let job = Reduction::of(call, 1)?;
    let both = |lane: &[f64]| {
        let known = sorted(lane);
        let (low, high, p) = (
            setting.first().copied().unwrap_or(0.0),
            setting.get(1).copied().unwrap_or(1.0),
            setting.first().copied().unwrap_or(2.0),
        );
        match method {
            _ if kind == "robust" => (median(&known), median_deviation(&known)),
            _ if kind == "median" => (median(&known), 1.0),
            _ if kind == "mad" => (0.0, median_deviation(&known)),
            _ if kind == "first" => (0.0, lane.first().copied().unwrap_or(1.0)),
            _ if kind == "iqr" => (0.0, percentile(&known, 75.0) - percentile(&known, 25.0)),
            "zscore" => (mean(&known), variance(&known, 1.0).sqrt()),
            "center" => (mean(&known), 1.0),
            "scale" => (0.0, variance(&known, 1.0).sqrt()),
            "norm" => (0.0, crate::builtins::math::vector_norm(&known, p)),
            _ => {
                let (least, most) = (percentile(&known, 0.0), percentile(&known, 100.0));
                let scale = if least == most { 1.0 } else { (most - least) / (high - low) };
                (least - low * scale, scale)
            }
        }
    };
    Ok(Value::list(vec![
        shifted(&job, both)?,
        job.each_lane(|lane| both(lane).0)?,
        job.each_lane(|lane| both(lane).1)?,
    ]))
}

pub(super) fn median_deviation(lane: &[f64]) -> f64 {
    let middle = median(lane);
    median(&lane.iter().map(|x| (x - middle).abs()).collect::<Vec<_>>())
}
