//! Linear algebra.

use crate::diag::Result;
use crate::interp::{Call, Kernel};
use crate::numeric::{self, Lu, Matrix, vector};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::{Array, Complex64, Value, ops};
use crate::{bail, builtins};
use std::rc::Rc;

builtins! {
    /// The inverse of a square matrix. To solve A*x = b, `A \ b` is faster and more accurate.
    ///
    /// >> disp(inv([2 0; 0 4]))
    /// 0.5000 0
    /// 0 0.2500
    "B = inv(A)" => |call| {
        if let Value::Complex(_) = call.args[0] {
            return ops::apply(BinaryOp::MatrixPower, call.take(0)?, (-1.0).into());
        }
        let (inverse, trouble) = numeric::inverse(square(call)?.view());
        call.interp.warn_of(trouble);
        let inverse = Array::matrix(inverse.nrows(), inverse.ncols(), inverse.data.into());
        Ok(Value::of_class(call.args[0].typed_class(), inverse))
    };

    /// The pseudo-inverse, which gives the least-squares solution of smallest norm.
    ///
    /// >> disp(pinv([2 1])')
    /// 0.4000 0.2000
    "B = pinv(A)" | "B = pinv(A, tolerance)" => |call| {
        let (a, copies) = as_real(call)?;
        let inverse = numeric::pseudo_inverse(a.view(), tolerance(call)?)?;
        if copies == 1 {
            return Ok(value_of(inverse));
        }
        let (rows, cols) = (a.cols() / 2, a.rows() / 2);
        Ok(Array::from_fn(rows, cols, |row, col| Complex64::new(inverse[(row, col)], inverse[(rows + row, col)]))?.into())
    };

    /// The determinant.
    ///
    /// >> disp(det([2 1; 0 3]))
    /// 6
    "d = det(A)" => |call| Ok(match &call.args[0] {
        Value::Complex(a) if a.shape().as_matrix() == Some([a.rows(); 2]) => {
            nalgebra::DMatrix::from_column_slice(a.rows(), a.rows(), a).lu().determinant().into()
        }
        _ => numeric::determinant(square(call)?.view()).into(),
    });

    /// The sum of the diagonal.
    ///
    /// >> disp(trace([1 2; 3 4]))
    /// 5
    "t = trace(A)" => |call| match &call.args[0] {
        Value::Complex(a) if a.shape().as_matrix() == Some([a.rows(); 2]) => Ok(a.iter().step_by(a.rows() + 1).sum::<Complex64>().into()),
        _ => square(call).map(|a| a.iter().step_by(a.rows() + 1).fold(0.0, |sum, x| sum + x).into()),
    };

    /// The number of independent rows or columns.
    ///
    /// >> disp(rank([1 2; 2 4]))
    /// 1
    "k = rank(A)" | "k = rank(A, tolerance)" => |call| {
        let (a, copies) = as_real(call)?;
        Ok((numeric::rank(a.view(), tolerance(call)?)? / copies).into())
    };

    /// The length of a vector, or the norm of a matrix. p is 2 by default, or 1, Inf, 'fro' or for a vector any number.
    ///
    /// >> disp(norm([3 -4]))
    /// 5
    "n = norm(A)" | "n = norm(A, p)" => |call| norm(call).map(Value::Num), fast Kernel::Fold(length);

    /// The p-norm of each column, or along a dimension.
    ///
    /// >> disp(vecnorm([3 5; 4 12]))
    /// 5 13
    "N = vecnorm(A)" | "N = vecnorm(A, p, dim)" => |call| {
        let (a, p) = (call.real(0)?, call.scalar_or(1, 2.0)?);
        Ok(a.reduce(call.axis(2)?.unwrap_or(a.shape().first_long_axis()), |lane| vector_norm(lane, p))?.into())
    };

    /// The condition number, and an estimate of its reciprocal in the 1-norm.
    ///
    /// >> disp(cond([2 0; 0 8]))
    /// 4
    "c = cond(A)" | "c = cond(A, p)" | "c = rcond(A)" => |call| {
        if call.len() > 1 && !matches!(call.args[1], Value::Num(2.0)) {
            let size = norm(call)?;
            call.args[0] = value_of(numeric::inverse(square(call)?.view()).0);
            return Ok((size * norm(call)?).into());
        }
        if call.name == "rcond" {
            return Ok(Lu::new(square(call)?.view()).rcond().into());
        }
        let values = singular_values(call)?;
        Ok(values.first().zip(values.last()).map_or(0.0, |(largest, &least)| if least == 0.0 { f64::INFINITY } else { largest / least }).into())
    };

    /// The dot product of two vectors, or of matching columns.
    ///
    /// >> disp(dot([1 2 3], [4 5 6]))
    /// 32
    "d = dot(A, B)" | "d = dot(A, B, dim)" => |call| {
        let (a, mut b) = (call.take(0)?, call.take(1)?);
        if call.len() == 2 && a.shape().is_vector() && b.shape().is_vector() && a.len() == b.len() {
            if let (Value::Real(a), Value::Real(b)) = (&a, &b) {
                return Ok(vector::dot(a, b).into());
            }
            b = b.reshaped(a.shape())?;
        }
        if a.shape() != b.shape() {
            bail!("`dot` needs two arrays of one size, but they are {} and {}", a.shape(), b.shape());
        }
        let products = ops::apply(BinaryOp::Multiply, call.interp.call_builtin("conj", [a].into_iter().collect(), 1)?, b)?;
        call.interp.call_builtin("sum", [products].into_iter().chain(call.rest(2).iter().cloned()).collect(), 1)
    };

    /// The cross product of vectors of three elements.
    ///
    /// >> disp(cross([1 0 0], [0 1 0]))
    /// 0 0 1
    "C = cross(A, B)" | "C = cross(A, B, dim)" => |call| {
        let (a, b) = (call.real(0)?, call.real(1)?);
        let is_paired = a.shape() == b.shape() || (a.len() == 3 && b.len() == 3);
        let axis = call.axis(2)?.or(a.shape().iter().position(|&extent| extent == 3));
        let Some(axis) = axis.filter(|&axis| is_paired && a.shape().extent(axis) == 3) else {
            bail!("`cross` needs vectors of 3 elements, but the sizes are {} and {}", a.shape(), b.shape());
        };
        let stride = a.shape().split_at_axis(axis).0;
        let turned = |at: usize, by: usize| at + (at / stride + by) % 3 * stride - at / stride % 3 * stride;
        let product = |at| a[turned(at, 1)] * b[turned(at, 2)] - a[turned(at, 2)] * b[turned(at, 1)];
        Ok(Array::collect(a.shape().clone(), (0..a.len()).map(product))?.into())
    };

    /// Eigenvalues, or eigenvectors and the diagonal matrix of eigenvalues. Those of a symmetric matrix rise.
    /// With B, solves A*v = d*B*v.
    ///
    /// >> disp(eig([2 1; 1 2])')
    /// 1 3
    "d = eig(A)" | "[V, D] = eig(A)" | "[V, D] = eig(A, B)" => eig;

    /// Singular values, or the factors of A = U*S*V'. With 'econ' or 0, U and V have no more columns than needed.
    ///
    /// >> disp(svd([3 0; 0 -4])')
    /// 4 3
    "s = svd(A)" | "[U, S, V] = svd(A, 'econ')" => |call| {
        if call.outputs < 2 {
            return singular_values(call).map(Value::column);
        }
        let a = call.matrix(0)?;
        let parts = numeric::svd(a.view(), call.len() > 1 && (call.text_at(1).is_some() || a.rows() >= a.cols()))?;
        let values = Array::from_fn(parts.u.ncols(), parts.v.ncols(), |row, col| if row == col { parts.values[row] } else { 0.0 })?;
        Ok(Value::list(vec![value_of(parts.u), values.into(), value_of(parts.v)]))
    };

    /// An orthonormal basis of the vectors that A sends to zero, or of those that it can give.
    ///
    /// >> disp(abs(null([1 1]))')
    /// 0.7071 0.7071
    "Z = null(A)" | "Q = orth(A)" => |call| {
        let a = call.matrix(0)?;
        let (rank, parts) = (numeric::rank(a.view(), None)?, numeric::svd(a.view(), call.name == "orth")?);
        Ok(value_of(if call.name == "orth" { parts.u.columns_range(..rank).into() } else { parts.v.columns_range(rank..).into() }))
    };

    /// The upper triangle R with R'*R = A, or with 'lower' its transpose. A second output is 0 if A is positive definite.
    ///
    /// >> disp(chol([4 2; 2 10]))
    /// 2 1
    /// 0 3
    "[R, flag] = chol(A)" | "[L, flag] = chol(A, 'lower')" => chol;

    /// Triangular factors with L*U = P*A. With two outputs, L holds the row exchanges.
    ///
    /// >> [L, U, P] = lu([1 2; 4 4]); disp(U)
    /// 4 4
    /// 0 1
    "[L, U, P] = lu(A)" => lu;

    /// An orthogonal and a triangular factor, Q*R = A; or Q*R = A*P with a third output. With 'econ' or 0, the narrow ones.
    ///
    /// >> [Q, R] = qr([3; 4], 0); disp(abs(R))
    /// 5
    "[Q, R, P] = qr(A)" | "[Q, R, p] = qr(A, 'econ')" => qr;

    /// The solution of A*X = B.
    ///
    /// >> disp(linsolve([2 0; 0 4], [2; 8])')
    /// 1 2
    "X = linsolve(A, B)" => |call| call.interp.call_builtin("mldivide", std::mem::take(&mut call.args), 1);

    /// The matrix exponential.
    ///
    /// >> disp(expm([0 1; 0 0]))
    /// 1 1
    /// 0 1
    "E = expm(A)" => |call| {
        let a = square(call)?;
        if a.iter().any(|x| x.is_nan() || x.abs() > 1e15) {
            return Ok(a.map(|_| f64::NAN).into());
        }
        Ok(if a.is_empty() { Value::empty() } else { value_of(Matrix::from_column_slice(a.rows(), a.cols(), &a).exp()) })
    };

    /// The square root or the logarithm of a matrix that has a full set of eigenvectors.
    ///
    /// >> disp(sqrtm([4 0; 0 9]))
    /// 2 0
    /// 0 3
    "X = sqrtm(A)" | "X = logm(A)" => |call| {
        ops::by_eigenvalues(&square(call)?.into(), if call.name == "sqrtm" { Complex64::sqrt } else { Complex64::ln })
    };

    /// The reduced row echelon form, and its pivot columns.
    ///
    /// >> disp(rref([1 2 3; 2 4 7]))
    /// 1 2 0
    /// 0 0 1
    "[R, pivots] = rref(A)" => rref;

    /// Whether a matrix equals its transpose.
    ///
    /// >> disp(issymmetric([1 2; 2 1]))
    /// 1
    "tf = issymmetric(A)" => |call| Ok(is_symmetric(&*call.matrix(0)?).into());

    /// Whether a matrix is diagonal, upper triangular or lower triangular.
    ///
    /// >> disp(istriu([1 2; 0 3]))
    /// 1
    "tf = isdiag(A)" | "tf = istriu(A)" | "tf = istril(A)" => |call| {
        let a = call.matrix(0)?;
        let may_be_set = |row: usize, col: usize| row == col || call.name == if row < col { "istriu" } else { "istril" };
        Ok((0..a.len()).all(|at| a[at] == 0.0 || may_be_set(at % a.rows(), at / a.rows())).into())
    };
}

