//! Values between points that are scattered in the plane.

use super::geometry::{points, squared_gap, triangulate, turn};
use crate::diag::Result;
use crate::numeric::{self, View, vector};
use crate::value::{self, Array, Object, Struct, Subscript, Value, ops};
use crate::{bail, builtins};
use delaunator::Point;
use std::rc::Rc;

builtins! {
    /// Values between scattered points: 'linear', 'nearest', 'cubic' or 'v4' (a smooth spline through all of them).
    /// 'linear' and 'cubic' give NaN outside the points' hull. 'cubic' is close to MATLAB's, but not the same.
    ///
    /// >> disp(griddata([0 1 0], [0 0 1], [0 2 4], 0.25, 0.25))
    /// 1.5000
    "vq = griddata(x, y, v, xq, yq)" | "[Xq, Yq, vq] = griddata(x, y, v, xq, yq, method)" => |call| {
        let method = if call.len() > 5 { call.choice(5, &["linear", "nearest", "cubic", "v4"])? } else { "linear" };
        let outside = if ["linear", "cubic"].contains(&method) { "none" } else { method };
        let (x, y) = (call.real(3)?, call.real(4)?);
        let found = Scattered::new(points(call, 0)?, &call.real(2)?, method, outside)?.at_each(&x, &y)?;
        if call.outputs < 2 {
            return Ok(found);
        }
        Ok(Value::list(vec![ops::broadcast(&x, &y, |&x, _| x)?.into(), ops::broadcast(&x, &y, |_, &y| y)?.into(), found]))
    };

    /// A function F(xq, yq) through scattered points in the plane: 'linear' or 'nearest'.
    /// Outside their hull it is 'nearest', 'none' (NaN), or 'linear', along the slope at the nearest point.
    ///
    /// >> F = scatteredInterpolant([0; 1; 0], [0; 0; 1], [0; 2; 4]); disp(F(0.25, 0.25))
    /// 1.5000
    "F = scatteredInterpolant(x, y, v, method, outside)" | "F = scatteredInterpolant(P, v, ...)" => |call| {
        let first_word = (1..call.len()).find(|&at| call.text_at(at).is_some()).unwrap_or(call.len());
        let words = call.args.drain(first_word..).collect();
        let values = call.args.pop().unwrap_or_default().real()?;
        let points = points(call, 0)?;
        call.args = words;
        let method = if call.is_empty() { "linear" } else { call.choice(0, &["linear", "nearest"])? };
        let outside = if call.len() > 1 { call.choice(1, &["linear", "nearest", "none"])? } else { method };
        Scattered::new(points, &values, method, outside).map(Value::object)
    };
}

/// The Green's function of the biharmonic spline (Sandwell, 1987).
fn green(a: &Point, b: &Point) -> f64 {
    let squared = squared_gap(a, b);
    if squared == 0.0 { 0.0 } else { squared * (squared.ln() / 2.0 - 1.0) }
}

#[derive(Clone, Debug)]
struct Scattered {
    points: Vec<Point>,
    /// For 'v4', the weight of each point's Green's function.
    values: Vec<f64>,
    slopes: Vec<[f64; 2]>,
    triangles: Rc<[usize]>,
    opposite_edges: Rc<[usize]>,
    method: &'static str,
    outside: &'static str,
}

