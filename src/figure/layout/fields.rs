//! The series that lie on a grid: images, class regions, surfaces and contours.

use super::extent::image_edges;
use super::paint::{Face, Painter, paint_faces};
use super::ticks::number;
use super::{Area, Canvas, Fill, Pen, Point, Tone, contour_lines};
use crate::figure::{Align, Color, Contour, Grid, Label, Paint, Shape};

pub fn paint_image(canvas: &mut dyn Canvas, painter: Painter, grid: Grid) {
    let Painter { series, frame } = painter;
    let [across, down] = image_edges(series, grid);
    let index = |value: f64, [from, to]: [f64; 2], count: usize| {
        (((value - from) / (to - from) * count as f64) as usize).min(count.saturating_sub(1))
    };
    let area = Area::between(frame.locate([across[0], down[0], 0.0]), frame.locate([across[1], down[1], 0.0]));
    canvas.raster(area, &|place| {
        let [x, y] = frame.data_at(place);
        let at = index(x, across, grid.columns) * grid.rows + index(y, down, grid.rows);
        if let Shape::Regions(_) = series.shape {
            let class = series.z.get(at).filter(|class| **class >= 0.0).map(|&class| class as usize)?;
            return Some(Fill { color: Color::nth(class).pale(), alpha: 1.0, tone: Tone::Class(class) });
        }
        let color = painter.color(at).unwrap_or_else(|| frame.colormap.at(0.0));
        let level = painter.level(at).unwrap_or_else(|| color.brightness());
        Some(Fill { color, alpha: series.style.alpha, tone: Tone::Level(level) })
    });
}

/// The x of each column and the y of each row, of a grid whose lines run along the axes.
struct Lattice {
    x: Vec<f64>,
    y: Vec<f64>,
}

impl Lattice {
    fn of(painter: Painter, grid: Grid) -> Option<Self> {
        let node = |row, column| painter.series.node(grid, row, column);
        let x: Vec<f64> = (0..grid.columns).map(|column| node(0, column)[0]).collect();
        let y: Vec<f64> = (0..grid.rows).map(|row| node(row, 0)[1]).collect();
        let is_straight =
            |at: usize| node(at % grid.rows, at / grid.rows)[..2] == [x[at / grid.rows], y[at % grid.rows]];
        (x.len() > 1 && y.len() > 1 && (0..x.len() * y.len()).all(is_straight)).then_some(Self { x, y })
    }

    /// Fills the lattice with what `sample` makes of the four nodes around each place and their weights.
    fn raster(&self, canvas: &mut dyn Canvas, painter: Painter, sample: &dyn Fn([(usize, f64); 4]) -> Option<Fill>) {
        let cell = |lines: &[f64], value: f64| {
            let rising = lines[0] < lines[lines.len() - 1];
            let at = lines.partition_point(|&line| (line <= value) == rising).clamp(1, lines.len() - 1) - 1;
            (at, ((value - lines[at]) / (lines[at + 1] - lines[at])).clamp(0.0, 1.0))
        };
        let corner = |column: usize, row: usize| painter.frame.locate([self.x[column], self.y[row], 0.0]);
        let rows = self.y.len();
        canvas.raster(Area::between(corner(0, 0), corner(self.x.len() - 1, rows - 1)), &|place| {
            let [x, y] = painter.frame.data_at(place);
            let ((column, u), (row, v)) = (cell(&self.x, x), cell(&self.y, y));
            let at = column * rows + row;
            sample([
                (at, (1.0 - u) * (1.0 - v)),
                (at + 1, (1.0 - u) * v),
                (at + rows, u * (1.0 - v)),
                (at + rows + 1, u * v),
            ])
        });
    }
}

/// A surface seen from above. Its faces are drawn as pixels where they can be, so that none is left out.
pub fn paint_flat_surface(canvas: &mut dyn Canvas, painter: Painter, grid: Grid) {
    let style = &painter.series.style;
    let is_colored = matches!(style.face, Paint::Flat | Paint::Blend);
    let lattice = Lattice::of(painter, grid).filter(|_| is_colored);
    let Some(lattice) = lattice else {
        let faces = surface_faces(canvas, painter, grid);
        return paint_faces(canvas, faces, true);
    };
    lattice.raster(canvas, painter, &|nodes| {
        let level = match style.face {
            Paint::Blend => nodes.iter().map(|&(at, weight)| Some(painter.level(at)? * weight)).sum(),
            _ => painter.level(nodes[0].0),
        };
        let color = level.map(|level| painter.frame.colormap.at(level)).or_else(|| painter.color(nodes[0].0))?;
        painter.fill(Some(color), Tone::Level(level.unwrap_or_else(|| color.brightness())))
    });
    if let Some(pen) = painter.pen(Color::BLACK).filter(|_| !canvas.is_coarse() && grid.rows.max(grid.columns) <= 100) {
        let Lattice { x, y } = &lattice;
        let upright = x.iter().map(|&at| [[at, y[0]], [at, y[y.len() - 1]]]);
        for ends in upright.chain(y.iter().map(|&at| [[x[0], at], [x[x.len() - 1], at]])) {
            canvas.line(&ends.map(|[x, y]| painter.frame.locate([x, y, 0.0])), pen);
        }
    }
}