pub fn value_of(matrix: Matrix) -> Value {
    Value::matrix(matrix.nrows(), matrix.ncols(), matrix.data.into())
}

fn square(call: &Call) -> Result<Rc<Array<f64>>> {
    Some(call.matrix(0)?).filter(|a| a.rows() == a.cols()).ok_or_else(|| call.expected(0, "a square matrix"))
}

fn tolerance(call: &Call) -> Result<Option<f64>> {
    call.given(1).map(|_| call.scalar(1)).transpose()
}

fn is_symmetric(a: &Array<f64>) -> bool {
    a.rows() == a.cols() && (0..a.cols()).all(|col| (0..col).all(|row| a.at(row, col) == a.at(col, row)))
}

fn largest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, |most, x| if x > most || x.is_nan() { x } else { most })
}

/// The Euclidean length, also where the squares would overflow or vanish.
fn length(numbers: &[f64]) -> f64 {
    let plain = vector::norm(numbers);
    if (1e-140..1e140).contains(&plain) {
        return plain;
    }
    let scale = largest(numbers.iter().map(|x| x.abs()));
    if scale == 0.0 || !scale.is_finite() {
        scale
    } else {
        scale * numbers.iter().map(|x| (x / scale).powi(2)).sum::<f64>().sqrt()
    }
}

