//! The engine's options, and the engine that they describe.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::games::chess::{CLASSIC, Chess, game};
use crate::limits::game_clock::USUAL_LAG;
use crate::{Algorithm, Engine, MAX_TABLE_BYTES, MAX_THREADS};

const HASH_MIB: RangeInclusive<u64> = 0..=MAX_TABLE_BYTES >> 20;
const THREADS: RangeInclusive<u64> = 1..=MAX_THREADS as u64;
/// No position has more moves.
const LINES: RangeInclusive<u64> = 1..=256;
const LAG_MS: RangeInclusive<u64> = 0..=60_000;
pub(super) const FULL_STRENGTH: u8 = 10;
const LEVELS: RangeInclusive<u64> = 1..=FULL_STRENGTH as u64;

pub(super) type ChessEngine = Box<dyn Engine<Chess, Score = i32> + Send>;

/// Gives one option its new value.
pub(super) type Change = Box<dyn FnOnce(&mut Options) + Send>;

pub(super) fn parse_change(name: &str, value: &str) -> Result<Change, String> {
    let number = |range: RangeInclusive<u64>| {
        let (least, most) = (range.start(), range.end());
        let number = value.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("{name} must be from {least} to {most}, not {value:?}"))
    };
    let switch = || {
        let switch = value.to_lowercase().parse();
        switch.map_err(|_| format!("{name} must be true or false, not {value:?}"))
    };
    Ok(match name.to_lowercase().as_str() {
        "hash" => set(|it| &mut it.hash_mib, number(HASH_MIB)?),
        "threads" => set(|it| &mut it.threads, number(THREADS)?),
        "multipv" => set(|it| &mut it.lines, number(LINES)?),
        "selective" => set(|it| &mut it.selective, switch()?),
        "nullmove" => set(|it| &mut it.null_move, switch()?),
        "ponder" => set(|it| &mut it.ponder, switch()?),
        "move overhead" => set(|it| &mut it.lag, Duration::from_millis(number(LAG_MS)?)),
        "skill level" => set(|it| &mut it.level, number(LEVELS)? as u8),
        _ => return Err(format!("there is no option {name:?}")),
    })
}

fn set<T: Send + 'static>(field: fn(&mut Options) -> &mut T, value: T) -> Change {
    Box::new(move |options| *field(options) = value)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Options {
    hash_mib: u64,
    threads: u64,
    lines: u64,
    selective: bool,
    /// Whether to use null moves even without `selective`, which includes them.
    null_move: bool,
    pub ponder: bool,
    pub lag: Duration,
    pub level: u8,
}

impl Options {
    pub const DEFAULT: Self = Self {
        hash_mib: 16,
        threads: 1,
        lines: 1,
        selective: true,
        null_move: false,
        ponder: false,
        lag: USUAL_LAG,
        level: FULL_STRENGTH,
    };

    pub fn with(mut self, change: Change) -> Result<Self, String> {
        change(&mut self);
        if self.hash_mib == 0 && self.threads > 1 {
            return Err("a second thread needs a Hash above 0".into());
        }
        Ok(self)
    }

    /// The options for a search that must overlook nothing.
    pub fn exhaustive(self) -> Self {
        Self { selective: false, null_move: false, level: FULL_STRENGTH, ..self }
    }

    /// Whether the engine of these options, with all that it has learnt, can serve `other`.
    pub fn shares_engine_with(self, other: Self) -> bool {
        self == Self { ponder: self.ponder, lag: self.lag, level: self.level, ..other }
    }

    /// All that leads here is `#[inline]`, so that only a program that speaks UCI compiles the search.
    #[inline]
    pub fn engine(self) -> Result<ChessEngine, crate::Error> {
        let mut options = crate::Options::new()
            .table(usize::try_from(self.hash_mib << 20).unwrap_or(usize::MAX))
            .threads(self.threads as usize)
            .multi_pv(self.lines as usize);
        (options.selective, options.null_move) = (self.selective, self.null_move);
        options.deeper_hits = self.hash_mib > 0;
        let exhaustive = crate::Options::new().algorithm(Algorithm::Pvs).order(CLASSIC);
        game().defaults("search", exhaustive).engine_with(options)
    }
}

/// The answer to `uci`.
pub(super) fn introduction() -> String {
    let Options { hash_mib, threads, lines, selective, null_move, ponder, lag, level } =
        Options::DEFAULT;
    let spin = |name: &str, default: u64, range: RangeInclusive<u64>| {
        let (least, most) = range.into_inner();
        format!("option name {name} type spin default {default} min {least} max {most}")
    };
    let check =
        |name: &str, default: bool| format!("option name {name} type check default {default}");
    [
        format!("id name plyward {}", env!("CARGO_PKG_VERSION")),
        "id author the plyward authors".into(),
        spin("Hash", hash_mib, HASH_MIB),
        "option name Clear Hash type button".into(),
        spin("Threads", threads, THREADS),
        spin("MultiPV", lines, LINES),
        check("Selective", selective),
        check("NullMove", null_move),
        check("Ponder", ponder),
        spin("Move Overhead", lag.as_millis() as u64, LAG_MS),
        spin("Skill Level", level.into(), LEVELS),
        "uciok".into(),
    ]
    .join("\n")
}
