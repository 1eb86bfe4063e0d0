//! What the passes of one iteration have established, in case it never finishes.

use crate::rank::Rank;
use crate::score::Score;

/// A root move with its line, and the least that it is worth.
pub(super) struct Leader<M, S: Score> {
    pub pv: Vec<M>,
    pub value: Rank<S>,
}

pub(super) struct Progress<M, S: Score> {
    /// The previous iteration's best move.
    incumbent: Option<M>,
    /// The most that the incumbent is worth at this depth.
    ceiling: Rank<S>,
    /// The move with the highest lower bound at this depth.
    leader: Option<Leader<M, S>>,
}

impl<M: Eq, S: Score> Progress<M, S> {
    pub fn new(incumbent: Option<M>) -> Self {
        Self { incumbent, ceiling: Rank::infinity(), leader: None }
    }

    /// Takes in a pass, finished or not. The moves in `capped` were searched to the end, and are
    /// worth at most `ceiling`. `best` is the pass's best move, if one beat α.
    pub fn add_pass(
        &mut self,
        capped: &mut dyn Iterator<Item = &M>,
        ceiling: Rank<S>,
        best: Option<Leader<M, S>>,
    ) {
        for mv in capped {
            if self.incumbent.as_ref() == Some(mv) {
                self.ceiling = self.ceiling.min(ceiling);
            }
            // A selective search can contradict an earlier pass, and the later one then counts.
            self.leader.take_if(|leader| leader.pv[0] == *mv && leader.value > ceiling);
        }
        if let Some(best) = best
            && self.leader.as_ref().is_none_or(|leader| best.value >= leader.value)
        {
            self.leader = Some(best);
        }
    }

    /// The move that has been shown to be at least as good as the incumbent, if it is another.
    /// Without an incumbent, the best so far.
    pub fn challenger(self) -> Option<Leader<M, S>> {
        let Self { incumbent, ceiling, leader } = self;
        leader.filter(|new| incumbent.is_none_or(|old| old != new.pv[0] && new.value >= ceiling))
    }
}
