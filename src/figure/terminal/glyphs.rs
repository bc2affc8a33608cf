//! The characters by which series differ from each other where colour cannot be relied on.

use super::Look;
use crate::figure::{Axes, Dash, Marker, Paint, Series, Shape};
use rustc_hash::FxHashMap;

const SPARE: &str = "x+o*#%@&^v$=";

/// With more kinds of line than this, tags would be clutter.
const MAX_TAGGED: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Glyphs {
    pub marker: Option<char>,
    /// Set along a line, or all along it in ASCII.
    pub tag: Option<char>,
    /// Which of the fill patterns it has.
    pub pattern: usize,
}

/// The glyphs of each series. Series of the same style share them, and any others differ.
pub fn assign(axes: &Axes, look: Look) -> Vec<Glyphs> {
    let usable = |series: &Series| series.style.glyph.filter(|c| !c.is_control() && (c.is_ascii() || !look.ascii));
    let mut taken: Vec<char> = axes.series.iter().filter_map(usable).collect();
    taken.dedup();
    // A marker's own glyph is never lent to another series.
    let mut reserved: Vec<char> = axes.series.iter().filter_map(|series| natural(series.style.marker, look)).collect();
    reserved.sort_unstable();
    reserved.dedup();
    let mut known: FxHashMap<_, Glyphs> = FxHashMap::default();
    let (mut dashes, mut lines, mut patterns) = (Vec::new(), 0, 0);
    let mut choose = |series: &Series| {
        let style = &series.style;
        let mut claim = |wanted: Option<char>| {
            let spare = SPARE.chars().filter(|glyph| !reserved.contains(glyph));
            let glyph = wanted.into_iter().chain(spare).find(|glyph| !taken.contains(glyph));
            taken.extend(glyph);
            glyph.or(wanted)
        };
        let mut glyphs = Glyphs::default();
        if style.marker != Marker::None {
            glyphs.marker = usable(series).or_else(|| claim(natural(style.marker, look)));
        } else if style.face != Paint::None {
            glyphs.pattern = patterns;
            patterns += 1;
        } else if style.glyph.is_some() {
            glyphs.tag = usable(series).filter(|&glyph| glyph != ' ');
        } else if matches!(series.shape, Shape::Line | Shape::Stairs) && !series.unlisted && style.dash != Dash::None {
            lines += 1;
            glyphs.tag = dashes.contains(&style.dash).then(|| claim(None)).flatten();
            dashes.push(style.dash);
            dashes.dedup();
        }
        glyphs
    };
    let key = |Series { style, unlisted, .. }: &Series| {
        (style.line, style.face, style.dash, style.marker, style.glyph, *unlisted)
    };
    let mut all: Vec<Glyphs> =
        axes.series.iter().map(|series| *known.entry(key(series)).or_insert_with(|| choose(series))).collect();
    if lines > MAX_TAGGED {
        all.iter_mut()
            .zip(&axes.series)
            .filter(|(_, series)| series.style.glyph.is_none())
            .for_each(|(glyphs, _)| glyphs.tag = None);
    }
    all
}

pub fn natural(marker: Marker, look: Look) -> Option<char> {
    let (ascii, other) = match marker {
        Marker::None => return None,
        Marker::Circle => ('o', 'o'),
        Marker::Plus => ('+', '+'),
        Marker::Star => ('*', '*'),
        Marker::Point => ('.', '•'),
        Marker::Cross => ('x', 'x'),
        Marker::Square => ('#', '▪'),
        Marker::Diamond => ('%', '♦'),
        Marker::Up => ('^', '▴'),
        Marker::Down => ('v', '▾'),
        Marker::Right => ('>', '▸'),
        Marker::Left => ('<', '◂'),
        Marker::Pentagram => ('@', '✩'),
        Marker::Hexagram => ('&', '✶'),
        Marker::Horizontal => ('-', '-'),
        Marker::Vertical => ('|', '|'),
    };
    Some(if look.ascii { ascii } else { other })
}

/// What fills a bar or patch where there is no colour.
pub fn pattern(index: usize, look: Look) -> char {
    cycle(if look.ascii { "#=%:@+" } else { "█▒░▓▚═" }, index)
}

/// What fills the region of a class; all are light, so that markers stand out.
pub fn class(index: usize, look: Look) -> char {
    cycle(if look.ascii { ". :'~,\"`" } else { "· :'~,\"`" }, index)
}

/// What stands for a level between 0 and 1.
pub fn shade(level: f64, look: Look) -> char {
    let ramp = if look.ascii { " .:-=+*#%@" } else { " ░▒▓█" };
    let count = ramp.chars().count();
    cycle(ramp, ((level * count as f64) as usize).min(count - 1))
}

fn cycle(glyphs: &str, index: usize) -> char {
    glyphs.chars().nth(index % glyphs.chars().count()).unwrap_or(' ')
}
