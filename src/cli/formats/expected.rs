//! What a line of a suite expects, and whether a result meets it.

use std::fmt::Debug;

use super::move_text;
use crate::Report;
use crate::number::Number;
use crate::score::{Bound, Value};

/// What the number in a suite stands for.
#[derive(Clone, Copy, Debug)]
pub enum Scale {
    /// 1, 0 or -1.
    Sign,
    /// The final margin, which is at most this. A win that has none is 1.
    Margin { most: u64 },
    /// Connect Four, with this many empty cells: 1 for a win with the winner's last stone, 2 with
    /// the one before, and so on.
    StonesLeft { empty: u32 },
    /// The winner's moves up to mate, negative for the loser.
    MovesToMate,
}

#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub number: i64,
    pub scale: Scale,
}

impl Scale {
    pub const ANY_MARGIN: Self = Self::Margin { most: u64::MAX };

    /// No result is further from 0 than this.
    pub fn most(self) -> u64 {
        match self {
            Self::Sign => 1,
            Self::Margin { most } => most,
            Self::StonesLeft { empty } => u64::from(empty) / 2 + 1,
            Self::MovesToMate => crate::MAX_PLY.into(),
        }
    }

    fn number_for(self, value: Value<Number>) -> Option<i64> {
        let (sign, plies) = match value {
            Value::Win(plies) => (1, i64::from(plies)),
            Value::Loss(plies) => (-1, i64::from(plies)),
            Value::Score(_) if matches!(self, Self::MovesToMate) => return None,
            Value::Score(Number::Whole(score)) => return Some(score),
            Value::Score(Number::Float(_)) => return None,
        };
        Some(match self {
            Self::StonesLeft { empty } => sign * ((i64::from(empty) - plies + 2) / 2),
            Self::MovesToMate => sign * ((plies + 1) / 2),
            Self::Sign | Self::Margin { .. } => sign,
        })
    }
}

/// Moves are given by their `Debug` text.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub score: Option<Score>,
    /// Any of these moves is right.
    pub best: Vec<String>,
    /// None of these is.
    pub avoid: Vec<String>,
    /// The final margin after each of these moves.
    pub margins: Vec<(String, i64)>,
    /// The number of move paths at each of these depths.
    pub perft: Vec<(u16, u64)>,
}

impl Expected {
    /// The expected score and moves, in the suite's own terms.
    pub fn text(&self) -> Option<String> {
        let score = self.score.map(|score| match score.scale {
            Scale::MovesToMate => format!("#{}", score.number),
            _ => score.number.to_string(),
        });
        let avoid = self.avoid.iter().map(|mv| format!("not {mv}"));
        let parts: Vec<String> =
            score.into_iter().chain(self.best.iter().cloned()).chain(avoid).collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    }

    /// `None` if there is nothing that this report can be held against. A value is held against a
    /// score only if it is proven, or if the score is a mate that should have been found.
    pub fn met_by(&self, report: &Report<impl Debug, Number>, only_who_wins: bool) -> Option<bool> {
        // Monte Carlo search proves who wins, and not by how much.
        let is_proven = report.proven && report.stats.playouts == 0 && report.bound == Bound::Exact;
        let same = |scale: Scale, value: Value<Number>, number: i64| {
            if only_who_wins {
                Scale::Sign.number_for(value) == Some(number.signum())
            } else {
                scale.number_for(value) == Some(number)
            }
        };
        let mut checks = Vec::new();
        if let Some(score) =
            self.score.filter(|score| is_proven || matches!(score.scale, Scale::MovesToMate))
        {
            checks.push(report.value.is_some_and(|value| same(score.scale, value, score.number)));
        }
        for line in if is_proven { &report.lines[..] } else { &[] } {
            let listed = self.margins.iter().find(|(listed, _)| *listed == move_text(&line.pv[0]));
            checks.extend(listed.map(|&(_, margin)| same(Scale::ANY_MARGIN, line.value, margin)));
        }
        if !only_who_wins && (!self.best.is_empty() || !self.avoid.is_empty()) {
            let fits = |mv: &String| {
                (self.best.is_empty() || self.best.contains(mv)) && !self.avoid.contains(mv)
            };
            checks.push(report.best_move.as_ref().is_some_and(|mv| fits(&move_text(mv))));
        }
        (!checks.is_empty()).then(|| checks.iter().all(|&met| met))
    }
}
