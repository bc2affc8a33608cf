//! `inputParser`: sorts the arguments of a user's function into required, optional and named ones.

use crate::diag::Result;
use crate::interp::{Call, Interp};
use crate::value::{self, Array, Object, Struct, Subscript, Text, Value};
use crate::{bail, builtins, error};
use smallvec::smallvec;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

const METHODS: [&str; 5] = ["addRequired", "addOptional", "addParameter", "addParamValue", "parse"];
const SWITCHES: [(&str, bool); 4] =
    [("CaseSensitive", false), ("KeepUnmatched", false), ("PartialMatching", true), ("StructExpand", true)];

builtins! {
    /// A parser for a function's arguments. Copies share its content, and `p.parse(...)` means `parse(p, ...)`.
    ///
    /// Its settings are FunctionName, CaseSensitive, KeepUnmatched, PartialMatching and StructExpand.
    ///
    /// >> p = inputParser; p.addParameter('rate', 0.1); p.parse('Rate', 2); disp(p.Results.rate)
    /// 2
    "p = inputParser" => |_| Ok(Value::object(Parser::new()));

    /// Tells an `inputParser` of an input. The check is a function that gives false, or fails, on a bad value.
    ///
    /// >> p = inputParser; addRequired(p, 'x', @isnumeric); addOptional(p, 'n', 3); parse(p, 1); disp(p.Results.n)
    /// 3
    "addRequired(p, name)" | "addRequired(p, name, check)" | "addOptional(p, name, default)" | "addOptional(p, name, default, check)"
    | "addParameter(p, name, default)" | "addParameter(p, name, default, check)"
    | "addParamValue(p, name, default)" | "addParamValue(p, name, default, check)" => add;

    /// Reads arguments by an `inputParser`, and fills its Results, UsingDefaults and Unmatched.
    ///
    /// >> p = inputParser; addParameter(p, 'goal', 0); parse(p); disp(p.UsingDefaults{1})
    /// goal
    "parse(p, ...)" => |call| {
        let parser = Parser::argument(call)?;
        // A check may use the parser, so it must not be borrowed meanwhile.
        let mut scheme = parser.0.borrow().clone();
        scheme.parse(call.interp, &call.args[1..])?;
        parser.0.replace(scheme);
        Ok(Value::Unset)
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Required,
    Optional,
    Named,
}

#[derive(Clone, Debug)]
struct Input {
    name: Text,
    kind: Kind,
    default: Value,
    check: Option<Value>,
}

#[derive(Clone, Debug)]
struct Scheme {
    inputs: Vec<Input>,
    properties: Struct,
}

#[derive(Clone, Debug)]
struct Parser(Rc<RefCell<Scheme>>);

impl Parser {
    fn new() -> Self {
        let mut properties = Struct::from_iter([("FunctionName", Value::from(""))]);
        SWITCHES.into_iter().for_each(|(name, is_on)| properties.set(name, is_on.into()));
        ["Parameters", "UsingDefaults"].into_iter().for_each(|name| properties.set(name, names_value([])));
        ["Results", "Unmatched"].into_iter().for_each(|name| properties.set(name, Struct::default().into()));
        Self(Rc::new(RefCell::new(Scheme { inputs: Vec::new(), properties })))
    }

    fn argument(call: &Call) -> Result<Self> {
        call.arg(0)?.as_object::<Self>().cloned().ok_or_else(|| call.expected(0, "an inputParser"))
    }
}

/// In alphabetical order.
fn names_value<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Value {
    let mut names: Vec<&str> = inputs.into_iter().map(|input| &*input.name).collect();
    names.sort_unstable();
    Array::row(names.into_iter().map(Value::from).collect()).into()
}

fn add(call: &mut Call) -> Result<Value> {
    let (parser, name) = (Parser::argument(call)?, call.text(1)?);
    let (kind, default, check_at) = match call.name {
        "addRequired" => (Kind::Required, Value::empty(), 2),
        "addOptional" => (Kind::Optional, call.take(2)?, 3),
        _ => (Kind::Named, call.take(2)?, 3),
    };
    let check = call.given(check_at).cloned();
    if check.as_ref().is_some_and(|check| !matches!(check, Value::Function(_))) {
        return Err(call.expected(check_at, "a function handle"));
    }
    let scheme = &mut *parser.0.borrow_mut();
    if !crate::syntax::is_name(&name) || scheme.inputs.iter().any(|input| *input.name == name) {
        return Err(call.expected(1, "a variable name that the parser does not have yet"));
    }
    scheme.inputs.push(Input { name: name.into(), kind, default, check });
    scheme.properties.set("Parameters", names_value(&scheme.inputs));
    Ok(Value::Unset)
}

impl Input {
    fn checked(&self, interp: &mut Interp, given: &Value) -> Result<Value> {
        let Some(check) = &self.check else { return Ok(given.clone()) };
        let reason = match interp.guarded(|interp| interp.call(check, smallvec![given.clone()], 0)) {
            Ok(verdict) if !verdict.is_set() || verdict.is_true()? => return Ok(given.clone()),
            Ok(_) => format!("It must satisfy the function: {}.", crate::display::brief(check)),
            Err(error) if error.is_catchable() => error.message.clone(),
            Err(error) => return Err(error),
        };
        Err(error!("The value of '{}' is invalid. {reason}", self.name)
            .identified("MATLAB:InputParser:ArgumentFailedValidation"))
    }
}

impl Scheme {
    fn is_on(&self, switch: &str) -> bool {
        matches!(self.properties.get(switch), Some(Value::Bool(true)))
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(move |input| input.kind == kind)
    }

    /// The input that a word names, or is the start of.
    fn named(&self, word: &str) -> Result<Option<&Input>> {
        let fold = |text: &str| if self.is_on("CaseSensitive") { text.to_owned() } else { text.to_lowercase() };
        let mut known = self.of_kind(Kind::Named).chain(self.of_kind(Kind::Optional));
        let exact = known.find(|input| fold(&input.name) == fold(word));
        if exact.is_some() || word.is_empty() || !self.is_on("PartialMatching") {
            return Ok(exact);
        }
        let mut alike = self.of_kind(Kind::Named).filter(|input| fold(&input.name).starts_with(&fold(word)));
        match (alike.next(), alike.next()) {
            (Some(first), Some(second)) => bail!("'{word}' could mean '{}' or '{}'", first.name, second.name),
            (only, _) => Ok(only),
        }
    }

    /// The struct that an argument is, if that stands for names and values.
    fn expanded<'a>(&self, argument: &'a Value) -> Option<&'a Struct> {
        argument.record().ok().filter(|record| record.len() == 1 && self.is_on("StructExpand")).map(|record| &**record)
    }

    fn pairs(&self, arguments: &[Value]) -> Result<Vec<(Text, Value)>> {
        let (mut pairs, mut arguments) = (Vec::new(), arguments.iter());
        while let Some(argument) = arguments.next() {
            if let Some(record) = self.expanded(argument) {
                pairs.extend(record.fields().map(|(name, values)| (name.clone(), values[0].clone())));
                continue;
            }
            let name = argument.text().ok_or_else(|| argument.mismatch("the name of a parameter"))?;
            let given = arguments.next().ok_or_else(|| error!("No value was given for '{name}'."))?;
            pairs.push((name.into(), given.clone()));
        }
        Ok(pairs)
    }

    fn parse(&mut self, interp: &mut Interp, mut arguments: &[Value]) -> Result<()> {
        let (mut results, mut unmatched) = (BTreeMap::new(), Struct::default());
        for input in self.of_kind(Kind::Required) {
            let Some(given) = arguments.split_off_first() else {
                return Err(
                    error!("Not enough input arguments: '{}' is missing.", input.name).identified("MATLAB:minrhs")
                );
            };
            results.insert(input.name.clone(), input.checked(interp, given)?);
        }
        for input in self.of_kind(Kind::Optional) {
            let Some((given, rest)) = arguments.split_first() else { break };
            // Text or a struct is the value of an optional input only if that has a check which it passes.
            let may_start_pairs = given.text().is_some() || self.expanded(given).is_some();
            let is_name = !rest.is_empty() && given.text().is_some_and(|word| matches!(self.named(&word), Ok(Some(_))));
            if is_name || (may_start_pairs && input.check.is_none()) {
                break;
            }
            match input.checked(interp, given) {
                Err(error) if may_start_pairs && error.is_catchable() => break,
                checked => results.insert(input.name.clone(), checked?),
            };
            arguments = rest;
        }
        for (word, given) in self.pairs(arguments)? {
            if let Some(input) = self.named(&word)? {
                results.insert(input.name.clone(), input.checked(interp, &given)?);
            } else if self.is_on("KeepUnmatched") && crate::syntax::is_name(&word) {
                unmatched.set(&word, given);
            } else {
                return Err(error!("'{word}' is not a recognized parameter.")
                    .identified("MATLAB:InputParser:UnmatchedParameter"));
            }
        }
        let absent: Vec<&Input> = self.inputs.iter().filter(|input| !results.contains_key(&input.name)).collect();
        results.extend(absent.iter().map(|input| (input.name.clone(), input.default.clone())));
        self.properties.set("UsingDefaults", names_value(absent));
        self.properties.set("Results", Struct::from_iter(results).into());
        self.properties.set("Unmatched", unmatched.into());
        Ok(())
    }
}

