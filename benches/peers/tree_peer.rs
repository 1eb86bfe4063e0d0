//! A stored tree as a game of the `minimax` crate.

use std::cell::Cell;

use minimax::Winner;
use plyward::Position;
use plyward::games::tree::{Estimates, TreeNode};

// The peer keeps no count of its own.
thread_local!(pub static PEER_NODES: Cell<u64> = const { Cell::new(0) });

#[derive(Default)]
pub struct TreePeer<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> minimax::Game for TreePeer<'a> {
    type S = TreeNode<'a, i32>;
    type M = u32;

    #[inline(always)]
    fn generate_moves(node: &Self::S, moves: &mut Vec<u32>) -> Option<Winner> {
        moves.extend(1..node.children().len() as u32 + 1);
        None
    }
    #[inline(always)]
    fn apply(node: &mut Self::S, number: u32) -> Option<Self::S> {
        PEER_NODES.set(PEER_NODES.get() + 1);
        let mut child = *node;
        child.make(&number);
        Some(child)
    }
    #[inline(always)]
    fn get_winner(_: &Self::S) -> Option<Winner> {
        None
    }
}

impl<'a> minimax::Evaluator for TreePeer<'a> {
    type G = Self;

    #[inline(always)]
    fn evaluate(&self, node: &TreeNode<'a, i32>) -> i16 {
        plyward::Evaluator::evaluate(&mut Estimates::new(), node) as i16
    }
}
