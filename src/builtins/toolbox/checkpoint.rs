//! Saving a network now and then while it trains, so that a run that is cut short is not lost.

use super::object::NetworkObject;
use super::record::record_value;
use crate::diag::Result;
use crate::interp::{Interp, Options};
use crate::io::mat::{self, Version};
use crate::nn::Progress;
use crate::value::{Struct, Value};
use std::path::PathBuf;

pub const OPTIONS: [&str; 2] = ["CheckpointFile", "CheckpointDelay"];

pub struct Checkpoints {
    path: PathBuf,
    /// The least seconds between two saves.
    delay: f64,
    due: f64,
    count: usize,
}

impl Checkpoints {
    pub fn new(interp: &mut Interp, options: &Options) -> Result<Option<Self>> {
        let Some(name) = options.text("CheckpointFile")?.filter(|name| !name.is_empty()) else { return Ok(None) };
        let path = crate::builtins::files::target(interp, &name, ".mat")?;
        Ok(Some(Self { path, delay: options.scalar("CheckpointDelay", 60.0)?, due: 0.0, count: 0 }))
    }

    /// Saves at the first epoch, after each delay, and at the last epoch.
    pub fn observe(&mut self, progress: &Progress) -> Result<()> {
        let (record, seconds) = (progress.record, progress.record.time[progress.record.epoch()]);
        if seconds < self.due && record.stop.is_none() {
            return Ok(());
        }
        (self.due, self.count) = (seconds + self.delay, self.count + 1);
        let network = progress.network();
        let checkpoint = Struct::from_iter([
            ("file", Value::from(self.path.display().to_string())),
            ("number", self.count.into()),
            ("tr", record_value(&network, record.clone(), None)?),
            ("net", Value::object(NetworkObject::from(network))),
        ]);
        mat::write(&self.path, &[("checkpoint".into(), checkpoint.into())], Version::Compressed)
    }
}
