//! What a file holds, so that a command never writes over something else.

use std::path::Path;

use crate::record::{holds_games, holds_positions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Games,
    Positions,
    Html,
    Svg,
    Png,
    ManPage,
    SelfPlay,
    Weights,
    Training,
    Ladder,
    Book,
    Costs,
    Proofs,
    Certificate,
    Database,
    Table,
}

struct Signs {
    kind: Kind,
    name: &'static str,
    /// How such a file may begin, in either case.
    beginnings: &'static [&'static [u8]],
    extensions: &'static [&'static str],
}

const fn signs(
    kind: Kind,
    name: &'static str,
    beginnings: &'static [&'static [u8]],
    extensions: &'static [&'static str],
) -> Signs {
    Signs { kind, name, beginnings, extensions }
}

const SIGNS: [Signs; 16] = [
    signs(Kind::Games, "games in PDN", &[b"[Event \""], &["pdn"]),
    signs(Kind::Positions, "positions", &[], &["fen"]),
    signs(Kind::Html, "HTML", &[b"<!doctype html", b"<html"], &["html", "htm"]),
    signs(Kind::Svg, "SVG", &[b"<svg"], &["svg"]),
    signs(Kind::Png, "PNG", &[b"\x89PNG"], &["png"]),
    signs(Kind::ManPage, "text for man", &[b".ie \\n", b".TH "], &["1"]),
    signs(Kind::SelfPlay, "Damier's self-play", &[b"DMRGAMES"], &["games"]),
    signs(Kind::Weights, "Damier's weights", &[b"DMRWEIGH"], &["weights"]),
    signs(Kind::Training, "unfinished training", &[b"DMRTRAIN"], &["checkpoint"]),
    signs(Kind::Ladder, "a record of learning", &[b"{\"generation\""], &["jsonl"]),
    signs(Kind::Book, "book moves", &[b"DMRBOOK\0"], &["book"]),
    signs(Kind::Costs, "a net of the solver", &[b"DMRCOSTS"], &["costs"]),
    signs(Kind::Proofs, "Damier's proofs", &[b"DMRPROOF"], &["proof"]),
    signs(Kind::Certificate, "certified moves", &[b"DMRCERTI"], &["certificate"]),
    signs(Kind::Database, "a database", &[b"SQLite format 3\0"], &["db"]),
    signs(Kind::Table, "endgame results", &[b"DamierTB"], &["dtb"]),
];

impl Kind {
    /// How much of a file is looked at.
    pub(super) const SAMPLE_BYTES: u64 = 256 << 10;

    fn signs(self) -> &'static Signs {
        SIGNS.iter().find(|signs| signs.kind == self).unwrap_or(&SIGNS[0])
    }

    fn of(sample: &[u8]) -> Option<Self> {
        let begins_with =
            |sign: &[u8]| sample.get(..sign.len()).is_some_and(|it| it.eq_ignore_ascii_case(sign));
        let by_sign = SIGNS.iter().find(|signs| signs.beginnings.iter().any(|sign| begins_with(sign)));
        by_sign
            .map(|signs| signs.kind)
            .or_else(|| holds_games(sample).then_some(Self::Games))
            .or_else(|| holds_positions(sample).then_some(Self::Positions))
    }

    /// Whether a file that begins with `sample` is empty or of this kind. Where that does not show, as in a
    /// damaged file, its name tells.
    pub(super) fn check(self, path: &Path, sample: &[u8]) -> Result<(), String> {
        let Signs { name, beginnings, extensions, .. } = self.signs();
        let sample = sample.strip_prefix("\u{feff}".as_bytes()).unwrap_or(sample).trim_ascii_start();
        let was_cut_short = sample.is_empty() || beginnings.iter().any(|sign| sign.starts_with(sample));
        let extension = path.extension().unwrap_or_default();
        match Self::of(sample) {
            Some(found) if found == self => Ok(()),
            Some(found) => Err(format!("it holds {}, not {name}", found.signs().name)),
            None if was_cut_short || extensions.iter().any(|ours| extension.eq_ignore_ascii_case(ours)) => {
                Ok(())
            }
            None => Err(format!("it is not a file of {name}")),
        }
    }
}
