//! Pairing the elements of two arrays, repeating each along the dimensions where it has only one.

use crate::diag::{Error, Result};
use crate::numeric::threads;
use crate::value::{Array, Element, Shape, Value};
use crate::{error, numeric};
use std::rc::Rc;

pub fn broadcast<A: Element, B: Element, R: Element>(
    left: &Array<A>,
    right: &Array<B>,
    combine: impl Fn(&A, &B) -> R,
) -> Result<Array<R>> {
    let shape = common_shape(left.shape(), right.shape())?;
    let mut out = numeric::reserve(shape.checked_count()?)?;
    each_run(&shape, left.shape(), right.shape(), &mut |a, b| match (&left[a], &right[b]) {
        ([x], ys) => out.extend(ys.iter().map(|y| combine(x, y))),
        (xs, [y]) => out.extend(xs.iter().map(|x| combine(x, y))),
        (xs, ys) => out.extend(xs.iter().zip(ys).map(|(x, y)| combine(x, y))),
    });
    Ok(Array::new(shape, out))
}

/// As [`broadcast`], writing over an operand that has no other owner, and on all cores if there are many elements.
pub fn broadcast_real(
    left: Rc<Array<f64>>,
    right: Rc<Array<f64>>,
    combine: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<Array<f64>> {
    let shape = common_shape(left.shape(), right.shape())?;
    let is_spare = |array: &Rc<Array<f64>>| Rc::strong_count(array) == 1 && *array.shape() == shape;
    let is_long = |array: &Rc<Array<f64>>| array.len() >= threads::LONG && *array.shape() == shape;
    if is_spare(&left) || (is_long(&left) && !is_spare(&right)) {
        overwrite(left, &right, combine)
    } else if is_spare(&right) || is_long(&right) {
        overwrite(right, &left, |y, x| combine(x, y))
    } else {
        broadcast(&left, &right, |&x, &y| combine(x, y))
    }
}

fn overwrite(
    target: Rc<Array<f64>>,
    other: &Array<f64>,
    combine: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<Array<f64>> {
    let mut target = Value::Real(target).into_real()?;
    each_block(&mut target, other, &|block, shape, other, other_shape| {
        each_run(shape, shape, other_shape, &mut |a, b| match &other[b] {
            &[y] => block[a].iter_mut().for_each(|x| *x = combine(*x, y)),
            ys => block[a].iter_mut().zip(ys).for_each(|(x, &y)| *x = combine(*x, y)),
        });
    });
    Ok(target)
}

type Blocks<'a> = dyn Fn(&mut [f64], &Shape, &[f64], &Shape) + Sync + 'a;

/// Cuts a large `target` into blocks of whole columns for the cores, each with the part of `other` that goes with it.
fn each_block(target: &mut Array<f64>, other: &Array<f64>, visit: &Blocks) {
    let shape = target.shape().clone();
    let (rows, [other_rows, other_cols]) = match (shape.as_matrix(), other.shape().as_matrix()) {
        _ if target.len() < threads::LONG => return visit(target, &shape, other, other.shape()),
        _ if other.len() == 1 || other.len() == target.len() => (1, [1, other.len()]),
        (Some([rows, _]), Some(dims)) => (rows, dims),
        _ => return visit(target, &shape, other, other.shape()),
    };
    let width = threads::PART.div_ceil(rows);
    threads::each_part(target, rows * width, &|nth, block| {
        let cols = block.len() / rows;
        let (first, taken) = if other_cols == 1 { (0, 1) } else { (nth * width, cols) };
        let part = &other[first * other_rows..][..taken * other_rows];
        visit(block, &Shape::matrix(rows, cols), part, &Shape::matrix(other_rows, taken));
    });
}

fn common_shape(left: &Shape, right: &Shape) -> Result<Shape> {
    left.broadcast(right).ok_or_else(|| incompatible(left, right))
}

type Run = std::ops::Range<usize>;

/// Visits, in the result's order, pairs of runs of the operands. The runs are equally long, or one has one element.
fn each_run(shape: &Shape, left: &Shape, right: &Shape, visit: &mut dyn FnMut(Run, Run)) {
    let count = shape.count();
    if count == 0 {
        return;
    }
    if [left, right].iter().all(|operand| operand.count() == count || operand.count() == 1) {
        return visit(0..left.count(), 0..right.count());
    }
    if let Some([_, cols]) = shape.as_matrix().filter(|&[rows, _]| rows > 1) {
        let column = |operand: &Shape, col: usize| {
            let start = if operand[1] == 1 { 0 } else { col * operand[0] };
            start..start + operand[0]
        };
        return (0..cols).for_each(|col| visit(column(left, col), column(right, col)));
    }
    let axis = shape.first_long_axis();
    for run in 0..count / shape[axis] {
        let locate = |operand: &Shape| {
            let (mut rest, mut start, mut stride) = (run, 0, operand.extent(axis));
            for later in axis + 1..operand.len() {
                start += if operand[later] == 1 { 0 } else { rest % shape[later] * stride };
                (rest, stride) = (rest / shape.extent(later), stride * operand[later]);
            }
            start..start + operand.extent(axis)
        };
        visit(locate(left), locate(right));
    }
}

#[cold]
fn incompatible(left: &Shape, right: &Shape) -> Error {
    let error = error!("sizes {left} and {right} do not match").identified("MATLAB:sizeDimensionsMustMatch");
    match right.as_matrix() {
        Some([rows, cols]) if left.broadcast(&Shape::matrix(cols, rows)).as_ref() == Some(left) => {
            error.with_hint("they would match if the second were transposed with '")
        }
        _ => error,
    }
}
