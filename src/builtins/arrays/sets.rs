//! Arrays as sets: of numbers, of texts, or of rows.

use super::rearrange::along;
use super::sort::{compare_rows, keys, sorted_order};
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Array, Shape, Value};

builtins! {
    /// The distinct values, sorted; where each first occurs; and which of them each element is.
    /// The options are 'rows', 'stable' and 'last'.
    ///
    /// >> disp(unique([3 1 3 2]))
    /// 1 2 3
    "[C, ia, ic] = unique(A, ...)" => |call| {
        let (last, _) = (call.take_flag("last"), call.take_flag("first"));
        let pool = Pool::of(call, 1)?;
        let chosen = pool.chosen(|group| if last { group.last() } else { group.first() }.copied());
        let mut number_of = vec![0; pool.groups.len()];
        chosen.iter().enumerate().for_each(|(number, &at)| number_of[pool.group_of[at]] = number);
        let back = numbered(pool.group_of.iter().map(|&group| number_of[group]));
        Ok(Value::list(vec![pool.values(&chosen)?, numbered(chosen.into_iter()), back]))
    };

    /// Which elements of A are in B, and where in B. The option 'rows' compares whole rows.
    ///
    /// >> disp(ismember([2 5 7], [7 2]))
    /// 1 0 1
    "[tf, where] = ismember(A, B, ...)" => |call| {
        if let (&Value::Num(wanted), Value::Real(set), 2) = (&call.args[0], &call.args[1], call.len()) {
            let at = set.iter().position(|&member| member == wanted);
            return Ok(Value::list(vec![at.is_some().into(), at.map_or(0, |at| at + 1).into()]));
        }
        if let [Value::Real(wanted), Value::Real(set)] = call.rest(0) {
            let order = sorted_order(set, false);
            let sorted: Vec<f64> = order.iter().map(|&at| set[at]).collect();
            let found = wanted.map(|x| match sorted.partition_point(|member| member < x) {
                at if sorted.get(at) == Some(x) => order[at] as f64 + 1.0,
                _ => 0.0,
            });
            return Ok(Value::list(vec![found.map(|&at| at > 0.0).into(), found.into()]));
        }
        let pool = Pool::of(call, 2)?;
        let in_b: Vec<f64> = pool.groups.iter().map(|group| pool.in_b(group).map_or(0.0, |at| (at - pool.from_a + 1) as f64)).collect();
        let shape = if call.args[0].len() == pool.from_a && !pool.by_rows { call.args[0].shape() } else { Shape::matrix(pool.from_a, 1) };
        let found = Array::collect(shape, pool.group_of[..pool.from_a].iter().map(|&group| in_b[group]))?;
        Ok(Value::list(vec![found.map(|&at| at > 0.0).into(), found.into()]))
    };

    /// The values in either array, in both, in A alone, or in exactly one; and where they come from.
    /// The options are 'rows' and 'stable'.
    ///
    /// >> disp(setdiff(1:5, [2 4]))
    /// 1 3 5
    "[C, ia, ib] = union(A, B, ...)" | "[C, ia, ib] = intersect(A, B, ...)" | "[C, ia] = setdiff(A, B, ...)"
    | "[C, ia, ib] = setxor(A, B, ...)" => |call| {
        let pool = Pool::of(call, 2)?;
        let chosen = pool.chosen(|group| {
            let (in_a, in_b) = (group[0] < pool.from_a, pool.in_b(group).is_some());
            let is_kept = match call.name {
                "union" => true,
                "intersect" => in_a && in_b,
                "setdiff" => !in_b,
                _ => in_a != in_b,
            };
            is_kept.then_some(group[0])
        });
        let from_a = chosen.iter().copied().filter(|&at| at < pool.from_a);
        let partner = |&at: &usize| if call.name == "intersect" { pool.in_b(&pool.groups[pool.group_of[at]]) } else { Some(at) };
        let from_b = chosen.iter().filter_map(partner).filter_map(|at| at.checked_sub(pool.from_a));
        Ok(Value::list(vec![pool.values(&chosen)?, numbered(from_a), numbered(from_b)]))
    };
}

fn numbered(positions: impl Iterator<Item = usize>) -> Value {
    Value::column(positions.map(|at| at as f64 + 1.0).collect())
}

/// The members of one or two arrays, stacked, and grouped by equality.
struct Pool {
    members: Value,
    /// How many members are those of the first array.
    from_a: usize,
    /// In sorted order; each lists its members in the order they come.
    groups: Vec<smallvec::SmallVec<[usize; 2]>>,
    group_of: Vec<usize>,
    by_rows: bool,
    is_stable: bool,
    as_row: bool,
    all_null: bool,
}

impl Pool {
    fn of(call: &mut Call, arrays: usize) -> Result<Self> {
        let (mut by_rows, mut is_stable) = (false, false);
        for at in arrays..call.len() {
            let option = call.choice(at, &["rows", "stable", "sorted"])?;
            (by_rows, is_stable) = (by_rows || option == "rows", is_stable || option == "stable");
        }
        let given = &call.args[..arrays];
        let has_texts = given.iter().any(|array| matches!(array, Value::Cell(_) | Value::String(_)));
        let listed = |array: &Value| match array {
            Value::Char(_) if has_texts => {
                Ok(Value::cell_of_texts(array.texts().iter().flat_map(|texts| texts.iter())))
            }
            _ if by_rows && !has_texts => Ok(array.clone()),
            _ => array.clone().reshaped(Shape::matrix(array.len(), 1)),
        };
        let lists: Vec<Value> = given.iter().map(listed).collect::<Result<_>>()?;
        let members = value::concat(0, &lists)?;
        let keys = keys(&members)?;
        let (count, columns) = (keys.rows(), || (0..keys.cols()).map(|col| (col, false)));
        let mut order = if keys.cols() == 1 { sorted_order(&keys, false) } else { (0..count).collect() };
        if keys.cols() > 1 {
            order.sort_by(|&a, &b| compare_rows(&keys, a, b, columns()));
        }
        // NaN equals nothing, so each is a group of its own.
        let same = |&a: &usize, &b: &usize| columns().all(|(col, _)| keys.at(a, col) == keys.at(b, col));
        let groups: Vec<_> = order.chunk_by(same).map(smallvec::SmallVec::<[usize; 2]>::from).collect();
        let mut group_of = vec![0; count];
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|&at| group_of[at] = number);
        }

        let as_row = !by_rows
            && if call.name == "setdiff" {
                given[0].shape().is_row()
            } else {
                given.iter().all(|array| array.shape().is_row())
            };
        let all_null =
            given.iter().all(|array| array.shape() == Shape::EMPTY) || (call.name == "setdiff" && given[0].is_null());
        Ok(Self { from_a: lists[0].rows().min(count), members, groups, group_of, by_rows, is_stable, as_row, all_null })
    }

    fn in_b(&self, group: &[usize]) -> Option<usize> {
        group.get(group.partition_point(|&at| at < self.from_a)).copied()
    }

    fn chosen(&self, choose: impl Fn(&[usize]) -> Option<usize>) -> Vec<usize> {
        let mut chosen: Vec<usize> = self.groups.iter().filter_map(|group| choose(group)).collect();
        if self.is_stable {
            chosen.sort_unstable();
        }
        chosen
    }

    fn values(&self, chosen: &[usize]) -> Result<Value> {
        match (self.all_null, self.as_row) {
            (true, _) => self.members.gather(Shape::EMPTY, &[]),
            (_, true) => self.members.gather(Shape::matrix(1, chosen.len()), chosen),
            _ => along(&self.members, 0, chosen.to_vec()),
        }
    }
}
