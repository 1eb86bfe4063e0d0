//! The example EinStein würfelt nicht: its rules, and what pruning saves in it.

#[path = "../../examples/einstein/board.rs"]
mod board;
#[path = "../../examples/einstein/knowledge.rs"]
mod knowledge;

use board::EinStein;
use knowledge::{ForwardFirst, race};
use plyward::check::{Check, perft};
use plyward::{ChancePruning, Expectimax, Limits, Outcome, Position, lab, legal_moves};

fn names(board: &EinStein) -> String {
    legal_moves(board).iter().map(|mv| format!("{mv:?}")).collect::<Vec<_>>().join(" ")
}

fn played(moves: &str) -> EinStein {
    let mut board = EinStein::new();
    for name in moves.split(' ') {
        let mv = legal_moves(&board).into_iter().find(|mv| format!("{mv:?}") == name);
        board.make(
            &mv.unwrap_or_else(|| panic!("{name} is not among {} in\n{board}", names(&board))),
        );
    }
    board
}

#[test]
fn the_die_names_the_cube_or_its_nearest_neighbours() {
    // Every cube starts with three moves, and none can reach the other side's at once.
    assert_eq!([1, 2, 3, 4].map(|plies| perft(&mut EinStein::new(), plies)), [6, 18, 108, 324]);
    assert_eq!(names(&played("3")), "c5-d5 c5-c4 c5-d4");
    // X's 1 takes its own 5, so a 5 moves the 4 or the 6. O's 2 takes its own 3.
    let taken = "1 a5-b4 2 d1-c1";
    assert_eq!(names(&played(&format!("{taken} 5"))), "a4-b4 a4-a3 a4-b3 a3-b3 a3-a2 a3-b2");
    assert_eq!(names(&played(&format!("{taken} 4 a4-a3 2 c1-b1 6"))), "a3-b3 a3-a2 a3-b2");
    assert_eq!(
        names(&played(&format!("{taken} 4 a4-a3 2 c1-b1 6 a3-a2 2 b1-a1 6 a2-b1 2"))),
        "a1-a2"
    );
}

#[test]
fn the_far_corner_wins_and_so_does_taking_the_last_cube() {
    let race = "5 b4-c3 6 e3-e4 5 c3-d2 6 e4-e5 5";
    assert_eq!(played(&format!("{race} d2-e1")).outcome(), Some(Outcome::Loss));
    assert_eq!(played(&format!("{race} d2-e2")).outcome(), None);
    // O takes five of its own cubes, and X the sixth.
    let thinning = "3 c5-d5 1 e1-d1 3 d5-e5 1 d1-c1 6 a3-a2 4 e2-d2 6 a2-a1 4 d2-d3 3 e5-e4 6 e3-d3 6 a1-b1 6 d3-c3";
    let last = played(&format!("{thinning} 6 b1-c1 1 c3-c4 5"));
    assert!(last.outcome().is_none() && last.to_string().matches('O').count() == 1);
    assert_eq!(
        played(&format!("{thinning} 6 b1-c1 1 c3-c4 5 b4-c4")).outcome(),
        Some(Outcome::Loss)
    );
}

#[test]
fn a_setup_places_each_cube_once() {
    assert!(EinStein::set_up("615243/123456").unwrap().to_string().starts_with("5 X6 X1 X5"));
    for bad in ["123456", "112345/123456", "1234567/123456", "12345é/123456", "é1234/123456"] {
        assert!(EinStein::set_up(bad).is_err(), "{bad}");
    }
}

#[test]
fn passes_the_check() {
    let (check, start) = (Check::new().games(20), EinStein::new());
    check.keyed_game(&start, race).unwrap();
    check.expectimax(&start, Expectimax::new(race, -1.0..=1.0).table(1 << 16).unwrap()).unwrap();
}

#[test]
#[ignore = "slow"]
#[cfg(feature = "learn")]
fn slow_einstein_passes_the_default_check() {
    crate::sound_games::passes("EinStein", 1, |check| check.keyed_game(&EinStein::new(), race));
}

#[test]
fn star2_with_ordering_needs_under_half_the_evaluations() {
    let costs = [ChancePruning::None, ChancePruning::Star1, ChancePruning::Star2].map(|pruning| {
        let mut engine = Expectimax::new(race, -1.0..=1.0)
            .orderer(ForwardFirst)
            .pruning(pruning)
            .deepening(false);
        let search = |mut board| {
            engine.search(&mut board, &Limits::new().depth(7)).unwrap().stats.evaluations
        };
        lab::openings(&EinStein::new(), 4, 7, 1).into_iter().map(search).sum::<u64>()
    });
    assert!(costs[1] < costs[0] && 2 * costs[2] < costs[0], "{costs:?}");
}
