//! One set of a split, cut into blocks for the engine.

use super::Split;
use crate::bail;
use crate::diag::Result;
use crate::nn::engine::{Batch, Batches, Grouping, Lane, Plan};
use crate::nn::{Data, Loss};
use std::ops::Range;

/// How a set is cut into blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    /// Whatever is quickest.
    Efficient,
    /// One sample in each; each time step apart, unless the network has memory.
    Single,
    /// One whole sequence in each.
    Sequences,
    /// One block of all the sequences.
    Whole,
}

type Loader<'a> = Box<dyn Fn(&mut Batches, &[Lane], Grouping) -> Result<()> + Sync + 'a>;

pub struct Set<'a> {
    /// The number of targets that count.
    pub terms: usize,
    lanes: Vec<Lane>,
    grouping: Grouping,
    source: Source<'a>,
}

enum Source<'a> {
    Held(Batches),
    /// Each block is rearranged from the data whenever it is visited.
    Streamed(Loader<'a>),
}

impl<'a> Set<'a> {
    /// A set of more than `most_held` numbers is not kept in its rearranged form, unless it is of sequences.
    pub fn load(
        plan: &'a Plan,
        loss: Loss,
        data: &'a Data,
        (split, set): (&Split, usize),
        blocks: Blocks,
        most_held: usize,
    ) -> Result<Self> {
        let (mut lanes, inputs) = (split.columns(set), &data.inputs);
        let in_order = inputs.steps > 1 && (plan.memory > 0 || matches!(blocks, Blocks::Sequences | Blocks::Whole));
        if in_order {
            lanes.iter_mut().for_each(|lane| *lane %= inputs.samples);
            lanes.sort_unstable();
            lanes.dedup();
        }
        let steps = if in_order { inputs.steps } else { 1 };
        let grouping = |count: usize| match blocks {
            Blocks::Efficient => {
                // An even number of blocks shares out evenly.
                let blocks = count.div_ceil(plan.block_lanes(steps));
                let even = count.div_ceil(if blocks > 1 { blocks.next_multiple_of(2) } else { 1 });
                Grouping { lanes: if even < 16 { even.max(1) } else { even.next_multiple_of(8) }, steps }
            }
            Blocks::Whole => Grouping { lanes: count.max(1), steps },
            _ => Grouping { lanes: 1, steps },
        };
        let (row_weights, belongs) = (plan.network.row_weights(loss), split.membership(set));
        let load: Loader = Box::new(move |batches, lanes, grouping| {
            batches.load(plan, data, lanes, grouping)?;
            let Some(targets) = &data.targets else { return Ok(()) };
            batches.load_targets(targets, lanes, |row, column| {
                let weight = data.error_weights.as_ref().map_or(1.0, |weights| weights.column(column)[row]);
                (belongs(row, column) && !weight.is_nan()).then(|| row_weights[row] * weight)
            });
            Ok(())
        });

        let is_held = in_order || lanes.len().saturating_mul(plan.feed_rows + plan.output_rows) <= most_held;
        let mut batches = Batches::default();
        // The number of terms, unless an input is unknown.
        let survey = |lanes: &[Lane], batches: &mut Batches| {
            let mut terms = Some(0);
            for piece in lanes.chunks(if is_held { usize::MAX } else { plan.block_lanes(1) }) {
                load(batches, piece, grouping(lanes.len()))?;
                terms = terms.filter(|_| !batches.has_unknown_inputs()).map(|terms| terms + batches.terms);
            }
            Result::Ok(terms)
        };
        let mut terms = survey(&lanes, &mut batches)?;
        if terms.is_none() {
            if in_order || blocks == Blocks::Whole {
                bail!("the inputs contain NaN, which would spoil every later step: fill in the missing values first");
            }
            // Such a sample has a NaN error, and those are left out of the performance.
            lanes.retain(|&lane| plan.is_complete(data, lane, &mut batches).unwrap_or(false));
            terms = survey(&lanes, &mut batches)?;
        }
        let source = if is_held { Source::Held(batches) } else { Source::Streamed(load) };
        Ok(Self { terms: terms.unwrap_or(0), grouping: grouping(lanes.len()), lanes, source })
    }

    /// The number of blocks.
    pub fn len(&self) -> usize {
        self.lanes.len().div_ceil(self.grouping.lanes)
    }

    /// The number of lanes times their steps.
    pub fn columns(&self) -> usize {
        self.lanes.len() * self.grouping.steps
    }

    /// The lanes and steps of the largest block.
    pub fn block_size(&self) -> (usize, usize) {
        (self.grouping.lanes.min(self.lanes.len()), self.grouping.steps)
    }

    pub fn first_held(&self) -> Option<Batch<'_>> {
        let Source::Held(batches) = &self.source else { return None };
        (!self.lanes.is_empty()).then(|| batches.get(0))
    }

    #[inline]
    pub fn visit(&self, blocks: Range<usize>, mut visit: impl FnMut(&Batch)) {
        match &self.source {
            Source::Held(batches) => blocks.for_each(|block| visit(&batches.get(block))),
            Source::Streamed(load) => {
                let mut batches = Batches::default();
                for lanes in self.lanes.chunks(self.grouping.lanes).take(blocks.end).skip(blocks.start) {
                    load(&mut batches, lanes, self.grouping).expect("a block has been loaded before");
                    visit(&batches.get(0));
                }
            }
        }
    }

    pub fn visit_all(&self, visit: impl FnMut(&Batch)) {
        self.visit(0..self.len(), visit);
    }
}
