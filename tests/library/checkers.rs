//! Checkers: its rules, its notation, and that the search can play it.

use plyward::games::checkers::{CapturesFirst, Checkers, Material};
use plyward::order::TableMove;
use plyward::*;

use crate::support::*;

/// OEIS A133046.
const PERFT: [u64; 12] = [
    7,
    49,
    302,
    1469,
    7361,
    36768,
    179_740,
    845_931,
    3_963_680,
    18_391_564,
    85_242_128,
    388_623_673,
];

fn game(text: &str) -> Checkers {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn moves(text: &str) -> Vec<String> {
    let mut moves: Vec<_> = legal_moves(&game(text)).iter().map(|mv| format!("{mv:?}")).collect();
    moves.sort();
    moves
}

fn engine(algorithm: Algorithm) -> Boxed<'static, Checkers, i32> {
    searcher_of(Material::new())
        .ordered((TableMove::new(), CapturesFirst::new()))
        .settings(Settings::new().algorithm(algorithm).equal_depth_only(true))
        .table(1 << 20)
        .unwrap()
}

fn assert_perft(depths: std::ops::RangeInclusive<u16>) {
    for depth in depths {
        let paths = check::perft(&mut Checkers::new().without_draw_rules(), depth);
        assert_eq!(paths, PERFT[usize::from(depth) - 1], "depth {depth}");
    }
}

#[test]
fn perft_from_the_start() {
    assert_perft(1..=9);
}

#[test]
#[ignore = "counts half a billion paths"]
fn deep_perft_from_the_start() {
    assert_perft(10..=12);
}

#[test]
fn passes_the_check_from_the_start_and_among_kings() {
    for start in ["", "B:WK29,K30,K32:BK1,K3,K4", "W:WK32:BK1"] {
        check::Check::new().games(60).keyed_game(&game(start), Material::new()).unwrap();
    }
}

#[test]
fn a_capture_is_forced_and_played_to_its_end_but_need_not_be_the_longest() {
    assert_eq!(moves("B:W14,16,23:B1,9,12"), ["12x19x26", "9x18x27"]);
    assert_eq!(moves("B:W8,14,23:B4,9"), ["4x11", "9x18x27"]);
}

#[test]
fn only_kings_go_backwards_and_crowning_ends_the_move() {
    assert_eq!(moves("B:W14:B18"), ["18-22", "18-23"]);
    assert_eq!(moves("B:W14:BK18"), ["18x9"]);
    assert_eq!(moves("B:W26,27:B22"), ["22x31"]);
    assert_eq!(moves("B:W26,27:BK22"), ["22x31x24"]);
    assert_eq!(game("B:W26,27:B22 moves 22x31").fen(), "W:W27:BK31");
    assert_eq!(game("W:W5:BK32 moves 5-1").fen(), "B:WK1:BK32");
}

#[test]
fn a_king_may_jump_round_to_its_own_square_by_either_route() {
    let ring = "B:W14,15,K22,23:BK10";
    assert_eq!(moves(ring), ["10x17x26x19x10", "10x19x26x17x10"]);
    assert_eq!(game(&format!("{ring} moves 10x19x17x10")).fen(), "W:W:BK10");
}

#[test]
fn the_longest_capture_keeps_its_whole_route() {
    let mut game = game("B:W6,7,8,14,15,16,22,23,24:BK4");
    let longest = legal_moves(&game).into_iter().max_by_key(|mv| mv.squares().count()).unwrap();
    assert_eq!(longest.squares().count(), 10);
    for mv in legal_moves(&game) {
        assert_eq!(game.parse_move(&mv.to_string()), Some(mv));
    }
    game.make(&longest);
    assert_eq!(game.outcome(), Some(Outcome::Loss));
}

#[test]
fn a_player_who_is_blocked_has_lost() {
    assert_eq!(game("B:W32:B28").outcome(), Some(Outcome::Loss));
    assert_eq!(game("W:W32:B28").outcome(), None);
}

#[test]
fn the_third_visit_draws() {
    let twice = "B:WK32:BK1 moves 1-5 32-28 5-1 28-32 1-5 32-28 5-1";
    assert_eq!(game(twice).outcome(), None);
    let drawn = game(&format!("{twice} 28-32"));
    assert_eq!(drawn.outcome(), Some(Outcome::Draw));
    // The past is in the repetitions, and not in the key.
    assert_eq!(drawn.key(), game(&drawn.fen()).key());
    assert_eq!(drawn.repetitions().map(Repetitions::times), Some(3));
    assert_eq!(drawn.without_draw_rules().outcome(), None);
}

#[test]
fn forty_moves_without_a_capture_or_a_mans_move_draw() {
    // The kings walk tours of 8 and 10 steps, so that no position stands three times.
    let (white, black) = ([30, 26, 31, 27, 32, 27, 31, 26], [1, 6, 2, 7, 3, 8, 11, 7, 10, 6]);
    let step = |ring: &[u8], lap: usize| {
        format!(" {}-{}", ring[lap % ring.len()], ring[(lap + 1) % ring.len()])
    };
    let laps = |count: usize| -> String {
        (0..count).map(|lap| step(&black, lap) + &step(&white, lap)).collect()
    };
    let after = |moves: String| game(&format!("B:WK30,21:BK1,12 moves {moves}")).outcome();
    assert_eq!(after(laps(39) + &step(&black, 39)), None);
    assert_eq!(after(laps(40)), Some(Outcome::Draw));
    assert_eq!(after(laps(39) + &step(&black, 39) + " 21-17"), None);
}

