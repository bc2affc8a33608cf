//! Every numeric kernel, once: products, factorisations, vector functions and random streams.
//!
//! Matrices are column-major. Threads start only for large work, and never change a result.

mod cholesky;
pub mod complex;
mod lu;
mod memory;
mod old_normal;
mod product;
mod qr;
mod random;
mod solve;
mod spectral;
#[cfg(test)]
mod tests;
pub mod vector;
mod view;

pub use cholesky::{cholesky, cholesky_in_place, cholesky_solve, inverse_trace};
pub use lu::{Lu, determinant, inverse};
pub use memory::{ARRAY_LIMIT, filled, reserve, zeros};
pub use product::{add_gram, is_tiny_product, multiply, multiply_add, product};
pub use qr::{Qr, qr};
pub use random::Random;
pub use solve::{Solution, Trouble, basic_solution, solve};
pub use spectral::{Eigen, Svd, eigen, pseudo_inverse, rank, singular_values, svd, symmetric_eigen};
pub use view::View;

pub type Matrix = nalgebra::DMatrix<f64>;

/// The gap from `x` to the next larger double: MATLAB's `eps(x)`.
pub fn spacing(x: f64) -> f64 {
    x.abs().next_up() - x.abs()
}

/// How to run a factorisation of about `work` multiplications.
fn parallelism(work: usize) -> faer::Par {
    // The number of pieces is fixed, so that the order of additions is the same on any number of cores.
    if work < 1 << 25 { faer::Par::Seq } else { faer::Par::rayon(4) }
}

/// faer's ready-made decompositions read a global setting, which by default starts threads for any size.
fn without_threads<T>(decompose: impl FnOnce() -> T) -> T {
    faer::set_global_parallelism(faer::Par::Seq);
    decompose()
}

fn from_faer<T: nalgebra::Scalar + Copy>(matrix: faer::MatRef<T>) -> nalgebra::DMatrix<T> {
    nalgebra::DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)])
}

fn as_faer_mut(matrix: &mut Matrix) -> faer::MatMut<'_, f64> {
    let (rows, cols) = matrix.shape();
    faer::MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, cols)
}
