//! The pictures of the neural network toolbox, and what they share.

pub mod classes;
pub mod fits;
pub mod maps;
pub mod neurons;
pub mod training;
pub mod weights;

use super::context::Plot;
use super::properties::setting::numbers;
use crate::bail;
use crate::diag::Result;
use crate::figure::{Axes, Color, Placement};
use crate::value::{Array, Value};
use std::rc::Rc;

/// The colours of the training, validation and test sets, and of all together.
const SET_COLORS: [Color; 4] = [Color::BLUE, Color(0, 170, 0), Color::RED, Color(102, 102, 102)];

/// The most panels that one picture may have.
const MAX_PANELS: usize = 100;

/// Empties the figure for a picture of its own, which is called `name`.
fn take_over(plot: &mut Plot, name: &str) {
    let figure = plot.figure();
    figure.clear();
    figure.name = name.into();
}

/// Aims at the one axes of a new window, which later plots do not go to.
fn open_aside(plot: &mut Plot, name: &str) {
    let figures = plot.figures();
    let number = figures.open_aside();
    figures.edit(number).name = name.into();
    let axes = figures.add_axes(number, Placement::default());
    plot.aim(axes);
}

/// The figure's handle, if it was asked for.
fn figure_handle(plot: &mut Plot) -> Result<Value> {
    let number = plot.figure().number;
    Ok(plot.result(f64::from(number)))
}

/// Adds panel `index` of `count`, in a grid that is about square.
fn panel<'a>(plot: &'a mut Plot, index: usize, count: usize) -> &'a mut Axes {
    let columns = (count as f64).sqrt().ceil() as usize;
    let axes = plot.new_axes(Placement::tile(count.div_ceil(columns), columns, index));
    axes.boxed = true;
    axes
}

fn entitle(axes: &mut Axes, title: impl Into<String>, x: impl Into<String>, y: impl Into<String>) {
    (axes.title, axes.x.label, axes.y.label) = (title.into().into(), x.into().into(), y.into().into());
}

/// Argument `index` as a matrix with a sample in each column; the steps of a cell array are put side by side.
fn samples(plot: &mut Plot, index: usize) -> Result<Rc<Array<f64>>> {
    match plot.arg(index)?.clone() {
        steps @ Value::Cell(_) => numbers(&plot.interp.call_builtin("cell2mat", smallvec::smallvec![steps], 1)?),
        _ => plot.numbers(index),
    }
}

/// Some matrices of the same size, such as targets and outputs, and their name.
struct Set<const N: usize> {
    data: [Rc<Array<f64>>; N],
    name: String,
}

/// Reads groups of `N` matrices from argument `at` on, each followed by a name or not.
fn read_sets<const N: usize>(plot: &mut Plot, mut at: usize) -> Result<Vec<Set<N>>> {
    let mut sets = Vec::new();
    while sets.is_empty() || at < plot.len() {
        let data = (at..at + N).map(|index| samples(plot, index)).collect::<Result<Vec<_>>>()?;
        if let Some(other) = data.iter().find(|other| other.shape() != data[0].shape()) {
            bail!(
                "`{}` needs targets and outputs of the same size, but they are {} and {}",
                plot.name,
                data[0].shape(),
                other.shape()
            );
        }
        let name = plot.text_at(at + N);
        at += N + usize::from(name.is_some());
        sets.push(Set { data: std::array::from_fn(|index| data[index].clone()), name: name.unwrap_or_default() });
    }
    if sets.len() > MAX_PANELS {
        bail!("`{}` can show at most {MAX_PANELS} sets", plot.name);
    }
    Ok(sets)
}

/// A number as `%g` writes it, to `digits` significant digits.
fn short(number: f64, digits: usize) -> String {
    fish_printf::sprintf!("%.*g", digits as i32, number).replace("nan", "NaN").replace("inf", "Inf")
}
