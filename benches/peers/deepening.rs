//! Time to depth, against `minimax::IterativeSearch` at its best settings.
//!
//! The peer plays the very same games. It gets our evaluator, keys, relevant moves and move
//! priorities, and where our bounds know the winner it is told that too.

use std::marker::PhantomData;

use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};
use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::games::othello::{FewestRepliesFirst, Mobility, Othello};
use plyward::order::TableMove;
use plyward::{
    Algorithm, Engine, Evaluator, IndexedMoves, Keyed, Limits, MoveList, Outcome, Searcher,
    Settings, Value,
};

use crate::breakthrough::{self, Board, Pawns};
use crate::timing::{Row, medians, seconds};

const POSITIONS: usize = 6;

/// A game as the peer sees it.
trait Shared: Keyed<Move: Copy> + IndexedMoves + Copy {
    type Evaluator: Evaluator<Self, Score = i32> + Default;
    const LAST_MOVE_INDEX: u16 = 64;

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

impl Shared for Board {
    type Evaluator = Pawns;
    const LAST_MOVE_INDEX: u16 = 36 * 36;

    #[inline]
    fn priority(&self, step: &Self::Move, thorough: bool) -> i32 {
        8 * i32::from(self.captures(step)) + if thorough { self.progress_of(step) } else { 0 }
    }
}

#[inline]
fn after<P: Shared>(position: &P, mv: &P::Move) -> P {
    let mut child = *position;
    child.make(mv);
    child
}

struct Peer<P, const THOROUGH: bool>(PhantomData<P>);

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
            Some(Outcome::Win) => Some(Winner::PlayerToMove),
            Some(Outcome::Draw) => Some(Winner::Draw),
            Some(Outcome::Loss) => Some(Winner::PlayerJustMoved),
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
    fn table_index(mv: P::Move) -> u16 {
        P::move_index(&mv) as u16
    }
    fn max_table_index() -> u16 {
        P::LAST_MOVE_INDEX
    }
}

impl<P: Shared, const THOROUGH: bool> minimax::Evaluator for Peer<P, THOROUGH> {
    type G = Self;

    #[inline]
    fn evaluate(&self, position: &P) -> i16 {
        P::Evaluator::default().evaluate(position) as i16
    }
}

const OPTIONS: [&str; 9] = [
    "thorough ordering",
    "double step",
    "MTD(f)",
    "aspiration",
    "countermoves",
    "countermove history",
    "reordering",
    "4 MiB",
    "4 times the table",
];

/// The peer's time, with those of [`OPTIONS`] whose bits are set in `chosen`. `None` if it gets a value wrong.
fn peer_time<P: Shared>(positions: &[(P, i32)], depth: u8, chosen: u32) -> Option<f64> {
    fn run<P: Shared, const THOROUGH: bool>(
        positions: &[(P, i32)],
        depth: u8,
        options: IterativeOptions,
    ) -> Option<f64> {
        let one = |(position, value): &(P, i32)| {
            let mut peer = IterativeSearch::new(Peer::<P, THOROUGH>(PhantomData), options);
            peer.set_max_depth(depth);
            let (time, _) = seconds(|| peer.choose_move(position));
            (i32::from(peer.root_value()) == *value).then_some(time)
        };
        positions.iter().map(one).sum()
    }
    let changes: [fn(IterativeOptions) -> IterativeOptions; 6] = [
        IterativeOptions::with_double_step_increment,
        IterativeOptions::with_mtdf,
        |options| options.with_aspiration_window(4),
        IterativeOptions::with_countermoves,
        IterativeOptions::with_countermove_history,
        |options| options.with_min_reorder_moves_depth(4),
    ];
    let options =
        IterativeOptions::new().with_table_byte_size(1 << (20 + 2 * (chosen >> 7).count_ones()));
    let options = (1..)
        .zip(changes)
        .filter(|(bit, _)| chosen >> bit & 1 == 1)
        .fold(options, |options, (_, change)| change(options));
    if chosen & 1 == 1 {
        run::<P, true>(positions, depth, options)
    } else {
        run::<P, false>(positions, depth, options)
    }
}

/// Switches one option at a time, keeping each change that helps, twice over.
fn best_options<P: Shared>(positions: &[(P, i32)], depth: u8) -> u32 {
    let time = |chosen: u32| peer_time(positions, depth, chosen).unwrap_or(f64::INFINITY);
    let mut best = (0b11, time(0b11));
    for bit in (0..OPTIONS.len()).cycle().take(2 * OPTIONS.len()) {
        let other = (best.0 ^ 1 << bit, time(best.0 ^ 1 << bit));
        best = if other.1 < best.1 { other } else { best };
    }
    best.0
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
    let chosen = best_options(&positions, depth);
    let [ours, peer] = medians(
        7,
        [
            &mut || positions.iter().map(|&(position, _)| seconds(|| search(position)).0).sum(),
            &mut || peer_time(&positions, depth, chosen).expect("the peer finds our values"),
        ],
    );
    let options: Vec<&str> = (0..)
        .zip(OPTIONS)
        .filter(|(bit, _)| chosen >> bit & 1 == 1)
        .map(|(_, name)| name)
        .collect();
    let figures = format!("{ours:.3} against {peer:.3} s (peer with {})", options.join(", "));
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

/// The engine that a game gets without any setting.
pub fn one_call() -> Vec<Row> {
    let engine = breakthrough::game().engine().expect("16 MiB");
    vec![compare("the tutorial's game, with `Game::engine`", Board::new(), 2, 11, engine)]
}
