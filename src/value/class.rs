//! The numeric classes other than double.

use crate::diag::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Single,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
}

impl Class {
    pub const ALL: [Class; 9] = [
        Class::Single,
        Class::Int8,
        Class::Int16,
        Class::Int32,
        Class::Int64,
        Class::UInt8,
        Class::UInt16,
        Class::UInt32,
        Class::UInt64,
    ];

    pub fn name(self) -> &'static str {
        ["single", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"][self as usize]
    }

    pub fn named(name: &str) -> Option<Class> {
        Class::ALL.into_iter().find(|class| class.name() == name)
    }

    pub fn is_integer(self) -> bool {
        self != Class::Single
    }

    /// The size of one element in MATLAB.
    pub fn bytes(self) -> usize {
        [4, 1, 2, 4, 8, 1, 2, 4, 8][self as usize]
    }

    /// The smallest and largest finite values.
    pub fn limits(self) -> (f64, f64) {
        let span = 2f64.powi(8 * self.bytes() as i32);
        match self {
            Class::Single => (f32::MIN.into(), f32::MAX.into()),
            Class::Int8 | Class::Int16 | Class::Int32 | Class::Int64 => (-span / 2.0, span / 2.0 - 1.0),
            _ => (0.0, span - 1.0),
        }
    }

    /// Rounds to the class. Integers saturate, and NaN becomes 0.
    pub fn round_all(self, numbers: &mut [f64]) {
        match (self, self.limits()) {
            (Class::Single, _) => numbers.iter_mut().for_each(|number| *number = f64::from(*number as f32)),
            (_, (low, high)) => crate::numeric::vector::saturate(numbers, low, high),
        }
    }

    /// The class of an arithmetic result; `None` is double.
    pub fn of_result(left: Option<Class>, right: Option<Class>) -> Result<Option<Class>> {
        match (left, right) {
            (Some(a), Some(b)) if a != b && a.is_integer() && b.is_integer() => {
                Err(crate::error!("cannot combine {} with {}", a.name(), b.name())
                    .identified("MATLAB:mixedClasses")
                    .with_hint("convert one of them with double()"))
            }
            (Some(Class::Single), Some(other)) => Ok(Some(other)),
            _ => Ok(left.or(right)),
        }
    }
}
