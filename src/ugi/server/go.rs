//! What `go` asks for, and the limits that it sets.

use std::time::Duration;

use super::host::{Host, Move};
use crate::{GameClock, Limits, MAX_PLY, Player};

#[derive(Default)]
pub(super) struct Go {
    depth: Option<u64>,
    /// The moves within which a mate is asked for, which no selective search can be trusted to find.
    pub mate: Option<u64>,
    nodes: Option<u64>,
    move_time: Option<u64>,
    /// In milliseconds, for the first player and the second.
    clocks: [Option<u64>; 2],
    increments: [Option<u64>; 2],
    moves_left: Option<u64>,
    search_moves: Vec<String>,
    perft: Option<u64>,
    pub infinite: bool,
    pub ponder: bool,
    /// What could not be understood. The other program waits for a move all the same.
    pub complaints: Vec<String>,
}

/// A clock that has run out may be sent as a negative time.
fn number(word: &str) -> Option<u64> {
    Some(word.parse::<i128>().ok()?.clamp(0, u64::MAX.into()) as u64)
}

fn is_move(word: &str) -> bool {
    let word = &*word.to_lowercase();
    !["infinite", "ponder"].contains(&word) && Go::default().field(word).is_none()
}

impl Go {
    pub fn parse(words: &[&str]) -> Self {
        let (mut go, mut words) = (Self::default(), words.iter().copied().peekable());
        while let Some(word) = words.next() {
            match word.to_lowercase().as_str() {
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" if words.peek().is_some_and(|word| is_move(word)) => {
                    let moves = std::iter::from_fn(|| words.next_if(|word| is_move(word)));
                    go.search_moves.extend(moves.map(String::from));
                }
                name => match (go.field(name), words.peek().copied().and_then(number)) {
                    (Some(field), Some(number)) => {
                        *field = Some(number);
                        words.next();
                    }
                    _ => go.complaints.push(format!(
                        "go: {word:?} is not supported or lacks its value, and is ignored"
                    )),
                },
            }
        }
        let mate_depth = go.mate.map(|moves| moves.saturating_mul(2).saturating_sub(1));
        go.depth = go.depth.into_iter().chain(mate_depth).min();
        go
    }

    /// The field for the number that follows the word `name`.
    fn field(&mut self, name: &str) -> Option<&mut Option<u64>> {
        match name {
            "depth" => Some(&mut self.depth),
            "mate" => Some(&mut self.mate),
            "nodes" => Some(&mut self.nodes),
            "movetime" => Some(&mut self.move_time),
            "p1time" | "wtime" => Some(&mut self.clocks[0]),
            "p2time" | "btime" => Some(&mut self.clocks[1]),
            "p1inc" | "winc" => Some(&mut self.increments[0]),
            "p2inc" | "binc" => Some(&mut self.increments[1]),
            "movestogo" => Some(&mut self.moves_left),
            "perft" => Some(&mut self.perft),
            _ => None,
        }
    }

    /// The legal ones among `searchmoves`, if that was given. The others earn a complaint.
    pub fn root_moves<H: Host>(&mut self, host: &H, game: &H::Game) -> Option<Vec<Move<H>>> {
        let mut moves = Vec::new();
        for text in &self.search_moves {
            match host.play(&mut game.clone(), text).ok() {
                Some(mv) if moves.contains(&mv) => {}
                Some(mv) => moves.push(mv),
                None => self.complaints.push(format!("searchmoves: {text:?} is not a legal move")),
            }
        }
        (!self.search_moves.is_empty()).then_some(moves)
    }

    /// The depth to which paths are to be counted, in place of a search.
    pub fn perft(&self) -> Option<u16> {
        self.perft.map(plies)
    }

    fn clock(&self, mover: Player) -> Option<GameClock> {
        let remaining = self.clocks[mover.index()].filter(|_| !self.infinite)?;
        let increment = self.increments[mover.index()].unwrap_or(0);
        let moves = self.moves_left.unwrap_or(0).try_into().unwrap_or(u32::MAX);
        let clock = GameClock::new(Duration::from_millis(remaining));
        Some(clock.increment(Duration::from_millis(increment)).moves_to_go(moves))
    }

    pub fn has_limit(&self, mover: Player) -> bool {
        self.perft.is_some() || self.limits(mover, Duration::ZERO).is_given()
    }

    pub fn limits(&self, mover: Player, lag: Duration) -> Limits {
        Limits {
            depth: self.depth.map(plies),
            nodes: self.nodes,
            time: self.move_time.map(Duration::from_millis),
            game_clock: self.clock(mover).map(|clock| clock.lag(lag)),
            ..Limits::new()
        }
    }
}

fn plies(depth: u64) -> u16 {
    depth.clamp(1, MAX_PLY.into()) as u16
}