pub fn vector_norm(numbers: &[f64], p: f64) -> f64 {
    let sizes = numbers.iter().map(|x| x.abs());
    match p {
        2.0 => length(numbers),
        1.0 => sizes.fold(0.0, |sum, x| sum + x),
        f64::INFINITY => largest(sizes),
        f64::NEG_INFINITY => sizes.fold(f64::INFINITY, f64::min),
        _ => sizes.map(|x| x.powf(p)).sum::<f64>().powf(p.recip()),
    }
}

fn norm(call: &mut Call) -> Result<f64> {
    let word = call.text_at(1).map(|_| call.choice(1, &["fro", "inf"])).transpose()?;
    let p = word.map_or_else(|| call.scalar_or(1, 2.0), |word| Ok(if word == "fro" { 2.0 } else { f64::INFINITY }))?;
    let as_vector = call.args[0].shape().is_vector() || call.args[0].is_empty() || word == Some("fro");
    let a = match &call.args[0] {
        Value::Complex(_) if !as_vector && p == 2.0 => as_real(call)?.0,
        Value::Complex(numbers) => numbers.map(|z| z.norm()).into(),
        _ => call.matrix(0)?,
    };
    match p {
        _ if as_vector => Ok(vector_norm(&a, p)),
        2.0 if a.iter().all(|x| x.is_finite()) => Ok(numeric::singular_values(a.view())?[0]),
        2.0 => Ok(length(&a)),
        1.0 | f64::INFINITY => {
            Ok(largest(a.reduce(usize::from(p > 1.0), |lane| vector_norm(lane, 1.0))?.iter().copied()))
        }
        _ => bail!("the norm of a matrix is 1, 2, Inf or 'fro', not {p}"),
    }
}

