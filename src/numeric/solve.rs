//! Linear systems, as MATLAB's `\` solves them.

use super::qr::{Reflections, triangular_factor};
use super::{Lu, Matrix, View, filled, spacing, vector, zeros};
use crate::bail;
use crate::diag::Result;

pub struct Solution {
    /// `a.cols()` by `b.cols()`, column by column.
    pub x: Vec<f64>,
    pub trouble: Option<Trouble>,
}

/// What MATLAB would warn of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Singular,
    /// With the reciprocal condition number.
    IllConditioned(f64),
    /// With the rank.
    RankDeficient(usize),
}

/// `a \ b`: by LU if `a` is square, otherwise the basic least-squares solution.
pub fn solve(a: View, b: View) -> Result<Solution> {
    if a.rows() != a.cols() || a.rows() != b.rows() || a.rows() == 0 {
        return basic_solution(a, b);
    }
    let factors = Lu::new(a);
    Ok(Solution { x: factors.solve(b).data.into(), trouble: factors.trouble() })
}

/// The least-squares solution with at most rank(a) non-zero unknowns, from QR with column pivoting.
pub fn basic_solution(a: View, b: View) -> Result<Solution> {
    let (rows, unknowns) = (a.rows(), a.cols());
    if rows != b.rows() {
        bail!("cannot solve a system of {rows} equations with {} right-hand values", b.rows());
    }
    let finite = a.is_finite();
    let mut x = filled(unknowns.saturating_mul(b.cols()), if finite { 0.0 } else { f64::NAN })?;
    if x.is_empty() || rows == 0 || !finite {
        return Ok(Solution { x, trouble: None });
    }
    let (a, mut b) = shortened(a, b)?;
    let factors = Reflections::new(a, true);
    let (r, height) = (&factors.packed, b.nrows());
    let tolerance = rows.max(unknowns) as f64 * spacing(r[0]);
    let rank = (0..factors.scales.len()).take_while(|&k| r[(k, k)].abs() > tolerance).count();
    for (column, x) in b.as_mut_slice().chunks_mut(height).zip(x.chunks_mut(unknowns)) {
        (0..rank).for_each(|step| factors.reflect(step, column));
        for k in (0..rank).rev() {
            let unknown = column[k] / r[(k, k)];
            vector::add_scaled(&mut column[..k], -unknown, &r.as_slice()[k * height..]);
            x[factors.order[k]] = unknown;
        }
    }
    Ok(Solution { x, trouble: (rank < rows.min(unknowns)).then_some(Trouble::RankDeficient(rank)) })
}

/// A system with the same solutions. Pivoting cannot work in blocks, so a large tall one is made square without it.
fn shortened(a: View, b: View) -> Result<(Matrix, Matrix)> {
    let (unknowns, width) = (a.cols(), a.cols() + b.cols());
    if unknowns < 48 || a.rows() < 2 * width || b.cols() > unknowns || !b.is_finite() {
        return Ok((a.to_matrix(), b.to_matrix()));
    }
    let mut joined = zeros(a.rows(), width)?;
    let (mut left, mut right) = super::library::as_faer_mut(&mut joined).split_at_col_mut(unknowns);
    left.copy_from(a.as_faer());
    right.copy_from(b.as_faer());
    let r = triangular_factor(joined);
    Ok((r.columns(0, unknowns).into(), r.columns(unknowns, b.cols()).into()))
}