impl Scattered {
    fn new(given: Vec<Point>, heights: &[f64], method: &'static str, outside: &'static str) -> Result<Self> {
        if given.len() != heights.len() {
            bail!("there are {} points but {} values", given.len(), heights.len());
        }
        // Points at one place are merged, with the mean of their values.
        let mut order: Vec<usize> = (0..given.len()).collect();
        order.sort_by(|&a, &b| given[a].x.total_cmp(&given[b].x).then(given[a].y.total_cmp(&given[b].y)));
        let merged = |same: &[usize]| {
            (given[same[0]].clone(), same.iter().map(|&at| heights[at]).sum::<f64>() / same.len() as f64)
        };
        let (points, mut values): (Vec<_>, Vec<_>) = order.chunk_by(|&a, &b| given[a] == given[b]).map(merged).unzip();
        let mesh = triangulate(&points)?;
        // A point's slope is the mean of those of its triangles, weighted by area.
        let mut sums = vec![[0.0; 3]; points.len()];
        for corners in mesh.triangles.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|nth| &points[corners[nth]]);
            let [to_b, to_c] = [1, 2].map(|nth| values[corners[nth]] - values[corners[0]]);
            let parts =
                [to_b * (c.y - a.y) - to_c * (b.y - a.y), to_c * (b.x - a.x) - to_b * (c.x - a.x), turn(a, b, c)];
            corners.iter().for_each(|&at| vector::add_scaled(&mut sums[at], 1.0, &parts));
        }
        if method == "v4" {
            let system = Array::from_fn(points.len(), points.len(), |row, col| green(&points[row], &points[col]))?;
            values = numeric::solve(system.view(), View::new(&values, values.len(), 1))?.x;
        }
        let slopes = sums.iter().map(|[x, y, area]| [x / area, y / area]).collect();
        Ok(Self {
            points,
            values,
            slopes,
            triangles: mesh.triangles.into(),
            opposite_edges: mesh.halfedges.into(),
            method,
            outside,
        })
    }

    /// Walks from a triangle to the one that holds the point, and gives its corners with their weights.
    fn locate(&self, query: &Point, triangle: &mut usize) -> Option<[(usize, f64); 3]> {
        for _ in 0..self.triangles.len() {
            let corner = |nth: usize| self.triangles[3 * *triangle + nth % 3];
            let parts = [0, 1, 2].map(|nth| turn(&self.points[corner(nth + 1)], &self.points[corner(nth + 2)], query));
            let weights = parts.map(|part| part / parts.iter().sum::<f64>());
            let across = |nth: usize| self.opposite_edges[3 * *triangle + (nth + 1) % 3];
            if weights.iter().all(|&weight| weight >= -1e-10) {
                return Some([0, 1, 2].map(|nth| (corner(nth), weights[nth])));
            }
            *triangle =
                (0..3).filter(|&nth| weights[nth] < -1e-10).map(across).find(|&edge| edge != delaunator::EMPTY)? / 3;
        }
        None
    }

    /// The rise from a data point to another place, along the slope at the former.
    fn rise(&self, from: usize, to: &Point) -> f64 {
        self.slopes[from][0] * (to.x - self.points[from].x) + self.slopes[from][1] * (to.y - self.points[from].y)
    }

    /// The cubic Bezier triangle that has the values and slopes of its corners.
    fn cubic(&self, corners: [(usize, f64); 3]) -> f64 {
        let middle = corners.iter().map(|corner| corner.1).product::<f64>();
        let mut sum = 0.0;
        for (at, weight) in corners {
            sum += self.values[at] * (weight.powi(3) - middle);
            for (other, share) in corners.into_iter().filter(|corner| corner.0 != at) {
                sum += (self.values[at] + self.rise(at, &self.points[other]) / 3.0)
                    * (3.0 * weight * weight * share + 1.5 * middle);
            }
        }
        sum
    }

    fn at(&self, query: &Point, triangle: &mut usize) -> f64 {
        let gap = |&at: &usize| squared_gap(&self.points[at], query);
        let nearest = || (0..self.points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        match (self.locate(query, triangle), self.method, self.outside) {
            _ if query.x.is_nan() || query.y.is_nan() => f64::NAN,
            (_, "v4", _) => {
                self.points.iter().zip(&self.values).map(|(point, weight)| weight * green(point, query)).sum()
            }
            (Some(corners), "linear", _) => corners.iter().map(|&(at, weight)| weight * self.values[at]).sum(),
            (Some(corners), "cubic", _) => self.cubic(corners),
            (None, _, "none") => f64::NAN,
            (None, _, "linear") => self.values[nearest()] + self.rise(nearest(), query),
            _ => self.values[nearest()],
        }
    }

    fn at_each(&self, x: &Array<f64>, y: &Array<f64>) -> Result<Value> {
        let (places, mut triangle) = (ops::broadcast(x, y, |&x, &y| value::Complex64::new(x, y))?, 0);
        Ok(places.map(|place| self.at(&Point { x: place.re, y: place.im }, &mut triangle)).into())
    }
}

impl Object for Scattered {
    fn class_name(&self) -> &str {
        "scatteredInterpolant"
    }

    fn get(&self, path: &[Subscript]) -> Result<(Value, usize)> {
        let Subscript::Paren(places) = &path[0] else { return value::read_step(&self.to_struct().into(), path) };
        let found = match &places[..] {
            [x, y] => self.at_each(&*x.real()?, &*y.real()?)?,
            [both] if both.cols() == 2 => {
                let both = both.real()?;
                self.at_each(&Array::column(both.col(0).to_vec()), &Array::column(both.col(1).to_vec()))?
            }
            _ => bail!("an interpolant is called as F(x, y), or with a matrix of two columns"),
        };
        Ok((found, 1))
    }

    fn set(&mut self, _: &[Subscript], _: Value) -> Result<()> {
        bail!("an interpolant cannot be changed; make a new one")
    }

    fn duplicate(&self) -> Box<dyn Object> {
        Box::new(self.clone())
    }

    fn display(&self) -> String {
        format!("  {} interpolant through {} points\n", self.method, self.points.len())
    }

    fn to_struct(&self) -> Struct {
        let places = self.points.iter().map(|point| point.x).chain(self.points.iter().map(|point| point.y));
        Struct::from_iter([
            ("Points", Value::matrix(self.points.len(), 2, places.collect())),
            ("Values", Value::column(self.values.clone())),
            ("Method", self.method.into()),
            ("ExtrapolationMethod", self.outside.into()),
        ])
    }
}
