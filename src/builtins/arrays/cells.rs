//! Cell arrays, and cutting arrays into them.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::index::{self, Index};
use crate::value::{self, Array, Shape, Value};
use crate::{bail, builtins, rearrange};

builtins! {
    /// A cell array of empty matrices.
    ///
    /// >> c = cell(1, 2); disp(isempty(c{2}))
    /// 1
    "C = cell(n)" | "C = cell(m, n, ...)" | "C = cell" => |call| {
        Ok(Array::filled(if call.is_empty() { Shape::EMPTY } else { call.size(0)? }, Value::empty())?.into())
    };

    /// Joins the contents of a cell array into one array.
    ///
    /// >> disp(cell2mat({[1 2], 3; [4 5], 6}))
    /// 1 2 3
    /// 4 5 6
    "A = cell2mat(C)" => |call| {
        let mut blocks = (**call.convert(0, Value::cell)?).clone();
        if blocks.iter().any(|block| matches!(block, Value::Cell(_))) {
            bail!("`cell2mat` cannot join cells that hold cell arrays");
        }
        let text = blocks.iter().position(|block| matches!(block, Value::Char(units) if !units.is_empty()));
        if let Some(at) = text.filter(|_| blocks.iter().any(|block| block.is_numeric() && !block.is_empty())) {
            return Err(crate::error!("`cell2mat` cannot join numbers with text, as in cell {{{}, {}}}", at % blocks.rows() + 1, at / blocks.rows() + 1)
                .with_hint("leave out the headings and labels, as in C(2:end, 2:end)"));
        }
        // Rows are joined first, since the blocks of different rows may be cut at different columns.
        for axis in [1, 0].into_iter().chain(2..blocks.shape().len()) {
            let mut outcome = Ok(());
            blocks = blocks.reduce(axis, |lane| value::concat(axis, lane).unwrap_or_else(|error| {
                outcome = Err(error);
                Value::empty()
            }))?;
            outcome?;
        }
        Ok(blocks.first().cloned().unwrap_or_else(Value::empty))
    };

    /// Puts each element in a cell of its own; the dimensions listed are kept whole.
    ///
    /// >> c = num2cell([1 2; 3 4], 1); disp(c{2}')
    /// 2 4
    "C = num2cell(A)" | "C = num2cell(A, dims)" => |call| {
        let (array, shape) = (&call.args[0], call.args[0].shape());
        if call.len() == 1 {
            return Array::collect(shape.clone(), 0..shape.count())?.try_map(|&at| array.element(at)).map(Value::from);
        }
        let whole = call.real(1)?;
        let cuts = |axis: usize| if whole.contains(&(axis as f64 + 1.0)) { vec![shape[axis]] } else { vec![1; shape[axis]] };
        cut(array, &(0..shape.len()).map(cuts).collect::<Vec<_>>())
    };

    /// Cuts an array into blocks of the given heights and widths.
    ///
    /// >> c = mat2cell([1 2 3; 4 5 6], 2, [1 2]); disp(c{2})
    /// 2 3
    /// 5 6
    "C = mat2cell(A, heights, ...)" => |call| {
        let shape = call.args[0].shape();
        let cuts = |axis: usize| {
            let Some(_) = call.args.get(axis + 1) else { return Ok(vec![shape.extent(axis)]) };
            let sizes: Vec<usize> = call.real(axis + 1)?.iter().map(|&size| size as usize).collect();
            let fits = sizes.iter().fold(0usize, |sum, &size| sum.saturating_add(size)) == shape.extent(axis);
            if fits { Ok(sizes) } else { Err(call.expected(axis + 1, &format!("sizes that add up to {}", shape.extent(axis)))) }
        };
        cut(&call.args[0], &(0..shape.len().max(call.len() - 1)).map(cuts).collect::<Result<Vec<_>>>()?)
    };

    /// Shows the content of each cell.
    ///
    /// >> c = {7}; celldisp(c)
    /// c{1} =
    /// 7
    "celldisp(C)" | "celldisp(C, name)" => |call| {
        let items = call.convert(0, Value::cell)?.clone();
        let name = call.optional(1, Call::text)?.or(call.variable_name(0).map(|name| name.to_string())).unwrap_or("ans".into());
        for (at, item) in items.iter().enumerate() {
            let place = if items.shape().is_vector() { format!("{}", at + 1) } else { format!("{},{}", at % items.rows() + 1, at / items.rows() + 1) };
            let text = crate::display::named(&format!("{name}{{{place}}}"), item, &call.interp.format);
            call.interp.print(&text)?;
        }
        Ok(Value::Unset)
    };
}

/// The blocks of an array, given the sizes of the pieces along each axis.
fn cut(array: &Value, sizes: &[Vec<usize>]) -> Result<Value> {
    let runs = |sizes: &Vec<usize>| -> Vec<Index> {
        let ends = sizes.iter().scan(0, |end, &size| {
            *end += size;
            Some(Index::run(*end - size..*end))
        });
        ends.collect()
    };
    let pieces: Vec<Vec<Index>> = sizes.iter().map(runs).collect();
    let shape = Shape::new(&sizes.iter().map(Vec::len).collect::<Vec<_>>());
    let block = |&number: &usize| {
        let piece =
            |(axis, pieces): (usize, &Vec<Index>)| pieces[number / shape.split_at_axis(axis).0 % pieces.len()].clone();
        let indices: index::Indices = pieces.iter().enumerate().map(piece).collect();
        rearrange!(array, |array| index::select(array, &indices))
    };
    Array::collect(shape.clone(), 0..shape.count())?.try_map(block).map(Value::from)
}
