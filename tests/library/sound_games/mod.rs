//! `check` must pass every sound game, however poor its evaluator is.

mod ordinary;

use plyward::check::{Check, Violation};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::games::{checkers, connect4, kalah, othello, tictactoe};
use plyward::learn::{Layout, Learnable};
use plyward::{Keyed, MoveList, Outcome, Player, Position, key_of};

use crate::mistakes::breakthrough::Breakthrough;
use crate::mistakes::connect4::{Connect4, WEIGHTS};
use crate::mistakes::dots::{Dots, Margin};
use crate::mistakes::{Mistake, check_all};

/// Runs the default check on each seed up to `PLYWARD_SEEDS`. Some games take seconds for each, so the
/// default is `seeds`.
pub fn passes(name: &str, seeds: u64, check: impl Fn(Check) -> Result<(), Violation>) {
    let seeds = std::env::var("PLYWARD_SEEDS").map_or(seeds, |it| it.parse().unwrap());
    for seed in 1..=seeds {
        check(Check::new().seed(seed)).unwrap_or_else(|it| panic!("{name}, seed {seed}: {it}"));
    }
}

/// The README's game. The first player makes `head_start` moves in a row before they take turns.
#[derive(Clone, Hash)]
struct Pile {
    stones: u32,
    turn: Player,
    head_start: u32,
}

impl Position for Pile {
    type Move = u32;

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.stones == 0).then_some(Outcome::Loss)
    }
    fn moves(&self, out: &mut MoveList<u32>) {
        out.extend(1..=self.stones.min(3));
    }
    plyward::copy_make!(|pile, take| {
        pile.stones -= take;
        match pile.head_start {
            0 => pile.turn = pile.turn.other(),
            _ => pile.head_start -= 1,
        }
    });
}

impl Keyed for Pile {
    fn key(&self) -> u64 {
        key_of(self)
    }
}

#[test]
fn a_pile_passes_with_evaluators_that_know_nothing() {
    let evaluators: [fn(&Pile) -> i32; 6] = [
        |_| 0,
        |_| 7,
        |pile| pile.stones as i32,
        |pile| -(pile.stones as i32),
        |pile| pile.turn.index() as i32,
        |pile| (key_of(pile) % 100) as i32,
    ];
    for (number, evaluator) in evaluators.into_iter().enumerate() {
        let pile = Pile { stones: 21, turn: Player::First, head_start: 0 };
        passes(&format!("evaluator {number}"), 2, |check| check.keyed_game(&pile, evaluator));
    }
}

#[test]
fn one_player_may_move_for_longer_than_the_check_plays() {
    let pile = Pile { stones: 1000, turn: Player::First, head_start: 250 };
    Check::new().games(5).keyed_game(&pile, (|_| 0) as fn(&Pile) -> i32).unwrap();
}

#[test]
fn colours_pass_if_the_phase_is_the_player_to_move() {
    #[derive(Clone)]
    struct Roles(Connect4);
    impl Position for Roles {
        type Move = usize;
        fn turn(&self) -> Player {
            self.0.turn()
        }
        fn outcome(&self) -> Option<Outcome> {
            self.0.outcome()
        }
        fn moves(&self, out: &mut MoveList<usize>) {
            self.0.moves(out);
        }
        plyward::copy_make!(|roles, column| roles.0.make(column));
    }
    impl Learnable for Roles {
        fn layout(&self) -> Layout {
            self.0.layout().phases(2)
        }
        fn cells(&self, cells: &mut [u8]) {
            self.0.cells(cells);
        }
        fn phase(&self) -> usize {
            self.turn().index()
        }
    }
    Check::new().learnable(&Roles(Connect4::new(Mistake::CellsGiveColours))).unwrap();
}

#[test]
#[ignore = "slow"]
fn slow_weak_and_one_sided_evaluators_pass() {
    fn lead(board: &Connect4, weight: fn(usize, usize) -> i32) -> i32 {
        board.sum(board.turn(), weight) - board.sum(board.turn().other(), weight)
    }
    let evaluators: [fn(&Connect4) -> i32; 6] = [
        |board| board.sum(board.turn(), |row, column| WEIGHTS[row][column]),
        |board| -board.sum(board.turn().other(), |row, column| WEIGHTS[row][column]),
        |board| lead(board, |row, _| -(row as i32)),
        |board| lead(board, |_, column| column as i32),
        |board| if board.turn() == Player::First { board.evaluate() + 50 } else { 0 },
        |board| (key_of(&board.rows) % 100) as i32,
    ];
    for (number, evaluator) in evaluators.into_iter().enumerate() {
        let board = Connect4::new(Mistake::None);
        passes(&format!("evaluator {number}"), 2, |check| check.game(&board, evaluator));
    }
    let own_pawns = |board: &Breakthrough| board.pawns(board.turn()).count() as i32;
    passes("own pawns", 2, |check| check.game(&Breakthrough::new(Mistake::None), own_pawns));
}

#[test]
#[ignore = "slow"]
fn slow_the_three_games_pass_without_their_mistakes() {
    let none = Mistake::None;
    passes("Connect Four", 2, |it| check_all(it, &Connect4::new(none), Connect4::evaluate));
    passes("Breakthrough", 2, |it| check_all(it, &Breakthrough::new(none), Breakthrough::evaluate));
    passes("Dots and Boxes", 2, |it| check_all(it, &Dots::new(none), Margin));
}

#[test]
#[ignore = "slow"]
fn slow_the_bundled_games_pass() {
    use {checkers::*, connect4::*, kalah::*, othello::*, tictactoe::*};

    passes("tictactoe", 2, |it| check_all(it, &TicTacToe::new(), Lines::new()));
    passes("connect4", 2, |it| check_all(it, &ConnectFour::new(), Threats::new()));
    passes("othello", 2, |it| check_all(it, &Othello::new(), Mobility::new()));
    passes("kalah", 2, |it| check_all(it, &Kalah::new(), Stores::new()));
    passes("checkers", 1, |it| check_all(it, &Checkers::new(), Material::new()));
    passes("synthetic", 2, |it| it.keyed_game(&Synthetic::new().root().unwrap(), Estimates::new()));
    #[cfg(feature = "chess")]
    {
        use plyward::games::chess::{Chess, Material};
        passes("chess", 1, |it| check_all(it, &Chess::new(), Material::new()));
    }
}
