//! The solver's net. It has the shape of the evaluation, but gives the cost of proving that the mover loses.

use std::path::Path;
use std::sync::Arc;

use super::Net;
use crate::container::{Fields, Format};
use crate::eval::Weights;
use crate::game::catalogue::{KONANE, KONANE_COSTS};

const FORMAT: Format = Format { magic: *b"DMRCOSTS", version: 1, name: "a net of Damier's solver" };
const LARGEST_FILE: u64 = 16 << 20;

#[derive(Clone)]
pub struct CostNet(Weights);

impl CostNet {
    pub fn new(weights: Weights) -> Self {
        Self(weights)
    }

    pub fn built_in() -> Result<Self, String> {
        Self::parse(KONANE_COSTS.read())
    }

    /// The one in a file, or else the one that is built in.
    pub fn open(path: Option<&Path>) -> Result<Self, String> {
        let Some(path) = path else { return Self::built_in() };
        crate::files::read_whole(path, LARGEST_FILE)
            .and_then(|bytes| Self::parse(&bytes))
            .map_err(|cause| format!("cannot use {}: {cause}", path.display()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let net = Net::read(&mut Fields(FORMAT.unwrap(KONANE.name, bytes)?))?;
        Ok(Self(Weights::Konane(net.into(), Arc::default())))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Weights::Konane(net, _) => FORMAT.wrap(KONANE.name, &net.to_bytes()),
            _ => Vec::new(),
        }
    }

    /// An evaluator with these gives steps of cost in place of hundredths of a man.
    pub fn weights(&self) -> &Weights {
        &self.0
    }
}
