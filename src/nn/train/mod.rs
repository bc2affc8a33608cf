//! Training. One loop owns stopping, validation, the record and the observer; a trainer only knows how to take a step.

mod curvature;
mod descent;
mod directions;
mod functions;
mod incremental;
mod interval;
mod jacobian;
mod kronecker;
mod line_search;
mod marquardt;
mod objective;
mod record;
mod scaled;
mod set;
mod split;
#[cfg(test)]
mod tests;

pub use functions::{AdaptFn, SearchFn, TrainFn};
pub use record::{Flow, Observer, Progress, Record, Stop};
pub use split::Split;

use super::engine::Plan;
use super::{Data, Loss, Named, Network, Params, PerformFn};
use crate::diag::Result;
use crate::numeric::{Random, vector};
use crate::{bail, error};
use objective::{Objective, Point};
use set::{Blocks, Set};
use std::time::Instant;

trait Trainer {
    /// Measures the starting point.
    fn start(&mut self, objective: &mut Objective, point: &mut Point) -> Result<()> {
        objective.evaluate(point);
        Ok(())
    }

    /// Runs one epoch, and leaves the point measured. The answer is a reason why there can be no further one.
    fn step(&mut self, objective: &mut Objective, point: &mut Point) -> Result<Option<Stop>>;

    /// Appends the quantities that are particular to the method.
    fn note(&self, _record: &mut Record) {}
}

/// What `train` is given besides the data.
pub struct Training<'a> {
    /// Validation and test data of their own. If there is either, all the other data train.
    pub held_out: [Option<Data<'a>>; 2],
    /// Whether to return the last weights even if earlier ones were better.
    pub keep_last: bool,
    pub random: &'a mut Random,
    pub observer: Observer<'a>,
}

impl Network {
    /// Whether learning needs targets, with the learning rules or else with an optimiser.
    pub fn is_supervised(&self, by_rules: bool) -> bool {
        let mut rules = self.weights().filter(|weight| weight.learns).filter_map(|weight| weight.rule.function);
        !by_rules || rules.any(|rule| rule.uses_errors() || rule.uses_gradient())
    }

    fn check_for_learning(&self, data: &Data, by_rules: bool) -> Result<()> {
        if data.inputs.columns() > 0 {
            self.check(data)?;
        }
        data.check_for_learning()?;
        if data.targets.is_none() && self.is_supervised(by_rules) {
            bail!("this network learns from targets, and none were given");
        }
        if data.error_weights.iter().flat_map(|weights| weights.values.iter()).any(|&weight| weight < 0.0) {
            bail!("error weights cannot be negative");
        }
        Ok(())
    }

    /// Trains from the present weights. After an error they are as they were.
    pub fn train(&mut self, data: &Data, training: Training) -> Result<(Record, Split)> {
        let Training { held_out, keep_last, random, observer } = training;
        let function = self.train.function.ok_or_else(|| {
            error!("this network has no training function").with_hint("set one, as in net.trainFcn = 'trainlm'")
        })?;
        self.check_for_learning(data, function.uses_rules())?;
        let (plan, params, mut loss) = (Plan::new(self)?, &self.train.params, Loss::new(&self.perform)?);
        if matches!(function, TrainFn::Lm | TrainFn::Br) && !loss.is_squared() {
            loss.function = PerformFn::Mse;
        }
        let limits = Limits::new(function, params)?;
        let divided = held_out.iter().all(Option::is_none);
        let mut split = if divided { Split::new(self, data, random)? } else { Split::undivided(data) };
        if function == TrainFn::Br && limits.max_fail == 0.0 {
            let unused = std::mem::take(&mut split.sets[1]);
            split.sets[0].extend(unused);
            split.sets[0].sort_unstable();
        }
        // Beside the Jacobian, rearranging each block anew costs little, and memory then does not grow with the samples.
        let most_held = if matches!(function, TrainFn::Lm | TrainFn::Br) { 1 << 19 } else { usize::MAX };
        let load = |data, set: (&Split, usize), blocks| Set::load(&plan, loss, data, set, blocks, most_held);
        let mut checks = [None, None];
        for (set, (check, own)) in checks.iter_mut().zip(&held_out).enumerate() {
            let batches = match own {
                Some(own) => self
                    .check_for_learning(own, false)
                    .and_then(|()| load(own, (&Split::undivided(own), 0), Blocks::Efficient))?,
                None => load(data, (&split, set + 1), Blocks::Efficient)?,
            };
            *check = (batches.terms > 0).then(|| Objective::new(&plan, loss, batches)).transpose()?;
        }
        let mut objective = Objective::new(&plan, loss, load(data, (&split, 0), Blocks::Efficient)?)?;
        if split.sets[0].is_empty() {
            bail!("the division leaves no samples to train on: check net.divideParam");
        }
        if objective.batches.columns() == 0 || (data.targets.is_some() && objective.batches.terms == 0) {
            bail!("every training sample has NaN in its inputs or targets, so there is nothing to learn from");
        }
        let regroup = |blocks| load(data, (&split, 0), blocks);
        let mut trainer: Box<dyn Trainer> = match function {
            _ if function.uses_rules() => Box::new(incremental::ByRules::new(function, &objective, regroup, random)?),
            TrainFn::Gd | TrainFn::Gdm | TrainFn::Gda | TrainFn::Gdx => {
                Box::new(descent::Descent::new(function, params)?)
            }
            TrainFn::Rp => Box::new(descent::Resilient::new(params, plan.weight_count)?),
            TrainFn::Lm | TrainFn::Br => Box::new(marquardt::Marquardt::new(function, params, &objective, regroup)?),
            TrainFn::Scg => Box::new(scaled::ScaledConjugate::new(params)?),
            _ => Box::new(directions::Searcher::new(function, params, plan.weight_count)?),
        };
        let keep_last = keep_last
            || (checks[0].is_none() && function.uses_rules())
            || (function == TrainFn::Br && limits.max_fail == 0.0);
        let record = Record::new(function.name(), params.number("goal")?, limits.epochs);
        let (record, x) =
            Epochs { limits, checks, keep_last, record }.run(&mut *trainer, &mut objective, data, observer)?;
        drop((trainer, objective));
        self.set_weight_vector(&x);
        Ok((record, split))
    }

