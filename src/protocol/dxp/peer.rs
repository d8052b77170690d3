//! Our side of a DXP connection, as the initiator of games or as the follower.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossbeam_channel::{Receiver, at, never, select};

use super::bout::Bout;
use super::link::{Link, Received};
use super::message::{Answer, Claim, GameRequest, Message, find_move};
use super::{News, Order, Plan};
use crate::engine::{Engine, Event, Purpose, Report, Search};
use crate::game::{AnyGame, Game, Move, Player};

const OUR_NAME: &str = concat!("Damier ", env!("CARGO_PKG_VERSION"));
/// pydraughts takes each read for one message, and loses a move that follows another too closely.
const PAUSE_BEFORE_FIRST_MOVE: Duration = Duration::from_millis(100);
/// How long the other side has to answer a request or the end of a game.
const PATIENCE: Duration = Duration::from_secs(60);
const PATIENCE_WHEN_QUITTING: Duration = Duration::from_secs(1);

/// What we have sent, and are waiting for an answer to.
enum Awaited {
    GameAnswer(GameRequest),
    GameEnd { is_last: bool },
    BackAnswer { plies: usize },
}

pub struct Peer<'a> {
    link: Link,
    engine: &'a mut Engine,
    tell: &'a mut dyn FnMut(News) -> Result<()>,
    rules: AnyGame,
    /// Only the initiator has one.
    plan: Option<&'a Plan>,
    ponders: bool,
    bout: Option<Bout>,
    /// With the move that it expects, if it is pondering.
    search: Option<(Search, Option<Move>)>,
    turn_began: Instant,
    awaited: Option<(Awaited, Instant)>,
    games_played: u64,
    has_heard: bool,
    is_finished: bool,
}

impl<'a> Peer<'a> {
    pub fn new(
        link: Link,
        engine: &'a mut Engine,
        rules: AnyGame,
        plan: Option<&'a Plan>,
        ponders: bool,
        tell: &'a mut dyn FnMut(News) -> Result<()>,
    ) -> Self {
        Self {
            link,
            engine,
            tell,
            rules,
            plan,
            ponders,
            bout: None,
            search: None,
            turn_began: Instant::now(),
            awaited: None,
            games_played: 0,
            has_heard: false,
            is_finished: false,
        }
    }

    /// Plays until the session ends. Returns false if the other side left without a word.
    pub fn run(mut self, orders: &Receiver<Order>) -> Result<bool> {
        self.request_game()?;
        while !self.is_finished {
            let events = self.search.as_ref().map_or_else(never, |(search, _)| search.events().clone());
            let deadline = self.awaited.as_ref().map_or_else(never, |&(_, deadline)| at(deadline));
            select! {
                recv(self.link.incoming) -> received => match received {
                    Ok(received) => self.receive(received)?,
                    Err(_) => return self.part("closed the connection"),
                },
                recv(events) -> event => if let Event::Done(report) = event? {
                    self.play(&report)?;
                },
                recv(orders) -> order => self.obey(order?)?,
                recv(deadline) -> _ => return self.part("did not answer"),
            }
        }
        Ok(true)
    }

    /// Keeps the game so far when the other side is lost.
    fn part(mut self, what_it_did: &str) -> Result<bool> {
        let was_last = matches!(self.awaited, Some((Awaited::GameEnd { is_last: true }, _)));
        let was_playing = self.bout.as_ref().is_some_and(|bout| bout.game.ending().is_none());
        self.close_game(Claim::Unknown)?;
        if !was_last && (was_playing || self.plan.is_some_and(|plan| self.games_played < plan.games)) {
            bail!("the other side {what_it_did} before the games were over");
        }
        Ok(self.has_heard || was_last)
    }

    /// A failure to send shows as the connection closing, which is handled in one place.
    fn send(&mut self, message: &Message) {
        if self.link.send(message).is_err() {
            self.link.incoming = crossbeam_channel::bounded(0).1;
        }
    }

    fn send_and_await(&mut self, message: &Message, awaited: Awaited) {
        self.search = None;
        self.awaited = Some((awaited, Instant::now() + PATIENCE));
        self.send(message);
    }

    fn complain(&mut self, cause: String) -> Result<()> {
        self.send(&Message::Chat(format!("error: {cause}")));
        (self.tell)(News::Complaint(cause))
    }

