//! An input or output of a network: its range, and the processing between the data and the layers.

use super::{Method, Process, ProcessFn, Series, Settings};
use crate::diag::Result;
use crate::numeric::filled;

const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Port {
    pub name: String,
    /// The lowest and highest value of each row. There are no rows until the network is configured.
    pub range: Vec<[f64; 2]>,
    pub processing: Vec<Process>,
    pub processed_range: Vec<[f64; 2]>,
    /// Whether some settings stand on the range alone although they need samples, which training will supply.
    pub awaits_data: bool,
    pub feedback: Feedback,
    /// How many steps early an output comes, after `removedelay`.
    pub lead: usize,
}

/// How an output returns to the network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Feedback {
    #[default]
    None,
    /// Its targets are fed to this input.
    Open(usize),
    Closed,
}

impl Feedback {
    pub(super) fn within(self, inputs: usize) -> Self {
        if matches!(self, Self::Open(input) if input >= inputs) { Self::None } else { self }
    }
}

impl Port {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn size(&self) -> usize {
        self.range.len()
    }

    pub fn processed_size(&self) -> usize {
        self.processed_range.len()
    }

    pub(super) fn lacks_data(&self) -> bool {
        self.size() == 0 || self.awaits_data
    }

    /// Takes the range and the processing settings from example data.
    pub fn fit(&mut self, data: &Series) -> Result<()> {
        let mut data = data.borrowed();
        self.range = data.ranges();
        for Process { method, settings } in &mut self.processing {
            if let Some(function) = method.function {
                *settings = function.fit(&method.params, &data)?;
                data = settings.applied(&data)?;
            }
        }
        self.processed_range = if self.processing.is_empty() { self.range.clone() } else { data.ranges() };
        self.awaits_data = false;
        Ok(())
    }

    pub fn set_range(&mut self, range: &[[f64; 2]]) -> Result<()> {
        self.fit(&Series::of_ranges(range)).or_else(|error| {
            // Principal components of an unbounded range do not exist; until there is data, the rows pass unchanged.
            let finite = range.iter().flatten().all(|limit| limit.is_finite());
            if finite { Err(error) } else { self.fit(&Series::of_ranges(&vec![[-1.0, 1.0]; range.len()])) }
        })?;
        let needs_samples =
            |step: &Process| matches!(step.settings, Settings::Standard { .. } | Settings::Components { .. });
        self.awaits_data = self.processing.iter().any(needs_samples);
        Ok(())
    }

    pub fn set_size(&mut self, size: usize) -> Result<()> {
        self.set_range(&filled(size, UNBOUNDED)?)
    }

    /// Replaces the processing chain, and fits it to the present range.
    pub fn set_processing(&mut self, methods: impl IntoIterator<Item = Method<ProcessFn>>) -> Result<()> {
        let unfitted = |method| Process { method, settings: Settings::Remove { dropped: Vec::new() } };
        self.processing = methods.into_iter().map(unfitted).collect();
        if self.range.is_empty() { Ok(()) } else { self.set_range(&self.range.clone()) }
    }

    pub fn settings(&self) -> impl DoubleEndedIterator<Item = &Settings> {
        self.processing.iter().map(|step| &step.settings)
    }

    /// Data in the units of the layers.
    pub fn processed<'a>(&self, data: Series<'a>) -> Result<Series<'a>> {
        self.settings().try_fold(data, |data, settings| settings.applied(&data))
    }

    /// The inverse of [`Self::processed`].
    pub fn restored<'a>(&self, data: Series<'a>) -> Result<Series<'a>> {
        self.settings().rev().try_fold(data, |data, settings| settings.reversed(&data))
    }
}
