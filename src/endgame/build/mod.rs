//! Building tables: which slices to make, what that will cost, and making them one pair at a time.

mod captures;
mod entries;
mod expanded;
mod grid;
mod layers;
mod placements;
mod quiet_moves;
mod side;
mod solve;
mod strips;
mod verify;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::file::{self, SliceFile};
use super::slice::{Layout, Slice};
use super::tables::Tables;
use super::value::Value;
use crate::files::{Kind, Output};
use crate::game::draughts::{Draughts, Position, Rules, Variant};
use crate::game::{AnyGame, with_draughts};
use crate::shard::Shard;
use captures::Wanted;
use entries::Entries;
use expanded::{AddCaptures, Expanded};
use grid::Grid;
use quiet_moves::SliceRules;
use side::Side;
use solve::RulesOf;

/// Measured on the five-piece and six-piece tables of the international game, and rounded up.
const THREAD_SECONDS_PER_ENTRY: f64 = 60e-9;
const DISK_BYTES_PER_ENTRY: f64 = 0.03;

/// A slice and its mirror, which lead to each other and are solved together.
struct Pair(Vec<Slice>);

impl Pair {
    fn all(pieces: u8, layout: Layout) -> impl Iterator<Item = Self> {
        let firsts = Slice::up_to(pieces, layout).into_iter().filter(|slice| *slice >= slice.mirror());
        firsts.map(|slice| {
            Self(if slice == slice.mirror() { vec![slice] } else { vec![slice, slice.mirror()] })
        })
    }

    /// All the slices with fewer pieces, and those that its crownings lead to.
    fn needs(&self) -> Vec<(Slice, Wanted)> {
        let smaller = Slice::up_to(self.0[0].pieces() - 1, self.0[0].1).into_iter();
        let crowned = self.0.iter().filter_map(|slice| slice.after_crowning());
        smaller
            .map(|slice| (slice, Wanted::All))
            .chain(crowned.map(|slice| (slice, Wanted::AfterCrowning)))
            .collect()
    }

    fn entries(&self) -> u64 {
        self.0.iter().map(|slice| slice.entries()).sum()
    }

    fn memory(&self, threads: u64) -> u64 {
        let slice = self.0[0];
        let [men, enemy_men, ..] = slice.groups();
        let grids = threads.min(men.ranks() * enemy_men.ranks())
            * (Grid::memory_for(slice) + Grid::memory_for(slice.mirror()));
        let own: u64 = self.0.iter().map(|&slice| Entries::memory_for(slice) + Side::memory_for(slice)).sum();
        own + grids + self.needs().iter().map(|(slice, _)| slice.entries()).sum::<u64>()
    }
}

/// The parts of a build that are compiled for each rule set.
struct Kernels {
    add_captures: AddCaptures,
    rules_of: RulesOf,
    find_error_by_playing: fn(Slice, &Expanded, usize) -> Option<Position>,
}

impl Kernels {
    fn of(game: &AnyGame) -> Result<Self> {
        fn of_rules<R: Rules>(_: Draughts<R>) -> Kernels {
            Kernels {
                add_captures: captures::add::<R>,
                rules_of: SliceRules::new::<R>,
                find_error_by_playing: verify::find_error_by_playing::<R>,
            }
        }
        with_draughts!(game, game => of_rules(game)).context("there are tables for draughts only")
    }
}

/// What a build will take.
pub struct Estimate {
    pub slices: usize,
    pub entries: u64,
    pub time: Duration,
    pub disk_bytes: u64,
    pub memory_bytes: u64,
}

pub struct Build {
    game: &'static Variant,
    folder: PathBuf,
    pieces: u8,
    /// What is in the folder. The built-in tables play no part, so that a build stands on its own.
    pub tables: Tables,
    to_make: Vec<Pair>,
}

