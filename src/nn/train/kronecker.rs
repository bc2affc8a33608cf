//! `J' * J` of a plain network, without the Jacobian.
//!
//! The derivative of output k by the weight from input j to neuron i is `delta[k][i] * p[j]`. So an entry of `J' * J`
//! is the sum over the samples of `c[i, i'] * (p[j] * p[j'])`, where `c[i, i']` sums `delta[k][i] * delta[k][i']` over
//! the outputs. That is one matrix product for each pair of layers. It costs the same for any number of outputs,
//! and within a layer both kinds of pair are symmetric, which halves it again.

use crate::diag::Result;
use crate::nn::Source;
use crate::nn::engine::{Batch, Plan, Tape};
use crate::numeric::{Matrix, View, filled, multiply_add, vector};
use std::ops::Range;

/// Pairs of the longer list that are multiplied out at once.
const CHUNK: usize = 96;

pub struct Kronecker {
    /// For each layer and output, the neurons that can move that output.
    reach: Vec<Vec<Range<usize>>>,
    tiles: Vec<Tile>,
}

/// The entries between two layers, the first not before the second.
struct Tile {
    layers: [usize; 2],
    neurons: Vec<[usize; 2]>,
    inputs: Vec<[usize; 2]>,
}

/// One share's sums and working space.
#[derive(Clone)]
pub struct Sums {
    /// For each tile, its shorter list of pairs by its longer.
    tiles: Vec<Vec<f64>>,
    /// For each layer, the deltas of the neurons within reach, output by output.
    deltas: Vec<Vec<Vec<f64>>>,
    inputs: Vec<Vec<f64>>,
    short: Vec<f64>,
    long: Vec<f64>,
}

impl Kronecker {
    pub fn new(plan: &Plan) -> Self {
        let reach: Vec<_> = (0..plan.stages.len()).map(|layer| reach(plan, layer)).collect();
        let pairs = |counts: [usize; 2], symmetric: bool| {
            (0..counts[0]).flat_map(move |a| (0..if symmetric { a + 1 } else { counts[1] }).map(move |b| [a, b]))
        };
        let tile = |layers: [usize; 2]| {
            let (same, [first, second]) = (layers[0] == layers[1], layers.map(|layer| &reach[layer]));
            let related = |[a, b]: &[usize; 2]| first.iter().zip(second).any(|(x, y)| x.contains(a) && y.contains(b));
            let neurons = pairs(layers.map(|layer| plan.stages[layer].size), same).filter(related).collect();
            Tile { layers, neurons, inputs: pairs(layers.map(|layer| input_count(plan, layer)), same).collect() }
        };
        let tiles = pairs([plan.stages.len(); 2], true).map(tile).filter(|tile| tile.len() > 0).collect();
        Self { reach, tiles }
    }

    /// The number of sums, which is also the multiplications for each sample.
    pub fn len(&self) -> usize {
        self.tiles.iter().map(Tile::len).sum()
    }

    pub fn sums(&self) -> Result<Sums> {
        Ok(Sums {
            tiles: self.tiles.iter().map(|tile| filled(tile.len(), 0.0)).collect::<Result<_>>()?,
            deltas: self.reach.iter().map(|outputs| vec![Vec::new(); outputs.len()]).collect(),
            inputs: vec![Vec::new(); self.reach.len()],
            short: Vec::new(),
            long: Vec::new(),
        })
    }

    /// Adds a block over which the tape has run forwards.
    pub fn add(&self, plan: &Plan, x: &[f64], batch: &Batch, tape: &mut Tape, sums: &mut Sums) {
        self.collect(plan, x, batch, tape, sums);
        let (lanes, Sums { deltas, inputs, short, long, tiles }) = (batch.lanes, sums);
        let row = |all: &'_ [f64], index: usize| -> Range<usize> { index * lanes..all.len().min((index + 1) * lanes) };
        for (tile, total) in self.tiles.iter().zip(tiles) {
            let [first, second] = tile.layers;
            let multiply_out = |of_neurons: bool, pairs: &[[usize; 2]], into: &mut Vec<f64>| {
                into.resize(into.len().max(pairs.len() * lanes), 0.0);
                for (&[a, b], product) in pairs.iter().zip(into.chunks_exact_mut(lanes)) {
                    if !of_neurons {
                        let (p, q) = (&inputs[first], &inputs[second]);
                        vector::products(product, &p[row(p, a)], &q[row(q, b)]);
                        continue;
                    }
                    let mut combine = vector::products as fn(&mut [f64], &[f64], &[f64]);
                    for (output, (x, y)) in self.reach[first].iter().zip(&self.reach[second]).enumerate() {
                        if x.contains(&a) && y.contains(&b) {
                            let (p, q) = (&deltas[first][output], &deltas[second][output]);
                            combine(product, &p[row(p, a - x.start)], &q[row(q, b - y.start)]);
                            combine = vector::add_products;
                        }
                    }
                }
            };
            let (shorter, longer) = tile.lists();
            multiply_out(tile.has_fewer_neurons(), shorter, short);
            for (pairs, total) in longer.chunks(CHUNK).zip(total.chunks_mut(CHUNK * shorter.len())) {
                multiply_out(!tile.has_fewer_neurons(), pairs, long);
                multiply_add(View::new(short, lanes, shorter.len()).t(), View::new(long, lanes, pairs.len()), total);
            }
        }
    }

