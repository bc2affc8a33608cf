//! The integration tests, as one binary so that they link once.

mod cases;
mod files;
mod figures;
mod help_examples;
mod layers;
mod support;
