//! The discrete Fourier transform.

use crate::builtins;
use crate::diag::Result;
use crate::value::{Array, Complex64, Value};

builtins! {
    /// The discrete Fourier transform of each column, padded or cut to n points; or its inverse.
    ///
    /// >> disp(abs(fft([1 1 1 1])))
    /// 4 0 0 0
    "Y = fft(X)" | "Y = fft(X, n, dim)" | "X = ifft(Y)" | "X = ifft(Y, n, dim, 'symmetric')" => |call| {
        let is_symmetric = call.name == "ifft" && !call.take_flag("nonsymmetric") && call.take_flag("symmetric");
        if call.len() > 3 {
            return Err(call.expected(3, "'symmetric'"));
        }
        let values = call.convert(0, Value::complex)?;
        let axis = call.axis(2)?.unwrap_or(values.shape().first_long_axis());
        let length = if call.given(1).is_some() { call.count(1)? } else { values.shape().extent(axis) };
        if !is_symmetric {
            return Ok(transform(&values, axis, length, call.name == "ifft")?.into());
        }
        // The second half is taken to mirror the first.
        let mirrored = values.map_lanes(axis, length, |lane, out| {
            let at = |at: usize| lane.get(at).copied().unwrap_or_default();
            out.iter_mut().enumerate().for_each(|(k, out)| *out = if 2 * k > length { at(length - k).conj() } else { at(k) });
        })?;
        Ok(transform(&mirrored, axis, length, true)?.map(|z| z.re).into())
    };

    /// The Fourier transform of a matrix along both dimensions, or its inverse.
    ///
    /// >> disp(fft2([1 1; 1 1]))
    /// 4 0
    /// 0 0
    "Y = fft2(X)" | "Y = fft2(X, m, n)" | "X = ifft2(Y)" | "X = ifft2(Y, m, n)" => |call| {
        let (values, inverse) = (call.convert(0, Value::complex)?, call.name == "ifft2");
        let size = if call.len() > 1 { call.size(1)? } else { values.shape().clone() };
        Ok(transform(&transform(&values, 0, size[0], inverse)?, 1, size[1], inverse)?.into())
    };

    /// The Fourier transform of an array along every dimension, padded or cut to a size; or its inverse.
    ///
    /// >> Y = fftn(ones(2, 2, 2)); disp(Y(1:3))
    /// 8 0 0
    "Y = fftn(X)" | "Y = fftn(X, size)" | "X = ifftn(Y)" | "X = ifftn(Y, size)" => |call| {
        let mut values = std::rc::Rc::unwrap_or_clone(call.convert(0, Value::complex)?);
        let size = if call.len() > 1 { call.size(1)? } else { values.shape().clone() };
        if call.len() > 1 && call.args[1].len() < values.shape().len() {
            return Err(call.expected(1, "a length for each dimension"));
        }
        for axis in 0..size.len().max(values.shape().len()) {
            values = transform(&values, axis, size.extent(axis), call.name == "ifftn")?;
        }
        Ok(values.into())
    };
}

fn transform(values: &Array<Complex64>, axis: usize, length: usize, inverse: bool) -> Result<Array<Complex64>> {
    // The plan and its scratch space are several times the size of a lane.
    crate::numeric::reserve::<[Complex64; 6]>(length)?;
    // Planning takes longer than the transform, and scripts repeat one length.
    thread_local!(static LAST: std::cell::Cell<Option<std::sync::Arc<dyn rustfft::Fft<f64>>>> = const { std::cell::Cell::new(None) });
    let direction = if inverse { rustfft::FftDirection::Inverse } else { rustfft::FftDirection::Forward };
    let last = LAST.take().filter(|plan| plan.len() == length && plan.fft_direction() == direction);
    let plan = last.unwrap_or_else(|| rustfft::FftPlanner::new().plan_fft(length, direction));
    LAST.set(Some(plan.clone()));
    let mut scratch = vec![Complex64::ZERO; plan.get_inplace_scratch_len()];
    values.map_lanes(axis, length, |lane, out| {
        out.iter_mut().enumerate().for_each(|(at, out)| *out = lane.get(at).copied().unwrap_or_default());
        let is_real = out.iter().all(|z| z.im == 0.0);
        let is_mirrored = (0..length).all(|at| out[at] == out[(length - at) % length].conj());
        plan.process_with_scratch(out, &mut scratch);
        // Rounding must not spoil the symmetry that makes the way back real.
        for at in 0..length {
            if is_real && 2 * at > length {
                out[at] = out[length - at].conj();
            } else if is_mirrored || (is_real && (at == 0 || 2 * at == length)) {
                out[at].im = 0.0;
            }
        }
        if inverse {
            out.iter_mut().for_each(|z| *z /= length as f64);
        }
    })
}
