//! Properties that are accepted and remembered, but change nothing in the drawing.

use crate::value::Value;

/// Each name, with its default after a colon unless that is empty.
const COSMETIC: &str = "\
    ALim ActivePositionProperty AlignVertexCenters:off Alpha AlphaData AlphaDataMapping AmbientLightColor \
    AmbientStrength Annotation AutoScale:on AutoUpdate:on AxisLocation BackFaceLighting BackgroundColor:none \
    BaseLine BaseValue Extent Layout NormalizedValues TightInset \
    Box:off BoxStyle:back BusyAction:queue CameraPosition CameraTarget CameraUpVector CameraViewAngle CapSize \
    CDataMapping:scaled Clipping:on CellLabelColor CellLabelFormat Color ColorbarVisible:on ColorScale:linear \
    ColumnSummary:off DiagonalColor GridVisible:on OffDiagonalColor RowSummary:off \
    ContextMenu CurrentCharacter CurrentPoint Curvature \
    DiffuseStrength DisplayName DockControls:on DoubleBuffer DrawMode EdgeAlpha EdgeColor EdgeLighting Editing:off \
    EraseMode:normal Exponent FaceLighting FitBoxToText FontAngle:normal FontName:Helvetica FontSize FontSmoothing:on \
    FontUnits:points FontWeight:normal GraphicsSmoothing:on GridAlpha GridColor GridLineStyle:- GridLineWidth \
    HandleVisibility:on HeadLength HeadStyle HeadWidth HitTest:on HorizontalAlignment:center IconColumnWidth \
    InitialMagnification IntegerHandle:on Interpolation Interpreter:tex Interruptible:on InvertHardcopy:on \
    ItemTokenSize LabelFontSizeMultiplier LabelHorizontalAlignment LabelOrientation LabelSpacing \
    LabelVerticalAlignment Layer:bottom LineJoin:round LineSmoothing LineStyle:- LineStyleOrder LineWidth Location \
    LooseInset Margin MarkerEdgeAlpha MaxHeadSize MaximumNumPoints MenuBar:figure MeshStyle:both MinorGridAlpha \
    MinorGridColor MinorGridLineStyle MinorTick:off NextPlot:add NumberTitle:on Orientation OuterPosition Padding \
    PaperOrientation:portrait PaperPosition PaperSize PaperType PaperUnits:inches PickableParts Pointer:arrow \
    Position PositionConstraint Projection:orthographic Renderer:painters Resize:on Selected:off \
    SelectionHighlight:on ShowArrowHead:on ShowBaseLine:on ShowHiddenHandles:off SortMethod SpecularColorReflectance \
    SpecularExponent SpecularStrength Tag TextStep TickDir:in TickDirection:in TickLabelFormat \
    TickLabelInterpreter:tex TickLength TileSpacing TitleFontSizeMultiplier TitleFontWeight:bold \
    TitleHorizontalAlignment Toolbar:auto UIContextMenu Units:normalized UserData VerticalAlignment:middle Visible:on \
    WindowState:normal WindowStyle:normal XAxisLocation:bottom XMinorTick:off YAxisLocation:left YMinorTick:off \
    ZMinorTick:off";

pub fn names() -> impl Iterator<Item = &'static str> {
    COSMETIC.split(' ').map(|entry| entry.split_once(':').map_or(entry, |(name, _)| name))
}

/// Callbacks, `...Mode` switches, data sources and session-wide defaults are too many to list.
pub fn is_of_a_family(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("default") || ["fcn", "mode", "datasource"].iter().any(|ending| name.ends_with(ending))
}

/// `kind` is the type of the object.
pub fn default(name: &str, kind: &str) -> Value {
    match COSMETIC.split(' ').find_map(|entry| entry.strip_prefix(name)?.strip_prefix(':')) {
        Some(_) if name == "Toolbar" && kind == "axes" => Value::empty(),
        Some(text) => text.into(),
        None if name.to_lowercase().ends_with("mode") => "auto".into(),
        None if matches!(name, "Tag" | "DisplayName") => "".into(),
        // Scripts read a position in order to nudge it.
        None if name == "Position" && kind == "text" => Value::row(vec![0.5, 1.0, 0.0]),
        None if matches!(name, "Position" | "OuterPosition" | "PaperPosition" | "Extent") => {
            Value::row(vec![0.7, 0.8, 0.2, 0.1])
        }
        None if name == "TightInset" => Value::row(vec![0.05; 4]),
        None => Value::empty(),
    }
}
