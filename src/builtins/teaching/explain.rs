//! One sample's arithmetic, written out.

use crate::builtins::toolbox::NetworkObject;
use crate::diag::Result;
use crate::display::general;
use crate::interp::Call;
use crate::nn::{Data, Flow, Layer, Named, NetInput, Network, Rule, Series, Source, Weight, Weighting};
use crate::value::Value;
use crate::{bail, builtins};

builtins! {
    /// Prints one sample's arithmetic with the real numbers: each layer's n and a, the error, the sensitivities,
    /// and the change that `adapt` would make to the weights. The network itself is not changed.
    ///
    /// >> net = newp([0 1; 0 1], 1); explain(net, [1; 1], 0)
    /// p = [1; 1]
    /// n = W*p + b = [0 0]*[1; 1] + 0 = 0
    /// a = hardlim(n) = 1
    /// e = t - a = 0 - 1 = -1
    /// dW = e*p' = [-1 -1]
    /// db = e = -1
    "explain(net, p, t)" => explain;
}

/// Larger arrays are only named by their size.
const MOST_SHOWN: usize = 60;

fn matrix(values: &[f64], rows: usize) -> String {
    let cols = values.len() / rows.max(1);
    let row =
        |row: usize| (0..cols).map(|col| general(values[row + col * rows] + 0.0, 4)).collect::<Vec<_>>().join(" ");
    match values.len() {
        1 => row(0),
        ..=MOST_SHOWN => format!("[{}]", (0..rows).map(row).collect::<Vec<_>>().join("; ")),
        _ => format!("({rows}x{cols})"),
    }
}

fn column(values: &[f64]) -> String {
    matrix(values, values.len())
}

/// The textbook's symbols, which carry no layer number when there is one layer.
struct Symbols<'a>(&'a Network);

impl Symbols<'_> {
    fn of(&self, letter: &str, layer: usize) -> String {
        if self.0.layers.len() == 1 { letter.into() } else { format!("{letter}{}", layer + 1) }
    }

    /// The name of a weight into a layer, and of what it reads.
    fn link(&self, layer: usize, weight: &Weight) -> (String, String) {
        let is_only = self.0.layers[layer].weights.iter().filter(|other| other.source != Source::Bias).count() == 1;
        let name = |from: &str| if is_only { self.of("W", layer) } else { format!("{}_{from}", self.of("W", layer)) };
        match weight.source {
            Source::Bias => (self.of("b", layer), String::new()),
            Source::Input(_) => (name("p"), "p".into()),
            Source::Layer(from) => (name(&self.of("a", from)), self.of("a", from)),
        }
    }
}

/// A layer's weights, with its bias last.
fn links(layer: &Layer) -> impl Iterator<Item = &Weight> {
    layer.weights.iter().filter(|weight| weight.source != Source::Bias).chain(layer.weight(Source::Bias))
}

