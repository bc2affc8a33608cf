//! Line specifications such as `'r--o'`.

use super::properties::setting::{DASHES, MARKERS};
use crate::figure::{Color, Dash, Marker, Paint, Style};
use crate::value::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LineSpec {
    pub color: Option<Color>,
    pub dash: Option<Dash>,
    pub marker: Option<Marker>,
}

const COLOR_NAMES: [&str; 9] = ["red", "green", "blue", "cyan", "magenta", "yellow", "black", "white", "k"];

impl LineSpec {
    pub fn of(value: &Value) -> Option<Self> {
        Self::parse(&value.text()?)
    }

    /// Its parts come in any order, and names may be written out or cut short.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase().replace(' ', "");
        let (mut rest, mut spec) = (text.as_str(), Self::default());
        while !rest.is_empty() {
            let shared = |name: &str| name.bytes().zip(rest.bytes()).take_while(|(a, b)| a == b).count();
            let dash = DASHES
                .iter()
                .filter(|(sign, _)| rest.starts_with(sign) && *sign != "none")
                .max_by_key(|(sign, _)| sign.len());
            let color = COLOR_NAMES
                .iter()
                .rev()
                .map(|name| (shared(name), name))
                .max_by_key(|(length, _)| *length)
                .filter(|found| found.0 > 0);
            let marker = MARKERS.iter().find(|(name, _)| shared(name) > 0 && *name != "none");
            let (length, is_repeated) = match (dash, color, marker) {
                (Some(&(sign, dash)), ..) => (sign.len(), spec.dash.replace(dash).is_some()),
                (_, Some((length, name)), _) => (length, spec.color.replace(Color::named(name)?).is_some()),
                (.., Some(&(name, marker))) => (shared(name), spec.marker.replace(marker).is_some()),
                _ => return None,
            };
            if is_repeated {
                return None;
            }
            rest = &rest[length..];
        }
        Some(spec)
    }

    /// A marker without a line style means no line.
    pub fn apply(self, style: &mut Style) {
        style.line = self.color.map_or(style.line, Paint::Solid);
        style.marker = self.marker.unwrap_or(style.marker);
        style.dash = self.dash.unwrap_or(if self.marker.is_some() { Dash::None } else { style.dash });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_come_in_any_order() {
        let spec = |color, dash, marker| Some(LineSpec { color, dash, marker });
        assert_eq!(LineSpec::parse("o--r"), spec(Some(Color::RED), Some(Dash::Dashed), Some(Marker::Circle)));
        assert_eq!(LineSpec::parse("b-."), spec(Some(Color::BLUE), Some(Dash::DashDot), None));
        assert_eq!(LineSpec::parse(".-black"), spec(Some(Color::BLACK), Some(Dash::Solid), Some(Marker::Point)));
        assert_eq!(LineSpec::parse("gs"), spec(Some(Color::GREEN), None, Some(Marker::Square)));
    }

    #[test]
    fn property_names_are_not_specifications() {
        for name in ["Color", "Marker", "Box", "Parent", "DisplayName", "rg", "XData", "线"] {
            assert_eq!(LineSpec::parse(name), None, "{name}");
        }
    }
}
