//! Probability distributions: random draws, densities, and cumulative probabilities with their inverses.

use crate::diag::Result;
use crate::interp::Call;
use crate::numeric::{self, Random};
use crate::value::{self, Array, Object, Shape, Struct, Subscript, Value, ops};
use crate::{bail, builtins};
use statrs::distribution::{ChiSquared, Continuous, ContinuousCDF, Exp, FisherSnedecor, Normal, StudentsT, Uniform};

builtins! {
    /// Random numbers: normal, uniform, uniform on the whole numbers 1 to n, exponential, binomial or Poisson.
    /// Sizes may follow the parameters.
    ///
    /// >> disp(unidrnd(10, 1, 3))
    /// 9 10 2
    "R = normrnd(mu, sigma, ...)" | "R = unifrnd(low, high, ...)" | "R = unidrnd(n, ...)" | "R = exprnd(mu, ...)"
    | "R = binornd(n, p, ...)" | "R = poissrnd(lambda, ...)"
        | "R = lognrnd(mu, sigma, ...)" | "R = gamrnd(a, b, ...)" | "R = betarnd(a, b, ...)" | "R = chi2rnd(v, ...)" | "R = trnd(v, ...)" => |call| draw(call, Family::by_prefix(call.name));

    /// Random numbers from a distribution that is named, with its parameters, or made by `makedist`. Sizes may follow.
    ///
    /// >> disp(random('Uniform', 0, 10))
    /// 8.1472
    "R = random(name, a, ...)" | "R = random(distribution, ...)" => |call| {
        let made = call.args[0].as_object::<Distribution>().cloned();
        let family = made.as_ref().map_or_else(|| Family::named(call), |made| Ok(made.family))?;
        call.args = made.iter().flat_map(|made| made.parameters.iter().map(|&x| x.into())).chain(call.rest(1).iter().cloned()).collect();
        draw(call, family)
    };

    /// A distribution for `random`, with its parameters by name.
    ///
    /// >> d = makedist('Normal', 'mu', 5, 'sigma', 0); disp(random(d))
    /// 5
    "distribution = makedist(name, ...)" => |call| {
        let family = Family::named(call)?;
        let by_position = call.len() > 1 && call.text_at(1).is_none();
        let given = call.options(if by_position { call.len() } else { 1 }, &family.parameters.iter().map(|(name, _)| *name).collect::<Vec<_>>())?;
        let read = |(at, &(name, default)): (usize, &(&str, f64))| if by_position { call.scalar_or(at + 1, default) } else { given.scalar(name, default) };
        Ok(Value::object(Distribution { family, parameters: family.parameters.iter().enumerate().map(read).collect::<Result<_>>()? }))
    };

    /// Rows drawn from a normal distribution with a mean row and a covariance matrix.
    ///
    /// >> disp(size(mvnrnd([0 0], [2 1; 1 2], 5)))
    /// 5 2
    "R = mvnrnd(mu, sigma)" | "R = mvnrnd(mu, sigma, n)" => |call| {
        let (mut centre, covariance) = ((*call.matrix(0)?).clone(), call.matrix(1)?);
        if centre.cols() == 1 && covariance.cols() > 1 {
            centre = centre.transposed()?;
        }
        let side = centre.cols();
        let factor = factor_of(&covariance, side).or_else(|error| singular_factor(&covariance, side).ok_or(error))?;
        let rows = if call.len() > 2 { call.count(2)? } else { centre.rows() };
        let noise = Array::from_fn(rows, side, |_, _| call.interp.random.normal())?;
        let shaped = ops::multiply(noise.into(), false, crate::builtins::math::value_of(factor), false)?;
        Ok(ops::broadcast_real(shaped.real()?, centre.into(), |x, mu| x + mu)?.into())
    };

    /// The density, the cumulative probability and its inverse, for the normal, uniform, exponential,
    /// Student's t, chi-squared and F distributions.
    ///
    /// >> disp([normcdf(0) tinv(0.975, 10)])
    /// 0.5000 2.2281
    "y = normpdf(x, ...)" | "p = normcdf(x, ...)" | "x = norminv(p, ...)" | "y = unifpdf(x, ...)" | "p = unifcdf(x, ...)"
    | "y = exppdf(x, ...)" | "p = expcdf(x, ...)" | "y = tpdf(x, v)" | "p = tcdf(x, v)" | "x = tinv(p, v)" | "y = chi2pdf(x, v)"
    | "p = chi2cdf(x, v)" | "x = chi2inv(p, v)" | "y = fpdf(x, v1, v2)" | "p = fcdf(x, v1, v2)" | "x = finv(p, v1, v2)" => evaluate;

    /// The chance of exactly x successes in n trials, or of x events where lambda are expected.
    ///
    /// >> disp(binopdf(1, 2, 0.5))
    /// 0.5000
    "y = binopdf(x, n, p)" | "y = poisspdf(x, lambda)" => |call| {
        let pairs = ops::broadcast(&*call.real(1)?, &*call.real(call.len() - 1)?, |&a, &b| value::Complex64::new(a, b))?;
        let (log_factorial, log_power) = (|n: f64| libm::lgamma(n + 1.0), |base: f64, n: f64| if n == 0.0 { 0.0 } else { n * base.ln() });
        ops::broadcast(&*call.real(0)?, &pairs, |&x, &value::Complex64 { re: n, im: p }| match call.name {
            _ if x < 0.0 || x.fract() > 0.0 => 0.0,
            "poisspdf" => (log_power(p, x) - p - log_factorial(x)).exp(),
            _ if x > n => 0.0,
            _ => (log_factorial(n) - log_factorial(x) - log_factorial(n - x) + log_power(p, x) + log_power(1.0 - p, n - x)).exp(),
        }).map(Value::from)
    };

    /// The density of a multivariate normal distribution at each row of X.
    ///
    /// >> disp(mvnpdf([0 0], [0 0], eye(2)))
    /// 0.1592
    "y = mvnpdf(X)" | "y = mvnpdf(X, mu, sigma)" => |call| {
        // With a covariance of several dimensions, a column can only be one point.
        if call.given(2).is_some_and(|sigma| sigma.cols() > 1) {
            for column in call.args[..2].iter_mut().filter(|given| given.shape().is_column()) {
                *column = column.real()?.transposed()?.into();
            }
        }
        let centre = call.given(1).cloned().unwrap_or(0.0.into()).real()?;
        let offsets = ops::broadcast_real(call.matrix(0)?, centre, |x, mu| x - mu)?.transposed()?;
        let side = offsets.rows();
        let given = call.given(2).map_or_else(|| Array::from_fn(1, side, |_, _| 1.0).map(Into::into), |_| call.matrix(2))?;
        let covariance = if given.shape().is_row() { Array::from_fn(given.len(), given.len(), |row, col| if row == col { given[row] } else { 0.0 })?.into() } else { given };
        let factor = factor_of(&covariance, side)?;
        let scale = factor.diagonal().product() * std::f64::consts::TAU.powf(side as f64 / 2.0);
        let whitened = ops::solve(&crate::builtins::math::value_of(factor.transpose()), &offsets.into(), &mut None)?.real()?;
        Ok(whitened.reduce(0, |z| (-numeric::vector::dot(z, z) / 2.0).exp() / scale)?.transposed()?.into())
    };

    /// Adds white noise at a signal-to-noise ratio in decibels. The signal's power is 1, unless it is 'measured'.
    ///
    /// >> disp(round(10 * std(awgn(zeros(1, 10000), 20))))
    /// 1
    "y = awgn(x, snr)" | "y = awgn(x, snr, 'measured')" => |call| {
        let x = call.real(0)?;
        let power = if call.len() > 2 { call.choice(2, &["measured"]).map(|_| numeric::vector::dot(&x, &x) / x.len() as f64)? } else { 1.0 };
        let deviation = (power / 10f64.powf(call.scalar(1)? / 10.0)).sqrt();
        Ok(x.map(|x| x + deviation * call.interp.random.normal()).into())
    };
}

