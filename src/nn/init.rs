//! Fitting a network to its data, and drawing its first weights.

use super::named::named;
use super::process::principal_directions;
use super::{Feedback, LayerInit, NetInput, Network, Port, Series, Source, Transfer, Weight, Weighting, largest};
use crate::diag::Result;
use crate::numeric::{Matrix, Random, zeros};

named! {
    WeightInit "weight initialisation function" {
        Zero = "initzero", Uniform = "rands", Small = "randsmall", UnitRows = "randnr", UnitColumns = "randnc",
        Midpoint = "midpoint", Conscience = "initcon", Classes = "initlvq", Components = "initsompc",
    }
}

impl WeightInit {
    /// A matrix with a column for each range.
    pub fn draw(self, rows: usize, ranges: &[[f64; 2]], random: &mut Random) -> Result<Matrix> {
        let mut values = zeros(rows, ranges.len())?;
        match self {
            Self::Zero => {}
            Self::Conscience => values.fill(std::f64::consts::E * rows as f64),
            Self::Classes => values = class_weights(&vec![1.0 / rows as f64; rows], ranges.len())?,
            Self::Midpoint | Self::Components => {
                let middles = ranges.iter().map(|&[low, high]| low.midpoint(high));
                for (mut column, middle) in values.column_iter_mut().zip(middles) {
                    column.fill(if middle.is_finite() { middle } else { 0.0 });
                }
            }
            Self::Uniform | Self::Small | Self::UnitRows | Self::UnitColumns => {
                let limit = if self == Self::Small { 0.01 } else { 1.0 };
                values.apply(|value| *value = limit * (2.0 * random.uniform() - 1.0));
            }
        }
        match self {
            Self::UnitRows => values.row_iter_mut().for_each(|mut row| row /= row.norm()),
            Self::UnitColumns => values.column_iter_mut().for_each(|mut column| column /= column.norm()),
            _ => {}
        }
        Ok(values)
    }
}

/// The second layer of an LVQ network: each class owns its share of the neurons.
pub fn class_weights(shares: &[f64], neurons: usize) -> Result<Matrix> {
    let mut values = zeros(shares.len(), neurons)?;
    let (mut first, mut total) = (0, 0.0);
    for (class, share) in shares.iter().enumerate() {
        total += share;
        // The allowance keeps 3 * (1/3) from rounding down.
        let end = if class + 1 == shares.len() { neurons } else { (neurons as f64 * total + 1e-9) as usize };
        (first..end.min(neurons)).for_each(|neuron| values[(class, neuron)] = 1.0);
        first = end;
    }
    Ok(values)
}

/// Weights and biases that spread the neurons' active regions over the input ranges (Nguyen and Widrow, 1990).
pub fn nguyen_widrow(
    size: usize,
    transfer: Transfer,
    ranges: &[[f64; 2]],
    random: &mut Random,
) -> Result<(Matrix, Matrix)> {
    let varying: Vec<usize> = (0..ranges.len()).filter(|&input| ranges[input][0] != ranges[input][1]).collect();
    let bounded = !varying.is_empty() && ranges.iter().flatten().all(|limit| limit.is_finite());
    let Some([from, to]) = transfer.active_range().filter(|_| bounded) else {
        return Ok((
            WeightInit::Uniform.draw(size, ranges, random)?,
            WeightInit::Uniform.draw(size, &[[1.0; 2]], random)?,
        ));
    };
    let length = 0.7 * (size as f64).powf(1.0 / varying.len() as f64) * (to - from) / 2.0;
    let directions = WeightInit::UnitRows.draw(size, &ranges[..varying.len()], random)?;
    let (mut weights, mut biases) = (zeros(size, ranges.len())?, zeros(size, 1)?);
    for neuron in 0..size {
        let place = if size == 1 { 0.0 } else { 2.0 * neuron as f64 / (size - 1) as f64 - 1.0 };
        biases[neuron] = from.midpoint(to) + length * place * directions[(neuron, 0)].signum();
        for (column, &input) in varying.iter().enumerate() {
            let [low, high] = ranges[input];
            weights[(neuron, input)] = length * directions[(neuron, column)] * 2.0 / (high - low);
            biases[neuron] -= weights[(neuron, input)] * low.midpoint(high);
        }
    }
    Ok((weights, biases))
}

