//! Counting by bin or by class, and sampling.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Array, Shape, Value};
use crate::{bail, builtins};
use smallvec::smallvec;

builtins! {
    /// Counts the values from each edge up to the next; the last count is of those equal to the last edge.
    ///
    /// >> disp(histc([1 2 2 3 5], 1:4))
    /// 1 2 1 0
    "[counts, bin] = histc(A, edges)" | "[counts, bin] = histc(A, edges, dim)" => |call| {
        let (values, edges) = (call.real(0)?, edges(call)?);
        let bins = values.map(|&x| bin_of(x, &edges));
        let counts = bins.map_lanes(call.axis(2)?.unwrap_or(values.shape().first_long_axis()), edges.len(), tally)?;
        Ok(Value::list(vec![counts.into(), bins.map(|&bin| bin as f64).into()]))
    };

    /// The bin that each value falls in, or NaN. The last bin includes its upper edge.
    ///
    /// >> disp(discretize([0.5 2 9], [0 1 2]))
    /// 1 2 NaN
    "bin = discretize(A, edges)" => |call| {
        let edges = Some(edges(call)?).filter(|edges| edges.len() > 1).ok_or_else(|| call.expected(1, "two or more edges"))?;
        let number = |&x: &f64| Some(bin_of(x, &edges).min(edges.len().saturating_sub(1))).filter(|&bin| bin > 0);
        Ok(call.real(0)?.map(|x| number(x).map_or(f64::NAN, |bin| bin as f64)).into())
    };

    /// Counts the samples of each true class (rows) by the class they were given (columns), and lists the classes.
    /// 'Order' lists them beforehand.
    ///
    /// >> disp(confusionmat([1 1 2], [1 2 2]))
    /// 1 1
    /// 0 1
    "[C, classes] = confusionmat(truth, given, ...)" => |call| {
        let count = call.args[0].len();
        if call.args[1].len() != count {
            bail!("`confusionmat` needs as many given classes as true ones, but got {} and {count}", call.args[1].len());
        }
        let order = call.options(2, &["Order"])?.get("Order").cloned();
        let lists = order.iter().chain(&call.args[..2]).map(|list| list.clone().reshaped(Shape::matrix(list.len(), 1)));
        let all = value::concat(0, &lists.collect::<Result<Vec<_>>>()?)?;
        let (classes, numbers) = if order.is_some() { numbered_in(call, all, "stable")? } else { numbered(call, all)? };
        if order.is_some_and(|order| order.len() != classes.len()) {
            bail!("the 'Order' of `confusionmat` must list each class once");
        }
        let numbers = &numbers[numbers.len() - 2 * count..];
        let mut counts = Array::filled(Shape::matrix(classes.len(), classes.len()), 0.0)?;
        (0..count).for_each(|at| counts[numbers[at] + numbers[count + at] * classes.len()] += 1.0);
        Ok(Value::list(vec![counts.into(), classes]))
    };

    /// Numbers the distinct values of a list from 1, and gives their names.
    ///
    /// >> disp(grp2idx({'b', 'a', 'b'})')
    /// 1 2 1
    "[numbers, names] = grp2idx(groups)" => |call| {
        let groups = call.take(0)?;
        let (classes, numbers) = numbered(call, groups)?;
        Ok(Value::list(vec![Value::column(numbers.iter().map(|&number| number as f64 + 1.0).collect()), Value::cell_of_texts(classes.strings()?.iter())]))
    };

    /// A column of zeros and ones for each class, numbered from 1.
    ///
    /// >> disp(dummyvar([2; 1]))
    /// 0 1
    /// 1 0
    "D = dummyvar(classes)" => |call| {
        let classes = call.real(0)?;
        if classes.iter().any(|&class| value::index::position(class).is_none()) {
            return Err(call.expected(0, "positive whole numbers"));
        }
        Ok(Array::from_fn(classes.len(), classes.iter().fold(0.0, |a, &b| b.max(a)) as usize, |row, col| f64::from(classes[row] as usize == col + 1))?.into())
    };

    /// k values drawn from 1 to n, or from a vector; with a third argument true, each is put back, and weights may follow.
    ///
    /// >> disp(sort(randsample(4, 4))')
    /// 1 2 3 4
    "y = randsample(n, k)" | "y = randsample(values, k, putBack, weights)" => |call| {
        let (is_count, wanted) = (call.args[0].len() == 1, call.count(1)?);
        let count = if is_count { call.count(0)? } else { call.args[0].len() };
        let picks = match call.len() > 2 && call.convert(2, Value::is_true)? {
            true if call.given(3).is_some() => weighted(call, call.args[3].clone(), count, wanted)?.into(),
            false if call.given(3).is_some() => bail!("`randsample` takes weights only if each value is put back"),
            true => call.interp.call_builtin("randi", smallvec![count.into(), wanted.into(), 1.0.into()], 1)?,
            false => call.interp.call_builtin("randperm", smallvec![count.into(), wanted.into()], 1)?.reshaped(Shape::matrix(wanted, 1))?,
        };
        if is_count { Ok(picks) } else { value::read(&call.args[0], &[value::Subscript::Paren(smallvec![picks])]) }
    };

    /// A row for each value, with its count and percentage. Positive whole numbers are listed from 1 on.
    ///
    /// >> disp(tabulate([1 3 3 3]))
    /// 1 1 25
    /// 2 0 0
    /// 3 3 75
    "T = tabulate(x)" => tabulate;

    /// How often each value of x occurs with each value of y.
    ///
    /// >> disp(crosstab([1 1 2], [5 6 6]))
    /// 1 1
    /// 0 1
    "T = crosstab(x, y)" => |call| {
        if call.args[0].len() != call.args[1].len() {
            return Err(call.expected(1, "as many values as the first argument has"));
        }
        let [x, y] = [0, 1].map(|at| call.take(at).and_then(|list| numbered(call, list)));
        let ((rows, x), (cols, y)) = (x?, y?);
        let mut counts = Array::filled(Shape::matrix(rows.len(), cols.len()), 0.0)?;
        x.iter().zip(y).for_each(|(row, col)| counts[row + col * rows.len()] += 1.0);
        Ok(counts.into())
    };

    /// The ROC curve of scores for one class: false and true positive rates at each threshold, and the area under it.
    ///
    /// >> [x, y, t, area] = perfcurve([0 0 1 1], [0.1 0.4 0.35 0.8], 1); disp(area)
    /// 0.7500
    "[X, Y, T, area] = perfcurve(labels, scores, positive)" => |call| {
        let is_positive = call.interp.call_builtin("ismember", smallvec![call.args[0].clone(), call.args[2].clone()], 1)?.logical()?;
        let (scores, positives) = (call.real(1)?, is_positive.iter().filter(|&&flag| flag).count());
        if scores.len() != is_positive.len() || positives == 0 || positives == scores.len() || scores.iter().any(|score| score.is_nan()) {
            bail!("`perfcurve` needs a score for each label, and labels both in and out of the positive class");
        }
        let order = crate::builtins::arrays::sorted_order(&scores, true);
        let (mut curve, mut area) = (vec![[0.0, 0.0, scores[order[0]]]], 0.0);
        for tied in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
            let ([x, y, _], hits) = (curve[curve.len() - 1], tied.iter().filter(|&&at| is_positive[at]).count());
            let (across, up) = ((tied.len() - hits) as f64 / (scores.len() - positives) as f64, hits as f64 / positives as f64);
            area += across * (y + up / 2.0);
            curve.push([x + across, y + up, scores[tied[0]]]);
        }
        let columns = (0..3).map(|part| Value::column(curve.iter().map(|point| point[part]).collect()));
        Ok(Value::list(columns.chain([area.into()]).collect()))
    };

    /// n points in p dimensions from 0 to 1, one in each n-th of every dimension: a Latin hypercube.
    ///
    /// >> disp(sort(ceil(4 * lhsdesign(4, 1)))')
    /// 1 2 3 4
    "X = lhsdesign(n, p)" => |call| {
        let (count, dimensions, random) = (call.count(0)?, call.count(1)?, &mut call.interp.random);
        let mut points = Array::filled(Shape::matrix(count, dimensions), 0.0)?;
        for column in points.chunks_mut(count.max(1)) {
            let strips = random.permutation(count);
            column.iter_mut().zip(strips).for_each(|(x, strip)| *x = (strip as f64 + random.uniform()) / count as f64);
        }
        Ok(points.into())
    };

    /// Draws k elements of a vector or rows of a matrix, by their 'Weights', putting each back unless 'Replace' is false.
    ///
    /// >> disp(datasample(11:20, 3))
    /// 19 20 12
    "[y, index] = datasample(data, k)" | "[y, index] = datasample(data, k, dim, ...)" => |call| {
        let (shape, has_axis) = (call.args[0].shape(), call.len() > 2 && call.text_at(2).is_none());
        let axis = if has_axis { call.axis(2)? } else { None }.unwrap_or(shape.first_long_axis());
        let (count, wanted) = (shape.extent(axis).into(), call.count(1)?.into());
        let options = call.options(2 + usize::from(has_axis), &["Replace", "Weights"])?;
        let picks = match (options.flag("Replace", true)?, options.get("Weights")) {
            (true, Some(weights)) => weighted(call, weights.clone(), shape.extent(axis), call.count(1)?)?.transposed()?.into(),
            (false, Some(_)) => bail!("`datasample` takes weights only if each element is put back"),
            (true, None) => call.interp.call_builtin("randi", smallvec![count, 1.0.into(), wanted], 1)?,
            (false, None) => call.interp.call_builtin("randperm", smallvec![count, wanted], 1)?,
        };
        let subscripts = (0..shape.len().max(axis + 1)).map(|nth| if nth == axis { picks.clone() } else { Value::Colon });
        Ok(Value::list(vec![value::read(&call.args[0], &[value::Subscript::Paren(subscripts.collect())])?, picks]))
    };
}

