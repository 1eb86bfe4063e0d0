//! Plain alpha-beta: the time of a node, against `minimax::Negamax` and against hand-written code.

use minimax::{Strategy, Winner};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::{Limits, Searcher, Settings, Value};

use crate::lean::{FULL_WINDOW, HandWritten, Lean, bare};
use crate::timing::{Row, medians, seconds};
use crate::tree_peer::{PEER_NODES, TreePeer};

const DEPTH: u8 = 12;
const ROUNDS: usize = 41;

/// Nanoseconds for each node that the peer's `work` entered. It shuffles the root, so that varies.
fn peer_time_per_node(work: impl FnOnce()) -> f64 {
    PEER_NODES.set(0);
    seconds(work).0 * 1e9 / PEER_NODES.get() as f64
}

fn time_per_node(work: impl FnOnce() -> u64) -> f64 {
    let (time, nodes) = seconds(work);
    time * 1e9 / nodes as f64
}

/// The peer can copy a position or change it in place. It gets whichever is faster.
pub struct Peer<const COPIES: bool, const COUNTS: bool = true>;

impl<const COPIES: bool, const COUNTS: bool> minimax::Game for Peer<COPIES, COUNTS> {
    type S = Lean;
    type M = u8;

    #[inline(always)]
    fn generate_moves(board: &Lean, moves: &mut Vec<u8>) -> Option<Winner> {
        Self::get_winner(board).or_else(|| {
            board.cells().for_each(|cell| moves.push(cell));
            None
        })
    }
    #[inline(always)]
    fn apply(board: &mut Lean, cell: u8) -> Option<Lean> {
        if COUNTS {
            PEER_NODES.set(PEER_NODES.get() + 1);
        }
        let mut copy = COPIES.then_some(*board);
        copy.as_mut().unwrap_or(board).play(cell);
        copy
    }
    #[inline(always)]
    fn undo(board: &mut Lean, cell: u8) {
        if !COPIES {
            board.take_back(cell);
        }
    }
    #[inline(always)]
    fn get_winner(board: &Lean) -> Option<Winner> {
        if board.is_lost() {
            Some(Winner::PlayerJustMoved)
        } else {
            board.is_full().then_some(Winner::Draw)
        }
    }
}

impl<const COPIES: bool> minimax::Evaluator for Peer<COPIES> {
    type G = Self;

    #[inline(always)]
    fn evaluate(&self, board: &Lean) -> i16 {
        board.score
    }
}

fn peer_on<const COPIES: bool>(boards: &[(Lean, i16)]) -> f64 {
    let mut peer = minimax::Negamax::new(Peer::<COPIES>, DEPTH);
    peer_time_per_node(|| {
        for (board, value) in boards {
            peer.choose_move(board);
            assert_eq!(peer.root_value(), *value);
        }
    })
}

pub fn connect_four() -> Vec<Row> {
    let mut ours =
        Searcher::new(|board: &Lean| board.score).settings(Settings::new().deepening(false));
    let mut search = |mut board: Lean| {
        ours.search(&mut board, &Limits::new().depth(DEPTH.into())).expect("a sound game")
    };
    let undecided = |board: Lean| match search(board).value {
        Some(Value::Score(value)) => Some((board, value)),
        _ => None,
    };
    let openings = (1..).map(|seed| plyward::lab::opening(&Lean::default(), 12, seed).0);
    let boards: Vec<(Lean, i16)> = openings.filter_map(undecided).take(10).collect();
    let (alpha, beta) = FULL_WINDOW;
    let by_hand = |search: &mut dyn FnMut(&mut Lean) -> i32| {
        boards
            .iter()
            .for_each(|&(mut board, value)| assert_eq!(search(&mut board), i32::from(value)));
    };
    let [ours, in_place, copying, hand, loop_only] = medians(
        ROUNDS,
        [
            &mut || {
                time_per_node(|| boards.iter().map(|&(board, _)| search(board).stats.nodes).sum())
            },
            &mut || peer_on::<false>(&boards),
            &mut || peer_on::<true>(&boards),
            &mut || {
                time_per_node(|| {
                    let mut hand = HandWritten::default();
                    by_hand(&mut |board| hand.search(board, 0, DEPTH.into(), alpha, beta));
                    std::hint::black_box(hand).nodes
                })
            },
            &mut || {
                time_per_node(|| {
                    let mut nodes = 0;
                    by_hand(&mut |board| bare(board, DEPTH.into(), alpha, beta, &mut nodes));
                    nodes
                })
            },
        ],
    );
    let (peer, figures) =
        (in_place.min(copying), |other: f64| format!("{ours:.2} against {other:.2} ns a node"));
    vec![
        Row::new(
            "Plain alpha-beta, Connect Four: our speed over `minimax::Negamax`",
            figures(peer),
            peer / ours,
        ),
        Row::new("The same: our time over a hand-written search", figures(hand), ours / hand),
        Row::new("The same: our time over a bare loop", figures(loop_only), ours / loop_only),
    ]
}

pub fn stored_tree() -> Vec<Row> {
    let trees: Vec<_> =
        (1..=20).map(|seed| Synthetic::new().seed(seed).store().expect("a small tree")).collect();
    let mut ours = Searcher::new(Estimates::new()).settings(Settings::new().deepening(false));
    let mut search = |mut root| ours.search(&mut root, &Limits::new()).expect("a sound game");
    let mut peer = minimax::Negamax::new(TreePeer::default(), 7);
    for tree in &trees {
        peer.choose_move(&tree.root());
        assert_eq!(search(tree.root()).value, Some(Value::Score(peer.root_value().into())));
    }
    let [ours, peer] = medians(
        5 * ROUNDS,
        [
            &mut || {
                time_per_node(|| trees.iter().map(|tree| search(tree.root()).stats.nodes).sum())
            },
            &mut || {
                peer_time_per_node(|| {
                    trees.iter().for_each(|tree| assert!(peer.choose_move(&tree.root()).is_some()))
                })
            },
        ],
    );
    let figures = format!("{ours:.2} against {peer:.2} ns a node");
    vec![Row::new(
        "Plain alpha-beta, 20 stored trees: our speed over `minimax::Negamax`",
        figures,
        peer / ours,
    )]
}
