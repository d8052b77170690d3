//! Searches, proofs and probes for `damier.Engine`. Numbers come as text, so that a bad one gets the
//! message that it would on the command line.

use std::ffi::CString;
use std::time::Duration;

use crossbeam_channel::RecvTimeoutError;
use pyo3::exceptions::{PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;

use super::board::Board;
use super::refusal;
use crate::endgame::{TableVerdict, Tables};
use crate::engine::{self, Depth, Event, Limits, Purpose, Report, thread_pool, within};
use crate::eval::konane::CostNet;
use crate::game::{AnyGame, Description, History, Notation, Outcome, catalogue};
use crate::machine;
use crate::search::solver::{Goal, Job};
use crate::search::{Control, Request};
use crate::text::{parse_count, parse_duration};

const TIME_TO_NOTICE_CTRL_C: Duration = Duration::from_millis(20);

#[pyclass(module = "damier._native")]
pub struct Engine {
    engine: engine::Engine,
    /// Those last probed.
    tables: Option<(&'static Description, Tables)>,
}

#[derive(FromPyObject)]
struct Bounds(Option<String>, Option<String>, Option<String>);

#[derive(IntoPyObject)]
struct Findings {
    depth: u32,
    nodes: u64,
    seconds: f64,
    proven: Option<&'static str>,
    lines: Vec<(f64, Vec<String>)>,
}

/// The result under the move limits, the result without them, and the distance.
type Verdict = (&'static str, &'static str, Option<u8>);
type MoveVerdicts = Vec<(String, Verdict)>;

#[pymethods]
impl Engine {
    #[new]
    fn new(threads: &str, hash: &str, search: &str, level: &str, weights: &str) -> PyResult<Self> {
        let mut engine = engine::Engine::new(History::new(AnyGame::of(catalogue::DEFAULT)?));
        let options = engine.options_mut();
        options.set_threads(count(threads)?)?;
        options.set_hash_megabytes(count(hash)?)?;
        options.set_algorithm(search.parse()?);
        options.set_level(level.parse().map_err(refusal)?);
        options.set_weights(weights)?;
        options.set_move_overhead(Duration::ZERO)?;
        options.set_data_directory(machine::data_directory());
        Ok(Self { engine, tables: None })
    }

    fn analyse(&mut self, board: &Bound<Board>, bounds: Bounds, lines: &str) -> PyResult<Findings> {
        self.search(board, bounds.limits(Purpose::Analyse)?, count(lines)?)
    }

    fn play(&mut self, board: &Bound<Board>, bounds: Bounds) -> PyResult<Findings> {
        self.engine.options_mut().set_seed(rand::random());
        self.search(board, bounds.limits(Purpose::Play)?, 1)
    }

    fn solve(&mut self, board: &Bound<Board>, bounds: Bounds) -> PyResult<Findings> {
        let position = *board.try_borrow()?.position();
        if !Job::can_prove(&position) {
            return self.search(board, bounds.limits(Purpose::Solve)?, 1);
        }
        let limits = bounds.limits(Purpose::default())?;
        let report = board.py().detach(|| self.prove(&position, limits));
        Ok(Findings::of(&position, &report.map_err(|cause| cause.downcast().unwrap_or_else(refusal))?))
    }

    /// The verdict on the position and on each move, best first, if the tables have them.
    fn probe(&mut self, board: &Bound<Board>) -> PyResult<Option<(Verdict, MoveVerdicts)>> {
        let position = *board.try_borrow()?.position();
        let options = self.engine.options();
        let game = position.description;
        let open = || Tables::open(game, options.table_pieces(), options.data_directory());
        let kept = self.tables.take().filter(|(known, _)| *known == game);
        let (_, tables) = self.tables.insert(kept.unwrap_or_else(|| (game, board.py().detach(open))));
        warn(board.py(), std::mem::take(&mut tables.problems))?;
        let plain = |it: TableVerdict| (it.in_play.name(), it.in_theory.name(), it.distance);
        Ok(position.verdict(None, tables).zip(position.move_verdicts(tables)).map(|(verdict, moves)| {
            (plain(verdict), moves.into_iter().map(|(mv, it)| (position.move_text(mv), plain(it))).collect())
        }))
    }

    fn forget(&mut self) {
        self.engine.forget();
    }
}

impl Engine {
    fn search(&mut self, board: &Bound<Board>, limits: Limits, lines: u64) -> PyResult<Findings> {
        let engine = &mut self.engine;
        engine.set_game(board.try_borrow()?.game.clone());
        engine.options_mut().set_lines(lines)?;
        let report = board.py().detach(|| {
            let search = engine.start(limits)?;
            loop {
                match search.events().recv_timeout(TIME_TO_NOTICE_CTRL_C) {
                    Ok(Event::Done(report)) => return Ok(report),
                    Ok(Event::Progress(_)) => {}
                    Err(RecvTimeoutError::Timeout) => look_for_ctrl_c()?,
                    Err(_) => return Err(PyRuntimeError::new_err("the search failed")),
                }
            }
        })?;
        warn(board.py(), engine.take_warnings())?;
        Ok(Findings::of(engine.game().position(), &report))
    }

    fn prove(&self, position: &AnyGame, limits: Limits) -> anyhow::Result<Report> {
        let options = self.engine.options();
        let cost_net = CostNet::built_in().map_err(anyhow::Error::msg)?;
        let job = Job::new(position.description, cost_net, options.hash_megabytes() << 20, &limits)?;
        let weights = options.weights_source().weights_for(position).map_err(anyhow::Error::msg)?;
        let (control, no_tables) = (Control::new(), Tables::default());
        let threads = options.threads();
        let request = Request { threads, ..Request::plain(limits, &control, &no_tables, &weights) };
        let pool = thread_pool(threads)?;
        let report = job.run(position, Goal::Result, &request, &pool, |_| Ok(look_for_ctrl_c()?))?;
        report.ok_or_else(|| anyhow::anyhow!("there is no exact solver for {}", position.game_name()))
    }
}

fn look_for_ctrl_c() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

pub fn warn(py: Python, warnings: Vec<String>) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    warnings
        .iter()
        .try_for_each(|text| PyErr::warn(py, &category, &CString::new(text.replace('\0', "?"))?, 2))
}

fn count(text: &str) -> PyResult<u64> {
    parse_count(text).map_err(refusal)
}

impl Bounds {
    fn limits(self, purpose: Purpose) -> PyResult<Limits> {
        let Self(depth, nodes, time) = self;
        let depth_of = |text: String| -> PyResult<_> {
            Ok(Depth::new(within("the depth", count(&text)?, 1..=Depth::MAX.plies().into())? as u64))
        };
        Ok(Limits {
            depth: depth.map(depth_of).transpose()?,
            nodes: nodes.as_deref().map(count).transpose()?,
            move_time: time.as_deref().map(parse_duration).transpose().map_err(refusal)?,
            purpose,
            ..Limits::default()
        })
    }
}

impl Findings {
    fn of(position: &AnyGame, report: &Report) -> Self {
        Self {
            depth: report.depth,
            nodes: report.nodes,
            seconds: report.elapsed.as_secs_f64(),
            proven: report.proven.map(Outcome::name),
            lines: report
                .lines
                .iter()
                .map(|line| (line.score.men(), position.line_text(&line.moves)))
                .collect(),
        }
    }
}
