//! Figures and the axes in them: opening, choosing, dividing, clearing and closing.

use super::context::{Plot, range, with};
use super::properties::setting::{Setting, is_word};
use super::properties::{self, handles, make_current};
use crate::diag::Result;
use crate::figure::{Handle, Part, Placement, Tiles};
use crate::interp::Call;
use crate::value::Value;
use crate::{bail, builtins, error};

builtins! {
    /// Opens a new figure, or makes figure n the current one. Properties such as 'Name' and 'Position' may follow.
    ///
    /// >> figure(3); disp(gcf)
    ///      3
    "h = figure" | "h = figure(n)" | "h = figure(name, value, ...)" => |call| with(call, figure);

    /// The handle of the current figure, of the current axes, or of the screen. A figure or axes is made if need be.
    ///
    /// >> disp(get(gca, 'Type'))
    /// axes
    "h = gcf" | "h = gca" | "h = gca(figure)" | "h = groot" => current;

    /// Closes the current figure, the given ones, or all.
    ///
    /// >> figure; figure; close all; disp(numel(get(0, 'Children')))
    ///      0
    "status = close" | "close(h)" | "close all ..." => close;

    /// Empties the current figure, or the given one.
    ///
    /// >> plot(1:3); clf; disp(numel(get(gcf, 'Children')))
    ///      0
    "h = clf" | "clf(h)" | "clf reset" | "clf(h, 'reset')" => |call| with(call, clf);

    /// Empties the axes; with 'reset', its settings go too. `newplot` empties it unless `hold` is on.
    ///
    /// >> plot(1:3); cla; disp(numel(get(gca, 'Children')))
    ///      0
    "h = cla" | "cla reset" | "cla(ax, 'reset')" | "ax = newplot(...)" => |call| with(call, cla);

    /// Adds an axes to the figure, or makes the given one current.
    ///
    /// >> h = axes('Position', [0.5 0.5 0.25 0.25]); disp(h == gca)
    ///    1
    "h = axes(...)" => |call| with(call, axes);

    /// Divides the figure into m rows and n columns, and makes tile p, counted along the rows, the current axes.
    /// Several tiles make one larger axes.
    ///
    /// >> subplot(2, 2, 1); subplot(2, 2, [3 4]); disp(numel(get(gcf, 'Children')))
    ///      2
    "h = subplot(m, n, p, ...)" | "h = subplot(mnp)" | "h = subplot('Position', box)" => |call| with(call, subplot);

    /// Divides the figure into m by n tiles, or into as many as needed ('flow'), for `nexttile` to hand out.
    ///
    /// >> tiledlayout(1, 2); nexttile; nexttile; disp(numel(get(gcf, 'Children')))
    ///      2
    "t = tiledlayout(m, n, ...)" | "t = tiledlayout('flow', ...)" | "t = tiledlayout" => |call| with(call, tiledlayout);

    /// Makes the next free tile, or tile p, the current axes. It may span [rows columns].
    ///
    /// >> tiledlayout(2, 2); h = nexttile([1 2]); disp(h == gca)
    ///    1
    "h = nexttile" | "h = nexttile(p, span)" | "h = nexttile(t, p, span)" => |call| with(call, nexttile);

    /// Shows the figures that have changed.
    ///
    /// >> for k = 1:3, plot(1:k); drawnow; end
    "drawnow(...)" | "shg" | "refresh(...)" => |call| call.interp.draw_figures().map(|()| Value::Unset);
}

/// The most rows or columns of subplots, and the most open figures.
const MAX_TILES: usize = 1000;
const MAX_FIGURES: usize = 10_000;

/// Makes the figure that `value` numbers the current one, opening it if need be.
pub fn select(plot: &mut Plot, value: &Value) -> Result<u32> {
    match value.scalar().ok().filter(|_| value.is_numeric()).and_then(Handle::from_number) {
        Some(Handle::Figure(number)) if number <= i32::MAX as u32 => {
            plot.figures().select(number);
            Ok(number)
        }
        _ => Err(error!("a figure's number must be a whole number from 1 up")),
    }
}

fn figure(plot: &mut Plot) -> Result<Value> {
    if plot.figures().iter().len() >= MAX_FIGURES {
        return Err(
            error!("{MAX_FIGURES} figures are open, which is the limit").with_hint("`close` each when it is done")
        );
    }
    let given = plot.data_count(0).min(1);
    let number = match plot.args.first().cloned().filter(|_| given == 1) {
        Some(value) => select(plot, &value)?,
        None => plot.figures().open(),
    };
    plot.finish_with(Handle::Figure(number), given)
}

