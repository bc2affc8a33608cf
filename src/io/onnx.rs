//! Networks without delays as ONNX models (operator set 13).
//!
//! The model takes and gives 32-bit floats with a sample in each row, but computes in doubles: the output weights of a
//! radial basis network are often huge and cancel, which single precision would not survive.

use crate::bail;
use crate::diag::Result;
use crate::nn::{NetInput, Network, Settings, Source, Transfer, Weight, Weighting};
use prost::Message;

/// Element types and attribute types, as `onnx.proto` numbers them.
const FLOAT: i32 = 1;
const INT64: i32 = 7;
const DOUBLE: i32 = 11;
const ONE_INTEGER: i32 = 2;
const INTEGERS: i32 = 7;

/// Declares messages by the tags that `onnx.proto` gives their fields.
macro_rules! messages {
    ($($name:ident { $($field:ident: $kind:ty = ($($how:tt)*)),* })*) => {$(
        #[derive(Clone, PartialEq, Message)]
        struct $name { $(#[prost($($how)*)] $field: $kind),* }
    )*};
}

messages! {
    Model {
        ir_version: i64 = (int64, tag = "1"),
        producer: String = (string, tag = "2"),
        graph: Graph = (message, required, tag = "7"),
        operators: OperatorSet = (message, required, tag = "8")
    }
    OperatorSet { version: i64 = (int64, tag = "2") }
    Graph {
        nodes: Vec<Node> = (message, repeated, tag = "1"),
        name: String = (string, tag = "2"),
        constants: Vec<Tensor> = (message, repeated, tag = "5"),
        input: ValueInfo = (message, required, tag = "11"),
        output: ValueInfo = (message, required, tag = "12")
    }
    Node {
        inputs: Vec<String> = (string, repeated, tag = "1"),
        output: String = (string, tag = "2"),
        operator: String = (string, tag = "4"),
        attributes: Vec<Attribute> = (message, repeated, tag = "5")
    }
    Attribute {
        name: String = (string, tag = "1"),
        integer: Option<i64> = (int64, optional, tag = "3"),
        integers: Vec<i64> = (int64, repeated, tag = "8"),
        kind: i32 = (int32, tag = "20")
    }
    Tensor {
        dims: Vec<i64> = (int64, repeated, tag = "1"),
        element: i32 = (int32, tag = "2"),
        name: String = (string, tag = "8"),
        bytes: Vec<u8> = (bytes = "vec", tag = "9")
    }
    ValueInfo { name: String = (string, tag = "1"), kind: Kind = (message, required, tag = "2") }
    Kind { tensor: TensorKind = (message, required, tag = "1") }
    TensorKind { element: i32 = (int32, tag = "1"), shape: Shape = (message, required, tag = "2") }
    Shape { dims: Vec<Dimension> = (message, repeated, tag = "1") }
    Dimension { size: Option<i64> = (int64, optional, tag = "1"), name: Option<String> = (string, optional, tag = "2") }
}

/// The bytes of the model's file. Several inputs, or outputs, lie side by side in one.
pub fn encode(network: &Network) -> Result<Vec<u8>> {
    if network.input_delays() + network.layer_delays() > 0 {
        bail!("a network with delays cannot be exported to ONNX: only feed-forward and radial basis ones can");
    }
    if network.input_rows() == 0 || network.output_rows() == 0 {
        bail!("the network has not been configured: train it before exporting it");
    }
    let (input, output) = (port("input", network.input_rows()), port("output", network.output_rows()));
    let mut graph = Graph { name: "network".into(), input, output, ..Graph::default() };
    let (all, mut inputs, mut first) = (graph.cast("input", DOUBLE), Vec::new(), 0);
    for port in &network.inputs {
        let own = graph.columns(&all, first..first + port.size());
        inputs.push(port.settings().fold(own, |x, settings| graph.apply(settings, &x)));
        first += port.size();
    }
    let mut layers = vec![String::new(); network.layers.len()];
    for index in network.layer_order()? {
        let layer = &network.layers[index];
        let mut weights = layer.weights.iter().filter(|weight| !weight.values.is_empty());
        if weights.clone().all(|weight| weight.source == Source::Bias) {
            bail!("layer {} reads nothing, so it cannot be exported", index + 1);
        }
        let join = if layer.net_input == NetInput::Sum { "Add" } else { "Mul" };
        let net = weights.by_ref().fold(String::new(), |net, weight| {
            let part = match weight.source {
                Source::Bias => graph.row(weight.values.as_slice()),
                Source::Input(input) => graph.weigh(weight, &inputs[input]),
                Source::Layer(from) => graph.weigh(weight, &layers[from]),
            };
            if net.is_empty() { part } else { graph.node(join, &[&net, &part]) }
        });
        layers[index] = graph.transfer(layer.transfer, &net, layer.size());
    }
    let restore = |(layer, port): (usize, &crate::nn::Port)| {
        port.settings().rev().fold(layers[layer].clone(), |y, settings| graph.reverse(settings, &y))
    };
    let outputs: Vec<String> = network.outputs().map(restore).collect();
    let joined = graph.with("Concat", &outputs.iter().map(String::as_str).collect::<Vec<_>>(), integer("axis", 1));
    let (inputs, attributes) = (vec![joined], vec![integer("to", FLOAT.into())]);
    graph.nodes.push(Node { inputs, output: "output".into(), operator: "Cast".into(), attributes });
    Ok(Model { ir_version: 7, producer: "nnlab".into(), graph, operators: OperatorSet { version: 13 } }.encode_to_vec())
}

fn port(name: &str, width: usize) -> ValueInfo {
    let dims = vec![
        Dimension { size: None, name: Some("samples".into()) },
        Dimension { size: Some(width as i64), name: None },
    ];
    ValueInfo { name: name.into(), kind: Kind { tensor: TensorKind { element: FLOAT, shape: Shape { dims } } } }
}

fn integer(name: &str, value: i64) -> Attribute {
    Attribute { name: name.into(), integer: Some(value), integers: Vec::new(), kind: ONE_INTEGER }
}

/// Each method adds to the graph, and gives the name of its result.
impl Graph {
    fn node(&mut self, operator: &str, inputs: &[&str]) -> String {
        let (output, inputs) =
            (format!("{operator}{}", self.nodes.len()), inputs.iter().map(|&name| name.into()).collect());
        self.nodes.push(Node { inputs, output: output.clone(), operator: operator.into(), attributes: Vec::new() });
        output
    }

    fn with(&mut self, operator: &str, inputs: &[&str], attribute: Attribute) -> String {
        let output = self.node(operator, inputs);
        if let Some(node) = self.nodes.last_mut() {
            node.attributes = vec![attribute];
        }
        output
    }

    fn cast(&mut self, x: &str, element: i32) -> String {
        self.with("Cast", &[x], integer("to", element.into()))
    }

    fn constant(&mut self, element: i32, dims: &[usize], bytes: Vec<u8>) -> String {
        let (name, dims) =
            (format!("constant{}", self.constants.len()), dims.iter().map(|&size| size as i64).collect());
        self.constants.push(Tensor { dims, element, name: name.clone(), bytes });
        name
    }

    /// The last dimension runs fastest.
    fn doubles(&mut self, dims: &[usize], values: &[f64]) -> String {
        self.constant(DOUBLE, dims, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    fn row(&mut self, values: &[f64]) -> String {
        self.doubles(&[values.len()], values)
    }

    fn indices(&mut self, values: impl IntoIterator<Item = usize>) -> String {
        let bytes: Vec<u8> = values.into_iter().flat_map(|value| (value as i64).to_le_bytes()).collect();
        self.constant(INT64, &[bytes.len() / 8], bytes)
    }

    /// An operator on `x` and a constant, which has one value or one for each column.
    fn by(&mut self, operator: &str, x: &str, values: &[f64]) -> String {
        let constant = self.row(values);
        self.node(operator, &[x, &constant])
    }

    fn chain(&mut self, x: &str, operators: &[&str]) -> String {
        operators.iter().fold(x.into(), |x, operator| self.node(operator, &[&x]))
    }

    fn columns(&mut self, x: &str, chosen: impl IntoIterator<Item = usize>) -> String {
        let chosen = self.indices(chosen);
        self.with("Gather", &[x, &chosen], integer("axis", 1))
    }

    /// `x * m'`: a matrix stored by columns is its transpose stored by rows.
    fn times_transposed(&mut self, x: &str, m: &crate::numeric::Matrix) -> String {
        let transposed = self.doubles(&[m.ncols(), m.nrows()], m.as_slice());
        self.node("MatMul", &[x, &transposed])
    }

    fn weigh(&mut self, weight: &Weight, p: &str) -> String {
        let (w, axis) = (&weight.values, |graph: &mut Self, axis| graph.indices([axis]));
        if matches!(weight.function, Weighting::Dotprod | Weighting::Normprod) {
            let z = self.times_transposed(p, w);
            if weight.function == Weighting::Dotprod {
                return z;
            }
            let across = axis(self, 1);
            let total = self.node("ReduceSum", &[p, &across]);
            let (nothing, quotient, zero) =
                (self.by("Equal", &total, &[0.0]), self.node("Div", &[&z, &total]), self.row(&[0.0]));
            return self.node("Where", &[&nothing, &zero, &quotient]);
        }
        // Samples by elements by neurons.
        let (centres, last, middle) =
            (self.doubles(&[w.ncols(), w.nrows()], w.as_slice()), axis(self, 2), axis(self, 1));
        let samples = self.node("Unsqueeze", &[p, &last]);
        let gaps = self.node("Sub", &[&samples, &centres]);
        let euclidean = matches!(weight.function, Weighting::Dist | Weighting::Negdist);
        let sizes = if euclidean { self.node("Mul", &[&gaps, &gaps]) } else { self.node("Abs", &[&gaps]) };
        let reduced = match weight.function {
            Weighting::Boxdist => self.with(
                "ReduceMax",
                &[&sizes],
                Attribute { name: "axes".into(), integer: None, integers: vec![1], kind: INTEGERS },
            ),
            _ => self.node("ReduceSum", &[&sizes, &middle]),
        };
        let z = self.node("Squeeze", &[&reduced, &middle]);
        self.chain(&z, &["Sqrt", "Neg"][..usize::from(euclidean) + usize::from(weight.function == Weighting::Negdist)])
    }

    fn transfer(&mut self, transfer: Transfer, n: &str, size: usize) -> String {
        match transfer {
            Transfer::Purelin => n.into(),
            Transfer::Tansig => self.node("Tanh", &[n]),
            Transfer::Logsig => self.node("Sigmoid", &[n]),
            Transfer::Poslin => self.node("Relu", &[n]),
            Transfer::Softmax => self.node("Softmax", &[n]),
            Transfer::Netinv => self.node("Reciprocal", &[n]),
            Transfer::Satlin | Transfer::Satlins => {
                let [low, high] = transfer.output_range().map(|limit| self.doubles(&[], &[limit]));
                self.node("Clip", &[n, &low, &high])
            }
            Transfer::Hardlim | Transfer::Hardlims => {
                let (fires, [low, high]) =
                    (self.by("GreaterOrEqual", n, &[0.0]), transfer.output_range().map(|level| self.row(&[level])));
                self.node("Where", &[&fires, &high, &low])
            }
            Transfer::Compet => {
                let (winner, neurons) = (self.with("ArgMax", &[n], integer("axis", 1)), self.indices(0..size));
                let marks = self.node("Equal", &[&winner, &neurons]);
                self.cast(&marks, DOUBLE)
            }
            Transfer::Radbas | Transfer::Radbasn => {
                let square = self.node("Mul", &[n, n]);
                self.chain(&square, &["Neg", if transfer == Transfer::Radbas { "Exp" } else { "Softmax" }])
            }
            Transfer::Tribas => {
                let falling = self.chain(n, &["Abs", "Neg"]);
                let peak = self.by("Add", &falling, &[1.0]);
                self.node("Relu", &[&peak])
            }
            Transfer::Elliot => {
                let magnitude = self.node("Abs", &[n]);
                let divisor = self.by("Add", &magnitude, &[1.0]);
                self.node("Div", &[n, &divisor])
            }
            Transfer::Elliot2 => {
                let magnitude = self.node("Abs", &[n]);
                let signed_square = self.node("Mul", &[n, &magnitude]);
                self.transfer(Transfer::Elliot, &signed_square, size)
            }
        }
    }

    fn apply(&mut self, settings: &Settings, x: &str) -> String {
        let rows = 0..settings.rows();
        match settings {
            Settings::MinMax { .. } | Settings::Standard { .. } => ["Sub", "Mul", "Add"]
                .into_iter()
                .zip(settings.affine_columns())
                .fold(x.into(), |x, (operator, by)| self.by(operator, &x, &by)),
            Settings::Remove { dropped } => self.columns(x, rows.filter(|&row| dropped[row].is_none())),
            Settings::Components { transform } => self.times_transposed(x, transform),
            Settings::Unknowns { means } if means.iter().all(Option::is_none) => x.into(),
            Settings::Unknowns { means } => {
                let stand_ins = self.row(&means.iter().map(|mean| mean.unwrap_or(f64::NAN)).collect::<Vec<_>>());
                let known = self.node("Equal", &[x, x]);
                let (values, marks) = (self.node("Where", &[&known, x, &stand_ins]), self.cast(&known, DOUBLE));
                let both = self.with("Concat", &[&values, &marks], integer("axis", 1));
                self.columns(&both, rows.flat_map(|row| [row].into_iter().chain(means[row].map(|_| means.len() + row))))
            }
        }
    }

    fn reverse(&mut self, settings: &Settings, y: &str) -> String {
        let marked_before = |marks: &[Option<f64>], row: usize| marks[..row].iter().flatten().count();
        match settings {
            Settings::MinMax { .. } | Settings::Standard { .. } => {
                let columns = settings.affine_columns().into_iter().rev();
                ["Sub", "Div", "Add"]
                    .into_iter()
                    .zip(columns)
                    .fold(y.into(), |y, (operator, by)| self.by(operator, &y, &by))
            }
            Settings::Remove { dropped } => {
                let place =
                    |row: usize, kept| f64::from(dropped[row].is_none() && row - marked_before(dropped, row) == kept);
                let spread = self.times_transposed(
                    y,
                    &crate::numeric::Matrix::from_fn(dropped.len(), settings.processed_rows(), place),
                );
                self.by("Add", &spread, &dropped.iter().map(|value| value.unwrap_or(0.0)).collect::<Vec<_>>())
            }
            Settings::Components { transform } => self.times_transposed(y, &transform.transpose()),
            Settings::Unknowns { means } => {
                self.columns(y, (0..means.len()).map(|row| row + marked_before(means, row)))
            }
        }
    }
}
