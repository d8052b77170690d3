//! What the page needs to draw a position and take a move in it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Refusal, Server, verdicts};
use crate::game::picture::{Pictured, Piece};
use crate::game::{AnyGame, Described, Game, History, Move, Notation, Player};

const MOST_PLIES: usize = 5000;

/// A game so far. Every field may be left out.
#[derive(Deserialize)]
pub struct Whereabouts {
    game: Option<String>,
    start: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

impl Whereabouts {
    pub fn history(&self, server: &Server) -> Result<History<AnyGame>, Refusal> {
        if self.moves.len() > MOST_PLIES {
            return Err(Refusal::bad(format!("the game is too long (the limit is {MOST_PLIES} plies)")));
        }
        replay(server, self.game.as_deref(), self.start.as_deref(), &self.moves)
    }
}

pub fn replay(
    server: &Server,
    name: Option<&str>,
    start: Option<&str>,
    moves: &[String],
) -> Result<History<AnyGame>, Refusal> {
    let rules = name.map_or(Ok(server.rules), AnyGame::start)?;
    let mut game = History::new(rules.parse_position(start.unwrap_or("start"))?);
    for text in moves {
        game.play(game.position().parse_move(text)?);
    }
    Ok(game)
}

pub fn colour(rules: &AnyGame, player: Player) -> &'static str {
    if rules.is_white(player) { "white" } else { "black" }
}

pub fn move_json(position: &AnyGame, mv: Move) -> Value {
    let gesture = position.gesture(mv);
    json!({ "text": position.move_text(mv), "routes": gesture.routes, "taken": gesture.taken })
}

pub fn describe(server: &Server, body: &[u8]) -> Result<Value, Refusal> {
    let game = serde_json::from_slice::<Whereabouts>(body)?.history(server)?;
    let position = game.position();
    let picture = position.picture();
    let places = picture.places.iter().map(|place| {
        json!({
            "name": place.name,
            "x": place.column,
            "y": place.row,
            "piece": place.piece.map(|piece| json!({ "colour": colour(position, piece.owner), "king": piece.is_king })),
            "only": place.reserved_for.map(|owner| colour(position, owner)),
        })
    });
    let moves = if game.ending().is_some() { Vec::new() } else { position.legal_moves() };
    Ok(json!({
        "game": position.game_name(),
        "start": game.start().position_text(),
        "startTurn": colour(position, game.start().turn()),
        "starter": colour(position, Player::First),
        "fen": position.position_text(),
        "turn": colour(position, position.turn()),
        "width": picture.width,
        "height": picture.height,
        "chequered": picture.is_chequered(),
        "places": places.collect::<Vec<_>>(),
        "moves": moves.into_iter().map(|mv| move_json(position, mv)).collect::<Vec<_>>(),
        "last": game.positions().zip(game.moves()).last().map(|(before, &mv)| move_json(before, mv)),
        "ending": game.ending().map(|ending| json!({ "winner": ending.winner.map(|side| colour(position, side)), "reason": ending.reason })),
        "table": verdicts::describe(&game, &server.tables(position.description)),
    }))
}

#[derive(Deserialize)]
struct Arrangement {
    game: String,
    turn: Colour,
    pieces: Vec<Option<PieceOnPage>>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Colour {
    White,
    Black,
}

#[derive(Clone, Copy, Deserialize)]
struct PieceOnPage {
    colour: Colour,
    king: bool,
}

/// The position that the editor shows, as text.
pub fn arrange(_: &Server, body: &[u8]) -> Result<Value, Refusal> {
    let request: Arrangement = serde_json::from_slice(body)?;
    let rules = AnyGame::start(&request.game)?;
    let player = |colour| {
        if rules.is_white(Player::First) == (colour == Colour::White) {
            Player::First
        } else {
            Player::Second
        }
    };
    let pieces: Vec<_> = request
        .pieces
        .iter()
        .map(|piece| piece.map(|piece| Piece { owner: player(piece.colour), is_king: piece.king }))
        .collect();
    Ok(json!({ "fen": rules.arranged(&pieces, player(request.turn))?.position_text() }))
}
