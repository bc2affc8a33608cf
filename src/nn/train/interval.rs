//! Line searches that first enclose a minimum, then narrow the interval around it to a tolerance.

use super::line_search::{Sample, TRIALS, cubic_minimum};

/// The smaller part of the golden section.
const GOLDEN: f64 = 0.381_966_011_250_105;

/// Two ends, and the lowest sample so far, which lies between them or is the near end.
pub struct Interval {
    near: Sample,
    best: Sample,
    far: Sample,
}

impl Interval {
    /// Doubles the step until the performance rises (Hagan et al., *Neural Network Design*, chapter 12).
    /// There is no interval if it still falls at the farthest step.
    pub fn locate(start: Sample, first: f64, farthest: f64, sample: &mut impl FnMut(f64) -> Sample) -> Option<Self> {
        let (mut near, mut best, mut step) = (start, start, first.min(farthest));
        for _ in 0..TRIALS {
            let far = sample(step);
            if far.f >= best.f || far.f.is_nan() {
                return Some(Self { near, best, far });
            } else if step >= farthest {
                break;
            }
            (near, best, step) = (best, far, farthest.min(2.0 * step));
        }
        None
    }

    /// Golden section search, which uses no slopes.
    pub fn golden(self, tolerance: f64, sample: &mut impl FnMut(f64) -> Sample) {
        self.narrow(tolerance, sample, Self::golden_step);
    }

    /// Brent (1973): the lowest point of a parabola while its moves keep halving, and else a golden section.
    pub fn brent(self, tolerance: f64, sample: &mut impl FnMut(f64) -> Sample) {
        let mut moves = [f64::INFINITY; 2];
        self.narrow(tolerance, sample, |interval| {
            let trusted = |step: &f64| (step - interval.best.step).abs() < 0.5 * moves[0];
            let step = interval.inside(interval.parabola_minimum(), tolerance).filter(trusted);
            let step = step.unwrap_or_else(|| interval.golden_step());
            moves = [moves[1], (step - interval.best.step).abs()];
            step
        });
    }

    /// Scales (1985): on the downhill side, the minimum of a cubic if the last step halved the interval, and else
    /// a bisection.
    pub fn hybrid(self, tolerance: f64, sample: &mut impl FnMut(f64) -> Sample) {
        let mut last_width = f64::INFINITY;
        self.narrow(tolerance, sample, |interval| {
            let end = if interval.best.slope < 0.0 { interval.far } else { interval.near };
            let width = (end.step - interval.best.step).abs();
            let halved = width <= 0.5 * std::mem::replace(&mut last_width, width);
            let step = interval.inside(cubic_minimum(interval.best, end), tolerance).filter(|_| halved);
            step.unwrap_or(f64::midpoint(interval.best.step, end.step))
        });
    }

    /// Samples where `choose` says. It goes on below the tolerance for as long as nothing is lower than the start.
    fn narrow(mut self, tolerance: f64, sample: &mut impl FnMut(f64) -> Sample, mut choose: impl FnMut(&Self) -> f64) {
        for _ in 0..TRIALS {
            let step = choose(&self);
            let resolved =
                self.far.step - self.near.step <= tolerance || (step - self.best.step).abs() < tolerance / 4.0;
            if resolved && self.best.step > 0.0 {
                return;
            }
            let new = sample(step);
            match (new.f < self.best.f, step > self.best.step) {
                (true, true) => (self.near, self.best) = (self.best, new),
                (true, false) => (self.far, self.best) = (self.best, new),
                (false, true) => self.far = new,
                (false, false) => self.near = new,
            }
        }
    }

    fn golden_step(&self) -> f64 {
        let (behind, ahead) = (self.near.step - self.best.step, self.far.step - self.best.step);
        self.best.step + GOLDEN * if ahead > -behind { ahead } else { behind }
    }

    fn parabola_minimum(&self) -> f64 {
        let [(a, fa), (b, fb)] = [self.near, self.far].map(|end| (end.step - self.best.step, end.f - self.best.f));
        self.best.step + 0.5 * (a * a * fb - b * b * fa) / (a * fb - b * fa)
    }

    /// The step, unless it is NaN, outside, or too near an end to tell anything new.
    fn inside(&self, step: f64, tolerance: f64) -> Option<f64> {
        (step > self.near.step + tolerance / 4.0 && step < self.far.step - tolerance / 4.0).then_some(step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lowest step that a method finds on exp(x) - 3x, whose minimum is at ln 3, and the samples it takes.
    fn search(narrow: impl Fn(Interval, &mut dyn FnMut(f64) -> Sample)) -> (f64, usize) {
        let at = |step: f64| Sample { step, f: step.exp() - 3.0 * step, slope: step.exp() - 3.0 };
        let (interval, mut samples) = (Interval::locate(at(0.0), 0.01, 100.0, &mut { at }).unwrap(), Vec::new());
        narrow(interval, &mut |step| {
            samples.push(at(step));
            at(step)
        });
        (samples.iter().min_by(|a, b| a.f.total_cmp(&b.f)).unwrap().step, samples.len())
    }

    #[test]
    fn each_method_finds_the_minimum_and_interpolation_saves_samples() {
        let golden = search(|interval, mut sample| interval.golden(1e-5, &mut sample));
        let brent = search(|interval, mut sample| interval.brent(1e-5, &mut sample));
        let hybrid = search(|interval, mut sample| interval.hybrid(1e-5, &mut sample));
        for (step, _) in [golden, brent, hybrid] {
            assert!((step - 3f64.ln()).abs() < 2e-5, "{step}");
        }
        assert!(hybrid.1 < brent.1 && brent.1 < golden.1, "{golden:?} {brent:?} {hybrid:?}");
    }
}