fn current(call: &mut Call) -> Result<Value> {
    let figures = &mut call.interp.figures;
    if let Some(figure) = call.args.first() {
        handles(figures, figure)?.into_iter().for_each(|handle| make_current(figures, handle));
    }
    let handle = match call.name {
        "gcf" => Handle::Figure(figures.current_or_open()),
        "gca" => Handle::Object(figures.current_axes(), Part::Whole),
        _ => Handle::Root,
    };
    Ok(handle.to_number().into())
}

fn close(call: &mut Call) -> Result<Value> {
    let figures = &mut call.interp.figures;
    call.args.retain(|word| !is_word(word, "force") && !is_word(word, "hidden"));
    let mut closing: Vec<u32> = figures.current().filter(|_| call.args.is_empty()).into_iter().collect();
    for value in &call.args {
        match value.text() {
            Some(name) => {
                let is_meant = |figure: &&crate::figure::Figure| {
                    is_word(value, "all") || figure.name == name || figure.number.to_string() == name
                };
                closing.extend(figures.iter().filter(is_meant).map(|figure| figure.number));
                closing.extend(figures.current().filter(|_| name == "gcf"));
            }
            None => {
                for handle in handles(figures, value)? {
                    let Handle::Figure(number) = handle else {
                        bail!("`close` takes figures; use `delete` for what is in them")
                    };
                    closing.push(number);
                }
            }
        }
    }
    closing.into_iter().for_each(|number| figures.close(number));
    Ok(if call.outputs == 0 { Value::Unset } else { 1.0.into() })
}

fn clf(plot: &mut Plot) -> Result<Value> {
    let number = match plot.args.first().filter(|first| first.is_numeric()) {
        Some(figure) => match handles(&plot.interp.figures, figure)?[..] {
            [Handle::Figure(number)] => number,
            _ => return Err(plot.expected(0, "the handle of one figure")),
        },
        None => plot.figure().number,
    };
    plot.figures().edit(number).clear();
    Ok(plot.result(f64::from(number)))
}

fn cla(plot: &mut Plot) -> Result<Value> {
    if plot.name == "newplot" {
        plot.begin();
    } else if plot.is_empty() {
        let axes = plot.axes();
        (axes.series, axes.colors_used, axes.legend) = (Vec::new(), 0, None);
    } else {
        plot.choice(0, &["reset"])?;
        plot.axes().reset();
    }
    let handle = plot.part(Part::Whole);
    Ok(plot.result(handle.to_number()))
}

fn axes(plot: &mut Plot) -> Result<Value> {
    if !plot.has_target() {
        if plot.data_count(0) > 0 {
            let figure = plot.args.remove(0);
            select(plot, &figure)?;
        }
        plot.new_axes(Placement::default());
    }
    let handle = plot.part(Part::Whole);
    make_current(plot.figures(), handle);
    plot.finish_with(handle, 0)
}

/// Makes the axes at `placement` the current one; if there is none, it is made and those in its way are removed.
fn enter(plot: &mut Plot, placement: Placement, replace: bool) -> Handle {
    let is_same =
        |other: Placement| other.position().iter().zip(placement.position()).all(|(a, b)| (a - b).abs() < 1e-9);
    let figure = plot.figure();
    figure.current_axes = figure.axes.iter().rfind(|axes| is_same(axes.placement) && !replace).map(|axes| axes.id);
    if figure.current_axes.is_none() {
        figure.axes.retain(|axes| !axes.placement.overlaps(placement) || (axes.hidden && axes.hold));
        plot.new_axes(placement);
    }
    plot.part(Part::Whole)
}

fn grid_size(plot: &Plot) -> Result<[usize; 2]> {
    let grid = [plot.count(0)?, plot.count(1)?];
    if !grid.iter().all(|count| (1..=MAX_TILES).contains(count)) {
        bail!("the rows and columns of subplots must be from 1 to {MAX_TILES}, not {} and {}", grid[0], grid[1]);
    }
    Ok(grid)
}

