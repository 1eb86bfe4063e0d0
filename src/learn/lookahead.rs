//! The small search by which self-play chooses its moves, and finds the targets to learn from.
//!
//! The search is alpha-beta on the model's own outputs, which a [`Searcher`](crate::Searcher) would round to
//! the game's scores. A roll of the dice ends a line.

use std::marker::PhantomData;

use super::board::Learnable;
use super::evaluator::Estimator;
use super::target::Target;
use crate::engine::Played;
use crate::eval::{Evaluator, Horizon};
use crate::move_list::MoveList;

/// No line is longer than this, with its noisy moves.
const LONGEST_LINE: usize = 12;
const WHOLE_WINDOW: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// How far a search looks.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub depth: u16,
    /// Where more than one ply remains, only so many moves are searched: those that look best at once.
    pub moves: usize,
}

/// What the search keeps for one ply.
pub(super) struct Frame<M> {
    pub moves: MoveList<M>,
    /// The moves' places in the order of the search, each with its output at depth 0 if that was needed.
    pub ranking: Vec<(f32, usize)>,
    /// The place of the best move.
    pub best: usize,
    killer: Option<M>,
}

impl<M> Frame<M> {
    pub fn for_each_ply() -> Vec<Self> {
        let new = |_| Self { moves: MoveList::new(), ranking: Vec::new(), best: 0, killer: None };
        (0..LONGEST_LINE).map(new).collect()
    }
}

pub(super) struct Lookahead<'a, P, E> {
    /// The game's own evaluator, for all but its estimates.
    pub own: &'a mut E,
    pub estimator: &'a mut Estimator,
    pub target: Target,
    pub reach: Reach,
    pub game: PhantomData<P>,
}

impl<P: Learnable, E: Evaluator<P>> Lookahead<'_, P, E> {
    /// The output for the best of the moves in the first frame, which is then that frame's `best`.
    pub fn best_output(&mut self, position: &mut P, frames: &mut [Frame<P::Move>]) -> f32 {
        frames[0].best = 0;
        self.search_moves(position, self.reach.depth, WHOLE_WINDOW, f32::NEG_INFINITY, frames)
    }

    /// The least and the most that the game's own evaluator allows, as outputs.
    #[inline(always)]
    pub fn bounds(&mut self, position: &P) -> [f32; 2] {
        let bounds = self.target.ending_scale().bounds(self.own, position);
        [
            bounds.lower().map_or(f32::NEG_INFINITY, |value| self.target.output(value)),
            bounds.upper().map_or(f32::INFINITY, |value| self.target.output(value)),
        ]
    }

    /// The output for a game that is over.
    #[inline(always)]
    pub fn ending(&mut self, position: &P) -> Option<f32> {
        let value = self.target.ending_scale().terminal(self.own, position, position.outcome()?);
        Some(self.target.output(value))
    }

    /// The greater of `best` and the outputs for the moves in the first frame.
    #[inline(never)]
    fn search_moves(
        &mut self,
        position: &mut P,
        depth: u16,
        [alpha, beta]: [f32; 2],
        mut best: f32,
        frames: &mut [Frame<P::Move>],
    ) -> f32 {
        let [frame, below @ ..] = frames else { return best };
        let Frame { moves, ranking, killer, .. } = frame;
        ranking.clear();
        ranking.extend((0..moves.len()).map(|place| (0.0, place)));
        let is_ranked = depth > 1 && moves.len() > 1;
        if is_ranked {
            for (output, place) in ranking.iter_mut() {
                *output = self.after(position, &moves[*place], 0, WHOLE_WINDOW, below);
            }
            ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
        } else if let Some(place) = moves.iter().position(|mv| Some(mv) == killer.as_ref()) {
            ranking.swap(0, place);
        }
        for (searched, &(_, place)) in ranking.iter().enumerate() {
            if best >= beta || (is_ranked && searched >= self.reach.moves && !Target::is_loss(best))
            {
                break;
            }
            let window = [alpha.max(best), beta];
            let output =
                self.after(position, &moves[place], depth.saturating_sub(1), window, below);
            if output > best {
                (best, frame.best) = (output, place);
            }
        }
        if depth > 0 && best > alpha {
            *killer = moves.get(frame.best).cloned();
        }
        best
    }

    /// The output for a move, as the player who makes it sees it.
    #[inline(always)]
    fn after(
        &mut self,
        position: &mut P,
        mv: &P::Move,
        depth: u16,
        [alpha, beta]: [f32; 2],
        frames: &mut [Frame<P::Move>],
    ) -> f32 {
        let played = Played::make(self.own, position, mv);
        let (sign, window) =
            if played.turn_passed { (-1.0, [-beta, -alpha]) } else { (1.0, [alpha, beta]) };
        let output = sign * self.search(position, depth, window, frames);
        played.take_back(self.own, position, mv);
        output
    }

    /// The output for a position. At depth 0, its noisy moves are played out.
    #[inline(always)]
    fn search(
        &mut self,
        position: &mut P,
        depth: u16,
        window: [f32; 2],
        frames: &mut [Frame<P::Move>],
    ) -> f32 {
        if let Some(ending) = self.ending(position) {
            return ending;
        }
        let [least, most] = self.bounds(position);
        if least >= most {
            return least;
        }
        let horizon = match depth {
            _ if frames.is_empty() || position.is_chance() => Horizon::Quiet,
            0 => self.own.horizon(position),
            _ => Horizon::MustMove,
        };
        let mut best = f32::NEG_INFINITY;
        if horizon != Horizon::MustMove {
            best = self.estimator.output(position);
        }
        if horizon != Horizon::Quiet && best < window[1] {
            let moves = &mut frames[0].moves;
            moves.clear();
            match depth {
                0 => self.own.noisy_moves(position, moves),
                _ => self.own.relevant_moves(position, moves),
            }
            best = self.search_moves(position, depth, window, best, frames);
        }
        best.max(least).min(most)
    }
}
