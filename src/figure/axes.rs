//! An axes: its series, rulers, labels, legend and place in the figure.

use super::{Color, Colormap, Label, Series};

/// One ruler. What is left unset follows the data.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub limits: [Option<f64>; 2],
    /// Automatic limits hug the data instead of reaching out to a tick.
    pub tight: bool,
    pub log: bool,
    pub reverse: bool,
    pub ticks: Option<Vec<f64>>,
    pub tick_labels: Option<Vec<String>>,
    /// In degrees, anticlockwise.
    pub tick_angle: Option<f64>,
    pub label: Label,
    pub grid: bool,
    pub minor_grid: bool,
    pub color: Option<Color>,
    pub hidden: bool,
}

impl Axis {
    pub fn set_limits(&mut self, low: f64, high: f64) {
        self.limits = [low, high].map(|limit| limit.is_finite().then_some(limit));
    }
}

/// Where an axes sits in its figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// A block of a grid of subplots: its first and last row and column, counted from 0 at the top left.
    Tile { grid: [usize; 2], rows: [usize; 2], columns: [usize; 2] },
    /// Left, bottom, width and height of the plot box, as shares of the figure.
    Exact([f64; 4]),
}

impl Default for Placement {
    fn default() -> Self {
        Self::tile(1, 1, 0)
    }
}

impl Placement {
    /// Tile number `index`, counted along the rows from 0.
    pub fn tile(rows: usize, columns: usize, index: usize) -> Self {
        Self::Tile { grid: [rows, columns], rows: [index / columns; 2], columns: [index % columns; 2] }
    }

    /// Left, bottom, width and height of the plot box as shares of the figure, with MATLAB's margins and gaps.
    pub fn position(self) -> [f64; 4] {
        let span = |count: usize, [first, last]: [usize; 2], room: f64, gap: f64| {
            let size = room / (count as f64 + (count as f64 - 1.0) * gap);
            (first as f64 * size * (1.0 + gap), size + (last - first) as f64 * size * (1.0 + gap))
        };
        match self {
            Self::Exact(position) => position,
            Self::Tile { grid, rows, columns } => {
                let (left, width) = span(grid[1], columns, 0.775, 0.3158);
                let (top, height) = span(grid[0], rows, 0.815, 0.3889);
                [0.13 + left, 0.925 - top - height, width, height]
            }
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        let (a, b) = (self.position(), other.position());
        (0..2).all(|side| (a[side] + a[side + 2]).min(b[side] + b[side + 2]) - a[side].max(b[side]) > 1e-6)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aspect {
    #[default]
    Stretch,
    /// A unit is equally long on every axis.
    Equal,
    Square,
}

/// A point of the compass, as -1, 0 or 1 towards the east and the north.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Inside(i8, i8),
    Outside(i8, i8),
    /// The corner that hides the fewest points.
    Best,
}

#[derive(Clone, Debug)]
pub struct Legend {
    pub location: Location,
    /// The ids of the series to list. If empty, all that have a name, or all if none has.
    pub only: Vec<u32>,
    pub title: Label,
    /// The styling of the entries; its text is unused.
    pub font: Label,
    pub boxed: bool,
    pub columns: usize,
    pub hidden: bool,
}

impl Default for Legend {
    fn default() -> Self {
        let (title, font) = Default::default();
        Self { location: Location::Inside(1, 1), only: Vec::new(), title, font, boxed: true, columns: 1, hidden: false }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Colorbar {
    /// Its ticks and label. Its limits are the axes' `color_limits`.
    pub axis: Axis,
}

#[derive(Clone, Debug)]
pub struct Axes {
    pub id: u32,
    /// In the order of drawing.
    pub series: Vec<Series>,
    /// Whether that is no longer the order in which they were added.
    pub restacked: bool,
    pub title: Label,
    pub x: Axis,
    pub y: Axis,
    pub z: Axis,
    /// A second y axis.
    pub right: Option<Axis>,
    /// New series and y settings go to `right`.
    pub right_is_active: bool,
    pub legend: Option<Legend>,
    pub colorbar: Option<Colorbar>,
    pub colormap: Colormap,
    pub color_limits: Option<[f64; 2]>,
    pub placement: Placement,
    pub aspect: Aspect,
    /// Azimuth and elevation in degrees.
    pub view: [f64; 2],
    pub boxed: bool,
    /// Hides the rulers and the background, but not the series or the title.
    pub hidden: bool,
    pub background: Option<Color>,
    /// In points. If unset, it follows the size of the axes.
    pub font_size: Option<f64>,
    pub line_width: f64,
    /// New plots are added rather than replacing the old.
    pub hold: bool,
    pub color_order: Vec<Color>,
    /// How many colours of `color_order` have been handed out.
    pub colors_used: usize,
}

impl Default for Axes {
    fn default() -> Self {
        Self {
            id: 0,
            series: Vec::new(),
            restacked: false,
            title: Label::default(),
            x: Axis::default(),
            y: Axis::default(),
            z: Axis::default(),
            right: None,
            right_is_active: false,
            legend: None,
            colorbar: None,
            colormap: Colormap::default(),
            color_limits: None,
            placement: Placement::default(),
            aspect: Aspect::default(),
            view: Self::FLAT_VIEW,
            boxed: false,
            hidden: false,
            background: Some(Color::WHITE),
            font_size: None,
            line_width: 0.5,
            hold: false,
            color_order: Color::ORDER.to_vec(),
            colors_used: 0,
        }
    }
}

impl Axes {
    pub const FLAT_VIEW: [f64; 2] = [0.0, 90.0];
    pub const SOLID_VIEW: [f64; 2] = [-37.5, 30.0];

    pub fn is_flat(&self) -> bool {
        self.view == Self::FLAT_VIEW
    }

    /// The y axis that settings now apply to.
    pub fn active_y(&mut self) -> &mut Axis {
        self.right.as_mut().filter(|_| self.right_is_active).unwrap_or(&mut self.y)
    }

    pub fn next_color(&mut self) -> Color {
        self.colors_used += 1;
        self.color_order.get((self.colors_used - 1) % self.color_order.len().max(1)).copied().unwrap_or(Color::BLACK)
    }

    /// Goes back to the defaults, but stays the same axes in the same place.
    pub fn reset(&mut self) {
        *self = Self { id: self.id, placement: self.placement, colormap: self.colormap.clone(), ..Self::default() };
    }

    pub fn index_of(&self, series_id: u32) -> Option<usize> {
        // Ids rise in the order of drawing unless a script has restacked them.
        let sorted = self.series.binary_search_by_key(&series_id, |series| series.id).ok();
        sorted.or_else(|| self.series.iter().take_while(|_| self.restacked).position(|series| series.id == series_id))
    }

    /// The index and text of each series in the legend.
    pub fn legend_entries(&self) -> Vec<(usize, String)> {
        let Some(legend) = &self.legend else { return Vec::new() };
        let mut listed: Vec<usize> = legend.only.iter().filter_map(|&id| self.index_of(id)).collect();
        if legend.only.is_empty() {
            listed.extend((0..self.series.len()).filter(|&at| self.series[at].is_listable()));
            if listed.iter().any(|&at| self.series[at].name.is_some()) {
                listed.retain(|&at| self.series[at].name.as_ref().is_some_and(|name| !name.is_empty()));
            }
        }
        let text =
            |place: usize, at: usize| self.series[at].name.clone().unwrap_or_else(|| format!("data{}", place + 1));
        listed.into_iter().enumerate().map(|(place, at)| (at, text(place, at))).collect()
    }
}
