//! Titles, axis labels and legends.

use super::context::{Plot, with};
use super::properties::setting::{Setting, texts};
use super::properties::{self, family, live_handle, name_series};
use super::shapes::use_overlay;
use crate::builtins;
use crate::diag::Result;
use crate::figure::{Align, Handle, Label, Legend, Location, Part, Series};
use crate::value::Value;

builtins! {
    /// Labels the axes or one of its rulers. A cell array gives several lines, and TeX such as \alpha or x_1 is read.
    ///
    /// >> h = title('Error', 'FontSize', 14); disp(h.String)
    /// Error
    "h = title(text, ...)" | "h = subtitle(text, ...)" | "h = xlabel(text, ...)" | "h = ylabel(text, ...)"
        | "h = zlabel(text, ...)" => |call| with(call, label);

    /// Sets a title above all the subplots of a figure.
    ///
    /// >> subplot(1, 2, 1); h = sgtitle('Two runs'); disp(h.String)
    /// Two runs
    "h = sgtitle(text, ...)" | "h = suptitle(text, ...)" => |call| with(call, label);

    /// Names the plots in the order they were drawn, or those in h. 'Location' places the box; 'off' removes it.
    ///
    /// >> plot(magic(2)); h = legend('train', 'test', 'Location', 'best'); disp(h.String{2})
    /// test
    "[h, icons] = legend(name, ...)" | "legend(h, names, ...)" | "legend off" | "legend" => |call| with(call, legend);
}

/// Removes a first argument that is the handle of what the label is for.
fn take_owner(plot: &mut Plot) -> Option<Handle> {
    let Some(&Value::Num(number)) = plot.args.first().filter(|_| plot.len().is_multiple_of(2)) else { return None };
    live_handle(&plot.interp.figures, number).inspect(|_| _ = plot.args.remove(0))
}

fn label(plot: &mut Plot) -> Result<Value> {
    let owner = take_owner(plot);
    let (mut text, mut rest): (String, usize) = (plot.setting(0)?, 1);
    if plot.name == "title" && plot.len().is_multiple_of(2) {
        (text, rest) = (format!("{text}\n{}", plot.setting::<String>(1)?), 2);
    }
    let handle = match (plot.name, owner) {
        ("xlabel" | "ylabel", Some(Handle::Heading(_))) => {
            // The label of a whole tiled layout.
            let is_upright = plot.name == "ylabel";
            let label = Label { rotation: is_upright.then_some(90.0), size: Some(11.0), ..Label::default() };
            let (x, y, down) = if is_upright { (0.01, 0.5, Align::Start) } else { (0.5, 0.005, Align::End) };
            use_overlay(plot);
            plot.decorate(Series::text(x, y, label, [Align::Middle, down]))
        }
        (_, Some(Handle::Figure(number) | Handle::Heading(number))) => Handle::Heading(number),
        (_, Some(Handle::Object(id, Part::Legend))) => Handle::Object(id, Part::LegendTitle),
        (_, Some(Handle::Object(id, Part::Colorbar))) => Handle::Object(id, Part::ColorbarLabel),
        ("sgtitle" | "suptitle", _) => Handle::Heading(plot.figure().number),
        ("xlabel", _) => plot.part(Part::XLabel),
        ("ylabel", _) if plot.axes().right_is_active => plot.part(Part::RightLabel),
        ("ylabel", _) => plot.part(Part::YLabel),
        ("zlabel", _) => plot.part(Part::ZLabel),
        _ => plot.part(Part::Title),
    };
    if plot.name == "subtitle" {
        text = plot.axes().title.text.lines().take(1).chain([text.as_str()]).collect::<Vec<_>>().join("\n");
    }
    properties::set(plot.figures(), handle, "String", &text.into())?;
    plot.finish_with(handle, rest)
}

/// What ends the list of names in a call of `legend`.
const LEGEND_OPTIONS: &str = "location orientation fontsize fontname fontweight fontangle interpreter box color textcolor \
    edgecolor linewidth numcolumns autoupdate position units visible tag itemtokensize iconcolumnwidth backgroundalpha";

fn legend(plot: &mut Plot) -> Result<Value> {
    let mut only = Vec::new();
    if plot.args.first().is_some_and(Value::is_numeric) {
        let first = plot.args.remove(0);
        for handle in properties::handles(&plot.interp.figures, &first)? {
            match handle {
                Handle::Object(id, Part::Whole) if family::type_of(&plot.interp.figures, handle) != "axes" => {
                    only.push(id)
                }
                Handle::Object(_, Part::Legend) => {}
                _ => return Err(first.mismatch("the handles of the plots to name")),
            }
        }
    }
    let is_option = |value: &Value| {
        value.text().is_some_and(|word| LEGEND_OPTIONS.split(' ').any(|option| option.eq_ignore_ascii_case(&word)))
    };
    let starts_options = |at: &usize| is_option(&plot.args[*at]) && (plot.len() - at).is_multiple_of(2);
    let rest = (0..plot.len()).find(starts_options).unwrap_or(plot.len());
    let (mut names, mut location) = (Vec::new(), None);
    for at in 0..rest {
        match plot.args[at] {
            // Older releases number the corners.
            Value::Num(corner) if at > 0 => {
                let corners = ["bestoutside", "best", "northeast", "northwest", "southwest", "southeast"];
                location = Some(Location::parse(&corners[((corner + 1.0) as usize).min(5)].into())?);
            }
            _ => names.extend(plot.convert(at, texts)?),
        }
    }
    let command = plot.text_at(0).filter(|_| rest == 1 && only.is_empty()).unwrap_or_default();
    if let Some(owner) = only.first().and_then(|&id| plot.interp.figures.find(id)).map(|(_, axes, _)| axes.id) {
        plot.aim(owner);
    }
    let axes = plot.axes();
    if command == "off" {
        axes.legend = None;
        return Ok(Value::Unset);
    }
    let legend = axes.legend.get_or_insert_with(Legend::default);
    legend.location = location.unwrap_or(legend.location);
    match command.as_str() {
        "show" | "on" | "hide" => legend.hidden = command == "hide",
        "toggle" => legend.hidden = !legend.hidden,
        "boxon" | "boxoff" => legend.boxed = command == "boxon",
        _ if names.is_empty() => legend.only = if only.is_empty() { std::mem::take(&mut legend.only) } else { only },
        _ => {
            only.truncate(names.len());
            legend.only = only;
            name_series(axes, names);
        }
    }
    let handle = plot.part(Part::Legend);
    let handle = plot.finish_with(handle, rest)?;
    Ok(plot.result(Value::list(vec![handle, Value::empty()])))
}