/// The eigenvalues as a column, and the eigenvectors.
pub(super) fn eigenpairs(a: &Array<f64>) -> Result<(Array<Complex64>, Value)> {
    if is_symmetric(a) {
        let pairs = numeric::symmetric_eigen(a.view())?;
        return Ok((Array::column(pairs.values.iter().map(|&x| x.into()).collect()), value_of(pairs.vectors)));
    }
    let pairs = numeric::eigen(a.view())?;
    Ok((Array::column(pairs.values), Array::<Complex64>::new(a.shape().clone(), pairs.vectors.data.into()).into()))
}

fn eig(call: &mut Call) -> Result<Value> {
    let (as_vector, as_matrix) = (call.take_flag("vector"), call.take_flag("matrix"));
    let mut a = square(call)?;
    if call.len() > 1 {
        a = ops::solve(&call.args[1], &a.into(), &mut None)?.real()?;
    }
    if a.rows() != a.cols() {
        return Err(call.expected(1, "a square matrix"));
    }
    let (values, vectors) = eigenpairs(&a)?;
    let values: Value = match as_matrix || (call.outputs > 1 && !as_vector) {
        true => Array::from_fn(a.rows(), a.rows(), |row, col| if row == col { values[row] } else { Complex64::ZERO })?
            .into(),
        false => values.into(),
    };
    Ok(if call.outputs > 1 { Value::list(vec![vectors, values]) } else { values })
}

