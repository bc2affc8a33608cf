//! Reading targets and outputs as classes.

use crate::engine::watch::Samples;
use crate::nn::{Network, Transfer, largest};

const MOST_CLASSES: usize = 32;

pub enum Classes {
    /// Each distinct target is a class, and an output belongs to the nearest. `is_exact` outputs are those of
    /// step neurons, which may match no target at all.
    Targets { patterns: Vec<Vec<f64>>, is_exact: bool },
    /// There are no targets, and the largest output wins.
    Winners,
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y) * (x - y)).sum()
}

impl Classes {
    /// `None` if the targets are quantities to be fitted.
    pub fn of(network: &Network, samples: Option<&Samples>) -> Option<Self> {
        let transfer = network.layers.last()?.transfer;
        let is_exact = matches!(transfer, Transfer::Hardlim | Transfer::Hardlims);
        let Some(targets) = samples.map(|samples| &samples.targets).filter(|targets| targets.nrows() > 0) else {
            let (rows, [low, high]) = (network.output_rows(), transfer.output_range());
            let pattern = |code: usize| (0..rows).map(|row| if code >> row & 1 == 1 { high } else { low }).collect();
            return match transfer {
                Transfer::Compet => Some(Self::Winners),
                _ => (is_exact && rows <= 4)
                    .then(|| Self::Targets { patterns: (0..1 << rows).map(pattern).collect(), is_exact }),
            };
        };
        let mut patterns: Vec<Vec<f64>> =
            targets.column_iter().map(|column| column.iter().copied().collect()).collect();
        patterns.retain(|pattern| pattern.iter().all(|x| x.is_finite()));
        // Compared from the last row, one-of-n codes come out in the order of their classes.
        patterns.sort_by(|a, b| a.iter().rev().partial_cmp(b.iter().rev()).unwrap_or(std::cmp::Ordering::Equal));
        patterns.dedup();
        let is_coded = patterns.iter().flatten().all(|x| x.fract() == 0.0) && patterns.len() * 2 <= targets.ncols();
        let are_few =
            (1..=MOST_CLASSES).contains(&patterns.len()) && (patterns.len() <= 2 || is_coded || transfer.is_step());
        are_few.then_some(Self::Targets { patterns, is_exact })
    }

    pub fn class_of(&self, output: &[f64]) -> Option<usize> {
        let Self::Targets { patterns, is_exact } = self else { return Some(largest(output.iter().copied())) };
        let distances = patterns.iter().map(|pattern| squared_distance(pattern, output)).enumerate();
        let nearest = distances.filter(|(_, distance)| distance.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.filter(|&(_, distance)| !is_exact || distance == 0.0).map(|(class, _)| class)
    }

    /// The two inputs whose variance is most explained by the class, in their order.
    pub fn most_telling(&self, Samples { inputs, targets, .. }: &Samples) -> Option<[usize; 2]> {
        let classes: Vec<usize> =
            targets.column_iter().map(|target| self.class_of(target.as_slice()).unwrap_or(0)).collect();
        let share = |row: usize| {
            let (values, mut sums) = (inputs.row(row), [(0.0, 0.0); MOST_CLASSES]);
            let mean = values.mean();
            values
                .iter()
                .zip(&classes)
                .for_each(|(x, &class)| sums[class] = (sums[class].0 + x - mean, sums[class].1 + 1.0));
            let between: f64 =
                sums.iter().filter(|(_, count)| *count > 0.0).map(|(sum, count)| sum * sum / count).sum();
            (between / values.variance()).max(0.0)
        };
        let mut ranked: Vec<(f64, usize)> = (0..inputs.nrows()).map(|row| (share(row), row)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [(_, first), (_, second), ..] = ranked[..] else { return None };
        Some([first.min(second), first.max(second)])
    }

    pub fn patterns(&self) -> &[Vec<f64>] {
        if let Self::Targets { patterns, .. } = self { patterns } else { &[] }
    }

    /// How much nearer an output is to a class than to any other. It is 0 on the boundary, and varies smoothly there.
    pub fn lead(&self, output: &[f64], class: usize) -> f64 {
        let distances = || self.patterns().iter().map(|pattern| squared_distance(pattern, output)).enumerate();
        let nearest = |is_own: bool| {
            distances().filter(|(at, _)| (*at == class) == is_own).map(|(_, d)| d).fold(f64::INFINITY, f64::min)
        };
        nearest(false) - nearest(true)
    }
}
