//! `RandStream`: generators of their own, one of which may stand in for the global one.

use crate::diag::Result;
use crate::interp::{Call, Interp};
use crate::numeric::Random;
use crate::value::{self, Object, Struct, Subscript, Value};
use crate::{bail, builtins};
use std::cell::RefCell;
use std::rc::Rc;

builtins! {
    /// A generator for `rand`, `randn`, `randi` and `randperm` to take as their first argument; `reset` rewinds it.
    /// `RandStream.getGlobalStream` gives the one in use, and `RandStream.setGlobalStream(s)` replaces it.
    ///
    /// >> s = RandStream('mt19937ar', 'Seed', 0); disp(rand(s, 1, 2))
    /// 0.8147 0.9058
    "s = RandStream" | "s = RandStream('mt19937ar', 'Seed', seed, ...)" => |call| {
        let action = call.args.first().and_then(Value::as_object::<Stream>).cloned();
        match action {
            None if call.is_empty() => Ok(Value::object(Stream::Package)),
            None => create(call, 0),
            Some(Stream::Create) => create(call, 1),
            Some(_) => install(call),
        }
    };
}

type Generator = Rc<RefCell<Random>>;

/// The stream whose state now lives in the interpreter's generator.
#[derive(Default)]
struct Installed(Option<Generator>);

#[derive(Clone, Debug)]
enum Stream {
    Package,
    Create,
    Install,
    Global,
    Own(Generator),
}

fn create(call: &Call, index: usize) -> Result<Value> {
    call.choice(index, &["mt19937ar", "twister"])?;
    let options = call.options(index + 1, &["Seed"])?;
    let random = options.get("Seed").map_or(Ok(Random::new(0)), super::random::seeded)?;
    Ok(Value::object(Stream::Own(Rc::new(RefCell::new(random)))))
}

fn install(call: &mut Call) -> Result<Value> {
    let new = match call.arg(1)?.as_object() {
        Some(Stream::Own(generator)) => generator.clone(),
        Some(Stream::Global) => return Ok(Value::object(Stream::Global)),
        _ => bail!("only a stream from RandStream(...) can become the global one"),
    };
    let old = call.interp.state::<Installed>().0.replace(new.clone()).unwrap_or_default();
    old.replace(call.interp.random.clone());
    call.interp.random = new.borrow().clone();
    Ok(if call.outputs > 0 { Value::object(Stream::Own(old)) } else { Value::Unset })
}

/// Exchanges the interpreter's generator with the stream's, unless they are the same.
fn exchange(interp: &mut Interp, stream: &Stream) {
    if let Stream::Own(own) = stream
        && !interp.state::<Installed>().0.as_ref().is_some_and(|installed| Rc::ptr_eq(installed, own))
    {
        std::mem::swap(&mut interp.random, &mut own.borrow_mut());
    }
}

/// Runs a function that draws numbers. A stream as the first argument is removed, and serves as the generator.
pub(super) fn drawing(call: &mut Call, draw: impl FnOnce(&mut Call) -> Result<Value>) -> Result<Value> {
    let Some(stream) = call.args.first().and_then(Value::as_object::<Stream>).cloned() else { return draw(call) };
    call.args.remove(0);
    exchange(call.interp, &stream);
    let drawn = draw(call);
    exchange(call.interp, &stream);
    drawn
}

/// `reset(s)` or `reset(s, seed)`, if the first argument is a stream.
pub fn reset_stream(call: &mut Call) -> Option<Result<Value>> {
    call.args.first()?.as_object::<Stream>()?;
    Some(drawing(call, |call| {
        call.interp.random =
            call.args.first().map_or(Ok(Random::new(call.interp.random.seed())), super::random::seeded)?;
        Ok(Value::Unset)
    }))
}

impl Object for Stream {
    fn class_name(&self) -> &str {
        "RandStream"
    }

    fn get(&self, path: &[Subscript]) -> Result<(Value, usize)> {
        let (Stream::Package, Subscript::Field(name)) = (self, &path[0]) else {
            return value::read_step(&self.to_struct().into(), path);
        };
        let has_parentheses = matches!(path.get(1), Some(Subscript::Paren(none)) if none.is_empty());
        Ok(match &**name {
            "getGlobalStream" | "getDefaultStream" => (Value::object(Stream::Global), 1 + usize::from(has_parentheses)),
            "setGlobalStream" | "setDefaultStream" => (Value::object(Stream::Install), 1),
            "create" => (Value::object(Stream::Create), 1),
            _ => bail!("`RandStream` has only `create`, `getGlobalStream` and `setGlobalStream`"),
        })
    }

    fn set(&mut self, _: &[Subscript], _: Value) -> Result<()> {
        bail!("a stream's properties cannot be set; rewind it with reset(s, seed)")
    }

    fn called_through(&self) -> Option<&'static str> {
        matches!(self, Stream::Create | Stream::Install).then_some("RandStream")
    }

    fn duplicate(&self) -> Box<dyn Object> {
        Box::new(self.clone())
    }

    fn display(&self) -> String {
        "  mt19937ar random stream\n".into()
    }

    fn to_struct(&self) -> Struct {
        let seed =
            if let Stream::Own(own) = self { Some(("Seed", f64::from(own.borrow().seed()).into())) } else { None };
        [("Type", Value::from("mt19937ar"))].into_iter().chain(seed).collect()
    }
}
