//! Engines ignore an option that they do not know, so the runner holds each against those they declare.

use super::Fault;
use crate::arena::entrant::Entrant;
use crate::game::excerpt;

/// Hub's name and UGI's for one setting. Who leaves the protocol to the runner may give both.
const TWINS: [[&str; 2]; 6] = [
    ["tt-size", "hash"],
    ["bb-size", "tablepieces"],
    ["book", "ownbook"],
    ["book-margin", "bookmargin"],
    ["book-file", "bookfile"],
    ["move-overhead", "moveoverhead"],
];

/// An option as an engine declares it.
pub struct Declared {
    pub name: String,
    /// Empty if it takes any value.
    pub choices: Vec<String>,
    pub least: Option<f64>,
    pub most: Option<f64>,
}

impl Declared {
    pub fn is_named(&self, name: &str) -> bool {
        plain(&self.name) == plain(name)
    }

    fn allows(&self, value: &str) -> bool {
        let number = value.trim().parse::<f64>().ok();
        (self.choices.is_empty() || self.choices.iter().any(|choice| choice.eq_ignore_ascii_case(value)))
            && self.least.is_none_or(|least| number.is_some_and(|number| number >= least))
            && self.most.is_none_or(|most| number.is_some_and(|number| number <= most))
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

/// The entrant's options, spelt as the engine spells them.
pub fn settle<'a>(
    entrant: &'a Entrant,
    declared: &'a [Declared],
    warnings: &mut Vec<String>,
) -> Result<Vec<(&'a str, &'a str)>, Fault> {
    let find = |name: &str| declared.iter().find(|option| option.is_named(name));
    let is_set =
        |name: &&str| find(name).is_some() && entrant.options.keys().any(|given| plain(given) == *name);
    let mut settled = Vec::new();
    for (name, value) in &entrant.options {
        let has_twin =
            || TWINS.iter().any(|twins| twins.contains(&&*plain(name)) && twins.iter().any(is_set));
        match find(name) {
            Some(option) if !option.allows(value) => {
                warnings.push(format!("'{}' is not a value that it declares for {name}", excerpt(value)));
            }
            None if has_twin() => continue,
            None if entrant.takes_any_option => {
                warnings.push(format!("it declares no option '{}', and may ignore it", excerpt(name)));
            }
            None => return Err(unknown(name, declared)),
            Some(_) => {}
        }
        settled.push((find(name).map_or(name, |option| &option.name).as_str(), value.as_str()));
    }
    Ok(settled)
}

fn unknown(name: &str, declared: &[Declared]) -> Fault {
    let names: Vec<&str> = declared.iter().map(|option| option.name.as_str()).collect();
    Fault::Forfeit(format!(
        "it has no option '{}' (it declares {}; any-option=true sends others too)",
        excerpt(name),
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    ))
}
