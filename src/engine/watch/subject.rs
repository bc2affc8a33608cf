//! Guessing which variables are the network and its samples.

use crate::builtins::teaching::Watched;
use crate::builtins::toolbox::NetworkObject;
use crate::interp::Interp;
use crate::nn::{Network, Source, Transfer, build};
use crate::numeric::{Matrix, View};
use crate::value::{Array, Text, Value, equal_with_nan};
use std::rc::Rc;
use std::sync::Arc;

const WEIGHTS: &[&str] = &["W", "w"];
const BIASES: &[&str] = &["b", "B", "bias"];
const INPUTS: &[&str] = &["P", "X", "p", "x", "inputs", "input"];
const TARGETS: &[&str] = &["T", "t", "D", "d", "targets", "target", "Y", "y"];

/// An even selection of the samples, small enough to draw and to send between threads.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    pub inputs: Matrix,
    /// No rows if there are no targets.
    pub targets: Matrix,
    /// How many there are in all.
    pub total: usize,
}

impl Samples {
    pub fn new(inputs: View, targets: Option<View>) -> Self {
        let total = inputs.cols();
        let count = total.min(1000).min(200_000 / (inputs.rows() + 1) + 1);
        let pick = |all: View| Matrix::from_fn(all.rows(), count, |row, nth| all.get(row, nth * total / count));
        Self {
            inputs: pick(inputs),
            targets: targets.filter(|targets| targets.cols() == total).map_or_else(|| Matrix::zeros(0, count), pick),
            total,
        }
    }

    fn fits(&self, network: &Network) -> bool {
        self.inputs.nrows() == network.input_rows() && [0, network.output_rows()].contains(&self.targets.nrows())
    }
}

/// The variables that hold the weights, so that a change can be written as a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Network(String),
    Plain {
        weights: String,
        bias: Option<String>,
    },
    /// `watch` was given values that no variable holds.
    Nobody,
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub network: Arc<Network>,
    pub samples: Option<Arc<Samples>>,
    pub owner: Owner,
    /// The variables that hold the inputs and the targets, as columns.
    pub sample_names: Option<[String; 2]>,
}

/// What has been seen of the variables so far.
#[derive(Default)]
pub struct Guesser {
    /// Each network variable as last seen, the one that changed last at the end.
    networks: Vec<(Text, Value, Arc<Network>)>,
    /// The samples of the last training, until variables are found to hold them.
    trained_on: Option<Arc<Samples>>,
    trained_names: Option<[String; 2]>,
    /// The samples as last read, with the arrays they came from.
    cache: Option<Cached>,
}

type Cached = ([Rc<Array<f64>>; 2], Arc<Samples>);

/// A numeric variable, or a value given to `watch`.
struct Operand {
    name: Option<String>,
    numbers: Rc<Array<f64>>,
}

impl Operand {
    fn new(name: Option<&str>, value: &Value) -> Option<Self> {
        let numbers = (value.is_numeric() || value.is_logical()).then(|| value.real().ok())??;
        (numbers.shape().len() == 2).then(|| Self { name: name.map(String::from), numbers })
    }

    fn each<'a>(interp: &'a Interp, names: &'a [&str]) -> impl Iterator<Item = Self> + 'a {
        names.iter().filter_map(|name| Self::new(Some(name), interp.variable(name)?))
    }
}

impl Guesser {
    pub fn note_training(&mut self, samples: Option<Arc<Samples>>) {
        (self.trained_on, self.trained_names) = (samples, None);
    }

    pub fn guess(&mut self, interp: &mut Interp) -> Option<Subject> {
        if let Some(subject) = self.chosen(interp) {
            return Some(subject);
        }
        match self.newest_network(interp) {
            Some((name, network)) => {
                let (samples, sample_names) = self.samples_for(interp, &network).unzip();
                Some(Subject { network, samples, owner: Owner::Network(name), sample_names: sample_names.flatten() })
            }
            None => self.plain(interp),
        }
    }

    /// What `watch` asked for. Its variables are read afresh, so that the picture stays live.
    pub fn chosen(&mut self, interp: &mut Interp) -> Option<Subject> {
        let watched = interp.state::<Watched>().0.clone();
        let current = |(name, given): &(Option<Text>, Value)| {
            name.as_ref().map_or(Some(given), |name| interp.variable(name)).cloned()
        };
        let values: Vec<Value> = watched.iter().map(current).collect::<Option<_>>()?;
        let operand = |at: usize| Operand::new(watched[at].0.as_deref(), &values[at]);
        if values.len() == 4 {
            return self.single_layer(&operand(0)?, Some(&operand(1)?), &operand(2)?, &operand(3)?);
        }
        let network = Arc::new(values.first()?.as_object::<NetworkObject>()?.network.clone());
        let (samples, sample_names) = self.read_samples(&operand(1)?, &operand(2)?, &network).unzip();
        let owner = watched[0].0.as_ref().map_or(Owner::Nobody, |name| Owner::Network(name.to_string()));
        Some(Subject { network, samples, owner, sample_names: sample_names.flatten() })
    }

    fn newest_network(&mut self, interp: &Interp) -> Option<(String, Arc<Network>)> {
        let is_same = |name: &str, seen: &Value| matches!((interp.variable(name), seen), (Some(Value::Object(now)), Value::Object(then)) if Rc::ptr_eq(now, then));
        self.networks.retain(|(name, seen, _)| is_same(name, seen));
        for (name, value) in interp.variables() {
            if let Some(object) =
                value.as_object::<NetworkObject>().filter(|_| self.networks.iter().all(|(seen, ..)| seen != name))
            {
                self.networks.push((name.clone(), value.clone(), Arc::new(object.network.clone())));
            }
        }
        self.networks.last().map(|(name, _, network)| (name.to_string(), network.clone()))
    }

