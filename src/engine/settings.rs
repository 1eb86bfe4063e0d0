//! How to search.

use std::fmt;

use num_traits::NumCast;

use crate::error::Error;
use crate::limits::{Limits, MAX_PLY};
use crate::rank::{Rank, Window};
use crate::score::{Score, holds_fractions};

/// A member of the alpha-beta family. All of them find the same value.
// One name says both how a node uses windows and how the root is driven. Under null windows
// alpha-beta and PVS are the same, so the other pairs would be settings without effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Every legal move, down to the horizon, with no pruning.
    Minimax,
    /// Alpha-beta.
    #[default]
    AlphaBeta,
    /// Principal variation search: each move after the first is tried with a null window, and
    /// searched again only if it proves better.
    Pvs,
    /// Fishburn's Lalphabeta: the root's last move gets a null window. The best move is exact; if it is
    /// the last move, its value is a [lower bound](crate::Bound::Lower).
    Lalphabeta,
    /// MTD(f): null-window searches that start from an earlier iteration's value.
    Mtdf,
    /// SSS*, as null-window searches that come down from +∞.
    Sss,
    /// DUAL*, as null-window searches that come up from −∞.
    Dual,
    /// Null-window searches that halve the range of values, trying quick wins and losses first. This
    /// suits solving with [bounds](crate::Evaluator::bounds).
    Bisection,
}

impl Algorithm {
    /// Whether every search of the root has a null window. These algorithms need a transposition table
    /// to be efficient.
    pub fn uses_null_windows(self) -> bool {
        matches!(self, Self::Mtdf | Self::Sss | Self::Dual | Self::Bisection)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Minimax => "minimax",
            Self::AlphaBeta => "alphabeta",
            Self::Pvs => "pvs",
            Self::Lalphabeta => "lalphabeta",
            Self::Mtdf => "mtdf",
            Self::Sss => "sss",
            Self::Dual => "dual",
            Self::Bisection => "bisection",
        })
    }
}

/// How to search. The default is fail-soft alpha-beta with iterative deepening.
///
/// A setting that could have no effect with the other settings is refused when the search starts, with
/// [`Error::Setting`].
///
/// ```
/// use plyward::{Algorithm, Settings};
///
/// let engine = Settings::new().algorithm(Algorithm::Pvs).aspiration(50.0);
/// let textbook = Settings::new().deepening(false);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    pub(crate) algorithm: Algorithm,
    pub(crate) deepening: bool,
    /// Whether a solve may give up deepening.
    pub(crate) may_skip_depths: bool,
    pub(crate) depth_step: u16,
    /// Whether that step is a game's default, which gives way to the [limits](Self::within).
    pub(crate) is_step_a_default: bool,
    pub(crate) stop_when_proven: bool,
    pub(crate) fail_hard: bool,
    pub(crate) strict: bool,
    pub(crate) window: Option<[f64; 2]>,
    pub(crate) aspiration: Option<f64>,
    pub(crate) multi_pv: usize,
    pub(crate) equal_depth_only: bool,
    pub(crate) table_from_depth: Option<u16>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::AlphaBeta,
            deepening: true,
            may_skip_depths: true,
            depth_step: 1,
            is_step_a_default: false,
            stop_when_proven: true,
            fail_hard: false,
            strict: false,
            window: None,
            aspiration: None,
            multi_pv: 1,
            equal_depth_only: false,
            table_from_depth: None,
        }
    }
}

impl Settings {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the algorithm.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Searches to depth 1, 2, 3 and so on (the default), or once, straight to the depth limit.
    ///
    /// If this is not set, a [solve](crate::Searcher::solve) chooses for itself: if a few random games
    /// all end without a repetition, it deepens briefly, and then searches straight to the end.
    pub fn deepening(self, deepening: bool) -> Self {
        Self { deepening, may_skip_depths: false, ..self }
    }

    /// Deepens by this many plies at a time, so as to land on the depth limit.
    pub fn depth_step(self, depth_step: u16) -> Self {
        Self { depth_step, ..self }
    }

