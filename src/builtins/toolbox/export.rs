//! Taking a network elsewhere: as a plain function file, or as an ONNX model.

use super::object::NetworkObject;
use crate::diag::Result;
use crate::interp::Call;
use crate::io::{self, onnx};
use crate::nn::{NetInput, Network, Port, Settings, Source, Transfer, Weight, Weighting};
use crate::numeric::View;
use crate::value::Value;
use crate::{bail, builtins};
use std::path::PathBuf;

builtins! {
    /// Writes a network as a function file that needs no toolbox, and so also runs in Octave.
    ///
    /// The function is called as the network is: `[Y, Xf, Af] = f(X, Xi, Ai)`, with matrices or cells.
    ///
    /// >> genFunction(newlind([1 2], [5 7]), 'model.m'); fprintf('%g\n', model(10))
    /// 23
    "genFunction(net)" | "genFunction(net, file, ...)" => write_function;

    /// Writes a network without delays, with its processing, as an ONNX model.
    ///
    /// The model has one input and one output of 32-bit floats, with a sample in each row.
    ///
    /// >> exportONNXNetwork(newlind([1 2], [5 7]), 'model.onnx'); fprintf('%d\n', exist('model.onnx', 'file'))
    /// 2
    "exportONNXNetwork(net, file)" => |call| {
        let bytes = onnx::encode(&NetworkObject::argument(call, 0)?.network)?;
        io::write_atomically(&destination(call, "network", "onnx")?, |out| out.write_all(&bytes)).map(|()| Value::Unset)
    };
}

fn destination(call: &Call, default: &str, extension: &str) -> Result<PathBuf> {
    let name = call.given(1).map_or(Ok(default.into()), |_| call.text(1))?;
    let path = io::destination(call.interp.path.working_folder(), &name);
    Ok(if path.extension().is_some() { path } else { path.with_extension(extension) })
}

/// A literal that reads back to the same bits.
fn literal(matrix: View) -> String {
    if matrix.rows() * matrix.cols() == 0 {
        return format!("zeros({}, {})", matrix.rows(), matrix.cols());
    }
    let row = |row| (0..matrix.cols()).map(|col| format!("{:?}", matrix.get(row, col))).collect::<Vec<_>>().join(" ");
    format!(
        "[{}]",
        (0..matrix.rows()).map(row).collect::<Vec<_>>().join(if matrix.cols() == 1 { "; " } else { "\n    " })
    )
}

fn column(values: &[f64]) -> String {
    literal(View::new(values, values.len(), 1))
}

