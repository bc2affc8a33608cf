//! Runs MATLAB-style neural-network scripts, and teaches what they do.
//!
//! A module uses only those declared in the groups above its own; `docs/architecture.md` has the map.

pub mod diag;

pub mod numeric;
pub mod syntax;

pub mod figure;
pub mod nn;
pub mod value;

pub mod display;
pub mod io;

pub mod interp;

pub mod builtins;

pub mod engine;

pub mod course;

pub mod repl;
pub mod workbench;

pub mod cli;
