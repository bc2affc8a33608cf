//! What typing a network's name shows.

use super::{Collection, NetworkObject, Part};
use crate::display::{Format, bare};
use crate::value::{Array, Value};

const SECTIONS: [(&str, &str); 6] = [
    ("Neural Network", "name userdata"),
    (
        "dimensions:",
        "numInputs numLayers numOutputs numInputDelays numLayerDelays numFeedbackDelays numWeightElements sampleTime",
    ),
    ("connections:", "biasConnect inputConnect layerConnect outputConnect"),
    ("subobjects:", "inputs layers outputs biases inputWeights layerWeights"),
    (
        "functions:",
        "adaptFcn adaptParam derivFcn divideFcn divideParam divideMode initFcn \
         performFcn performParam trainFcn trainParam",
    ),
    ("weight and bias values:", "IW LW b"),
];
const NAME_WIDTH: usize = 18;
const VALUE_WIDTH: usize = 58;

impl NetworkObject {
    pub(super) fn summary(&self) -> String {
        let section = |(heading, names): (&str, &'static str)| {
            let lines = names.split(' ').map(|name| format!("{name:>NAME_WIDTH$}: {}\n", self.brief(name)));
            format!("    {heading}\n\n{}", lines.collect::<String>())
        };
        SECTIONS.map(section).join("\n")
    }

    fn brief(&self, name: &'static str) -> String {
        if let Some(collection) = Collection::named(name) {
            return self.brief_collection(collection);
        }
        if let Some(params) = self.params(Part::Whole, name) {
            return listed(params.iter().map(|(name, _)| name));
        }
        match self.property(Part::Whole, name).unwrap_or_default() {
            _ if name == "userdata" => "(your custom info)".into(),
            Value::Logical(flags) => bracketed(&flags),
            Value::Bool(flag) => flag.to_string(),
            value => match value.text() {
                Some(text) if text.is_empty() => "(none)".into(),
                Some(text) => format!("'{text}'"),
                None => bare(&value, &Format::default()).trim().into(),
            },
        }
    }

    fn brief_collection(&self, collection: Collection) -> String {
        let (shape, count) =
            (collection.shape(&self.network), collection.parts(&self.network).iter().flatten().count());
        let nouns = match collection {
            Collection::Inputs => ["input", "inputs"],
            Collection::Layers => ["layer", "layers"],
            Collection::Outputs => ["output", "outputs"],
            Collection::Biases => ["bias", "biases"],
            Collection::InputWeights | Collection::LayerWeights => ["weight", "weights"],
            Collection::BiasValues => ["bias vector", "bias vectors"],
            Collection::InputValues => ["input weight matrix", "input weight matrices"],
            Collection::LayerValues => ["layer weight matrix", "layer weight matrices"],
        };
        let noun = nouns[usize::from(count != 1)];
        match collection.holds_values() {
            true => format!("{{{shape} cell}} containing {count} {noun}"),
            false => format!("{{{shape} cell array of {count} {noun}}}"),
        }
    }
}

fn bracketed(flags: &Array<bool>) -> String {
    if flags.len() > VALUE_WIDTH / 2 {
        return format!("[{} logical]", flags.shape());
    }
    let row =
        |row| (0..flags.cols()).map(|col| if *flags.at(row, col) { "1" } else { "0" }).collect::<Vec<_>>().join(" ");
    format!("[{}]", (0..flags.rows()).filter(|_| !flags.is_empty()).map(row).collect::<Vec<_>>().join("; "))
}

/// Field names, wrapped under the first.
fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() + 3 <= VALUE_WIDTH => line.extend([", .", name]),
            _ => lines.push(format!(".{name}")),
        }
    }
    if lines.is_empty() { "(none)".into() } else { lines.join(&format!(",\n{:NAME_WIDTH$}  ", "")) }
}