/// A regular grid along the leading principal directions of the data, spanning it: a row for each neuron.
pub fn principal_grid(data: &Series, positions: &Matrix) -> Result<Matrix> {
    let complete: Vec<usize> = (0..data.columns()).filter(|&q| data.column(q).iter().all(|x| x.is_finite())).collect();
    let mut centred = data.view().to_matrix().select_columns(&complete);
    let mean = centred.column_mean();
    centred.column_iter_mut().for_each(|mut column| column -= &mean);
    let (_, directions) = principal_directions((&centred).into())?;
    let extents = Series::from(positions).ranges();
    let mut axes: Vec<usize> = (0..extents.len()).filter(|&axis| extents[axis][0] < extents[axis][1]).collect();
    axes.sort_by(|&a, &b| extents[b][1].total_cmp(&extents[a][1]));
    let mut grid = zeros(positions.ncols(), data.rows)?;
    grid.row_iter_mut().for_each(|mut row| row.tr_copy_from(&mean));
    for (axis, direction) in axes.into_iter().zip(directions.column_iter()).filter(|_| !complete.is_empty()) {
        let along = centred.tr_mul(&direction);
        let ([first, last], low, high) = (extents[axis], along.min(), along.max());
        for (mut row, position) in grid.row_iter_mut().zip(positions.row(axis).iter()) {
            row += direction.transpose() * (low + (high - low) * (position - first) / (last - first));
        }
    }
    Ok(grid)
}

impl Network {
    /// The range of each column of a weight.
    fn ranges_into(&self, weight: &Weight) -> Vec<[f64; 2]> {
        match weight.source {
            Source::Bias => vec![[1.0; 2]],
            Source::Input(input) => self.inputs[input].processed_range.clone(),
            Source::Layer(layer) => vec![self.layers[layer].transfer.output_range(); self.layers[layer].size()],
        }
        .repeat(weight.delays.len())
    }

    /// Draws every weight and bias afresh.
    pub fn init(&mut self, random: &mut Random) -> Result<()> {
        (0..self.layers.len()).try_for_each(|index| self.init_layer(index, self.layers[index].init, random))
    }

    /// Goes back to the weights that were last drawn, or to zeros if they no longer fit.
    pub fn revert(&mut self) -> Result<()> {
        if self.weights().all(|weight| weight.drawn.is_none()) {
            return Err(crate::error!("this network has no first weights to go back to")
                .with_hint("a network that was designed, or saved by MATLAB, has none until net = init(net)"));
        }
        let fits = self.weights().all(|w| w.drawn.as_ref().is_some_and(|drawn| drawn.shape() == w.values.shape()));
        for weight in self.weights_mut() {
            match &weight.drawn {
                Some(drawn) if fits => weight.values.copy_from(&**drawn),
                _ => weight.values.fill(0.0),
            }
        }
        Ok(())
    }

    pub fn init_layer(&mut self, index: usize, method: LayerInit, random: &mut Random) -> Result<()> {
        self.draw_layer(index, method, random)?;
        self.layers[index].weights.iter_mut().for_each(|weight| weight.drawn = Some(weight.values.clone().into()));
        Ok(())
    }

    fn draw_layer(&mut self, index: usize, method: LayerInit, random: &mut Random) -> Result<()> {
        let ranges: Vec<_> = self.layers[index].weights.iter().map(|weight| self.ranges_into(weight)).collect();
        let layer = &mut self.layers[index];
        let size = layer.size();
        if method == LayerInit::ByWeight {
            for (weight, ranges) in layer.weights.iter_mut().zip(&ranges) {
                let from_data = matches!(weight.init, Some(WeightInit::Classes | WeightInit::Components));
                match (&weight.start, weight.init) {
                    (Some(start), _) if from_data && start.shape() == weight.values.shape() => {
                        weight.values.copy_from(start);
                    }
                    (_, Some(init)) => weight.values = init.draw(size, ranges, random)?,
                    _ => {}
                }
            }
            return Ok(());
        }
        let biased = usize::from(layer.weight(Source::Bias).is_some());
        let plain = layer.net_input == NetInput::Sum && layer.weights.iter().all(|w| w.function == Weighting::Dotprod);
        let transfer = if plain { layer.transfer } else { Transfer::Purelin };
        let (weights, biases) = nguyen_widrow(size, transfer, &ranges[biased..].concat(), random)?;
        let mut drawn = biases.iter().take(biased * size).chain(&weights);
        for weight in &mut layer.weights {
            weight.values.iter_mut().zip(&mut drawn).for_each(|(value, drawn)| *value = *drawn);
        }
        Ok(())
    }

