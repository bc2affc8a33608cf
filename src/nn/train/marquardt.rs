//! Levenberg-Marquardt (Hagan and Menhaj, 1994), and its Bayesian regularisation (Foresee and Hagan, 1997).

use super::curvature::{Curvature, Form};
use super::set::Set;
use super::{Blocks, Objective, Point, Record, Stop, TrainFn, Trainer};
use crate::diag::Result;
use crate::nn::{Named, Params};
use crate::numeric::{ARRAY_LIMIT, vector};
use crate::{bail, error};

pub const LEANER_METHODS: &str = "trainscg and trainrp need no such matrix: set net.trainFcn to one of them";
const LEAST_MU: f64 = 1e-20;

/// Minimises `beta * sum(e.^2) + alpha * sum(x.^2)`.
pub struct Marquardt<'a> {
    mu: f64,
    decrease: f64,
    increase: f64,
    most: f64,
    beta: f64,
    alpha: f64,
    /// The effective number of parameters, if `alpha` and `beta` are estimated from it.
    gamma: Option<f64>,
    squared_weights: f64,
    curvature: Curvature<'a>,
    trial: Vec<f64>,
}

impl<'a> Marquardt<'a> {
    pub fn new(
        function: TrainFn,
        params: &Params,
        objective: &Objective,
        regroup: impl Fn(Blocks) -> Result<Set<'a>>,
    ) -> Result<Self> {
        let weights = objective.plan.weight_count as f64;
        if 8.0 * weights * weights > ARRAY_LIMIT as f64 {
            let error = error!(
                "out of memory: {weights} weights are too many for {}, whose Hessian would be too large",
                function.name()
            );
            return Err(error.with_hint(LEANER_METHODS));
        }
        let (increase, most) = (params.number("mu_inc")?, params.number("mu_max")?);
        if increase < 1.001 || increase.is_nan() {
            bail!("trainParam.mu_inc must be above 1, or mu could never rise; it is {increase}");
        }
        Ok(Self {
            mu: params.number("mu")?.max(LEAST_MU),
            decrease: params.number("mu_dec")?,
            increase,
            most: most.min(f64::MAX),
            beta: objective.scale(),
            alpha: objective.loss.regularization / weights,
            gamma: (function == TrainFn::Br).then_some(weights),
            squared_weights: 0.0,
            curvature: Curvature::new(Form::best_for(objective), objective, regroup)
                .map_err(|e| e.with_hint(LEANER_METHODS))?,
            trial: Vec::new(),
        })
    }

    fn measure(&mut self, objective: &Objective, point: &mut Point, first: bool) {
        self.curvature.measure(objective, point);
        self.squared_weights = vector::dot(&point.x, &point.x);
        let Some(gamma) = &mut self.gamma else { return };
        if !first {
            *gamma = self.curvature.effective_parameters(self.beta, self.alpha).unwrap_or(*gamma);
        }
        let usable = |estimate: f64| if estimate > 0.0 && estimate.is_finite() { estimate } else { 1.0 };
        self.alpha = usable(*gamma / (2.0 * self.squared_weights));
        self.beta = usable((objective.batches.terms as f64 - *gamma) / (2.0 * self.curvature.sum));
    }
}

impl Trainer for Marquardt<'_> {
    fn start(&mut self, objective: &mut Objective, point: &mut Point) -> Result<()> {
        self.measure(objective, point, true);
        Ok(())
    }

    fn step(&mut self, objective: &mut Objective, point: &mut Point) -> Result<Option<Stop>> {
        let Self { beta, alpha, .. } = *self;
        let present = beta * self.curvature.sum + alpha * self.squared_weights;
        while self.mu <= self.most {
            if self.curvature.solve([beta, alpha, self.mu], &point.x, &mut self.trial) {
                objective.freeze(&mut self.trial);
                vector::add_scaled(&mut self.trial, 1.0, &point.x);
                if beta * objective.sum(&self.trial) + alpha * vector::dot(&self.trial, &self.trial) < present {
                    std::mem::swap(&mut point.x, &mut self.trial);
                    self.mu = (self.mu * self.decrease).max(LEAST_MU);
                    self.measure(objective, point, false);
                    return Ok(None);
                }
            }
            self.mu *= self.increase;
        }
        Ok(Some(Stop::Mu))
    }

    fn note(&self, record: &mut Record) {
        record.mu.push(self.mu);
        record.gamk.extend(self.gamma);
        record.ssx.extend(self.gamma.map(|_| self.squared_weights));
    }
}
