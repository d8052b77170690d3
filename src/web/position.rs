//! What the page needs to draw a position and take a move in it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Refusal, Server};
use crate::endgame::TableVerdict;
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
        let rules = self.game.as_deref().map_or(Ok(server.rules), AnyGame::start)?;
        let mut game = History::new(rules.parse_position(self.start.as_deref().unwrap_or("start"))?);
        for text in &self.moves {
            game.play(game.position().parse_move(text)?);
        }
        Ok(game)
    }
}

fn colour(rules: &AnyGame, player: Player) -> &'static str {
    if rules.is_white(player) { "white" } else { "black" }
}

pub fn move_json(position: &AnyGame, mv: Move) -> Value {
    let gesture = position.gesture(mv);
    json!({ "text": position.move_text(mv), "routes": gesture.routes, "taken": gesture.taken })
}

pub fn describe(server: &Server, request: Whereabouts) -> Result<Value, Refusal> {
    let game = request.history(server)?;
    let (position, picture) = (game.position(), game.position().picture());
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
        "table": table_json(server, position),
    }))
}

fn table_json(server: &Server, position: &AnyGame) -> Option<Value> {
    let entry = |text: Option<String>, verdict: TableVerdict| json!({ "text": text, "result": verdict.in_play.name(), "barred": verdict.in_play != verdict.in_theory, "distance": verdict.distance });
    let tables = server.tables(position.description);
    let moves = position.move_verdicts(&tables)?.into_iter();
    let moves: Vec<_> = moves.map(|(mv, verdict)| entry(Some(position.move_text(mv)), verdict)).collect();
    Some(json!({ "position": entry(None, position.verdict(None, &tables)?), "moves": moves }))
}

#[derive(Deserialize)]
pub struct Arrangement {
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
pub fn arrange(_: &Server, request: Arrangement) -> Result<Value, Refusal> {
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
