//! Time series: opening and closing feedback loops, shifting delays, and lining data up with them.

use super::{Feedback, Network, Port, Series, Source, Weight};
use crate::bail;
use crate::diag::Result;

/// What `preparets` gives: a series for each input, layer or output.
pub struct Prepared {
    pub inputs: Vec<Series<'static>>,
    pub input_states: Vec<Series<'static>>,
    pub layer_states: Vec<Series<'static>>,
    pub targets: Vec<Series<'static>>,
    /// The number of steps that went into the states.
    pub shift: usize,
}

/// These steps of a series, with NaN past its end.
fn window(series: &Series, steps: std::ops::Range<usize>) -> Result<Series<'static>> {
    let mut window = Series::filled(series.rows, series.samples, steps.len(), f64::NAN)?;
    for (slot, step) in window.values.to_mut().chunks_mut((series.rows * series.samples).max(1)).zip(steps) {
        if step < series.steps {
            slot.copy_from_slice(series.step(step));
        }
    }
    Ok(window)
}

impl Network {
    /// Each output whose loop is open, as its layer and the input that takes its targets.
    pub fn open_loops(&self) -> impl Iterator<Item = (usize, usize)> {
        self.outputs().filter_map(|(layer, port)| match port.feedback {
            Feedback::Open(input) => Some((layer, input)),
            _ => None,
        })
    }

    /// Moves every weight from one source to another, with its delays changed.
    fn rewire(&mut self, from: Source, to: Source, delay: impl Fn(usize) -> Option<usize>) -> Result<()> {
        for layer in &mut self.layers {
            let Some(old) = layer.weight(from).cloned() else { continue };
            let delays = old.delays.iter().map(|&old| delay(old)).collect::<Option<Vec<_>>>();
            let Some(delays) = delays else { continue };
            if layer.weight(to).is_some() {
                bail!("a layer reads both ends of the feedback loop, so they cannot be joined");
            }
            layer.disconnect(from);
            *layer.connect(to) = Weight { source: to, delays, ..old };
        }
        Ok(())
    }

    /// Feeds a layer's output back in place of the input that carried its targets.
    pub fn close_loop(&mut self, layer: usize) -> Result<()> {
        let Some(port) = &mut self.layers[layer].output else { return Ok(()) };
        let (Feedback::Open(input), lead) = (std::mem::replace(&mut port.feedback, Feedback::Closed), port.lead) else {
            return Ok(());
        };
        self.rewire(Source::Input(input), Source::Layer(layer), |delay| Some(delay + lead))?;
        self.inputs.remove(input);
        for layer in &mut self.layers {
            let sources = layer.weights.iter_mut().filter_map(|weight| match &mut weight.source {
                Source::Input(index) => Some(index),
                _ => None,
            });
            let loops = layer.output.iter_mut().filter_map(|port| match &mut port.feedback {
                Feedback::Open(index) => Some(index),
                _ => None,
            });
            sources.chain(loops).filter(|index| **index > input).for_each(|index| *index -= 1);
        }
        let count = self.inputs.len();
        self.set_counts(count, self.layers.len())?;
        self.resize()
    }

    /// Adds an input for a layer's targets, and lets the delayed weights from that layer read it instead.
    pub fn open_loop(&mut self, layer: usize) -> Result<()> {
        let input = self.inputs.len();
        let Some(port) = self.layers[layer].output.as_mut().filter(|port| !matches!(port.feedback, Feedback::Open(_)))
        else {
            return Ok(());
        };
        self.inputs.push(Port { feedback: Feedback::None, lead: 0, ..port.clone() });
        port.feedback = Feedback::Open(input);
        let lead = port.lead;
        self.rewire(Source::Layer(layer), Source::Input(input), |delay| delay.checked_sub(lead).filter(|_| delay > 0))
    }

    /// Lowers every input delay, so that outputs come earlier. A negative number raises them.
    pub fn remove_delay(&mut self, steps: isize) -> Result<()> {
        for weight in self.weights_mut().filter(|weight| matches!(weight.source, Source::Input(_))) {
            for delay in &mut weight.delays {
                match delay.checked_add_signed(-steps).filter(|&delay| delay <= super::DELAY_LIMIT) {
                    Some(moved) => *delay = moved,
                    None => bail!("an input delay of {delay} cannot be moved by {}", -steps),
                }
            }
        }
        for port in self.layers.iter_mut().filter_map(|layer| layer.output.as_mut()) {
            port.lead = port.lead.saturating_add_signed(steps);
        }
        Ok(())
    }

    /// Uses the first steps of the series to fill the delays. `inputs` leaves out those that take targets,
    /// and the targets come apart: those of plain outputs, and those that are fed back.
    pub fn prepare(&self, inputs: &[Series], plain: &[Series], fed_back: &[Series]) -> Result<Prepared> {
        let returning = self.outputs().filter(|(_, port)| port.feedback != Feedback::None).count();
        let outside = self.inputs.len().saturating_sub(self.open_loops().count());
        if inputs.len() != outside || fed_back.len() != returning {
            return Err(crate::error!(
                "the network takes {outside} input series and {returning} feedback series, but was given {} and {}",
                inputs.len(),
                fed_back.len()
            )
            .with_hint("for a network with feedback, write preparets(net, X, {}, T)"));
        }
        let all = || inputs.iter().chain(plain).chain(fed_back);
        let (samples, steps) = all().next().map_or((0, 0), |first| (first.samples, first.steps));
        if let Some(other) = all().find(|series| (series.samples, series.steps) != (samples, steps)) {
            bail!(
                "one series has {steps} time steps of {samples} samples, and another {} of {}",
                other.steps,
                other.samples
            );
        }
        let (input_delays, layer_delays) = (self.input_delays(), self.layer_delays());
        let shift = input_delays.max(layer_delays);
        if shift > steps {
            return Err(crate::error!("the delays take up {shift} time steps, but the series has only {steps}")
                .with_hint("a series is a cell row with one cell a step: see con2seq"));
        }
        let mut by_input = vec![None; self.inputs.len()];
        let (mut inputs, mut plain, mut fed_back) = (inputs.iter(), plain.iter(), fed_back.iter());
        let (mut targets, mut layer_states) = (Vec::new(), Vec::new());
        for layer in &self.layers {
            let mut states = Series::filled(layer.size(), samples, layer_delays, 0.0)?;
            let given = layer.output.as_ref().and_then(|port| match port.feedback {
                Feedback::None => Some((port, plain.next()?)),
                _ => Some((port, fed_back.next()?)),
            });
            if let Some((port, series)) = given {
                targets.push(window(series, shift + port.lead..steps + port.lead)?);
                let past = shift + port.lead - layer_delays..shift + port.lead;
                match port.feedback {
                    Feedback::Open(input) => by_input[input] = Some(series),
                    Feedback::Closed if port.size() > 0 => states = port.processed(window(series, past)?)?,
                    Feedback::Closed => states = window(series, past)?,
                    Feedback::None => {}
                }
            }
            layer_states.push(states);
        }
        let by_input: Vec<&Series> =
            by_input.into_iter().filter_map(|series| series.or_else(|| inputs.next())).collect();
        let windows = |from, to| by_input.iter().map(|series| window(series, from..to)).collect::<Result<Vec<_>>>();
        Ok(Prepared {
            inputs: windows(shift, steps)?,
            input_states: windows(shift - input_delays, shift)?,
            layer_states,
            targets,
            shift,
        })
    }
}
