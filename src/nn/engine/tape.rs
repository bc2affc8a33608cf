//! The forward and backward passes over one block, and the signals they leave behind.

use super::{Batch, Link, Plan};
use crate::diag::Result;
use crate::nn::{NetInput, Source, Weighting};
use crate::numeric::{reserve, vector};

/// Every field but `outputs` has an entry for each layer.
#[derive(Clone, Default)]
pub struct Tape {
    lanes: usize,
    /// Net inputs, step by step.
    net: Vec<Vec<f64>>,
    /// Layer outputs: the remembered steps, then the block's own.
    out: Vec<Vec<f64>>,
    /// Derivatives with respect to `out`, laid out alike.
    slopes: Vec<Vec<f64>>,
    /// Derivatives with respect to the net inputs of the step last run backwards.
    pub deltas: Vec<Vec<f64>>,
    /// The network's outputs at one step in the targets' units, or derivatives with respect to them.
    pub outputs: Vec<f64>,
    scratch: Scratch,
}

#[derive(Clone, Default)]
struct Scratch {
    taps: Vec<f64>,
    part: Vec<f64>,
    delta: Vec<f64>,
    rows: Vec<f64>,
    spare: Vec<f64>,
}

impl Tape {
    /// Checks that there is memory for blocks of this size.
    pub fn new(plan: &Plan, lanes: usize, steps: usize) -> Result<Self> {
        let values =
            plan.network.neuron_count().saturating_mul(lanes).saturating_mul(steps.saturating_add(plan.memory));
        reserve::<[f64; 3]>(values)?;
        let layers = || vec![Vec::new(); plan.stages.len()];
        Ok(Self { net: layers(), out: layers(), slopes: layers(), deltas: layers(), ..Self::default() })
    }

    /// Makes ready for the first step of a block.
    pub fn start(&mut self, plan: &Plan, batch: &Batch) {
        self.lanes = batch.lanes;
        let mut states = batch.states;
        for (index, stage) in plan.stages.iter().enumerate() {
            let len = stage.size * batch.lanes;
            self.net[index].resize(len * batch.steps, 0.0);
            self.out[index].resize(len * (plan.memory + batch.steps), 0.0);
            if plan.memory > 0 {
                let remembered = &mut self.out[index][..len * plan.memory];
                match states.split_off(..remembered.len()) {
                    Some(given) => remembered.copy_from_slice(given),
                    None => remembered.fill(0.0),
                }
            }
        }
    }

    /// Where a layer's values at a step lie in `out` and `slopes`.
    #[inline]
    fn span(&self, plan: &Plan, layer: usize, step: usize, delay: usize) -> std::ops::Range<usize> {
        let len = plan.stages[layer].size * self.lanes;
        let first = (plan.memory + step - delay) * len;
        first..first + len
    }

    /// A layer's output `delay` steps before `step`.
    pub fn output_of(&self, plan: &Plan, layer: usize, step: usize, delay: usize) -> &[f64] {
        &self.out[layer][self.span(plan, layer, step, delay)]
    }

    pub fn net_input_of(&self, plan: &Plan, layer: usize, step: usize) -> &[f64] {
        let len = plan.stages[layer].size * self.lanes;
        &self.net[layer][step * len..][..len]
    }

    pub fn slopes_of(&self, plan: &Plan, layer: usize, step: usize, delay: usize) -> &[f64] {
        &self.slopes[layer][self.span(plan, layer, step, delay)]
    }

    pub fn slopes_mut(&mut self, plan: &Plan, layer: usize, step: usize) -> &mut [f64] {
        let span = self.span(plan, layer, step, 0);
        &mut self.slopes[layer][span]
    }

