//! Simulating a network over a grid, and turning the answers into axes.

use super::Slice;
use super::classes::Classes;
use crate::engine::watch::Samples;
use crate::figure::{Axes, Color, Dash, Grid, Marker, Series};
use crate::nn::{Network, Port, Source, Transfer, Weighting};
use crate::numeric::Matrix;
use ratatui::layout::Size;
use std::sync::Arc;

/// The multiplications that one picture may take, so that keys stay quick however large the network is.
const BUDGET: usize = 4_000_000;
const GLYPHS: [char; 8] = ['o', '+', '*', '#', '@', '%', '&', '$'];
const MOST_NEURON_LINES: usize = 12;

pub struct Picture {
    pub axes: Option<Axes>,
    /// How many of the samples drawn are put in the wrong class, and how many are drawn.
    pub wrong: Option<(usize, usize)>,
    /// The inputs along x and y.
    pub inputs: [usize; 2],
    network: Arc<Network>,
    samples: Option<Arc<Samples>>,
    slice: Slice,
    size: Size,
    classes: Option<Classes>,
    /// The low and high limit for each input.
    limits: Vec<[f64; 2]>,
    /// Where the inputs that are not shown are held.
    centre: Vec<f64>,
}

fn along([low, high]: [f64; 2], at: usize, count: usize) -> f64 {
    low + (high - low) * at as f64 / (count - 1) as f64
}

fn column(matrix: &Matrix, at: usize) -> &[f64] {
    &matrix.as_slice()[at * matrix.nrows()..][..matrix.nrows()]
}

/// The range of some numbers, with a margin.
fn padded(numbers: impl Iterator<Item = f64>, margin: f64) -> [f64; 2] {
    let [low, high] = numbers
        .filter(|x| x.is_finite())
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], x| [low.min(x), high.max(x)]);
    let pad = if high > low { (high - low) * margin } else { 1.0 };
    if low <= high { [low - pad, high + pad] } else { [-1.0, 1.0] }
}

impl Picture {
    pub fn new(network: Arc<Network>, samples: Option<Arc<Samples>>, slice: Slice, size: Size) -> Self {
        let rows = network.input_rows();
        let ranges: Vec<[f64; 2]> = network.inputs.iter().flat_map(|port: &Port| port.range.iter().copied()).collect();
        let values = |row: usize| {
            samples
                .as_ref()
                .map_or_else(|| ranges[row].to_vec(), |samples| samples.inputs.row(row).iter().copied().collect())
        };
        let margin = if rows == 1 {
            0.05
        } else if samples.as_ref().is_some_and(|samples| samples.total > 20) {
            0.1
        } else {
            0.5
        };
        let mean = |row: usize| {
            let known: Vec<f64> = values(row).into_iter().filter(|x| x.is_finite()).collect();
            known.iter().sum::<f64>() / known.len().max(1) as f64
        };
        let mut picture = Self {
            axes: None,
            wrong: None,
            inputs: [0, rows.min(2).saturating_sub(1)],
            classes: Classes::of(&network, samples.as_deref()),
            limits: (0..rows).map(|row| padded(values(row).into_iter(), margin)).collect(),
            centre: (0..rows).map(mean).collect(),
            network,
            samples,
            slice,
            size,
        };
        let chosen = slice.inputs.filter(|inputs| inputs.iter().all(|&input| input < rows));
        let telling = || picture.classes.as_ref()?.most_telling(picture.samples.as_ref().filter(|_| rows > 2)?);
        picture.inputs = chosen.or_else(telling).unwrap_or(picture.inputs);
        let is_static = picture.network.input_delays() + picture.network.layer_delays() == 0;
        if rows > 0 && picture.network.output_rows() > 0 && is_static {
            picture.axes = if rows == 1 { picture.curve() } else { picture.plane() };
        }
        picture
    }