#[derive(Clone, Copy, Debug)]
struct Family {
    name: &'static str,
    prefix: &'static str,
    /// With their defaults.
    parameters: &'static [(&'static str, f64)],
    draw: fn(&mut Random, f64, f64) -> f64,
}

const FAMILIES: [Family; 11] = [
    Family {
        name: "Normal",
        prefix: "norm",
        parameters: &[("mu", 0.0), ("sigma", 1.0)],
        draw: |random, mu, sigma| if sigma < 0.0 { f64::NAN } else { mu + sigma * random.normal() },
    },
    Family {
        name: "Uniform",
        prefix: "unif",
        parameters: &[("Lower", 0.0), ("Upper", 1.0)],
        draw: |random, low, high| low + (high - low) * random.uniform(),
    },
    Family {
        name: "Discrete Uniform",
        prefix: "unid",
        parameters: &[("N", 1.0)],
        draw: |random, n, _| (n * random.uniform()).ceil(),
    },
    Family {
        name: "Exponential",
        prefix: "exp",
        parameters: &[("mu", 1.0)],
        draw: |random, mu, _| -mu * random.uniform().ln(),
    },
    Family {
        name: "Binomial",
        prefix: "bino",
        parameters: &[("N", 1.0), ("p", 0.5)],
        draw: |random, n, p| {
            if n <= MOST_TRIALS {
                (0..n as u32).filter(|_| random.uniform() < p).count() as f64
            } else {
                nearly_normal(random, n * p, 1.0 - p)
            }
        },
    },
    Family {
        name: "Poisson",
        prefix: "poiss",
        parameters: &[("lambda", 1.0)],
        draw: |random, lambda, _| {
            let arrivals = std::iter::repeat_with(|| -random.uniform().ln()).scan(0.0, |time, wait| {
                *time += wait;
                Some(*time)
            });
            if lambda <= MOST_TRIALS {
                arrivals.take_while(|&time| time < lambda).count() as f64
            } else {
                nearly_normal(random, lambda, 1.0)
            }
        },
    },
    Family {
        name: "Lognormal",
        prefix: "logn",
        parameters: &[("mu", 0.0), ("sigma", 1.0)],
        draw: |random, mu, sigma| (mu + sigma * random.normal()).exp(),
    },
    Family {
        name: "Gamma",
        prefix: "gam",
        parameters: &[("a", 1.0), ("b", 1.0)],
        draw: |random, a, b| b * gamma(random, a),
    },
    Family {
        name: "Beta",
        prefix: "beta",
        parameters: &[("a", 1.0), ("b", 1.0)],
        draw: |random, a, b| (1.0 + gamma(random, b) / gamma(random, a)).recip(),
    },
    Family {
        name: "Chisquare",
        prefix: "chi2",
        parameters: &[("nu", 1.0)],
        draw: |random, nu, _| 2.0 * gamma(random, nu / 2.0),
    },
    Family {
        name: "T",
        prefix: "t",
        parameters: &[("nu", 1.0)],
        draw: |random, nu, _| random.normal() / (2.0 * gamma(random, nu / 2.0) / nu).sqrt(),
    },
];

