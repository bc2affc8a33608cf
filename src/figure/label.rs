//! A piece of text in a figure, with its styling.

use super::Color;

/// Which part of a text sits at its anchor point: the left or top, the middle, or the right or bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Start,
    Middle,
    End,
}

impl Align {
    /// The share of the text's extent that lies before the anchor.
    pub(super) fn share(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

/// What is left unset is chosen by the label's role.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// Lines are separated by `\n`.
    pub text: String,
    /// In points.
    pub size: Option<f64>,
    pub color: Option<Color>,
    pub bold: Option<bool>,
    pub italic: bool,
    /// Show the text as written, without reading TeX in it.
    pub literal: bool,
    /// In degrees, anticlockwise.
    pub rotation: Option<f64>,
    pub background: Option<Color>,
    pub border: Option<Color>,
}

impl Label {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// A copy whose size, unless it has its own, is `size`.
    pub(super) fn sized(&self, size: f64) -> Self {
        Self { size: self.size.or(Some(size)), ..self.clone() }
    }
}

impl<T: Into<String>> From<T> for Label {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
