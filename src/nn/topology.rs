//! Where the neurons of a map sit, and how far apart they are.

use super::Weighting;
use super::named::named;
use crate::diag::Result;
use crate::numeric::{Matrix, Random, View, filled, zeros};
use std::collections::VecDeque;

named! {
    Topology "topology function" { Grid = "gridtop", Hex = "hextop", Random = "randtop", Triangle = "tritop" }
}

named! {
    Distance "distance function" { Euclidean = "dist", Manhattan = "mandist", Box = "boxdist", Links = "linkdist" }
}

impl Topology {
    /// One column for each neuron, the first coordinate running fastest.
    pub fn positions(self, dimensions: &[usize], random: &mut Random) -> Result<Matrix> {
        let count = dimensions.iter().fold(1usize, |count, &size| count.saturating_mul(size));
        let mut positions = zeros(dimensions.len(), count)?;
        for (neuron, position) in positions.as_mut_slice().chunks_mut(dimensions.len().max(1)).enumerate() {
            let mut rest = neuron;
            for (axis, &size) in dimensions.iter().enumerate() {
                let index = rest % size;
                rest /= size;
                position[axis] = index as f64;
                if self != Self::Grid && axis > 0 {
                    self.stack(&mut position[..=axis], index, neuron % dimensions[0]);
                }
            }
            if self == Self::Random {
                position.iter_mut().for_each(|x| *x += 0.4 * (random.uniform() - 0.5));
            }
        }
        Ok(positions)
    }

    /// Lays sheet `index` of the last axis on those before it.
    fn stack(self, position: &mut [f64], index: usize, along: usize) {
        let axis = position.len() - 1;
        if self == Self::Triangle {
            // A honeycomb: each neuron has three neighbours.
            if axis == 1 {
                position[0] *= 0.75f64.sqrt();
                position[1] = 1.5 * index as f64 + 0.5 * ((index + along) % 2) as f64;
            }
            return;
        }
        // Close packing: every second sheet sits over the centres of the simplices below.
        let height = |axis: usize| ((axis + 2) as f64 / (2 * axis + 2) as f64).sqrt();
        position[axis] *= height(axis);
        if index % 2 == 1 {
            (0..axis).for_each(|lower| position[lower] += height(lower) / (lower + 2) as f64);
        }
    }
}

impl Distance {
    /// Between every two columns of `positions`.
    pub fn between(self, positions: View) -> Result<Matrix> {
        let weighting = match self {
            Self::Manhattan => Weighting::Mandist,
            Self::Box => Weighting::Boxdist,
            Self::Euclidean | Self::Links => Weighting::Dist,
        };
        let distances = weighting.of(positions.t(), positions)?;
        if self == Self::Links { hops(&distances) } else { Ok(distances) }
    }
}

/// The fewest steps of length 1 or less between neurons; their number where there is no path.
fn hops(distances: &Matrix) -> Result<Matrix> {
    let count = distances.nrows();
    let neighbours: Vec<Vec<usize>> =
        (0..count).map(|i| (0..count).filter(|&j| distances[(j, i)] <= 1.00001).collect()).collect();
    let unreached = count as f64;
    let mut hops = filled(distances.len(), unreached)?;
    for (start, hops) in hops.chunks_mut(count.max(1)).enumerate() {
        hops[start] = 0.0;
        let mut queue = VecDeque::from([start]);
        while let Some(neuron) = queue.pop_front() {
            for &next in &neighbours[neuron] {
                if hops[next] == unreached {
                    hops[next] = hops[neuron] + 1.0;
                    queue.push_back(next);
                }
            }
        }
    }
    Ok(Matrix::from_vec(count, count, hops))
}
