//! Parameter sets such as `trainParam`, and the pairing of a function with its set.

use super::Named;
use crate::bail;
use crate::diag::Result;
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub enum Param {
    Number(f64),
    Flag(bool),
    Text(Cow<'static, str>),
    /// A row of any length but 1.
    List(Vec<f64>),
}

/// Values by name, in order. Names match in any letter case, and any name may be added.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Vec<(Cow<'static, str>, Param)>);

impl Params {
    pub fn of(numbers: &[(&'static str, f64)]) -> Self {
        Self::default().and(numbers)
    }

    pub fn and(mut self, numbers: &[(&'static str, f64)]) -> Self {
        self.0.extend(numbers.iter().map(|&(name, number)| (name.into(), Param::Number(number))));
        self
    }

    pub fn with(mut self, name: &'static str, value: Param) -> Self {
        self.set(name, value);
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Param)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    pub fn get(&self, name: &str) -> Option<&Param> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: impl Into<Cow<'static, str>>, value: Param) {
        let name = name.into();
        match self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(&name)) {
            Some((_, slot)) => *slot = value,
            None => self.0.push((name, value)),
        }
    }

    pub fn set_number(&mut self, name: &'static str, number: f64) {
        self.set(name, Param::Number(number));
    }

    pub fn number(&self, name: &str) -> Result<f64> {
        match self.get(name) {
            Some(&Param::Number(number)) => Ok(number),
            Some(&Param::Flag(flag)) => Ok(flag.into()),
            Some(_) => bail!("the parameter '{name}' must be a single number"),
            None => bail!("the parameter '{name}' is missing"),
        }
    }

    /// For a parameter that only some functions of a family have.
    pub fn number_or(&self, name: &str, default: f64) -> Result<f64> {
        if self.get(name).is_some() { self.number(name) } else { Ok(default) }
    }

    pub fn list(&self, name: &str) -> Result<&[f64]> {
        match self.get(name) {
            Some(Param::List(numbers)) => Ok(numbers),
            Some(Param::Number(number)) => Ok(std::slice::from_ref(number)),
            _ => bail!("the parameter '{name}' must be a row of numbers"),
        }
    }

    pub fn choice<T: Named>(&self, name: &str) -> Result<T> {
        match self.get(name) {
            Some(Param::Text(text)) => T::parse(text),
            _ => bail!("the parameter '{name}' must name a {}", T::KIND),
        }
    }
}

/// A family of functions that take parameters.
pub trait Tunable: Named {
    fn defaults(self) -> Params;
}

/// A choice of function, which may be none, with its parameters: `trainFcn` and `trainParam`, say.
#[derive(Clone, Debug, PartialEq)]
pub struct Method<F> {
    pub function: Option<F>,
    pub params: Params,
}

impl<F> Default for Method<F> {
    fn default() -> Self {
        Self { function: None, params: Params::default() }
    }
}

impl<F: Tunable> From<F> for Method<F> {
    fn from(function: F) -> Self {
        Self { function: Some(function), params: function.defaults() }
    }
}

impl<F: Tunable> Method<F> {
    /// The function's name, or an empty one.
    pub fn name(&self) -> &'static str {
        self.function.map_or("", F::name)
    }

    pub fn with(mut self, name: &'static str, number: f64) -> Self {
        self.params.set_number(name, number);
        self
    }
}