    /// Stops deepening once the value is proven (the default), or runs every iteration regardless.
    pub fn stop_when_proven(self, stop_when_proven: bool) -> Self {
        Self { stop_when_proven, ..self }
    }

    /// Clamps every result to its window. The default, fail-soft, returns the tightest bound known.
    pub fn fail_hard(self, fail_hard: bool) -> Self {
        Self { fail_hard, ..self }
    }

    /// Prunes only when a value lies beyond β, and not when it equals β, as some courses teach
    /// alpha-beta. The search finds the same value, with more work wherever moves tie.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Searches the root with this window. A value that is not inside it comes back as a
    /// [bound](crate::Report::bound).
    ///
    /// With integer scores, an infinite α or β means no bound. With floats it stands for the infinite
    /// score itself, so that a leaf worth +∞ causes a cutoff, as it does in textbooks.
    pub fn window(self, alpha: f64, beta: f64) -> Self {
        Self { window: Some([alpha, beta]), ..self }
    }

    /// Starts each iteration with an aspiration window that reaches `width` score units to either side
    /// of the previous value, and widens the window if the value falls outside.
    pub fn aspiration(self, width: f64) -> Self {
        Self { aspiration: Some(width), ..self }
    }

    /// Finds this many best moves, each with its exact value. `usize::MAX` values every move.
    ///
    /// The lines after the first come from all legal moves, [relevant](crate::Evaluator::relevant_moves)
    /// or not.
    pub fn multi_pv(self, multi_pv: usize) -> Self {
        Self { multi_pv, ..self }
    }

    /// Takes values from the table only if they hold at exactly the depth asked for, so that the result
    /// is minimax's at the depth limit. By default deeper results are used too, which plays better but
    /// can change a fixed-depth value.
    pub fn equal_depth_only(self, equal_depth_only: bool) -> Self {
        Self { equal_depth_only, ..self }
    }

    /// Uses the table only where at least this many plies remain: near the leaves, a search can cost
    /// less than a wait for memory. With 0 the scores of leaves are stored too, which is the default for
    /// MTD(f), SSS* and DUAL*. For the other algorithms the default is 1.
    pub fn table_from_depth(self, plies: u16) -> Self {
        Self { table_from_depth: Some(plies), ..self }
    }

    /// These settings for one search. A long step wastes much of a time or node limit on an iteration
    /// that never finishes.
    pub(crate) fn within(&self, limits: &Limits) -> Self {
        let longest_step = match self.is_step_a_default {
            true if limits.is_weakened => 1,
            true if limits.limits_effort() => 2,
            _ => u16::MAX,
        };
        let deepening = self.deepening || limits.is_weakened;
        Self { deepening, depth_step: self.depth_step.min(longest_step), ..*self }
    }

    pub(crate) fn first_table_depth(&self) -> u16 {
        let keeps_leaves =
            matches!(self.algorithm, Algorithm::Mtdf | Algorithm::Sss | Algorithm::Dual);
        self.table_from_depth.unwrap_or(if keeps_leaves { 0 } else { 1 })
    }

    /// The root's window, or why `S` cannot hold it.
    pub(crate) fn root_window<S: Score>(&self) -> Result<Window<S>, Error> {
        let Some([alpha, beta]) = self.window else { return Ok(Window::full()) };
        let end = |end: f64| match <S as NumCast>::from(end) {
            None if end.is_infinite() => {
                Ok(if end < 0.0 { -Rank::infinity() } else { Rank::infinity() })
            }
            _ if end.fract().abs() > 0.0 && !holds_fractions::<S>() => Err(Error::setting(
                format!("the window cannot end at {end}: the scores are whole numbers"),
            )),
            score => score.and_then(Rank::of_score).ok_or_else(|| {
                Error::setting(format!("the window cannot end at {end}, which no score can hold"))
            }),
        };
        let window = Window { alpha: end(alpha)?, beta: end(beta)? };
        let is_empty = window.alpha >= window.beta;
        if is_empty {
            Err(Error::setting("the window is empty: α must be below β"))
        } else {
            Ok(window)
        }
    }

