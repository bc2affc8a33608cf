//! The normal generators of MATLAB 4 and 5, which `randn('seed', n)` and `randn('state', n)` select.

use super::random::{Lehmer, bell, shift};
use std::sync::LazyLock;

#[derive(Clone, Debug)]
pub enum OldNormal {
    Polar(Lehmer),
    Ziggurat(Mixer),
}

impl OldNormal {
    pub fn next(&mut self) -> f64 {
        match self {
            Self::Polar(uniform) => polar(uniform),
            Self::Ziggurat(mixer) => ziggurat(mixer),
        }
    }
}

/// Marsaglia's polar method. MATLAB drops the second value of each pair.
fn polar(uniform: &mut Lehmer) -> f64 {
    loop {
        let [x, y] = [(); 2].map(|()| 2.0 * uniform.next() - 1.0);
        let square = x * x + y * y;
        if square <= 1.0 {
            return x * (-2.0 * square.ln() / square).sqrt();
        }
    }
}

/// The sum of a congruential generator and a shift register.
#[derive(Clone, Debug)]
pub struct Mixer {
    congruential: u32,
    register: u32,
}

impl Mixer {
    pub fn new(seed: u32) -> Self {
        Self { congruential: 362_436_069, register: if seed == 0 { 521_288_629 } else { seed } }
    }

    fn bits(&mut self) -> i32 {
        self.congruential = self.congruential.wrapping_mul(69069).wrapping_add(1_234_567);
        self.congruential.wrapping_add(shift(&mut self.register)).cast_signed()
    }

    fn uniform(&mut self) -> f64 {
        0.5 + f64::from(self.bits()) / 2f64.powi(32)
    }
}

const STRIPS: usize = 64;
const TAIL: f64 = 2.776_994_3;
const STRIP_AREA: f64 = 0.019_583_03;
/// The half width of the cap above the strips.
const CAP: f64 = 0.487_899_2;

/// The three lowest strips all end where the tail begins.
static EDGES: LazyLock<[f64; STRIPS + 1]> = LazyLock::new(|| {
    let mut edges = [TAIL; STRIPS + 1];
    for strip in (0..STRIPS - 3).rev() {
        edges[strip] = (-2.0 * (bell(edges[strip + 1]) + STRIP_AREA / edges[strip + 1]).ln()).sqrt();
    }
    edges
});

/// Marsaglia and Tsang (1984), with their constants. The part of a strip that juts out of the bell is mapped to the
/// cap or the tail, so that nothing is rejected.
fn ziggurat(source: &mut Mixer) -> f64 {
    let bits = source.bits();
    let strip = bits.cast_unsigned() as usize % STRIPS;
    let (inner, outer) = (EDGES[strip], EDGES[strip + 1]);
    let value = f64::from(bits) / 2f64.powi(31) * outer;
    if value.abs() <= inner {
        return value;
    }
    let (x, y) = ((value.abs() - inner) / (outer - inner), source.uniform());
    let in_cap = CAP - CAP * x;
    if x + y <= 0.968_927_9 {
        return value;
    } else if x + y > 1.301_198 || y > 12.677_06 - 12.375_86 * bell(in_cap) {
        return in_cap.copysign(value);
    } else if bell(outer) + y * STRIP_AREA / outer <= bell(value) {
        return value;
    }
    loop {
        let beyond = -source.uniform().ln() / TAIL;
        if -2.0 * source.uniform().ln() > beyond * beyond {
            return (TAIL + beyond).copysign(value);
        }
    }
}
