//! A DXP engine, which follows while the runner initiates and plays its opponent's moves.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use super::process::Process;
use super::{Contestant, Deadline, Fault, Greeting, Reply, Surroundings, Turn};
use crate::arena::entrant::{ENGINE_PORT, Entrant, RUNNER_PORT};
use crate::arena::time_control::{ClockRule, TimeControl};
use crate::game::{History, Move, Notation, Player};
use crate::protocol::dxp::link::Link;
use crate::protocol::dxp::message::{Answer, Claim, GameRequest, Message, find_move};
use crate::protocol::dxp::{PORT, socket_address};

/// DXP has only a time for the whole game. A time for each move becomes this many times as much.
const MOVES_IN_A_GAME: u32 = 75;
const CONNECTION_POLL: Duration = Duration::from_millis(10);

pub struct Follower<G> {
    link: Link,
    process: Option<Process>,
    label: String,
    surroundings: Surroundings<G>,
    game: Option<GameInPlay>,
}

struct GameInPlay {
    side: Player,
    opening_plies: usize,
    /// How much of the game the engine knows of.
    plies_known: usize,
    agreed_moves: u32,
    /// When its clock last began to run.
    prompted: Instant,
}

fn explained(process: &Option<Process>, fault: Fault) -> Fault {
    match process {
        Some(process) => process.explain(fault),
        None => fault,
    }
}

/// The nearest to `control` that DXP can carry.
fn carried(control: TimeControl) -> ClockRule {
    let per_move =
        ClockRule { period: None, base: Duration::ZERO, increment: control.move_time.unwrap_or_default() };
    let rule = control.clock.unwrap_or(per_move);
    let time =
        rule.base.saturating_add(rule.increment.saturating_mul(rule.period.unwrap_or(MOVES_IN_A_GAME)));
    ClockRule { period: rule.period, base: GameRequest::nearest_time(time), increment: Duration::ZERO }
}

pub fn greeting(control: TimeControl) -> Greeting {
    let rule = carried(control);
    let warning = (TimeControl { clock: Some(rule), ..TimeControl::default() } != control).then(|| {
        let moves = rule.period.map_or("the game".to_owned(), |moves| format!("{moves} moves"));
        let seconds = rule.base.as_secs();
        format!("DXP carries only a plain clock, in steps of 6 s, so it gets {seconds} s for {moves}, not {control}")
    });
    Greeting { name: None, warnings: warning.into_iter().collect() }
}

impl<G: Notation> Follower<G> {
    pub fn start(entrant: &Entrant, surroundings: &Surroundings<G>) -> Result<Self, Fault> {
        let failed = |cause: io::Error| Fault::Crash(cause.to_string());
        let _until_connected = surroundings.turn_to_start();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port().to_string();
        let listener = entrant.mentions(RUNNER_PORT).then_some(listener);
        let words: Vec<String> = entrant
            .command
            .iter()
            .map(|word| word.replace(RUNNER_PORT, &port).replace(ENGINE_PORT, &port))
            .collect();
        let spawn = || Process::spawn(&words, entrant.folder.as_deref(), surroundings.debug);
        let mut process = (!words.is_empty()).then(spawn).transpose()?;
        if let Some(process) = &mut process
            && let Some(stdout) = process.child.stdout.take()
        {
            process.last_words.listen_to(Box::new(stdout), false).map_err(failed)?;
        }

        let address = if entrant.mentions(ENGINE_PORT) {
            port
        } else {
            entrant.address.clone().unwrap_or(PORT.to_string())
        };
        let address = socket_address(&address).map_err(Fault::Forfeit)?;
        let deadline = Deadline::after(surroundings.timeout);
        let stream = loop {
            let attempt = match &listener {
                Some(listener) => listener.accept().map(|(stream, _)| stream),
                None => TcpStream::connect_timeout(&address, surroundings.timeout),
            };
            match attempt {
                Err(cause)
                    if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::ConnectionRefused) => {}
                outcome => break outcome.map_err(failed)?,
            }
            if let Some(status) = process.as_mut().and_then(|process| process.exit_status(Duration::ZERO)) {
                return Err(explained(&process, Fault::Crash(status)));
            }
            deadline.check(Instant::now()).map_err(|fault| explained(&process, fault))?;
            if surroundings.halt.recv_timeout(CONNECTION_POLL)
                != Err(crossbeam_channel::RecvTimeoutError::Timeout)
            {
                return Err(Fault::Interrupted);
            }
        };
        let link = Link::new(stream).map_err(failed)?;
        Ok(Self { link, process, label: entrant.label(), surroundings: surroundings.clone(), game: None })
    }

    fn send(&mut self, message: &Message) -> Result<(), Fault> {
        self.surroundings.trace(&self.label, '<', message);
        self.link.send(message).map_err(|cause| Fault::Crash(cause.to_string()))
    }

    /// The next message that bears on the game, and how long after the question it came.
    fn receive(&mut self, deadline: Deadline) -> Result<(Message, Duration), Fault> {
        loop {
            let received = self.surroundings.receive(&self.link.incoming, deadline)?;
            let received = received.ok_or_else(|| {
                explained(&self.process, Fault::Crash("the engine closed the connection".to_owned()))
            })?;
            let message = received.message.map_err(Fault::Forfeit)?;
            let elapsed = deadline.check(received.at)?;
            self.surroundings.trace(&self.label, '>', &message);
            match message {
                Message::Chat(_) => {}
                Message::BackRequest { .. } => self.send(&Message::BackAnswer(Answer::Refused))?,
                message => return Ok((message, elapsed)),
            }
        }
    }

    /// Passes on the opponent's move, if the engine has yet to hear of it.
    fn relay(&mut self, game: &History<G>) -> Result<(), Fault> {
        let Some(state) = self.game.as_mut().filter(|state| state.plies_known < game.moves().len()) else {
            return Ok(());
        };
        let news = game.positions().zip(game.moves()).nth(state.plies_known);
        state.plies_known = game.moves().len();
        state.prompted = Instant::now();
        news.and_then(|(position, &mv)| Message::of_move(position, mv, Duration::ZERO))
            .map_or(Ok(()), |message| self.send(&message))
    }
}