fn explain(call: &mut Call) -> Result<Value> {
    let network = &NetworkObject::argument(call, 0)?.network;
    let is_plain = |layer: &Layer| {
        layer.net_input == NetInput::Sum
            && layer.weights.iter().all(|weight| weight.function == Weighting::Dotprod && weight.delays == [0])
    };
    if network.inputs.len() != 1 || network.outputs().count() != 1 || !network.layers.iter().all(is_plain) {
        bail!("`explain` covers perceptron, linear and multilayer networks that have no delays");
    }
    let (p, t) = (call.real(1)?, call.real(2)?);
    if p.len() != network.input_rows() || t.len() != network.output_rows() || p.is_empty() || t.is_empty() {
        let (inputs, outputs) = (network.input_rows(), network.output_rows());
        return Err(crate::error!(
            "`explain` takes one sample: p with {inputs} values and t with {outputs}, not {} and {}",
            p.len(),
            t.len()
        )
        .with_hint("pick one column, as in explain(net, P(:,1), T(:,1))"));
    }
    let data = Data::new(Series::matrix(p.data(), p.len(), 1), Some(Series::matrix(t.data(), t.len(), 1)));
    let (trace, symbols) = (network.trace(&data, &t)?, Symbols(network));
    let input = network.inputs[0].processed(data.inputs.borrowed())?.values.into_owned();
    let mut lines = vec![if input == p.data() {
        format!("p = {}", column(&p))
    } else {
        format!("p = {}, scaled from {}", column(&input), column(&p))
    }];

    let output_of =
        |index: usize| trace.layers.iter().find(|layer| layer.index == index).map_or(&[][..], |layer| &layer.output);
    for traced in &trace.layers {
        let (index, layer) = (traced.index, &network.layers[traced.index]);
        let term = |weight: &Weight| {
            let ((name, source), values) =
                (symbols.link(index, weight), matrix(weight.values.as_slice(), weight.values.nrows()));
            match weight.source {
                Source::Bias => (name, values),
                Source::Input(_) => (format!("{name}*{source}"), format!("{values}*{}", column(&input))),
                Source::Layer(from) => (format!("{name}*{source}"), format!("{values}*{}", column(output_of(from)))),
            }
        };
        let ((names, numbers), n): ((Vec<_>, Vec<_>), _) = (links(layer).map(term).unzip(), symbols.of("n", index));
        lines.push(format!("{n} = {} = {} = {}", names.join(" + "), numbers.join(" + "), column(&traced.net_input)));
        lines.push(format!("{} = {}({n}) = {}", symbols.of("a", index), layer.transfer.name(), column(&traced.output)));
    }
    let last = network.outputs().next().map_or(0, |(index, _)| index);
    let mut answer = symbols.of("a", last);
    if trace.outputs != output_of(last) {
        lines.push(format!("y = {}, scaled back from {answer}", column(&trace.outputs)));
        answer = "y".into();
    }
    lines.push(format!("e = t - {answer} = {} - {} = {}", column(&t), column(&trace.outputs), column(&trace.errors)));

    let is_descent = |weight: &Weight| weight.rule.function.is_some_and(Rule::uses_gradient);
    for traced in trace.layers.iter().rev().filter(|_| network.weights().any(is_descent)) {
        let [s, n] = ["s", "n"].map(|letter| symbols.of(letter, traced.index));
        lines.push(format!("{s} = d mse/d {n} = {}", column(&traced.sensitivity)));
    }
    if network.adapt.function.is_some() && network.weights().any(|weight| weight.rule.function.is_some()) {
        lines.extend(changes(network, &data, &symbols)?);
    }
    call.interp.print(&(lines.join("\n") + "\n")).map(|()| Value::Unset)
}

/// What one step of `adapt` does to each weight, beside the formula of its rule.
fn changes(network: &Network, data: &Data, symbols: &Symbols) -> Result<Vec<String>> {
    let mut after = network.clone();
    after.adapt.params.set_number("passes", 1.0);
    after.adapt(data, &mut |_| Ok(Flow::Continue))?;
    let mut lines = Vec::new();
    for (index, (old, new)) in network.layers.iter().zip(&after.layers).enumerate() {
        for (weight, moved) in links(old).zip(links(new)) {
            let Some(rule) = weight.rule.function else { continue };
            let (name, source) = symbols.link(index, weight);
            let times_source = if source.is_empty() { source } else { format!("*{source}'") };
            let rate = general(weight.rule.params.number_or("lr", 1.0)?, 4);
            let formula = match rule {
                Rule::Perceptron => format!("e{times_source}"),
                Rule::WidrowHoff => format!("{rate}*e{times_source}"),
                Rule::Gradient | Rule::Momentum if network.perform.name() == "mse" => {
                    format!("-{rate}*{}{times_source}", symbols.of("s", index))
                }
                other => other.name().into(),
            };
            lines.push(format!(
                "d{name} = {formula} = {}",
                matrix((&moved.values - &weight.values).as_slice(), weight.values.nrows())
            ));
        }
    }
    Ok(lines)
}
