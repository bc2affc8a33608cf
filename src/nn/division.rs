//! Division of samples into training, validation and test sets.

use super::named::named;
use super::{Param, Params, Tunable, largest};
use crate::bail;
use crate::diag::Result;
use crate::numeric::{Random, reserve};

named! {
    DivideFn "division function" {
        Random = "dividerand", Block = "divideblock", Interleaved = "divideint", Indices = "divideind",
        AllTrain = "dividetrain",
    }
}

named! {
    /// What is shared out: whole samples, time steps, each sample of each step, or each target value.
    DivideMode "division mode" {
        Sample = "sample", Time = "time", SampleTime = "sampletime", Value = "value", All = "all", None = "none",
    }
}

const RATIOS: [&str; 3] = ["trainRatio", "valRatio", "testRatio"];
const INDICES: [&str; 3] = ["trainInd", "valInd", "testInd"];

/// The indices, from 0, of the training, validation and test sets.
pub type Division = [Vec<usize>; 3];

impl Tunable for DivideFn {
    fn defaults(self) -> Params {
        match self {
            Self::AllTrain => Params::default(),
            Self::Indices => {
                INDICES.iter().fold(Params::default(), |params, name| params.with(name, Param::List(vec![])))
            }
            _ => Params::of(&[(RATIOS[0], 0.7), (RATIOS[1], 0.15), (RATIOS[2], 0.15)]),
        }
    }
}

impl DivideFn {
    pub fn divide(self, params: &Params, count: usize, random: &mut Random) -> Result<Division> {
        reserve::<[usize; 3]>(count)?;
        if self == Self::AllTrain {
            return Ok([(0..count).collect(), Vec::new(), Vec::new()]);
        }
        if self == Self::Indices {
            return Ok([listed(params, 0, count)?, listed(params, 1, count)?, listed(params, 2, count)?]);
        }
        let ratios = [params.number(RATIOS[0])?, params.number(RATIOS[1])?, params.number(RATIOS[2])?];
        let total: f64 = ratios.iter().sum();
        if !(total > 0.0 && total.is_finite()) || ratios.iter().any(|&ratio| ratio < 0.0) {
            bail!("the ratios of a division cannot be negative or all zero, but they are {ratios:?}");
        }
        let share = |set: usize| (ratios[set] / total * count as f64).round() as usize;
        let (validation, test) = (share(1), share(2).min(count - share(1)));
        let sizes = [count - validation - test, validation, test];
        if self == Self::Interleaved {
            let mut sets = Division::default();
            for index in 0..count {
                let behind = |set: usize| (sizes[set] * (index + 1)) as f64 / count as f64 - sets[set].len() as f64;
                sets[largest((0..3).map(behind))].push(index);
            }
            return Ok(sets);
        }
        let mut order = if self == Self::Random { random.permutation(count) } else { (0..count).collect() }.into_iter();
        Ok(sizes.map(|size| {
            let mut set: Vec<usize> = order.by_ref().take(size).collect();
            set.sort_unstable();
            set
        }))
    }
}

/// Indices past the data are dropped, as MATLAB drops them.
fn listed(params: &Params, set: usize, count: usize) -> Result<Vec<usize>> {
    let indices = params.list(INDICES[set])?;
    if let Some(wrong) = indices.iter().find(|&&index| index < 1.0 || index.fract() != 0.0) {
        bail!("{} must hold positive whole numbers, but it has {wrong}", INDICES[set]);
    }
    Ok(indices.iter().map(|&index| index as usize - 1).filter(|&index| index < count).collect())
}
