//! Making radial basis networks.

use super::convert::{counts_value, several};
use super::signals::Signals;
use crate::builtins;
use crate::diag::Result;
use crate::display::general;
use crate::interp::Call;
use crate::nn::design::{self, Growth};
use crate::nn::{Data, Network};
use crate::value::{Struct, Value};

builtins! {
    /// A radial basis network, grown a neuron at a time until its mean squared error is below `goal` (0).
    ///
    /// A neuron gives 0.5 at the distance `spread` (1) from its centre. There are at most `MN` neurons, and a line is
    /// printed for every `DF` (50) of them.
    ///
    /// >> net = newrb(1:5, [1 3 2 5 4], 0.5); fprintf('%d\n', net.layers{1}.size < 5)
    /// NEWRB, neurons = 0, MSE = 2
    /// 1
    "[net, tr] = newrb(P, T)" | "[net, tr] = newrb(P, T, goal, spread, MN, DF)" => newrb;

    /// A radial basis network with a neuron on every sample, which passes through all the targets.
    ///
    /// >> net = newrbe([1 2 3], [2 4.1 5.9]); fprintf('%.4f\n', sim(net, 2))
    /// 4.1000
    "net = newrbe(P, T)" | "net = newrbe(P, T, spread)" => |call| designed(call, design::exact_radial, 1.0);

    /// A generalised regression network: the mean of the targets, weighted by the nearness of their samples.
    ///
    /// >> net = newgrnn([1 2 3], [2 4.1 5.9]); fprintf('%.4f\n', sim(net, 1.5))
    /// 3.3667
    "net = newgrnn(P, T)" | "net = newgrnn(P, T, spread)" => |call| designed(call, design::regression_radial, 1.0);

    /// A probabilistic network, which picks the class whose samples are nearest. The spread is 0.1 by default.
    ///
    /// >> net = newpnn([1 2 7 8], ind2vec([1 1 2 2]), 1); fprintf('%d\n', vec2ind(net(6)))
    /// 2
    "net = newpnn(P, T)" | "net = newpnn(P, T, spread)" => |call| designed(call, design::probabilistic, 0.1);
}

fn designed(call: &mut Call, design: fn(&Data, f64) -> Result<Network>, spread: f64) -> Result<Value> {
    let (inputs, targets) = (call.convert(0, Signals::new)?, call.convert(1, Signals::new)?);
    Ok(design(&Data::new(inputs.series(), Some(targets.series())), call.scalar_or(2, spread)?)?.into())
}

fn newrb(call: &mut Call) -> Result<Value> {
    let (inputs, targets) = (call.convert(0, Signals::new)?, call.convert(1, Signals::new)?);
    let most_neurons = call.scalar_or(4, f64::INFINITY)? as usize;
    let growth = Growth { goal: call.scalar_or(2, 0.0)?, spread: call.scalar_or(3, 1.0)?, most_neurons };
    let every = call.scalar_or(5, 50.0)?;
    let (network, record) =
        design::grow_radial(&Data::new(inputs.series(), Some(targets.series())), &growth, &mut |progress| {
            let neurons = progress.record.epoch();
            if every.is_finite() && neurons != 1 && (neurons == 0 || neurons as f64 % every == 0.0) {
                call.interp.print(&format!(
                    "NEWRB, neurons = {neurons}, MSE = {}\n",
                    general(progress.record.perf[neurons], 6)
                ))?;
            }
            call.interp.observe(progress)
        })?;
    let record: Struct =
        [("epoch", counts_value(0..=record.epoch())), ("perf", Value::row(record.perf))].into_iter().collect();
    several([network.into(), record.into()])
}