fn rref(call: &mut Call) -> Result<Value> {
    let a = call.matrix(0)?;
    let mut a = Matrix::from_column_slice(a.rows(), a.cols(), &a);
    let tolerance = a.nrows().max(a.ncols()) as f64 * f64::EPSILON * largest(a.row_iter().map(|row| row.abs().sum()));
    let mut pivots = Vec::new();
    for col in 0..a.ncols() {
        let row = pivots.len();
        let Some(best) = (row..a.nrows()).rev().max_by(|&i, &j| a[(i, col)].abs().total_cmp(&a[(j, col)].abs())) else {
            break;
        };
        if a[(best, col)].abs() <= tolerance {
            a.view_range_mut(row.., col).fill(0.0);
            continue;
        }
        a.swap_rows(row, best);
        let pivot_row = a.row(row) / a[(row, col)];
        a -= a.column(col) * &pivot_row;
        a.set_row(row, &pivot_row);
        pivots.push(col as f64 + 1.0);
    }
    Ok(Value::list(vec![value_of(a.add_scalar(0.0)), Value::row(pivots)]))
}

/// The matrix that picks the given rows.
fn picking(order: &[usize]) -> Result<Value> {
    Ok(Array::from_fn(order.len(), order.len(), |row, col| f64::from(order[row] == col))?.into())
}

fn chol(call: &mut Call) -> Result<Value> {
    let (a, lower) = (square(call)?, call.len() > 1 && call.choice(1, &["upper", "lower"])? == "lower");
    let a = if lower { a.transposed()?.into() } else { a };
    let (factor, flag) = match numeric::cholesky(a.view()) {
        Ok(factor) => (factor, 0),
        Err(pivot) if call.outputs > 1 => {
            let leading = Array::from_fn(pivot, pivot, |row, col| *a.at(row, col))?;
            (numeric::cholesky(leading.view()).unwrap_or_default(), pivot + 1)
        }
        Err(_) => bail!("`chol` needs a matrix that is positive definite"),
    };
    Ok(Value::list(vec![value_of(if lower { factor.transpose() } else { factor }), flag.into()]))
}

fn lu(call: &mut Call) -> Result<Value> {
    let factors = Lu::new(call.matrix(0)?.view());
    let (lower, upper, exchanges) = (value_of(factors.lower()), value_of(factors.upper()), picking(&factors.order)?);
    Ok(Value::list(match call.outputs {
        0 | 1 => {
            let (lower, upper) = (lower.real()?, upper.real()?);
            let packed = |row, col| *if row > col { &lower } else { &upper }.at(row, col);
            vec![Array::from_fn(lower.rows(), upper.cols(), packed)?.into()]
        }
        2 => vec![ops::multiply(exchanges, true, lower, false)?, upper],
        _ => vec![lower, upper, exchanges],
    }))
}

fn qr(call: &mut Call) -> Result<Value> {
    let factors = numeric::qr(call.matrix(0)?.view(), call.len() > 1, call.outputs > 2)?;
    let order = match call.len() {
        1 => ops::unary(UnaryOp::Transpose, picking(&factors.order)?)?,
        _ => Value::row(factors.order.iter().map(|&col| col as f64 + 1.0).collect()),
    };
    Ok(if call.outputs < 2 {
        value_of(factors.r)
    } else {
        Value::list(vec![value_of(factors.q), value_of(factors.r), order])
    })
}

/// The first argument, and 1; or if it is complex, [re -im; im re] and 2, since that has each singular value twice.
fn as_real(call: &Call) -> Result<(Rc<Array<f64>>, usize)> {
    let Value::Complex(a) = &call.args[0] else { return Ok((call.matrix(0)?, 1)) };
    let [rows, cols] = a.shape().as_matrix().ok_or_else(|| call.expected(0, "a matrix"))?;
    let part = |row: usize, col: usize| {
        let z = a.at(row % rows, col % cols);
        [[z.re, -z.im], [z.im, z.re]][row / rows][col / cols]
    };
    Ok((Array::from_fn(2 * rows, 2 * cols, part)?.into(), 2))
}

fn singular_values(call: &Call) -> Result<Vec<f64>> {
    let (a, copies) = as_real(call)?;
    Ok(numeric::singular_values(a.view())?.into_iter().step_by(copies).collect())
}