impl Object for Parser {
    fn class_name(&self) -> &str {
        "inputParser"
    }

    fn get(&self, path: &[Subscript]) -> Result<(Value, usize)> {
        value::read_step(&self.to_struct().into(), path)
    }

    fn set(&mut self, path: &[Subscript], new: Value) -> Result<()> {
        let (name, new) = match path {
            [Subscript::Field(name)] if SWITCHES.iter().any(|(switch, _)| *switch == &**name) => {
                (name, Value::Bool(new.is_true()?))
            }
            [Subscript::Field(name)] if &**name == "FunctionName" && new.text().is_some() => (name, new),
            _ => bail!(
                "an inputParser's settings are the text FunctionName, and {}",
                SWITCHES.map(|(name, _)| name).join(", ")
            ),
        };
        self.0.borrow_mut().properties.set(name, new);
        Ok(())
    }

    fn has_method(&self, name: &str) -> bool {
        METHODS.contains(&name)
    }

    fn duplicate(&self) -> Box<dyn Object> {
        Box::new(self.clone())
    }

    fn display(&self) -> String {
        let scheme = self.0.borrow();
        let names: Vec<&str> = scheme.inputs.iter().map(|input| &*input.name).collect();
        format!("  inputParser with the inputs: {}\n", names.join(", "))
    }

    fn to_struct(&self) -> Struct {
        self.0.borrow().properties.clone()
    }
}
