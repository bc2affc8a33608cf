//! The training functions by name, with their default parameters.

use crate::nn::named::named;
use crate::nn::{Named, Param, Params, Tunable};

named! {
    TrainFn "training function" {
        Gd = "traingd", Gdm = "traingdm", Gda = "traingda", Gdx = "traingdx", Rp = "trainrp", Cgf = "traincgf",
        Cgp = "traincgp", Cgb = "traincgb", Scg = "trainscg", Bfg = "trainbfg", Oss = "trainoss", Lm = "trainlm",
        Br = "trainbr", Batch = "trainb", BatchUnsupervised = "trainbu", Cyclic = "trainc", Random = "trainr",
        RandomUnsupervised = "trainru", Sequential = "trains", OldBatch = "trainwb", OldRandom = "trainwb1",
    }
}

named! {
    /// Two names for one behaviour: an update at each time step.
    AdaptFn "adaption function" { Sequential = "trains", ByWeight = "adaptwb" }
}

named! {
    SearchFn "line search function" {
        Backtracking = "srchbac", Charalambous = "srchcha", Golden = "srchgol", Brent = "srchbre", Hybrid = "srchhyb",
    }
}

impl TrainFn {
    /// Whether each weight changes by its own learning rule, not by an optimiser.
    pub fn uses_rules(self) -> bool {
        use TrainFn::*;
        matches!(
            self,
            Batch | BatchUnsupervised | Cyclic | Random | RandomUnsupervised | Sequential | OldBatch | OldRandom
        )
    }
}

impl Tunable for AdaptFn {
    fn defaults(self) -> Params {
        Params::of(&[("passes", 1.0)])
    }
}

impl Tunable for TrainFn {
    fn defaults(self) -> Params {
        use TrainFn::*;
        let common = Params::default()
            .with("showWindow", Param::Flag(true))
            .with("showCommandLine", Param::Flag(false))
            .and(&[("show", 25.0), ("epochs", 1000.0), ("time", f64::INFINITY), ("goal", 0.0)]);
        let min_grad: &[_] = match self {
            Gd | Gdm | Gda | Gdx | Rp => &[("min_grad", 1e-5)],
            Lm | Br => &[("min_grad", 1e-7)],
            Scg | Bfg | Batch | OldBatch => &[("min_grad", 1e-6)],
            Cgf | Cgp | Cgb | Oss => &[("min_grad", 1e-10)],
            _ => &[],
        };
        let params = common.and(min_grad).and(&[("max_fail", if self == Br { 0.0 } else { 6.0 })]);
        let adaptive = [("lr", 0.01), ("lr_inc", 1.05), ("lr_dec", 0.7), ("max_perf_inc", 1.04)];
        let damping = [("mu_dec", 0.1), ("mu_inc", 10.0), ("mu_max", 1e10)];
        match self {
            Gd => params.and(&[("lr", 0.01)]),
            Gdm => params.and(&[("lr", 0.01), ("mc", 0.9)]),
            Gda => params.and(&adaptive),
            Gdx => params.and(&adaptive).and(&[("mc", 0.9)]),
            Rp => params.and(&[("delta0", 0.07), ("delt_inc", 1.2), ("delt_dec", 0.5), ("deltamax", 50.0)]),
            Lm => params.and(&[("mu", 0.001)]).and(&damping),
            Br => params.and(&[("mu", 0.005)]).and(&damping),
            Scg => params.and(&[("sigma", 5e-5), ("lambda", 5e-7)]),
            Cgf | Cgp | Cgb => searching(params, SearchFn::Charalambous),
            Bfg | Oss => searching(params, SearchFn::Backtracking),
            _ => params,
        }
    }
}

const SEARCH_DEFAULTS: [(&str, f64); 10] = [
    ("scale_tol", 20.0),
    ("alpha", 0.001),
    ("beta", 0.1),
    ("delta", 0.01),
    ("gama", 0.1),
    ("low_lim", 0.1),
    ("up_lim", 0.5),
    ("maxstep", 100.0),
    ("minstep", 1e-6),
    ("bmax", 26.0),
];

impl Tunable for SearchFn {
    fn defaults(self) -> Params {
        Params::of(&SEARCH_DEFAULTS)
    }
}

fn searching(params: Params, search: SearchFn) -> Params {
    params.with("searchFcn", Param::Text(search.name().into())).and(&SEARCH_DEFAULTS)
}
