//! What a line of a suite expects, and whether a result meets it.

use std::fmt::Debug;

use plyward::{Bound, Report, Value};

use crate::output::move_texts;

/// What the number in a suite stands for.
#[derive(Clone, Copy, Debug)]
pub enum Scale {
    /// 1, 0 or -1.
    Sign,
    /// The final margin.
    Margin,
    /// Connect Four, with this many empty cells: 1 for a win with the winner's last stone, 2 with
    /// the one before, and so on.
    StonesLeft { empty: u32 },
    /// Chess: the winner's moves up to mate, negative for the loser.
    MovesToMate,
}

#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub number: i64,
    pub scale: Scale,
}

impl Scale {
    fn number_for<S: plyward::Score>(self, value: Value<S>) -> Option<i64> {
        let (sign, plies) = match value {
            Value::Win(plies) => (1, i64::from(plies)),
            Value::Loss(plies) => (-1, i64::from(plies)),
            Value::Score(_) if matches!(self, Self::MovesToMate) => return None,
            Value::Score(score) => return score.to_i64(),
        };
        Some(match self {
            Self::StonesLeft { empty } => sign * ((i64::from(empty) - plies + 2) / 2),
            Self::MovesToMate => sign * ((plies + 1) / 2),
            Self::Sign | Self::Margin => sign,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Expected<M> {
    pub score: Option<Score>,
    /// Any of these moves is right.
    pub best: Vec<M>,
    /// None of these is.
    pub avoid: Vec<M>,
    /// The final margin after each of these moves.
    pub margins: Vec<(M, i64)>,
    /// The number of move paths at each of these depths.
    pub perft: Vec<(u16, u64)>,
}

impl<M: Eq + Debug> Expected<M> {
    pub fn nothing() -> Self {
        Self {
            score: None,
            best: Vec::new(),
            avoid: Vec::new(),
            margins: Vec::new(),
            perft: Vec::new(),
        }
    }

    /// The expected score and moves, in the suite's own terms.
    pub fn text(&self) -> Option<String> {
        let score = self.score.map(|score| match score.scale {
            Scale::MovesToMate => format!("#{}", score.number),
            _ => score.number.to_string(),
        });
        let avoid = move_texts(&self.avoid).into_iter().map(|mv| format!("not {mv}"));
        let parts: Vec<String> =
            score.into_iter().chain(move_texts(&self.best)).chain(avoid).collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    }

    /// `None` if there is nothing that this result can be held against. A value is held against a
    /// score only if it is proven, or if the score is a mate that should have been found.
    pub fn met_by<S: plyward::Score>(&self, report: &Report<M, S>, weak: bool) -> Option<bool> {
        let same = |scale: Scale, value: Value<S>, number: i64| match weak {
            true => Scale::Sign.number_for(value) == Some(number.signum()),
            false => scale.number_for(value) == Some(number),
        };
        let proven = report.proven && report.bound == Bound::Exact;
        let mut checks = Vec::new();
        if let Some(score) =
            self.score.filter(|score| proven || matches!(score.scale, Scale::MovesToMate))
        {
            checks.push(report.value.is_some_and(|value| same(score.scale, value, score.number)));
        }
        for line in report.lines.iter().filter(|_| proven) {
            let listed = self.margins.iter().find(|(mv, _)| *mv == line.pv[0]);
            checks.extend(listed.map(|&(_, margin)| same(Scale::Margin, line.value, margin)));
        }
        if !weak && (!self.best.is_empty() || !self.avoid.is_empty()) {
            let fits = |mv: &M| {
                (self.best.is_empty() || self.best.contains(mv)) && !self.avoid.contains(mv)
            };
            checks.push(report.best_move.as_ref().is_some_and(fits));
        }
        (!checks.is_empty()).then(|| checks.iter().all(|&met| met))
    }
}