/// The faces of a surface, of no more rows and columns than the canvas can tell apart.
pub fn surface_faces(canvas: &dyn Canvas, painter: Painter, grid: Grid) -> Vec<Face> {
    let Painter { series, frame } = painter;
    let is_shaded = matches!(series.style.face, Paint::Flat | Paint::Blend) && canvas.has_color();
    let most = match canvas.is_coarse() {
        true if is_shaded => 60,
        true => ((frame.area.width.min(2.0 * frame.area.height) / 11.0) as usize).max(4),
        false => 110,
    };
    let lines = |count: usize| -> Vec<usize> {
        let kept = count.min(most + 1);
        (0..kept).map(|at| (at * (count - 1) + (kept - 1) / 2) / (kept - 1).max(1)).collect()
    };
    let (rows, columns) = (lines(grid.rows), lines(grid.columns));
    // So fine a net of edges would hide the colours of the faces.
    let has_edges = !is_shaded || rows.len().max(columns.len()) <= 70;
    let mut faces = Vec::new();
    for across in columns.windows(2) {
        for down in rows.windows(2) {
            let nodes = [(down[0], across[0]), (down[1], across[0]), (down[1], across[1]), (down[0], across[1])];
            let points = nodes.map(|(row, column)| series.node(grid, row, column));
            let indices = nodes.map(|(row, column)| column * grid.rows + row);
            let mean = indices
                .iter()
                .map(|&at| painter.level(at))
                .sum::<Option<f64>>()
                .map(|sum| frame.colormap.at(sum / 4.0));
            let Some(own) = mean.filter(|_| series.style.face != Paint::Flat).or(painter.color(indices[0])) else {
                continue;
            };
            let edge = painter.pen(own).filter(|_| has_edges);
            faces.push(Face {
                corners: points.map(|point| frame.locate(point)).to_vec(),
                nearness: points.iter().map(|&point| frame.nearness(point)).sum::<f64>() / 4.0,
                fill: painter.fill(Some(own), Tone::Facet),
                edge: if canvas.has_color() { edge } else { edge.or(Some(Pen::thin(own))) },
            });
        }
    }
    faces
}

pub fn paint_contour(canvas: &mut dyn Canvas, painter: Painter, contour: &Contour) {
    let Painter { series, frame } = painter;
    let lattice = (contour.filled && frame.is_flat()).then(|| Lattice::of(painter, contour.grid)).flatten();
    if let Some(lattice) = &lattice {
        lattice.raster(canvas, painter, &|nodes| {
            let height: f64 = nodes.iter().map(|&(at, weight)| series.z.get(at).unwrap_or(&f64::NAN) * weight).sum();
            let below = contour.levels.partition_point(|&level| level <= height);
            let level = below.checked_sub(1).map_or(0.0, |band| painter.level_of(contour.levels[band]));
            (!height.is_nan()).then(|| Fill {
                color: frame.colormap.at(level),
                alpha: series.style.alpha,
                tone: Tone::Level(level),
            })
        });
        if canvas.is_coarse() {
            return;
        }
    }
    for &level in &contour.levels {
        let Some(pen) = painter.pen(frame.colormap.at(painter.level_of(level))) else { continue };
        let height = if contour.raised { level } else { frame.z.low };
        let place =
            |line: Vec<[f64; 2]>| -> Vec<Point> { line.iter().map(|&[x, y]| frame.locate([x, y, height])).collect() };
        let lines: Vec<Vec<Point>> = contour_lines(series, contour.grid, level).into_iter().map(place).collect();
        canvas.line(&lines.join(&[f64::NAN; 2]), pen);
        if let Some(longest) = lines.iter().max_by_key(|line| line.len()).filter(|_| contour.labelled) {
            let background = lattice.is_none().then_some(Color::WHITE);
            let label = Label { size: Some(8.0), background, ..number(level, 4).into() };
            canvas.text(longest[longest.len() / 2], &label, [Align::Middle; 2]);
        }
    }
}