    /// What a weight reads at a step. `taps` is used if that has to be put together.
    #[inline]
    pub fn input_of<'a>(
        &'a self,
        plan: &Plan,
        link: &Link,
        batch: &Batch<'a>,
        step: usize,
        taps: &'a mut Vec<f64>,
    ) -> &'a [f64] {
        match (link.weight.source, &link.weight.delays[..]) {
            (Source::Input(_), _) => {
                &batch.feeds(step)[link.feed_row * self.lanes..][..link.weight.values.ncols() * self.lanes]
            }
            (Source::Layer(layer), &[delay]) => self.output_of(plan, layer, step, delay),
            (Source::Layer(layer), delays) => {
                taps.clear();
                delays.iter().for_each(|&delay| taps.extend_from_slice(self.output_of(plan, layer, step, delay)));
                taps
            }
            (Source::Bias, _) => {
                taps.clear();
                taps.resize(self.lanes, 1.0);
                taps
            }
        }
    }

    /// Runs the layers for one step, with the weights `x`.
    pub fn forward(&mut self, plan: &Plan, x: &[f64], batch: &Batch, step: usize) {
        for &index in &plan.order {
            let stage = &plan.stages[index];
            let mut all = std::mem::take(&mut self.net[index]);
            let net = &mut all[step * stage.size * self.lanes..][..stage.size * self.lanes];
            self.combine(plan, x, batch, step, (index, None), net);
            let span = self.span(plan, index, step, 0);
            let out = &mut self.out[index][span];
            out.copy_from_slice(net);
            stage.layer.transfer.apply(out, self.lanes);
            self.net[index] = all;
        }
    }

    /// Writes a layer's net input to `net`, leaving out the link at one position if asked.
    #[inline]
    fn combine(
        &mut self,
        plan: &Plan,
        x: &[f64],
        batch: &Batch,
        step: usize,
        (layer, skip): (usize, Option<usize>),
        net: &mut [f64],
    ) {
        let stage = &plan.stages[layer];
        let summed = stage.layer.net_input == NetInput::Sum;
        let mut links =
            stage.links.iter().enumerate().filter(|&(at, _)| Some(at) != skip).map(|(_, link)| link).peekable();
        match links.next_if(|link| link.weight.source == Source::Bias) {
            Some(bias) if self.lanes == 1 => net.copy_from_slice(&x[bias.span.clone()]),
            Some(bias) => net.chunks_exact_mut(self.lanes).zip(&x[bias.span.clone()]).for_each(|(row, &b)| row.fill(b)),
            None => net.fill(if summed { 0.0 } else { 1.0 }),
        }
        let (mut taps, mut part) = (std::mem::take(&mut self.scratch.taps), std::mem::take(&mut self.scratch.part));
        for link in links {
            let (w, p) = (&x[link.span.clone()], self.input_of(plan, link, batch, step, &mut taps));
            if summed && link.weight.function == Weighting::Dotprod {
                link.extent(self.lanes).add_products(w, p, net);
                continue;
            }
            part.resize(net.len(), 0.0);
            link.weight.function.apply(link.extent(self.lanes), w, p, &mut part);
            net.iter_mut().zip(&part).for_each(|(n, z)| *n = if summed { *n + z } else { *n * z });
        }
        (self.scratch.taps, self.scratch.part) = (taps, part);
    }

    /// Fills `outputs` from the layers, reversing the output processing.
    pub fn read_outputs(&mut self, plan: &Plan, step: usize) {
        self.outputs.clear();
        for (layer, port) in plan.network.outputs() {
            let values = &self.out[layer][self.span(plan, layer, step, 0)];
            if port.processing.is_empty() {
                self.outputs.extend_from_slice(values);
                continue;
            }
            let Scratch { rows, spare, .. } = &mut self.scratch;
            values.clone_into(rows);
            port.settings().rev().for_each(|settings| settings.reverse(rows, spare, self.lanes));
            self.outputs.extend_from_slice(rows);
        }
    }

    /// Zeroes the slopes of these steps and of the remembered steps before them.
    pub fn clear_slopes(&mut self, plan: &Plan, steps: std::ops::Range<usize>) {
        for (index, stage) in plan.stages.iter().enumerate() {
            let len = stage.size * self.lanes;
            self.slopes[index].resize(self.out[index].len(), 0.0);
            self.slopes[index][steps.start * len..(steps.end + plan.memory) * len].fill(0.0);
        }
    }

    /// Adds the derivatives held in `outputs` to the slopes of the output layers.
    pub fn seed(&mut self, plan: &Plan, step: usize) {
        let mut first = 0;
        for (layer, port) in plan.network.outputs() {
            let span = self.span(plan, layer, step, 0);
            let mut seeds = &self.outputs[first..][..port.size() * self.lanes];
            first += seeds.len();
            if !port.processing.is_empty() {
                let Scratch { rows, spare, .. } = &mut self.scratch;
                seeds.clone_into(rows);
                port.settings().for_each(|settings| settings.pull_back(rows, spare, self.lanes));
                seeds = rows;
            }
            self.slopes[layer][span].iter_mut().zip(seeds).for_each(|(slope, seed)| *slope += seed);
        }
    }

    /// Carries the slopes of one step back through the layers, and adds to `gradient` unless that is empty.
    pub fn backward(&mut self, plan: &Plan, x: &[f64], batch: &Batch, step: usize, gradient: &mut [f64]) {
        for &index in plan.order.iter().rev() {
            let stage = &plan.stages[index];
            let mut delta = std::mem::take(&mut self.deltas[index]);
            delta.resize(stage.size * self.lanes, 0.0);
            let (n, a) = (self.net_input_of(plan, index, step), self.output_of(plan, index, step, 0));
            stage.layer.transfer.backward(n, a, self.slopes_of(plan, index, step, 0), &mut delta, self.lanes);
            for (position, link) in stage.links.iter().enumerate() {
                let dw = gradient.get_mut(link.span.clone()).unwrap_or_default();
                if stage.layer.net_input == NetInput::Sum {
                    self.backward_link(plan, link, (&x[link.span.clone()], dw), batch, step, &delta);
                    continue;
                }
                let mut others = std::mem::take(&mut self.scratch.delta);
                others.resize(delta.len(), 0.0);
                self.combine(plan, x, batch, step, (index, Some(position)), &mut others);
                others.iter_mut().zip(&delta).for_each(|(other, delta)| *other *= delta);
                self.backward_link(plan, link, (&x[link.span.clone()], dw), batch, step, &others);
                self.scratch.delta = others;
            }
            self.deltas[index] = delta;
        }
    }

    #[inline]
    fn backward_link(
        &mut self,
        plan: &Plan,
        link: &Link,
        (w, dw): (&[f64], &mut [f64]),
        batch: &Batch,
        step: usize,
        dz: &[f64],
    ) {
        let (weight, extent) = (link.weight, link.extent(self.lanes));
        if weight.source == Source::Bias {
            match self.lanes {
                1 => dw.iter_mut().zip(dz).for_each(|(dw, dz)| *dw += dz),
                lanes => dw.iter_mut().zip(dz.chunks_exact(lanes)).for_each(|(dw, row)| *dw += vector::sum(row)),
            }
            return;
        }
        let (mut taps, mut dp) = (std::mem::take(&mut self.scratch.taps), std::mem::take(&mut self.scratch.part));
        let p = self.input_of(plan, link, batch, step, &mut taps);
        if weight.function != Weighting::Dotprod {
            dp.clear();
            dp.resize(p.len(), 0.0);
            weight.function.backward(extent, w, p, dz, |weight, input, by_weight, by_input| {
                dw.get_mut(weight).into_iter().for_each(|dw| *dw += by_weight);
                dp[input] += by_input;
            });
        } else if !dw.is_empty() {
            extent.add_weight_slopes(dz, p, dw);
        }
        if let Source::Layer(layer) = weight.source {
            let one_tap = crate::nn::weighting::Extent { elements: plan.stages[layer].size, ..extent };
            for (tap, &delay) in
                weight.delays.iter().enumerate().filter(|&(_, &delay)| delay == 0 || plan.through_time())
            {
                let span = self.span(plan, layer, step, delay);
                let slopes = &mut self.slopes[layer][span];
                match weight.function {
                    Weighting::Dotprod => {
                        one_tap.add_input_slopes(dz, &w[tap * extent.neurons * one_tap.elements..], slopes)
                    }
                    _ => vector::add_scaled(slopes, 1.0, &dp[tap * slopes.len()..]),
                }
            }
        }
        (self.scratch.taps, self.scratch.part) = (taps, dp);
    }
}
