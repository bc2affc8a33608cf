//! Weight, distance, topology and initialisation functions, and a network's weights as one vector.

use super::convert::{as_series, matrix_value, optional, several, to_count, to_counts};
use super::object::NetworkObject;
use super::signals::Signals;
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::nn::{
    Distance, LayerInit, Named, Network, Source, Topology, WeightInit, Weighting, class_shares, class_weights,
    principal_grid,
};
use crate::numeric::filled;
use crate::syntax::ast::BinaryOp;
use crate::value::{Object, Subscript, Value, ops};

builtins! {
    /// Weight functions: `dotprod` is W*P, and `normprod` is that over the sum of each column of P.
    ///
    /// >> fprintf('%g %g\n', dotprod([1 2], [3; 1]), normprod([1 2], [3; 1]))
    /// 5 1.25
    "Z = dotprod(W, P)" | "Z = normprod(W, P)" => weighting;

    /// The distance from each row of W to each column of P, or between the columns of one matrix.
    ///
    /// `dist` is Euclidean and `negdist` its negative, `mandist` sums the differences, and `boxdist` takes the
    /// largest. `linkdist` counts the steps from neighbour to neighbour.
    ///
    /// >> fprintf('%g %g %g\n', dist([0 0], [3; 4]), mandist([0 0], [3; 4]), boxdist([0 0], [3; 4]))
    /// 5 7 4
    "Z = dist(W, P)" | "D = dist(positions)" | "Z = negdist(W, P)" | "Z = mandist(W, P)" | "D = mandist(positions)"
        | "Z = boxdist(W, P)" | "D = boxdist(positions)" | "D = linkdist(positions)" => |call| match call.len() {
        1 => Ok(matrix_value(Distance::parse(call.name)?.between(call.matrix(0)?.view())?)),
        _ => weighting(call),
    };

    /// Net input functions: the sum or the product, element by element, of the arguments or of a cell of them.
    ///
    /// >> fprintf('%d %d\n', netsum([1 2], [3 4]), netprod({[1 2], [3 4]}))
    /// 4 6
    /// 3 8
    "N = netsum(Z1, ...)" | "N = netprod(Z1, ...)" => |call| {
        let join = if call.name == "netsum" { BinaryOp::Add } else { BinaryOp::Multiply };
        let mut parts = call.arg(0)?.cell().map_or(call.rest(0), |parts| parts.data()).iter().cloned();
        let first = parts.next().unwrap_or_else(Value::empty);
        parts.try_fold(first, |total, part| ops::apply(join, total, part))
    };

    /// The positions of the neurons of a map, one a column: on a square, hexagonal, shaken or triangular grid.
    ///
    /// >> fprintf('%g %g, %g %g, %g %g, %g %g\n', gridtop(2, 2))
    /// 0 0, 1 0, 0 1, 1 1
    "pos = gridtop(d1, ...)" | "pos = hextop(d1, ...)" | "pos = randtop(d1, ...)" | "pos = tritop(d1, ...)" => topology;

    /// Random weights for S neurons with R inputs, or with the input ranges PR.
    ///
    /// `rands` is uniform from -1 to 1, and `randsmall` within 0.01 of zero. `randnr` has rows of length 1, and
    /// `randnc` columns.
    ///
    /// >> [W, b] = rands(3, 2); fprintf('%d %d %d\n', size(W), all(abs(b) < 1))
    /// 3 2 1
    "[W, b] = rands(S, R)" | "b = rands(S)" | "W = randsmall(S, R)" | "b = randsmall(S)" | "W = randnr(S, R)"
        | "W = randnc(S, R)" => initial;

    /// Fixed first weights: zeros, the middle of each input range, or the biases of a competitive layer.
    ///
    /// >> fprintf('%g %g\n', midpoint(1, [0 1; 2 6]))
    /// 0.5 4
    "W = initzero(S, PR)" | "b = initzero(S)" | "W = midpoint(S, PR)" | "b = initcon(S)"
        | "b = initcon(S, PR)" => initial;

    /// The second layer of an LVQ network: gives each class of the targets its share of S competing neurons.
    ///
    /// The second form is that of toolbox version 2, and gives both layers.
    ///
    /// >> fprintf('%d %d %d\n', initlvq(ind2vec([1 1 2]), 3)')
    /// 1 1 0
    /// 0 0 1
    "W = initlvq(T, S)" | "[W1, W2] = initlvq(P, S, T)" => |call| {
        if call.len() == 3 {
            return super::version2::competitive::initlvq(call);
        }
        call.given(0).ok_or_else(|| call.expected(0, "targets with a row for each class"))?;
        Ok(matrix_value(class_weights(&class_shares(&call.convert(0, Signals::new)?.series()), call.count(1)?)?))
    };

    /// First weights for a map: a grid along the principal directions of the samples.
    ///
    /// >> fprintf('%g %g %g\n', initsompc([2 3 8], gridtop(3)))
    /// 2 5 8
    "W = initsompc(P, positions)" => |call| {
        let positions = call.convert(1, super::convert::to_matrix)?;
        Ok(matrix_value(principal_grid(&call.convert(0, Signals::new)?.series(), &positions)?))
    };

    /// Draws one layer's weights afresh: by Nguyen and Widrow's method, or by each weight's own `initFcn`.
    ///
    /// >> net = initnw(newff([0 10], [5 1]), 1); fprintf('%.1f\n', abs(net.IW{1}(1)))
    /// 1.4
    "net = initnw(net, i)" | "net = initwb(net, i)" => |call| {
        let mut object = NetworkObject::argument(call, 0)?.clone();
        let layer = call.convert(1, |layer| to_count(layer, 1))? - 1;
        if layer >= object.network.layers.len() {
            return Err(call.expected(1, "the number of one of the network's layers"));
        }
        object.network.init_layer(layer, LayerInit::parse(call.name)?, &mut call.interp.random)?;
        Ok(Value::object(object))
    };

    /// All biases and weights as one column: layer by layer, the bias first. `getx` has all IW, then LW, then b.
    ///
    /// >> net = newlind([1 2], [5 7]); fprintf('%g %g\n', getwb(net))
    /// 3 2
    "wb = getwb(net)" | "x = getx(net)" => weight_vector;

    /// Sets all biases and weights from one vector, in the order of `getwb` or `getx`.
    ///
    /// >> net = setwb(newlin([0 1], 1), [3; 2]); fprintf('%g\n', net(10))
    /// 23
    "net = setwb(net, wb)" | "net = setx(net, x)" => |call| Ok(Value::object(with_vector(call)?));

    /// Takes a vector in the order of `getwb` apart into cells like `net.b`, `net.IW` and `net.LW`.
    ///
    /// >> [b, IW] = separatewb(newlin([0 1], 1), [3; 2]); fprintf('%g %g\n', b{1}, IW{1})
    /// 3 2
    "[b, IW, LW] = separatewb(net, wb)" => |call| {
        let object = with_vector(call)?;
        let cells = ["b", "IW", "LW"].map(|name| object.get(&[Subscript::Field(name.into())]).map(|(cell, _)| cell));
        several(cells.into_iter().collect::<Result<Vec<_>>>()?)
    };

    /// Joins cells like `net.b`, `net.IW` and `net.LW` into a vector in the order of `getwb`.
    ///
    /// >> fprintf('%g %g\n', formwb(newlin([0 1], 1), {3}, {2}, {[]}))
    /// 3 2
    "wb = formwb(net, b, IW, LW)" => |call| {
        let mut object = NetworkObject::argument(call, 0)?.clone();
        for (index, name) in (1..).zip(["b", "IW", "LW"]) {
            call.convert(index, |cell| object.set_whole(name, cell))?;
        }
        Ok(Value::column(object.network.weight_vector()))
    };
}

