//! How the objects of a figure relate: the type, parent and children of each, and the parts of an axes.

use super::series::type_name;
use crate::figure::{Axes, Axis, Figures, Handle, Label, Part};

pub fn type_of(figures: &Figures, handle: Handle) -> &'static str {
    match handle {
        Handle::Root => "root",
        Handle::Figure(_) => "figure",
        Handle::Object(id, Part::Whole) => match figures.find(id) {
            Some((_, axes, Some(index))) => {
                figures.attached(handle, "Type").copied().unwrap_or_else(|| type_name(&axes.series[index]))
            }
            _ => "axes",
        },
        Handle::Object(_, Part::XAxis | Part::YAxis | Part::ZAxis | Part::RightAxis) => "ruler",
        Handle::Object(_, Part::Legend) => "legend",
        Handle::Object(_, Part::Colorbar) => "colorbar",
        _ => "text",
    }
}

pub fn parent(figures: &Figures, handle: Handle) -> Option<Handle> {
    match handle {
        Handle::Root => None,
        Handle::Figure(_) => Some(Handle::Root),
        Handle::Heading(number) => Some(Handle::Figure(number)),
        Handle::Object(id, part) => figures.find(id).map(|(figure, axes, index)| match (part, index) {
            (Part::Whole | Part::Legend | Part::Colorbar, None) => Handle::Figure(figure.number),
            _ => Handle::Object(axes.id, Part::Whole),
        }),
    }
}

/// The newest first, as in MATLAB.
pub fn children(figures: &Figures, handle: Handle) -> Vec<Handle> {
    match handle {
        Handle::Root => figures.iter().rev().map(|figure| Handle::Figure(figure.number)).collect(),
        Handle::Figure(number) => {
            let axes = figures.get(number).into_iter().flat_map(|figure| figure.axes.iter().rev());
            let parts = axes
                .flat_map(|axes| [Part::Legend, Part::Colorbar, Part::Whole].map(|part| Handle::Object(axes.id, part)));
            parts.filter(|&part| figures.exists(part)).collect()
        }
        Handle::Object(id, Part::Whole) => match figures.find(id) {
            Some((_, axes, None)) => {
                axes.series.iter().rev().map(|series| Handle::Object(series.id, Part::Whole)).collect()
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// The names under which `owner`, a part of an axes, leads to other parts.
pub fn parts(axes: &Axes, owner: Part) -> Vec<(&'static str, Part)> {
    let right = axes.right_is_active;
    match owner {
        Part::Whole => vec![
            ("Title", Part::Title),
            ("XLabel", Part::XLabel),
            ("YLabel", if right { Part::RightLabel } else { Part::YLabel }),
            ("ZLabel", Part::ZLabel),
            ("XAxis", Part::XAxis),
            ("YAxis", Part::YAxis),
            ("ZAxis", Part::ZAxis),
            ("Legend", Part::Legend),
        ],
        Part::XAxis => vec![("Label", Part::XLabel)],
        Part::YAxis => vec![("Label", Part::YLabel), ("YLabel", Part::YLabel)],
        Part::ZAxis => vec![("Label", Part::ZLabel)],
        Part::RightAxis => vec![("Label", Part::RightLabel), ("YLabel", Part::RightLabel)],
        Part::Legend => vec![("Title", Part::LegendTitle)],
        Part::Colorbar => ["Label", "YLabel", "XLabel", "Title"].map(|name| (name, Part::ColorbarLabel)).to_vec(),
        _ => Vec::new(),
    }
}

/// Defines the look-ups of a ruler and of a label, once for reading and once for writing.
macro_rules! look_ups {
    ($ruler:ident, $label:ident, $as_ref:ident $(, $mutable:tt)?) => {
        pub fn $ruler(axes: &$($mutable)? Axes, part: Part) -> Option<&$($mutable)? Axis> {
            match part {
                Part::XAxis | Part::XLabel => Some(&$($mutable)? axes.x),
                Part::YAxis | Part::YLabel => Some(&$($mutable)? axes.y),
                Part::ZAxis | Part::ZLabel => Some(&$($mutable)? axes.z),
                Part::RightAxis | Part::RightLabel => axes.right.$as_ref(),
                Part::Colorbar | Part::ColorbarLabel => axes.colorbar.$as_ref().map(|bar| &$($mutable)? bar.axis),
                _ => None,
            }
        }

        pub fn $label(axes: &$($mutable)? Axes, part: Part) -> Option<&$($mutable)? Label> {
            match part {
                Part::Title => Some(&$($mutable)? axes.title),
                Part::LegendTitle => axes.legend.$as_ref().map(|legend| &$($mutable)? legend.title),
                Part::XLabel | Part::YLabel | Part::ZLabel | Part::RightLabel | Part::ColorbarLabel => {
                    $ruler(axes, part).map(|axis| &$($mutable)? axis.label)
                }
                _ => None,
            }
        }
    };
}

look_ups!(ruler, label, as_ref);
look_ups!(ruler_mut, label_mut, as_mut, mut);
