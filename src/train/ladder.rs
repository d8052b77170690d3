//! The record of a run of `learn`: a line of JSON for each generation, kept or not.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::files::{self, Kind, Output};

const LARGEST_FILE: u64 = 16 << 20;

/// How a generation is made and tested.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Recipe {
    pub games: u64,
    pub nodes: u64,
    /// How many generations' games are trained on.
    pub window: u64,
    pub epochs: u64,
    pub rate: f32,
    pub lambda: f32,
    pub test_games: u64,
    pub test_nodes: u64,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Rung {
    pub generation: u64,
    pub game: String,
    /// The checksums of the weights that played, and of those that were learned.
    pub parent: u32,
    pub weights: u32,
    #[serde(flatten)]
    pub recipe: Recipe,
    /// The size of the endgame tables that gave exact labels.
    pub table_pieces: u32,
    /// How many pairs of games against the parent scored 0, ½, 1, 1½ and 2 points.
    pub pairs: [u32; 5],
    pub kept: bool,
}

pub struct Ladder {
    file: Output,
    pub rungs: Vec<Rung>,
}

impl Ladder {
    /// No other run can have it for as long as this lives.
    pub fn open(path: &Path) -> Result<Self> {
        let file = Output::claim(path, Kind::Ladder)?;
        let read = || -> Result<Vec<Rung>> {
            let bytes = files::read_whole(path, LARGEST_FILE).map_err(anyhow::Error::msg)?;
            Ok(serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>()?)
        };
        let rungs = if file.has_content() { read() } else { Ok(Vec::new()) };
        Ok(Self { rungs: rungs.with_context(|| format!("cannot use {}", path.display()))?, file })
    }

    pub fn add(&mut self, rung: Rung) -> Result<()> {
        self.rungs.push(rung);
        let mut text = String::new();
        for rung in &self.rungs {
            text += &(serde_json::to_string(rung)? + "\n");
        }
        Ok(self.file.write(text.as_bytes())?)
    }
}
