//! Plots of grouped data and of tables of numbers.

use super::context::{Plot, categories, check_count, counting, range, row_of, with};
use super::images::{pixels, show};
use super::line_spec::LineSpec;
use super::properties::live_handle;
use super::properties::setting::{Setting, choose, is_word, texts};
use crate::builtins::statistics::percentile;
use crate::diag::Result;
use crate::figure::{Align, Color, Colorbar, Colormap, Dash, Handle, Label, Legend, Location, Marker, Paint, Series};
use crate::value::{Array, Value};
use crate::{bail, builtins};

builtins! {
    /// Draws points in a colour for each group, with a legend.
    ///
    /// >> h = gscatter(1:4, [2 4 3 1], [7 7 9 9], 'rb', 'ox'); disp(h(2).DisplayName)
    /// 9
    "h = gscatter(x, y, group)" | "h = gscatter(x, y, group, colors, markers, sizes, legend, xname, yname)"
        | "h = gscatter(ax, x, y, group, ...)" => |call| with(call, gscatter);

    /// Draws the median, quartiles, whiskers and outliers of each column, or of each group.
    ///
    /// >> boxplot([1 2 3 4 50]'); disp(get(findobj(gca, 'Marker', '+'), 'YData'))
    ///     50
    "h = boxplot(X)" | "h = boxplot(x, group, ...)" | "h = boxchart(X)" | "h = boxchart(group, x)" | "h = boxchart(ax, group, x)" => |call| with(call, boxplot);

    /// Shows a matrix as shaded cells with their values, and names for its columns and rows.
    ///
    /// >> heatmap({'a', 'b'}, {'c'}, [1 2]); disp(caxis)
    ///      1     2
    "h = heatmap(M, ...)" | "h = heatmap(columns, rows, M, ...)" => |call| with(call, heatmap);

    /// Shows a confusion matrix, or makes one from true and predicted labels. Rows are the true classes.
    ///
    /// >> confusionchart([1 2 2], [1 2 1]); disp(get(findobj(gca, 'Type', 'image'), 'CData'))
    ///      1     0
    ///      1     1
    "h = confusionchart(M, ...)" | "h = confusionchart(true, predicted, ...)" => |call| with(call, confusionchart);
}

/// The groups in `value`, and the number from 1 of each element's. Numbers are sorted, and NaN is in no group.
pub fn groups(value: &Value) -> Result<(Vec<String>, Vec<f64>)> {
    if !value.is_numeric() && !value.is_logical() {
        return categories(value);
    }
    let numbers = value.real()?;
    let mut distinct: Vec<f64> = numbers.iter().map(|number| number + 0.0).filter(|number| !number.is_nan()).collect();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    let place = |&number: &f64| {
        if number.is_nan() { 0.0 } else { distinct.partition_point(|&other| other < number) as f64 + 1.0 }
    };
    let places = numbers.iter().map(place).collect();
    Ok((texts(&Value::row(distinct))?, places))
}

/// `items` sorted into the `count` groups that `places` gives.
pub fn split<T>(items: impl Iterator<Item = T>, places: &[f64], count: usize) -> Result<Vec<Vec<T>>> {
    check_count(count)?;
    let mut sets: Vec<Vec<T>> = (0..count).map(|_| Vec::new()).collect();
    items
        .zip(places)
        .filter(|(_, place)| **place >= 1.0)
        .for_each(|(item, &place)| sets[place as usize - 1].push(item));
    Ok(sets)
}

fn gscatter(plot: &mut Plot) -> Result<Value> {
    let [x, y] = plot.lists([0, 1])?;
    let (names, places) = match plot.given(2) {
        Some(_) => plot.convert(2, groups)?,
        None => (vec![String::new()], vec![1.0; x.len()]),
    };
    if places.len() != x.len() {
        return Err(plot.expected(2, &format!("a group for each of the {} points", x.len())));
    }
    let letters = |index: usize| {
        plot.text_at(index)
            .unwrap_or_default()
            .chars()
            .filter_map(|c| LineSpec::parse(&c.to_string()))
            .collect::<Vec<_>>()
    };
    let colors: Vec<Color> = match plot.given(3).filter(|value| value.text().is_none()) {
        Some(_) => plot.setting(3)?,
        None => letters(3).iter().filter_map(|spec| spec.color).collect(),
    };
    let markers: Vec<Marker> = letters(4).iter().filter_map(|spec| spec.marker).collect();
    let sizes: Vec<f64> = plot.given(5).map_or(Ok(Vec::new()), Setting::parse)?;
    let filled = plot.take_flag("filled");
    let sets = split(x.iter().copied().zip(y.iter().copied()), &places, names.len())?;
    plot.begin();
    for (index, (name, points)) in names.into_iter().zip(sets).enumerate() {
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        let marker = markers.get(index % markers.len().max(1)).copied().unwrap_or(Marker::Point);
        let size =
            sizes.get(index % sizes.len().max(1)).copied().unwrap_or(if marker == Marker::Point { 15.0 } else { 6.0 });
        let color = colors.get(index % colors.len().max(1)).copied().unwrap_or(Color::nth(index));
        plot.add(
            Series::markers(x, y, marker)
                .colored(color)
                .with_markers(size, if filled { Paint::Flat } else { Paint::None })
                .named(name),
        );
    }
    if !plot.args.get(6).is_some_and(|state| is_word(state, "off")) {
        plot.axes().legend = Some(Legend { location: Location::Best, ..Legend::default() });
    }
    [plot.axes().x.label, plot.axes().y.label] = [7, 8].map(|index| plot.text_at(index).unwrap_or_default().into());
    plot.done()
}

