//! The client's side of UGI.

use super::language::{Heard, Language};
use super::options::{Declared, settle};
use super::pipe::{Pipe, TIME_TO_GREET};
use super::{Fault, Greeting, Turn};
use crate::arena::entrant::Entrant;
use crate::engine::Purpose;
use crate::game::{History, Move, Notation};

pub struct Ugi;

/// Reads `option name N type T [default D] [min A] [max B] [var V]…`.
fn declaration(line: &str) -> Option<Declared> {
    let rest = line.strip_prefix("option name ")?;
    let (name, rest) = rest.split_once(" type ").unwrap_or((rest, ""));
    let bound = |keyword| rest.split_once(keyword)?.1.split_whitespace().next()?.parse().ok();
    let choices = if rest.starts_with("check") { " var true var false" } else { rest };
    let choices = choices.split(" var ").skip(1).map(|choice| choice.trim().to_owned()).collect();
    Some(Declared { name: name.trim().to_owned(), choices, least: bound(" min "), most: bound(" max ") })
}

impl<G: Notation> Language<G> for Ugi {
    const PONDER_HIT: &'static str = "ponderhit";

    fn set_up(pipe: &mut Pipe<G>, entrant: &Entrant, rules: &G) -> Result<Greeting, Fault> {
        let mut name = None;
        let mut declared = Vec::new();
        pipe.ask_within(TIME_TO_GREET, "ugi", "ugiok", |line| {
            name = line.strip_prefix("id name ").map(|name| name.trim().to_owned()).or(name.take());
            declared.extend(declaration(line));
        })?;
        let game = rules.game_name();
        let has_game_option = declared.iter().any(|option| option.is_named("Game"));
        let mut warnings = Vec::new();
        let own = settle(entrant, &declared, &mut warnings)?;
        let options = has_game_option
            .then_some(("Game", &*game))
            .into_iter()
            .chain(entrant.ponders.then_some(("Ponder", "true")))
            .chain(own);
        let lines: String =
            options.map(|(name, value)| format!("setoption name {name} value {value}\n")).collect();
        let mut refusal = None;
        pipe.ask(&(lines + "isready"), "readyok", |line| {
            refusal = line.strip_prefix("info string error: ").map(str::to_owned).or(refusal.take());
        })?;
        refusal.map_or(Ok(Greeting { name, warnings }), |message| Err(Fault::Forfeit(message)))
    }

    fn new_game(pipe: &mut Pipe<G>) -> Result<(), Fault> {
        pipe.ask("uginewgame\nisready", "readyok", |_| {})
    }

    fn search(rules: &G, game: &History<G>, moves: &[String], turn: &Turn) -> String {
        let start = game.start();
        let limits = &turn.limits;
        let position =
            if start == rules { "startpos".to_owned() } else { format!("fen {}", start.position_text()) };
        let moves = if moves.is_empty() { String::new() } else { format!(" moves {}", moves.join(" ")) };
        let go = [
            (limits.purpose == Purpose::Ponder).then(|| " ponder".to_owned()),
            limits.clock.map(|clock| {
                let mut clocks = [clock, turn.opponents_clock.unwrap_or(clock)];
                clocks.rotate_left(game.position().turn().index());
                let [(time1, inc1), (time2, inc2)] =
                    clocks.map(|clock| (clock.remaining.as_millis(), clock.increment.as_millis()));
                format!(" p1time {time1} p2time {time2} p1inc {inc1} p2inc {inc2}")
            }),
            limits.clock.and_then(|clock| clock.moves_to_go).map(|moves| format!(" movestogo {moves}")),
            limits.move_time.map(|time| format!(" movetime {}", time.as_millis().max(1))),
            limits.depth.map(|depth| format!(" depth {}", depth.plies())),
            limits.nodes.map(|nodes| format!(" nodes {nodes}")),
        ];
        format!("position {position}{moves}\ngo{}", go.into_iter().flatten().collect::<String>())
    }

    fn move_text(position: &G, mv: Move) -> String {
        position.move_text(mv)
    }

    fn hear(line: &str, heard: &mut Heard) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let after = |keyword| words.iter().position(|&word| word == keyword).map(|at| &words[at + 1..]);
        let number = |keyword| after(keyword)?.first()?.parse::<i32>().ok();
        match words.as_slice() {
            ["info", "string", ..] => {}
            ["info", ..] if number("multipv").is_none_or(|rank| rank == 1) => {
                let mate = number("mate")
                    .map(|moves| f64::from(moves).signum() * (100.0 - f64::from(moves).abs() / 50.0));
                heard.score = number("cp").map(|cp| f64::from(cp) / 100.0).or(mate).or(heard.score);
                heard.depth = number("depth").and_then(|depth| depth.try_into().ok()).or(heard.depth);
                if let Some(line) = after("pv") {
                    heard.line = line.iter().take(2).map(|&text| text.to_owned()).collect();
                }
            }
            ["bestmove", rest @ ..] => {
                heard.best = Some(rest.first().copied().unwrap_or_default().to_owned())
            }
            _ => {}
        }
    }
}
