//! Measuring how long code takes.

use crate::value::{Array, Class, Value};
use crate::{builtins, error};
use std::sync::LazyLock;
use std::time::Instant;

builtins! {
    /// Starts a stopwatch, or gives a mark that `toc` measures from.
    ///
    /// >> tic; disp(toc < 60)
    /// 1
    "tic" | "mark = tic" => |call| {
        if call.outputs > 0 {
            return Ok(Value::of_class(Some(Class::UInt64), Array::scalar(seconds() * 1e6)));
        }
        call.interp.state::<Stopwatch>().0 = Some(seconds());
        Ok(Value::Unset)
    };

    /// Seconds since `tic`.
    ///
    /// >> mark = tic; disp(toc(mark) < 60)
    /// 1
    "seconds = toc" | "seconds = toc(mark)" => |call| {
        let start = if call.is_empty() { call.interp.state::<Stopwatch>().0 } else { Some(call.scalar(0)? / 1e6) };
        let elapsed = (seconds() - start.ok_or_else(|| error!("`toc` needs a `tic` before it"))?).max(0.0);
        if call.outputs > 0 {
            return Ok(elapsed.into());
        }
        call.interp.print(&format!("Elapsed time is {elapsed:.6} seconds.\n")).map(|()| Value::Unset)
    };

    /// The seconds of processor time used so far, on all cores.
    ///
    /// >> t = cputime; disp(cputime >= t)
    /// 1
    "seconds = cputime" => |_| {
        let used = cpu_time::ProcessTime::try_now().map_err(|cause| error!("cannot read the processor time: {cause}"))?;
        Ok(used.as_duration().as_secs_f64().into())
    };

    /// The median of the seconds that a function takes, over several calls.
    ///
    /// >> disp(timeit(@() sum(1:10)) < 1)
    /// 1
    "seconds = timeit(f)" | "seconds = timeit(f, outputs)" => |call| {
        let (function, outputs) = (call.take(0)?, if call.len() > 1 { call.count(1)?.min(64) } else { 0 });
        let (mut times, end) = (Vec::new(), seconds() + 0.2);
        while times.len() < 3 || (seconds() < end && times.len() < 1000) {
            call.interp.check_interrupt()?;
            let start = seconds();
            call.interp.call(&function, Default::default(), outputs)?;
            times.push(seconds() - start);
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2].into())
    };
}

#[derive(Default)]
struct Stopwatch(Option<f64>);

fn seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}
