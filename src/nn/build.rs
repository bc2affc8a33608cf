//! The families of network that learn, each as yet unconfigured.

use super::{
    AdaptFn, Derivative, Distance, DivideFn, DivideMode, Feedback, Layer, LayerInit, Method, Network, PerformFn, Port,
    ProcessFn, Rule, Source, Topology, TrainFn, Transfer, WeightInit, Weighting,
};
use crate::diag::Result;

/// One input, and layers of these sizes that each have a bias and feed the next.
pub fn chain(name: &str, layers: impl IntoIterator<Item = (usize, Transfer)>) -> Result<Network> {
    let mut network = Network { name: name.into(), ..Network::default() };
    for (index, (size, transfer)) in layers.into_iter().enumerate() {
        network.set_counts(1, index + 1)?;
        let layer = &mut network.layers[index];
        *layer = Layer::new(size, transfer);
        layer.connect(Source::Bias);
        layer.connect(index.checked_sub(1).map_or(Source::Input(0), Source::Layer));
    }
    if let Some(last) = network.layers.last_mut() {
        last.output = Some(Port::new("Output"));
    }
    network.resize()?;
    Ok(network)
}

impl Network {
    /// Gives every weight and bias this rule, and lets the network adapt.
    pub fn learn_by(&mut self, rule: Method<Rule>) {
        self.weights_mut().for_each(|weight| weight.rule = rule.clone());
        self.adapt = AdaptFn::ByWeight.into();
    }

    /// Sets the processing of every input and output.
    pub fn process_by(&mut self, inputs: &[ProcessFn], outputs: &[ProcessFn]) -> Result<()> {
        let outputs = self.layers.iter_mut().filter_map(|layer| Some((layer.output.as_mut()?, outputs)));
        for (port, functions) in self.inputs.iter_mut().map(|port| (port, inputs)).chain(outputs) {
            port.set_processing(functions.iter().map(|&function| function.into()))?;
        }
        self.resize()
    }

    /// Connects the input and every earlier layer to each layer.
    pub fn cascade(&mut self) -> Result<()> {
        for index in 0..self.layers.len() {
            for source in (0..index).map(Source::Layer).chain([Source::Input(0)]) {
                self.tap(index, source, &[0])?;
            }
        }
        Ok(())
    }

    /// Connects a source to a layer through these delays. A new weight learns as the layer's others do.
    pub fn tap(&mut self, layer: usize, source: Source, delays: &[usize]) -> Result<()> {
        let layer = &mut self.layers[layer];
        let rule = layer.weight(source).or(layer.weights.last()).map(|weight| weight.rule.clone()).unwrap_or_default();
        let weight = layer.connect(source);
        (weight.delays, weight.rule) = (delays.to_vec(), rule);
        if delays != [0] {
            self.divide_mode = DivideMode::Time;
        }
        self.resize()
    }

    /// Lets every layer but the last feed itself. A `truncated` gradient treats what is fed back as a given.
    pub fn recur(&mut self, delays: &[usize], truncated: bool) -> Result<()> {
        self.derivative = if truncated { Derivative::Static } else { Derivative::Default };
        (1..self.layers.len()).try_for_each(|next| self.tap(next - 1, Source::Layer(next - 1), delays))
    }

    /// Makes `input`, which is added if it is new, carry the past targets to the first layer.
    pub fn feed_targets(&mut self, input: usize, delays: &[usize]) -> Result<()> {
        let template = Port { name: "y".into(), ..self.inputs[0].clone() };
        self.inputs.truncate(input);
        self.inputs.push(template);
        if let Some(output) = self.layers.last_mut().and_then(|layer| layer.output.as_mut()) {
            (output.name, output.feedback) = ("y".into(), Feedback::Open(input));
        }
        self.tap(0, Source::Input(input), delays)
    }
}

fn single_layer(name: &str, size: usize, transfer: Transfer, rule: Method<Rule>, train: TrainFn) -> Result<Network> {
    let mut network = chain(name, [(size, transfer)])?;
    network.learn_by(rule);
    network.weights_mut().for_each(|weight| weight.init = Some(WeightInit::Zero));
    network.train = train.into();
    Ok(network)
}

pub fn perceptron(size: usize, transfer: Transfer, rule: Rule) -> Result<Network> {
    let network = single_layer("Perceptron", size, transfer, rule.into(), TrainFn::Cyclic)?;
    Ok(Network { perform: PerformFn::Mae.into(), ..network })
}

