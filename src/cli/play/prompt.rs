//! Reading the player's lines, with editing, history, and completion by Tab.

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

struct Words(Vec<String>);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((0, self.0.iter().filter(|word| word.starts_with(&line[..cursor])).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Words {}

impl rustyline::validate::Validator for Words {}

impl Helper for Words {}

pub struct Prompt(Editor<Words, DefaultHistory>);

impl Prompt {
    pub fn new() -> rustyline::Result<Self> {
        Editor::with_config(
            Config::builder().completion_type(CompletionType::List).auto_add_history(true).build(),
        )
        .map(Self)
    }

    /// The next line, or `None` when the player leaves.
    pub fn read(&mut self, prompt: &str, completions: Vec<String>) -> rustyline::Result<Option<String>> {
        self.0.set_helper(Some(Words(completions)));
        match self.0.readline(prompt) {
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(ReadlineError::Io(cause)) if cause.kind() == std::io::ErrorKind::InvalidData => {
                Ok(Some(char::REPLACEMENT_CHARACTER.into()))
            }
            line => line.map(Some),
        }
    }
}
