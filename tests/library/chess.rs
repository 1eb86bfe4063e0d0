//! Chess, and the pitfalls that name it.

use plyward::games::chess::{CapturesFirst, Chess, Material};
use plyward::order::{History, Killers, PvFirst, TableMove};
use plyward::*;

use crate::support::*;

fn game(fen: &str) -> Chess {
    fen.parse().unwrap()
}

fn engine(table: usize) -> Searcher<Chess, Material, impl MoveOrderer<Chess>, WithTable> {
    let orderer =
        (PvFirst::new(), TableMove::new(), CapturesFirst::new(), Killers::new(), History::new());
    Searcher::new(Material::new())
        .orderer(orderer)
        .settings(Settings::new().algorithm(Algorithm::Pvs))
        .table(table)
        .unwrap()
}

fn play(game: &mut Chess, moves: &str) {
    for text in moves.split(' ') {
        assert_eq!(game.outcome(), None, "before {text}");
        game.make(&game.parse_move(text).unwrap());
    }
}

#[test]
fn perft_from_the_start() {
    assert_eq!(
        [1, 2, 3, 4].map(|plies| check::perft(&mut Chess::new(), plies)),
        [20, 400, 8902, 197_281]
    );
}

#[test]
fn passes_the_check() {
    check::Check::new().games(30).keyed_game(&Chess::new(), Material::new()).unwrap();
}

#[test]
fn moves_are_read_in_either_notation_and_castling_is_written_with_the_kings_square() {
    let game = game("r3k2r/1P6/8/8/8/2n5/1P1B4/R3K2R w KQkq -");
    for (text, mv) in [
        ("O-O", "e1g1"),
        ("0-0", "e1g1"),
        ("E1G1", "e1g1"),
        ("bxa8=Q+", "b7a8q"),
        ("Bxc3", "d2c3"),
        ("bxc3", "b2c3"),
        ("ra2", "a1a2"),
    ] {
        assert_eq!(game.parse_move(text).unwrap().to_string(), mv);
    }
    assert_eq!(["O-O-O", "e1h1", "", "é4"].map(|text| game.parse_move(text)), [None; 4]);
}

#[test]
fn the_third_repetition_and_the_fiftieth_move_draw_unless_that_move_mates() {
    let mut repeated = Chess::new();
    play(&mut repeated, "e4 e5 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8");
    assert_eq!(repeated.outcome(), Some(Outcome::Draw));
    for (mv, outcome) in [("Ra2", Outcome::Draw), ("Ra8", Outcome::Loss)] {
        let mut late = game("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80");
        play(&mut late, mv);
        assert_eq!(late.outcome(), Some(outcome));
    }
}

#[test]
fn row_05_an_announced_win_is_kept_through_a_whole_game() {
    for (plies, nodes) in [(11, u64::MAX), (9, u64::MAX), (100, 60_000), (100, 400_000)] {
        let (mut game, mut engine) = (game("8/8/8/8/8/2k5/7Q/4K3 w - - 0 1"), engine(1 << 24));
        let (mut ply, mut deadline) = (0, u16::MAX);
        while game.outcome().is_none() {
            let report = engine.search(&mut game, &depth(plies).nodes(nodes)).unwrap();
            if let Some(Value::Win(distance)) = report.value {
                deadline = deadline.min(ply + distance);
            }
            game.make(&report.best_move.unwrap());
            ply += 1;
        }
        assert_eq!((game.outcome(), game.turn()), (Some(Outcome::Loss), Player::Second));
        assert!(
            ply <= deadline && (plies != 11 || deadline == 11),
            "{ply} plies against {deadline}"
        );
    }
}

#[test]
fn row_11_quiescence_never_forces_a_capture() {
    for plies in 1..=3 {
        let report = engine(0)
            .search(&mut game("4k3/8/4p3/3p4/8/8/8/3QK3 b - - 0 1"), &depth(plies))
            .unwrap();
        assert!(report.value.unwrap() < Value::Score(-500));
    }
}

#[test]
fn row_12_perpetual_check_is_a_draw_with_the_table_on_or_off() {
    for table in [0, 1 << 22] {
        let report = engine(table)
            .search(&mut game("6k1/6p1/8/7Q/8/7K/qr6/r7 w - - 0 1"), &depth(10))
            .unwrap();
        assert_eq!(report.value, Some(Value::Score(0)), "table of {table}");
    }
}

#[test]
fn null_move_pruning_saves_nodes_and_is_refused_for_solving() {
    let plain = engine(1 << 20).search(&mut Chess::new(), &depth(6)).unwrap().stats;
    let pruned = engine(1 << 20).null_move().search(&mut Chess::new(), &depth(6)).unwrap().stats;
    assert!(
        plain.null_move_cutoffs == 0 && pruned.null_move_cutoffs > 0 && pruned.nodes < plain.nodes
    );
    assert!(matches!(
        engine(0).null_move().solve(&mut Chess::new(), &depth(2)),
        Err(Error::Setting(_))
    ));
}

#[test]
fn a_line_is_whole_even_if_null_moves_decided_its_value() {
    let report = engine(1 << 20)
        .null_move()
        .search(&mut game("8/8/8/6R1/1k6/8/1K6/8 w - -"), &depth(6))
        .unwrap();
    assert!(
        report
            .iterations
            .iter()
            .all(|iteration| iteration.best().pv.len() >= iteration.depth.into())
    );
}

#[test]
fn bad_fen_names_its_field() {
    for (fen, column) in [
        ("8/8/8/8 w - -", 1),
        ("k7/8/8/8/8/8/8/K7 x - -", 19),
        ("k7/8/8/8/8/8/8/K7 w K -", 21),
        ("8/8/8/8/8/8/8/K7 w - -", 1),
    ] {
        assert_eq!(fen.parse::<Chess>().unwrap_err().column(), column, "{fen}");
    }
}
