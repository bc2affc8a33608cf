//! The training record, and the view of it that an observer gets at each epoch.

use crate::diag::Result;
use crate::nn::{Data, Network};
use crate::numeric::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Goal,
    Epochs,
    Time,
    Gradient,
    Mu,
    StepSize,
    Validation,
    User,
}

impl Stop {
    /// The wording of `tr.stop`.
    pub fn message(self) -> &'static str {
        match self {
            Self::Goal => "Performance goal met.",
            Self::Epochs => "Maximum epoch reached.",
            Self::Time => "Maximum time elapsed.",
            Self::Gradient => "Minimum gradient reached.",
            Self::Mu => "Maximum MU reached.",
            Self::StepSize => "Minimum step size reached.",
            Self::Validation => "Validation stop.",
            Self::User => "User stop.",
        }
    }
}

/// Each vector has an entry for every epoch from 0, or none if the method has no such quantity.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The training function, or `newrb` or `adapt`.
    pub function: &'static str,
    pub goal: f64,
    /// The last epoch that will be run. May be infinite.
    pub epoch_limit: f64,
    /// NaN when there are no targets.
    pub perf: Vec<f64>,
    /// NaN when there is no validation set.
    pub vperf: Vec<f64>,
    /// NaN when there is no test set.
    pub tperf: Vec<f64>,
    /// Seconds since the start.
    pub time: Vec<f64>,
    pub gradient: Vec<f64>,
    pub val_fail: Vec<f64>,
    pub lr: Vec<f64>,
    pub mu: Vec<f64>,
    /// The effective number of parameters.
    pub gamk: Vec<f64>,
    /// The sum of the squared weights.
    pub ssx: Vec<f64>,
    pub best_epoch: usize,
    /// Set for the observer's last call.
    pub stop: Option<Stop>,
}

impl Record {
    pub fn new(function: &'static str, goal: f64, epoch_limit: f64) -> Self {
        Self { function, goal, epoch_limit, ..Self::default() }
    }

    /// The number of the latest epoch.
    pub fn epoch(&self) -> usize {
        self.perf.len().saturating_sub(1)
    }

    pub(in crate::nn) fn push(&mut self, [perf, vperf, tperf]: [f64; 3]) {
        self.perf.push(perf);
        self.vperf.push(vperf);
        self.tperf.push(tperf);
    }

    /// Shows the record to the observer, and tells whether to go on. The observer always sees the reason for stopping.
    pub(in crate::nn) fn report(
        &mut self,
        observer: Observer,
        data: &Data,
        network: &dyn Fn() -> Network,
    ) -> Result<bool> {
        let (inputs, targets) = (data.inputs.view(), data.targets.as_ref().map(|targets| targets.view()));
        if observer(&Progress { record: self, inputs, targets, network })? == Flow::Stop && self.stop.is_none() {
            self.stop = Some(Stop::User);
            observer(&Progress { record: self, inputs, targets, network })?;
        }
        Ok(self.stop.is_none())
    }
}

/// Costs nothing to make: the network is built only if asked for.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub record: &'a Record,
    /// All the samples, one a column.
    pub inputs: View<'a>,
    pub targets: Option<View<'a>>,
    network: &'a dyn Fn() -> Network,
}

impl Progress<'_> {
    /// The network as it is now; on the last call, as it will be returned.
    pub fn network(&self) -> Network {
        (self.network)()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// End now, and keep the work.
    Stop,
}

/// Called at every epoch. An error abandons the training.
pub type Observer<'a> = &'a mut dyn FnMut(&Progress) -> Result<Flow>;
