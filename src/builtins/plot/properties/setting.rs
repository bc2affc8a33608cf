//! The types that properties have, to and from values.

use crate::diag::{Error, Result};
use crate::figure::{Align, Color, Colormap, Dash, Data, Label, Location, Marker, Paint};
use crate::value::{Array, Value};
use crate::{bail, error};

pub trait Setting: Sized {
    fn parse(value: &Value) -> Result<Self>;
    fn value(&self) -> Value;
}

/// The option that `value` names, in any letter case and perhaps shortened.
pub fn choose<T: Copy>(value: &Value, options: &[(&str, T)]) -> Result<T> {
    let word = value.text().unwrap_or_default().trim().to_lowercase();
    let exact = options.iter().find(|(name, _)| *name == word);
    let found = exact.or_else(|| options.iter().find(|(name, _)| !word.is_empty() && name.starts_with(&word)));
    found.map(|&(_, option)| option).ok_or_else(|| {
        let names: Vec<String> = options.iter().map(|(name, _)| format!("'{name}'")).collect();
        refusal(value, &format!("one of {}", names.join(", ")))
    })
}

/// The first name that `option` has.
pub fn name_of<T: PartialEq>(option: T, options: &[(&str, T)]) -> Value {
    options.iter().find(|(_, other)| *other == option).map_or("", |(name, _)| name).into()
}

fn refusal(value: &Value, wanted: &str) -> Error {
    value.text().map_or_else(|| value.mismatch(wanted), |text| error!("expected {wanted}, but got '{text}'"))
}

pub fn is_word(value: &Value, word: &str) -> bool {
    value.text().is_some_and(|text| text.eq_ignore_ascii_case(word))
}

/// Numbers to plot. Of complex ones, the real part counts.
pub fn numbers(value: &Value) -> Result<std::rc::Rc<Array<f64>>> {
    match value {
        Value::Complex(numbers) => Ok(numbers.map(|z| z.re).into()),
        Value::Char(_) if !value.is_empty() => Err(refusal(value, "numbers")),
        other => other.real(),
    }
}

/// Each text of a list, or each number written out.
pub fn texts(value: &Value) -> Result<Vec<String>> {
    match value {
        Value::Cell(items) => {
            let flat = |item: &Value| {
                if item.cell().is_ok() { Err(item.mismatch("text")) } else { Ok(texts(item)?.join("\n")) }
            };
            items.iter().map(flat).collect()
        }
        Value::Char(_) if value.rows() > 1 => Ok(value.strings()?.iter().map(|row| row.trim().to_string()).collect()),
        Value::Object(object) => match object.method("cellstr", std::slice::from_ref(value), 1) {
            Some(names) => texts(names?.first().unwrap_or(&Value::empty())),
            None => Err(value.mismatch("text")),
        },
        other => Ok(other.strings()?.iter().map(|text| text.to_string()).collect()),
    }
}

/// A low and a high limit, either of which may be infinite to leave it to the data.
pub fn limits(value: &Value) -> Result<[f64; 2]> {
    match numbers(value)?.data() {
        &[low, high] if low < high => Ok([low, high]),
        [low, high] => bail!("the lower limit must be below the upper, but they are {low} and {high}"),
        _ => Err(value.mismatch("two limits, [low high]")),
    }
}

/// The rows of a matrix with three columns, each between 0 and 1.
fn rgb_rows(value: &Value) -> Result<Vec<[f64; 3]>> {
    let table = numbers(value)?;
    if table.cols() != 3 {
        return Err(value.mismatch("a colour in each row, as [red green blue]"));
    }
    let full = if value.class_name() == "uint8" { 255.0 } else { 1.0 };
    if !table.iter().all(|part| (0.0..=full).contains(part)) {
        bail!("the red, green and blue of a colour must lie between 0 and 1");
    }
    Ok((0..table.rows()).map(|row| [0, 1, 2].map(|part| table.at(row, part) / full)).collect())
}

pub fn rgb_matrix(colors: &[[f64; 3]]) -> Value {
    Value::matrix(colors.len(), 3, (0..3).flat_map(|part| colors.iter().map(move |color| color[part])).collect())
}

