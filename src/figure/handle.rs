//! Handles: the numbers by which a script refers to the things in its figures.

/// The pieces of an axes that have a handle of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The axes or series itself.
    Whole,
    Title,
    XLabel,
    YLabel,
    ZLabel,
    XAxis,
    YAxis,
    ZAxis,
    RightAxis,
    RightLabel,
    Legend,
    LegendTitle,
    Colorbar,
    ColorbarLabel,
}

const PARTS: [Part; 14] = {
    use Part::*;
    [
        Whole,
        Title,
        XLabel,
        YLabel,
        ZLabel,
        XAxis,
        YAxis,
        ZAxis,
        RightAxis,
        RightLabel,
        Legend,
        LegendTitle,
        Colorbar,
        ColorbarLabel,
    ]
};

/// Objects are numbered by odd multiples of one over this, which ordinary data seldom are.
const GRAIN: f64 = 32768.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    /// The screen, whose children are the figures.
    Root,
    Figure(u32),
    /// The title above all the axes of a figure.
    Heading(u32),
    /// An axes or a series, by its `id`.
    Object(u32, Part),
}

impl Handle {
    pub fn to_number(self) -> f64 {
        match self {
            Self::Root => 0.0,
            Self::Figure(number) => f64::from(number),
            Self::Heading(number) => f64::from(number) + (2 * PARTS.len() + 1) as f64 / GRAIN,
            Self::Object(id, part) => f64::from(id) + f64::from(2 * part as u8 + 1) / GRAIN,
        }
    }

    /// The handle that `number` would stand for; its object need not exist.
    pub fn from_number(number: f64) -> Option<Self> {
        let (whole, part) = (number as u32, (number.fract() * GRAIN) as usize / 2);
        let handle = match PARTS.get(part) {
            _ if number == 0.0 => Self::Root,
            _ if number.fract() == 0.0 => Self::Figure(whole),
            Some(&part) => Self::Object(whole, part),
            None => Self::Heading(whole),
        };
        (handle.to_number() == number).then_some(handle)
    }
}
