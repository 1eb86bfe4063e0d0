//! Published figures for the bundled games, reproduced by searching.

use plyward::check::perft;
use plyward::games::connect4::{self, ConnectFour};
use plyward::games::kalah::{self, Kalah};
use plyward::games::othello::{self, Othello};
use plyward::games::tictactoe::{self, TicTacToe};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::order::TableMove;
use plyward::*;

use crate::support::*;

fn assert_perft<P: Position>(mut position: P, counts: &[u64]) {
    let found: Vec<u64> =
        (1..=counts.len()).map(|plies| perft(&mut position, plies as u16)).collect();
    assert_eq!(found, counts);
}

#[test]
fn tictactoe_figures() {
    struct Points;
    impl Evaluator<TicTacToe> for Points {
        type Score = i32;
        fn evaluate(&mut self, _: &TicTacToe) -> i32 {
            0
        }
        fn terminal(&mut self, _: &TicTacToe, outcome: Outcome) -> Value<i32> {
            Value::Score(outcome as i32 - 1)
        }
    }
    assert_perft(TicTacToe::new(), &[9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]);
    for (algorithm, nodes) in [(Algorithm::Minimax, 549_946), (Algorithm::AlphaBeta, 18_297)] {
        let mut searcher = searcher_of(Points).settings(textbook().algorithm(algorithm));
        let report = searcher.search(&mut TicTacToe::new(), &Limits::new()).unwrap();
        assert_eq!(
            (report.value, report.stats.nodes, report.depth),
            (Some(Value::Score(0)), nodes, 9)
        );
    }
}

#[test]
fn connect4_perft() {
    assert_perft(
        ConnectFour::new(),
        &[7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572, 268031646],
    );
}