    fn with_weights(&self, x: &[f64]) -> Self {
        let mut network = self.clone();
        network.set_weight_vector(x);
        network
    }
}

struct Limits {
    epochs: f64,
    time: f64,
    /// Absent if the method has no gradient.
    min_grad: Option<f64>,
    max_fail: f64,
}

impl Limits {
    fn new(function: TrainFn, params: &Params) -> Result<Self> {
        let epochs = params.number("epochs")?;
        if epochs < 0.0 || epochs.is_nan() {
            bail!("trainParam.epochs must be 0 or more, not {epochs}");
        }
        let min_grad = (!function.uses_rules()).then(|| params.number("min_grad")).transpose()?;
        Ok(Self { epochs: epochs.ceil(), time: params.number("time")?, min_grad, max_fail: params.number("max_fail")? })
    }
}

struct Epochs<'a> {
    limits: Limits,
    /// The validation and test sets.
    checks: [Option<Objective<'a>>; 2],
    keep_last: bool,
    record: Record,
}

impl Epochs<'_> {
    fn run(
        mut self,
        trainer: &mut dyn Trainer,
        objective: &mut Objective,
        data: &Data,
        observer: Observer,
    ) -> Result<(Record, Vec<f64>)> {
        let (network, started) = (objective.plan.network, Instant::now());
        let mut point = Point { x: network.weight_vector(), f: f64::NAN, g: Vec::new() };
        let (mut best, mut stuck) = (point.x.clone(), None);
        trainer.start(objective, &mut point)?;
        loop {
            if self.measure(&point, started.elapsed().as_secs_f64()) {
                best.clone_from(&point.x);
            }
            trainer.note(&mut self.record);
            self.record.stop = self.reason_to_stop(stuck);
            let kept = if self.keep_last { &point.x } else { &best };
            let shown = if self.record.stop.is_some() { kept } else { &point.x };
            if !self.record.report(observer, data, &|| network.with_weights(shown))? {
                return Ok((self.record, kept.clone()));
            }
            stuck = trainer.step(objective, &mut point)?;
        }
    }

    /// Appends an epoch to the record, and tells whether it is the best so far.
    fn measure(&mut self, point: &Point, seconds: f64) -> bool {
        let [vperf, tperf] = self.checks.each_mut().map(|set| set.as_mut().map_or(f64::NAN, |set| set.value(&point.x)));
        let (record, validating) = (&mut self.record, self.checks[0].is_some());
        record.push([point.f, vperf, tperf]);
        record.time.push(seconds);
        record.gradient.extend(self.limits.min_grad.map(|_| vector::norm(&point.g)));
        let judged = if validating { &record.vperf } else { &record.perf };
        let (now, best) = (judged[record.epoch()], judged[record.best_epoch]);
        let improved = now < best || best.is_nan();
        let failures = record.val_fail.last().map_or(0.0, |failures| failures + f64::from(validating && now != best));
        record.val_fail.push(if improved { 0.0 } else { failures });
        if improved {
            record.best_epoch = record.epoch();
        }
        improved
    }

    fn reason_to_stop(&self, stuck: Option<Stop>) -> Option<Stop> {
        let (Self { limits, record, .. }, epoch) = (self, self.record.epoch());
        let tests = [
            (record.perf[epoch] <= record.goal, Stop::Goal),
            (epoch as f64 >= limits.epochs, Stop::Epochs),
            (record.time[epoch] >= limits.time, Stop::Time),
            (limits.min_grad.is_some_and(|least| record.gradient[epoch] <= least), Stop::Gradient),
        ];
        let overfitting = limits.max_fail > 0.0 && record.val_fail[epoch] >= limits.max_fail;
        let first = tests.into_iter().find_map(|(holds, reason)| holds.then_some(reason));
        first.or(stuck).or(overfitting.then_some(Stop::Validation))
    }
}