pub fn linear(size: usize, delays: &[usize], rate: f64) -> Result<Network> {
    let rule = Method::from(Rule::WidrowHoff).with("lr", rate);
    let mut network = single_layer("Linear Neural Network", size, Transfer::Purelin, rule, TrainFn::Batch)?;
    network.tap(0, Source::Input(0), delays)?;
    Ok(network)
}

/// A chain for backpropagation, with no processing and no division.
pub fn multilayer(layers: &[(usize, Transfer)], train: TrainFn) -> Result<Network> {
    let mut network = chain("Feed-Forward Neural Network", layers.iter().copied())?;
    for (index, layer) in network.layers.iter_mut().enumerate() {
        layer.init = LayerInit::NguyenWidrow;
        layer.name = match layers.len() {
            count if index + 1 == count => "Output".into(),
            2 => "Hidden".into(),
            _ => format!("Hidden {}", index + 1),
        };
    }
    network.learn_by(Rule::Momentum.into());
    network.train = train.into();
    Ok(network)
}

/// The processing that the constructors give to inputs and targets.
pub const USUAL_PROCESSING: [ProcessFn; 2] = [ProcessFn::RemoveConstant, ProcessFn::MinMax];

/// `tansig` layers of these sizes and a linear output, with the usual processing and a random division.
pub fn feedforward(hidden: &[usize], train: TrainFn) -> Result<Network> {
    let layers: Vec<_> = hidden.iter().map(|&size| (size, Transfer::Tansig)).chain([(0, Transfer::Purelin)]).collect();
    let mut network = multilayer(&layers, train)?;
    network.process_by(&USUAL_PROCESSING, &USUAL_PROCESSING)?;
    network.divide = DivideFn::Random.into();
    Ok(network)
}

/// Makes the first layer's neurons compete by their distance from the input.
fn compete(network: &mut Network, init: WeightInit, rule: Method<Rule>) {
    network.adapt = AdaptFn::ByWeight.into();
    network.layers[0].disconnect(Source::Bias);
    let weight = network.layers[0].connect(Source::Input(0));
    (weight.function, weight.init, weight.rule) = (Weighting::Negdist, Some(init), rule);
}

pub fn competitive(size: usize, rate: f64, conscience_rate: f64, train: TrainFn) -> Result<Network> {
    let mut network = Network { train: train.into(), ..chain("Competitive Layer", [(size, Transfer::Compet)])? };
    compete(&mut network, WeightInit::Midpoint, Method::from(Rule::Kohonen).with("lr", rate));
    let bias = network.layers[0].connect(Source::Bias);
    (bias.init, bias.rule) = (Some(WeightInit::Conscience), Method::from(Rule::Conscience).with("lr", conscience_rate));
    network.resize()?;
    Ok(network)
}

/// A self-organising map, trained sample by sample or in batches as its rule asks.
pub fn map(dimensions: Vec<usize>, topology: Topology, distance: Distance, rule: Method<Rule>) -> Result<Network> {
    let mut network = chain("Self-Organizing Map", [(0, Transfer::Compet)])?;
    let batch = rule.function == Some(Rule::BatchMap);
    compete(&mut network, if batch { WeightInit::Components } else { WeightInit::Midpoint }, rule);
    network.train =
        if batch { Method::from(TrainFn::BatchUnsupervised).with("epochs", 200.0) } else { TrainFn::Random.into() };
    let layer = &mut network.layers[0];
    (layer.dimensions, layer.topology, layer.distance) = (dimensions, Some(topology), Some(distance));
    network.resize()?;
    Ok(network)
}

/// Learning vector quantisation. `shares` is each class's part of the neurons, or empty to take it from the targets.
pub fn quantiser(size: usize, shares: &[f64], rule: Method<Rule>) -> Result<Network> {
    let mut network =
        chain("Learning Vector Quantization", [(size, Transfer::Compet), (shares.len(), Transfer::Purelin)])?;
    compete(&mut network, WeightInit::Midpoint, rule);
    network.train = TrainFn::Random.into();
    network.layers[1].disconnect(Source::Bias);
    let classes = network.layers[1].connect(Source::Layer(0));
    (classes.init, classes.start) = (Some(WeightInit::Classes), Some(super::init::class_weights(shares, size)?));
    Ok(network)
}
