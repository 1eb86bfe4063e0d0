//! The shallow searches that order a solve's moves while many squares are empty.

use std::sync::LazyLock;

use super::{FewestRepliesFirst, Mobility, Othello, solving};
use crate::learn::{Learnable, Learned, LearnedEvaluator};
use crate::order::{Candidates, Shallow, TableMove};
use crate::select::ProbCut;
use crate::table::WithTable;
use crate::{Algorithm, MoveOrderer, Searcher, Settings};

/// Two minutes of `plyward learn othello --fit tuples`. That model is small, and quick to read.
static LEARNED: LazyLock<Learned> =
    LazyLock::new(|| include_str!("othello.learned").parse().expect("the bundled file is tested"));

/// Reads that file now, and not when a solve first needs it.
pub(super) fn load() {
    LazyLock::force(&LEARNED);
}

/// From this many empty squares on, the positions after the moves are evaluated, and then searched.
const EVALUATED_FROM: u8 = 14;
const SEARCHED_FROM: u8 = 18;
/// With more, no solve would end, so ordering is not worth a search.
const MOST_SQUARES: u8 = 34;
const DEEPEST: u16 = 11;
/// How much of a move's [priority](solving::priority) weighs as much as a disc: beside an evaluation or
/// a single ply, and beside a deeper search, which has more to say.
const PRIORITY_FOR_A_DISC: [f64; 2] = [4.2, 10.0];

type OrderingSearcher =
    Searcher<Othello, LearnedEvaluator<Mobility>, (TableMove, FewestRepliesFirst), WithTable>;

/// The orderer that the command uses: [`FewestRepliesFirst`], plus [shallow searches](Shallow) with a
/// learned evaluator on a board [for solving](Othello::for_solving) that has many empty squares.
#[inline]
pub fn orderer() -> impl MoveOrderer<Othello> + Send {
    let shallow = Shallow::new(ordering_searcher, depth)
        .bonus(|child| {
            let for_a_disc = PRIORITY_FOR_A_DISC[usize::from(child.empty >= SEARCHED_FROM)];
            f64::from(solving::priority(child)) / for_a_disc
        })
        .searching(|mut board| {
            board.is_for_solving = false;
            board
        });
    (shallow, Unsearched)
}

/// [`FewestRepliesFirst`] where there is no shallow search. Where there is one, its bonus knows as much.
struct Unsearched;

impl MoveOrderer<Othello> for Unsearched {
    #[inline]
    fn order(&mut self, moves: &mut Candidates<'_, Othello>) {
        if depth(moves.node().position()).is_none() {
            FewestRepliesFirst::new().order(moves);
        }
    }
}

#[inline]
fn depth(board: &Othello) -> Option<u16> {
    if !board.is_for_solving || !(EVALUATED_FROM..=MOST_SQUARES).contains(&board.empty) {
        return None;
    }
    let beyond = board.empty.checked_sub(SEARCHED_FROM).map(u16::from);
    Some(beyond.map_or(0, |squares| (1 + 3 * squares / 2).min(DEEPEST)))
}

#[inline]
fn ordering_searcher() -> OrderingSearcher {
    let evaluator = LEARNED.evaluator(&Othello::new(), Mobility::new());
    let evaluator = evaluator.expect("the bundled file is for this game");
    let margins = LEARNED.margins().expect("the bundled file has margins");
    let with_table = |bytes: usize| {
        Searcher::new(evaluator.clone())
            .orderer((TableMove::new(), FewestRepliesFirst::new()))
            .settings(Settings::new().algorithm(Algorithm::Pvs).depth_step(2).table_from_depth(2))
            .selective(ProbCut::new(margins.clone(), Othello::phase))
            .table(bytes)
    };
    // The solve's own table may have taken all the memory.
    with_table(1 << 20).or_else(|_| with_table(1 << 10)).expect("a kibibyte is never refused")
}