    pub fn is_of(&self, network: &Arc<Network>, samples: &Option<Arc<Samples>>, slice: Slice, size: Size) -> bool {
        let address = |samples: &Option<Arc<Samples>>| samples.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.network, network)
            && address(&self.samples) == address(samples)
            && (self.slice, self.size) == (slice, size)
    }

    /// The inputs of the slice after one of them has moved on to the next.
    pub fn next_inputs(&self, axis: usize) -> [usize; 2] {
        let (mut inputs, count) = (self.inputs, self.centre.len());
        let next = (1..count).map(|by| (inputs[axis] + by) % count).find(|&input| input != inputs[1 - axis]);
        inputs[axis] = next.unwrap_or(inputs[axis]);
        inputs
    }

    pub fn glyph_of(&self, class: usize) -> Option<char> {
        class.checked_rem(self.classes.as_ref()?.patterns().len()).map(|class| GLYPHS[class % GLYPHS.len()])
    }

    /// The input and the target of a sample at a point of the plot.
    pub fn sample_at(&self, (x, y): (f64, f64), class: usize) -> Option<(Vec<f64>, Vec<f64>)> {
        if self.centre.len() == 1 && self.network.output_rows() == 1 && self.classes.is_none() {
            return Some((vec![x], vec![(y * 1000.0).round() / 1000.0]));
        }
        let patterns = self.classes.as_ref()?.patterns();
        Some((self.points(1, |_| [x, y]).as_slice().to_vec(), patterns[class.checked_rem(patterns.len())?].clone()))
    }

    /// Inputs that lie in the plane that is shown.
    fn points(&self, count: usize, place: impl Fn(usize) -> [f64; 2]) -> Matrix {
        let shown = |row: usize| self.inputs.iter().position(|&input| input == row);
        Matrix::from_fn(self.centre.len(), count, |row, at| shown(row).map_or(self.centre[row], |axis| place(at)[axis]))
    }

    fn affordable(&self) -> usize {
        (BUDGET / (self.network.weight_count() + 20 * self.network.neuron_count() + 1)).max(36)
    }

    /// With one input: the outputs as curves, over the targets.
    fn curve(&mut self) -> Option<Axes> {
        let count = (4 * usize::from(self.size.width)).min(self.affordable()).max(2);
        let x: Vec<f64> = (0..count).map(|at| along(self.limits[0], at, count)).collect();
        let outputs = self.network.simulate((&self.points(count, |at| [x[at]; 2])).into()).ok()?;
        let mut axes = Axes::default();
        axes.x.set_limits(self.limits[0][0], self.limits[0][1]);
        for row in 0..outputs.nrows().min(GLYPHS.len()) {
            axes.series.push(
                Series::line(x.clone(), outputs.row(row).iter().copied().collect::<Vec<_>>())
                    .colored(Color::nth(2 * row)),
            );
            if let Some(samples) = self.samples.as_ref().filter(|samples| samples.targets.nrows() > row) {
                let (x, y) =
                    (samples.inputs.as_slice().to_vec(), samples.targets.row(row).iter().copied().collect::<Vec<_>>());
                let marker = if x.len() > usize::from(self.size.width) { Marker::Point } else { Marker::Circle };
                axes.series.insert(0, Series::markers(x, y, marker).colored(Color::nth(2 * row + 1)));
            }
        }
        let targets = self.samples.as_ref().map(|samples| &samples.targets).filter(|targets| !targets.is_empty());
        // Limits that follow the targets hold still during a replay.
        let [low, high] = padded(targets.unwrap_or(&outputs).iter().copied(), 0.15);
        axes.y.set_limits(low, high);
        if let Some(centres) = self.centres().filter(|_| !self.slice.flips_neurons) {
            let x: Vec<f64> = centres.column(0).iter().copied().collect();
            axes.series.push(
                Series::markers(x.clone(), vec![low + 0.03 * (high - low); x.len()], Marker::Up)
                    .with_glyph('^')
                    .colored(Color::GREY),
            );
        }
        Some(axes)
    }

    /// With two inputs or more: regions and boundaries, or contours if there are no classes.
    fn plane(&mut self) -> Option<Axes> {
        let [x, y] = self.inputs.map(|input| self.limits[input]);
        let wanted = [2 * usize::from(self.size.width).min(60), 3 * usize::from(self.size.height).min(24)];
        let thinning = (self.affordable() as f64 / (wanted[0] * wanted[1]) as f64).sqrt().min(1.0);
        let [columns, rows] = wanted.map(|count| ((count as f64 * thinning) as usize).max(4));
        let grid = Grid { rows, columns };
        let points = self.points(rows * columns, |at| [along(x, at / rows, columns), along(y, at % rows, rows)]);
        let outputs = self.network.simulate((&points).into()).ok()?;
        let each = |measure: &dyn Fn(&[f64]) -> f64| {
            (0..outputs.ncols()).map(|at| measure(column(&outputs, at))).collect::<Vec<_>>()
        };

        let mut axes = Axes::default();
        axes.x.set_limits(x[0], x[1]);
        axes.y.set_limits(y[0], y[1]);
        let are_lines_the_boundary = self.network.layers.len() == 1
            && matches!(self.network.layers[0].transfer, Transfer::Hardlim | Transfer::Hardlims);
        match &self.classes {
            Some(classes) => {
                axes.series.push(Series::regions(
                    x,
                    y,
                    grid,
                    each(&|output| classes.class_of(output).map_or(f64::NAN, |class| class as f64)),
                ));
                let count = if are_lines_the_boundary { 0 } else { classes.patterns().len() };
                axes.series.extend(
                    (1..count)
                        .map(|class| Series::level_line(x, y, grid, each(&|output| classes.lead(output, class)), 0.0)),
                );
            }
            None => {
                let (heights, range) = (each(&|output| output[0]), padded(outputs.row(0).iter().copied(), 0.0));
                axes.series.extend((1..6).map(|nth| {
                    Series::level_line(x, y, grid, heights.clone(), along(range, nth, 7))
                        .colored(Color::BLUE.mix(Color::RED, nth as f64 / 6.0))
                }));
            }
        }
        let shows_neurons = (self.size.height >= 18 || self.centres().is_some()) != self.slice.flips_neurons;
        if are_lines_the_boundary || (shows_neurons && (self.network.layers.len() > 1 || self.centres().is_some())) {
            axes.series.extend(self.neurons(are_lines_the_boundary).unwrap_or_default());
        }
        axes.series.extend(self.mark_samples());
        Some(axes)
    }

    /// The first layer's weights, if they are places among the inputs.
    fn centres(&self) -> Option<&Matrix> {
        let weight = self.network.layers[0].weight(Source::Input(0))?;
        (matches!(weight.function, Weighting::Dist | Weighting::Negdist) && weight.values.ncols() == self.centre.len())
            .then_some(&weight.values)
    }

    /// The centre of each neuron of the first layer, or the line on which its net input is 0.
    fn neurons(&self, are_boundaries: bool) -> Option<Vec<Series>> {
        if let Some(centres) = self.centres() {
            let [x, y] = self.inputs.map(|input| centres.column(input).iter().copied().collect::<Vec<_>>());
            return Some(vec![Series::markers(x, y, Marker::Up).with_glyph('^').colored(Color::INK)]);
        }
        // The first layer alone, made linear, gives the net inputs after whatever processing the inputs get.
        let mut first = Network {
            layers: self.network.layers[..1].to_vec(),
            inputs: self.network.inputs.clone(),
            ..Network::default()
        };
        (first.layers[0].transfer, first.layers[0].output) = (Transfer::Purelin, Some(Port::new("")));
        first.layers[0].weights.retain(|weight| !matches!(weight.source, Source::Layer(_)));
        first.resize().ok()?;
        let [x, y] = self.inputs.map(|input| self.limits[input]);
        let corners = first.simulate((&self.points(4, |at| [x[at / 2], y[at % 2]])).into()).ok()?;
        let line = |neuron: usize| {
            let line = Series::level_line(
                x,
                y,
                Grid { rows: 2, columns: 2 },
                corners.row(neuron).iter().copied().collect::<Vec<_>>(),
                0.0,
            );
            if are_boundaries { line } else { line.dashed(Dash::Dotted).colored(Color::GREY) }
        };
        Some((0..corners.nrows().min(MOST_NEURON_LINES)).map(line).collect())
    }

    /// A glyph for each class, and an X for each sample that the network gets wrong.
    fn mark_samples(&mut self) -> Vec<Series> {
        let Some(Samples { inputs, targets, .. }) = self.samples.as_deref() else { return Vec::new() };
        let count = inputs.ncols().min(self.affordable());
        let picked: Vec<usize> = (0..count).map(|nth| nth * inputs.ncols() / count).collect();
        let markers = |chosen: &dyn Fn(usize) -> bool, marker| {
            let [x, y] = self.inputs.map(|input| {
                (0..count).filter(|&nth| chosen(nth)).map(|nth| inputs[(input, picked[nth])]).collect::<Vec<_>>()
            });
            Series::markers(x, y, marker)
        };
        let judged = self
            .classes
            .as_ref()
            .filter(|_| targets.nrows() > 0)
            .zip(self.network.simulate((&inputs.select_columns(&picked)).into()).ok());
        let Some((classes, outputs)) = judged else {
            return vec![markers(&|_| true, Marker::Point).colored(Color::INK)];
        };
        let truth: Vec<_> = picked.iter().map(|&at| classes.class_of(column(targets, at))).collect();
        let is_wrong = |nth: usize| truth[nth].is_some() && classes.class_of(column(&outputs, nth)) != truth[nth];
        let of_class = |class: usize| {
            markers(&|nth| truth[nth] == Some(class) && !is_wrong(nth), Marker::Circle)
                .colored(Color::nth(class))
                .with_glyph(GLYPHS[class % GLYPHS.len()])
        };
        let series = (0..classes.patterns().len())
            .map(of_class)
            .chain([markers(&is_wrong, Marker::Cross).colored(Color::RED).with_glyph('X')])
            .collect();
        self.wrong = Some(((0..count).filter(|&nth| is_wrong(nth)).count(), count));
        series
    }
}