/// A gamma variate of scale 1, by the method of Marsaglia and Tsang (2000).
fn gamma(random: &mut Random, shape: f64) -> f64 {
    if !(shape > 0.0 && shape.is_finite()) {
        return f64::NAN;
    }
    if shape < 1.0 {
        return gamma(random, shape + 1.0) * random.uniform().powf(shape.recip());
    }
    let d = shape - 1.0 / 3.0;
    loop {
        let x = random.normal();
        let v = (1.0 + x / (9.0 * d).sqrt()).powi(3);
        if v > 0.0 && random.uniform().ln() < x * x / 2.0 + d * (1.0 - v + v.ln()) {
            return d * v;
        }
    }
}

/// Beyond this, a count is drawn from the normal distribution that it has come to resemble.
const MOST_TRIALS: f64 = 1e5;

fn nearly_normal(random: &mut Random, mean: f64, variance_ratio: f64) -> f64 {
    (mean + (mean * variance_ratio).sqrt() * random.normal()).round()
}

impl Family {
    fn by_prefix(name: &str) -> Family {
        FAMILIES.into_iter().find(|family| name.starts_with(family.prefix)).unwrap_or(FAMILIES[0])
    }

    fn named(call: &Call) -> Result<Family> {
        let names: Vec<_> = FAMILIES.iter().flat_map(|family| [family.name, family.prefix]).collect();
        let chosen = call.choice(0, &names)?;
        Ok(FAMILIES.into_iter().find(|family| family.name == chosen).unwrap_or(Family::by_prefix(chosen)))
    }
}

fn draw(call: &mut Call, family: Family) -> Result<Value> {
    let count = family.parameters.len();
    let pairs = ops::broadcast(&*call.real(0)?, &*call.real(count - 1)?, |&a, &b| value::Complex64::new(a, b))?;
    let shape = if call.len() > count { call.size(count)? } else { pairs.shape().clone() };
    if pairs.len() != 1 && *pairs.shape() != shape {
        bail!("the parameters are {}, but the size asked for is {shape}", pairs.shape());
    }
    let drawn =
        pairs.iter().cycle().take(shape.count()).map(|pair| (family.draw)(&mut call.interp.random, pair.re, pair.im));
    Ok(Array::collect(shape, drawn)?.into())
}