macro_rules! named_settings {
    ($($kind:ty: $options:ident = [$($name:literal $option:expr),* $(,)?];)*) => {$(
        pub const $options: &[(&str, $kind)] = &[$(($name, $option)),*];

        impl Setting for $kind {
            fn parse(value: &Value) -> Result<Self> {
                choose(value, $options)
            }

            fn value(&self) -> Value {
                name_of(*self, $options)
            }
        }
    )*};
}

named_settings! {
    Dash: DASHES = ["-" Dash::Solid, "--" Dash::Dashed, ":" Dash::Dotted, "-." Dash::DashDot, "none" Dash::None];
    Marker: MARKERS = [
        "o" Marker::Circle, "+" Marker::Plus, "*" Marker::Star, "." Marker::Point, "x" Marker::Cross,
        "square" Marker::Square, "diamond" Marker::Diamond, "^" Marker::Up, "v" Marker::Down, ">" Marker::Right,
        "<" Marker::Left, "pentagram" Marker::Pentagram, "hexagram" Marker::Hexagram, "_" Marker::Horizontal,
        "|" Marker::Vertical, "none" Marker::None,
    ];
    Location: LOCATIONS = [
        "north" Location::Inside(0, 1), "south" Location::Inside(0, -1), "east" Location::Inside(1, 0),
        "west" Location::Inside(-1, 0), "northeast" Location::Inside(1, 1), "northwest" Location::Inside(-1, 1),
        "southeast" Location::Inside(1, -1), "southwest" Location::Inside(-1, -1), "ne" Location::Inside(1, 1),
        "nw" Location::Inside(-1, 1), "se" Location::Inside(1, -1), "sw" Location::Inside(-1, -1),
        "northoutside" Location::Outside(0, 1), "southoutside" Location::Outside(0, -1),
        "eastoutside" Location::Outside(1, 0), "westoutside" Location::Outside(-1, 0),
        "northeastoutside" Location::Outside(1, 1), "northwestoutside" Location::Outside(-1, 1),
        "southeastoutside" Location::Outside(1, -1), "southwestoutside" Location::Outside(-1, -1),
        "best" Location::Best, "bestoutside" Location::Outside(1, 1), "none" Location::Best,
    ];
}

pub const ACROSS: &[(&str, Align)] = &[("left", Align::Start), ("center", Align::Middle), ("right", Align::End)];

pub const DOWN: &[(&str, Align)] = &[
    ("top", Align::Start),
    ("middle", Align::Middle),
    ("bottom", Align::End),
    ("cap", Align::Start),
    ("baseline", Align::End),
];

impl Setting for f64 {
    fn parse(value: &Value) -> Result<Self> {
        numbers(value)
            .and_then(|_| value.scalar())
            .ok()
            .filter(|number| number.is_finite())
            .ok_or_else(|| refusal(value, "a finite number"))
    }

    fn value(&self) -> Value {
        (*self).into()
    }
}

impl Setting for bool {
    fn parse(value: &Value) -> Result<Self> {
        match value.text() {
            Some(_) => choose(value, &[("on", true), ("off", false), ("callback", false)]),
            None => f64::parse(value).map(|number| number != 0.0),
        }
    }

    fn value(&self) -> Value {
        if *self { "on" } else { "off" }.into()
    }
}

impl Setting for String {
    fn parse(value: &Value) -> Result<Self> {
        Ok(texts(value)?.join("\n"))
    }

    fn value(&self) -> Value {
        if self.contains('\n') { Value::cell_of_texts(self.lines()) } else { self.as_str().into() }
    }
}

impl Setting for Vec<String> {
    fn parse(value: &Value) -> Result<Self> {
        // Older releases separate tick labels with bars.
        value.text().map_or_else(|| texts(value), |text| Ok(text.split('|').map(String::from).collect()))
    }

    fn value(&self) -> Value {
        Value::cell_of_texts(self)
    }
}

impl Setting for Vec<f64> {
    fn parse(value: &Value) -> Result<Self> {
        Ok(numbers(value)?.to_vec())
    }

    fn value(&self) -> Value {
        Value::row(self.clone())
    }
}

