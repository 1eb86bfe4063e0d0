//! An engine for play turns to the solver once the end is in reach.

use std::time::Duration;

use plyward::games::connect4::{self, ConnectFour, Threats};
use plyward::games::kalah::{self, Kalah, Stores};
use plyward::games::othello::{self, Mobility, Othello};
use plyward::lab::opening;
use plyward::*;

use crate::support::*;

fn selective() -> Options {
    Options::new().selective().table(1 << 20)
}

fn ending(empty_squares: usize, seed: u64) -> Othello {
    opening(&Othello::new(), 60 - empty_squares, seed).0
}

/// Searches under all sorts of limits, and holds each report against minimax. Returns how many were proven
/// whole, and how many only as to who wins.
fn check_reports<P, E>(game: &Game<P, i32>, own: fn() -> E, positions: &[P]) -> [usize; 2]
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    E: Evaluator<P, Score = i32>,
{
    let exact =
        |position: &P| check::minimax(&mut position.clone(), &mut own(), 200, u64::MAX).unwrap();
    let zero = Value::Score(0);
    let mut counts = [0; 2];
    for (seed, position) in (0..).zip(positions).filter(|it| it.1.outcome().is_none()) {
        let value = exact(position);
        // With a seed, the engine also looks for other moves that seem as good.
        let mut engine = game
            .engine_with(if seed % 2 == 0 { selective() } else { selective().seed(seed) })
            .unwrap();
        for nodes in [1, 300, 600, 800, 1200, 2000, 5000, 20_000] {
            engine.clear();
            let report = engine.search(&mut position.clone(), &Limits::new().nodes(nodes)).unwrap();
            assert!(report.stats.nodes <= nodes && report.pv.first() == report.best_move.as_ref());
            assert!(
                report.lower.is_none_or(|it| it <= value)
                    && report.upper.is_none_or(|it| it >= value)
            );
            let child = after(position, &[report.best_move.unwrap()]);
            let kept = seen_from(position, &child, 1, exact(&child));
            if report.proven {
                assert_eq!(
                    (report.value, kept),
                    (Some(value), value),
                    "seed {seed}, {nodes} nodes"
                );
                counts[0] += 1;
            } else if report.lower.or(report.upper).is_some() {
                assert_eq!([report.value.unwrap() > zero, kept > zero], [value > zero; 2]);
                counts[1] += 1;
            }
        }
    }
    counts
}

#[test]
fn every_proof_and_bound_is_minimaxs_and_its_move_keeps_it() {
    let othello = Vec::from_iter((0..16).map(|seed| ending(10, seed)));
    let small = Kalah::with_size(3, 3).unwrap();
    let kalah = Vec::from_iter((0..20).map(|seed| opening(&small, 5, seed).0));
    let narrow = ConnectFour::with_size(4, 4).unwrap();
    let connect4 = Vec::from_iter((0..12).map(|seed| opening(&narrow, 5, seed).0));
    let counts = [
        check_reports(&othello::game(), Mobility::new, &othello),
        check_reports(&kalah::game(), Stores::new, &kalah),
        check_reports(&connect4::game(), Threats::new, &connect4),
    ];
    assert!(counts.iter().all(|it| it[0] > 10) && counts.iter().any(|it| it[1] > 0), "{counts:?}");
}

#[test]
fn it_proves_what_the_search_alone_cannot() {
    let proofs = |options: Options, limits: Limits| {
        let mut engine = othello::game().engine_with(options).unwrap();
        (0..10)
            .filter(|&seed| engine.search(&mut ending(12, seed), &limits).unwrap().proven)
            .count()
    };
    let nodes = Limits::new().nodes(10_000);
    assert_eq!(proofs(selective(), nodes.clone()), 10);
    assert_eq!(proofs(Options::new().level(10), nodes.clone()), 10);
    assert!(proofs(selective().no_solving(), nodes.clone()) < 3);
    assert_eq!(proofs(selective().level(5), nodes), 0);
}

