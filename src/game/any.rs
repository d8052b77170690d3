//! The list of games, and one type that holds a position of any of them.

use super::draughts::{Antidraughts, Breakthrough, Draughts, Frisian, House, International, Killer};
use super::konane::{Konane, Large, Small};
use super::{DrawCounter, Error, Game, Move, MoveKey, Notation, Outcome, Player, Tension, excerpt};

/// Defines [`Variant`] and `with_game!`. The `$d` argument is a dollar sign for the inner macro.
macro_rules! games {
    ($d:tt $($variant:ident: $position:ty,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Variant {
            $($variant($position),)+
        }

        $(impl From<$position> for AnyGame {
            fn from(position: $position) -> Self {
                Self(Variant::$variant(position))
            }
        })+

        /// Each game's way to read a name, as the initial position of that game.
        const STARTERS: &[fn(&str) -> Result<AnyGame, Error>] =
            &[$(|name| <$position>::start(name).map(AnyGame::from),)+];

        /// Evaluates `$body` with `$name` bound to the position under its own type. This is where a
        /// game is chosen: everything that `$body` calls is compiled for that one game.
        macro_rules! with_game {
            ($d any:expr, $d name:ident => $d body:expr) => {
                match $d any.0 {
                    $($crate::game::Variant::$variant($d name) => $d body,)+
                }
            };
        }
        pub(crate) use with_game;
    };
}

games! { $
    International: Draughts<International>,
    House: Draughts<House>,
    Killer: Draughts<Killer>,
    Breakthrough: Draughts<Breakthrough>,
    Antidraughts: Draughts<Antidraughts>,
    Frisian: Draughts<Frisian>,
    Konane: Konane<Small>,
    LargeKonane: Konane<Large>,
}

/// A position of any game that Damier plays, chosen by name at run time.
///
/// ```
/// use damier::game::{AnyGame, Notation};
///
/// let small = AnyGame::start("konane-4x4")?;
/// assert_eq!(small.position_text(), "bwbw/wbwb/bwbw/wbwb b");
/// # Ok::<(), damier::game::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnyGame(pub(crate) Variant);

const GAME_NAMES: &str = "international, house, killer, breakthrough, antidraughts, frisian, konane, and konane-WxH with sides from 2 to 20";

/// Implements trait methods by passing them on to the position inside.
macro_rules! forward {
    ($(fn $method:ident(&self $(, $argument:ident: $kind:ty)*) $(-> $result:ty)?;)+) => {
        $(fn $method(&self $(, $argument: $kind)*) $(-> $result)? {
            with_game!(self, position => position.$method($($argument),*))
        })+
    };
}

impl Game for AnyGame {
    forward! {
        fn turn(&self) -> Player;
        fn generate(&self, moves: &mut Vec<Move>);
        fn hash(&self) -> u64;
        fn move_key(&self, mv: Move) -> MoveKey;
        fn outcome_without_moves(&self) -> Outcome;
        fn reason_without_moves(&self) -> &'static str;
        fn draw_counter(&self) -> Option<DrawCounter>;
        fn repetition_draws(&self) -> bool;
        fn tension(&self) -> Tension;
        fn is_threatened(&self) -> bool;
        fn generate_captures(&self, moves: &mut Vec<Move>);
        fn count_moves(&self, scratch: &mut Vec<Move>) -> usize;
        fn has_moves(&self) -> bool;
    }

    fn play(&self, mv: Move) -> Self {
        with_game!(self, position => position.play(mv).into())
    }

    fn with_fresh_counter(&self) -> Self {
        with_game!(self, position => position.with_fresh_counter().into())
    }
}

impl Notation for AnyGame {
    forward! {
        fn game_name(&self) -> String;
        fn position_text(&self) -> String;
        fn move_text(&self, mv: Move) -> String;
        fn matching_moves(&self, text: &str) -> Result<Vec<Move>, Error>;
        fn diagram(&self) -> String;
        fn player_name(&self, player: Player) -> &'static str;
    }

    fn start(name: &str) -> Result<Self, Error> {
        let plain = name.trim().to_lowercase().replace('ō', "o").replace('×', "x");
        STARTERS.iter().find_map(|start| start(&plain).ok()).ok_or_else(|| {
            Error::Game(format!("there is no game called '{}' (the games are {GAME_NAMES})", excerpt(name)))
        })
    }

    fn parse_position(&self, text: &str) -> Result<Self, Error> {
        // A Kōnane position gives its own size, and the size decides the type.
        let rules = match self.0 {
            Variant::Konane(_) | Variant::LargeKonane(_) => match super::konane::game_name_of(text)? {
                Some(name) => Self::start(&name)?,
                None => *self,
            },
            _ => *self,
        };
        with_game!(rules, position => position.parse_position(text).map(Self::from))
    }
}
