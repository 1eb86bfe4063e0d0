//! A broken rule.

use std::fmt;

/// What a game and its evaluator must do for a search to be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// `unmake` restores the position.
    Unmake,
    /// An unfinished position has moves, each listed once, and the same ones every time.
    Moves,
    /// Positions that differ have different keys, and the other key methods agree with `key`.
    Key,
    /// The key tells whose turn it is.
    KeySide,
    /// No score is NaN.
    Number,
    /// An incremental evaluator agrees with an evaluation from scratch.
    Incremental,
    /// The evaluator's bounds are true, and `bounds_within` agrees with `bounds`.
    Bounds,
    /// Relevant and noisy moves are legal, and a best move is always among the relevant ones.
    MoveSubset,
    /// Scores and outcomes are for the player to move.
    Sign,
    /// The search finds the value that plain minimax does.
    Minimax,
    /// The probabilities of a roll's outcomes are from 0 to 1, and add up to 1.
    Probabilities,
    /// In a game with dice, every score lies between the utilities of a loss and of a win.
    Utilities,
    /// The codes of staged moves name the right moves, and `outcome_given` agrees with `outcome`.
    Stages,
    /// A board's description fits its layout, tells positions apart, and is from the view of the player to move.
    Description,
    /// Positions that are mirror images under a declared symmetry have mirrored moves and the same outcome.
    Symmetry,
    /// A move can be made from the start. Otherwise there is nothing to check.
    Start,
    /// Some move gives the turn to the other player.
    Turn,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unmake => "unmake does not restore the position",
            Self::Moves => "the list of moves is wrong",
            Self::Key => "the key is stale or incomplete",
            Self::KeySide => "the key ignores the side to move",
            Self::Number => "a score is NaN",
            Self::Incremental => "the incremental evaluator drifts",
            Self::Bounds => "the evaluator's bounds are wrong",
            Self::MoveSubset => "the evaluator's relevant or noisy moves are wrong",
            Self::Stages => "the staged moves are wrong",
            Self::Description => "the description of the board is wrong",
            Self::Symmetry => "the game lacks a symmetry of its layout",
            Self::Start => "no move can be made",
            Self::Turn => "make never changes the turn",
            Self::Sign => "the evaluator or the outcome looks reversed",
            Self::Minimax => "the search disagrees with minimax",
            Self::Probabilities => "a roll's probabilities are wrong",
            Self::Utilities => "the utilities do not hold every score",
        })
    }
}

/// The first rule that a check found broken. `Debug` prints the message, so `unwrap` reads well.
#[derive(Clone, PartialEq, Eq)]
pub struct Violation {
    rule: Rule,
    moves: Vec<String>,
    detail: String,
}

impl Violation {
    pub(crate) fn new(rule: Rule, moves: &[impl fmt::Debug], detail: impl Into<String>) -> Self {
        let moves = moves.iter().map(|mv| format!("{mv:?}")).collect();
        Self { rule, moves, detail: detail.into() }
    }

    /// A violation that needs no moves to reproduce.
    pub(super) fn at_start(rule: Rule, detail: impl Into<String>) -> Self {
        Self { rule, moves: Vec::new(), detail: detail.into() }
    }

    /// The rule that is broken.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The moves from the start that reproduce the violation, as `Debug` prints them.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without brackets, so that the moves can be pasted into `--position`.
        let moves = if self.moves.is_empty() { "none".into() } else { self.moves.join(", ") };
        write!(f, "{}: {}\n  moves from the start: {moves}", self.rule, self.detail)
    }
}

impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Violation {}
