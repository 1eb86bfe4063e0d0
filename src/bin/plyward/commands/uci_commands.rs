//! Reads the commands of the Universal Chess Interface.

use std::time::Duration;

use plyward::games::chess::Chess;
use plyward::{Limits, MAX_PLY, Player, Position};

/// Kept in hand for every move to come, since a move takes time to reach the clock.
const MOVE_OVERHEAD_MS: u64 = 15;
/// Kept in hand against a busy machine.
const RESERVE_MS: u64 = 100;
/// How many more moves to plan for, when the clock does not say.
const USUAL_MOVES_LEFT: u64 = 30;

pub enum Command {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    Position(Box<Chess>),
    Go(Go),
    Stop,
    Quit,
    /// A blank line, or a command that needs no answer.
    Nothing,
}

#[derive(Default)]
pub struct Go {
    depth: Option<u64>,
    nodes: Option<u64>,
    move_time: Option<u64>,
    /// In milliseconds, for White and for Black.
    clocks: [Option<u64>; 2],
    increments: [u64; 2],
    moves_left: Option<u64>,
    infinite: bool,
    /// What could not be understood. A chess program waits for a move all the same.
    pub complaints: Vec<String>,
}

pub fn parse(line: &str) -> Result<Command, String> {
    let mut words = line.trim_start_matches('\u{FEFF}').split_whitespace();
    // The protocol asks that unknown words before a command be passed over.
    while let Some(word) = words.next() {
        return Ok(match word.to_lowercase().as_str() {
            "uci" => Command::Uci,
            "isready" => Command::IsReady,
            "ucinewgame" => Command::NewGame,
            "setoption" => option(&words.collect::<Vec<_>>())?,
            "position" => Command::Position(position(&words.collect::<Vec<_>>())?.into()),
            "go" => Command::Go(Go::parse(words)),
            "stop" | "ponderhit" => Command::Stop,
            "quit" => Command::Quit,
            "debug" | "register" => Command::Nothing,
            _ => continue,
        });
    }
    if line.trim().is_empty() {
        Ok(Command::Nothing)
    } else {
        Err(format!("unknown command {:?}", line.trim()))
    }
}

fn split_at_word<'a>(words: &'a [&'a str], keyword: &str) -> (&'a [&'a str], &'a [&'a str]) {
    let place = words.iter().position(|word| word.eq_ignore_ascii_case(keyword));
    place.map_or((words, &[]), |place| (&words[..place], &words[place + 1..]))
}

fn option(words: &[&str]) -> Result<Command, String> {
    let (name, value) = split_at_word(split_at_word(words, "name").1, "value");
    if name.is_empty() {
        return Err("expected setoption name NAME value VALUE".into());
    }
    Ok(Command::SetOption {
        name: name.join(" ").to_lowercase(),
        value: value.join(" ").to_lowercase(),
    })
}

fn position(words: &[&str]) -> Result<Chess, String> {
    let (start, moves) = split_at_word(words, "moves");
    let mut game = match start {
        [word] if word.eq_ignore_ascii_case("startpos") => Chess::new(),
        [word, fen @ ..] if word.eq_ignore_ascii_case("fen") => fen
            .join(" ")
            .parse()
            .map_err(|error: plyward::games::ParseError| format!("bad FEN: {}", error.reason()))?,
        _ => {
            return Err("expected position startpos or position fen FEN, then perhaps moves".into());
        }
    };
    for (number, text) in (1..).zip(moves) {
        let mv =
            game.parse_move(text).ok_or_else(|| format!("move {number}, {text:?}, is illegal"))?;
        game.make(&mv);
    }
    Ok(game)
}

impl Go {
    fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let (mut go, mut words) = (Self::default(), words.peekable());
        while let Some(word) = words.next() {
            // A clock that has run out may be sent as a negative time.
            let mut number = || {
                Some(
                    words
                        .next_if(|word| word.parse::<i128>().is_ok())?
                        .parse::<i128>()
                        .ok()?
                        .clamp(0, u64::MAX.into()) as u64,
                )
            };
            let understood = match word.to_lowercase().as_str() {
                "infinite" | "ponder" => {
                    go.infinite = true;
                    Some(())
                }
                "depth" => number().map(|depth| go.depth = Some(depth)),
                "mate" => {
                    number().map(|moves| go.depth = Some(moves.saturating_mul(2).saturating_sub(1)))
                }
                "nodes" => number().map(|nodes| go.nodes = Some(nodes)),
                "movetime" => number().map(|time| go.move_time = Some(time)),
                "wtime" => number().map(|time| go.clocks[0] = Some(time)),
                "btime" => number().map(|time| go.clocks[1] = Some(time)),
                "winc" => number().map(|time| go.increments[0] = time),
                "binc" => number().map(|time| go.increments[1] = time),
                "movestogo" => number().map(|moves| go.moves_left = Some(moves)),
                _ => None,
            };
            if understood.is_none() {
                go.complaints.push(format!(
                    "go: {word:?} is not supported or lacks its number, and is ignored"
                ));
            }
        }
        go
    }

    /// The share of the clock for this move. It is never more than half of what is left.
    pub fn allowance(&self, mover: Player) -> Option<Duration> {
        let (increment, moves) = (
            self.increments[mover.index()],
            self.moves_left.filter(|&moves| moves > 0).unwrap_or(USUAL_MOVES_LEFT),
        );
        let reserve = moves
            .saturating_mul(MOVE_OVERHEAD_MS.saturating_sub(increment))
            .saturating_add(RESERVE_MS);
        let left = self.clocks[mover.index()]?.saturating_sub(reserve);
        let time = (left / moves).saturating_add(increment / 4 * 3).min(left / 2);
        Some(Duration::from_millis(time).max(Duration::from_micros(200))).filter(|_| !self.infinite)
    }

    /// Whether the move must wait for `stop`, even if the search ends by itself.
    pub fn waits_for_stop(&self) -> bool {
        self.infinite
    }

    pub fn has_limit(&self, mover: Player) -> bool {
        !self.infinite
            && self.depth.or(self.nodes).or(self.move_time).or(self.clocks[mover.index()]).is_some()
    }

    pub fn limits(&self, mover: Player) -> Limits {
        let depth = self.depth.map_or(MAX_PLY, |depth| depth.clamp(1, MAX_PLY.into()) as u16);
        let time = self
            .move_time
            .map(Duration::from_millis)
            .into_iter()
            .chain(self.allowance(mover))
            .min();
        Limits::new()
            .depth(depth)
            .nodes(self.nodes.unwrap_or(u64::MAX))
            .time(time.unwrap_or(Duration::MAX))
    }
}
