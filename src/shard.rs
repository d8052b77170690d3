//! A fixed share of a long job, so that several machines can each do one.

use std::str::FromStr;

use crate::game::excerpt;

/// Share K of N, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn count(self) -> u64 {
        self.count
    }

    /// Whether the unit of work with this number, counted from 0, is in the share.
    pub fn owns(self, unit: u64) -> bool {
        unit % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(k, n)| Some((k.trim().parse::<u64>().ok()?, n.trim().parse().ok()?)));
        match numbers {
            Some((k, count)) if (1..=count).contains(&k) => Ok(Self { index: k - 1, count }),
            _ => Err(format!("'{}' is not a share: write K/N, with K from 1 to N", excerpt(text))),
        }
    }
}
