//! Frysk!, which is only a description: it runs the code of Frisian.

use damier::game::{AnyGame, Game, Notation, Perft};

use crate::support::{Scratch, position, run};

const START: &str = "W:W46,47,48,49,50:B1,2,3,4,5";

#[test]
fn it_is_frisian_from_the_back_rows_under_its_own_name() {
    let start = AnyGame::start("Frysk").unwrap();
    assert_eq!(start.position_text(), START);
    assert_eq!(Perft::default().count(&start, 9), Perft::default().count(&position("frisian", START), 9));
    assert_ne!(start, position("frisian", START));

    let later = start.parse_position("W:W28:B18").unwrap();
    assert_eq!(later.line_text(&later.legal_moves()), ["28x8"]);
    assert_eq!(later.play(later.legal_moves()[0]).game_name(), "frysk");
    assert_eq!(later.parse_position("start"), Ok(start));
}

#[test]
fn it_shares_the_tables_of_frisian() {
    let scratch = Scratch::new();
    let built = scratch.run("tables build --game frysk --pieces 2 --json").json()["built"].clone();
    assert_eq!(built, 4);
    assert_eq!(scratch.run("tables build --game frisian --pieces 2 --json").json()["built"], 0);
    assert_eq!(run(&["tables", "probe", "--game", "frysk", "W:W28:B18", "--json"]).json()["result"], "win");
}