#[test]
fn a_search_that_is_asked_for_by_depth_or_by_name_or_is_far_from_the_end_is_left_as_it_is() {
    let nodes = Limits::new().nodes(10_000);
    for (options, empty_squares, limits) in [
        (selective(), 30, nodes.clone()),
        (selective(), 12, nodes.clone().depth(6)),
        (selective().multi_pv(2), 12, nodes.clone()),
        (Options::new(), 12, nodes.clone()),
        (
            Options::new().algorithm(Algorithm::Pvs),
            12,
            nodes.clone().time(Duration::from_secs(600)),
        ),
    ] {
        let search = |options: Options| {
            let mut engine = othello::game().engine_with(options).unwrap();
            let report = engine.search(&mut ending(empty_squares, 1), &limits).unwrap();
            (report.best_move, report.value, report.stats)
        };
        assert_eq!(search(options.clone()), search(options.no_solving()));
    }
}

#[test]
fn the_default_engine_solves_under_a_time_limit() {
    let limits = Limits::new().nodes(10_000).time(Duration::from_secs(600));
    let report = othello::game().engine().unwrap().search(&mut ending(12, 1), &limits).unwrap();
    assert!(report.proven && report.stop == Stop::Proven);
}

#[test]
fn the_solver_keeps_to_the_root_moves_and_to_a_stop() {
    let (mut engine, board) = (othello::game().engine_with(selective()).unwrap(), ending(12, 2));
    let limits = Limits::new().nodes(100_000);
    let best = engine.search(&mut board.clone(), &limits).unwrap().best_move.unwrap();
    let others = Vec::from_iter(legal_moves(&board).into_iter().filter(|&mv| mv != best));
    let second = engine.search(&mut board.clone(), &limits.clone().root_moves(&others)).unwrap();
    assert!(others.len() > 1 && second.proven && others.contains(&second.best_move.unwrap()));

    let stop = StopHandle::new();
    let stopped =
        engine
            .search_with_progress(&mut board.clone(), &limits.stop_on(&stop), &mut |_| stop.stop());
    let stopped = stopped.unwrap();
    assert!(stopped.stop == Stop::Requested && stopped.value.is_some() && !stopped.proven);
}

/// Scores an ending of Othello the other way round.
struct Reversed;

impl Evaluator<Othello> for Reversed {
    type Score = i32;
    fn evaluate(&mut self, _: &Othello) -> i32 {
        0
    }
    fn terminal(&mut self, board: &Othello, outcome: Outcome) -> Value<i32> {
        -Mobility::new().terminal(board, outcome)
    }
}

#[test]
fn the_solver_follows_the_players_defaults() {
    let (board, limits) = (ending(9, 3), Limits::new().nodes(200_000));
    let search = |game: Game<Othello, i32>| {
        let report = game
            .engine_with(Options::new().selective())
            .unwrap()
            .search(&mut board.clone(), &limits);
        report.map(|report| (report.value, report.proven)).unwrap()
    };
    let exact = check::minimax(&mut board.clone(), &mut Mobility::new(), 60, u64::MAX);
    let reversed = check::minimax(&mut board.clone(), &mut Reversed, 60, u64::MAX);
    assert_ne!(exact, reversed);
    let other = othello::game().evaluator("reversed", || Reversed);
    assert_eq!(search(other.defaults("selective", "--evaluator reversed")), (reversed, true));
    assert_eq!(search(othello::game().defaults("selective", "--table 0")), (exact, true));
    assert_eq!(search(othello::game().defaults("solve", "--algorithm lalphabeta")), (exact, true));
    let nodes = |game: Game<Othello, i32>, options| {
        game.engine_with(options).unwrap().search(&mut board.clone(), &limits).unwrap().stats.nodes
    };
    let declared = othello::game().defaults("search", "--no-solving");
    let asked = othello::game().defaults("search", "");
    assert_eq!(nodes(declared, selective()), nodes(asked, selective().no_solving()));
}
