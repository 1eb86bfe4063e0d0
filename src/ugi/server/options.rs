//! The engine's options, and its introduction.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::host::About;
use crate::limits::game_clock::USUAL_LAG;
use crate::{MAX_TABLE_BYTES, MAX_THREADS};

const HASH_MIB: RangeInclusive<u64> = 0..=MAX_TABLE_BYTES >> 20;
const THREADS: RangeInclusive<u64> = 1..=MAX_THREADS as u64;
const LINES: RangeInclusive<u64> = 1..=256;
const LAG_MS: RangeInclusive<u64> = 0..=60_000;
pub(super) const FULL_STRENGTH: u8 = 10;
const LEVELS: RangeInclusive<u64> = 1..=FULL_STRENGTH as u64;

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
        "gameseed" => set(|it| &mut it.game_seed, Some(number(0..=u64::MAX)?)),
        _ => return Err(format!("there is no option {name:?}")),
    })
}

fn set<T: Send + 'static>(field: fn(&mut Options) -> &mut T, value: T) -> Change {
    Box::new(move |options| *field(options) = value)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Options {
    pub hash_mib: u64,
    pub threads: u64,
    pub lines: u64,
    pub selective: bool,
    /// Whether to use null moves even without `selective`, which includes them.
    pub null_move: bool,
    pub ponder: bool,
    pub lag: Duration,
    pub level: u8,
    /// The [trial number](crate::Engine::trial_start) of the next game.
    pub game_seed: Option<u64>,
}

impl Options {
    pub const PLAIN: Self = Self {
        hash_mib: 0,
        threads: 1,
        lines: 1,
        selective: false,
        null_move: false,
        ponder: false,
        lag: USUAL_LAG,
        level: FULL_STRENGTH,
        game_seed: None,
    };

    pub(super) fn with(mut self, change: Change) -> Result<Self, String> {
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

    /// Whether the engine of these options, with all that it has learned, can serve `other`.
    pub fn shares_engine_with(self, other: Self) -> bool {
        let Self { ponder, lag, level, game_seed, .. } = self;
        self == Self { ponder, lag, level, game_seed, ..other }
    }

    /// The search `flags` that stand for the `defaults`, with whatever these options change.
    pub fn changes(self, defaults: Self, mut flags: crate::Options) -> crate::Options {
        let changed =
            |field: fn(Self) -> u64| Some(field(self)).filter(|&it| it != field(defaults));
        flags.table = changed(|it| it.hash_mib).map(|mib| mib as f64).or(flags.table);
        flags.threads = changed(|it| it.threads).map(|count| count as usize).or(flags.threads);
        flags.multi_pv = changed(|it| it.lines).map(|count| count as usize).or(flags.multi_pv);
        if self.selective != defaults.selective {
            (flags.selective, flags.policy) = (self.selective, None);
        }
        crate::Options { null_move: self.null_move, ..flags }
    }
}

impl About {
    /// The answer to `ugi` or `uci`, which is the `dialect`.
    pub(super) fn introduction(&self, dialect: &str) -> String {
        let Options { hash_mib, threads, lines, selective, null_move, ponder, lag, level, .. } =
            self.defaults;
        let spin = |default: u64, range: RangeInclusive<u64>| {
            format!("spin default {default} min {} max {}", range.start(), range.end())
        };
        let check = |default: bool| format!("check default {default}");
        let mut text = format!("id name {}\nid author the plyward authors\n", self.name);
        for (name, kind) in [
            ("Hash", spin(hash_mib, HASH_MIB)),
            ("Clear Hash", "button".into()),
            ("Threads", spin(threads, THREADS)),
            ("MultiPV", spin(lines, LINES)),
            ("Selective", check(selective)),
            ("NullMove", check(null_move)),
            ("Ponder", check(ponder)),
            ("Move Overhead", spin(lag.as_millis() as u64, LAG_MS)),
            ("Skill Level", spin(level.into(), LEVELS)),
        ] {
            if !self.lacks.contains(&name) {
                text += &format!("option name {name} type {kind}\n");
            }
        }
        if dialect == "ugi" {
            text += &format!(
                "option name GameSeed type string default <empty>\nid game {}\n",
                self.game
            );
        }
        text + dialect + "ok"
    }
}
