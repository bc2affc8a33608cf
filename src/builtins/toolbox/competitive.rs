//! Making competitive layers, self-organising maps and LVQ networks.

use super::convert::{optional, place_named, to_count, to_counts, to_named};
use super::single_layer::fitted_to_inputs;
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::nn::{Distance, Method, Network, Rule, Topology, TrainFn, Tunable, build};
use crate::value::Value;

builtins! {
    /// A layer of `S` neurons that compete for the samples, and so find clusters.
    ///
    /// `klr` (0.01) is the rate at which the winner moves, and `clr` (0.001) that at which the biases help the neurons
    /// that seldom win. `competlayer` takes its input size from the first data.
    ///
    /// >> P = [0 0.1 0.9 1]; net = train(newc([0 1], 2), P); c = vec2ind(net(P)); fprintf('%d\n', c(1) ~= c(4))
    /// 1
    "net = newc(PR, S)" | "net = newc(PR, S, klr, clr)" | "net = competlayer"
        | "net = competlayer(S, klr, clr, ...)" => competitive;

    /// A self-organising map on a grid of these dimensions ([5 8]), with `hextop` and `linkdist` by default.
    ///
    /// Given ranges, as exactly two columns, it learns sample by sample with `learnsom`. Given samples, it learns in
    /// batches as `selforgmap` does.
    ///
    /// >> net = newsom([0 1; 0 1], [2 3]); fprintf('%d\n', net.layers{1}.size)
    /// 6
    "net = newsom(PR)"
        | "net = newsom(PR, dimensions, topologyFcn, distanceFcn, orderRate, orderSteps, tuneRate, tuneDistance)"
        | "net = newsom(P, dimensions, topologyFcn, distanceFcn, steps, neighborhood)" => |call| {
        let rule = if call.arg(0)?.cols() == 2 { with_arguments(call, Rule::Map, 4)? } else { batch_rule(call, 4)? };
        let network = map(call, optional(call, 1, vec![5, 8], |sizes| to_counts(sizes, 1))?, 2, rule)?;
        fitted_to_inputs(call, network)
    };

    /// A self-organising map ([8 8]) that learns in batches, its neighbourhood (3) shrinking over some steps (100).
    ///
    /// >> net = train(selforgmap([1 2]), [0 0.1 5 5.1]); c = vec2ind(net([0 5])); fprintf('%d\n', c(1) ~= c(2))
    /// 1
    "net = selforgmap"
        | "net = selforgmap(dimensions, coverSteps, initNeighbor, topologyFcn, distanceFcn, ...)" => |call| {
        place_named(call, &["dimensions", "coverSteps", "initNeighbor", "topologyFcn", "distanceFcn"])?;
        Ok(map(call, optional(call, 0, vec![8, 8], |sizes| to_counts(sizes, 1))?, 3, batch_rule(call, 1)?)?.into())
    };

    /// Learning vector quantisation: `S` competing neurons, each standing for one class.
    ///
    /// `PC` is the share of the neurons that each class gets; `lvqnet` takes it from the targets.
    /// `lf` is `'learnlv1'` or `'learnlv2'`.
    ///
    /// >> net = newlvq([0 1], 4, [0.75 0.25]); fprintf('%d %d\n', sum(net.LW{2,1}, 2))
    /// 3 1
    "net = newlvq(PR, S, PC)" | "net = newlvq(PR, S, PC, lr, lf)" | "net = lvqnet"
        | "net = lvqnet(S, lr, lf)" => quantiser;
}

/// A rule whose parameters are the arguments from `first` on, in the order of its defaults.
fn with_arguments(call: &Call, rule: Rule, first: usize) -> Result<Method<Rule>> {
    Ok(Method { function: Some(rule), params: super::processing::positional(call, first, rule.defaults())? })
}

fn batch_rule(call: &Call, first: usize) -> Result<Method<Rule>> {
    let rule = Method::from(Rule::BatchMap).with("steps", call.scalar_or(first, 100.0)?);
    Ok(rule.with("init_neighborhood", call.scalar_or(first + 1, 3.0)?))
}

fn map(call: &Call, dimensions: Vec<usize>, functions: usize, rule: Method<Rule>) -> Result<Network> {
    let topology = optional(call, functions, Topology::Hex, to_named)?;
    build::map(dimensions, topology, optional(call, functions + 1, Distance::Links, to_named)?, rule)
}

fn competitive(call: &mut Call) -> Result<Value> {
    let first = usize::from(call.name == "newc");
    place_named(call, &["ranges", "numClasses", "kohonenLR", "conscienceLR"][1 - first..])?;
    let size = optional(call, first, 5, |size| to_count(size, 1))?;
    let train = if first == 1 { TrainFn::Random } else { TrainFn::RandomUnsupervised };
    let network = build::competitive(size, call.scalar_or(first + 1, 0.01)?, call.scalar_or(first + 2, 0.001)?, train)?;
    if first == 1 { fitted_to_inputs(call, network) } else { Ok(network.into()) }
}

fn quantiser(call: &mut Call) -> Result<Value> {
    let (size, rate) = if call.name == "newlvq" { (1, 3) } else { (0, 1) };
    let rule = Method::from(optional(call, rate + 1, Rule::Lvq1, to_named)?).with("lr", call.scalar_or(rate, 0.01)?);
    let size = optional(call, size, 10, |size| to_count(size, 1))?;
    if call.name == "lvqnet" {
        return Ok(build::quantiser(size, &[], rule)?.into());
    }
    let shares = call.real(2)?;
    if !(shares.iter().all(|&share| share >= 0.0) && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6) {
        return Err(call.expected(2, "the shares of the classes, which sum to 1"));
    }
    fitted_to_inputs(call, build::quantiser(size, &shares, rule)?)
}
