//! The limits of one axis, and the way from a value to a share of its length.

use crate::figure::Axis;

/// Limits stay within this, so that their difference is finite.
const LARGEST: f64 = 1e300;

/// The range of a set of values.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: f64,
    pub high: f64,
    /// Only positive values count.
    pub log: bool,
}

impl Span {
    pub fn new(log: bool) -> Self {
        Self { low: f64::INFINITY, high: f64::NEG_INFINITY, log }
    }

    #[inline]
    pub fn accepts(&self, value: f64) -> bool {
        value.is_finite() && (!self.log || value > 0.0)
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        if (value < self.low || value > self.high) && self.accepts(value) {
            (self.low, self.high) = (self.low.min(value), self.high.max(value));
        }
    }

    pub fn add_all(&mut self, values: &[f64]) {
        values.iter().for_each(|&value| self.add(value));
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }
}

/// `low` is always below `high`, and positive on a log scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub log: bool,
    pub reverse: bool,
}

impl Scale {
    /// Limits for `data`. Those that `axis` leaves open reach out to a tick, of which there are `intervals` + 1 at most.
    pub(super) fn fit(axis: &Axis, data: Span, intervals: usize) -> Self {
        let log = axis.log;
        let warp = |value: f64| if log { value.log10() } else { value }.clamp(-LARGEST, LARGEST);
        let given = axis.limits.map(|limit| limit.filter(|&value| data.accepts(value)));
        let (low, high) = if data.is_empty() { (0.0, 1.0) } else { (warp(data.low), warp(data.high)) };
        let (mut low, mut high) = (given[0].map_or(low, warp), given[1].map_or(high, warp));
        let size = low.abs().max(high.abs());
        let flat = high - low <= (size * 1e-13).max(1e-300);
        if flat {
            let margin = (size * 1e-6).max(1.0);
            (low, high) = match given {
                [Some(_), None] => (low, low + margin),
                [None, Some(_)] => (high - margin, high),
                _ => (low - margin, low + margin),
            };
        }
        let (mut from, mut to) = (low, high);
        if !axis.tight {
            let step = if log { 1.0 } else { tick_step(low, high, intervals, true) };
            // A log axis that would be mostly empty hugs its data instead.
            if !log || high - low > 0.5 {
                from = given[0].map_or_else(|| multiple((low / step + 1e-9).floor(), step), |_| low);
                to = given[1].map_or_else(|| multiple((high / step - 1e-9).ceil(), step), |_| high);
            }
        }
        let unwarp = |value: f64| if log { 10_f64.powf(value.clamp(-323.0, 308.0)) } else { value };
        let exact =
            |side: usize, value: f64| given[side].filter(|limit| !flat && limit.abs() <= LARGEST).unwrap_or(value);
        Self { low: exact(0, unwarp(from)), high: exact(1, unwarp(to)), log, reverse: axis.reverse }
    }

    pub fn limits(&self) -> [f64; 2] {
        [self.low, self.high]
    }

    /// The length of the axis in its own units, or in decades.
    pub(super) fn length(&self) -> f64 {
        if self.log { self.high.log10() - self.low.log10() } else { self.high - self.low }
    }

    /// Where `value` lies, from 0 at the start of the axis to 1 at its end; NaN if it has no place.
    #[inline]
    pub fn share(&self, value: f64) -> f64 {
        let offset = if self.log { value.log10() - self.low.log10() } else { value - self.low };
        let share = if offset.is_finite() { (offset / self.length()).clamp(-1e9, 1e9) } else { f64::NAN };
        if self.reverse { 1.0 - share } else { share }
    }

    /// The inverse of [`Scale::share`].
    pub fn value(&self, share: f64) -> f64 {
        let offset = self.length() * if self.reverse { 1.0 - share } else { share };
        if self.log { self.low * 10_f64.powf(offset) } else { self.low + offset }
    }

    /// The value from which bars and stems rise: 0, or the nearest limit.
    pub(super) fn floor(&self) -> f64 {
        0_f64.max(self.low).min(self.high)
    }
}

/// `count` times `step`, without the stray last digit that 3 * 0.1 has.
pub(super) fn multiple(count: f64, step: f64) -> f64 {
    if (1e-15..1.0).contains(&step) { count / (1.0 / step).round() + 0.0 } else { count * step + 0.0 }
}

/// The smallest of 1, 2 or 5 times a power of ten that cuts a range into at most `intervals` parts, after the
/// range has been widened to multiples of it if `widen` is set.
pub(super) fn tick_step(low: f64, high: f64, intervals: usize, widen: bool) -> f64 {
    let intervals = intervals.max(1) as f64;
    let power = 10_f64.powi(((high - low) / intervals).log10().floor().clamp(-305.0, 305.0) as i32);
    let parts = |step: f64| match widen {
        true => (high / step - 1e-9).ceil() - (low / step + 1e-9).floor(),
        false => ((high - low) / step - 1e-9).ceil(),
    };
    [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| parts(step) <= intervals)
        .unwrap_or(20.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(values: &[f64], log: bool) -> [f64; 2] {
        let mut span = Span::new(log);
        span.add_all(values);
        Scale::fit(&Axis { log, ..Axis::default() }, span, 10).limits()
    }

    #[test]
    fn automatic_limits_are_round() {
        assert_eq!(limits(&[1.0, 10.0], false), [1.0, 10.0]);
        assert_eq!(limits(&[1.0, 12.0], false), [0.0, 12.0]);
        assert_eq!(limits(&[0.0, std::f64::consts::TAU], false), [0.0, 7.0]);
        assert_eq!(limits(&[0.31, 0.69], false), [0.3, 0.7]);
        assert_eq!(limits(&[5.0], false), [4.0, 6.0]);
        assert_eq!(limits(&[f64::NAN, f64::INFINITY], false), [0.0, 1.0]);
        assert_eq!(limits(&[0.0, 0.02, 30.0], true), [0.01, 100.0]);
    }

    #[test]
    fn extreme_data_keep_a_finite_range() {
        for values in [[f64::MIN, f64::MAX], [f64::MAX; 2], [1e-320, 2e-320], [1.0, 1.0 + f64::EPSILON]] {
            let [low, high] = limits(&values, false);
            assert!(low < high && (high - low).is_finite(), "{values:?} gave {low} to {high}");
        }
    }
}
