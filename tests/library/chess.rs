//! Chess, and the pitfalls that name it.

use plyward::games::chess::{CapturesFirst, Chess, Material};
use plyward::order::{History, Killers, PvFirst, TableMove};
use plyward::*;

use crate::support::*;

fn game(fen: &str) -> Chess {
    fen.parse().unwrap()
}

fn engine(table: usize) -> Boxed<'static, Chess, i32> {
    let orderer =
        (PvFirst::new(), TableMove::new(), CapturesFirst::new(), Killers::new(), History::new());
    searcher_of(Material::new())
        .ordered(orderer)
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
#[ignore = "slow"]
fn slow_row_12_perpetual_check_is_a_draw_with_the_table_on_or_off() {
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

#[test]
fn an_impossible_position_is_refused_with_its_cause_and_place() {
    for (fen, column, cause) in [
        ("8/8/8/3Kk3/8/8/P6p/8 w - - 0 1", 1, "kings on d5 and e5 touch"),
        ("8/8/8/8/8/8/8/K7 w - -", 1, "Black has no king"),
        ("k7/8/8/8/8/8/8/K6K w - -", 1, "more than one king, on a1 and h1"),
        ("k6P/8/8/8/8/8/8/K7 w - -", 1, "pawn cannot stand on h8"),
        ("k7/8/8/8/8/7P/PPPPPPPP/K7 w - -", 1, "pawns (9)"),
        ("k7/8/8/8/8/B1B5/PPPPPPPP/K7 w - -", 1, "promoted pieces (1)"),
        ("k6R/8/8/8/8/8/8/K7 w - -", 1, "Black is in check from h8"),
        ("R3k2R/8/8/8/8/8/8/K7 b - -", 1, "check from a8 and h8 at once"),
        ("4k3/2NP4/8/8/8/8/8/K7 b - -", 1, "check from c7 and d7 at once"),
        ("4k3/8/3N1N2/8/8/8/8/K3R3 b - -", 1, "at once"),
        ("r2qk2r/pppppppp/8/8/8/8/PPPPPPPP/R2KQ2R w KQkq - 0 1", 43, "White's king on e1"),
        ("4k2r/8/8/8/8/8/8/4K2R w Kkq -", 27, "Black's rook on a8"),
        ("4k3/8/8/8/8/8/8/4K1R1 w G -", 25, "not a castling right"),
        ("4k3/8/8/8/4P3/8/8/4K3 w - e3", 27, "can just have passed e3"),
        ("4k3/8/8/8/4P3/8/4N3/4K3 b - e3", 29, "can just have passed e3"),
        ("4k3/8/5N2/8/2pP4/8/8/4K3 b - d3", 30, "no check from f6"),
        ("4k3/8/8/8/9/8/8/4K3 w - -", 1, "'9' on rank 4"),
        ("4k3/8/8/8/8p/8/8/4K3 w - -", 1, "rank 4 has 9 squares"),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - e4", 29, "put `moves` before"),
    ] {
        assert_refused(fen, column, cause);
    }
    // A double step may uncover a check, and the rooks' files may stand for the rights.
    assert!(game("8/8/8/8/4P3/8/R6k/4K3 b - e3").in_check());
    assert_eq!(game("r3k2r/8/8/8/8/8/8/R3K2R w Ha -").fen(), "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1");
}

fn assert_refused(text: &str, column: usize, cause: &str) {
    let error = text.parse::<Chess>().unwrap_err();
    assert!(error.column() == column && error.reason().contains(cause), "{text}: {error}");
}

#[test]
fn a_move_is_never_read_as_another() {
    for (fen, texts) in [
        // A king's move is not castling.
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", "Kh1 Kxh1 Ka1 Kg1 Kc1 Ke1h1 Ke1g1 kh1"),
        // A push is not a capture, and a bishop's move is not a pawn's.
        ("4k3/8/8/3pP3/8/2n5/1P6/4K3 w - d6", "c3 xc3 d6 Pc3 Bxc3 Bc3 B2c3"),
        // A pinned pawn's move is not the bishop's.
        ("1r2k3/8/8/4B3/8/2p5/1P6/1K6 w - -", "bxc3 bc3"),
        // In capitals alone it could be either.
        ("4k3/8/8/4B3/8/2n5/1P6/K7 w - -", "BXC3"),
        // A promotion names its piece, and no other move does.
        ("4k3/1P6/8/8/8/8/4P3/4K2R w - -", "b8 b7b8 b8=K e4=Q Rh8=Q h1h8q"),
        // Two knights can go there, and no pass is legal.
        ("4k3/8/8/8/8/8/8/1N2KN2 w - -", "Nd2 N1d2 d2 Bd2 0000 --"),
    ] {
        for text in texts.split(' ') {
            assert_eq!(game(fen).parse_move(text), None, "{text} in {fen}");
        }
    }
}

#[test]
fn every_usual_spelling_of_a_move_is_read() {
    let game = game("r3k2r/1P6/8/3pP3/8/8/1P1B4/R3K2R w KQkq d6");
    for (mv, texts) in [
        ("e5e6", "e6|E6|Pe6|e5-e6|e5e6|e6!?"),
        ("e5d6", "exd6|ed6|e5xd6|e:d6|exd6e.p.|exd6 e.p.|exd6ep+"),
        ("b7b8n", "b8=N|b8N|b8n|b8(N)|b8/N|b7-b8=N|b7b8n"),
        ("a1a8", "Rxa8+|Ra8|Raa8|R1xa8|Ra1xa8|Ra1-a8|Rxa8 +|Rxa8++|a1-a8"),
        ("d2c3", "Bc3|bc3|BC3|Bdc3|B2c3|Bd2-c3"),
        ("e1c1", "O-O-O|0-0-0|o-o-o|OOO|O-O-O+|e1c1"),
    ] {
        for text in texts.split('|') {
            assert_eq!(game.parse_move(text).map(|mv| mv.to_string()), Some(mv.into()), "{text}");
        }
    }
}

#[test]
fn a_position_may_be_the_moves_played() {
    let expected = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2";
    for text in [
        "e4 e5 Nf3",
        "e2e4,e7e5,g1f3",
        "1.e4 e5 2.Nf3",
        "1. e4 {best by test} 1... e5 $1 2. Nf3 ! *",
        "startpos moves e2e4 e7e5 g1f3",
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - moves e5 Nf3",
        "[White \"A\"]\n[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 1-0\n",
    ] {
        assert_eq!(game(text).fen(), expected, "{text}");
    }
    assert_eq!(game("e4 0000").fen(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2");
    assert_refused("1. e4 e5 2. Ke3", 13, "not a legal move for White");
    assert_refused("Nf3 a6 d3 a5 Nd2", 14, "ambiguous");
    assert_refused("f3 e5 g4 Qh4# a3", 15, "after the game has ended");
    assert_refused("e4 f6 Qh5+ 0000", 12, "in check");
    for heading in ["moves", "1.", "1-0", "[Event \"A match\"]"] {
        assert_refused(heading, 1, "expected a FEN or the moves");
    }
    assert_refused("e4 (d4 e5", 4, "variation");
    assert_eq!(game("e4 (d4 (c4)) e5"), game("e4 e5"));
}

#[test]
fn material_that_cannot_mate_draws() {
    for (pieces, drawn) in [
        ("8", true),
        ("2N5", true),
        ("2b5", true),
        ("2B1b1B1", true),
        ("2Bb4", false),
        ("2NN4", false),
        ("2Nn4", false),
        ("2Nb4", false),
        ("2P5", false),
    ] {
        let game = game(&format!("7k/8/8/8/{pieces}/8/8/K7 w - -"));
        assert_eq!(game.outcome(), drawn.then_some(Outcome::Draw), "{pieces}");
        assert_eq!(game.clone().with_draw_unclaimed().outcome(), game.outcome());
        assert_eq!(game.without_draw_rules().outcome(), None);
    }
}

#[test]
fn the_fifth_repetition_and_the_75th_move_draw_without_a_claim() {
    let unclaimed = |text: &str| game(text).with_draw_unclaimed().outcome();
    let laps = |count: usize| "Nf3 Nf6 Ng1 Ng8 ".repeat(count);
    assert_eq!([2, 3, 4].map(|count| unclaimed(&laps(count))), [None, None, Some(Outcome::Draw)]);
    let late = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 149 90";
    assert_eq!((game(late).fen().as_str(), unclaimed(late)), (late, None));
    assert_eq!(unclaimed(&format!("{late} moves Ra2")), Some(Outcome::Draw));
    assert_eq!(unclaimed(&format!("{late} moves Ra8")), Some(Outcome::Loss));
    assert_eq!(unclaimed("7k/5Q2/6K1/8/8/8/8/8 b - -"), Some(Outcome::Draw));
}

#[test]
fn an_unclaimed_draw_leaves_the_rules_on_below_it() {
    let mut repeated = game(&"Nf3 Nf6 Ng1 Ng8 ".repeat(2)).with_draw_unclaimed();
    play(&mut repeated, "Nf3");
    assert_eq!(repeated.outcome(), Some(Outcome::Draw));

    let mut early = game("k7/8/8/8/8/8/P7/K6Q b - - 99 90").with_draw_unclaimed();
    play(&mut early, "Kb8");
    assert_eq!(early.outcome(), Some(Outcome::Draw));

    // Only the pawn's move saves the win from the 75-move rule.
    let mut late = game("1k6/8/8/8/8/8/P7/K6Q w - - 148 90").with_draw_unclaimed();
    let report = engine(1 << 16).search(&mut late, &depth(3)).unwrap();
    assert!(report.best_move.unwrap().to_string().starts_with("a2"), "{:?}", report.pv);
    assert!(report.value.unwrap() > Value::Score(500));
}
