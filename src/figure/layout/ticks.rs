//! Where the ticks of an axis go, and how their numbers are written.

use super::scale::{Scale, multiple, tick_step};
use crate::figure::Axis;

/// More ticks than this would be one black bar.
const MAX_TICKS: usize = 1000;

/// How very large and very small numbers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// With powers of ten in TeX, common to the axis.
    Powers,
    /// Each on its own, as in `2e-5`.
    Compact,
}

#[derive(Clone, Debug, Default)]
pub struct Ticks {
    pub values: Vec<f64>,
    /// One for each value.
    pub labels: Vec<String>,
    pub minor: Vec<f64>,
    /// The power of ten by which the labels are to be multiplied, as TeX; or empty.
    pub factor: String,
}

impl Ticks {
    /// The ticks that `axis` names, or else round ones that cut `scale` into at most `intervals` parts.
    pub fn new(axis: &Axis, scale: &Scale, intervals: usize, notation: Notation) -> Self {
        let mut ticks = match &axis.ticks {
            Some(values) => Self { values: values.clone(), ..Self::default() },
            None => decades(scale, intervals).unwrap_or_else(|| evenly(scale, intervals)),
        };
        let given = axis.tick_labels.as_ref();
        let label =
            |at: usize| given.and_then(|labels| labels.get(at % labels.len().max(1))).cloned().unwrap_or_default();
        let shown = |value: f64| (-1e-9..=1.0 + 1e-9).contains(&scale.share(value));
        let inside: Vec<_> = ticks.values.iter().enumerate().filter(|(_, value)| shown(**value)).collect();
        let kept = inside.iter().step_by(inside.len().div_ceil(MAX_TICKS).max(1));
        (ticks.values, ticks.labels) = kept.map(|&(at, &value)| (value, label(at))).unzip();
        ticks.minor.retain(|&value| shown(value));
        if given.is_none() {
            ticks.write_numbers(scale.log, notation);
        }
        ticks
    }

    fn write_numbers(&mut self, log: bool, notation: Notation) {
        let is_decade = |value: &f64| (value.log10() - value.log10().round()).abs() < 1e-9;
        let largest = self.values.iter().fold(0.0_f64, |most, value| most.max(value.abs()));
        let gap = self.values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(largest, f64::min);
        let digits = ((largest / gap).log10().ceil() + 1.0).clamp(5.0, 15.0) as usize;
        let extreme = largest >= 2e4 || (largest < 0.01 && largest > 0.0);
        let power = (largest.log10() + 1e-9).floor() as i32;
        let by_decades = log && self.values.iter().all(is_decade);
        let write = |&value: &f64| match notation {
            Notation::Powers if by_decades => format!("10^{{{}}}", value.log10().round() + 0.0),
            Notation::Powers if extreme && !log => number(value / 10_f64.powi(power), digits),
            _ => number(value, digits),
        };
        self.labels = self.values.iter().map(write).collect();
        if notation == Notation::Powers && extreme && !log {
            self.factor = format!("\\times10^{{{power}}}");
        }
    }
}

/// `value` to at most `digits` significant digits, in the shorter of the plain and the exponent form.
pub(super) fn number(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits.max(1) - 1).parse().unwrap_or(value);
    let (plain, short) = (format!("{}", rounded + 0.0), format!("{rounded:e}"));
    if plain.trim_start_matches('-').len() <= 5 || plain.len() <= short.len() { plain } else { short }
}

fn evenly(scale: &Scale, intervals: usize) -> Ticks {
    let multiples = |step: f64| -> Vec<f64> {
        let first = (scale.low / step - 1e-9).ceil();
        let count = ((scale.high / step + 1e-9).floor() - first + 1.0).clamp(0.0, MAX_TICKS as f64);
        (0..count as u32).map(|at| multiple(first + f64::from(at), step)).collect()
    };
    // A ruler needs two numbers to be read.
    let steps = (intervals..intervals + 6).map(|intervals| tick_step(scale.low, scale.high, intervals, false));
    let step = steps.into_iter().find(|&step| multiples(step).len() >= 2).unwrap_or(scale.high - scale.low);
    Ticks { values: multiples(step), minor: multiples(step / 5.0), ..Ticks::default() }
}

/// Powers of ten, if the scale is logarithmic and holds at least two.
fn decades(scale: &Scale, intervals: usize) -> Option<Ticks> {
    let (first, last) = ((scale.low.log10() - 1e-9).ceil() as i32, (scale.high.log10() + 1e-9).floor() as i32);
    if !scale.log || last <= first {
        return None;
    }
    let stride = tick_step(f64::from(first), f64::from(last), intervals, false).max(1.0) as i32;
    let mut powers: Vec<i32> = (first..=last).filter(|power| power % stride == 0).collect();
    if powers.len() < 2 {
        powers = vec![first, last];
    }
    let within = |power: i32| (1..10).map(move |digit| f64::from(digit) * 10_f64.powi(power));
    let minor = if stride <= 2 { (first - 1..=last).flat_map(within).collect() } else { Vec::new() };
    Some(Ticks { values: powers.into_iter().map(|power| 10_f64.powi(power)).collect(), minor, ..Ticks::default() })
}
