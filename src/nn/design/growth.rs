//! `newrb`: a radial basis network grown by orthogonal least squares (Chen, Cowan and Grant, 1991).

use super::least_squares;
use super::radial::{layers, responses, set_output, sharpness};
use crate::diag::Result;
use crate::nn::engine::PARALLEL_WORK;
use crate::nn::{Data, Network, Observer, Record, Series, Stop, largest};
use crate::numeric::vector::{add_scaled, dot, norm, sum};
use crate::numeric::{Matrix, View, product};
use rayon::prelude::*;

/// A candidate is made orthogonal afresh when its squared length has fallen by this factor, before rounding shows.
const REFRESH: f64 = 1e-7;
/// Below this fraction of its squared length, a neuron is so nearly dependent that the fit may not gain what it should.
const FRAIL: f64 = 1e-18;

pub struct Growth {
    /// Growth ends when the mean squared error is below this.
    pub goal: f64,
    pub spread: f64,
    pub most_neurons: usize,
}

/// The responses of a neuron centred on one sample.
struct Candidate<'a> {
    /// Orthogonal to the first `applied` vectors of the basis. The later ones only lower the figures below.
    responses: &'a mut [f64],
    applied: usize,
    /// The squared length now, when last computed in full, and at first.
    length: f64,
    computed: f64,
    original: f64,
    /// The product with each row of the targets.
    overlaps: Vec<f64>,
    used: bool,
}

impl Candidate<'_> {
    fn refresh(&mut self, basis: &[Vec<f64>], residuals: &[Vec<f64>]) {
        basis[self.applied..].iter().for_each(|unit| remove(self.responses, unit));
        self.applied = basis.len();
        self.length = dot(self.responses, self.responses);
        self.computed = self.length;
        self.overlaps.clear();
        self.overlaps.extend(residuals.iter().map(|residual| dot(residual, self.responses)));
    }
}

fn remove(from: &mut [f64], unit: &[f64]) {
    add_scaled(from, -dot(from, unit), unit);
}

struct Selection<'a> {
    candidates: Vec<Candidate<'a>>,
    basis: Vec<Vec<f64>>,
    /// What the basis leaves of each row of the targets, and of a row of ones.
    residuals: Vec<Vec<f64>>,
    ones: Vec<f64>,
    /// The squared length of each row of the targets.
    energies: Vec<f64>,
    frail: bool,
}

impl<'a> Selection<'a> {
    fn new(responses: &'a mut Matrix, targets: &Series) -> Self {
        let residuals: Vec<Vec<f64>> = (0..targets.rows).map(|row| targets.row(row).collect()).collect();
        let candidate = |responses: &'a mut [f64]| {
            let (original, overlaps) = (dot(responses, responses), Vec::new());
            let mut candidate =
                Candidate { responses, applied: 0, length: 0.0, computed: 0.0, original, overlaps, used: false };
            candidate.refresh(&[], &residuals);
            candidate
        };
        let candidates = responses.as_mut_slice().chunks_mut(targets.columns()).map(candidate).collect();
        let energies = residuals.iter().map(|row| dot(row, row)).collect();
        Self { candidates, basis: Vec::new(), residuals, ones: vec![1.0; targets.columns()], energies, frail: false }
    }

    /// Takes the candidate that explains most of what is left, and gives its index.
    fn choose(&mut self) -> usize {
        let index = largest(self.candidates.iter().map(|candidate| {
            let shares = candidate.overlaps.iter().zip(&self.energies).filter(|(_, energy)| **energy > 0.0);
            let gain = shares.map(|(overlap, energy)| overlap * overlap / energy).sum::<f64>() / candidate.length;
            if candidate.used {
                -1.0
            } else if gain.is_finite() {
                gain
            } else {
                0.0
            }
        }));
        let chosen = &mut self.candidates[index];
        chosen.refresh(&self.basis, &self.residuals);
        chosen.used = true;
        self.frail |= chosen.length < FRAIL * chosen.original;
        // A second sweep removes what rounding left of the first.
        let mut unit = chosen.responses.to_vec();
        self.basis.iter().for_each(|earlier| remove(&mut unit, earlier));
        let length = norm(&unit);
        if length > 1e-100 {
            unit.iter_mut().for_each(|x| *x /= length);
            self.extend_basis(unit);
        }
        index
    }

    fn extend_basis(&mut self, unit: Vec<f64>) {
        let explained: Vec<f64> = self.residuals.iter().map(|residual| dot(residual, &unit)).collect();
        self.residuals.iter_mut().chain([&mut self.ones]).for_each(|row| remove(row, &unit));
        self.basis.push(unit);
        let (basis, residuals) = (&self.basis, &self.residuals);
        let update = |candidate: &mut Candidate| {
            if candidate.used {
                return;
            }
            let along = dot(candidate.responses, &basis[basis.len() - 1]);
            candidate.length -= along * along;
            add_scaled(&mut candidate.overlaps, -along, &explained);
            if candidate.length < REFRESH * candidate.computed {
                candidate.refresh(basis, residuals);
            }
        };
        if self.candidates.len().pow(2) >= PARALLEL_WORK / 4 {
            self.candidates.par_iter_mut().with_min_len(32).for_each(update);
        } else {
            self.candidates.iter_mut().for_each(update);
        }
    }

    /// The mean squared error of the best fit with a bias, in exact arithmetic.
    fn error(&self) -> f64 {
        let (samples, spare) = (self.ones.len() as f64, dot(&self.ones, &self.ones));
        let squares = |residual: &Vec<f64>| {
            let share = if spare > 1e-24 * samples { dot(residual, &self.ones) / spare } else { 0.0 };
            residual.iter().zip(&self.ones).map(|(left, one)| (left - share * one).powi(2)).sum::<f64>()
        };
        self.residuals.iter().map(squares).sum::<f64>() / (samples * self.residuals.len() as f64)
    }
}

