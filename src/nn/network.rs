//! The one network type. Every constructor, of whatever release, only fills it in.

use super::named::named;
use super::{
    AdaptFn, Distance, DivideFn, DivideMode, Method, NetInput, PerformFn, Port, Rule, Topology, TrainFn, Transfer,
    WeightInit, Weighting,
};
use crate::bail;
use crate::diag::Result;
use crate::numeric::{Matrix, Random, zeros};
use std::sync::Arc;

named! {
    LayerInit "layer initialisation function" { NguyenWidrow = "initnw", ByWeight = "initwb" }
}

named! {
    /// How the gradient of a recurrent network is found. Only `staticderiv` differs: it ignores the way back in time.
    Derivative "derivative function" {
        Default = "defaultderiv", Static = "staticderiv", Backward = "bttderiv", Forward = "fpderiv",
    }
}

/// The most inputs, or layers, that a network may have.
const PART_LIMIT: usize = 1000;
/// The longest delay, in time steps.
pub const DELAY_LIMIT: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub name: String,
    pub inputs: Vec<Port>,
    pub layers: Vec<Layer>,
    pub train: Method<TrainFn>,
    pub adapt: Method<AdaptFn>,
    pub perform: Method<PerformFn>,
    pub divide: Method<DivideFn>,
    pub divide_mode: DivideMode,
    pub derivative: Derivative,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: String,
    /// The shape of the grid of neurons; their number is the product.
    pub dimensions: Vec<usize>,
    pub transfer: Transfer,
    pub net_input: NetInput,
    pub init: LayerInit,
    pub topology: Option<Topology>,
    pub distance: Option<Distance>,
    /// The bias and every weight into this layer, in the order of their sources.
    pub weights: Vec<Weight>,
    /// Present if the layer is an output of the network.
    pub output: Option<Port>,
}

/// What a weight reads. A bias is a weight whose input is always 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Bias,
    Input(usize),
    Layer(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weight {
    pub source: Source,
    /// Increasing. The columns of `values` are grouped by delay.
    pub delays: Vec<usize>,
    pub function: Weighting,
    pub values: Matrix,
    pub init: Option<WeightInit>,
    /// The first values, for the initialisation functions that work from the data.
    pub start: Option<Matrix>,
    /// The values that the last initialisation gave.
    pub drawn: Option<Arc<Matrix>>,
    pub learns: bool,
    pub rule: Method<Rule>,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            name: "Custom Neural Network".into(),
            inputs: Vec::new(),
            layers: Vec::new(),
            train: Method::default(),
            adapt: Method::default(),
            perform: PerformFn::Mse.into(),
            divide: Method::default(),
            divide_mode: DivideMode::Sample,
            derivative: Derivative::Default,
        }
    }
}

impl Layer {
    pub fn new(size: usize, transfer: Transfer) -> Self {
        Self {
            name: "Layer".into(),
            dimensions: vec![size],
            transfer,
            net_input: NetInput::Sum,
            init: LayerInit::ByWeight,
            topology: None,
            distance: None,
            weights: Vec::new(),
            output: None,
        }
    }

    pub fn size(&self) -> usize {
        self.dimensions.iter().fold(1, |size, &length| size.saturating_mul(length))
    }

    pub fn weight(&self, source: Source) -> Option<&Weight> {
        self.weights.iter().find(|weight| weight.source == source)
    }

    pub fn weight_mut(&mut self, source: Source) -> Option<&mut Weight> {
        self.weights.iter_mut().find(|weight| weight.source == source)
    }

    /// The weight from `source`, made if there is none. [`Network::resize`] then gives it its shape.
    pub fn connect(&mut self, source: Source) -> &mut Weight {
        let index = self.weights.partition_point(|weight| weight.source < source);
        if self.weight(source).is_none() {
            let weight = Weight {
                source,
                delays: vec![0],
                function: Weighting::Dotprod,
                values: Matrix::zeros(0, 0),
                init: None,
                start: None,
                drawn: None,
                learns: true,
                rule: Method::default(),
            };
            self.weights.insert(index, weight);
        }
        &mut self.weights[index]
    }

    pub fn disconnect(&mut self, source: Source) {
        self.weights.retain(|weight| weight.source != source);
    }

    /// A column for each neuron, or nothing if the layer has no topology.
    pub fn positions(&self) -> Result<Matrix> {
        // A stream of its own keeps a random topology the same at every look.
        let place = |topology: Topology| topology.positions(&self.dimensions, &mut Random::default());
        self.topology.map_or_else(|| zeros(0, 0), place)
    }

