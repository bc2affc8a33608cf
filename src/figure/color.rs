//! Colours, and the order in which series take them.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub u8, pub u8, pub u8);

impl Color {
    pub const BLACK: Self = Self(0, 0, 0);
    pub const WHITE: Self = Self(255, 255, 255);
    pub const RED: Self = Self(255, 0, 0);
    pub const GREEN: Self = Self(0, 255, 0);
    pub const BLUE: Self = Self(0, 0, 255);
    const CYAN: Self = Self(0, 255, 255);
    pub const MAGENTA: Self = Self(255, 0, 255);
    const YELLOW: Self = Self(255, 255, 0);
    pub const GREY: Self = Self(128, 128, 128);
    /// The near-black of axis lines and their labels.
    pub const INK: Self = Self(38, 38, 38);

    /// The colours that successive series take by default.
    pub const ORDER: [Self; 7] = [
        Self(0, 114, 189),
        Self(217, 83, 25),
        Self(237, 177, 32),
        Self(126, 47, 142),
        Self(119, 172, 48),
        Self(77, 190, 238),
        Self(162, 20, 47),
    ];

    /// The colour of the series or class with this index, counted from 0.
    pub fn nth(index: usize) -> Self {
        Self::ORDER[index % Self::ORDER.len()]
    }

    /// From red, green and blue between 0 and 1.
    pub fn from_unit(rgb: [f64; 3]) -> Self {
        let [red, green, blue] = rgb.map(|part| (part * 255.0).round() as u8);
        Self(red, green, blue)
    }

    pub fn to_unit(self) -> [f64; 3] {
        [self.0, self.1, self.2].map(|part| f64::from(part) / 255.0)
    }

    /// From a name such as `red`, its letter, or `#RRGGBB`.
    pub fn named(name: &str) -> Option<Self> {
        if let Some(digits) = name.strip_prefix('#') {
            let number = u32::from_str_radix(digits, 16).ok()?;
            let part = |shift: u32, mask: u32| ((number >> shift) & mask) as u8;
            return match digits.len() {
                6 => Some(Self(part(16, 255), part(8, 255), part(0, 255))),
                3 => Some(Self(part(8, 15) * 17, part(4, 15) * 17, part(0, 15) * 17)),
                _ => None,
            };
        }
        Some(match name.to_ascii_lowercase().as_str() {
            "r" | "red" => Self::RED,
            "g" | "green" => Self::GREEN,
            "b" | "blue" => Self::BLUE,
            "c" | "cyan" => Self::CYAN,
            "m" | "magenta" => Self::MAGENTA,
            "y" | "yellow" => Self::YELLOW,
            "k" | "black" => Self::BLACK,
            "w" | "white" => Self::WHITE,
            _ => return None,
        })
    }

    /// This colour moved the given share of the way towards `other`.
    pub fn mix(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.to_unit(), other.to_unit());
        Self::from_unit([0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share))
    }

    /// The tint that serves as a background for marks of this colour.
    pub fn pale(self) -> Self {
        self.mix(Self::WHITE, 0.72)
    }

    /// Perceived lightness between 0 and 1, by the weights of ITU-R BT.601.
    pub fn brightness(self) -> f64 {
        let [red, green, blue] = self.to_unit();
        0.299 * red + 0.587 * green + 0.114 * blue
    }
}
