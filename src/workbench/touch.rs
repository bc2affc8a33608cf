//! Changing weights and samples by hand. Each change is made by a statement, which the console shows.

use super::App;
use super::link::locked;
use super::scrollback::Voice;
use crate::display::general;
use crate::engine::watch::Owner;
use crate::nn::{Network, Source};

/// One weight or bias of a network.
pub struct Element {
    /// As a script would write it.
    pub name: String,
    pub value: f64,
}

/// The weights of each layer and then its biases, row by row.
pub fn elements<'a>(network: &'a Network, owner: &'a Owner) -> impl Iterator<Item = Element> + 'a {
    network.layers.iter().zip(1..).flat_map(move |(layer, to)| {
        let (biases, weights): (Vec<_>, Vec<_>) =
            layer.weights.iter().partition(|weight| weight.source == Source::Bias);
        weights.into_iter().chain(biases).flat_map(move |weight| {
            let net = if let Owner::Network(name) = owner { name } else { "net" };
            let matrix = match (owner, weight.source) {
                (Owner::Plain { bias, .. }, Source::Bias) => bias.clone(),
                (Owner::Plain { weights, .. }, _) => Some(weights.clone()),
                (_, Source::Bias) => Some(format!("{net}.b{{{to}}}")),
                (_, Source::Input(from)) => Some(format!("{net}.IW{{{to},{}}}", from + 1)),
                (_, Source::Layer(from)) => Some(format!("{net}.LW{{{to},{}}}", from + 1)),
            };
            let (rows, cols) = weight.values.shape();
            (0..rows * cols).filter_map(move |at| {
                let (row, col) = (at / cols, at % cols);
                let index = if rows.min(cols) == 1 { (at + 1).to_string() } else { format!("{},{}", row + 1, col + 1) };
                Some(Element { name: format!("{}({index})", matrix.as_ref()?), value: weight.values[(row, col)] })
            })
        })
    })
}

impl App {
    pub(super) fn owner(&self) -> &Owner {
        self.snapshot.subject.as_ref().map_or(&Owner::Nobody, |subject| &subject.owner)
    }

    fn refuse(&self, english: &str, chinese: &str) {
        locked(&self.link.scrollback).write(Voice::Note, &format!("{}\n", self.lang.pick(english, chinese)));
    }

    pub(super) fn nudge(&mut self, direction: f64) {
        let subject = self.snapshot.subject.as_ref().filter(|subject| subject.owner != Owner::Nobody);
        let Some(Element { name, value }) =
            subject.and_then(|subject| elements(&subject.network, &subject.owner).nth(self.weight))
        else {
            return self.refuse("No variable holds this weight.", "没有保存这个权值的变量。");
        };
        let step = 10f64.powf(value.abs().max(2.0).log10().floor() - 1.0);
        self.run(format!("{name} = {name} {} {};", if direction > 0.0 { '+' } else { '-' }, general(step, 4)));
    }

    /// Adds a sample where the user clicked, of the chosen class or one `further` on.
    pub(super) fn add_sample(&mut self, column: u16, row: u16, further: usize) {
        let Some(point) = self.viewports[1].get().and_then(|viewport| viewport.data_at(column, row)) else { return };
        let sample = self.picture.borrow().as_ref().and_then(|picture| picture.sample_at(point, self.class + further));
        let names = self.snapshot.subject.as_ref().and_then(|subject| subject.sample_names.clone());
        let Some(([inputs, targets], (input, target))) = names.zip(sample) else {
            return self.refuse(
                "A sample can be added when two variables hold the inputs and the classes.",
                "只有当输入和类别分别保存在两个变量中时，才能添加样本。",
            );
        };
        let column = |numbers: &[f64], digits| {
            format!("[{}]", numbers.iter().map(|&x| general(x, digits)).collect::<Vec<_>>().join("; "))
        };
        self.run(format!("{inputs}(:,end+1) = {}; {targets}(:,end+1) = {};", column(&input, 3), column(&target, 17)));
    }

    pub(super) fn train_again(&mut self) {
        let statement =
            match (self.owner(), self.snapshot.subject.as_ref().and_then(|subject| subject.sample_names.as_ref())) {
                (Owner::Network(net), Some([inputs, targets])) if self.snapshot.recording.title != "newrb" => {
                    Some(format!("{net} = train({net}, {inputs}, {targets});"))
                }
                _ => self.training_statement.clone(),
            };
        match statement {
            Some(statement) => self.run(statement),
            None => self.refuse(
                "Type a statement that trains, and this key will repeat it.",
                "先输入一条训练语句，之后按此键即可重复执行。",
            ),
        }
    }
}
