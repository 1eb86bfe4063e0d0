//! Time to depth, against `minimax::IterativeSearch` at its best settings.
//!
//! The peer plays the very same games. It gets our evaluator, keys, relevant moves and move
//! priorities, and where our bounds know the winner it is told that too.

use std::marker::PhantomData;

use minimax::{IterativeOptions, Winner};
use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::games::othello::{FewestRepliesFirst, Mobility, Othello};
use plyward::order::TableMove;
use plyward::{
    Algorithm, Engine, Evaluator, IndexedMoves, Keyed, Limits, MoveList, Searcher, Settings, Value,
};

use crate::peer_options::{ALL, Chosen, Work, winner};
use crate::timing::{Row, medians, processor_seconds};

const POSITIONS: usize = 6;

/// A game as the peer sees it.
trait Shared: Keyed<Move: Copy> + IndexedMoves + Copy {
    type Evaluator: Evaluator<Self, Score = i32> + Default;

    /// The peer cannot tell the depth when it lists moves, so it may choose the one way or the other.
    fn priority(&self, mv: &Self::Move, thorough: bool) -> i32;
}

impl Shared for ConnectFour {
    type Evaluator = Threats;

    #[inline]
    fn priority(&self, column: &u8, thorough: bool) -> i32 {
        if thorough { ThreatsFirst::priority(self, column) } else { -i32::from(column.abs_diff(4)) }
    }
}

impl Shared for Othello {
    type Evaluator = Mobility;

    #[inline]
    fn priority(&self, mv: &Self::Move, thorough: bool) -> i32 {
        if thorough {
            FewestRepliesFirst::priority_by_replies(&after(self, mv))
        } else {
            FewestRepliesFirst::priority_by_square(self, mv)
        }
    }
}

#[inline]
fn after<P: Shared>(position: &P, mv: &P::Move) -> P {
    let mut child = *position;
    child.make(mv);
    child
}

struct Peer<P, const THOROUGH: bool>(PhantomData<P>);

impl<P, const THOROUGH: bool> Default for Peer<P, THOROUGH> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<P: Shared, const THOROUGH: bool> minimax::Game for Peer<P, THOROUGH> {
    type S = P;
    type M = P::Move;

    #[inline]
    fn generate_moves(position: &P, moves: &mut Vec<P::Move>) -> Option<Winner> {
        if let Some(winner) = Self::get_winner(position) {
            return Some(winner);
        }
        let mut list = MoveList::new();
        P::Evaluator::default().relevant_moves(position, &mut list);
        let mut priorities = [0; 40];
        for (mut place, mv) in list.iter().enumerate() {
            priorities[place] = if list.len() > 1 { position.priority(mv, THOROUGH) } else { 0 };
            moves.push(*mv);
            while place > 0 && priorities[place - 1] < priorities[place] {
                priorities.swap(place - 1, place);
                moves.swap(place - 1, place);
                place -= 1;
            }
        }
        None
    }
    #[inline]
    fn apply(position: &mut P, mv: P::Move) -> Option<P> {
        Some(after(position, &mv))
    }
    #[inline]
    fn get_winner(position: &P) -> Option<Winner> {
        match position.outcome() {
            Some(outcome) => Some(winner(outcome)),
            None => match P::Evaluator::default().bounds(position) {
                bounds if matches!(bounds.lower(), Some(Value::Win(_))) => {
                    Some(Winner::PlayerToMove)
                }
                bounds if matches!(bounds.upper(), Some(Value::Loss(_))) => {
                    Some(Winner::PlayerJustMoved)
                }
                _ => None,
            },
        }
    }
    /// The peer does not remix keys, so it is done for it.
    #[inline]
    fn zobrist_hash(position: &P) -> u64 {
        let mixed = position.canonical_key().wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed ^ (mixed >> 32)
    }
    /// The peer fills its table of countermoves with this, and otherwise goes without one.
    fn null_move(position: &P) -> Option<P::Move> {
        plyward::legal_moves(position).pop()
    }
    fn table_index(mv: P::Move) -> u16 {
        P::move_index(&mv) as u16
    }
    fn max_table_index() -> u16 {
        64
    }
}

impl<P: Shared, const THOROUGH: bool> minimax::Evaluator for Peer<P, THOROUGH> {
    type G = Self;

    #[inline]
    fn evaluate(&self, position: &P) -> i16 {
        P::Evaluator::default().evaluate(position) as i16
    }
}

fn compare<P: Shared>(
    game: &str,
    start: P,
    plies: usize,
    depth: u8,
    mut ours: impl Engine<P, Score = i32>,
) -> Row {
    let mut search = |mut position: P| {
        ours.clear();
        ours.search(&mut position, &Limits::new().depth(depth.into())).expect("a sound game")
    };
    let undecided = |position: P| match search(position).value {
        Some(Value::Score(value)) => Some((position, value)),
        _ => None,
    };
    let openings = (1..).map(|seed| plyward::lab::opening(&start, plies, seed).0);
    let positions: Vec<(P, i32)> = openings.filter_map(undecided).take(POSITIONS).collect();
    let (positions, required) = (&positions[..], IterativeOptions::new());
    let quick = Work::<Peer<P, false>> { positions, depth, required };
    let thorough = Work::<Peer<P, true>> { positions, depth, required };
    let chosen = [
        quick.best_options(Chosen::LIKELY, ALL.chain(ALL)),
        thorough.best_options(Chosen::LIKELY, ALL.chain(ALL)),
    ];
    let [ours, quick, thorough] = medians(
        7,
        [
            &mut || positions.iter().map(|&(it, _)| processor_seconds(|| search(it)).0).sum(),
            &mut || quick.time(chosen[0], f64::INFINITY),
            &mut || thorough.time(chosen[1], f64::INFINITY),
        ],
    );
    let (peer, options) = (quick.min(thorough), chosen[usize::from(thorough < quick)].names());
    assert!(peer.is_finite(), "the peer finds other values in {game}");
    let figures = format!("{ours:.3} against {peer:.3} s (peer with {options})");
    Row::new(
        format!("Time to depth {depth}, {game}: our speed over `minimax::IterativeSearch`"),
        figures,
        peer / ours,
    )
}

pub fn rows() -> Vec<Row> {
    let settings = || {
        Settings::new()
            .algorithm(Algorithm::Mtdf)
            .depth_step(2)
            .table_from_depth(2)
            .equal_depth_only(true)
    };
    let connect4 = Searcher::new(Threats::new()).orderer((TableMove::new(), ThreatsFirst::new()));
    let connect4 = connect4.settings(settings().depth_step(6)).table(4 << 20).expect("4 MiB");
    let othello =
        Searcher::new(Mobility::new()).orderer((TableMove::new(), FewestRepliesFirst::new()));
    let othello = othello.settings(settings()).table(4 << 20).expect("4 MiB");
    vec![
        compare("Connect Four", ConnectFour::new(), 4, 18, connect4),
        compare("Othello", Othello::new(), 20, 10, othello),
    ]
}
