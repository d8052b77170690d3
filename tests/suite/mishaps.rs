//! Every long job, on a full disk and killed at random moments.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rand::prelude::*;

use crate::support::{BINARY, Finished, Running, Scratch};

const KILLS: usize = 4;

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn files_below(folder: &Path, name: &Path) -> Files {
    let entries = folder.join(name).read_dir().unwrap().map(|entry| name.join(entry.unwrap().file_name()));
    let contents = |name: PathBuf| match std::fs::read(folder.join(&name)) {
        Ok(bytes) => Files::from([(name, bytes)]),
        Err(_) => files_below(folder, &name),
    };
    entries.flat_map(contents).collect()
}

fn files(scratch: &Scratch) -> Files {
    files_below(scratch.path("").as_ref(), "".as_ref())
}

/// If the kill comes too late, the folder is put back as it was.
fn kill_before_its_end(scratch: &Scratch, job: &str, delay: Duration, finished: &Files) -> bool {
    let before = files(scratch);
    let mut running = Running::of(&mut scratch.command(job));
    std::thread::sleep(delay);
    running.child.kill().unwrap();
    let was_running = running.child.wait().unwrap().signal() == Some(9);
    let after = files(scratch);
    if was_running && finished.iter().any(|(name, bytes)| after.get(name) != Some(bytes)) {
        return true;
    }
    let path = |name: &PathBuf| scratch.path(name.to_str().unwrap());
    after.keys().for_each(|name| std::fs::remove_file(path(name)).unwrap());
    before.iter().for_each(|(name, bytes)| std::fs::write(path(name), bytes).unwrap());
    false
}

/// Runs `job` in one folder undisturbed, and in another through every mishap. Both begin as `prepare`
/// leaves them. All the while, `is_unharmed` compares each of those earlier files with what it has become.
fn run_twice(
    job: &str,
    prepare: impl Fn(&Scratch),
    is_unharmed: impl Fn(&Scratch, &Path) -> bool,
) -> [Scratch; 2] {
    let [calm, troubled] = [Scratch::new(), Scratch::new()];
    prepare(&calm);
    prepare(&troubled);
    let earlier = files(&troubled);
    let began = Instant::now();
    assert_eq!(calm.run(job).stderr, "");
    let usual_time = began.elapsed();
    let expected = files(&calm);
    let check_earlier_files = || {
        let now = files(&troubled);
        for (name, bytes) in &earlier {
            assert!(
                now[name] == *bytes || now[name] == expected[name] || is_unharmed(&troubled, name),
                "{name:?}"
            );
        }
    };

    // The system refuses to grow a file past this many blocks of 512 bytes, as on a full disk.
    let made = expected.iter().filter(|(name, bytes)| earlier.get(*name) != Some(bytes));
    let blocks = made.map(|(_, bytes)| bytes.len()).max().unwrap() * 3 / 4 / 512;
    let full = Finished::of(&mut troubled.command_after(&format!("trap '' XFSZ; ulimit -f {blocks}"), job));
    assert!(full.code == Some(1) && full.stderr.contains("cannot write"), "{}", full.stderr);
    check_earlier_files();

    let mut rng = SmallRng::seed_from_u64(9);
    for _ in 0..KILLS {
        let delay = usual_time.mul_f64(rng.random_range(0.05..0.5));
        let is_killed =
            (0..8).any(|halvings| kill_before_its_end(&troubled, job, delay / (1 << halvings), &expected));
        assert!(is_killed, "the job always ended before it could be killed");
        check_earlier_files();
    }
    let end = troubled.run(job);
    assert_eq!(end.code, Some(0), "{}", end.stderr);
    assert!(files(&troubled).keys().eq(expected.keys()));
    [calm, troubled]
}

fn assert_same_files([calm, troubled]: [Scratch; 2]) {
    assert!(files(&calm) == files(&troubled));
}

fn first_run(job: &str) -> impl Fn(&Scratch) {
    move |scratch| assert_eq!(scratch.run(job).stderr, "")
}

fn never(_: &Scratch, _: &Path) -> bool {
    false
}

#[test]
fn a_match_ends_with_the_same_games() {
    let engine = format!("[[engine]]\ncommand = ['{BINARY}', 'hub']\noptions = {{ tt-size = 16 }}\n");
    let prepare =
        |scratch: &Scratch| drop(scratch.write("event.toml", format!("nodes = 200\n{engine}{engine}")));
    let [calm, troubled] = run_twice("match event.toml --games 20 --out out", prepare, never)
        .map(|scratch| scratch.run("pdn positions --all out").stdout);
    assert!(calm.len() > 10_000 && calm == troubled);
}

#[test]
fn self_play_ends_with_the_same_file() {
    let job = "selfplay --game konane-6x6 --nodes 20 --out out --games";
    let keeps_its_games =
        |scratch: &Scratch, _: &Path| scratch.run("merge out --json").json()["games"].as_u64() >= Some(100);
    assert_same_files(run_twice(&format!("{job} 2000"), first_run(&format!("{job} 100")), keeps_its_games));
}

#[test]
fn training_ends_with_the_same_weights() {
    let prepare = |scratch: &Scratch| {
        first_run("selfplay --nodes 10 --games 150 --out games")(scratch);
        scratch.write("out", "DMRWEIGH, the earlier ones");
    };
    assert_same_files(run_twice("train games --epochs 8 --threads 2 --out out", prepare, never));
}

#[test]
fn tables_end_with_the_same_files() {
    assert_same_files(run_twice("tables build --pieces 3", first_run("tables build --pieces 2"), never));
}

#[test]
fn a_book_ends_with_the_same_file() {
    let job = "book build --nodes 300 --out out --positions";
    let keeps_its_positions = |scratch: &Scratch, _: &Path| {
        scratch.run("book show --book out --json").json()["positions"].as_u64() > Some(10)
    };
    assert_same_files(run_twice(&format!("{job} 90"), first_run(&format!("{job} 10")), keeps_its_positions));
}

#[test]
fn a_proof_ends_with_the_same_result() {
    let job = "solve --threads 1 --hash 16 --out out --json --game";
    let result =
        |scratch: &Scratch, game| scratch.run(&format!("{job} {game} --nodes 1")).json()["result"].clone();
    let keeps_its_proof = |scratch: &Scratch, _: &Path| result(scratch, "konane-5x5") == "win";
    for scratch in
        run_twice(&format!("{job} konane-5x6"), first_run(&format!("{job} konane-5x5")), keeps_its_proof)
    {
        assert!(result(&scratch, "konane-5x6") == "loss" && keeps_its_proof(&scratch, "".as_ref()));
    }
}

#[test]
fn annotation_ends_with_the_same_file() {
    let prepare = |scratch: &Scratch| {
        scratch.write("games", "1. 33-28 18-22 2. 39-33 22-27 3. 32x21 16x27 4. 31x22 19-23 *\n".repeat(30));
        scratch.write("out", "1. 32-28 {earlier notes} *");
    };
    assert_same_files(run_twice("annotate games --depth 7 --hash 1 --out out", prepare, never));
}
