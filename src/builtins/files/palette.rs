//! Reducing a picture to a few colours, as scripts do to make an animated GIF of their figures.

use super::pixels::fractions;
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Class, Value};
use rustc_hash::FxHashMap;

builtins! {
    /// A colour picture as positions, counted from 0, in a map of at most n colours or in a given map.
    ///
    /// Each pixel gets the nearest colour: there is no dithering.
    ///
    /// >> [A, map] = rgb2ind(cat(3, [1 0 1], [0 0 0], [0 1 0]), 256); disp(map(A(2) + 1, :))
    /// 0 0 1
    "[A, map] = rgb2ind(RGB, n)" | "A = rgb2ind(RGB, map, 'nodither')" => rgb2ind;
}

type Colour = [u8; 3];

fn rgb2ind(call: &mut Call) -> Result<Value> {
    call.given(2).map(|_| call.choice(2, &["nodither"])).transpose()?;
    let (planes, given) = (call.convert(0, fractions)?, call.matrix(1)?);
    let [rows @ (1..), cols @ (1..), 3] = planes.shape()[..] else {
        return Err(call.expected(0, "an M-by-N-by-3 colour picture"));
    };
    let colour = |row, col| [0, 1, 2].map(|plane| (planes.at(row, col + plane * cols) * 255.0).round() as u8);
    let mut counts = FxHashMap::default();
    (0..rows * cols).for_each(|at| *counts.entry(colour(at % rows, at / rows)).or_insert(0.0) += 1.0);
    let map: Vec<[f64; 3]> = match given[..] {
        [most] if (1.0..=256.0).contains(&most) => reduced(counts.clone().into_iter().collect(), most as usize),
        _ if given.cols() == 3 && (1..=256).contains(&given.rows()) => {
            (0..given.rows()).map(|row| [0, 1, 2].map(|col| given.at(row, col) * 255.0)).collect()
        }
        _ => return Err(call.expected(1, "a number of colours from 1 to 256, or a map of as many rows")),
    };
    let nearest = |colour: Colour| {
        let gap = |at: usize| (0..3).map(|part| (map[at][part] - f64::from(colour[part])).powi(2)).sum::<f64>();
        (0..map.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0) as f64
    };
    let positions: FxHashMap<_, _> = counts.into_keys().map(|colour| (colour, nearest(colour))).collect();
    Ok(Value::list(vec![
        Value::Typed(Class::UInt8, Array::from_fn(rows, cols, |row, col| positions[&colour(row, col)])?.into()),
        Array::from_fn(map.len(), 3, |row, col| map[row][col] / 255.0)?.into(),
    ]))
}

/// Colours with their counts, their mean, and their scatter about it in each channel.
struct Group {
    members: Vec<(Colour, f64)>,
    mean: [f64; 3],
    scatter: [f64; 3],
}

impl Group {
    fn new(members: Vec<(Colour, f64)>) -> Self {
        let sum = |part: usize, term: &dyn Fn(f64) -> f64| {
            members.iter().map(|(colour, count)| count * term(colour[part].into())).sum::<f64>()
        };
        let mean = [0, 1, 2].map(|part| sum(part, &|level| level) / sum(part, &|_| 1.0));
        let scatter = [0, 1, 2].map(|part| sum(part, &|level| (level - mean[part]).powi(2)));
        Self { members, mean, scatter }
    }
}

/// Splits the most scattered group at its mean, until there are `most` groups or each has one colour.
fn reduced(colours: Vec<(Colour, f64)>, most: usize) -> Vec<[f64; 3]> {
    let mut groups = vec![Group::new(colours)];
    while groups.len() < most {
        let widest = crate::nn::largest(groups.iter().flat_map(|group| group.scatter));
        let (at, part) = (widest / 3, widest % 3);
        let Group { members, mean, scatter } = &groups[at];
        if scatter[part] == 0.0 {
            break;
        }
        let (low, high) = members.iter().partition(|(colour, _)| f64::from(colour[part]) <= mean[part]);
        groups[at] = Group::new(low);
        groups.push(Group::new(high));
    }
    groups.iter().map(|group| group.mean.map(f64::round)).collect()
}
