//! Polygons, convex hulls and triangulations.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Value, ops};
use crate::{bail, builtins};
use delaunator::{Point, Triangulation};

builtins! {
    /// The area of the polygon with these corners.
    ///
    /// >> disp(polyarea([0 2 2 0], [0 0 1 1]))
    /// 2
    "a = polyarea(x, y)" => |call| {
        if !call.args[0].shape().is_vector() {
            return Err(call.expected(0, "a vector"));
        }
        Ok(area(&points(call, 0)?).into())
    };

    /// Whether points are in a polygon or on its edge, and whether they are on it.
    ///
    /// >> disp(inpolygon([1 3], [0.5 0.5], [0 2 2 0], [0 0 1 1]))
    /// 1 0
    "[in, on] = inpolygon(xq, yq, x, y)" => |call| {
        let corners = points(call, 2)?;
        let places = ops::broadcast(&*call.real(0)?, &*call.real(1)?, |&x, &y| {
            let (query, mut winding) = (Point { x, y }, 0);
            for (a, b) in edges(&corners) {
                let side = turn(a, b, &query);
                if side.abs() <= 1e-14 * squared_gap(a, b) && (a.x - x) * (b.x - x) + (a.y - y) * (b.y - y) <= 0.0 {
                    return 2u8;
                }
                winding += i32::from(a.y <= y && b.y > y && side > 0.0) - i32::from(a.y > y && b.y <= y && side < 0.0);
            }
            u8::from(winding != 0)
        })?;
        Ok(Value::list(vec![places.map(|&place| place > 0).into(), places.map(|&place| place == 2).into()]))
    };

    /// The corners of the convex hull, anticlockwise and back to the first, and its area.
    ///
    /// >> disp(convhull([0 1 0.5 1 0], [0 0 0.5 1 1])')
    /// 1 2 4 5 1
    "[k, a] = convhull(x, y)" | "[k, a] = convhull(P)" => |call| {
        let points = points(call, 0)?;
        let mut hull = triangulate(&points)?.hull;
        hull.reverse();
        let first = (0..hull.len()).min_by_key(|&at| hull[at]).unwrap_or(0);
        hull.rotate_left(first);
        hull.push(hull[0]);
        let corners: Vec<Point> = hull.iter().map(|&at| points[at].clone()).collect();
        Ok(Value::list(vec![Value::column(hull.iter().map(|&at| at as f64 + 1.0).collect()), area(&corners).into()]))
    };

    /// The Delaunay triangles of points, as a row of three indices for each.
    ///
    /// >> disp(sort(delaunay([0 1 0], [0 0 1])))
    /// 1 2 3
    "T = delaunay(x, y)" | "T = delaunay(P)" => |call| {
        let mesh = triangulate(&points(call, 0)?)?;
        Ok(Array::from_fn(mesh.len(), 3, |row, col| mesh.triangles[3 * row + 2 - col] as f64 + 1.0)?.into())
    };
}

/// From two arguments, or from the two columns of the last one.
pub(super) fn points(call: &Call, index: usize) -> Result<Vec<Point>> {
    let first = call.real(index)?;
    let both =
        if call.len() > index + 1 { [first.data(), call.real(index + 1)?.data()].concat() } else { first.to_vec() };
    if both.len() != 2 * if call.len() > index + 1 { first.len() } else { first.rows() } {
        bail!("`{}` needs points in the plane, with as many x as y values", call.name);
    }
    let (x, y) = both.split_at(both.len() / 2);
    Ok(x.iter().zip(y).map(|(&x, &y)| Point { x, y }).collect())
}

fn edges(corners: &[Point]) -> impl Iterator<Item = (&Point, &Point)> {
    corners.iter().zip(corners.iter().cycle().skip(1))
}

/// Twice the area of the triangle, positive if its corners run anticlockwise.
pub(super) fn turn(a: &Point, b: &Point, c: &Point) -> f64 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

pub(super) fn squared_gap(a: &Point, b: &Point) -> f64 {
    (a.x - b.x).powi(2) + (a.y - b.y).powi(2)
}

fn area(corners: &[Point]) -> f64 {
    edges(corners).map(|(a, b)| turn(&corners[0], a, b)).sum::<f64>().abs() / 2.0
}

pub(super) fn triangulate(points: &[Point]) -> Result<Triangulation> {
    let are_finite = points.iter().all(|point| point.x.abs() < 1e100 && point.y.abs() < 1e100);
    match are_finite.then(|| delaunator::triangulate(points)) {
        Some(mesh) if !mesh.is_empty() => Ok(mesh),
        _ => bail!("the points must be finite, and at least three of them not on one line"),
    }
}