fn weighting(call: &mut Call) -> Result<Value> {
    Ok(matrix_value(Weighting::parse(call.name)?.of(call.matrix(0)?.view(), call.matrix(1)?.view())?))
}

fn initial(call: &mut Call) -> Result<Value> {
    let (init, neurons, bias) = (WeightInit::parse(call.name)?, call.count(0)?, vec![[1.0; 2]]);
    let ranges = optional(call, 1, bias.clone(), |inputs| match inputs.len() {
        _ if init == WeightInit::Conscience => Ok(bias.clone()),
        1 => filled(to_count(inputs, 0)?, [0.0; 2]),
        _ => Ok(as_series(&*inputs.real()?).ranges()),
    })?;
    let drawn = [ranges, bias]
        .into_iter()
        .take(call.outputs.max(1))
        .map(|ranges| init.draw(neurons, &ranges, &mut call.interp.random));
    Ok(Value::list(drawn.map(|values| values.map(matrix_value)).collect::<Result<_>>()?))
}

/// Each weight as its layer and source, in the order of `getwb`, or in the older one.
fn order(network: &Network, old: bool) -> Vec<(usize, Source)> {
    let by_layer = network
        .layers
        .iter()
        .enumerate()
        .flat_map(|(index, layer)| layer.weights.iter().map(move |weight| (index, weight.source)));
    let mut order: Vec<_> = by_layer.collect();
    if old {
        order.sort_by_key(|&(_, source)| (source == Source::Bias, matches!(source, Source::Layer(_))));
    }
    order
}

fn with_vector(call: &Call) -> Result<NetworkObject> {
    let (mut object, vector) = (NetworkObject::argument(call, 0)?.clone(), call.real(1)?);
    let (network, mut values) = (&mut object.network, vector.iter());
    if vector.len() != network.weight_count() {
        return Err(call.expected(1, &format!("{} numbers, one for each weight and bias", network.weight_count())));
    }
    for (layer, source) in order(network, call.name == "setx") {
        network.layers[layer]
            .connect(source)
            .values
            .iter_mut()
            .zip(&mut values)
            .for_each(|(slot, value)| *slot = *value);
    }
    Ok(object)
}

fn topology(call: &mut Call) -> Result<Value> {
    let dimensions =
        (0..call.len()).map(|index| call.convert(index, |sizes| to_counts(sizes, 1))).collect::<Result<Vec<_>>>()?;
    Ok(matrix_value(Topology::parse(call.name)?.positions(&dimensions.concat(), &mut call.interp.random)?))
}

fn weight_vector(call: &mut Call) -> Result<Value> {
    let network = &NetworkObject::argument(call, 0)?.network;
    let weights = order(network, call.name == "getx")
        .into_iter()
        .filter_map(|(layer, source)| network.layers[layer].weight(source));
    Ok(Value::column(weights.flat_map(|weight| &weight.values).copied().collect()))
}
