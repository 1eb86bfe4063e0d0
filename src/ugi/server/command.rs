//! Reads one command.

use super::go::Go;
use super::options::{Change, parse_change};

pub(super) enum Command {
    /// `ugi` or `uci`.
    Hello(&'static str),
    IsReady,
    /// A new game, or the option `Clear Hash`.
    Clear,
    SetOption(Change),
    /// Even a position that cannot be read replaces the previous one.
    Position(Result<Vec<String>, String>),
    Query(String),
    Go(Box<Go>),
    PonderHit,
    Stop,
    Quit,
    /// A blank line, or a command that needs no answer.
    Nothing,
}

impl Command {
    pub fn parse(line: &str) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let words: Vec<&str> = line.split_whitespace().collect();
        // The protocol asks that unknown words before a command be passed over.
        for (place, word) in words.iter().enumerate() {
            let rest = &words[place + 1..];
            return Ok(match word.to_lowercase().as_str() {
                "ugi" => Self::Hello("ugi"),
                "uci" => Self::Hello("uci"),
                "isready" => Self::IsReady,
                "uginewgame" | "ucinewgame" => Self::Clear,
                "setoption" => option(rest)?,
                "position" => Self::Position(Ok(rest.iter().map(|&word| word.into()).collect())),
                "query" => Self::Query(rest.join(" ").to_lowercase()),
                "go" => Self::Go(Go::parse(rest).into()),
                "ponderhit" => Self::PonderHit,
                "stop" => Self::Stop,
                "quit" => Self::Quit,
                "debug" | "register" => Self::Nothing,
                _ => continue,
            });
        }
        let unknown = format!("unknown command {line:?}");
        if line.to_lowercase().contains("position") {
            // The line is most likely a mistyped position.
            return Ok(Self::Position(Err(unknown)));
        }
        if line.is_empty() { Ok(Self::Nothing) } else { Err(unknown) }
    }
}

fn split_at_word<'a>(words: &'a [&'a str], keyword: &str) -> (&'a [&'a str], &'a [&'a str]) {
    let place = words.iter().position(|word| word.eq_ignore_ascii_case(keyword));
    place.map_or((words, &[]), |place| (&words[..place], &words[place + 1..]))
}

fn option(words: &[&str]) -> Result<Command, String> {
    let (name, value) = split_at_word(split_at_word(words, "name").1, "value");
    let name = name.join(" ");
    match name.to_lowercase().as_str() {
        "" => Err("expected setoption name NAME value VALUE".into()),
        "clear hash" => Ok(Command::Clear),
        _ => parse_change(&name, &value.join(" ")).map(Command::SetOption),
    }
}
