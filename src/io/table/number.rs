//! Numbers as people and spreadsheets write them.

/// The marks that a file uses inside its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    pub decimal: char,
    /// Between groups of three digits.
    pub thousands: Option<char>,
}

impl Notation {
    pub const PLAIN: Self = Self { decimal: '.', thousands: None };
    /// 1,234.5
    pub const POINT: Self = Self { decimal: '.', thousands: Some(',') };
    /// 1.234,5
    pub const COMMA: Self = Self { decimal: ',', thousands: Some('.') };

    #[inline]
    pub fn parse(self, field: &str) -> Option<f64> {
        if self == Self::PLAIN { parse_number(field) } else { self.parse_marked(field) }
    }

    fn parse_marked(self, field: &str) -> Option<f64> {
        let (whole, fraction) = field.split_once(self.decimal).unwrap_or((field, ""));
        let is_mark = |c| Some(c) == self.thousands || matches!(c, '\u{a0}' | '\u{202f}');
        let mut groups = whole.trim_start_matches(['-', '+', '−']).split(is_mark);
        let first = groups.next()?;
        let may_lead = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !groups.all(|group| may_lead && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        if self.decimal != '.' && (fraction.contains('.') || (self.thousands != Some('.') && whole.contains('.'))) {
            return None;
        }
        let mut plain = smallvec::SmallVec::<[u8; 40]>::new();
        for c in field.char_indices().filter(|&(at, c)| at >= whole.len() || !is_mark(c)).map(|(_, c)| c) {
            plain.extend_from_slice(if c == self.decimal { '.' } else { c }.encode_utf8(&mut [0; 4]).as_bytes());
        }
        parse_number(str::from_utf8(&plain).ok()?)
    }
}

/// A whole field as a number, with Inf and NaN in any letter case, Fortran's `1D3`, full-width digits and the typeset minus.
#[inline]
pub fn parse_number(field: &str) -> Option<f64> {
    let plain = |c| match c {
        'd' | 'D' => 'e',
        '−' => '-',
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    };
    fast_float2::parse(field).ok().or_else(|| {
        let is_near = field.chars().all(|c| matches!(plain(c), '0'..='9' | '.' | '+' | '-' | 'e' | 'E'));
        is_near.then(|| fast_float2::parse(field.chars().map(plain).collect::<String>()).ok()).flatten()
    })
}

/// Whether a field is a number in some notation.
pub fn is_numeral(field: &str) -> bool {
    Notation::POINT.parse(field).or(Notation::COMMA.parse(field)).is_some()
}

/// Whether a field is one of the usual ways to say that there is no value.
pub fn is_missing(field: &str) -> bool {
    let marks = ["na", "n/a", "?", "-", "--", ".", "null", "none", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"];
    marks.iter().any(|mark| field.eq_ignore_ascii_case(mark))
}
