//! The rules, and that the evaluator's hooks claim nothing false.

use plyward::{Limits, Outcome, Player, Position, Searcher, Value, check, legal_moves};

use crate::board::{Cell, Gomoku};
use crate::knowledge::{OpenLines, ThreatsFirst, opening};

fn cell(name: &str) -> Cell {
    Cell::all().find(|cell| format!("{cell:?}") == name).unwrap()
}

fn after(moves: impl IntoIterator<Item = Cell>) -> Gomoku {
    let mut board = Gomoku::new();
    for cell in moves {
        assert!(legal_moves(&board).contains(&cell), "{cell:?} is illegal in\n{board}");
        board.make(&cell);
    }
    board
}

fn played(moves: &str) -> Gomoku {
    after(moves.split(' ').map(cell))
}

#[test]
fn any_empty_cell_is_legal() {
    assert_eq!([1, 2].map(|plies| check::perft(&mut Gomoku::new(), plies)), [225, 225 * 224]);
}

#[test]
fn five_or_more_in_a_row_win_in_every_direction_but_not_round_the_edge() {
    for (row, outcome) in [
        ("k15 l15 m15 n15 o15", Some(Outcome::Loss)),
        ("o1 o2 o3 o4 o5", Some(Outcome::Loss)),
        ("k11 l12 m13 n14 o15", Some(Outcome::Loss)),
        ("a15 b14 c13 d12 e11", Some(Outcome::Loss)),
        ("c8 d8 e8 g8 h8 f8", Some(Outcome::Loss)),
        ("m8 n8 o8 a9 b9", None),
    ] {
        let answers = ["a1", "c1", "e1", "g1", "i1", "k1"];
        let moves = row.split(' ').zip(answers).flat_map(|(own, answer)| [answer, own]);
        assert_eq!(after(moves.map(cell)).outcome(), outcome, "{row}");
    }
}

#[test]
fn a_full_board_is_a_draw() {
    // Pairs of stones alternate along each row, and each row is shifted by a pair.
    let (first, second): (Vec<_>, Vec<_>) =
        Cell::all().zip(0..).partition(|(_, index)| (index % 15 + 2 * (index / 15)) % 4 < 2);
    let moves = (0..225).map(|ply| if ply % 2 == 0 { first[ply / 2].0 } else { second[ply / 2].0 });
    assert_eq!(after(moves).outcome(), Some(Outcome::Draw));
}

#[test]
fn a_stone_closes_lines_to_the_other_player() {
    let board = played("a1 c1");
    assert_eq!(board.open_lines(Player::First)[..3], [572 - 3 - 4, 2, 0]);
    assert_eq!(board.open_lines(Player::Second)[..3], [572 - 3 - 4, 4, 0]);
}

#[test]
fn passes_the_check() {
    check::Check::new().games(3).keyed_game(&Gomoku::new(), OpenLines).unwrap();
    check::Check::new().games(7).plies(30).learnable(&Gomoku::new()).unwrap();
}

#[test]
fn leaving_out_moves_against_a_four_changes_no_value() {
    let mut searcher = Searcher::new(OpenLines).orderer(ThreatsFirst);
    for moves in ["h8 g8 i8 h9 j8 i10 k8", "h8 g8 i8 h9 j8 i10 a1", "h8 a1 i8 a3 j8 a5 k8"] {
        for depth in [1, 2] {
            let mut board = played(moves);
            let report = searcher.search(&mut board, &Limits::new().depth(depth)).unwrap();
            assert_eq!(report.value, check::minimax(&mut board, &mut OpenLines, depth, u64::MAX));
        }
    }
    let report = searcher.search(&mut played("h8 a1 i8 a3 j8 a5"), &Limits::new().depth(3));
    assert_eq!(report.unwrap().value, Some(Value::Win(3)));
}

#[test]
fn openings_are_central_calm_and_set_by_their_seed() {
    for seed in 0..20 {
        let moves = opening(&Gomoku::new(), 8, seed);
        assert!(
            moves == opening(&Gomoku::new(), 8, seed)
                && moves != opening(&Gomoku::new(), 8, seed + 1)
                && moves.len() == 8
        );
        assert!(moves.iter().all(|cell| cell.distance_from_centre() <= 3));
    }
    let crowded = after(opening(&Gomoku::new(), usize::MAX, 1));
    assert_eq!(crowded.open_lines(crowded.turn())[3..], [0; 3]);
}