impl Setting for Data {
    fn parse(value: &Value) -> Result<Self> {
        Vec::parse(value).map(Self::new)
    }

    fn value(&self) -> Value {
        (**self).value()
    }
}

impl<const N: usize> Setting for [f64; N] {
    fn parse(value: &Value) -> Result<Self> {
        let parts =
            Self::try_from(numbers(value)?.data()).ok().filter(|parts| parts.iter().all(|part| part.is_finite()));
        parts.ok_or_else(|| value.mismatch(&format!("{N} finite numbers")))
    }

    fn value(&self) -> Value {
        Value::row(self.to_vec())
    }
}

impl Setting for Color {
    fn parse(value: &Value) -> Result<Self> {
        let wanted = "a colour such as 'r', 'red', '#FF8800' or [1 0.5 0]";
        if let Some(name) = value.text() {
            return Color::named(name.trim()).ok_or_else(|| refusal(value, wanted));
        }
        // A fourth number is an opacity, which is shown as a tint.
        match numbers(value)?.data() {
            &[red, green, blue, ref alpha @ ..] if alpha.len() <= 1 => {
                let rgb = Value::of_class(value.typed_class(), Array::row(vec![red, green, blue]));
                let color = Color::from_unit(rgb_rows(&rgb)?[0]);
                Ok(alpha.first().map_or(color, |alpha| Color::WHITE.mix(color, alpha.clamp(0.0, 1.0))))
            }
            _ => Err(value.mismatch(wanted)),
        }
    }

    fn value(&self) -> Value {
        // The default colours have three decimals, which 8 bits come close enough to recover.
        Value::row(self.to_unit().map(|part| (part * 1000.0).round() / 1000.0).to_vec())
    }
}

impl Setting for Vec<Color> {
    fn parse(value: &Value) -> Result<Self> {
        match value.texts() {
            Some(names) => names.iter().map(|name| Color::parse(&Value::from(&**name))).collect(),
            None => Ok(rgb_rows(value)?.into_iter().map(Color::from_unit).collect()),
        }
    }

    fn value(&self) -> Value {
        rgb_matrix(&self.iter().map(|color| color.to_unit()).collect::<Vec<_>>())
    }
}

impl Setting for Paint {
    fn parse(value: &Value) -> Result<Self> {
        Ok(match value.text().unwrap_or_default().to_lowercase().as_str() {
            "none" => Self::None,
            "flat" | "auto" | "texturemap" => Self::Flat,
            "interp" => Self::Blend,
            _ => Self::Solid(Color::parse(value)?),
        })
    }

    fn value(&self) -> Value {
        match self {
            Self::None => "none".into(),
            Self::Flat => "flat".into(),
            Self::Blend => "interp".into(),
            Self::Solid(color) => color.value(),
        }
    }
}

impl Setting for Colormap {
    fn parse(value: &Value) -> Result<Self> {
        match value.text() {
            Some(name) => {
                let (name, count) = name.trim().trim_end_matches(')').split_once('(').unwrap_or((name.trim(), "256"));
                let map = count.parse::<u16>().ok().and_then(|count| Self::named(&name.to_lowercase(), count.into()));
                map.ok_or_else(|| refusal(value, "a colour map such as 'parula', 'jet', 'hot' or 'gray'"))
            }
            None => Self::new(rgb_rows(value)?).ok_or_else(|| error!("a colour map needs at least one colour")),
        }
    }

    fn value(&self) -> Value {
        rgb_matrix(self.colors())
    }
}

/// `'auto'`, `'default'` and `'none'` unset it.
impl<T: Setting> Setting for Option<T> {
    fn parse(value: &Value) -> Result<Self> {
        if ["auto", "default", "none"].iter().any(|word| is_word(value, word)) {
            Ok(None)
        } else {
            T::parse(value).map(Some)
        }
    }

    fn value(&self) -> Value {
        self.as_ref().map_or_else(|| "none".into(), T::value)
    }
}

/// A label with the text that `value` gives.
pub fn label(value: &Value) -> Result<Label> {
    String::parse(value).map(Label::from)
}
