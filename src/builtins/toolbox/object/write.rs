//! Setting each property, with its side effects. After an error the network may be half changed.

use super::super::convert::{
    to_count, to_counts, to_delays, to_list, to_named, to_optional, to_params, to_ranges, to_text,
};
use super::super::signals::Signals;
use super::{Collection, NetworkObject, Part};
use crate::diag::Result;
use crate::nn::{Feedback, Layer, Method, Network, Params, Port, ProcessFn, Topology, Tunable, Weight};
use crate::value::Value;
use crate::{bail, error};

/// Properties that change nothing here, and are kept for the script to read back.
pub(super) const NOTES: [&str; 9] = [
    "userdata",
    "sampleTime",
    "plotFcns",
    "plotParams",
    "efficiency",
    "initParam",
    "netInputParam",
    "transferParam",
    "weightParam",
];

/// A function with its default parameters, or none.
pub(super) fn to_method<F: Tunable>(value: &Value) -> Result<Method<F>> {
    Ok(to_optional::<F>(value)?.map(Method::from).unwrap_or_default())
}

fn read_only<T>() -> Result<T> {
    Err(error!("it is read-only, and follows from the other properties"))
}

impl NetworkObject {
    pub(super) fn params_mut(&mut self, part: Part, name: &str) -> Option<&mut Params> {
        match (part, name) {
            (Part::Whole, "trainParam") => Some(&mut self.network.train.params),
            (Part::Whole, "adaptParam") => Some(&mut self.network.adapt.params),
            (Part::Whole, "performParam") => Some(&mut self.network.perform.params),
            (Part::Whole, "divideParam") => Some(&mut self.network.divide.params),
            (Part::Weight(layer, source), "learnParam") => {
                Some(&mut self.network.layers[layer].connect(source).rule.params)
            }
            _ => None,
        }
    }

    /// Sets a property of the network itself, by its proper spelling.
    pub fn set_whole(&mut self, name: &'static str, value: &Value) -> Result<()> {
        self.set_property(Part::Whole, name, value)
    }

    pub(super) fn set_property(&mut self, part: Part, name: &'static str, value: &Value) -> Result<()> {
        if NOTES.contains(&name) {
            self.notes.insert((part, name), value.clone());
            return Ok(());
        }
        if let Some(params) = self.params_mut(part, name) {
            *params = to_params(value, params.clone())?;
            return Ok(());
        }
        let network = &mut self.network;
        match part {
            Part::Whole => match Collection::named(name) {
                Some(_) if name == "targets" => {}
                Some(collection) => self.set_collection(collection, value)?,
                None => set_network(network, name, value)?,
            },
            Part::Input(input) => set_port(&mut network.inputs[input], name, value)?,
            Part::Layer(layer) => set_layer(&mut network.layers[layer], name, value)?,
            Part::Output(layer) if name == "feedbackMode" => set_feedback(network, layer, &to_text(value)?)?,
            Part::Output(layer) => {
                let layer = &mut network.layers[layer];
                let size = layer.size();
                let Some(port) = &mut layer.output else { return Ok(()) };
                set_port(port, name, value)?;
                if port.processed_size() != size {
                    layer.dimensions = vec![port.processed_size()];
                }
            }
            Part::Weight(layer, source) | Part::Values(layer, source) => {
                set_weight(network.layers[layer].connect(source), name, value)?
            }
        }
        self.network.resize()
    }
}

fn set_network(network: &mut Network, name: &str, value: &Value) -> Result<()> {
    match name {
        "targetConnect" | "numTargets" => {}
        "name" => network.name = to_text(value)?,
        "numInputs" => network.set_counts(to_count(value, 0)?, network.layers.len())?,
        "numLayers" => network.set_counts(network.inputs.len(), to_count(value, 0)?)?,
        "adaptFcn" => network.adapt = to_method(value)?,
        "derivFcn" | "gradientFcn" => network.derivative = to_named(value)?,
        "divideFcn" => network.divide = to_method(value)?,
        "divideMode" => network.divide_mode = to_named(value)?,
        "initFcn" if matches!(&*to_text(value)?, "initlay" | "") => {}
        "initFcn" => bail!("the only one for a whole network is 'initlay'; each layer and weight has its own initFcn"),
        "performFcn" => network.perform = to_method(value)?,
        "trainFcn" => network.train = to_method(value)?,
        _ => connect(network, Collection::connected_by(name).map_or_else(read_only, Ok)?, value)?,
    }
    Ok(())
}

