//! The engine's settings, each checked as it is set.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Algorithm, Error, Level};
use crate::book::BookSource;
use crate::endgame::{DEFAULT_CACHE_BYTES, MOST_PIECES};
use crate::eval::WeightsSource;
use crate::game::{Notation, Tuning, excerpt};
use crate::machine;

/// Settings that last from search to search. A refused value leaves the old one in place.
///
/// ```
/// use damier::engine::Options;
///
/// let mut options = Options::default();
/// assert!(options.set_threads(2).is_ok());
/// assert!(options.set_threads(0).is_err());
/// assert_eq!(options.threads(), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    threads: usize,
    hash_megabytes: usize,
    lines: usize,
    move_overhead: Duration,
    algorithm: Algorithm,
    level: Level,
    seed: u64,
    table_pieces: u8,
    table_cache_megabytes: usize,
    data_directory: Option<PathBuf>,
    weights: WeightsSource,
    uses_book: bool,
    book: BookSource,
    book_margin: u8,
    #[cfg(feature = "tune")]
    pub(crate) tuning: crate::game::constants::Overrides,
}

impl Default for Options {
    fn default() -> Self {
        let move_overhead = Duration::from_millis(5);
        Self {
            threads: 1,
            hash_megabytes: 64,
            lines: 1,
            move_overhead,
            algorithm: Algorithm::default(),
            level: Level::BEST,
            seed: 0,
            table_pieces: MOST_PIECES,
            table_cache_megabytes: (DEFAULT_CACHE_BYTES >> 20) as usize,
            data_directory: None,
            weights: WeightsSource::default(),
            uses_book: true,
            book: BookSource::default(),
            book_margin: 4,
            #[cfg(feature = "tune")]
            tuning: Default::default(),
        }
    }
}

impl Options {
    pub(crate) const HASH_MEGABYTES: RangeInclusive<u64> = 1..=1 << 20;
    pub(crate) const TABLE_PIECES: RangeInclusive<u64> = 0..=MOST_PIECES as u64;
    pub(crate) const BOOK_MARGIN: RangeInclusive<u64> = 0..=100;
    pub(crate) const LINES: RangeInclusive<u64> = 1..=256;
    pub(crate) const OVERHEAD_MILLISECONDS: RangeInclusive<u64> = 0..=10_000;

    pub(crate) fn thread_range() -> RangeInclusive<u64> {
        1..=(2 * machine::cores() as u64).max(64)
    }

    /// The number of search threads.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Sets the number of search threads: up to 64, or twice the number of cores if that is more.
    pub fn set_threads(&mut self, threads: u64) -> Result<(), Error> {
        self.threads = within("the number of threads", threads, Self::thread_range())?;
        Ok(())
    }

    /// The memory of the transposition table or of the MCTS tree, in MiB.
    pub fn hash_megabytes(&self) -> usize {
        self.hash_megabytes
    }

    /// Sets the search's memory, which must fit in the machine's.
    pub fn set_hash_megabytes(&mut self, megabytes: u64) -> Result<(), Error> {
        self.hash_megabytes = memory("hash", megabytes)?;
        Ok(())
    }

    /// How many best lines a search gives.
    pub fn lines(&self) -> usize {
        self.lines
    }

    /// Sets how many best lines a search gives, up to 256.
    pub fn set_lines(&mut self, lines: u64) -> Result<(), Error> {
        self.lines = within("the number of lines", lines, Self::LINES)?;
        Ok(())
    }

    /// The time that each move is taken to lose on its way to the clock.
    pub fn move_overhead(&self) -> Duration {
        self.move_overhead
    }

    /// Sets the move overhead, up to ten seconds.
    pub fn set_move_overhead(&mut self, overhead: Duration) -> Result<(), Error> {
        let milliseconds = overhead.as_millis().try_into().unwrap_or(u64::MAX);
        within("the move overhead in ms", milliseconds, Self::OVERHEAD_MILLISECONDS)?;
        self.move_overhead = overhead;
        Ok(())
    }

    /// The most pieces for which endgame tables are used, as far as there are any.
    pub fn table_pieces(&self) -> u8 {
        self.table_pieces
    }

    /// Sets the most pieces for which endgame tables are used, from 0 to 8.
    pub fn set_table_pieces(&mut self, pieces: u64) -> Result<(), Error> {
        self.table_pieces = within("the table size in pieces", pieces, Self::TABLE_PIECES)? as u8;
        Ok(())
    }

    /// The memory for the parts of the endgame tables that are in use, in MiB.
    pub fn table_cache_megabytes(&self) -> usize {
        self.table_cache_megabytes
    }

