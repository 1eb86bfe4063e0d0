//! The positions that are waiting to be expanded, within a share of the memory.
//!
//! A position may own any amount of heap, which cannot be asked. So only so many are kept whole,
//! and each waiting one is the moves from one of those.

use std::collections::VecDeque;
use std::rc::Rc;

use smallvec::SmallVec;

use super::graph::out_of_memory;
use crate::error::Error;
use crate::game::Position;
use crate::memory::can_hold;

/// What a position that owns heap is taken to own.
const ASSUMED_HEAP_BYTES: usize = 4 << 10;
/// The whole positions may take one part in so many of the memory.
const SHARE: usize = 8;

/// A whole position, and a token by which those are counted.
type Kept<P> = Rc<(P, Rc<()>)>;

/// A position, as the moves from one that is kept.
#[derive(Clone)]
pub(super) struct Line<P: Position>(Kept<P>, SmallVec<[P::Move; 1]>);

pub(super) struct Frontier<P: Position> {
    waiting: VecDeque<Line<P>>,
    /// The moves in all the lines.
    moves: usize,
    token: Rc<()>,
    most_kept: usize,
}

impl<P: Position + Clone> Frontier<P> {
    const KEPT_BYTES: usize = 4 * size_of::<usize>()
        + size_of::<P>()
        + if std::mem::needs_drop::<P>() { ASSUMED_HEAP_BYTES } else { 0 };

    /// `bytes` is the memory of the whole analysis.
    pub fn new(bytes: usize) -> Self {
        let most_kept = bytes / SHARE / Self::KEPT_BYTES;
        Self { waiting: VecDeque::new(), moves: 0, token: Rc::new(()), most_kept }
    }

    pub fn bytes(&self) -> usize {
        Rc::strong_count(&self.token) * Self::KEPT_BYTES
            + self.waiting.len() * size_of::<Line<P>>()
            + 2 * self.moves * size_of::<P::Move>()
    }

    /// The line of no moves from `position`.
    pub fn keep(&self, position: &P) -> Line<P> {
        Line(Rc::new((position.clone(), self.token.clone())), SmallVec::new())
    }

    /// Adds the position at the end of `line`, or the one after a further move.
    pub fn push(&mut self, line: &Line<P>, mv: Option<&P::Move>) -> Result<(), Error> {
        let is_full = self.waiting.len() == self.waiting.capacity();
        if is_full && !can_hold::<Line<P>>(2 * self.waiting.len()) {
            return Err(out_of_memory());
        }
        let moves: SmallVec<_> = line.1.iter().chain(mv).cloned().collect();
        self.moves += moves.len();
        self.waiting.push_back(Line(line.0.clone(), moves));
        Ok(())
    }

    /// The position that has waited longest, without a past, and the line to it for its children.
    pub fn pop(&mut self) -> Option<(P, Line<P>)> {
        let line = self.waiting.pop_front()?;
        self.moves -= line.1.len();
        let mut position = line.0.0.clone();
        for mv in &line.1 {
            position.make(mv);
        }
        position.forget_past();
        let has_room = Rc::strong_count(&self.token) <= self.most_kept;
        let line = if has_room { self.keep(&position) } else { line };
        Some((position, line))
    }
}
