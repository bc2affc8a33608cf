//! The state of a running loop.

use crate::value::Range;

#[derive(Clone, Copy, Default)]
pub struct Counter {
    pub start: f64,
    pub step: f64,
    pub count: f64,
    /// The number of the pass that is running.
    pub passes: f64,
    /// The last pass, or an earlier one after which the monitor is to be called.
    pub limit: f64,
    pub is_watched: bool,
}

impl Counter {
    /// For a loop that is in its first pass. One that is `watched` reports after that pass.
    #[inline(always)]
    pub fn over(range: Range, watched: bool) -> Self {
        let limit = if watched { 1.0 } else { range.count };
        Self { start: range.start, step: range.step, count: range.count, passes: 1.0, limit, is_watched: watched }
    }

    pub fn endless(watched: bool) -> Self {
        Self::over(Range::new(1.0, 1.0, f64::INFINITY), watched)
    }

    /// Whether another pass follows with nothing to do first.
    #[inline(always)]
    pub fn runs_on(&self) -> bool {
        self.passes < self.limit
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.passes >= self.count
    }

    /// Whether the loop is over, with nothing to report.
    #[inline(always)]
    pub fn ends_quietly(&self) -> bool {
        self.is_done() && !self.is_watched
    }

    pub fn report_after(&mut self, pass: f64) {
        self.limit = pass.min(self.count);
    }

    /// Starts the next pass, and gives its value.
    #[inline(always)]
    pub fn advance(&mut self) -> f64 {
        self.passes += 1.0;
        self.start + (self.passes - 1.0) * self.step
    }
}