    pub fn distances(&self) -> Result<Matrix> {
        self.distance.map_or_else(|| zeros(0, 0), |distance| distance.between((&self.positions()?).into()))
    }
}

impl Network {
    /// Every bias and weight, in the order of `getwb`.
    pub fn weights(&self) -> impl Iterator<Item = &Weight> {
        self.layers.iter().flat_map(|layer| &layer.weights)
    }

    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut Weight> {
        self.layers.iter_mut().flat_map(|layer| &mut layer.weights)
    }

    /// Each output, with the index of its layer.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, &Port)> {
        self.layers.iter().enumerate().filter_map(|(index, layer)| Some((index, layer.output.as_ref()?)))
    }

    /// The number of rows that the inputs have together.
    pub fn input_rows(&self) -> usize {
        self.inputs.iter().map(Port::size).sum()
    }

    pub fn output_rows(&self) -> usize {
        self.outputs().map(|(_, port)| port.size()).sum()
    }

    pub fn neuron_count(&self) -> usize {
        self.layers.iter().map(Layer::size).sum()
    }

    pub fn weight_count(&self) -> usize {
        self.weights().map(|weight| weight.values.len()).sum()
    }

    fn source_size(&self, source: Source) -> usize {
        match source {
            Source::Bias => 1,
            Source::Input(input) => self.inputs[input].processed_size(),
            Source::Layer(layer) => self.layers[layer].size(),
        }
    }

    fn longest_delay(&self, counts: impl Fn(Source) -> bool) -> usize {
        let delays = self.weights().filter(|weight| counts(weight.source)).flat_map(|weight| weight.delays.last());
        delays.copied().max().unwrap_or(0)
    }

    pub fn input_delays(&self) -> usize {
        self.longest_delay(|source| matches!(source, Source::Input(_)))
    }

    pub fn layer_delays(&self) -> usize {
        self.longest_delay(|source| matches!(source, Source::Layer(_)))
    }

    /// All biases and weights as one vector.
    pub fn weight_vector(&self) -> Vec<f64> {
        let mut vector = Vec::with_capacity(self.weight_count());
        self.weights().for_each(|weight| vector.extend_from_slice(weight.values.as_slice()));
        vector
    }

    /// The inverse of [`Self::weight_vector`], for a vector of that length.
    pub fn set_weight_vector(&mut self, mut vector: &[f64]) {
        for weight in self.weights_mut() {
            let (values, rest) = vector.split_at(weight.values.len());
            weight.values.copy_from_slice(values);
            vector = rest;
        }
    }

    /// Adds or removes inputs and layers at the end, with their connections.
    pub fn set_counts(&mut self, inputs: usize, layers: usize) -> Result<()> {
        if inputs.max(layers) > PART_LIMIT {
            bail!("a network with {inputs} inputs and {layers} layers is too large: the limit is {PART_LIMIT} of each");
        }
        self.inputs.resize_with(inputs, || Port::new("Input"));
        self.layers.resize_with(layers, || Layer::new(0, Transfer::Purelin));
        for layer in &mut self.layers {
            layer.weights.retain(|weight| match weight.source {
                Source::Bias => true,
                Source::Input(input) => input < inputs,
                Source::Layer(layer) => layer < layers,
            });
            if let Some(output) = &mut layer.output {
                output.feedback = output.feedback.within(inputs);
            }
        }
        Ok(())
    }

    /// Gives every output and weight the shape that the sizes call for. Old entries stay and new ones are 0.
    pub fn resize(&mut self) -> Result<()> {
        for index in 0..self.layers.len() {
            let rows = self.layers[index].size();
            crate::numeric::reserve::<[f64; 4]>(rows)?;
            if let Some(output) = self.layers[index].output.as_mut().filter(|output| output.processed_size() != rows) {
                output.set_size(rows)?;
            }
            for position in 0..self.layers[index].weights.len() {
                let weight = &self.layers[index].weights[position];
                let cols = self.source_size(weight.source).saturating_mul(weight.delays.len());
                if weight.values.shape() != (rows, cols) {
                    let mut values = zeros(rows, cols)?;
                    let kept = (rows.min(weight.values.nrows()), cols.min(weight.values.ncols()));
                    values.view_mut((0, 0), kept).copy_from(&weight.values.view((0, 0), kept));
                    self.layers[index].weights[position].values = values;
                }
            }
        }
        Ok(())
    }
}
