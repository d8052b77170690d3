//! `damier dxp`, against a scripted program and against itself.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use crate::clients::run_client;
use crate::support::{PATIENCE, Running, Scratch, run};

struct Other(BufReader<TcpStream>);

impl Other {
    fn new(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }

    fn send(&mut self, bytes: &str) {
        self.0.get_mut().write_all(bytes.as_bytes()).unwrap();
    }

    fn receive(&mut self) -> String {
        let mut bytes = Vec::new();
        self.0.read_until(0, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap().strip_suffix('\0').unwrap().to_owned()
    }

    /// A move without its time.
    fn receive_move(&mut self) -> String {
        self.receive().strip_prefix('M').unwrap()[4..].to_owned()
    }

    fn ask_for_game(&mut self, terms: &str) -> char {
        self.send(&format!("R01{:32}{terms}\0", "Tester"));
        self.receive().strip_prefix("ADamier").unwrap().chars().nth(26).unwrap()
    }
}

fn follower(extra: &[&str]) -> (Running, String) {
    let engine = Running::start(&[&["dxp", "--port", "0", "--hash", "1"], extra].concat());
    let address = engine.line().strip_prefix("listening on ").unwrap().to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    (engine, address)
}

fn board(pieces: &[(usize, char)]) -> String {
    (1..=50)
        .map(|square| pieces.iter().find(|(at, _)| *at == square).map_or('e', |&(_, piece)| piece))
        .collect()
}

#[test]
fn the_follower_plays_several_games_with_set_ups_take_backs_and_chat() {
    let scratch = Scratch::new();
    let (engine, address) = follower(&["--out", &scratch.path("games.pdn")]);
    drop(TcpStream::connect(&address).unwrap());
    let mut other = Other::new(TcpStream::connect(&address).unwrap());

    assert_eq!(other.ask_for_game("Z000000A"), '0');
    for part in ["Chello\0M00", "003228", "00\0"] {
        other.send(part);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(other.receive_move().ends_with("00"));
    other.send("B009W\0B001W\0M0000312600\0");
    assert_eq!([other.receive(), other.receive()], ["K2", "K0"]);
    other.receive_move();
    other.send("E10\0");
    assert_eq!(other.receive(), "E00");

    assert_eq!(other.ask_for_game(&format!("W0.5010BW{}", board(&[(32, 'w'), (28, 'Z'), (19, 'z')]))), '0');
    assert_eq!(other.receive_move(), "3214021928");
    other.send("E10\0");
    assert_eq!(other.receive(), "E00");

    assert_eq!(other.ask_for_game(&format!("Z001000BZ{}", board(&[(32, 'w')]))), '0');
    assert_eq!(other.receive(), "E10");
    other.send("E01\0");
    let end = engine.finish();
    assert!(end.code == Some(0) && end.stdout.contains("chat: hello"), "{}", end.stderr);
    assert!(scratch.read("games.pdn").contains("1. 31-26 "));
    assert_eq!(run(&["pdn", "check", &scratch.path("games.pdn"), "--json"]).json()["games"], 3);
}

#[test]
fn bad_messages_are_named_and_the_session_goes_on() {
    let (engine, address) = follower(&[]);
    let mut other = Other::new(TcpStream::connect(&address).unwrap());
    other.send(&format!("R02{:32}Z001000A\0", "From the future"));
    assert!(other.receive().ends_with('1'));
    assert_eq!(other.ask_for_game(&format!("W001000BW{}", board(&[(3, 'w')]))), '2');
    assert!(other.receive().contains("would have been crowned"));
    for (message, cause) in [
        ("Q\0", "first letter"),
        ("M0000322800\0", "out of turn"),
        ("Mé\0", "it ends before"),
        (&format!("C{:300}\0", ""), "longer than 127"),
    ] {
        other.send(message);
        assert!(other.receive().contains(cause), "{message}");
    }
    assert_eq!(other.ask_for_game("Z001000A"), '0');
    other.send("M0000322900\0");
    assert_eq!(other.receive(), "E00");
    assert!(other.receive().contains("32-29 is not legal"));
    other.send("E01\0");
    assert_eq!(engine.finish().code, Some(0));
}

#[test]
fn the_initiator_asks_for_games_and_passes_on_its_operators_orders() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let mut engine = Running::start(&[
        "dxp",
        "--connect",
        &address,
        "--initiator",
        "--time",
        "6s",
        "--move-limit",
        "50",
        "--console",
        "W:W46:B1",
    ]);
    let mut other = Other::new(listener.accept().unwrap().0);
    let terms = format!("0.1050BW{}", board(&[(46, 'w'), (1, 'z')]));
    assert_eq!(other.receive()[35..], format!("Z{terms}"));
    other.send(&format!("A{:32}0\0", "Tester"));
    assert_eq!(other.receive_move(), "464100");
    engine.send("chat good luck\nback 1 white");
    assert_eq!([other.receive(), other.receive()], ["Cgood luck", "B001W"]);
    other.send("K0\0");
    assert_eq!(other.receive_move(), "464100");
    other.send("E10\0");
    assert_eq!(other.receive(), "E00");
    assert_eq!(other.receive()[35..], format!("W{terms}"));
    drop(other);
    let end = engine.finish();
    assert!(
        end.code == Some(1)
            && end.stdout.contains("Tester 2-0")
            && end.stderr.contains("closed the connection")
    );
}

#[test]
fn two_copies_agree_on_their_games() {
    let (following, address) = follower(&["--ponder"]);
    let leading = run(&[
        "dxp",
        "--connect",
        &address,
        "--initiator",
        "--time",
        "6s",
        "--hash",
        "1",
        "W:W6,11,18,22,28:B17,32,36,37,43",
    ]);
    assert_eq!((leading.code, leading.stdout.matches(" 2-0, ").count()), (Some(0), 2));
    assert_eq!(following.finish().stdout, leading.stdout);
}

#[test]
#[ignore = "needs PYDRAUGHTS_PYTHON"]
fn pydraughts_plays_a_whole_game_over_dxp() {
    let (engine, address) = follower(&[]);
    let printed = run_client("PYDRAUGHTS_PYTHON", "pydraughts_dxp.py", &[address.split_once(':').unwrap().1]);
    assert!(printed.contains("the engine won"), "{printed}");
    assert_eq!(engine.finish().code, Some(0));
}

#[test]
fn the_initiator_spells_out_any_start_but_the_usual_one_and_says_what_it_cannot_carry() {
    let back_rows = format!("BW{}{}{}", "z".repeat(5), "e".repeat(40), "w".repeat(5));
    for (game, start) in [("frisian", "A"), ("frysk", &back_rows)] {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        let ours =
            Running::start(&["dxp", "--game", game, "--initiator", "--time", "1s", "--connect", &port]);
        let request = Other::new(listener.accept().unwrap().0).receive();
        assert!(request.ends_with(&format!("0.1000{start}")), "{request}");
        assert!(ours.finish().stderr.contains("each side gets 6 s"));
    }
    for (arguments, cause) in [
        (&["--initiator", "W:WK43,45:B3,6,8,10:+0+343"][..], "cannot carry the count"),
        (&["W:W43:B3"], "add --initiator"),
    ] {
        let end = crate::support::run(&[&["dxp", "--game", "frisian", "--port", "0"], arguments].concat());
        assert!(end.code == Some(2) && end.stderr.contains(cause), "{}", end.stderr);
    }
}