fn boxplot(plot: &mut Plot) -> Result<Value> {
    let labels = plot.take_option("Labels").map(|labels| texts(&labels)).transpose()?;
    let whisker = plot.take_option("Whisker").map_or(Ok(1.5), |length| f64::parse(&length))?;
    let is_lying = plot.take_option("Orientation").is_some_and(|way| is_word(&way, "horizontal"));
    let is_grouped = plot.data_count(0) > 1;
    if is_grouped && plot.name == "boxchart" {
        plot.args.swap(0, 1);
    }
    plot.options(
        1 + usize::from(is_grouped),
        &["Notch", "Symbol", "Colors", "Widths", "BoxStyle", "OutlierSize", "PlotStyle"],
    )?;
    let values = plot.numbers(0)?;
    let length = if values.shape().is_vector() { values.len() } else { values.rows() }.max(1);
    let (names, places) =
        if is_grouped { plot.convert(1, groups)? } else { groups(&Value::row(counting(values.len() / length)))? };
    let places = match places.len() {
        count if count == values.len() && is_grouped => places,
        count if count * length == values.len() => {
            places.iter().flat_map(|&place| std::iter::repeat_n(place, length)).collect()
        }
        _ => return Err(plot.expected(1, "a group for each value or for each column")),
    };
    let sets = split(values.iter().copied(), &places, names.len())?;
    plot.begin();
    let first = plot.axes().series.len();
    for (mut set, x) in sets.into_iter().zip(counting(names.len())) {
        set.retain(|value| !value.is_nan());
        set.sort_by(f64::total_cmp);
        let [lower, median, upper] = [25.0, 50.0, 75.0].map(|level| percentile(&set, level));
        let fences = lower - whisker * (upper - lower)..=upper + whisker * (upper - lower);
        let (usual, outliers): (Vec<f64>, Vec<f64>) = set.iter().partition(|value| fences.contains(value));
        let [least, most] = range(&usual).unwrap_or([f64::NAN; 2]);
        let line = |offsets: &[f64], y: &[f64]| {
            Series::line(offsets.iter().map(|offset| x + offset).collect::<Vec<_>>(), y.to_vec()).unlisted()
        };
        let gap = f64::NAN;
        plot.add(
            line(&[0.0, 0.0, gap, 0.0, 0.0], &[least, lower, gap, upper, most])
                .colored(Color::BLACK)
                .dashed(Dash::Dashed),
        );
        plot.add(line(&[-0.12, 0.12, gap, -0.12, 0.12], &[least, least, gap, most, most]).colored(Color::BLACK));
        plot.add(line(&[-0.25, 0.25, 0.25, -0.25, -0.25], &[lower, lower, upper, upper, lower]).colored(Color::BLUE));
        plot.add(line(&[-0.25, 0.25], &[median; 2]).colored(Color::RED));
        plot.add(Series::markers(vec![x; outliers.len()], outliers, Marker::Plus).colored(Color::RED).unlisted());
    }
    let axes = plot.axes();
    axes.x.set_limits(0.5, names.len() as f64 + 0.5);
    (axes.x.ticks, axes.x.tick_labels) = (Some(counting(names.len())), labels.or(Some(names)));
    if let Some([low, high]) = range(&values).filter(|[low, high]| low < high) {
        axes.y.set_limits(low - (high - low) / 20.0, high + (high - low) / 20.0);
    }
    if is_lying {
        std::mem::swap(&mut axes.x, &mut axes.y);
        axes.series[first..].iter_mut().for_each(|series| std::mem::swap(&mut series.x, &mut series.y));
    }
    plot.done()
}

