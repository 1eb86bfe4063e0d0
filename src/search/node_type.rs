//! The types of node, for each of which the compiler can make a copy of the search.

/// Each type of node gets a copy of the same source, without the steps that it cannot need.
pub(super) trait NodeType {
    const ROOT: bool = false;
    /// Whether its moves may get other windows or depths than its own, or come in stages.
    const GENERAL: bool = false;
    const FRONTIER: bool = false;
    const NEAR_END: bool = false;
}

pub(super) struct Root;
/// A node with an open window in principal variation search, or any node of minimax or of a
/// selective or staged search. It serves for all nodes where the search is not specialised.
pub(super) struct General;
/// Any other node with more than one ply left.
pub(super) struct Interior;
/// A node one ply above the horizon. Most nodes with moves are these, and they do not recurse.
pub(super) struct Frontier;
/// A node so [near the end](crate::Evaluator::is_near_end) of the game that it only tries its moves in turn.
pub(super) struct NearEnd;

impl NodeType for Root {
    const ROOT: bool = true;
    const GENERAL: bool = true;
}
impl NodeType for General {
    const GENERAL: bool = true;
}
impl NodeType for Interior {}
impl NodeType for NearEnd {
    const NEAR_END: bool = true;
}
impl NodeType for Frontier {
    const FRONTIER: bool = true;
}

/// What a node does beyond its type, since a general node stands in for any other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Usual,
    Selective,
    NearEnd,
}