    /// Sets the tables' memory, which must fit in the machine's. Larger tables need more.
    pub fn set_table_cache_megabytes(&mut self, megabytes: u64) -> Result<(), Error> {
        self.table_cache_megabytes = memory("table cache", megabytes)?;
        Ok(())
    }

    /// Where the engine looks for tables beyond those built into it.
    pub fn data_directory(&self) -> Option<&Path> {
        self.data_directory.as_deref()
    }

    /// Sets where the engine looks for tables. By default it reads no files.
    pub fn set_data_directory(&mut self, directory: Option<PathBuf>) {
        self.data_directory = directory;
    }

    /// Where the evaluation's weights come from.
    pub fn weights(&self) -> &str {
        self.weights.name()
    }

    /// Chooses the weights: `built-in`, `material` for none, or the path of a file, which is read now.
    pub fn set_weights(&mut self, name: &str) -> Result<(), Error> {
        self.weights = name.parse().map_err(Error::Option)?;
        Ok(())
    }

    pub(crate) fn weights_source(&self) -> &WeightsSource {
        &self.weights
    }

    /// Whether the engine plays from its opening book.
    pub fn uses_book(&self) -> bool {
        self.uses_book
    }

    /// Turns the book on or off. It serves only for a move in a game, under a limit of time alone.
    pub fn set_uses_book(&mut self, uses_book: bool) {
        self.uses_book = uses_book;
    }

    /// Where the book comes from.
    pub fn book(&self) -> &str {
        self.book.name()
    }

    /// Chooses the book: `built-in`, or the path of a file, which is read now.
    pub fn set_book(&mut self, name: &str) -> Result<(), Error> {
        self.book = name.parse().map_err(Error::Option)?;
        Ok(())
    }

    pub(super) fn book_source(&self) -> Option<&BookSource> {
        self.uses_book.then_some(&self.book)
    }

    /// How much worse than the best a book move may be, in hundredths of a man.
    pub fn book_margin(&self) -> u8 {
        self.book_margin
    }

    /// Sets the book's variety, from 0 for always its best move to 100.
    pub fn set_book_margin(&mut self, hundredths: u64) -> Result<(), Error> {
        self.book_margin = within("the book margin", hundredths, Self::BOOK_MARGIN)? as u8;
        Ok(())
    }

    /// The playing strength.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Sets the playing strength. Below the best, the engine uses alpha-beta on one thread, with no tables or book.
    pub fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// Varies the choices of the weaker levels, which are otherwise the same each time.
    pub(crate) fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    #[cfg(feature = "tune")]
    pub(super) fn tuning_for(&self, game: &impl Notation) -> Option<Tuning> {
        Some(self.tuning.applied_to(*crate::game::Described::tuning(game)))
    }

    #[cfg(not(feature = "tune"))]
    pub(super) fn tuning_for(&self, _: &impl Notation) -> Option<Tuning> {
        None
    }

    /// The options, as the level leaves them.
    pub(super) fn in_effect(&self) -> Self {
        let weights =
            if self.level.knows_only_material() { WeightsSource::Material } else { self.weights.clone() };
        let weakened = Self {
            threads: 1,
            weights,
            uses_book: false,
            table_pieces: 0,
            algorithm: Algorithm::AlphaBeta,
            ..self.clone()
        };
        if self.level == Level::BEST { self.clone() } else { weakened }
    }

    /// The search in use.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Chooses the search.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.algorithm = algorithm;
    }
}

fn memory(what: &str, megabytes: u64) -> Result<usize, Error> {
    let checked = within(&format!("the {what} size in MB"), megabytes, Options::HASH_MEGABYTES)?;
    match machine::memory_bytes().map(|bytes| bytes >> 20) {
        Some(installed) if megabytes > installed => Err(Error::Option(format!(
            "a {what} of {megabytes} MB is more than this machine's {installed} MB"
        ))),
        _ => Ok(checked),
    }
}

pub(crate) fn within(what: &str, value: u64, range: RangeInclusive<u64>) -> Result<usize, Error> {
    usize::try_from(value).ok().filter(|_| range.contains(&value)).ok_or_else(|| {
        Error::Option(format!("{what} must be from {} to {}, not {value}", range.start(), range.end()))
    })
}

impl Algorithm {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::AlphaBeta, Self::Mcts];

    /// `auto`, `alphabeta` or `mcts`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::AlphaBeta => "alphabeta",
            Self::Mcts => "mcts",
        }
    }
}

impl std::str::FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|algorithm| algorithm.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::Option(format!("the search is auto, alphabeta or mcts, not '{}'", excerpt(name)))
        })
    }
}