    fn receive(&mut self, received: Received) -> Result<()> {
        self.has_heard = true;
        match received.message {
            Ok(Message::GameRequest(request)) => self.answer_request(Ok(request)),
            Ok(Message::GameAnswer { name, answer }) => self.hear_answer(name, answer),
            Ok(Message::Move { from, to, taken, .. }) => {
                self.turn_began = received.at;
                self.hear_move(from, to, &taken)
            }
            Ok(Message::GameEnd { verdict, is_last }) => self.hear_end(verdict, is_last),
            Ok(Message::Chat(text)) => (self.tell)(News::Chat(text)),
            Ok(Message::BackRequest { move_number, turn }) => self.answer_take_back(move_number, turn),
            Ok(Message::BackAnswer(answer)) => self.hear_take_back(answer),
            Err(cause) if received.letter == b'R' => self.answer_request(Err(cause)),
            Err(cause) => self.complain(cause),
        }
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Chat(text) => self.send(&Message::Chat(text)),
            Order::TakeBack { move_number, turn } => match self.plies_before(move_number, turn) {
                Some(plies) => self.send_and_await(
                    &Message::BackRequest { move_number, turn },
                    Awaited::BackAnswer { plies },
                ),
                None => {
                    return (self.tell)(News::Complaint("there is no such move to go back to".to_owned()));
                }
            },
            Order::Quit if self.bout.is_none() => self.is_finished = true,
            Order::Quit => {
                self.end_game(Claim::Unknown, true);
                self.awaited =
                    Some((Awaited::GameEnd { is_last: true }, Instant::now() + PATIENCE_WHEN_QUITTING));
            }
        }
        Ok(())
    }

    fn request_game(&mut self) -> Result<()> {
        if let Some(plan) = self.plan {
            self.clear_engine()?;
            let follower = if self.games_played.is_multiple_of(2) {
                plan.first_colour.opponent()
            } else {
                plan.first_colour
            };
            let request = GameRequest::new(OUR_NAME, &plan.start, follower, plan.time, plan.moves);
            self.send_and_await(&Message::GameRequest(request.clone()), Awaited::GameAnswer(request));
        }
        Ok(())
    }

    fn clear_engine(&mut self) -> Result<()> {
        self.engine.forget();
        Ok(self.engine.prepare()?)
    }

    fn answer_request(&mut self, request: Result<GameRequest, String>) -> Result<()> {
        let answer = |answer| Message::GameAnswer { name: OUR_NAME.to_owned(), answer };
        if request.as_ref().is_ok_and(|request| !request.is_known_version) {
            self.send(&answer(Answer::Unsupported));
            return Ok(());
        }
        let bout = request.and_then(|request| match self.bout {
            None if self.plan.is_none() => {
                Ok(Bout::new(request.start(&self.rules)?, request.follower, request.name.clone(), &request))
            }
            _ => Err("a game can be asked only of the follower, and only between games".to_owned()),
        });
        match bout {
            Ok(bout) => {
                self.clear_engine()?;
                self.send(&answer(Answer::Accepted));
                self.turn_began = Instant::now();
                if self.bout.insert(bout).is_our_turn() {
                    std::thread::sleep(PAUSE_BEFORE_FIRST_MOVE);
                }
                self.take_turn()
            }
            Err(cause) => {
                self.send(&answer(Answer::Refused));
                self.complain(cause)
            }
        }
    }

    fn hear_answer(&mut self, name: String, answer: Answer) -> Result<()> {
        let Some((Awaited::GameAnswer(request), _)) =
            self.awaited.take_if(|(awaited, _)| matches!(awaited, Awaited::GameAnswer(_)))
        else {
            return self.complain("no game was asked for".to_owned());
        };
        if answer != Answer::Accepted {
            bail!("{name} refused the game");
        }
        let start = request.start(&self.rules).map_err(anyhow::Error::msg)?;
        self.bout = Some(Bout::new(start, request.follower.opponent(), name, &request));
        self.turn_began = Instant::now();
        self.take_turn()
    }

    fn hear_move(&mut self, from: u32, to: u32, taken: &[u32]) -> Result<()> {
        let Some(bout) = self.bout.as_mut().filter(|bout| !bout.is_our_turn()) else {
            return self.complain("a move came out of turn".to_owned());
        };
        match find_move(bout.game.position(), from, to, taken) {
            Ok(mv) => {
                bout.play(mv, Duration::ZERO);
                self.take_turn()
            }
            Err(cause) => {
                // The two boards now differ, so the game cannot go on.
                self.end_game(Claim::Unknown, self.is_last_game());
                self.complain(cause)
            }
        }
    }

    fn is_last_game(&self) -> bool {
        self.plan.is_some_and(|plan| self.games_played + 1 >= plan.games)
    }

    /// Starts to think, or ends the game, if it is our turn. A follower plays on in a drawn game,
    /// since the initiator may count draws differently.
    fn take_turn(&mut self) -> Result<()> {
        let pondering = self.search.take();
        let Some(bout) = self.bout.as_ref().filter(|bout| bout.is_our_turn() && self.awaited.is_none())
        else {
            return Ok(());
        };
        let ending = bout.game.ending().filter(|_| self.plan.is_some() || !bout.game.position().has_moves());
        if ending.is_some() || self.plan.is_some() && bout.is_at_move_limit() {
            let verdict = ending.map_or(Claim::Unknown, |ending| Claim::of(ending.winner, bout.ours));
            self.end_game(verdict, self.is_last_game());
        } else if let Some((search, _)) = pondering
            .filter(|(_, expected)| expected.is_some() && expected.as_ref() == bout.game.moves().last())
        {
            search.ponder_hit();
            self.search = Some((search, None));
        } else {
            self.engine.set_game(bout.game.clone());
            self.search = Some((self.engine.start(bout.limits(Purpose::Play))?, None));
        }
        Ok(())
    }

    fn play(&mut self, report: &Report) -> Result<()> {
        self.search = None;
        let (Some(mut bout), Some(mv)) = (self.bout.take(), report.best()) else { return Ok(()) };
        let used = self.turn_began.elapsed();
        Message::of_move(bout.game.position(), mv, used).iter().for_each(|message| self.send(message));
        bout.play(mv, used);
        if let Some(&expected) = report.principal_variation().get(1).filter(|_| self.ponders) {
            let mut game = bout.game.clone();
            game.play(expected);
            if game.ending().is_none() {
                self.engine.set_game(game);
                self.search = Some((self.engine.start(bout.limits(Purpose::Ponder))?, Some(expected)));
            }
        }
        self.bout = Some(bout);
        Ok(())
    }

    fn end_game(&mut self, verdict: Claim, is_last: bool) {
        if !matches!(self.awaited, Some((Awaited::GameEnd { .. }, _))) {
            self.send_and_await(&Message::GameEnd { verdict, is_last }, Awaited::GameEnd { is_last });
        }
    }

    fn hear_end(&mut self, mut verdict: Claim, mut is_last: bool) -> Result<()> {
        if self.bout.is_none() {
            self.is_finished |= is_last;
            return Ok(());
        }
        if let Some((Awaited::GameEnd { is_last: we_said_last }, _)) = self.awaited.take() {
            // An answer is never answered. Nor is its reason believed: pydraughts echoes ours.
            verdict = Claim::Unknown;
            is_last |= we_said_last;
        } else {
            is_last |= self.is_last_game();
            self.send(&Message::GameEnd { verdict: Claim::Unknown, is_last });
        }
        self.close_game(verdict)?;
        self.is_finished = is_last;
        if is_last { Ok(()) } else { self.request_game() }
    }

    fn close_game(&mut self, their_verdict: Claim) -> Result<()> {
        self.search = None;
        let Some(bout) = self.bout.take() else { return Ok(()) };
        self.games_played += 1;
        (self.tell)(News::GameOver(bout.record(OUR_NAME, their_verdict)))
    }

    fn plies_before(&self, move_number: u32, turn: Player) -> Option<usize> {
        self.bout.as_ref().filter(|_| self.awaited.is_none())?.plies_before(move_number, turn)
    }

    fn answer_take_back(&mut self, move_number: u32, turn: Player) -> Result<()> {
        let plies = self.plies_before(move_number, turn);
        self.send(&Message::BackAnswer(if plies.is_some() { Answer::Accepted } else { Answer::Refused }));
        if plies.is_some() { self.resume(plies) } else { Ok(()) }
    }

    fn hear_take_back(&mut self, answer: Answer) -> Result<()> {
        match self.awaited.take_if(|(awaited, _)| matches!(awaited, Awaited::BackAnswer { .. })) {
            Some((Awaited::BackAnswer { plies }, _)) => {
                self.resume((answer == Answer::Accepted).then_some(plies))
            }
            _ => self.complain("no take-back was asked for".to_owned()),
        }
    }

    /// Goes on with the game, from after `plies` plies if that is given.
    fn resume(&mut self, plies: Option<usize>) -> Result<()> {
        if let Some((bout, plies)) = self.bout.as_mut().zip(plies) {
            bout.take_back_to(plies);
        }
        self.search = None;
        self.turn_began = Instant::now();
        self.take_turn()
    }
}
