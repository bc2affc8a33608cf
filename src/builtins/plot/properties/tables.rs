//! The properties of figures, axes, rulers, legends and labels.

use super::setting::{Setting, choose, is_word, limits, name_of};
use crate::diag::Result;
use crate::figure::{Aspect, Axes, Axis, Color, Figure, Label, Legend, Placement};
use crate::value::Value;

pub struct Property<T> {
    pub name: &'static str,
    pub get: fn(&T) -> Value,
    /// Unset if it can only be read.
    pub set: Option<Setter<T>>,
}

type Setter<T> = fn(&mut T, &Value) -> Result<()>;

/// An entry is `"Name" => (field)`, `"Name" => { read; write }`, or `"Name" => { read }` if it cannot be set.
macro_rules! properties {
    (|$object:ident, $value:ident| $($name:literal => $how:tt,)*) => {
        &[$(properties!(@one $object $value $name $how)),*]
    };
    (@one $object:ident $value:ident $name:literal ($field:expr)) => {
        properties!(@one $object $value $name { $field.value(); $field = Setting::parse($value)? })
    };
    (@one $object:ident $value:ident $name:literal { $get:expr }) => {
        Property { name: $name, get: |$object| $get, set: None }
    };
    (@one $object:ident $value:ident $name:literal { $get:expr; $set:expr }) => {
        Property { name: $name, get: |$object| $get, set: Some(|$object, $value| { $set; Ok(()) }) }
    };
}
pub(super) use properties;

const WEIGHTS: &[(&str, bool)] = &[("normal", false), ("bold", true), ("light", false), ("demi", true)];
const ANGLES: &[(&str, bool)] = &[("normal", false), ("italic", true), ("oblique", true)];
const INTERPRETERS: &[(&str, bool)] = &[("tex", false), ("latex", false), ("none", true)];
const SCALES: &[(&str, bool)] = &[("linear", false), ("log", true)];
const DIRECTIONS: &[(&str, bool)] = &[("normal", false), ("reverse", true)];
const NEXT_PLOTS: &[(&str, bool)] =
    &[("replace", false), ("add", true), ("replacechildren", false), ("replaceall", false)];
const ORIENTATIONS: &[(&str, bool)] = &[("vertical", false), ("horizontal", true)];

pub const LABEL: &[Property<Label>] = properties! { |label, value|
    "String" => (label.text),
    "Color" => { label.color.unwrap_or(Color::BLACK).value(); label.color = Setting::parse(value)? },
    "FontSize" => { label.size.unwrap_or(10.0).into(); label.size = Setting::parse(value)? },
    "FontWeight" => { name_of(label.bold == Some(true), WEIGHTS); label.bold = Some(choose(value, WEIGHTS)?) },
    "FontAngle" => { name_of(label.italic, ANGLES); label.italic = choose(value, ANGLES)? },
    "Interpreter" => { name_of(label.literal, INTERPRETERS); label.literal = choose(value, INTERPRETERS)? },
    "Rotation" => { label.rotation.unwrap_or(0.0).into(); label.rotation = Setting::parse(value)? },
    "BackgroundColor" => (label.background),
    "EdgeColor" => (label.border),
};

/// Limits, ticks and their labels are read from a copy in which the automatic ones have been filled in.
pub const RULER: &[Property<Axis>] = properties! { |axis, value|
    "Limits" => {
        axis.limits.map(|limit| limit.unwrap_or(0.0)).value();
        limits(value).map(|[low, high]| axis.set_limits(low, high))?
    },
    "TickValues" => (axis.ticks),
    "TickLabels" => (axis.tick_labels),
    "LimitsMode" => { mode(axis.limits == [None; 2]); if is_auto(value)? { (axis.limits, axis.tight) = ([None; 2], false) } },
    "TickValuesMode" => { mode(axis.ticks.is_none()); if is_auto(value)? { axis.ticks = None } },
    "TickLabelsMode" => { mode(axis.tick_labels.is_none()); if is_auto(value)? { axis.tick_labels = None } },
    "TickLabelRotation" => { axis.tick_angle.unwrap_or(0.0).into(); axis.tick_angle = Setting::parse(value)? },
    "Scale" => { name_of(axis.log, SCALES); axis.log = choose(value, SCALES)? },
    "Direction" => { name_of(axis.reverse, DIRECTIONS); axis.reverse = choose(value, DIRECTIONS)? },
    "Grid" => (axis.grid),
    "MinorGrid" => (axis.minor_grid),
    "Color" => {
        axis.color.unwrap_or(Color::INK).value();
        (axis.color, axis.hidden) = (Setting::parse(value)?, is_word(value, "none"))
    },
    "Visible" => { (!axis.hidden).value(); axis.hidden = !bool::parse(value)? },
};

/// What follows X, Y or Z in the name of a property of an axes, and the ruler's own name for it.
pub const RULER_ALIASES: &[(&str, &str)] = &[
    ("Lim", "Limits"),
    ("Tick", "TickValues"),
    ("TickLabel", "TickLabels"),
    ("TickLabels", "TickLabels"),
    ("LimMode", "LimitsMode"),
    ("TickMode", "TickValuesMode"),
    ("TickLabelMode", "TickLabelsMode"),
    ("TickLabelRotation", "TickLabelRotation"),
    ("Scale", "Scale"),
    ("Dir", "Direction"),
    ("Grid", "Grid"),
    ("MinorGrid", "MinorGrid"),
    ("Color", "Color"),
];

fn mode(is_auto: bool) -> Value {
    if is_auto { "auto" } else { "manual" }.into()
}