/// Draws a table of shaded cells, with their values if there is room, and takes the options from `rest` on.
fn table(plot: &mut Plot, values: &Array<f64>, names: [Option<Vec<String>>; 2], rest: usize) -> Result<Value> {
    let map = Colormap::parse(&plot.take_option("Colormap").unwrap_or_else(|| "sky".into()))?;
    // Whether each count is divided by a sum along its row, along its column, or both.
    let shares = [
        ("absolute", [false; 2]),
        ("row-normalized", [true, false]),
        ("column-normalized", [false, true]),
        ("total-normalized", [true; 2]),
    ];
    let along = plot.take_option("Normalization").map_or(Ok([false; 2]), |name| choose(&name, &shares))?;
    let (rows, columns): (Vec<f64>, Vec<f64>) = (
        (0..values.rows()).map(|row| row_of(values, row).iter().sum()).collect(),
        (0..values.cols()).map(|column| values.col(column).iter().sum()).collect(),
    );
    let divisor = |row: usize, column: usize| match along {
        [false, false] => 1.0,
        [true, false] => rows[row],
        [false, true] => columns[column],
        [true, true] => rows.iter().sum(),
    };
    let values =
        &Array::from_fn(values.rows(), values.cols(), |row, column| values.at(row, column) / divisor(row, column))?;
    plot.axes().hold = false;
    show(plot, pixels(&values.clone().into(), false)?);
    let [low, high] = range(values).unwrap_or_default();
    for (at, &value) in values.iter().enumerate().filter(|_| values.rows().max(values.cols()) <= 20) {
        let is_dark = map.at(if high > low { (value - low) / (high - low) } else { 0.5 }).brightness() < 0.55;
        let size = Some((130.0 / values.cols() as f64).min(10.0));
        let text = if value.fract() == 0.0 { value.to_string() } else { fish_printf::sprintf!("%.4g", value) };
        let label = Label { color: is_dark.then_some(Color::WHITE), size, ..text.into() };
        plot.decorate(Series::text(
            (at / values.rows() + 1) as f64,
            (at % values.rows() + 1) as f64,
            label,
            [Align::Middle; 2],
        ));
    }
    let axes = plot.axes();
    axes.colormap = map;
    for ((axis, names), count) in [&mut axes.x, &mut axes.y].into_iter().zip(names).zip([values.cols(), values.rows()])
    {
        (axis.ticks, axis.tick_labels) = ((names.is_some() || count <= 20).then(|| counting(count)), names);
    }
    if plot.name == "heatmap" {
        plot.axes().colorbar = Some(Colorbar::default());
    } else {
        (plot.axes().x.label, plot.axes().y.label) = ("Predicted Class".into(), "True Class".into());
    }
    let handle = plot.part(crate::figure::Part::Whole);
    plot.figures().attach(handle, "NormalizedValues", Value::from(values.clone()));
    plot.finish_with(handle, rest)
}

/// A chart may be given its figure first, where no one number could be its data.
fn take_figure(plot: &mut Plot) {
    if let [Value::Num(number), next, ..] = &plot.args[..]
        && next.len() > 1
        && next.text().is_none()
        && let Some(Handle::Figure(number)) = live_handle(&plot.interp.figures, *number)
    {
        plot.figures().select(number);
        plot.args.remove(0);
    }
}

fn heatmap(plot: &mut Plot) -> Result<Value> {
    take_figure(plot);
    if plot.data_count(0) < 3 {
        return table(plot, &*plot.numbers(0)?, [None, None], 1);
    }
    table(plot, &*plot.numbers(2)?, [Some(plot.convert(0, texts)?), Some(plot.convert(1, texts)?)], 3)
}

/// The classes that occur in either of two lists of labels, and the number from 1 of each label's, list by list.
pub fn shared_groups(first: &Value, second: &Value) -> Result<(Vec<String>, [Vec<f64>; 2])> {
    if first.len() != second.len() {
        bail!("there are {} true labels but {} predicted ones", first.len(), second.len());
    }
    let both = match (first.real(), second.real()) {
        (Ok(first), Ok(second)) => Value::row([first.data(), second.data()].concat()),
        _ => {
            let all = [texts(first)?, texts(second)?].concat();
            let mut sorted = all.clone();
            sorted.sort_by_cached_key(|name| (name.parse::<i64>().ok(), name.clone()));
            sorted.dedup();
            let places: rustc_hash::FxHashMap<&String, f64> = sorted.iter().zip(counting(sorted.len())).collect();
            let (first, second) = all.split_at(all.len() / 2);
            let places = [first, second].map(|labels| labels.iter().map(|label| places[label]).collect());
            return Ok((sorted, places));
        }
    };
    let (names, mut places) = groups(&both)?;
    let second = places.split_off(first.len());
    Ok((names, [places, second]))
}

fn confusionchart(plot: &mut Plot) -> Result<Value> {
    take_figure(plot);
    let count = plot.data_count(0).min(2);
    if count < 2 || !plot.args[0].shape().is_vector() {
        let names = (count == 2).then(|| plot.convert(1, texts)).transpose()?;
        return table(plot, &*plot.numbers(0)?, [names.clone(), names], count);
    }
    let (names, [actual, predicted]) = shared_groups(&plot.args[0], &plot.args[1])?;
    let classes = names.len();
    let mut counts = crate::numeric::filled(classes * classes, 0.0)?;
    for (row, column) in actual.iter().zip(&predicted).filter(|(row, column)| row.min(**column) >= 1.0) {
        counts[(*column as usize - 1) * classes + *row as usize - 1] += 1.0;
    }
    table(plot, &Array::matrix(classes, classes, counts), [Some(names.clone()), Some(names)], 2)
}
