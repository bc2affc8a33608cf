//! Contour lines by marching squares.

use super::scale::{Span, multiple, tick_step};
use crate::figure::{Grid, Series};
use rustc_hash::FxHashMap;

/// `count` levels spread evenly inside the range of `z`, or round ones if no count is given.
pub fn contour_levels(z: &[f64], count: Option<usize>) -> Vec<f64> {
    let mut span = Span::new(false);
    span.add_all(z);
    let Span { low, high, .. } = span;
    if low >= high || !(high - low).is_finite() {
        return Vec::new();
    }
    if let Some(count) = count {
        return (1..=count).map(|at| low + (high - low) * at as f64 / (count + 1) as f64).collect();
    }
    let step = tick_step(low, high, 12, false);
    let first = (low / step).ceil();
    (0..=12).map(|at| multiple(first + f64::from(at), step)).filter(|&level| level <= high).collect()
}

/// A side of a cell: twice the index of its first node, plus 1 if it runs along a row.
type Edge = usize;

/// The lines along which a gridded series has the height `level`, each as a list of (x, y).
pub fn contour_lines(series: &Series, grid: Grid, level: f64) -> Vec<Vec<[f64; 2]>> {
    if series.z.len() != grid.rows * grid.columns {
        return Vec::new();
    }
    let crossings = crossings(&series.z, grid, level);
    let mut onward: FxHashMap<Edge, Edge> = crossings.iter().copied().collect();
    let backward: FxHashMap<Edge, Edge> = crossings.iter().map(|&(from, to)| (to, from)).collect();
    let point = |edge: Edge| {
        let (row, column) = (edge / 2 % grid.rows, edge / 2 / grid.rows);
        let (a, b) = (series.node(grid, row, column), series.node(grid, row + 1 - edge % 2, column + edge % 2));
        let share = (level - a[2]) / (b[2] - a[2]);
        [0, 1].map(|side| a[side] + (b[side] - a[side]) * share)
    };
    // Open lines are followed from their ends first; whatever remains is a loop.
    let open = crossings.iter().filter(|(from, _)| !backward.contains_key(from));
    let mut lines = Vec::new();
    for &(mut edge, _) in open.chain(&crossings) {
        if onward.contains_key(&edge) {
            let mut line = vec![point(edge)];
            while let Some(next) = onward.remove(&edge) {
                line.push(point(next));
                edge = next;
            }
            lines.push(line);
        }
    }
    lines
}

/// For each piece of line, the side by which it enters a cell and that by which it leaves, with higher ground
/// always on the same hand.
fn crossings(z: &[f64], grid: Grid, level: f64) -> Vec<(Edge, Edge)> {
    let mut found = Vec::new();
    for column in 0..grid.columns.saturating_sub(1) {
        for row in 0..grid.rows.saturating_sub(1) {
            let (first, beside) = (column * grid.rows + row, (column + 1) * grid.rows + row);
            let heights = [z[first], z[first + 1], z[beside + 1], z[beside]];
            let high = heights.map(|height| height >= level);
            if high == [true; 4] || high == [false; 4] || !heights.iter().all(|height| height.is_finite()) {
                continue;
            }
            let sides = [2 * first, 2 * (first + 1) + 1, 2 * beside, 2 * first + 1];
            // At a saddle the middle of the cell decides which corners are joined.
            let turns = if heights.iter().sum::<f64>() / 4.0 >= level { [3, 2, 1] } else { [1, 2, 3] };
            for enter in (0..4).filter(|&side| !high[side] && high[(side + 1) % 4]) {
                let leave =
                    turns.map(|turn| (enter + turn) % 4).into_iter().find(|&side| high[side] && !high[(side + 1) % 4]);
                found.extend(leave.map(|leave| (sides[enter], sides[leave])));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bowl_has_one_closed_circle() {
        let grid = Grid { rows: 41, columns: 41 };
        let place = |at: usize| at as f64 / 10.0 - 2.0;
        let z: Vec<f64> = (0..41 * 41).map(|at| place(at / 41).powi(2) + place(at % 41).powi(2)).collect();
        let lines = contour_lines(&Series::level_line([-2.0, 2.0], [-2.0, 2.0], grid, z, 2.25), grid, 2.25);
        assert_eq!(lines.len(), 1);
        assert_eq!(lines[0].first(), lines[0].last());
        assert!(lines[0].iter().all(|[x, y]| (x.hypot(*y) - 1.5).abs() < 0.005));
    }
}
