//! Learning by each weight's own rule: `trainb`, `trainc`, `trainr`, `trains` and `adapt`.

use super::objective::Worker;
use super::set::Set;
use super::{Blocks, Objective, Observer, Point, Record, Split, Stop, TrainFn, Trainer};
use crate::bail;
use crate::diag::Result;
use crate::nn::engine::{Batch, Link, Plan, Simulation};
use crate::nn::{Data, Learner, Loss, Network, Signals};
use crate::numeric::{Matrix, Random};

/// Every rule of a network, gathering signals from the same forward passes.
struct Rules<'a> {
    plan: &'a Plan<'a>,
    loss: Loss,
    /// Each with the index of its layer.
    learners: Vec<(usize, &'a Link<'a>, Learner)>,
    need_errors: bool,
    /// Whether a rule reads errors that have to be carried back to its layer.
    need_hidden_errors: bool,
    need_gradient: bool,
    worker: Worker,
    /// The number of targets behind the worker's gradient.
    terms: usize,
    taps: Vec<f64>,
}

impl<'a> Rules<'a> {
    fn new(plan: &'a Plan, loss: Loss, batches: &Set) -> Result<Self> {
        let mut learners = Vec::new();
        for (index, stage) in plan.stages.iter().enumerate() {
            for link in stage.links.iter().filter(|link| link.weight.learns) {
                let Some(rule) = link.weight.rule.function else { continue };
                let distances = if rule.uses_distances() { stage.layer.distances()? } else { Matrix::zeros(0, 0) };
                let learner = Learner::new(rule, &link.weight.rule.params, link.weight.values.shape(), distances)?;
                learners.push((index, link, learner));
            }
        }
        if learners.is_empty() {
            bail!("no weight of this network has a learnFcn, so nothing would be learnt");
        }
        let mut judged = learners.iter().filter(|(.., learner)| learner.rule().uses_errors()).peekable();
        let need_errors = judged.peek().is_some();
        let need_hidden_errors = judged.any(|&(layer, ..)| plan.stages[layer].layer.output.is_none());
        let need_gradient = learners.iter().any(|(.., learner)| learner.rule().uses_gradient());
        let worker = Worker::new(plan, batches)?;
        Ok(Self {
            plan,
            loss,
            learners,
            need_errors,
            need_hidden_errors,
            need_gradient,
            worker,
            terms: 0,
            taps: Vec::new(),
        })
    }

    /// Runs one step of a block, and lets the rules see it. No derivative goes back in time.
    fn present(&mut self, x: &[f64], batch: &Batch, step: usize) {
        let (plan, Worker { tape, gradient, .. }) = (self.plan, &mut self.worker);
        if step == 0 {
            tape.start(plan, batch);
        }
        tape.forward(plan, x, batch, step);
        let (targets, importance) = (batch.targets(step), batch.importance(step));
        if self.need_gradient {
            tape.read_outputs(plan, step);
            self.loss.sum_and_slopes(targets, &mut tape.outputs, importance, plan.output_rows == 1);
            self.terms += targets.len() - importance.iter().filter(|&&factor| factor == 0.0).count();
            tape.clear_slopes(plan, step..step + 1);
            tape.seed(plan, step);
            tape.backward(plan, x, batch, step, gradient);
        }
        if self.need_errors {
            tape.read_outputs(plan, step);
            tape.outputs.iter_mut().zip(targets).for_each(|(y, t)| *y = t - *y);
            tape.outputs.iter_mut().zip(importance).for_each(|(e, &f)| *e = if f == 0.0 { 0.0 } else { *e * f });
            tape.clear_slopes(plan, step..step + 1);
            tape.seed(plan, step);
            if self.need_hidden_errors {
                tape.backward(plan, x, batch, step, &mut []);
            }
        }
        for (layer, link, learner) in self.learners.iter_mut().filter(|(.., learner)| !learner.rule().uses_gradient()) {
            learner.gather(&Signals {
                extent: link.extent(batch.lanes),
                weights: &x[link.span.clone()],
                inputs: tape.input_of(plan, link, batch, step, &mut self.taps),
                net_inputs: tape.net_input_of(plan, *layer, step),
                outputs: tape.output_of(plan, *layer, step, 0),
                errors: if self.need_errors { tape.slopes_of(plan, *layer, step, 0) } else { &[] },
            });
        }
    }

    fn present_all(&mut self, x: &[f64], batch: &Batch) {
        (0..batch.steps).for_each(|step| self.present(x, batch, step));
    }