    /// Takes sizes, ranges and processing settings from the data for each input and output, then draws the weights.
    /// A signal that is `None` is left as it is.
    pub fn configure(
        &mut self,
        inputs: &[Option<Series>],
        targets: &[Option<Series>],
        random: &mut Random,
    ) -> Result<()> {
        for (port, data) in self.inputs.iter_mut().zip(inputs) {
            data.as_ref().map(|data| port.fit(data)).transpose()?;
        }
        for (layer, data) in self.layers.iter_mut().filter(|layer| layer.output.is_some()).zip(targets) {
            let size = layer.size();
            let (Some(port), Some(data)) = (&mut layer.output, data) else { continue };
            port.fit(data)?;
            if port.processed_size() != size {
                layer.dimensions = vec![port.processed_size()];
            }
            // A softmax of one neuron is always 1; two classes in one row call for its two-class form.
            if layer.transfer == Transfer::Softmax && port.processed_size() == 1 {
                layer.transfer = Transfer::Logsig;
            }
            // Closing the loop feeds the layer's own units back, so both ends must be processed alike.
            if let Feedback::Open(input) = port.feedback {
                let name = std::mem::take(&mut self.inputs[input].name);
                self.inputs[input] = Port { name, feedback: Feedback::None, lead: 0, ..port.clone() };
            }
        }
        self.resize()?;
        self.plan_starts(inputs, targets)?;
        self.init(random)
    }

    /// Whether an input, or an output if there are targets for it, has yet to see data.
    pub fn needs_configuring(&self, with_targets: bool) -> bool {
        self.inputs.iter().any(Port::lacks_data) || (with_targets && self.outputs().any(|(_, port)| port.lacks_data()))
    }

    /// Configures only the inputs and outputs that have yet to see data.
    pub fn configure_missing(&mut self, inputs: &[Series], targets: &[Series], random: &mut Random) -> Result<()> {
        let inputs: Vec<_> =
            self.inputs.iter().zip(inputs).map(|(port, x)| port.lacks_data().then(|| x.borrowed())).collect();
        let targets: Vec<_> =
            self.outputs().zip(targets).map(|((_, port), t)| port.lacks_data().then(|| t.borrowed())).collect();
        let before = self.layers.clone();
        self.configure(&inputs, &targets, random)?;
        // A layer that already had weights, and whose surroundings are unchanged, keeps them.
        for (layer, old) in self.layers.iter_mut().zip(before) {
            let refitted = |weight: &Weight| match weight.source {
                Source::Input(input) => inputs.get(input).is_some_and(Option::is_some),
                _ => false,
            };
            let unchanged = layer
                .weights
                .iter()
                .zip(&old.weights)
                .all(|(new, old)| new.values.shape() == old.values.shape() && !refitted(new));
            if unchanged && old.weights.iter().flat_map(|weight| &weight.values).any(|&value| value != 0.0) {
                layer.weights = old.weights;
            }
        }
        Ok(())
    }

    fn plan_starts(&mut self, inputs: &[Option<Series>], targets: &[Option<Series>]) -> Result<()> {
        let mut targets = targets.iter();
        for layer in &mut self.layers {
            let targets = layer.output.as_ref().and_then(|_| targets.next()?.as_ref());
            let positions = layer.positions()?;
            for weight in &mut layer.weights {
                match (weight.init, weight.source, targets) {
                    (Some(WeightInit::Components), Source::Input(input), _) => {
                        if let Some(Some(data)) = inputs.get(input) {
                            let data = self.inputs[input].processed(data.borrowed())?;
                            weight.start = Some(principal_grid(&data, &positions)?);
                        }
                    }
                    (Some(WeightInit::Classes), _, Some(targets)) if targets.rows > 0 => {
                        weight.start = Some(class_weights(&class_shares(targets), weight.values.ncols())?);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// The fraction of the columns whose largest element is in each row.
pub fn class_shares(targets: &Series) -> Vec<f64> {
    let mut counts = vec![0.0; targets.rows];
    targets.values.chunks(targets.rows.max(1)).for_each(|column| counts[largest(column.iter().copied())] += 1.0);
    counts.into_iter().map(|count| count / targets.columns() as f64).collect()
}