/// A column of numbers from 1 to `count`, each as likely as its weight says.
fn weighted(call: &mut Call, weights: Value, count: usize, wanted: usize) -> Result<Array<f64>> {
    let weights = weights.real()?;
    let running_sum = |sum: &mut f64, weight: &f64| {
        *sum += weight;
        Some(*sum)
    };
    let sums: Vec<f64> = weights.iter().scan(0.0, running_sum).collect();
    let total = sums.last().copied().unwrap_or(0.0);
    if weights.len() != count || weights.iter().any(|&weight| weight < 0.0) || !total.is_normal() {
        bail!("`{}` needs {count} weights that are not negative, and not all zero", call.name);
    }
    Array::from_fn(wanted, 1, |_, _| {
        let level = total * call.interp.random.uniform();
        sums.partition_point(|&sum| sum < level) as f64 + 1.0
    })
}

fn edges(call: &Call) -> Result<Vec<f64>> {
    Some(call.real(1)?.to_vec())
        .filter(|edges| edges.is_sorted())
        .ok_or_else(|| call.expected(1, "edges in rising order"))
}

/// Counted from 1; 0 outside the edges.
fn bin_of(x: f64, edges: &[f64]) -> usize {
    if edges.last().is_some_and(|&last| x <= last) { edges.partition_point(|&edge| edge <= x) } else { 0 }
}