fn is_auto(value: &Value) -> Result<bool> {
    choose(value, &[("auto", true), ("manual", false)])
}

pub const AXES: &[Property<Axes>] = properties! { |axes, value|
    "Box" => (axes.boxed),
    "Color" => (axes.background),
    "FontSize" => { axes.font_size.unwrap_or(10.0).into(); axes.font_size = Setting::parse(value)? },
    "LineWidth" => (axes.line_width),
    "View" => (axes.view),
    "Colormap" => (axes.colormap),
    "CLim" => { axes.color_limits.value(); axes.color_limits = Some(limits(value)?) },
    "CLimMode" => { mode(axes.color_limits.is_none()); if is_auto(value)? { axes.color_limits = None } },
    "ColorOrder" => (axes.color_order),
    "ColorOrderIndex" => {
        (axes.colors_used % axes.color_order.len().max(1) + 1).into();
        axes.colors_used = (f64::parse(value)? - 1.0).min(1e9) as usize
    },
    "NextPlot" => { name_of(axes.hold, NEXT_PLOTS); axes.hold = choose(value, NEXT_PLOTS)? },
    "Visible" => { (!axes.hidden).value(); axes.hidden = !bool::parse(value)? },
    "Position" => { axes.placement.position().value(); place(axes, Setting::parse(value)?) },
    "InnerPosition" => { axes.placement.position().value(); place(axes, Setting::parse(value)?) },
    "OuterPosition" => {
        outer_of(axes.placement.position()).value();
        place(axes, inner_of(Setting::parse(value)?))
    },
    "DataAspectRatio" => { ratios(axes, Aspect::Equal); set_aspect(axes, value, Aspect::Equal)? },
    "PlotBoxAspectRatio" => { ratios(axes, Aspect::Square); set_aspect(axes, value, Aspect::Square)? },
};

/// Positions are shares of the figure. One in pixels or centimetres leaves the axes where it is.
fn place(axes: &mut Axes, position: [f64; 4]) {
    if position.iter().all(|part| part.abs() <= 1.5) && position[2] > 0.0 && position[3] > 0.0 {
        axes.placement = Placement::Exact(position);
    }
}

fn inner_of([left, bottom, width, height]: [f64; 4]) -> [f64; 4] {
    let usual = Placement::default().position();
    [left + usual[0] * width, bottom + usual[1] * height, usual[2] * width, usual[3] * height]
}

fn outer_of([left, bottom, width, height]: [f64; 4]) -> [f64; 4] {
    let usual = Placement::default().position();
    let (width, height) = (width / usual[2], height / usual[3]);
    [left - usual[0] * width, bottom - usual[1] * height, width, height]
}

fn ratios(axes: &Axes, even: Aspect) -> Value {
    if axes.aspect == even { [1.0; 3].value() } else { "auto".into() }
}

/// Of all ratios, only an even one is drawn.
fn set_aspect(axes: &mut Axes, value: &Value, even: Aspect) -> Result<()> {
    let ratio = Option::<[f64; 3]>::parse(value)?;
    axes.aspect = if ratio.is_some_and(|[x, y, _]| x == y) { even } else { Aspect::Stretch };
    Ok(())
}

pub const LEGEND: &[Property<Legend>] = properties! { |legend, value|
    "Location" => (legend.location),
    "Box" => (legend.boxed),
    "Visible" => { (!legend.hidden).value(); legend.hidden = !bool::parse(value)? },
    "NumColumns" => { legend.columns.into(); legend.columns = f64::parse(value)? as usize },
    "Orientation" => {
        name_of(legend.columns > 1, ORIENTATIONS);
        legend.columns = if choose(value, ORIENTATIONS)? { u16::MAX.into() } else { 1 }
    },
    "FontSize" => { legend.font.size.unwrap_or(9.0).into(); legend.font.size = Setting::parse(value)? },
    "FontWeight" => {
        name_of(legend.font.bold == Some(true), WEIGHTS);
        legend.font.bold = Some(choose(value, WEIGHTS)?)
    },
    "TextColor" => (legend.font.color),
    "Interpreter" => { name_of(legend.font.literal, INTERPRETERS); legend.font.literal = choose(value, INTERPRETERS)? },
};

pub const FIGURE: &[Property<Figure>] = properties! { |figure, value|
    "Number" => { f64::from(figure.number).into() },
    "Name" => (figure.name),
    "Color" => {
        figure.background.value();
        figure.background = Option::parse(value)?.unwrap_or(Color::WHITE)
    },
    "Position" => { figure.position.value(); figure.position = in_pixels(Setting::parse(value)?) },
    "OuterPosition" => { figure.position.value(); figure.position = in_pixels(Setting::parse(value)?) },
    "Visible" => { (!figure.hidden).value(); figure.hidden = !bool::parse(value)? },
    "Colormap" => {
        figure.colormap.value();
        {
            figure.colormap = Setting::parse(value)?;
            figure.axes.iter_mut().for_each(|axes| axes.colormap = figure.colormap.clone());
        }
    },
};

pub const SCREEN: [f64; 4] = [1.0, 1.0, 1920.0, 1080.0];

/// `Units` may be set before or after `Position`, so the size itself tells shares of the screen, inches and
/// centimetres from pixels.
fn in_pixels(position: [f64; 4]) -> [f64; 4] {
    let unit = |side: usize| match position[2].max(position[3]) {
        ..=1.0 => SCREEN[2 + side % 2],
        ..=9.0 => 96.0,
        ..=60.0 => 96.0 / 2.54,
        _ => 1.0,
    };
    [0, 1, 2, 3].map(|side| position[side] * unit(side))
}
