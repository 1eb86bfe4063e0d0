//! What a game adds to a trace: labels, boards, and the parts of a tree that the search never saw.

use crate::game::{Player, Position, legal_moves};
use crate::number::Number;
use crate::score::{Score, Value};

/// What is known of one position.
pub(crate) struct Facts<M> {
    pub label: Option<String>,
    pub board: Option<String>,
    /// The score that a given tree has here, for each player in turn.
    pub given: Option<[Value<Number>; 2]>,
    pub mover: Option<Player>,
    pub is_chance: bool,
    pub is_over: bool,
    /// If they were asked for: the moves, each with its probability if it is the outcome of a roll.
    pub moves: Vec<(M, Option<f64>)>,
}

/// Tells of the position after some moves, and lists its own moves if told to. It is asked about
/// each node before the nodes below it, and about those before the next sibling.
pub(crate) type Guide<'a, M> = &'a mut dyn FnMut(&[M], bool) -> Facts<M>;

impl<M> Facts<M> {
    pub fn none() -> Self {
        let (label, board, given, mover) = (None, None, None, None);
        Self { label, board, given, mover, is_chance: false, is_over: false, moves: Vec::new() }
    }

    /// Those of a node in a given tree, where the player to move has this `score`.
    pub fn of_tree<S: Score>(label: Option<String>, mover: Player, score: Option<S>) -> Self {
        let for_each = |score: S| {
            let value = Value::Score(score);
            [Player::First, Player::Second]
                .map(|player| if player == mover { value } else { -value }.map(Number::of))
        };
        Self { label, given: score.map(for_each), ..Self::none() }
    }
}

/// A guide that plays the moves from `root`, and adds the rules' facts to those from `describe`.
pub(crate) fn playing<P: Position + Clone>(
    root: &P,
    mut describe: impl FnMut(&P, &[P::Move]) -> Facts<P::Move>,
) -> impl FnMut(&[P::Move], bool) -> Facts<P::Move> {
    let mut positions = vec![root.clone()];
    move |path, lists_moves| {
        if let Some(mv) = path.last() {
            positions.truncate(path.len());
            positions.push(positions[path.len() - 1].clone());
            positions[path.len()].make(mv);
        }
        let position = &positions[path.len()];
        let is_over = position.outcome().is_some();
        let is_chance = !is_over && position.is_chance();
        let mut moves = Vec::new();
        for mv in if lists_moves && !is_over { legal_moves(position) } else { Vec::new() } {
            let probability = is_chance.then(|| position.probability(&mv));
            moves.push((mv, probability));
        }
        Facts {
            mover: Some(position.turn()),
            is_chance,
            is_over,
            moves,
            ..describe(position, path)
        }
    }
}