fn tally(bins: &[usize], counts: &mut [f64]) {
    counts.fill(0.0);
    bins.iter().filter(|&&bin| bin > 0).for_each(|bin| counts[bin - 1] += 1.0);
}

/// The distinct values, and the zero-based number of each element among them. Texts are numbered as they come.
pub(super) fn numbered(call: &mut Call, list: Value) -> Result<(Value, Vec<usize>)> {
    let order = if matches!(list, Value::Cell(_) | Value::String(_)) { "stable" } else { "sorted" };
    numbered_in(call, list, order)
}

fn numbered_in(call: &mut Call, list: Value, order: &str) -> Result<(Value, Vec<usize>)> {
    let Value::List(found) = call.interp.call_builtin("unique", smallvec![list, order.into()], 3)? else {
        bail!("no classes")
    };
    Ok((found[0].clone(), found[2].real()?.iter().map(|&number| number as usize - 1).collect()))
}

fn tabulate(call: &mut Call) -> Result<Value> {
    let (mut classes, mut numbers) = call.take(0).and_then(|list| numbered(call, list))?;
    if let Ok(values) = classes.real() {
        // NaN sorts last, and is not counted.
        let known = &values[..values.partition_point(|x| !x.is_nan())];
        numbers.retain(|&number| number < known.len());
        classes = Value::column(known.to_vec());
        if let Some(places) = known.iter().map(|&x| value::index::position(x)).collect::<Option<Vec<_>>>() {
            numbers.iter_mut().for_each(|number| *number = places[*number]);
            classes = Array::from_fn(places.last().map_or(0, |last| last + 1), 1, |row, _| row as f64 + 1.0)?.into();
        }
    }
    let mut counts = Array::filled(Shape::matrix(classes.len(), 1), 0.0)?;
    numbers.iter().for_each(|&number| counts[number] += 1.0);
    let shares = counts.map(|count| 100.0 * count / numbers.len() as f64);
    if call.outputs == 0 {
        call.interp.print("  Value    Count   Percent\n")?;
        for (at, name) in classes.strings()?.iter().enumerate() {
            call.interp.print(&format!("{name:>7} {:>8} {:>9.2}%\n", counts[at], shares[at]))?;
        }
        return Ok(Value::Unset);
    }
    if classes.is_numeric() {
        return value::concat(1, &[classes, counts.into(), shares.into()]);
    }
    let cells = [counts, shares].map(|column| column.map(|&x| Value::Num(x)).into());
    value::concat(1, &[&[Value::cell_of_texts(classes.strings()?.iter())], &cells[..]].concat())
}
