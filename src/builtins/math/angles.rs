//! Angles in degrees, and polar and spherical coordinates.

use super::pairwise::pairwise;
use super::special::each;
use crate::builtins;
use crate::diag::Result;
use crate::value::{Complex64, Value, ops};

builtins! {
    /// Sine, cosine and tangent of degrees, and their inverses in degrees.
    ///
    /// >> disp([sind(180) cosd(60) atand(1)])
    /// 0 0.5000 45.0000
    "Y = sind(X)" | "Y = cosd(X)" | "Y = tand(X)" | "X = asind(Y)" | "X = acosd(Y)" | "X = atand(Y)" => |call| each(call, match call.name {
        "sind" => sine_of_degrees,
        "cosd" => |x| sine_of_degrees(x + 90.0),
        "tand" => |x| sine_of_degrees(x) / sine_of_degrees(x + 90.0),
        "asind" => |y| y.asin().to_degrees(),
        "acosd" => |y| y.acos().to_degrees(),
        _ => |y| y.atan().to_degrees(),
    });

    /// The secant, cosecant and cotangent of degrees, and the angle of a point in degrees.
    ///
    /// >> disp(atan2d(1, -1))
    /// 135
    "A = atan2d(Y, X)" | "Y = secd(X)" | "Y = cscd(X)" | "Y = cotd(X)" => |call| match call.name {
        "secd" => each(call, |x| sine_of_degrees(x + 90.0).recip()),
        "cscd" => each(call, |x| sine_of_degrees(x).recip()),
        "cotd" => each(call, |x| sine_of_degrees(x + 90.0) / sine_of_degrees(x)),
        _ => pairwise(call, |y, x| y.atan2(x).to_degrees()),
    };

    /// Converts between degrees and radians.
    ///
    /// >> disp(rad2deg(pi))
    /// 180
    "R = deg2rad(D)" | "D = rad2deg(R)" => |call| each(call, if call.name == "deg2rad" { f64::to_radians } else { f64::to_degrees });

    /// Converts between Cartesian and polar coordinates.
    ///
    /// >> [theta, r] = cart2pol(3, 4); disp(r)
    /// 5
    "[theta, r] = cart2pol(x, y)" | "[theta, r, z] = cart2pol(x, y, z)" | "[x, y] = pol2cart(theta, r)" | "[x, y, z] = pol2cart(theta, r, z)" => |call| {
        let (a, b) = (call.real(0)?, call.real(1)?);
        if call.given(2).is_some_and(|z| !z.is_numeric()) {
            return Err(call.expected(2, "numbers"));
        }
        let parts: [fn(&f64, &f64) -> f64; 2] = match call.name {
            "cart2pol" => [|x, y| y.atan2(*x), |x, y| x.hypot(*y)],
            _ => [|theta, r| r * theta.cos(), |theta, r| r * theta.sin()],
        };
        let plane = parts.into_iter().map(|part| ops::broadcast(&a, &b, part).map(Value::from));
        plane.chain(call.rest(2).iter().cloned().map(Ok)).collect::<Result<_>>().map(Value::list)
    };

    /// Between Cartesian coordinates and azimuth, elevation and radius.
    ///
    /// >> [az, el, r] = cart2sph(0, 3, 4); disp(r)
    /// 5
    "[az, el, r] = cart2sph(x, y, z)" | "[x, y, z] = sph2cart(az, el, r)" => |call| {
        let pairs = ops::broadcast(&*call.real(0)?, &*call.real(1)?, |&a, &b| Complex64::new(a, b))?;
        let (third, to_sphere) = (call.real(2)?, call.name == "cart2sph");
        let part = |nth: usize| ops::broadcast(&pairs, &third, |p, &c| match to_sphere {
            true => [p.arg(), c.atan2(p.norm()), p.norm().hypot(c)][nth],
            false => c * [p.im.cos() * p.re.cos(), p.im.cos() * p.re.sin(), p.im.sin()][nth],
        }).map(Value::from);
        (0..3).map(part).collect::<Result<_>>().map(Value::list)
    };
}

/// Exact at multiples of 90.
fn sine_of_degrees(degrees: f64) -> f64 {
    let turned = (degrees + 90.0).rem_euclid(360.0) - 90.0;
    if turned > 90.0 { 180.0 - turned } else { turned }.to_radians().sin()
}