#[test]
fn every_spelling_gives_the_same_position() {
    for text in [
        "W:W21,K22:B1,2,3",
        "w:b3,2,1:wk22,21",
        " W : W 21, K22 : B 1-3. ",
        "\"W:W21,K22:B1-3.\"",
        "[FEN \"W:W21,K22:B1-3\"]",
        "[Event \"A [club] night\"]\r\n[FEN \"W:W21,K26:B1-3\"]\r\n1... 26-22 {why not?} *",
    ] {
        assert_eq!(game(text).fen()[1..], *":W21,K22:B1,2,3", "{text}");
    }
    assert_eq!(game("B:W21-32:B1-12"), Checkers::new());
    for text in ["1. 11-15 22-18 2. 15x22 25x18 1/2-1/2", "1.11-15,22-18!,2.15-22,25×18"] {
        assert_eq!(game(text), game("11-15 22-18 15x22 25x18"));
    }
}

#[test]
fn a_capture_may_be_shortened_only_where_one_move_fits() {
    assert_eq!(game("B:W14,23:B9").parse_move("9x27").unwrap().to_string(), "9x18x27");
    let forked = game("B:W14,15,22,23:B10");
    assert_eq!(["10x26", "10x17", "10", ""].map(|text| forked.parse_move(text)), [None; 4]);
    assert_eq!(Checkers::new().parse_move("11x15"), Checkers::new().parse_move("11-15"));
}

#[test]
fn bad_text_is_refused_with_its_cause_and_place() {
    for (text, column, cause) in [
        ("X:W21:B1", 1, "starts with B: or W:"),
        ("B:W21,33:B1", 7, "not a square"),
        ("B:W24-21:B1", 4, "not a square"),
        ("B:W21:B1,21", 10, "square 21 holds two"),
        ("B:W21:B30", 8, "write K30"),
        ("B:W21:B1-13", 8, "more than 12"),
        ("B:W21", 6, "Black's squares are missing"),
        ("B:W21:W22", 7, "White is listed twice"),
        ("B:W:B1", 1, "White has no pieces"),
        ("B:W21:B1 1-5", 10, "write `moves` before"),
        ("11-15 é", 7, "not a move"),
        ("11-15 12-16", 7, "not a legal move for White"),
        ("11-15 22-18 9-13", 13, "must capture, by 15x22"),
        ("11-15 1-0 22-18", 11, "after the game's result"),
        ("B:W14,15,22,23:B10 moves 10x26", 26, "10x17x26 or 10x19x26"),
        ("B:W14:B9 moves 9x18 1-5", 21, "after the game has ended"),
        ("11-15 {oops", 7, "never closed"),
        ("[FEN B:W21:B1]", 1, "expected a tag"),
    ] {
        let error = text.parse::<Checkers>().unwrap_err();
        assert!(error.column() == column && error.reason().contains(cause), "{text}: {error}");
    }
}

#[test]
fn the_drawing_shows_the_pieces_and_the_numbers_of_the_squares() {
    let drawing = game("B:WK2,5:B1,K8").to_string();
    let rows: Vec<&str> = drawing.lines().collect();
    assert_eq!(rows[0], "   b   W   .   .         1   2   3   4");
    assert_eq!(rows[1], " w   .   .   B         5   6   7   8");
    assert_eq!(rows.len(), 8);
}

#[test]
fn the_search_agrees_with_minimax() {
    for plies in [4, 20, 45] {
        for mut game in lab::openings(&Checkers::new(), 8, plies, 1) {
            let expected = check::minimax(&mut game, &mut Material::new(), 5, u64::MAX);
            for algorithm in [Algorithm::Pvs, Algorithm::Mtdf] {
                let report = engine(algorithm).search(&mut game, &Limits::new().depth(5)).unwrap();
                assert_eq!(report.value, expected, "{algorithm:?} in {}", game.fen());
            }
        }
    }
}

#[test]
fn quiescence_sees_the_capture_that_must_follow() {
    let mut shot = game("B:W17,18:B5,9,10");
    let report = engine(Algorithm::Pvs).search(&mut shot, &Limits::new().depth(1)).unwrap();
    assert_eq!((report.best_move, report.value), (shot.parse_move("9-14"), Some(Value::Win(3))));
}

#[test]
#[ignore = "slow"]
fn slow_won_endings_are_won_against_the_same_engine() {
    for fen in [
        "B:WK32:BK1,K2",
        "B:WK5:BK29,K30",
        "W:W29,30:BK15",
        "B:WK28,K32:BK1,K2,K3,K4",
        "B:WK14:BK29,K30,K31",
    ] {
        for algorithm in [Algorithm::Pvs, Algorithm::Mtdf] {
            let (mut game, mut engine) = (game(fen), engine(algorithm));
            let loser = game.turn().other();
            while game.outcome().is_none() {
                let report = engine.search(&mut game, &Limits::new().depth(10)).unwrap();
                game.make(&report.best_move.unwrap());
            }
            assert_eq!(
                (game.outcome(), game.turn()),
                (Some(Outcome::Loss), loser),
                "{algorithm:?} in {fen}"
            );
        }
    }
}
