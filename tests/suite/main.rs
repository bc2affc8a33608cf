//! The integration tests, as one binary so that they link once.

mod cases;
mod course;
mod examples;
mod fast_paths;
mod figure_model;
mod figures;
mod files;
mod help_examples;
mod layers;
mod mutations;
mod networks;
mod support;
mod sweep;
mod terminal;
mod workbench;
