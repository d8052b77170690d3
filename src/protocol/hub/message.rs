//! Hub's syntax: `name=value` pairs and bare flags, with double quotes around awkward values.

/// The arguments of a Hub line. A bare flag has an empty value.
#[derive(Debug, PartialEq, Eq)]
pub struct Arguments<'a>(pub Vec<(&'a str, &'a str)>);

impl<'a> Arguments<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut pairs = Vec::new();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let (name, after) =
                rest.split_at(rest.find(|c: char| c == '=' || c.is_whitespace()).unwrap_or(rest.len()));
            let (value, after) = match after.trim_start().strip_prefix('=') {
                Some(value) => split_value(value.trim_start())?,
                None => ("", after),
            };
            pairs.push((name, value));
            rest = after.trim_start();
        }
        Ok(Self(pairs))
    }

    pub fn get(&self, wanted: &str) -> Option<&'a str> {
        self.0.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|&(_, value)| value)
    }
}

fn split_value(text: &str) -> Result<(&str, &str), String> {
    // A pasted `[FEN "…"]` tag has quotes of its own, and ends at its bracket.
    if text.trim_start_matches('"').starts_with("[FEN")
        && let Some(bracket) = text.find(']')
    {
        let (tag, after) = text.split_at(bracket + 1);
        return Ok((tag.trim_start_matches('"'), after.strip_prefix('"').unwrap_or(after)));
    }
    match text.strip_prefix('"') {
        Some(quoted) => {
            quoted.split_once('"').ok_or_else(|| "a quoted value has no closing quote".to_owned())
        }
        None => Ok(text.split_once(char::is_whitespace).unwrap_or((text, ""))),
    }
}

/// A value in quotes. Hub has no escapes, and pydraughts splits on every `=`.
pub fn quoted(value: &str) -> String {
    format!("\"{}\"", value.replace('"', "'").replace('=', ":"))
}

pub fn quoted_if_needed(value: &str) -> String {
    if value.is_empty() || value.contains([' ', '=']) { format!("\"{value}\"") } else { value.to_owned() }
}
