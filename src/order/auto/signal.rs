//! Signals: the parts that [`Auto`](super::Auto) adds up.

use super::history_context::HistoryContextOf;
use crate::game::Position;
use crate::order::{Candidates, Feedback, Node};

/// Gives each move a number, higher for a better move, and may learn from results.
///
/// Any closure `|position: &MyGame, mv: &MyMove| number` is a signal. Keep the values to a
/// magnitude of about 1, like those of the built-in signals, so that weights and the tuner's steps
/// mean the same for every signal.
///
/// ```
/// use plyward::games::connect4::ConnectFour;
/// use plyward::order::{Auto, Feedback, Node, Signal};
///
/// /// Likes the columns near that of the latest cutoff.
/// struct Nearby(u8);
///
/// impl Signal<ConnectFour> for Nearby {
///     fn value(&mut self, _: &Node<'_, ConnectFour>, column: &u8) -> f32 {
///         -f32::from(column.abs_diff(self.0)) / 3.0
///     }
///     fn node_done(&mut self, _: &Node<'_, ConnectFour>, result: &Feedback<'_, u8>) {
///         self.0 = result.cutoff().copied().unwrap_or(self.0);
///     }
///     fn clear(&mut self) {
///         self.0 = 4;
///     }
/// }
///
/// let orderer = Auto::new().signal("nearby", 0.5, Nearby(4));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a signal for `{P}`",
    note = "use a closure with both argument types written out that returns an f32, or implement `plyward::order::Signal<{P}>`"
)]
pub trait Signal<P: Position> {
    /// The signal's value for one move of this node.
    fn value(&mut self, node: &Node<'_, P>, mv: &P::Move) -> f32;

    /// Learns from a node whose moves have been searched. That includes nodes with a single move,
    /// for which `value` was not called.
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        let _ = (node, result);
    }

    /// Called when a search starts from `root`.
    fn search_start(&mut self, root: &P) {
        let _ = root;
    }

    /// Forgets everything. A signal that learns must implement this.
    fn clear(&mut self) {}
}

impl<P: Position, F: FnMut(&P, &P::Move) -> f32> Signal<P> for F {
    #[inline]
    fn value(&mut self, node: &Node<'_, P>, mv: &P::Move) -> f32 {
        self(node.position(), mv)
    }
}

/// Signals that share their work. A group is called once for a node, and not once for each move.
pub(super) trait Group<P: Position>: Send {
    /// Adds its signals, each times its weight, to the sums of the moves in their present order.
    fn add(
        &mut self,
        moves: &Candidates<'_, P>,
        context_of: HistoryContextOf<P>,
        weights: &[f32],
        sums: &mut [f32],
    );

    fn node_done(
        &mut self,
        _node: &Node<'_, P>,
        _result: &Feedback<'_, P::Move>,
        _: HistoryContextOf<P>,
    ) {
    }

    fn search_start(&mut self, _root: &P) {}

    fn clear(&mut self) {}
}

/// One signal of the user's.
pub(super) struct Single<S>(pub S);

impl<P: Position, S: Signal<P> + Send> Group<P> for Single<S> {
    fn add(
        &mut self,
        moves: &Candidates<'_, P>,
        _: HistoryContextOf<P>,
        weights: &[f32],
        sums: &mut [f32],
    ) {
        let node = moves.node();
        moves.iter().zip(sums).for_each(|(mv, sum)| *sum += weights[0] * self.0.value(&node, mv));
    }

    fn node_done(
        &mut self,
        node: &Node<'_, P>,
        result: &Feedback<'_, P::Move>,
        _: HistoryContextOf<P>,
    ) {
        self.0.node_done(node, result);
    }

    fn search_start(&mut self, root: &P) {
        self.0.search_start(root);
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

/// A game's features: a few numbers for each move.
pub(super) struct Features<F, const N: usize>(pub F);

impl<P: Position, F: FnMut(&P, &P::Move) -> [f32; N] + Send, const N: usize> Group<P>
    for Features<F, N>
{
    fn add(
        &mut self,
        moves: &Candidates<'_, P>,
        _: HistoryContextOf<P>,
        weights: &[f32],
        sums: &mut [f32],
    ) {
        let position = moves.node().position();
        for (mv, sum) in moves.iter().zip(sums) {
            *sum += weighted(self.0(position, mv), weights);
        }
    }
}

#[inline(always)]
pub(super) fn weighted<const N: usize>(signals: [f32; N], weights: &[f32]) -> f32 {
    // Two running sums, since each addition must wait for the one before.
    let (weights, mut sums) = (&weights[..N], [-0.0; 2]);
    for place in 0..N {
        sums[place % 2] += signals[place] * weights[place];
    }
    sums[0] + sums[1]
}

/// 1 or 0, without a branch for the processor to guess.
#[inline(always)]
pub(super) fn flag(is_set: bool) -> f32 {
    [0.0, 1.0][usize::from(is_set)]
}

/// Roughly the base-2 logarithm of 1 + `size`, read off the float's bits. Unlike the platform's
/// logarithm, it is quick and gives the same counts everywhere.
#[inline(always)]
pub(super) fn rough_log(size: f32) -> f32 {
    ((1.0 + size).to_bits() - 1f32.to_bits()) as i32 as f32 / (1 << 23) as f32
}