fn evaluate(call: &mut Call) -> Result<Value> {
    fn at<D: Continuous<f64, f64> + ContinuousCDF<f64, f64>, E>(distribution: Result<D, E>, what: &str, x: f64) -> f64 {
        match (distribution, what) {
            _ if x.is_nan() => f64::NAN,
            (Ok(distribution), "pdf") => distribution.pdf(x),
            (Ok(distribution), "cdf") => distribution.cdf(x),
            (Ok(distribution), _) if x == 0.0 || x == 1.0 => {
                if x == 0.0 {
                    distribution.min()
                } else {
                    distribution.max()
                }
            }
            (Ok(distribution), _) if (0.0..1.0).contains(&x) => distribution.inverse_cdf(x),
            _ => f64::NAN,
        }
    }
    if call.len() > 3 {
        bail!("too many input arguments for `{}`", call.name);
    }
    let (family, what) = call.name.split_at(call.name.len() - 3);
    let parameter =
        |at: usize, default: f64| call.given(at).map_or(Ok(Array::scalar(default).into()), |_| call.real(at));
    let (first, second) = (parameter(1, if family == "exp" { 1.0 } else { 0.0 })?, parameter(2, 1.0)?);
    let pairs = ops::broadcast(&first, &second, |&a, &b| value::Complex64::new(a, b))?;
    let results = ops::broadcast(&*call.real(0)?, &pairs, |&x, &value::Complex64 { re: a, im: b }| match family {
        "norm" => at(Normal::new(a, b), what, x),
        "unif" => at(Uniform::new(a, b), what, x),
        "exp" => at(Exp::new(a.recip()), what, x),
        _ if !(1e-3..=1e9).contains(&a) || !(1e-3..=1e9).contains(&b) => f64::NAN,
        "t" => at(StudentsT::new(0.0, 1.0, a), what, x),
        "chi2" => at(ChiSquared::new(a), what, x),
        _ => at(FisherSnedecor::new(a, b), what, x),
    });
    results.map(Value::from)
}

#[derive(Clone, Debug)]
struct Distribution {
    family: Family,
    parameters: Vec<f64>,
}

impl Object for Distribution {
    fn class_name(&self) -> &str {
        "ProbabilityDistribution"
    }

    fn get(&self, path: &[Subscript]) -> Result<(Value, usize)> {
        value::read_step(&self.to_struct().into(), path)
    }

    fn set(&mut self, path: &[Subscript], new: Value) -> Result<()> {
        let is_named = |(name, _): &(&str, f64)| matches!(path, [Subscript::Field(field)] if **field == **name);
        let Some(at) = self.family.parameters.iter().position(is_named) else {
            bail!("only a distribution's parameters can be set")
        };
        new.scalar().map(|number| self.parameters[at] = number)
    }

    fn duplicate(&self) -> Box<dyn Object> {
        Box::new(self.clone())
    }

    fn display(&self) -> String {
        let lines = self
            .family
            .parameters
            .iter()
            .zip(&self.parameters)
            .map(|((name, _), value)| format!("    {name:>6} = {value}\n"));
        format!("  {} distribution\n{}", self.family.name, lines.collect::<String>())
    }

    fn to_struct(&self) -> Struct {
        let parameters =
            self.family.parameters.iter().zip(&self.parameters).map(|(&(name, _), &value)| (name, value.into()));
        parameters.chain([("DistributionName", self.family.name.into())]).collect()
    }
}

/// A matrix R with R'R equal to a covariance that has no spread in some directions.
fn singular_factor(covariance: &Array<f64>, side: usize) -> Option<numeric::Matrix> {
    let is_square = *covariance.shape() == Shape::matrix(side, side);
    let numeric::Eigen { values, vectors } = is_square.then(|| numeric::symmetric_eigen(covariance.view()).ok())??;
    let noise = 1e-12 * values.iter().copied().fold(0.0, f64::max);
    let spread = |variance: f64| if variance > noise { variance.sqrt() } else { 0.0 };
    let factor = || numeric::Matrix::from_fn(side, side, |row, col| spread(values[row]) * vectors[(col, row)]);
    values.iter().all(|&variance| variance >= -noise).then(factor)
}

fn factor_of(covariance: &Array<f64>, side: usize) -> Result<numeric::Matrix> {
    let factor = (*covariance.shape() == Shape::matrix(side, side)).then(|| numeric::cholesky(covariance.view()).ok());
    factor.flatten().ok_or_else(|| crate::error!("the covariance must be a positive definite {side}x{side} matrix"))
}