/// The record's epochs are the numbers of neurons.
pub fn grow_radial(data: &Data, growth: &Growth, observer: Observer) -> Result<(Network, Record)> {
    let (inputs, targets, sharpness) = (data.inputs.view(), super::checked(data)?, sharpness(growth.spread)?);
    let most = growth.most_neurons.clamp(1, inputs.cols());
    let fit = |chosen: &[usize]| -> Result<(Network, f64)> {
        let centres = Matrix::from_fn(chosen.len(), inputs.rows(), |neuron, row| inputs.get(row, chosen[neuron]));
        let outputs = responses((&centres).into(), inputs, sharpness)?;
        let solution = least_squares((&outputs).into(), targets.view(), true)?;
        let fitted = product(View::from(&solution), (&outputs.insert_row(chosen.len(), 1.0)).into())?;
        let squares: Vec<f64> = fitted.iter().zip(&*targets.values).map(|(y, t)| (t - y).powi(2)).collect();
        let mut network = layers("Radial Basis Network", centres, sharpness, data, targets)?;
        set_output(&mut network, &solution);
        Ok((network, sum(&squares) / squares.len() as f64))
    };
    let mut all_responses = responses(inputs.t(), inputs, sharpness)?;
    let mut selection = Selection::new(&mut all_responses, targets);
    let (mut record, mut chosen) = (Record::new("newrb", growth.goal, most as f64), Vec::new());
    let (mut error, mut next_fit) = (selection.error(), 0);
    loop {
        record.push([error, f64::NAN, f64::NAN]);
        record.best_epoch = chosen.len();
        let met = error < growth.goal && !chosen.is_empty();
        record.stop = if met { Some(Stop::Goal) } else { (chosen.len() == most).then_some(Stop::Epochs) };
        if !record.report(observer, data, &|| fit(&chosen).map(|(network, _)| network).unwrap_or_default())? {
            return Ok((fit(&chosen)?.0, record));
        }
        chosen.push(selection.choose());
        if !selection.frail {
            error = selection.error();
        } else if chosen.len() >= next_fit || chosen.len() == most {
            // Only a real fit tells the error now. Once fits are costly, one is made for each tenth of growth.
            error = fit(&chosen)?.1;
            next_fit = if inputs.cols() * chosen.len().pow(2) < 1 << 21 { 0 } else { chosen.len() * 11 / 10 };
        }
    }
}
