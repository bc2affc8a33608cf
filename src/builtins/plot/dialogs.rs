//! Message boxes, progress bars and mouse modes, which have no window here.

use super::properties::setting::Setting;
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::Value;

builtins! {
    /// Prints a message on standard error, where MATLAB opens a dialogue box.
    ///
    /// >> h = msgbox('Training done'); close(h)
    "h = msgbox(text, ...)" | "h = warndlg(text, ...)" | "h = errordlg(text, ...)" | "h = helpdlg(text, ...)" => message;

    /// Accepts a progress bar, which is not shown. Its handle can be updated and closed.
    ///
    /// >> h = waitbar(0, 'Training'); waitbar(0.5, h); close(h)
    "h = waitbar(share, ...)" => waitbar;

    /// Accepts a command for the mouse, the camera, lighting, a typeface or a window, none of which a figure here has.
    ///
    /// >> surf(magic(4)); rotate3d on; camlight; lighting gouraud
    "h = rotate3d(...)" | "h = zoom(...)" | "h = pan(...)" | "h = datacursormode(...)" | "h = camlight(...)" | "h = light(...)"
        | "h = lightangle(...)" | "lighting(...)" | "material(...)" | "camproj(...)" | "uiwait(...)" | "waitfor(...)" | "movegui(...)"
        | "orient(...)" | "opengl(...)" | "colordef(...)" | "whitebg(...)" | "snapnow" | "plotedit(...)"
        | "brush(...)" | "camup(...)" | "truesize(...)" | "fontname(...)"
        => |call| Ok(if call.outputs == 0 { Value::Unset } else { Value::empty() });
}

/// A window that is never drawn, so that its handle can be closed.
fn unseen_window(call: &mut Call) -> Value {
    if call.outputs == 0 {
        return Value::Unset;
    }
    let number = call.interp.figures.open_aside();
    call.interp.figures.edit(number).hidden = true;
    f64::from(number).into()
}

fn message(call: &mut Call) -> Result<Value> {
    let text = call.convert(0, String::parse)?;
    call.interp.host.note(&format!("{}\n", crate::diag::printable(&text)));
    Ok(unseen_window(call))
}

fn waitbar(call: &mut Call) -> Result<Value> {
    match call.args.get(1) {
        Some(window @ Value::Num(_)) if call.outputs > 0 => Ok(window.clone()),
        _ => Ok(unseen_window(call)),
    }
}
