//! Functions that MATLAB lacks, for seeing how a network learns.

mod explain;

use crate::builtins;
use crate::builtins::toolbox::NetworkObject;
use crate::interp::Builtin;
use crate::value::{Text, Value};

pub const FILES: &[&[Builtin]] = &[BUILTINS, explain::BUILTINS];

/// The arguments of the last `watch`, each with the name of its variable if it was one.
#[derive(Default)]
pub struct Watched(pub Vec<(Option<Text>, Value)>);

builtins! {
    /// Tells the workbench's decision plot what to show, in place of its guess. Alone, goes back to guessing.
    /// Variables are followed as they change. Outside the workbench it only checks its arguments.
    ///
    /// >> v = [1 1]; c = -1.5; watch(v, c, [0 1; 0 1], [0 1])
    "watch(W, b, P, T)" | "watch(net, P, T)" | "watch" => |call| {
        let (inputs, outputs) = match call.len() {
            0 => (0, 0),
            4 => call.matrix(1).and(call.matrix(0)).map(|weights| (weights.cols(), weights.rows()))?,
            _ => NetworkObject::argument(call, 0).map(|object| (object.network.input_rows(), object.network.output_rows()))?,
        };
        if !call.is_empty() {
            let first = call.len().max(3) - 2;
            let (p, t) = (call.matrix(first)?, call.matrix(first + 1)?);
            if p.rows() != inputs || t.rows() != outputs || p.cols() != t.cols() {
                crate::bail!("`watch` needs P with {inputs} rows and T with {outputs}, and as many columns in each; they are {} and {}", p.shape(), t.shape());
            }
        }
        let arguments = (0..call.len()).map(|at| (call.variable_name(at), call.args[at].clone())).collect();
        call.interp.state::<Watched>().0 = arguments;
        Ok(Value::Unset)
    };
}
