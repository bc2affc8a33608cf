//! A network's wiring, worked out once: the order of its layers, and where each weight sits in the weight vector.

use crate::bail;
use crate::diag::Result;
use crate::nn::weighting::Extent;
use crate::nn::{Derivative, Layer, NetInput, Network, Source, Weight, Weighting};
use std::ops::Range;

pub struct Plan<'n> {
    pub network: &'n Network,
    /// By layer index.
    pub stages: Vec<Stage<'n>>,
    /// Layer indices, each after those that feed it without delay.
    pub order: Vec<usize>,
    /// Each distinct input with its delays. A batch stacks them in this order.
    pub feeds: Vec<(usize, &'n [usize])>,
    pub feed_rows: usize,
    pub output_rows: usize,
    /// The longest delay between layers.
    pub memory: usize,
    pub weight_count: usize,
}

pub struct Stage<'n> {
    pub layer: &'n Layer,
    pub size: usize,
    /// The layer's weights, but for those with no elements.
    pub links: Vec<Link<'n>>,
}

pub struct Link<'n> {
    pub weight: &'n Weight,
    /// Its place in the weight vector.
    pub span: Range<usize>,
    /// For a weight from an input, where its rows start among the feeds.
    pub feed_row: usize,
}

impl Link<'_> {
    pub fn extent(&self, lanes: usize) -> Extent {
        Extent { lanes, neurons: self.weight.values.nrows(), elements: self.weight.values.ncols() }
    }
}

impl<'n> Plan<'n> {
    pub fn new(network: &'n Network) -> Result<Self> {
        let (mut feeds, mut weight_count) = (Vec::<(usize, &[usize])>::new(), 0);
        let rows_of = |feeds: &[(usize, &[usize])]| -> usize {
            feeds.iter().map(|(input, delays)| network.inputs[*input].processed_size() * delays.len()).sum()
        };
        let mut link = |weight: &'n Weight| {
            let mut feed_row = 0;
            if let Source::Input(input) = weight.source {
                let feed = (input, &weight.delays[..]);
                let known = feeds.iter().position(|&known| known == feed);
                feed_row = rows_of(&feeds[..known.unwrap_or(feeds.len())]);
                feeds.extend(known.is_none().then_some(feed));
            }
            weight_count += weight.values.len();
            Link { weight, span: weight_count - weight.values.len()..weight_count, feed_row }
        };
        let stage = |layer: &'n Layer| {
            let links = layer.weights.iter().filter(|weight| !weight.values.is_empty()).map(&mut link).collect();
            Stage { layer, size: layer.size(), links }
        };
        let stages = network.layers.iter().map(stage).collect();
        let (feed_rows, output_rows, memory) = (rows_of(&feeds), network.output_rows(), network.layer_delays());
        Ok(Self { network, stages, order: network.layer_order()?, feeds, feed_rows, output_rows, memory, weight_count })
    }

    pub fn links(&self) -> impl Iterator<Item = &Link<'n>> {
        self.stages.iter().flat_map(|stage| &stage.links)
    }

    /// Whether derivatives follow the delays between layers back in time.
    pub fn through_time(&self) -> bool {
        self.memory > 0 && self.network.derivative != Derivative::Static
    }

    /// Whether every net input is `W * p + b`, with no memory.
    pub fn is_plain(&self) -> bool {
        self.memory == 0
            && self.stages.iter().all(|stage| stage.layer.net_input == NetInput::Sum)
            && self.links().all(|link| link.weight.function == Weighting::Dotprod)
    }

    /// How many samples to run at once over `steps` steps.
    pub fn block_lanes(&self, steps: usize) -> usize {
        let rows = (self.feed_rows + 4 * self.network.neuron_count()).max(1);
        // Multiples of 48 suit every vector width, and keep rows from competing for the same cache sets.
        let lanes = ((1 << 15) / rows / 48).clamp(2, 5) * 48;
        lanes.min((1 << 22) / rows.saturating_mul(steps + self.memory).max(1)).max(1)
    }
}

impl Network {
    /// The layers in an order in which each follows those that feed it without delay.
    pub fn layer_order(&self) -> Result<Vec<usize>> {
        let count = self.layers.len();
        let (mut order, mut placed) = (Vec::with_capacity(count), vec![false; count]);
        while order.len() < count {
            let before = order.len();
            for (index, layer) in self.layers.iter().enumerate() {
                let waits =
                    |w: &Weight| matches!(w.source, Source::Layer(from) if w.delays.contains(&0) && !placed[from]);
                if !placed[index] && !layer.weights.iter().any(waits) {
                    placed[index] = true;
                    order.push(index);
                }
            }
            if order.len() == before {
                bail!("the layers form a loop with no delay in it: give one of its layerWeights a delay of 1 or more");
            }
        }
        Ok(order)
    }
}