impl Build {
    /// Plans to make what the data directory lacks. Only the largest tables are shared out.
    pub fn new(game: &'static Variant, pieces: u8, data: &Path, shard: Shard) -> Self {
        let folder = Tables::folder(data, game);
        let mut tables = Tables::default();
        tables.add_folder(&folder, game, pieces);
        let is_ours = |(number, pair): &(u64, Pair)| pair.0[0].pieces() < pieces || shard.owns(*number);
        let ours =
            (0..).zip(Pair::all(pieces, Layout::of(&game.rules))).filter(is_ours).map(|(_, pair)| pair);
        let to_make = ours.filter(|pair| pair.0.iter().any(|&slice| tables.file(slice).is_none())).collect();
        Self { game, folder, pieces, tables, to_make }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn estimate(&self, threads: usize) -> Estimate {
        let total: u64 = self.to_make.iter().map(Pair::entries).sum();
        Estimate {
            slices: self.to_make.iter().map(|pair| pair.0.len()).sum(),
            entries: total,
            time: Duration::from_secs_f64(total as f64 * THREAD_SECONDS_PER_ENTRY / threads as f64),
            disk_bytes: (total as f64 * DISK_BYTES_PER_ENTRY) as u64,
            memory_bytes: self.to_make.iter().map(|pair| pair.memory(threads as u64)).max().unwrap_or(0),
        }
    }

    /// Makes the slices on the current rayon pool, telling `progress` of the entries done. Returns the
    /// slices that had to wait for another share's.
    pub fn run(&mut self, rules: &AnyGame, progress: &dyn Fn(Slice, u64)) -> Result<Vec<Slice>> {
        let Kernels { add_captures, rules_of, .. } = Kernels::of(rules)?;
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot create {}", self.folder.display()))?;
        let mut finished = Expanded::new(add_captures);
        let mut waiting = Vec::new();
        for pair in std::mem::take(&mut self.to_make) {
            let needed = pair.needs();
            if needed.iter().any(|&(slice, _)| self.tables.file(slice).is_none()) {
                waiting.extend(pair.0);
                continue;
            }
            finished.load(&needed, &self.tables)?;
            for solved in
                solve::solve(&pair.0, rules_of, &mut finished, &|entries| progress(pair.0[0], entries))
            {
                ensure!(
                    solved.counts.longest < Value::LONGEST.into(),
                    "{} has wins that take {} plies or more to make progress, which a table cannot hold",
                    solved.slice,
                    Value::LONGEST
                );
                let path = self.folder.join(solved.slice.file_name());
                let bytes = file::encode(self.game, solved.slice, solved.counts, &solved.values)?;
                Output::claim_in_turn(&path, Kind::Table)?.write(&bytes)?;
                self.tables.add(
                    SliceFile::open(&path, self.game)
                        .map_err(|cause| anyhow!("{}: {cause}", path.display()))?,
                );
            }
        }
        Ok(waiting)
    }

    /// Checks every position in the folder against its successors. Returns the slices checked.
    pub fn verify(&self, rules: &AnyGame, progress: &dyn Fn(Slice, u64)) -> Result<usize> {
        let Kernels { add_captures, rules_of, find_error_by_playing } = Kernels::of(rules)?;
        let mut expanded = Expanded::new(add_captures);
        let mut checked = 0;
        for pair in Pair::all(self.pieces, Layout::of(&self.game.rules)) {
            let mut needed = pair.needs();
            needed.extend(pair.0.iter().map(|&slice| (slice, Wanted::AllAndWhichTheyAre)));
            if needed.iter().all(|&(slice, _)| self.tables.file(slice).is_some()) {
                expanded.load(&needed, &self.tables)?;
                let by_playing =
                    |&slice| Some((slice, find_error_by_playing(slice, &expanded, verify::SAMPLE)?));
                let error =
                    verify::find_error(&pair.0, rules_of, &expanded, &|entries| progress(pair.0[0], entries));
                if let Some((slice, position)) = error.or_else(|| pair.0.iter().find_map(by_playing)) {
                    bail!(
                        "{} is wrong: {} disagrees with its successors",
                        slice.file_name(),
                        position.fen(&self.game.rules)
                    );
                }
                checked += pair.0.len();
            }
        }
        Ok(checked)
    }
}
