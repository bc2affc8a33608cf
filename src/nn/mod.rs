//! Neural networks in plain Rust: one network type, one engine and one epoch loop.
//!
//! Nothing here knows of the language or the screen.

pub mod advice;
pub mod analysis;
pub mod build;
mod check;
pub mod design;
mod division;
mod engine;
mod feedback;
mod init;
mod named;
mod network;
mod params;
mod performance;
mod port;
mod process;
pub mod prototypes;
mod rules;
mod series;
mod topology;
mod train;
mod transfer;
mod weighting;

pub use division::{DivideFn, DivideMode, Division};
pub use engine::Simulation;
pub use feedback::Prepared;
pub use init::{WeightInit, class_shares, class_weights, nguyen_widrow, principal_grid};
pub use named::Named;
pub use network::{DELAY_LIMIT, Derivative, Layer, LayerInit, Network, Source, Weight};
pub use params::{Method, Param, Params, Tunable};
pub use performance::{Loss, PerformFn};
pub use port::{Feedback, Port};
pub use process::{Affine, Process, ProcessFn, Settings};
pub use rules::{Learner, Rule, Signals};
pub use series::{Data, Series};
pub use topology::{Distance, Topology};
pub use train::{AdaptFn, Flow, Observer, Progress, Record, SearchFn, Split, Stop, TrainFn, Training};
pub use transfer::{Transfer, largest};
pub use weighting::{Extent, NetInput, Weighting};
