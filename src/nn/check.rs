//! Checks that data fit a network, worded for someone who has just met the rule that samples are columns.

use super::{Data, Network, Series};
use crate::diag::{Error, Result};
use crate::{bail, error};

pub(super) fn suggest_transposing(error: Error, would_fit: bool, what: &str) -> Error {
    if would_fit { error.with_hint(format!("each sample must be a column: transpose {what} with '")) } else { error }
}

fn rows(count: usize) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

impl Data<'_> {
    /// Checks that inputs and targets pair up.
    fn check_pairing(&self) -> Result<()> {
        let (inputs, Some(targets)) = (&self.inputs, &self.targets) else { return Ok(()) };
        if inputs.steps != targets.steps {
            bail!("the inputs have {} time steps but the targets have {}", inputs.steps, targets.steps);
        }
        if inputs.samples != targets.samples {
            let error =
                error!("the inputs have {} samples (columns) but the targets have {}", inputs.samples, targets.samples);
            let (would_fit, what) = match (inputs.rows == targets.samples, targets.rows == inputs.samples) {
                (true, _) => (true, "the inputs"),
                (_, true) => (true, "the targets"),
                _ => (inputs.rows == targets.rows && inputs.rows > 1, "both"),
            };
            return Err(suggest_transposing(error, would_fit, what));
        }
        Ok(())
    }

    /// Checks what learning or designing from the data needs besides: some samples, and no Inf.
    pub fn check_for_learning(&self) -> Result<()> {
        if self.inputs.columns() == 0 {
            bail!("the inputs are empty: there are no samples to learn from");
        }
        self.check_pairing()?;
        self.refuse(f64::is_infinite, "Inf")
    }

    pub(super) fn refuse(&self, unusable: impl Fn(f64) -> bool, called: &str) -> Result<()> {
        for (what, series) in [("inputs", Some(&self.inputs)), ("targets", self.targets.as_ref())] {
            if let Some((index, series)) = series.and_then(|s| Some((s.values.iter().position(|&x| unusable(x))?, s))) {
                let (row, column) = (index % series.rows + 1, index / series.rows + 1);
                bail!(
                    "the {what} contain {called} in row {row} of sample {column}, and a network cannot learn from it"
                );
            }
        }
        Ok(())
    }
}

impl Network {
    pub(super) fn check(&self, data: &Data) -> Result<()> {
        let (inputs, expected) = (&data.inputs, self.input_rows());
        if inputs.rows != expected {
            if expected == 0 && !self.inputs.is_empty() {
                return Err(error!("the network has not been configured: its input size is still 0")
                    .with_hint("train it first, or call net = configure(net, X, T)"));
            }
            let error = error!("the network expects inputs with {}, but these have {}", rows(expected), inputs.rows);
            return Err(suggest_transposing(error, inputs.samples == expected, "the inputs"));
        }
        if let Some(targets) = data.targets.as_ref().filter(|targets| targets.rows != self.output_rows()) {
            let expected = self.output_rows();
            let error = error!("the network's output has {}, but the targets have {}", rows(expected), targets.rows)
                .with_hint("the last layer needs one neuron for each row of the targets");
            return Err(suggest_transposing(error, targets.samples == expected, "the targets"));
        }
        data.check_pairing()?;
        check_states(&data.input_states, "input", [expected, inputs.samples, self.input_delays()])?;
        check_states(&data.layer_states, "layer", [self.neuron_count(), inputs.samples, self.layer_delays()])
    }
}

fn check_states(states: &Option<Series>, kind: &str, [rows, samples, steps]: [usize; 3]) -> Result<()> {
    match states {
        Some(given) if [given.rows, given.samples, given.steps] != [rows, samples, steps] => bail!(
            "the initial {kind} states must have {steps} time steps of size {rows}x{samples}, \
             but have {} of size {}x{}",
            given.steps,
            given.rows,
            given.samples
        ),
        _ => Ok(()),
    }
}
