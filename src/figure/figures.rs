//! A figure, and the set of all open ones.

use super::{Axes, Color, Colormap, Handle, Label, Part, Placement, Series};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

/// The grid of a tiled layout, and how many tiles are taken.
#[derive(Clone, Copy, Debug)]
pub struct Tiles {
    /// Rows and columns; unset if the grid grows to fit.
    pub grid: Option<[usize; 2]>,
    pub used: usize,
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub number: u32,
    pub name: String,
    /// Left, bottom, width and height in pixels.
    pub position: [f64; 4],
    pub background: Color,
    /// The title above all its axes.
    pub heading: Label,
    pub axes: Vec<Axes>,
    /// The id of the axes that plots go to.
    pub current_axes: Option<u32>,
    /// The map that new axes start with.
    pub colormap: Colormap,
    pub tiles: Option<Tiles>,
    /// The script does not want it on the screen, though it may save it.
    pub hidden: bool,
}

impl Figure {
    pub fn new(number: u32) -> Self {
        Self {
            number,
            name: String::new(),
            position: [680.0, 558.0, 560.0, 420.0],
            background: Color::WHITE,
            heading: Label::default(),
            axes: Vec::new(),
            current_axes: None,
            colormap: Colormap::default(),
            tiles: None,
            hidden: false,
        }
    }

    /// Whether there is nothing in it to look at.
    pub fn is_blank(&self) -> bool {
        self.heading.is_empty() && self.axes.iter().all(|axes| axes.series.is_empty() && axes.title.is_empty())
    }

    /// Width and height in pixels, within what can be drawn.
    pub fn size(&self) -> [f64; 2] {
        [self.position[2], self.position[3]]
            .map(|side| if side >= 1.0 { side.round().clamp(60.0, 4000.0) } else { 480.0 })
    }

    pub fn clear(&mut self) {
        self.axes.clear();
        (self.current_axes, self.tiles, self.heading) = (None, None, Label::default());
    }
}

/// Every open figure. Whatever hands out `&mut` access also notes the figure as changed.
#[derive(Clone, Default)]
pub struct Figures {
    open: BTreeMap<u32, Figure>,
    /// The numbers of the figures that have been current, with the present one last.
    recent: Vec<u32>,
    changed: BTreeSet<u32>,
    changed_then_closed: Vec<Figure>,
    closed: Option<Vec<Figure>>,
    last_id: u32,
    /// What scripts have attached to objects, by name, and how many objects there were at the last sweep.
    notes: FxHashMap<Handle, BTreeMap<String, std::rc::Rc<dyn Any>>>,
    notes_kept: usize,
}

/// The first number of a window that is not a script's own figure.
const FIRST_ASIDE: u32 = 1001;

/// How many closed figures wait to be shown, so that a loop that opens and closes them needs bounded memory.
const MAX_UNSHOWN: usize = 64;

