//! The parts of a network that have properties, and the names of those.

use crate::diag::{Result, closest};
use crate::error;
use crate::nn::{Network, Source};
use crate::value::Shape;
use std::fmt;

/// Indices count from 0. A part that has been handed out exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Whole,
    Input(usize),
    Layer(usize),
    Output(usize),
    /// A bias or weight into a layer, and its matrix.
    Weight(usize, Source),
    Values(usize, Source),
}

const WHOLE: &str = "name userdata numInputs numLayers numOutputs numInputDelays numLayerDelays numFeedbackDelays \
    numWeightElements sampleTime biasConnect inputConnect layerConnect outputConnect inputs layers outputs biases \
    inputWeights layerWeights adaptFcn adaptParam derivFcn divideFcn divideParam divideMode initFcn initParam \
    performFcn performParam plotFcns plotParams trainFcn trainParam efficiency IW LW b";
const INPUT: &str =
    "name feedbackOutput processFcns processParams processSettings processedRange processedSize range size userdata";
const LAYER: &str = "name dimensions distanceFcn distances initFcn netInputFcn netInputParam positions range size \
    topologyFcn transferFcn transferParam userdata";
const OUTPUT: &str = "name feedbackInput feedbackDelay feedbackMode processFcns processParams processSettings \
    processedRange processedSize range size userdata";
const BIAS: &str = "initFcn learn learnFcn learnParam size userdata";
const WEIGHT: &str = "delays initFcn learn learnFcn learnParam size weightFcn weightParam userdata";

impl Part {
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        match self {
            Self::Whole => WHOLE,
            Self::Input(_) => INPUT,
            Self::Layer(_) => LAYER,
            Self::Output(_) => OUTPUT,
            Self::Weight(_, Source::Bias) => BIAS,
            Self::Weight(..) => WEIGHT,
            Self::Values(..) => "",
        }
        .split_ascii_whitespace()
    }

    /// Names that still work but are not shown.
    fn old_names(self) -> &'static [&'static str] {
        match self {
            Self::Whole => &["targets", "targetConnect", "numTargets", "gradientFcn", "input", "output"],
            Self::Input(_) => &["exampleInput"],
            Self::Output(_) => &["exampleOutput"],
            _ => &[],
        }
    }

    /// The proper spelling of a property's name.
    pub fn property(self, name: &str) -> Result<&'static str> {
        self.names().chain(self.old_names().iter().copied()).find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let owner = if self == Self::Whole { "a network".into() } else { format!("net.{self}") };
                error!("{owner} has no property `{name}`").with_hint(match closest(name, self.names()) {
                    Some(likely) => format!("did you mean `{likely}`?"),
                    None => format!("its properties are {}", self.names().collect::<Vec<_>>().join(", ")),
                })
            },
        )
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = if matches!(self, Self::Values(..)) {
            ["b", "IW", "LW"]
        } else {
            ["biases", "inputWeights", "layerWeights"]
        };
        match *self {
            Self::Whole => Ok(()),
            Self::Input(input) => write!(f, "inputs{{{}}}", input + 1),
            Self::Layer(layer) => write!(f, "layers{{{}}}", layer + 1),
            Self::Output(layer) => write!(f, "outputs{{{}}}", layer + 1),
            Self::Weight(layer, source) | Self::Values(layer, source) => match source {
                Source::Bias => write!(f, "{}{{{}}}", names[0], layer + 1),
                Source::Input(from) => write!(f, "{}{{{},{}}}", names[1], layer + 1, from + 1),
                Source::Layer(from) => write!(f, "{}{{{},{}}}", names[2], layer + 1, from + 1),
            },
        }
    }
}

/// The properties that are cells of parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Inputs,
    Layers,
    Outputs,
    Biases,
    InputWeights,
    LayerWeights,
    BiasValues,
    InputValues,
    LayerValues,
}

impl Collection {
    const NAMES: [(&str, Self); 10] = [
        ("IW", Self::InputValues),
        ("LW", Self::LayerValues),
        ("b", Self::BiasValues),
        ("inputs", Self::Inputs),
        ("layers", Self::Layers),
        ("outputs", Self::Outputs),
        ("targets", Self::Outputs),
        ("biases", Self::Biases),
        ("inputWeights", Self::InputWeights),
        ("layerWeights", Self::LayerWeights),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, collection)| collection)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(_, collection)| collection == self).map_or("", |(name, _)| name)
    }

    /// The collection whose presence a property such as `biasConnect` shows.
    pub fn connected_by(name: &str) -> Option<Self> {
        match name {
            "biasConnect" => Some(Self::Biases),
            "inputConnect" => Some(Self::InputWeights),
            "layerConnect" => Some(Self::LayerWeights),
            "outputConnect" | "targetConnect" => Some(Self::Outputs),
            _ => None,
        }
    }

    pub fn holds_values(self) -> bool {
        matches!(self, Self::BiasValues | Self::InputValues | Self::LayerValues)
    }

    pub fn shape(self, network: &Network) -> Shape {
        let (inputs, layers) = (network.inputs.len(), network.layers.len());
        match self {
            Self::Inputs => Shape::matrix(inputs, 1),
            Self::Outputs => Shape::matrix(1, layers),
            Self::Layers | Self::Biases | Self::BiasValues => Shape::matrix(layers, 1),
            Self::InputWeights | Self::InputValues => Shape::matrix(layers, inputs),
            Self::LayerWeights | Self::LayerValues => Shape::matrix(layers, layers),
        }
    }

    /// The part that belongs at a position, connected or not.
    pub fn slot(self, network: &Network, position: usize) -> Part {
        let layers = network.layers.len().max(1);
        let source = match self {
            Self::Inputs => return Part::Input(position),
            Self::Layers => return Part::Layer(position),
            Self::Outputs => return Part::Output(position),
            Self::Biases | Self::BiasValues => Source::Bias,
            Self::InputWeights | Self::InputValues => Source::Input(position / layers),
            Self::LayerWeights | Self::LayerValues => Source::Layer(position / layers),
        };
        if self.holds_values() {
            Part::Values(position % layers, source)
        } else {
            Part::Weight(position % layers, source)
        }
    }

    pub fn part(self, network: &Network, position: usize) -> Option<Part> {
        Some(self.slot(network, position)).filter(|&part| match part {
            Part::Output(layer) => network.layers[layer].output.is_some(),
            Part::Weight(layer, source) | Part::Values(layer, source) => network.layers[layer].weight(source).is_some(),
            _ => true,
        })
    }

    pub fn parts(self, network: &Network) -> Vec<Option<Part>> {
        (0..self.shape(network).count()).map(|position| self.part(network, position)).collect()
    }
}