    /// Gathers each layer's inputs, and its deltas for each output.
    fn collect(&self, plan: &Plan, x: &[f64], batch: &Batch, tape: &mut Tape, sums: &mut Sums) {
        let lanes = batch.lanes;
        for (stage, inputs) in plan.stages.iter().zip(&mut sums.inputs) {
            inputs.clear();
            let mut taps = Vec::new();
            stage
                .links
                .iter()
                .for_each(|link| inputs.extend_from_slice(tape.input_of(plan, link, batch, 0, &mut taps)));
        }
        for output in 0..plan.output_rows {
            let seeded = output * lanes..(output + 1) * lanes;
            tape.outputs.fill(0.0);
            match batch.importance(0).get(seeded.clone()) {
                Some(factors) => tape.outputs[seeded].iter_mut().zip(factors).for_each(|(seed, f)| *seed = f.sqrt()),
                None => tape.outputs[seeded].fill(1.0),
            }
            tape.clear_slopes(plan, 0..1);
            tape.seed(plan, 0);
            tape.backward(plan, x, batch, 0, &mut []);
            for ((kept, all), reach) in sums.deltas.iter_mut().zip(&tape.deltas).zip(&self.reach) {
                all[reach[output].start * lanes..reach[output].end * lanes].clone_into(&mut kept[output]);
            }
        }
    }

    /// Writes the total of the shares to the lower triangle of `gram`, and zeroes them.
    pub fn drain<'s>(&self, plan: &Plan, mut shares: impl Iterator<Item = &'s mut Sums>, gram: &mut Matrix) {
        let Some(total) = shares.next() else { return };
        for share in shares {
            for (total, part) in total.tiles.iter_mut().zip(&mut share.tiles) {
                total.iter_mut().zip(part).for_each(|(total, part)| *total += std::mem::take(part));
            }
        }
        let (order, gram) = (gram.nrows(), gram.as_mut_slice());
        for (tile, total) in self.tiles.iter().zip(&mut total.tiles) {
            let [first, second] = tile.layers.map(|layer| {
                let (start, size) = (plan.stages[layer].links[0].span.start, plan.stages[layer].size);
                move |neuron: usize, input: usize| start + input * size + neuron
            });
            let (shorter, longer) = tile.lists();
            for (long, sums) in longer.iter().zip(total.chunks_mut(shorter.len())) {
                for (short, sum) in shorter.iter().zip(sums) {
                    let ([i, other_i], [j, other_j]) =
                        if tile.has_fewer_neurons() { (*short, *long) } else { (*long, *short) };
                    let sum = std::mem::take(sum);
                    let mut set = |a: usize, b: usize| gram[a.min(b) * order + a.max(b)] = sum;
                    set(first(i, j), second(other_i, other_j));
                    if tile.layers[0] == tile.layers[1] {
                        set(first(other_i, j), second(i, other_j));
                    }
                }
            }
        }
    }
}

impl Tile {
    fn len(&self) -> usize {
        self.neurons.len() * self.inputs.len()
    }

    fn has_fewer_neurons(&self) -> bool {
        self.neurons.len() < self.inputs.len()
    }

    /// The two lists of pairs, the shorter first.
    fn lists(&self) -> (&[[usize; 2]], &[[usize; 2]]) {
        if self.has_fewer_neurons() { (&self.neurons, &self.inputs) } else { (&self.inputs, &self.neurons) }
    }
}

fn input_count(plan: &Plan, layer: usize) -> usize {
    plan.stages[layer].links.iter().map(|link| link.weight.values.ncols()).sum()
}

/// A neuron of a final layer usually moves one output alone, which leaves most of that layer's Jacobian zero.
fn reach(plan: &Plan, layer: usize) -> Vec<Range<usize>> {
    let stage = &plan.stages[layer];
    let is_final = plan.links().all(|link| link.weight.source != Source::Layer(layer));
    let Some(port) = stage.layer.output.as_ref().filter(|_| is_final && !stage.layer.transfer.is_joint()) else {
        return vec![0..stage.size; plan.output_rows];
    };
    let first_row: usize =
        plan.network.outputs().take_while(|&(other, _)| other < layer).map(|(_, port)| port.size()).sum();
    let moved_by = |output: usize| {
        let mut seed: Vec<f64> = (0..port.size()).map(|row| f64::from(first_row + row == output)).collect();
        port.settings().for_each(|settings| settings.pull_back(&mut seed, &mut Vec::new(), 1));
        seed.iter().position(|&x| x != 0.0).unwrap_or(0)
            ..seed.iter().rposition(|&x| x != 0.0).map_or(0, |last| last + 1)
    };
    (0..plan.output_rows).map(moved_by).collect()
}