    fn samples_for(&mut self, interp: &Interp, network: &Network) -> Option<(Arc<Samples>, Option<[String; 2]>)> {
        let trained = self.trained_on.clone().filter(|samples| samples.fits(network));
        if let Some(samples) = trained.as_ref().filter(|_| self.trained_names.is_none()) {
            self.trained_names =
                holder(interp, &samples.inputs, INPUTS).zip(holder(interp, &samples.targets, TARGETS)).map(Into::into);
        }
        if let Some([inputs, targets]) = self.trained_names.clone().filter(|_| trained.is_some()) {
            let [inputs, targets] = [inputs, targets].map(|name| Operand::each(interp, &[&name]).next());
            if let Some(found) =
                inputs.zip(targets).and_then(|(inputs, targets)| self.read_samples(&inputs, &targets, network))
            {
                return Some(found);
            }
        } else if let Some(samples) = trained {
            return Some((samples, None));
        }
        Operand::each(interp, INPUTS).find_map(|inputs| {
            Operand::each(interp, TARGETS).find_map(|targets| self.read_samples(&inputs, &targets, network))
        })
    }

    fn read_samples(
        &mut self,
        inputs: &Operand,
        targets: &Operand,
        network: &Network,
    ) -> Option<(Arc<Samples>, Option<[String; 2]>)> {
        let (p, t) = (&inputs.numbers, &targets.numbers);
        let fits = |p: View, t: View| {
            p.rows() == network.input_rows()
                && t.rows() == network.output_rows()
                && p.cols() == t.cols()
                && p.cols() > 1
        };
        let layouts = [(p.view(), t.view()), (p.view().t(), t.view().t()), (p.view().t(), t.view())];
        let layout = layouts.iter().position(|&(p, t)| fits(p, t))?;
        let is_cached = |(arrays, samples): &Cached| {
            Rc::ptr_eq(&arrays[0], p) && Rc::ptr_eq(&arrays[1], t) && samples.fits(network)
        };
        let samples = self
            .cache
            .take()
            .filter(is_cached)
            .map_or_else(|| Samples::new(layouts[layout].0, Some(layouts[layout].1)).into(), |(_, samples)| samples);
        self.cache = Some(([p.clone(), t.clone()], Arc::clone(&samples)));
        Some((samples, inputs.name.clone().zip(targets.name.clone()).filter(|_| layout == 0).map(Into::into)))
    }

    /// One layer held in plain variables, as a script without the toolbox has it.
    pub fn plain(&mut self, interp: &Interp) -> Option<Subject> {
        Operand::each(interp, WEIGHTS).find_map(|weights| {
            let bias =
                Operand::each(interp, BIASES).find(|bias| [1, weights.numbers.rows()].contains(&bias.numbers.len()));
            Operand::each(interp, INPUTS).find_map(|inputs| {
                Operand::each(interp, TARGETS)
                    .find_map(|targets| self.single_layer(&weights, bias.as_ref(), &inputs, &targets))
            })
        })
    }

    fn single_layer(
        &mut self,
        weights: &Operand,
        bias: Option<&Operand>,
        inputs: &Operand,
        targets: &Operand,
    ) -> Option<Subject> {
        let is_one_neuron = weights.numbers.cols() == 1 && targets.numbers.shape().is_vector();
        let w = if is_one_neuron { weights.numbers.view().t() } else { weights.numbers.view() };
        if !inputs.numbers.shape().contains(&w.cols())
            || !targets.numbers.shape().contains(&w.rows())
            || weights.numbers.len() > 10_000
        {
            return None;
        }
        let all_in = |allowed: [f64; 2]| targets.numbers.iter().take(1000).all(|target| allowed.contains(target));
        let transfer = [([0.0, 1.0], Transfer::Hardlim), ([-1.0, 1.0], Transfer::Hardlims)]
            .into_iter()
            .find(|&(allowed, _)| all_in(allowed));
        let mut network =
            build::chain("One layer", [(w.rows(), transfer.map_or(Transfer::Purelin, |(_, transfer)| transfer))])
                .ok()?;
        network.inputs[0].set_size(w.cols()).and_then(|()| network.resize()).ok()?;
        network.layers[0].weight_mut(Source::Input(0))?.values = w.to_matrix();
        if let Some(bias) = bias.filter(|bias| !bias.numbers.is_empty()) {
            network.layers[0].weight_mut(Source::Bias)?.values =
                Matrix::from_fn(w.rows(), 1, |row, _| bias.numbers[row % bias.numbers.len()]);
        }
        let (samples, sample_names) = self.read_samples(inputs, targets, &network)?;
        let owner = weights
            .name
            .clone()
            .map_or(Owner::Nobody, |weights| Owner::Plain { weights, bias: bias.and_then(|bias| bias.name.clone()) });
        Some(Subject { network: network.into(), samples: Some(samples), owner, sample_names })
    }
}

/// A variable that equals a matrix; one of the usual names if there is a choice.
fn holder(interp: &Interp, matrix: &Matrix, usual: &[&str]) -> Option<String> {
    let wanted = Value::matrix(matrix.nrows(), matrix.ncols(), matrix.as_slice().to_vec());
    let holders =
        interp.variables().into_iter().filter(|(_, value)| !matrix.is_empty() && equal_with_nan(value, &wanted));
    holders
        .min_by_key(|(name, _)| usual.iter().position(|usual| *usual == &***name).unwrap_or(usual.len()))
        .map(|(name, _)| name.to_string())
}