fn connect(network: &mut Network, collection: Collection, value: &Value) -> Result<()> {
    let (flags, shape) = (value.logical()?, collection.shape(network));
    if flags.len() != shape.count() || (!shape.is_vector() && !flags.is_empty() && *flags.shape() != shape) {
        return Err(value.mismatch(&format!("a {shape} matrix of zeros and ones")));
    }
    for (position, &connected) in flags.iter().enumerate() {
        match (collection.slot(network, position), connected) {
            (Part::Output(layer), true) => _ = network.layers[layer].output.get_or_insert_with(|| Port::new("Output")),
            (Part::Output(layer), false) => network.layers[layer].output = None,
            (Part::Weight(layer, source), true) => _ = network.layers[layer].connect(source),
            (Part::Weight(layer, source), false) => network.layers[layer].disconnect(source),
            _ => {}
        }
    }
    Ok(())
}

fn set_layer(layer: &mut Layer, name: &str, value: &Value) -> Result<()> {
    match name {
        "name" => layer.name = to_text(value)?,
        "size" => layer.dimensions = vec![to_count(value, 0)?],
        "dimensions" if value.is_empty() => layer.dimensions = vec![0],
        "dimensions" => layer.dimensions = to_counts(value, 0)?,
        "distanceFcn" => {
            layer.distance = to_optional(value)?;
            layer.topology = layer.topology.or(layer.distance.map(|_| Topology::Hex));
        }
        "initFcn" => layer.init = to_optional(value)?.unwrap_or(crate::nn::LayerInit::ByWeight),
        "netInputFcn" => layer.net_input = to_named(value)?,
        "topologyFcn" => layer.topology = to_optional(value)?,
        "transferFcn" => layer.transfer = to_named(value)?,
        _ => return read_only(),
    }
    Ok(())
}

fn set_weight(weight: &mut Weight, name: &str, value: &Value) -> Result<()> {
    match name {
        "delays" => weight.delays = to_delays(value)?,
        "initFcn" => weight.init = to_optional(value)?,
        "learn" => weight.learns = value.is_true()?,
        "learnFcn" => weight.rule = to_method(value)?,
        "weightFcn" => weight.function = to_named(value)?,
        _ => return read_only(),
    }
    Ok(())
}

fn set_port(port: &mut Port, name: &str, value: &Value) -> Result<()> {
    match name {
        "name" => port.name = to_text(value)?,
        "size" if to_count(value, 0)? == port.size() => {}
        "size" => port.set_size(to_count(value, 0)?)?,
        "range" => port.set_range(&to_ranges(value)?)?,
        "exampleInput" | "exampleOutput" => port.fit(&Signals::new(value)?.series())?,
        "feedbackDelay" => port.lead = to_delays(value)?.first().copied().unwrap_or(0),
        "processFcns" => port.set_processing(to_list::<ProcessFn>(value)?.into_iter().map(Method::from))?,
        "processParams" => {
            // With one function, scripts also write the struct without its cell.
            let given = value.cell().map_or(std::slice::from_ref(value), |items| items.data());
            if given.len() != port.processing.len() {
                bail!("it needs a struct for each of the {} processing functions", port.processing.len());
            }
            let methods = port.processing.iter().zip(given).map(|(step, given)| {
                Ok(Method { function: step.method.function, params: to_params(given, step.method.params.clone())? })
            });
            port.set_processing(methods.collect::<Result<Vec<_>>>()?)?;
        }
        _ => return read_only(),
    }
    Ok(())
}

fn set_feedback(network: &mut Network, layer: usize, mode: &str) -> Result<()> {
    match mode {
        "open" => network.open_loop(layer),
        "closed" => network.close_loop(layer),
        "none" | "" => {
            network.layers[layer].output.iter_mut().for_each(|port| port.feedback = Feedback::None);
            Ok(())
        }
        _ => bail!("the mode must be 'open', 'closed' or 'none', not '{mode}'"),
    }
}