fn list(numbers: impl Iterator<Item = usize>) -> String {
    format!("[{}]", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
}

/// Statements that process `x`, or undo the processing.
fn processing(settings: &Settings, reverse: bool) -> String {
    let rows = |marks: &[Option<f64>], marked| list((1..=marks.len()).filter(|row| marks[row - 1].is_some() == marked));
    let values = |marks: &[Option<f64>]| column(&marks.iter().map(|mark| mark.unwrap_or(0.0)).collect::<Vec<_>>());
    match settings {
        Settings::MinMax { .. } | Settings::Standard { .. } => {
            let [from, gain, to] = settings.affine_columns().map(|values| column(&values));
            if reverse {
                format!("x = (x - {to}) ./ {gain} + {from};\n")
            } else {
                format!("x = (x - {from}) .* {gain} + {to};\n")
            }
        }
        Settings::Remove { dropped: marks } | Settings::Unknowns { means: marks }
            if marks.iter().all(Option::is_none) =>
        {
            String::new()
        }
        Settings::Remove { dropped } if reverse => {
            format!(
                "kept = x;\nx = repmat({}, 1, size(kept, 2));\nx({}, :) = kept;\n",
                values(dropped),
                rows(dropped, false)
            )
        }
        Settings::Remove { dropped } => format!("x = x({}, :);\n", rows(dropped, false)),
        Settings::Components { transform } => {
            format!("x = {}{} * x;\n", literal(transform.into()), if reverse { "'" } else { "" })
        }
        Settings::Unknowns { means } if reverse => {
            format!(
                "x = x({}, :);\n",
                list((0..means.len()).map(|row| row + 1 + means[..row].iter().flatten().count()))
            )
        }
        Settings::Unknowns { means } => {
            let order = list(
                (1..=means.len()).flat_map(|row| [row].into_iter().chain(means[row - 1].map(|_| means.len() + row))),
            );
            let missing = format!("missing = isnan(x);\nmissing({}, :) = false;\n", rows(means, false));
            format!("{missing}x(missing) = 0;\nx = [x + missing .* {}; ~missing];\nx = x({order}, :);\n", values(means))
        }
    }
}

fn weight_name(layer: usize, weight: &Weight) -> String {
    match weight.source {
        Source::Bias => format!("b{}", layer + 1),
        Source::Input(input) => format!("IW{}_{}", layer + 1, input + 1),
        Source::Layer(from) => format!("LW{}_{}", layer + 1, from + 1),
    }
}

/// The expression for one weight's part of a net input, at step `t`.
fn weighted(network: &Network, layer: usize, weight: &Weight) -> String {
    let w = weight_name(layer, weight);
    let (history, row, states) = match weight.source {
        Source::Bias => return w,
        Source::Input(input) => ("P", input + 1, network.input_delays()),
        Source::Layer(from) => ("A", from + 1, network.layer_delays()),
    };
    let taps =
        weight.delays.iter().map(|delay| format!("{history}{{{row}, t + {}}}", states - delay).replace(" + 0", ""));
    let p = format!("[{}]", taps.collect::<Vec<_>>().join("; "));
    match weight.function {
        Weighting::Dotprod => format!("{w} * {p}"),
        Weighting::Normprod => format!("({w} * {p} ./ total({p}))"),
        Weighting::Dist => format!("distance({w}, {p}, @(gap) sqrt(sum(gap .^ 2, 1)))"),
        Weighting::Negdist => format!("distance({w}, {p}, @(gap) -sqrt(sum(gap .^ 2, 1)))"),
        Weighting::Mandist => format!("distance({w}, {p}, @(gap) sum(abs(gap), 1))"),
        Weighting::Boxdist => format!("distance({w}, {p}, @(gap) max(abs(gap), [], 1))"),
    }
}

fn transferred(transfer: Transfer) -> &'static str {
    match transfer {
        Transfer::Compet => "winner(n)",
        Transfer::Elliot => "n ./ (1 + abs(n))",
        Transfer::Elliot2 => "n .* abs(n) ./ (1 + n .^ 2)",
        Transfer::Hardlim => "double(n >= 0)",
        Transfer::Hardlims => "2 * (n >= 0) - 1",
        Transfer::Logsig => "1 ./ (1 + exp(-n))",
        Transfer::Netinv => "1 ./ n",
        Transfer::Poslin => "max(0, n)",
        Transfer::Purelin => "n",
        Transfer::Radbas => "exp(-n .^ 2)",
        Transfer::Radbasn => "shares(-n .^ 2)",
        Transfer::Satlin => "max(0, min(1, n))",
        Transfer::Satlins => "max(-1, min(1, n))",
        Transfer::Softmax => "shares(n)",
        Transfer::Tansig => "tanh(n)",
        Transfer::Tribas => "max(0, 1 - abs(n))",
    }
}

/// Local functions, each written only if it is called.
const HELPERS: [(&str, &str); 4] = [
    (
        "distance(",
        "z = distance(W, p, measure)\nz = zeros(size(W, 1), size(p, 2));\n\
         for i = 1:size(W, 1)\n  z(i, :) = measure(W(i, :)' - p);\nend\n",
    ),
    ("total(", "s = total(p)\ns = sum(p, 1);\ns(s == 0) = Inf;\n"),
    ("winner(", "a = winner(n)\n[~, best] = max(n, [], 1);\na = double((1:size(n, 1))' == best);\n"),
    ("shares(", "a = shares(n)\na = exp(n - max(n, [], 1));\na = a ./ sum(a, 1);\n"),
];

