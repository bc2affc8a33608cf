//! Colour maps: the named ones, and the look-up of a value.

use super::Color;
use std::sync::{Arc, LazyLock};

/// A list of at least one colour, as red, green and blue between 0 and 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Colormap(Arc<Vec<[f64; 3]>>);

/// Evenly spaced stops of a blue-green-yellow ramp that resembles MATLAB's default.
const PARULA: [[f64; 3]; 11] = [
    [0.24, 0.15, 0.66],
    [0.28, 0.26, 0.90],
    [0.27, 0.40, 0.99],
    [0.18, 0.54, 0.96],
    [0.12, 0.66, 0.89],
    [0.07, 0.75, 0.73],
    [0.27, 0.80, 0.53],
    [0.62, 0.79, 0.22],
    [0.91, 0.73, 0.19],
    [0.98, 0.84, 0.17],
    [0.98, 0.98, 0.08],
];

const TURBO: [[f64; 3]; 9] = [
    [0.19, 0.07, 0.23],
    [0.28, 0.42, 0.89],
    [0.16, 0.73, 0.92],
    [0.19, 0.95, 0.60],
    [0.64, 0.99, 0.24],
    [0.93, 0.82, 0.23],
    [0.98, 0.50, 0.13],
    [0.82, 0.19, 0.02],
    [0.48, 0.02, 0.01],
];

const FLAG: [[f64; 3]; 4] = [[1.0, 0.0, 0.0], [1.0; 3], [0.0, 0.0, 1.0], [0.0; 3]];

const PRISM: [[f64; 3]; 6] =
    [[1.0, 0.0, 0.0], [1.0, 0.5, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [2.0 / 3.0, 0.0, 1.0]];

impl Default for Colormap {
    fn default() -> Self {
        static DEFAULT: LazyLock<Colormap> =
            LazyLock::new(|| Colormap(Arc::new((0..256).map(|at| ramp(&PARULA, f64::from(at) / 255.0)).collect())));
        DEFAULT.clone()
    }
}

impl Colormap {
    pub fn new(colors: Vec<[f64; 3]>) -> Option<Self> {
        (!colors.is_empty()).then(|| Self(Arc::new(colors)))
    }

    /// Entry `index` of the map of that name when it has `count` entries.
    pub fn entry(name: &str, index: usize, count: usize) -> Option<[f64; 3]> {
        let t = index as f64 / (count.max(2) - 1) as f64;
        Some(match name {
            "parula" | "default" => ramp(&PARULA, t),
            "turbo" => ramp(&TURBO, t),
            "jet" => {
                let t = (index + 1) as f64 / count as f64;
                [3.0, 2.0, 1.0].map(|peak: f64| (1.5 - (4.0 * t - peak).abs()).clamp(0.0, 1.0))
            }
            "hsv" => pure_hue(index as f64 / count as f64),
            "hot" => hot(index, count),
            "gray" | "grey" => [t; 3],
            "cool" => [t, 1.0 - t, 1.0],
            "spring" => [1.0, t, 1.0 - t],
            "summer" => [t, 0.5 + t / 2.0, 0.4],
            "autumn" => [1.0, t, 0.0],
            "winter" => [0.0, t, 1.0 - t / 2.0],
            "copper" => [(1.25 * t).min(1.0), 0.7812 * t, 0.4975 * t],
            "bone" => [2, 1, 0].map(|part| (7.0 * t + hot(index, count)[part]) / 8.0),
            "pink" => hot(index, count).map(|part| ((2.0 * t + part) / 3.0).sqrt()),
            "sky" => ramp(&[[0.9, 0.945, 0.974], Color::nth(0).to_unit()], t),
            "white" => [1.0; 3],
            "lines" => Color::nth(index).to_unit(),
            "flag" => FLAG[index % FLAG.len()],
            "prism" => PRISM[index % PRISM.len()],
            _ => return None,
        })
    }

    pub fn named(name: &str, count: usize) -> Option<Self> {
        Self::new((0..count).map(|index| Self::entry(name, index, count)).collect::<Option<_>>()?)
    }

    pub fn colors(&self) -> &[[f64; 3]] {
        &self.0
    }

    /// The colour at `level` between 0 and 1; levels outside take the nearest end.
    pub fn at(&self, level: f64) -> Color {
        Color::from_unit(self.0[((level * self.0.len() as f64) as usize).min(self.0.len() - 1)])
    }
}

fn ramp(stops: &[[f64; 3]], t: f64) -> [f64; 3] {
    let place = t * (stops.len() - 1) as f64;
    let before = (place as usize).min(stops.len() - 2);
    [0, 1, 2]
        .map(|part| stops[before][part] + (stops[before + 1][part] - stops[before][part]) * (place - before as f64))
}

/// Red rises over the first three eighths, green over the next three, blue over the rest.
fn hot(index: usize, count: usize) -> [f64; 3] {
    let (step, rise) = ((index + 1) as f64, (3 * count / 8).max(1) as f64);
    let rest = (count as f64 - 2.0 * rise).max(1.0);
    [step / rise, step / rise - 1.0, (step - 2.0 * rise) / rest].map(|part| part.clamp(0.0, 1.0))
}

/// The fullest colour at a share of the way round the colour wheel, from red.
pub fn pure_hue(turn: f64) -> [f64; 3] {
    let hue = 6.0 * turn;
    [(hue - 3.0).abs() - 1.0, 2.0 - (hue - 2.0).abs(), 2.0 - (hue - 4.0).abs()].map(|c| c.clamp(0.0, 1.0))
}
