//! `shot`: renders a moment, or some ticks as an animation.

use std::num::NonZeroU64;
use std::path::PathBuf;

use afteraction_capture::{RigSpec, Shots};
use afteraction_store::Position;
use serde_json::json;

use super::context::{Build, Ran};
use crate::output::{Outcome, Output, Result};

#[derive(clap::Args)]
pub(crate) struct Shot {
    /// The recording
    file: PathBuf,
    /// The tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    tick: Position,
    /// Render up to this one too, as an animated GIF
    #[arg(long, value_name = "T", conflicts_with = "rig")]
    to: Option<Position>,
    /// With --to, the ticks from one frame to the next
    #[arg(long, value_name = "TICKS", default_value = "3")]
    every: NonZeroU64,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "960x600", value_parser = size)]
    size: [u32; 2],
    /// A rig as a case would give it, such as 'solid="cube",around="player",radius=3,wireframe=true'
    #[arg(long, value_name = "KEYS")]
    rig: Option<RigSpec>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

fn size(text: &str) -> std::result::Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=8192).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("give sides from 1 to 8192, such as 960x600")
}

fn print_files(files: &[PathBuf], output: Output) -> Result {
    let text: String = files.iter().map(|path| format!("wrote {path:?}\n")).collect();
    let names: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    output.print(text, json!({ "files": names })).map(|()| Outcome::Same)
}

impl Shot {
    pub fn run(self, build: &Build, output: Output) -> Result<Ran> {
        let shots = Shots {
            at: self.tick,
            to: self.to,
            every: self.every,
            size: self.size,
            rig: self.rig,
            folder: self.output,
            overwrite: output.force,
        };
        let job = shots.job(&build.replay(&self.file)?, move |files| {
            output.exit_code(files.map_err(Into::into).and_then(|files| print_files(&files, output)))
        })?;
        Ok(Ran::Job(job.into()))
    }
}