    /// Makes one update from all that was presented since the last.
    fn update(&mut self, x: &mut [f64]) {
        let decay = 2.0 * self.loss.regularization / x.len() as f64;
        for (_, link, learner) in &mut self.learners {
            let weights = &mut x[link.span.clone()];
            if learner.rule().uses_gradient() {
                learner
                    .gather_descent(-self.loss.weigh(1.0, self.terms.max(1)), &self.worker.gradient[link.span.clone()]);
                learner.gather_descent(-decay, weights);
            }
            learner.conclude(weights);
            weights.iter_mut().zip(&learner.change).for_each(|(weight, change)| *weight += change);
        }
        if self.need_gradient {
            self.worker.reset();
            self.terms = 0;
        }
    }
}

pub struct ByRules<'a> {
    rules: Rules<'a>,
    /// The blocks that get an update each. Without them, the whole set gets one.
    turns: Option<Set<'a>>,
    by_step: bool,
    shuffle: Option<&'a mut Random>,
}

impl<'a> ByRules<'a> {
    pub fn new(
        function: TrainFn,
        objective: &Objective<'a>,
        regroup: impl Fn(Blocks) -> Result<Set<'a>>,
        random: &'a mut Random,
    ) -> Result<Self> {
        let shuffled = matches!(function, TrainFn::Random | TrainFn::RandomUnsupervised | TrainFn::OldRandom);
        let turns = match function {
            TrainFn::Sequential => Some(regroup(Blocks::Whole)?),
            _ if shuffled || function == TrainFn::Cyclic => Some(regroup(Blocks::Sequences)?),
            _ => None,
        };
        let rules = Rules::new(objective.plan, objective.loss, turns.as_ref().unwrap_or(&objective.batches))?;
        Ok(Self { rules, turns, by_step: function == TrainFn::Sequential, shuffle: shuffled.then_some(random) })
    }
}

impl Trainer for ByRules<'_> {
    fn start(&mut self, objective: &mut Objective, point: &mut Point) -> Result<()> {
        if objective.batches.terms > 0 {
            point.f = objective.value(&point.x);
        }
        Ok(())
    }

    fn step(&mut self, objective: &mut Objective, point: &mut Point) -> Result<Option<Stop>> {
        let (rules, x) = (&mut self.rules, &mut point.x);
        if let Some(turns) = &self.turns {
            let order = self.shuffle.as_mut().map(|random| random.permutation(turns.len()));
            for turn in 0..turns.len() {
                let block = order.as_ref().map_or(turn, |order| order[turn]);
                turns.visit(block..block + 1, |batch| {
                    for step in 0..batch.steps {
                        rules.present(x, batch, step);
                        if self.by_step || step + 1 == batch.steps {
                            rules.update(x);
                        }
                    }
                });
            }
        } else {
            objective.batches.visit_all(|batch| rules.present_all(x, batch));
            rules.update(x);
        }
        self.start(objective, point).map(|()| None)
    }
}

impl Network {
    /// Makes an update at each time step, for `passes` runs over the data.
    /// The outputs are those of the last run, each from before its update.
    pub fn adapt(&mut self, data: &Data, observer: Observer) -> Result<(Simulation, Record)> {
        if self.adapt.function.is_none() {
            return Err(crate::error!("this network has no adaptFcn")
                .with_hint("set net.adaptFcn = 'adaptwb', and a learnFcn for each weight"));
        }
        self.check_for_learning(data, true)?;
        let (plan, loss, passes) =
            (Plan::new(self)?, Loss::new(&self.perform)?, self.adapt.params.number_or("passes", 1.0)?);
        if passes < 1.0 || passes.is_nan() {
            bail!("adaptParam.passes must be 1 or more, not {passes}");
        }
        let batches = Set::load(&plan, loss, data, (&Split::undivided(data), 0), Blocks::Whole, usize::MAX)?;
        let Some(batch) = batches.first_held() else { bail!("there are no samples to adapt to") };
        let (mut rules, mut x) = (Rules::new(&plan, loss, &batches)?, self.weight_vector());
        let (mut seen, mut record) = (Simulation::blank(&plan, data)?, Record::new("adapt", 0.0, passes.floor() - 1.0));
        loop {
            for step in 0..batch.steps {
                rules.present(&x, &batch, step);
                rules.worker.tape.read_outputs(&plan, step);
                seen.keep_outputs(&rules.worker.tape, 0, batch.lanes, step);
                rules.update(&mut x);
            }
            let perf = data.targets.as_ref().map_or(f64::NAN, |targets| {
                loss.measure(
                    targets.values.iter().zip(&*seen.outputs.values).map(|(&t, &y)| (t, y, 1.0)),
                    targets.rows == 1,
                )
            });
            record.push([perf, f64::NAN, f64::NAN]);
            record.best_epoch = record.epoch();
            record.stop = (record.epoch() as f64 >= record.epoch_limit).then_some(Stop::Epochs);
            if !record.report(observer, data, &|| self.with_weights(&x))? {
                break;
            }
        }
        seen.keep_states(&plan, &rules.worker.tape, 0, batch.lanes);
        drop(batches);
        self.set_weight_vector(&x);
        Ok((seen, record))
    }
}
