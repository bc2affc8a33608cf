//! Numbers as their bytes and digits.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Class, Value};
use crate::{bail, builtins};

builtins! {
    /// Reads the bytes of a vector, lowest first, as numbers of another class.
    ///
    /// >> disp(typecast(uint16(258), 'uint8'))
    /// 2 1
    "B = typecast(A, class)" => reinterpret;

    /// A row of binary digits for each number, the lowest first unless 'left-msb' is given.
    ///
    /// >> disp(de2bi(6, 4))
    /// 0 1 1 0
    "B = de2bi(d)" | "B = de2bi(d, digits, base, 'left-msb')" => |call| {
        let (highest_first, numbers) = (is_highest_first(call)?, call.real(0)?);
        let (base, largest) = (call.scalar_or(2, 2.0)?, numbers.iter().fold(0.0, |most: f64, &x| most.max(x)));
        if base < 2.0 || numbers.iter().any(|&x| x < 0.0 || x.fract() != 0.0) {
            bail!("`de2bi` needs whole numbers that are not negative, and a base of 2 or more");
        }
        let needed = (1..1100).find(|&digits| base.powi(digits) > largest).unwrap_or(1) as usize;
        let digits = if call.given(1).is_some() { call.count(1)? } else { needed };
        if digits < needed {
            bail!("{largest} needs {needed} digits, not {digits}");
        }
        let place = |col: usize| base.powf(if highest_first { digits - 1 - col } else { col } as f64);
        Ok(Array::from_fn(numbers.len(), digits, |row, col| (numbers[row] / place(col)).floor() % base)?.into())
    };

    /// The number that each row of binary digits spells, the lowest first unless 'left-msb' is given.
    ///
    /// >> disp(bi2de([0 1 1]))
    /// 6
    "d = bi2de(B)" | "d = bi2de(B, base, 'left-msb')" => |call| {
        let (highest_first, base) = (is_highest_first(call)?, call.scalar_or(1, 2.0)?);
        let step = |sum: f64, digit: &f64| sum * base + digit;
        Ok(call.matrix(0)?.reduce(1, |row| if highest_first { row.iter().fold(0.0, step) } else { row.iter().rfold(0.0, step) })?.into())
    };
}

fn is_highest_first(call: &mut Call) -> Result<bool> {
    let Some(at) = (1..call.len()).find(|&at| call.text_at(at).is_some()) else { return Ok(false) };
    Ok(call.take_word(at, &["right-msb", "left-msb"])? == "left-msb")
}

fn reinterpret(call: &mut Call) -> Result<Value> {
    let (from, numbers, name) = (call.args[0].typed_class(), call.real(0)?, call.text(1)?);
    let to = Class::named(&name);
    if to.is_none() && name != "double" {
        return Err(call.expected(1, "the name of a numeric class"));
    }
    let [from_width, to_width] = [from, to].map(|class| class.map_or(8, Class::bytes));
    let is_list = call.args[0].is_numeric() && (numbers.shape().is_vector() || numbers.is_empty());
    if !is_list || !(numbers.len() * from_width).is_multiple_of(to_width) {
        return Err(call.expected(0, &format!("a numeric vector whose bytes divide into groups of {to_width}")));
    }
    let bits = |x: f64| match from {
        None => x.to_bits(),
        Some(Class::Single) => (x as f32).to_bits().into(),
        Some(_) => {
            if x < 0.0 {
                x as i64 as u64
            } else {
                x as u64
            }
        }
    };
    let bytes: Vec<u8> = numbers.iter().flat_map(|&x| bits(x).to_le_bytes().into_iter().take(from_width)).collect();
    let read = |group: &[u8]| {
        let (bits, spare) = (group.iter().rfold(0u64, |sum, &byte| sum << 8 | u64::from(byte)), 64 - 8 * to_width);
        match to {
            None => f64::from_bits(bits),
            Some(Class::Single) => f32::from_bits(bits as u32).into(),
            Some(class) if class.limits().0 < 0.0 => ((bits << spare) as i64 >> spare) as f64,
            Some(_) => bits as f64,
        }
    };
    let read = bytes.chunks(to_width).map(read).collect();
    Ok(Value::of_class(to, if numbers.rows() > 1 { Array::column(read) } else { Array::row(read) }))
}
