//! What people read about each game. `texts.json` has its title and its rules, in English and in French.

use std::sync::LazyLock;

use serde_json::Value;

use crate::game::picture::Pictured;
use crate::game::{AnyGame, Description, Family};

static TEXTS: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("texts.json")).unwrap_or_default());

/// For each language, a `title` and a list of `rules`.
pub fn of(game: &Description) -> &'static Value {
    &TEXTS[game.name]
}

/// In English, with the size of the board where that is a choice.
pub fn title(position: &AnyGame) -> String {
    let game = position.description;
    let title = of(game)["en"]["title"].as_str().unwrap_or(game.name);
    let picture = position.picture();
    match game.family {
        Family::Draughts(_) => title.to_owned(),
        Family::Konane(_) => format!("{title} {}×{}", picture.width, picture.height),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::GAMES;

    #[test]
    fn every_game_has_a_title_and_rules_in_both_languages() {
        let is_written = |text: &Value| text.as_str().is_some_and(|text| !text.is_empty());
        for game in GAMES {
            let rule_counts = ["en", "fr"].map(|language| {
                let texts = &of(game)[language];
                let rules = texts["rules"].as_array().map_or(&[][..], Vec::as_slice);
                assert!(is_written(&texts["title"]), "{game:?} has no title in {language}");
                assert!(
                    !rules.is_empty() && rules.iter().all(is_written),
                    "{game:?} lacks rules in {language}"
                );
                rules.len()
            });
            assert_eq!(rule_counts[0], rule_counts[1], "{game:?}");
        }
        assert_eq!(TEXTS.as_object().unwrap().len(), GAMES.len(), "there are texts for an unlisted game");
    }
}