impl Figures {
    /// The open figures, in the order of their numbers.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Figure> + ExactSizeIterator {
        self.open.values()
    }

    /// The visible figures changed since the last call, starting with those that have been closed since.
    pub fn take_changed(&mut self) -> Vec<Figure> {
        let mut figures = std::mem::take(&mut self.changed_then_closed);
        figures.extend(std::mem::take(&mut self.changed).iter().filter_map(|number| self.open.get(number)).cloned());
        figures.retain(|figure| !figure.hidden);
        figures
    }

    /// Whether figures that get closed are kept for [`Figures::take_closed`].
    pub fn keep_closed(&mut self, keep: bool) {
        self.closed = keep.then(|| self.closed.take().unwrap_or_default());
    }

    pub fn take_closed(&mut self) -> Vec<Figure> {
        self.closed.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn get(&self, number: u32) -> Option<&Figure> {
        self.open.get(&number)
    }

    /// The figure with this number, which is opened if need be.
    pub fn edit(&mut self, number: u32) -> &mut Figure {
        self.changed.insert(number);
        self.open.entry(number).or_insert_with(|| Figure::new(number))
    }

    pub fn current(&self) -> Option<u32> {
        self.recent.last().copied()
    }

    /// Opens a figure with the lowest free number, as the current one.
    pub fn open(&mut self) -> u32 {
        let number = self.free_number(1);
        self.select(number);
        number
    }

    /// Opens a window that plots do not go to, such as a diagram of a network.
    pub fn open_aside(&mut self) -> u32 {
        self.edit(self.free_number(FIRST_ASIDE)).number
    }

    fn free_number(&self, first: u32) -> u32 {
        first + self.open.range(first..).zip(first..).take_while(|((number, _), place)| *number == place).count() as u32
    }

    pub fn current_or_open(&mut self) -> u32 {
        self.current().unwrap_or_else(|| self.open())
    }

    /// Makes a figure the current one, opening it if need be.
    pub fn select(&mut self, number: u32) {
        if !self.open.contains_key(&number) {
            self.edit(number);
        }
        if self.current() != Some(number) {
            self.recent.retain(|&other| other != number);
            self.recent.push(number);
        }
    }

    pub fn close(&mut self, number: u32) {
        let Some(figure) = self.open.remove(&number) else { return };
        self.recent.retain(|&other| other != number);
        self.notes.remove(&Handle::Figure(number));
        let changed = self.changed.remove(&number);
        if figure.is_blank() {
            return;
        }
        if changed {
            if self.changed_then_closed.len() == MAX_UNSHOWN {
                self.changed_then_closed.remove(0);
            }
            self.changed_then_closed.push(figure.clone());
        }
        if let Some(closed) = &mut self.closed {
            closed.push(figure);
        }
    }

    fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// Adds an axes to a figure as its current one, and returns its id.
    pub fn add_axes(&mut self, number: u32, placement: Placement) -> u32 {
        let id = self.new_id();
        let figure = self.edit(number);
        figure.axes.push(Axes { id, placement, colormap: figure.colormap.clone(), ..Axes::default() });
        figure.current_axes = Some(id);
        id
    }

    /// The id of the current axes, which is made if there is none.
    pub fn current_axes(&mut self) -> u32 {
        let number = self.current_or_open();
        let current = self.get(number).and_then(|figure| figure.current_axes);
        current.unwrap_or_else(|| self.add_axes(number, Placement::default()))
    }

    /// The figure and axes that are, or hold, the object with this id; and its index if it is a series.
    pub fn find(&self, id: u32) -> Option<(&Figure, &Axes, Option<usize>)> {
        self.current().and_then(|number| self.get(number)).into_iter().chain(self.iter().rev()).find_map(|figure| {
            figure.axes.iter().rev().find_map(|axes| match axes.index_of(id) {
                None if axes.id != id => None,
                index => Some((figure, axes, index)),
            })
        })
    }

    /// The axes that is, or holds, the object with this id.
    pub fn edit_axes(&mut self, id: u32) -> Option<&mut Axes> {
        let (number, id) = self.find(id).map(|(figure, axes, _)| (figure.number, axes.id))?;
        self.edit(number).axes.iter_mut().rfind(|axes| axes.id == id)
    }

    pub fn edit_series(&mut self, id: u32) -> Option<&mut Series> {
        let axes = self.edit_axes(id)?;
        axes.index_of(id).map(|index| &mut axes.series[index])
    }

    /// Adds a series to an axes, on its active y axis, and returns its id.
    pub fn add_series(&mut self, axes_id: u32, series: Series) -> Option<u32> {
        let id = self.new_id();
        let axes = self.edit_axes(axes_id)?;
        axes.series.push(Series { id, on_right: axes.right_is_active, ..series });
        Some(id)
    }

    /// Whether `number` is the handle of an open figure or of something in one.
    pub fn is_handle(&self, number: f64) -> bool {
        Handle::from_number(number).is_some_and(|handle| handle != Handle::Root && self.exists(handle))
    }

    pub fn exists(&self, handle: Handle) -> bool {
        match handle {
            Handle::Root => true,
            Handle::Figure(number) | Handle::Heading(number) => self.open.contains_key(&number),
            Handle::Object(id, part) => self.find(id).is_some_and(|(_, axes, index)| match part {
                Part::Whole => true,
                _ if index.is_some() => false,
                Part::Legend | Part::LegendTitle => axes.legend.is_some(),
                Part::Colorbar | Part::ColorbarLabel => axes.colorbar.is_some(),
                Part::RightAxis | Part::RightLabel => axes.right.is_some(),
                _ => true,
            }),
        }
    }

    /// Keeps something that has no bearing on the drawing with an object, for as long as that exists.
    pub fn attach(&mut self, handle: Handle, name: &str, note: impl Any) {
        if self.notes.len() > 2 * self.notes_kept + 100 {
            let mut notes = std::mem::take(&mut self.notes);
            notes.retain(|&handle, _| self.exists(handle));
            (self.notes_kept, self.notes) = (notes.len(), notes);
        }
        self.notes.entry(handle).or_default().insert(name.into(), std::rc::Rc::new(note));
    }

    pub fn attached<T: Any>(&self, handle: Handle, name: &str) -> Option<&T> {
        self.notes.get(&handle)?.get(name)?.downcast_ref()
    }

    /// Removes an axes or a series, if it exists.
    pub fn remove(&mut self, id: u32) {
        let Some((number, index)) = self.find(id).map(|(figure, _, index)| (figure.number, index)) else { return };
        if let (Some(index), Some(axes)) = (index, self.edit_axes(id)) {
            axes.series.remove(index);
            return;
        }
        let figure = self.edit(number);
        figure.axes.retain(|axes| axes.id != id);
        if figure.current_axes == Some(id) {
            figure.current_axes = figure.axes.last().map(|axes| axes.id);
        }
    }
}