fn function_file(network: &Network, name: &str) -> Result<String> {
    if network.output_rows() == 0 || network.inputs.iter().any(|port| port.size() == 0) {
        bail!("the network has not been configured: train it before writing it out");
    }
    let (mut constants, mut prepare, mut step, mut locals) =
        (String::new(), String::new(), String::new(), String::new());
    let mut local = |name: String, port: &Port, reverse: bool, argument: String| {
        let mut steps: Vec<String> = port.settings().map(|settings| processing(settings, reverse)).collect();
        if reverse {
            steps.reverse();
        }
        locals += &format!("\nfunction x = {name}(x)\n{}end\n", steps.concat());
        format!("{name}({argument})")
    };
    for (input, port) in (1..).zip(&network.inputs) {
        prepare += &format!(
            "  P{{{input}, t}} = {};\n",
            local(format!("process_input{input}"), port, false, format!("P{{{input}, t}}"))
        );
    }
    let now = |layer: usize| format!("A{{{}, t + {}}}", layer + 1, network.layer_delays()).replace(" + 0", "");
    for index in network.layer_order()? {
        let layer = &network.layers[index];
        let weights = || layer.weights.iter().filter(|weight| !weight.values.is_empty());
        constants.extend(
            weights().map(|weight| format!("{} = {};\n", weight_name(index, weight), literal((&weight.values).into()))),
        );
        let (start, join) = if layer.net_input == NetInput::Sum { ("zeros", " + ") } else { ("ones", " .* ") };
        let parts: String = weights().map(|weight| format!("{join}{}", weighted(network, index, weight))).collect();
        step += &format!(
            "  n = {start}({}, Q){parts};\n  {} = {};\n",
            layer.size(),
            now(index),
            transferred(layer.transfer)
        );
    }
    for (output, (layer, port)) in (1..).zip(network.outputs()) {
        step +=
            &format!("  Y{{{output}, t}} = {};\n", local(format!("restore_output{output}"), port, true, now(layer)));
    }
    locals.extend(
        HELPERS.iter().filter(|(call, _)| step.contains(call)).map(|(_, body)| format!("\nfunction {body}end\n")),
    );
    let (input_sizes, layer_sizes) =
        (list(network.inputs.iter().map(Port::size)), list(network.layers.iter().map(|layer| layer.size())));
    let (input_delays, layer_delays, outputs) =
        (network.input_delays(), network.layer_delays(), network.outputs().count());
    Ok(format!(
        "function [Y, Xf, Af] = {name}(X, Xi, Ai)
% A neural network, written by nnlab's genFunction.
% X is a matrix with a sample in each column, or a cell with a row for each input and a column for each time step.
% Xi and Ai are cells that fill the input and layer delays, oldest first; Xf and Af are their final contents.

{constants}
input_sizes = {input_sizes};
layer_sizes = {layer_sizes};
is_sequence = iscell(X);
if ~is_sequence
  X = mat2cell(X, input_sizes, size(X, 2));
end
if isempty(X), Q = size(Ai{{1}}, 2); else, Q = size(X{{1}}, 2); end
steps = size(X, 2);
if nargin < 2 || isempty(Xi), Xi = zero_states(input_sizes, Q, {input_delays}); end
if nargin < 3 || isempty(Ai), Ai = zero_states(layer_sizes, Q, {layer_delays}); end

P = [Xi X];
Xf = P(:, steps + 1:end);
for t = 1:size(P, 2)
{prepare}end

A = [Ai cell(numel(layer_sizes), steps)];
Y = cell({outputs}, steps);
for t = 1:steps
{step}end
Af = A(:, steps + 1:end);
if ~is_sequence
  Y = vertcat(Y{{:}});
end
end

function states = zero_states(sizes, Q, delays)
states = cell(numel(sizes), delays);
for i = 1:numel(sizes)
  states(i, :) = {{zeros(sizes(i), Q)}};
end
end
{locals}"
    ))
}

fn write_function(call: &mut Call) -> Result<Value> {
    let options = call.options(2, &["MatrixOnly", "ShowLinks"])?;
    let path = destination(call, "neural_function", "m")?;
    let network = &NetworkObject::argument(call, 0)?.network;
    let simple = network.inputs.len() == 1
        && network.outputs().count() == 1
        && network.input_delays() + network.layer_delays() == 0;
    if !simple && options.text("MatrixOnly")?.is_some_and(|choice| choice == "yes") {
        bail!("'MatrixOnly' is supported only for a network with one input, one output and no delays");
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        bail!("`{name}` cannot be the name of a function: use letters, digits and _, with a letter first");
    }
    let text = function_file(network, &name)?;
    io::write_atomically(&path, |out| out.write_all(text.as_bytes()))?;
    call.interp.path.invalidate();
    Ok(Value::Unset)
}
