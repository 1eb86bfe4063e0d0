//! Reads one command.

use super::go::Go;
use super::options::{Change, parse_change};
use crate::games::ParseError;
use crate::games::chess::Chess;

pub(super) enum Command {
    Uci,
    IsReady,
    /// `ucinewgame`, or the option `Clear Hash`.
    Clear,
    SetOption(Change),
    /// Even a position that cannot be read replaces the previous one.
    Position(Result<Box<Chess>, String>),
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
                "uci" => Self::Uci,
                "isready" => Self::IsReady,
                "ucinewgame" => Self::Clear,
                "setoption" => option(rest)?,
                "position" => Self::Position(position(rest).map(Box::new)),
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
            // It is most likely a mistyped position.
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

fn position(words: &[&str]) -> Result<Chess, String> {
    let (start, moves) = split_at_word(words, "moves");
    let start = match start {
        [word] if word.eq_ignore_ascii_case("startpos") => start,
        [word, pieces, ..] if word.eq_ignore_ascii_case("fen") && pieces.contains('/') => {
            &start[1..]
        }
        _ => {
            return Err("expected position startpos or position fen FEN, then perhaps moves".into());
        }
    };
    let text = format!("{} moves {}", start.join(" "), moves.join(" "));
    text.parse().map_err(|error: ParseError| {
        let before: String = text.chars().take(error.column()).collect();
        match before.split(' ').count().saturating_sub(start.len() + 1) {
            0 => format!("bad FEN: {}", error.reason()),
            number => format!("move {number}: {}", error.reason()),
        }
    })
}