fn subplot(plot: &mut Plot) -> Result<Value> {
    if plot.has_target() {
        return axes(plot);
    }
    if let Some(position) = plot.take_option("Position").filter(|_| plot.data_count(0) == 0) {
        let handle = enter(plot, Placement::Exact(Setting::parse(&position)?), false);
        return plot.finish_with(handle, 0);
    }
    // `subplot(221)` and `subplot 2 2 1` give the same as `subplot(2, 2, 1)`.
    if plot.data_count(0) < 3 {
        let written = plot
            .args
            .iter()
            .take(if plot.data_count(0) == 0 { 3 } else { 1 })
            .map(String::parse)
            .collect::<Result<Vec<_>>>()?;
        let numbers: Vec<f64> = match &written[..] {
            [code] => code.chars().filter_map(|digit| digit.to_digit(10)).map(f64::from).collect(),
            several => several.iter().filter_map(|number| number.parse().ok()).collect(),
        };
        if numbers.len() != 3 {
            bail!("`subplot` takes the rows, the columns and the tile, as in subplot(2, 1, 1) or subplot(211)");
        }
        plot.args.drain(..written.len());
        plot.args.insert_many(0, numbers.into_iter().map(Value::from));
    }
    let replace = plot.take_flag("replace");
    plot.take_flag("align");
    let (grid, tiles) = (grid_size(plot)?, plot.numbers(2)?);
    if tiles.is_empty() || !tiles.iter().all(|tile| (1.0..=(grid[0] * grid[1]) as f64).contains(tile)) {
        bail!("index exceeds number of subplots: a {}x{} grid has tiles 1 to {}", grid[0], grid[1], grid[0] * grid[1]);
    }
    let span = |part: fn(usize, usize) -> usize| {
        range(&tiles.map(|&tile| part(tile as usize - 1, grid[1]) as f64)).unwrap_or_default().map(|end| end as usize)
    };
    let placement =
        Placement::Tile { grid, rows: span(|tile, across| tile / across), columns: span(|tile, across| tile % across) };
    let handle = enter(plot, placement, replace);
    plot.finish_with(handle, 3)
}

fn tiledlayout(plot: &mut Plot) -> Result<Value> {
    if plot.data_count(0) % 2 == 1 {
        let figure = plot.args.remove(0);
        select(plot, &figure)?;
    }
    let grid = if plot.data_count(0) > 0 { Some(grid_size(plot)?) } else { None };
    let figure = plot.figure();
    figure.clear();
    figure.tiles = Some(Tiles { grid, used: 0 });
    let handle = Handle::Heading(figure.number);
    plot.finish_with(handle, if grid.is_some() { 2 } else { plot.len() % 2 })
}

fn nexttile(plot: &mut Plot) -> Result<Value> {
    if let Some(layout @ Handle::Heading(_)) =
        plot.args.first().and_then(|first| properties::live_handle(&plot.interp.figures, first.scalar().ok()?))
    {
        make_current(plot.figures(), layout);
        plot.args.remove(0);
    }
    let given = plot.args.first().filter(|first| first.len() == 1).map(|_| plot.count(0)).transpose()?;
    let span: [f64; 2] = plot.args.last().filter(|last| last.len() != 1).map_or(Ok([1.0; 2]), Setting::parse)?;
    let figure = plot.figure();
    let tiles = figure.tiles.get_or_insert(Tiles { grid: None, used: 0 });
    let grid = tiles.grid.unwrap_or_else(|| {
        // A flowing layout is laid out anew for one more tile.
        tiles.used = given.unwrap_or(tiles.used + 1).max(tiles.used).clamp(1, MAX_TILES);
        let rows = (tiles.used as f64).sqrt().ceil() as usize;
        let columns = tiles.used.div_ceil(rows);
        let tiled = figure.axes.iter_mut().filter(|axes| matches!(axes.placement, Placement::Tile { .. }));
        tiled
            .take(tiles.used)
            .enumerate()
            .for_each(|(index, axes)| axes.placement = Placement::tile(rows, columns, index));
        [rows, columns]
    });
    let [down, across] = span.map(|count| (count as usize).clamp(1, MAX_TILES) - 1);
    let block = |index: usize| {
        let (row, column) = (index / grid[1], index % grid[1]);
        (row + down < grid[0] && column + across < grid[1]).then_some(Placement::Tile {
            grid,
            rows: [row, row + down],
            columns: [column, column + across],
        })
    };
    let is_free = |placement: &Placement| {
        figure.axes.iter().all(|axes| !axes.placement.overlaps(*placement) || (axes.hidden && axes.hold))
    };
    let placement = match given {
        Some(tile) => tile.checked_sub(1).and_then(block),
        None => (0..grid[0] * grid[1]).filter_map(block).find(is_free),
    };
    let Some(placement) = placement else { bail!("the {}x{} layout has no room for this tile", grid[0], grid[1]) };
    let handle = enter(plot, placement, false);
    Ok(plot.result(handle.to_number()))
}
