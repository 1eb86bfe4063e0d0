//! The [`Policy`] trait, and policies made of policies.

use std::sync::Arc;

use super::context::{NextMove, PolicyNode};
use crate::game::Position;

/// Decides which nodes and moves to prune, reduce or extend.
///
/// Whatever a policy says, the wins and losses that the search reports are real. The search takes a node's first
/// move to full depth, skips nothing while all moves so far have lost, and does not consult the policy where the
/// depth [reaches the end of the game](crate::Bounds::ends_within). Threads share one policy.
///
/// ```
/// use plyward::games::connect4::{ConnectFour, Threats};
/// use plyward::select::{NextMove, PolicyNode, Policy, Treatment};
/// use plyward::{Limits, Searcher};
///
/// /// Looks two plies less far after a move in an outer column.
/// struct ShunEdges;
///
/// impl Policy<ConnectFour> for ShunEdges {
///     fn treat(&self, _: &mut PolicyNode<'_, ConnectFour>, candidate: &NextMove<'_, u8>) -> Option<Treatment> {
///         matches!(candidate.mv(), 1 | 7).then_some(Treatment::Reduce(2))
///     }
/// }
///
/// let mut searcher = Searcher::new(Threats::new()).selective(ShunEdges);
/// assert!(searcher.search(&mut ConnectFour::new(), &Limits::new().depth(6))?.stats.reductions > 0);
/// # Ok::<(), plyward::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a selective policy for `{P}`",
    note = "use `plyward::select::General::new()`, or implement `plyward::select::Policy<{P}>`"
)]
pub trait Policy<P: Position>: Send + Sync {
    /// Whether to return the node's [static value](PolicyNode::static_value) as its result, and search none of
    /// its moves. This is not called at the root.
    #[inline]
    fn settles(&self, node: &mut PolicyNode<'_, P>) -> bool {
        let _ = node;
        false
    }

    /// A score to return as the node's result, such as one that a [shallow search](PolicyNode::search) predicts.
    /// The score is used only if it lies outside the window, and is always an estimate. This is not called at
    /// the root.
    #[inline]
    fn forecast(&self, node: &mut PolicyNode<'_, P>) -> Option<f64> {
        let _ = node;
        None
    }

    /// How to search the node's next move. `None` defers to the next policy. If all policies defer, the move is
    /// searched as usual.
    #[inline]
    fn treat(
        &self,
        node: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> Option<Treatment> {
        let _ = (node, candidate);
        None
    }
}

/// How to search one move: what [`Policy::treat`] returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Treatment {
    /// Search the move as usual, whatever a later policy would say.
    Usual,
    /// Search the move one ply deeper. No line grows to more than twice the depth of its iteration,
    /// and the root's moves are not extended.
    Extend,
    /// Reduce the move by this many plies, and search it again at full depth unless it fails low.
    Reduce(u16),
    /// Do not search the move.
    Skip,
    /// Search neither the move nor any after it.
    SkipRest,
}

/// Implements the trait for a type whose `$members` each get their say in turn.
macro_rules! in_turn {
    ([$($generics:tt)*] $whole:ty, $this:ident => $members:expr) => {
        impl<P: Position, $($generics)*> Policy<P> for $whole {
            #[inline]
            fn settles(&$this, node: &mut PolicyNode<'_, P>) -> bool {
                $members.into_iter().any(|member| member.settles(node))
            }
            #[inline]
            fn forecast(&$this, node: &mut PolicyNode<'_, P>) -> Option<f64> {
                $members.into_iter().find_map(|member| member.forecast(node))
            }
            #[inline]
            fn treat(&$this, node: &mut PolicyNode<'_, P>, candidate: &NextMove<'_, P::Move>) -> Option<Treatment> {
                $members.into_iter().find_map(|member| member.treat(node, candidate))
            }
        }
    };
}

in_turn!([A: Policy<P> + ?Sized] Box<A>, self => [&**self]);
in_turn!([A: Policy<P> + ?Sized] Arc<A>, self => [&**self]);
in_turn!([A: Policy<P>] Option<A>, self => self);
in_turn!([A: Policy<P>] Vec<A>, self => self);

macro_rules! tuple {
    ($($member:ident $index:tt)+) => {
        impl<P: Position, $($member: Policy<P>),+> Policy<P> for ($($member,)+) {
            #[inline]
            fn settles(&self, node: &mut PolicyNode<'_, P>) -> bool {
                $(self.$index.settles(node))||+
            }
            #[inline]
            fn forecast(&self, node: &mut PolicyNode<'_, P>) -> Option<f64> {
                None$(.or_else(|| self.$index.forecast(node)))+
            }
            #[inline]
            fn treat(&self, node: &mut PolicyNode<'_, P>, candidate: &NextMove<'_, P::Move>) -> Option<Treatment> {
                None$(.or_else(|| self.$index.treat(node, candidate)))+
            }
        }
    };
}

tuple!(A 0 B 1);
tuple!(A 0 B 1 C 2);
tuple!(A 0 B 1 C 2 D 3);
tuple!(A 0 B 1 C 2 D 3 E 4);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