#[test]
fn connect4_small_boards_match_tromps_table() {
    for (width, height, result) in
        [(4, 4, 0), (5, 4, 0), (5, 5, 0), (7, 4, 0), (6, 5, 0), (6, 4, -1)]
    {
        let mut board = ConnectFour::with_size(width, height).unwrap();
        let report = connect4_solver(1 << 24).solve_weakly(&mut board, &Limits::new()).unwrap();
        assert_eq!(
            (report.value, report.proven),
            (Some(Value::Score(result)), true),
            "{width}x{height}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn slow_connect4_finds_fours_on_every_board_that_fits() {
    let has_four = |board: &ConnectFour| {
        let cell = |column: i32, row: i32| board.cell(column as u32, row as u32);
        let starts = (1..=board.width() as i32)
            .flat_map(|column| (1..=board.height() as i32).map(move |row| (column, row)));
        starts.filter(|&(column, row)| cell(column, row).is_some()).any(|(column, row)| {
            let line = |(x, y): (i32, i32)| {
                (1..4).all(|step| cell(column + step * x, row + step * y) == cell(column, row))
            };
            [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(line)
        })
    };
    let boards = (1..=33).flat_map(|width| {
        (1..=64).filter_map(move |height| ConnectFour::with_size(width, height).ok())
    });
    for (number, start) in boards.enumerate() {
        check::Check::new().games(3).keyed_game(&start, connect4::Threats::new()).unwrap();
        for game in 0..8 {
            let mut board = start;
            while board.outcome().is_none() {
                let moves = legal_moves(&board);
                board.make(&moves[key_of(&(number, game, board.stones())) as usize % moves.len()]);
                assert_eq!(board.outcome() == Some(Outcome::Loss), has_four(&board), "\n{board}");
            }
        }
    }
    assert!(ConnectFour::with_size(8, 7).is_ok() && ConnectFour::with_size(9, 7).is_err());
}

#[test]
fn connect4_knowledge_changes_no_solved_value() {
    for columns in ["", "1", "23", "2233", "3344"] {
        let mut board = ConnectFour::with_size(5, 4).unwrap().after(columns).unwrap();
        let mut plain = searcher_of(|_: &ConnectFour| 0)
            .settings(textbook().algorithm(Algorithm::Pvs))
            .table(1 << 22)
            .unwrap();
        let expected = plain.solve(&mut board, &Limits::new()).unwrap().value;
        assert_eq!(
            connect4_solver(1 << 20).solve(&mut board, &Limits::new()).unwrap().value,
            expected
        );
    }
}

#[test]
fn connect4_mirror_images_share_a_key() {
    let [left, right]: [ConnectFour; 2] =
        ["11236", "77652"].map(|columns| columns.parse().unwrap());
    assert_ne!(left.key(), right.key());
    assert_eq!(left.canonical_key(), right.canonical_key());
}

#[test]
fn othello_perft() {
    assert_perft(Othello::new(), &[4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288]);
    assert_eq!(format!("{:?}", legal_moves(&Othello::new())), "[d3, c4, f5, e6]");
}

#[test]
fn othello_passes_and_gives_the_empty_squares_to_the_winner() {
    let mut board: Othello = format!("XO{} O", "-".repeat(62)).parse().unwrap();
    let report = searcher_of(othello::Mobility::new()).search(&mut board, &Limits::new()).unwrap();
    assert_eq!(
        (format!("{:?}", report.pv).as_str(), report.value),
        ("[pass, c1]", Some(Value::Score(-64)))
    );
}

#[test]
fn kalah_perft() {
    assert_perft(Kalah::new(), &[6, 35, 185, 942, 4690, 23233, 114430]);
    assert_perft(Kalah::new().empty_capture(true), &[6, 35, 185, 942, 4685, 23169, 113959]);
}

#[test]
fn kalah_margins() {
    for (pits, stones, margins) in
        [(2, 4, [-10, -12]), (3, 6, [-8, -10]), (4, 3, [6, 8]), (5, 2, [2, 0]), (6, 1, [2, 2])]
    {
        for (empty_capture, margin) in [false, true].into_iter().zip(margins) {
            let mut board = Kalah::with_size(pits, stones).unwrap().empty_capture(empty_capture);
            let solver = searcher_of(kalah::Stores::new())
                .ordered((TableMove::new(), kalah::ExtraTurnsFirst::new()));
            let mut solver =
                solver.settings(textbook().algorithm(Algorithm::Mtdf)).table(1 << 24).unwrap();
            assert_eq!(
                solver.solve(&mut board, &Limits::new()).unwrap().value,
                Some(Value::Score(margin))
            );
        }
    }
}

#[test]
fn every_bundled_game_passes_the_check() {
    check::keyed_game(&TicTacToe::new(), tictactoe::Lines::new()).unwrap();
    check::keyed_game(&ConnectFour::new(), connect4::Threats::new()).unwrap();
    check::keyed_game(&Othello::new(), othello::Mobility::new()).unwrap();
    check::keyed_game(&Kalah::new(), kalah::Stores::new()).unwrap();
    check::keyed_game(&Kalah::new().empty_capture(true), kalah::Stores::new()).unwrap();
    check::keyed_game(&Synthetic::new().root().unwrap(), Estimates::new()).unwrap();
    check::keyed_game(&Synthetic::new().store().unwrap().root(), Estimates::new()).unwrap();
}

#[test]
fn impossible_positions_are_refused_with_their_place() {
    let place_and_reason =
        |error: games::ParseError| format!("{} {}", error.column(), error.reason());
    let connect4 = |text: &str| place_and_reason(text.parse::<ConnectFour>().unwrap_err());
    assert_eq!(connect4("448"), "3 \"8\" is not a column from 1 to 7");
    assert_eq!(connect4("4444444"), "7 column 4 is full");
    assert_eq!(connect4("12121213"), "8 column 3 is played after the game has ended");
    assert_eq!(place_and_reason(Kalah::new().after("33").unwrap_err()), "2 pit 3 is empty");
    for (text, reason) in [
        ("XX.......", "X starts"),
        ("XXXOOO...", "had been won"),
        ("X.O", "has 3 cells"),
        ("X?.......", "'?'"),
    ] {
        assert!(text.parse::<TicTacToe>().unwrap_err().reason().contains(reason), "{text}");
    }
    assert!("-".repeat(64).parse::<Othello>().unwrap_err().reason().contains("side to move"));
}
