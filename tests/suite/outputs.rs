//! What every command promises of the file that it writes.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Running, Scratch, wait_until};

/// Each command, up to the name of its file, and a name that suits it.
const WRITERS: [(&str, &str); 9] = [
    ("selfplay --nodes 1 --games 2 --out", "a.games"),
    ("pdn convert game --out", "a.pdn"),
    ("annotate game --depth 1 --hash 1 --html --out", "a.html"),
    ("book build --nodes 1 --positions 1 --out", "a.book"),
    ("solve --game konane-4x4 --hash 1 --out", "a.proof"),
    ("diagram --out", "a.svg"),
    ("merge a.games --out", "b.games"),
    ("book merge a.book --out", "b.book"),
    ("annotate game --depth 1 --hash 1 --out", "b.pdn"),
];

fn with_every_kind() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("game", "1. 32-28 19-23 *");
    for (command, name) in WRITERS {
        let end = scratch.run(&format!("{command} {name}"));
        assert_eq!(end.code, Some(0), "{command}: {}", end.stderr);
    }
    scratch
}

fn extension(name: &str) -> &str {
    name.rsplit('.').next().unwrap()
}

#[test]
fn no_command_replaces_a_file_of_another_kind_whatever_its_name() {
    let scratch = with_every_kind();
    let others = [
        ("train a.games --out", "a.weights"),
        ("match --engine a --engine b --out", "a.pdn"),
        ("dxp --connect 1 --out", "a.pdn"),
    ];
    for (command, own) in WRITERS.into_iter().chain(others) {
        for (_, other) in WRITERS[..6].iter().filter(|(_, other)| extension(other) != extension(own)) {
            let bytes = std::fs::read(scratch.path(other)).unwrap();
            let victim = format!("victim.{}", extension(own));
            scratch.write(&victim, &bytes);
            let end = scratch.run(&format!("{command} {victim}"));
            assert!(
                end.code == Some(1) && end.stderr.contains("it holds"),
                "{command} {other}: {}",
                end.stderr
            );
            assert!(std::fs::read(scratch.path(&victim)).unwrap() == bytes);
        }
    }
    scratch.write("notes.txt", "Buy milk.\n");
    for command in ["train a.games", "pdn convert game"] {
        assert!(scratch.run(&format!("{command} --out notes.txt")).stderr.contains("it is not a file of"));
    }
    assert_eq!(scratch.run("pdn convert game --out game").code, Some(0));
}

#[test]
fn a_file_keeps_its_permissions_and_its_links() {
    let scratch = with_every_kind();
    let mode = |name: &str| std::fs::metadata(scratch.path(name)).unwrap().permissions().mode() & 0o777;
    for (command, name) in WRITERS {
        assert_eq!(mode(name), mode("game"), "{name}");
        std::fs::set_permissions(scratch.path(name), std::fs::Permissions::from_mode(0o640)).unwrap();
        assert_eq!(scratch.run(&format!("{command} {name}")).code, Some(0));
        assert_eq!(mode(name), 0o640, "{name}");
    }
    std::os::unix::fs::symlink("not-yet", scratch.path("link")).unwrap();
    scratch.run("pdn convert game --out link");
    assert!(scratch.read("not-yet").contains("32-28"));
}

#[test]
fn a_second_run_on_the_same_file_is_refused() {
    for job in [
        "selfplay --nodes 1000000 --threads 1 --out out",
        "book build --nodes 1000000000 --threads 1 --out out",
        "solve --game konane-8x8 --hash 1 --threads 1 --out out",
    ] {
        let scratch = Scratch::new();
        let _first = Running::of(&mut scratch.command(job));
        wait_until("the file", || std::fs::exists(scratch.path("out")).unwrap());
        for second in [job, "train games --out out", "merge share --out out"] {
            assert!(scratch.run(second).stderr.contains("another run is writing"), "{second} during {job}");
        }
    }
}