impl<G: Notation> Contestant<G> for Follower<G> {
    fn new_game(
        &mut self,
        opening: &History<G>,
        side: Player,
        control: TimeControl,
    ) -> Result<TimeControl, Fault> {
        let rule = carried(control);
        let request =
            GameRequest::new("Damier match", opening.position(), side, rule.base, rule.period.unwrap_or(0));
        let agreed_moves = request.moves;
        self.send(&Message::GameRequest(request))?;
        let Message::GameAnswer { answer: Answer::Accepted, .. } =
            self.receive(Deadline::after(self.surroundings.timeout))?.0
        else {
            return Err(Fault::Forfeit("it refused the game".to_owned()));
        };
        let plies = opening.moves().len();
        self.game = Some(GameInPlay {
            side,
            opening_plies: plies,
            plies_known: plies,
            agreed_moves,
            prompted: Instant::now(),
        });
        Ok(TimeControl { clock: Some(rule), ..TimeControl::default() })
    }

    fn think(&mut self, game: &History<G>, _: &Turn, allowed: Duration) -> Result<Reply, Fault> {
        self.relay(game)?;
        let mut state = self.game.take().ok_or(Fault::Interrupted)?;
        match self.receive(Deadline { asked: state.prompted, allowed })? {
            (Message::Move { from, to, taken, .. }, elapsed) => {
                let best = find_move(game.position(), from, to, &taken).map_err(Fault::IllegalMove)?;
                state.plies_known += 1;
                self.game = Some(state);
                Ok(Reply { best, expected: None, score: None, depth: None, elapsed })
            }
            (Message::GameEnd { verdict, is_last }, _) => {
                self.send(&Message::GameEnd { verdict: Claim::Unknown, is_last })?;
                let moves_made = (game.moves().len() - state.opening_plies) / 2;
                Err(match verdict {
                    Claim::ILose => Fault::Resignation,
                    _ if state.agreed_moves > 0 && moves_made >= state.agreed_moves as usize => {
                        Fault::AgreedLimit
                    }
                    _ => Fault::Claim { is_win: verdict == Claim::IWin },
                })
            }
            (other, _) => Err(Fault::Forfeit(format!("it sent '{other}' in place of a move"))),
        }
    }

    fn ponder(&mut self, _: &History<G>, _: Move, _: &Turn) {}

    /// A game ends on the sender's turn. So a last move that the engine has not seen is not sent,
    /// unless it leaves the engine no reply but to end the game itself.
    fn end_game(&mut self, game: &History<G>, winner: Option<Player>) -> Result<(), Fault> {
        let Some(side) = self.game.as_ref().map(|state| state.side) else { return Ok(()) };
        let has_to_end_it = game.position().turn() == side && !game.position().has_moves();
        let ours = Message::GameEnd { verdict: Claim::of(winner, side.opponent()), is_last: false };
        if has_to_end_it {
            self.relay(game)?
        } else {
            self.send(&ours)?
        }
        self.game = None;
        let deadline = Deadline::after(self.surroundings.timeout);
        while !matches!(self.receive(deadline)?.0, Message::GameEnd { .. }) {}
        if has_to_end_it { self.send(&ours) } else { Ok(()) }
    }
}