    /// Refuses what is out of range or would be ignored.
    pub(crate) fn validate<S: Score>(&self, with: Features) -> Result<(), Error> {
        self.refuse_contradictions(with)?;
        let Some(width) = self.aspiration else { return Ok(()) };
        let is_whole = !holds_fractions::<S>();
        let fits = <S as NumCast>::from(width).is_some_and(|width: S| width > S::zero());
        if fits && width.is_finite() && !(is_whole && width.fract() != 0.0) {
            return Ok(());
        }
        let score = if is_whole { "whole number" } else { "number" };
        Err(Error::setting(format!(
            "the aspiration width must be a positive {score} that a score can hold, not {width}"
        )))
    }

    fn refuse_contradictions(&self, with: Features) -> Result<(), Error> {
        use Algorithm::*;
        let algorithm = self.algorithm;
        let refuse = |when: bool, reason: fmt::Arguments<'_>| {
            if when { Err(Error::setting(reason.to_string())) } else { Ok(()) }
        };
        for (set, name) in
            [(with.policy, "selective search"), (with.null_move, "null-move pruning")]
        {
            refuse(
                set && with.solving,
                format_args!("{name} can change the value, so it cannot be used to solve"),
            )?;
        }
        refuse(self.multi_pv == 0, format_args!("multi-PV needs at least 1 line"))?;
        refuse(
            !(1..=MAX_PLY).contains(&self.depth_step),
            format_args!("the depth step must be from 1 to {MAX_PLY}"),
        )?;
        for (set, name) in [
            (self.aspiration.is_some(), "an aspiration window"),
            (self.depth_step > 1, "a depth step"),
            (!self.stop_when_proven, "going on past a proof"),
        ] {
            refuse(set && !self.deepening, format_args!("{name} needs iterative deepening"))?;
        }
        for (set, name) in [
            (self.equal_depth_only, "the equal-depth-only mode"),
            (self.table_from_depth.is_some(), "a first table depth"),
            (with.growth, "a size to grow to"),
            (with.threads, "a second thread"),
        ] {
            refuse(set && !with.table, format_args!("{name} needs a transposition table"))?;
        }
        for (set, name) in [
            (with.table, "a transposition table"),
            (with.policy, "selective search"),
            (with.null_move, "null-move pruning"),
            (with.stages, "staged move generation"),
            (self.fail_hard, "fail-hard"),
            (self.aspiration.is_some(), "an aspiration window"),
        ] {
            refuse(
                set && algorithm == Minimax,
                format_args!("minimax searches every move in full, so it cannot use {name}"),
            )?;
            refuse(
                set && self.strict,
                format_args!(
                    "strict pruning is for textbook alpha-beta, so it cannot go with {name}"
                ),
            )?;
        }
        refuse(
            self.strict && algorithm != AlphaBeta,
            format_args!("strict pruning is for alphabeta, and not for {algorithm}"),
        )?;
        refuse(
            self.window.is_some() && (algorithm == Minimax || self.multi_pv > 1 || with.solving),
            format_args!(
                "a starting window may give only a bound, and minimax, multi-PV and solving need exact values"
            ),
        )?;
        refuse(
            self.fail_hard && matches!(algorithm, Mtdf | Sss | Dual),
            format_args!(
                "{algorithm} steps from one fail-soft bound to the next, so it cannot be fail-hard"
            ),
        )?;
        refuse(
            self.aspiration.is_some() && algorithm.uses_null_windows(),
            format_args!(
                "{algorithm} chooses its own windows, so it cannot use an aspiration window"
            ),
        )?;
        refuse(
            algorithm == Lalphabeta && (self.multi_pv > 1 || with.solving),
            format_args!(
                "lalphabeta may return only a bound, and multi-PV and solving need exact values"
            ),
        )
    }
}

/// What a search has besides its settings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    pub table: bool,
    pub growth: bool,
    pub threads: bool,
    pub null_move: bool,
    pub policy: bool,
    pub stages: bool,
    pub solving: bool,
}
