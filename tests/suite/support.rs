//! What the tests share: reference data, games, and the program under test.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use damier::game::{AnyGame, Game, History, Notation};
use rand::prelude::*;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_damier");
pub const SMALL_DRAUGHTS: [&str; 3] = ["russian", "brazilian", "english"];
pub const DRAUGHTS: [&str; 6] =
    ["international", "house", "killer", "breakthrough", "antidraughts", "frisian"];
/// Only a hang takes this long. No test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn project_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// A file of the reference data beside the checkout. A test that reads one is ignored unless `has_shared`.
pub fn shared(name: &str) -> PathBuf {
    let path = project_path("../shared/data").join(name);
    assert!(path.exists(), "../shared/data/{name} is not there");
    path
}

/// The rows of a reference table.
pub fn shared_rows(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(shared(name)).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    let rows: Vec<Vec<String>> = lines.map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    assert!(!rows.is_empty(), "{name} has no rows");
    rows
}

/// The contents of a `.gz` file of the project.
pub fn unpacked(name: &str) -> Vec<u8> {
    let packed = std::fs::File::open(project_path(name)).unwrap();
    let mut bytes = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut bytes).unwrap();
    bytes
}

/// Another payload in the frame of `file`, with the right length and checksum.
pub fn reframed(file: &[u8], payload: &[u8]) -> Vec<u8> {
    let start = [&file[..32], &(payload.len() as u64).to_le_bytes()].concat();
    let checksum = crc32fast::hash(&[&start, payload].concat());
    [&start[..], &checksum.to_le_bytes(), payload].concat()
}

pub fn position(game: &str, text: &str) -> AnyGame {
    AnyGame::start(game).unwrap().parse_position(text).unwrap()
}

pub fn history(game: &str, text: &str, moves: &str) -> History<AnyGame> {
    History::from_text(&AnyGame::start(game).unwrap(), text, moves).unwrap()
}

/// The positions of a random game, up to its end or `most` of them.
pub fn random_game(start: AnyGame, most: usize, rng: &mut SmallRng) -> Vec<AnyGame> {
    let next = |at: &AnyGame| at.legal_moves().choose(rng).map(|&mv| at.play(mv));
    std::iter::successors(Some(start), next).take(most).collect()
}

/// A FEN with pieces scattered at random, about `king_share` of them kings.
pub fn random_fen(white: usize, black: usize, king_share: f64, rng: &mut SmallRng) -> String {
    random_fen_on(10, white, black, king_share, rng)
}

pub fn random_fen_on(side: u32, white: usize, black: usize, king_share: f64, rng: &mut SmallRng) -> String {
    let (row, last) = (side / 2, side * side / 2);
    let mut squares: Vec<u32> = (1..=last).collect();
    squares.shuffle(rng);
    let mut list = |squares: &[u32], far_row: std::ops::RangeInclusive<u32>| {
        let crown = |square: &u32| {
            if far_row.contains(square) || rng.random_bool(king_share) {
                format!("K{square}")
            } else {
                square.to_string()
            }
        };
        squares.iter().map(crown).collect::<Vec<_>>().join(",")
    };
    let lists =
        (list(&squares[..white], 1..=row), list(&squares[white..white + black], last - row + 1..=last));
    format!("{}:W{}:B{}", ["W", "B"].choose(rng).unwrap(), lists.0, lists.1)
}

pub fn damier(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    // Whatever the user has built must not change a test.
    command.args(arguments).env("DAMIER_DATA", project_path("target/no-data"));
    command
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The final object of a command that succeeded.
    pub fn json(&self) -> Value {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.objects().pop().unwrap()
    }

    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn run(arguments: &[&str]) -> Finished {
    Finished::of(&mut damier(arguments))
}

/// A folder for one test's files, removed afterwards.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// The program, with this folder as both its working and its data directory.
    pub fn command(&self, arguments: &str) -> Command {
        self.here(Command::new(BINARY), arguments)
    }

    /// As `command`, under whatever limits a line of shell sets.
    #[cfg(unix)]
    pub fn command_after(&self, script: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{script}; exec \"$0\" \"$@\""), BINARY]);
        self.here(shell, arguments)
    }

    fn here(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("DAMIER_DATA", self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        Finished::of(&mut self.command(arguments))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }
}

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The program, running, with its input and output in hand.
pub struct Running {
    pub child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(arguments: &[&str]) -> Self {
        Self::of(&mut damier(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = crossbeam_channel::unbounded();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { input: child.stdin.take(), child, lines }
    }

    pub fn send(&mut self, line: impl AsRef<[u8]>) {
        self.input.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("a line")
    }

    /// The next line that is not a search's progress.
    pub fn reply(&self) -> String {
        std::iter::repeat_with(|| self.line()).find(|line| !line.starts_with("info depth")).unwrap()
    }

    #[cfg(unix)]
    pub fn interrupt(&self) {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
    }

    /// Kills the program, which must not have ended yet.
    pub fn kill(mut self) {
        self.child.kill().unwrap();
        assert!(!self.child.wait().unwrap().success(), "the job ended before it was killed");
    }

    /// Ends the input, and waits for the program to exit.
    pub fn finish(mut self) -> Finished {
        self.input = None;
        wait_until("the program to exit", || self.child.try_wait().unwrap().is_some());
        let stderr = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        let stdout = self.lines.iter().map(|line| line + "\n").collect();
        Finished { code: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
