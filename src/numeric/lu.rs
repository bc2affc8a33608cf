//! LU factorisation with row pivoting, and what follows from it.

use super::library::{as_faer_mut, factorise};
use super::{Matrix, Trouble, View};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::lu::partial_pivoting::{factor, inverse};
use faer::linalg::triangular_solve as triangular;

/// The order from which faer's blocked algorithm is quicker than nalgebra's.
const BLOCKED: usize = 24;

/// `a(order, :) = lower * upper`.
pub struct Lu {
    packed: Matrix,
    /// The row of `a` that each row of the factors came from.
    pub order: Vec<usize>,
    /// The largest column sum of magnitudes of `a`.
    norm: f64,
}

impl Lu {
    pub fn new(a: View) -> Self {
        let mut packed = a.to_matrix();
        let norm = packed.as_slice().chunks(a.rows().max(1)).map(magnitude).fold(0.0, f64::max);
        let mut order: Vec<usize> = (0..a.rows()).collect();
        let steps = a.rows().min(a.cols());
        if steps >= BLOCKED {
            let (mut forward, mut backward) = (order.clone(), order.clone());
            factorise(packed.len() * steps / 3, |par| {
                let needed = factor::lu_in_place_scratch::<usize, f64>(a.rows(), a.cols(), par, Default::default());
                let mut scratch = MemBuffer::new(needed);
                let stack = MemStack::new(&mut scratch);
                factor::lu_in_place(
                    as_faer_mut(&mut packed),
                    &mut forward,
                    &mut backward,
                    par,
                    stack,
                    Default::default(),
                );
            });
            // faer divides by a zero pivot, where nalgebra steps over it as LAPACK does.
            if (0..steps).all(|i| packed[(i, i)] != 0.0) {
                return Self { packed, order: forward, norm };
            }
            packed = a.to_matrix();
        }
        if steps > 0 {
            let factors = packed.lu();
            factors.p().permute_rows(&mut nalgebra::DVectorViewMut::from_slice(&mut order, a.rows()));
            packed = factors.lu_internal().clone();
        }
        Self { packed, order, norm }
    }

    fn steps(&self) -> usize {
        self.packed.nrows().min(self.packed.ncols())
    }

    pub fn lower(&self) -> Matrix {
        let element = |i, j| if i > j { self.packed[(i, j)] } else { f64::from(i == j) };
        Matrix::from_fn(self.packed.nrows(), self.steps(), element)
    }

    pub fn upper(&self) -> Matrix {
        Matrix::from_fn(self.steps(), self.packed.ncols(), |i, j| if i <= j { self.packed[(i, j)] } else { 0.0 })
    }

    /// `a \ b`, for a square `a`.
    pub fn solve(&self, b: View) -> Matrix {
        let mut x = Matrix::from_fn(b.rows(), b.cols(), |i, j| b.get(self.order[i], j));
        if self.steps() < BLOCKED {
            // Dividing, where faer multiplies by a reciprocal, keeps whole-number answers whole.
            self.packed.solve_lower_triangular_with_diag_unchecked_mut(&mut x, 1.0);
            self.packed.solve_upper_triangular_unchecked_mut(&mut x);
        } else {
            let factors = View::from(&self.packed).as_faer();
            factorise(self.packed.len() * b.cols(), |par| {
                triangular::solve_unit_lower_triangular_in_place(factors, as_faer_mut(&mut x), par);
                triangular::solve_upper_triangular_in_place(factors, as_faer_mut(&mut x), par);
            });
        }
        x
    }

    fn inverse(&self) -> Matrix {
        let (n, factors) = (self.steps(), View::from(&self.packed).as_faer());
        let (mut result, mut backward) = (Matrix::zeros(n, n), vec![0; n]);
        self.order.iter().enumerate().for_each(|(at, &row)| backward[row] = at);
        factorise(n * n * n / 2, |par| {
            let mut scratch = MemBuffer::new(inverse::inverse_scratch::<usize, f64>(n, par));
            let order = faer::perm::PermRef::new_checked(&self.order, &backward, n);
            inverse::inverse(as_faer_mut(&mut result), factors, factors, order, par, MemStack::new(&mut scratch));
        });
        result
    }

    /// `a' \ b`, for a column `b`.
    fn solve_transposed(&self, mut b: Matrix) -> Matrix {
        let factors = View::from(&self.packed).t().as_faer();
        factorise(0, |par| {
            triangular::solve_lower_triangular_in_place(factors, as_faer_mut(&mut b), par);
            triangular::solve_unit_upper_triangular_in_place(factors, as_faer_mut(&mut b), par);
        });
        let mut x = b.clone();
        self.order.iter().zip(&b).for_each(|(&row, &value)| x[row] = value);
        x
    }

    fn is_singular(&self) -> bool {
        (0..self.steps()).any(|i| self.packed[(i, i)] == 0.0)
    }

    /// The reciprocal condition number of a square `a` in the 1-norm, by Hager's estimate (1984).
    pub fn rcond(&self) -> f64 {
        let n = self.steps();
        if n == 0 || self.is_singular() {
            return if n == 0 { f64::INFINITY } else { 0.0 };
        }
        let mut probe = Matrix::from_element(n, 1, 1.0 / n as f64);
        let mut inverse_norm = 0.0;
        for _ in 0..5 {
            let image = self.solve((&probe).into());
            let length = magnitude(image.as_slice());
            if length <= inverse_norm {
                break;
            }
            inverse_norm = length;
            let slope = self.solve_transposed(image.map(f64::signum));
            probe.fill(0.0);
            probe[slope.column(0).iamax()] = 1.0;
        }
        1.0 / (self.norm * inverse_norm)
    }

    pub(super) fn trouble(&self) -> Option<Trouble> {
        if self.is_singular() {
            return Some(Trouble::Singular);
        }
        Some(self.rcond()).filter(|&rcond| rcond < f64::EPSILON).map(Trouble::IllConditioned)
    }
}

fn magnitude(values: &[f64]) -> f64 {
    values.iter().map(|x| x.abs()).sum()
}

/// The determinant of a square matrix.
pub fn determinant(a: View) -> f64 {
    let Lu { packed, mut order, .. } = Lu::new(a);
    let mut determinant: f64 = (0..a.rows()).map(|i| packed[(i, i)]).product();
    for i in 0..order.len() {
        while order[i] != i {
            let home = order[i];
            order.swap(i, home);
            determinant = -determinant;
        }
    }
    determinant + 0.0
}

/// The inverse of a square matrix. That of a singular one is all Inf, as in MATLAB.
pub fn inverse(a: View) -> (Matrix, Option<Trouble>) {
    let (factors, n) = (Lu::new(a), a.rows());
    match factors.trouble() {
        Some(Trouble::Singular) => (Matrix::from_element(n, n, f64::INFINITY), Some(Trouble::Singular)),
        trouble if n >= BLOCKED => (factors.inverse(), trouble),
        trouble => (factors.solve((&Matrix::identity(n, n)).into()), trouble),
    }
}
