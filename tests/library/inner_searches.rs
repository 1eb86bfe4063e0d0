//! Work inside an orderer, a comparison's judge and self-play all keep to the limits.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use plyward::games::kalah::Kalah;
use plyward::games::tree::{Estimates, Synthetic};
use plyward::lab::Comparison;
use plyward::order::{Candidates, Shallow};
use plyward::*;

use crate::support::*;

thread_local! {
    /// The slow evaluations so far. Each takes a millisecond, and nothing else takes any time.
    static WORK: Cell<u64> = const { Cell::new(0) };
    /// The hundredth of them stops this.
    static STOP: RefCell<StopHandle> = RefCell::default();
}

fn now() -> Duration {
    Duration::from_millis(WORK.get())
}

fn slow<P>(_: &P) -> i32 {
    WORK.set(WORK.get() + 1);
    if WORK.get() == 100 {
        STOP.with_borrow(StopHandle::stop);
    }
    (key_of(&WORK.get()) % 100) as i32
}

/// Each limit that allows a hundred slow evaluations, with the reason that it gives.
fn tight_limits() -> impl Iterator<Item = (Limits, Stop)> {
    [Stop::Time, Stop::Nodes, Stop::Requested].into_iter().map(|stop| {
        let (limits, handle) = (Limits::new().time_source(now), StopHandle::new());
        WORK.set(0);
        STOP.set(handle.clone());
        match stop {
            Stop::Time => (limits.time(Duration::from_millis(100)), stop),
            Stop::Nodes => (limits.nodes(100), stop),
            _ => (limits.stop_on(&handle), stop),
        }
    })
}

/// Searches so many `plies` after each move.
fn shallow(plies: u16) -> impl MoveOrderer<Kalah> {
    Shallow::new(|| searcher_of(slow::<Kalah>), move |_: &Kalah| Some(plies))
}

fn keeps_to_every_limit<S: Score>(search: impl Fn(u16, &Limits) -> Result<Report<u8, S>, Error>) {
    // One search that outlasts the limit, and many that do so together.
    for plies in [8, 2] {
        for (limits, stop) in tight_limits() {
            let report = search(plies, &limits).unwrap();
            assert_eq!(report.stop, stop, "{plies}");
            assert!(legal_moves(&Kalah::new()).contains(&report.best_move.unwrap()));
            assert!((30..=110).contains(&WORK.get()), "{plies}, {stop:?}: {}", WORK.get());
        }
    }
}

#[test]
fn the_searches_of_an_orderer_keep_to_the_limits_of_alpha_beta() {
    keeps_to_every_limit(|plies, limits| {
        searcher_of(|_: &Kalah| 0).ordered(shallow(plies)).search(&mut Kalah::new(), limits)
    });
}

#[test]
fn the_first_guess_of_a_solve_keeps_to_its_limits() {
    keeps_to_every_limit(|plies, limits| {
        let searcher = searcher_of(|_: &Kalah| 0).ordered(shallow(plies));
        let settings = Settings::new().algorithm(Algorithm::Mtdf);
        searcher.settings(settings).table(1 << 12)?.solve(&mut Kalah::new(), limits)
    });
}

#[test]
fn the_searches_of_an_orderer_keep_to_the_limits_of_expectimax() {
    keeps_to_every_limit(|plies, limits| {
        let mut engine = Expectimax::new(|_: &Kalah| 0, -1..=1).orderer(shallow(plies));
        engine.search(&mut Kalah::new(), limits)
    });
}

#[test]
fn the_searches_of_an_orderer_keep_to_the_limits_of_monte_carlo_search() {
    keeps_to_every_limit(|plies, limits| {
        let mut engine = Mcts::new().playout_plies(1).orderer(move || shallow(plies));
        engine.search(&mut Kalah::new(), limits)
    });
}

/// Is slow in the iterations from the ninth on, when the search has come to expect quick nodes.
struct SlowLater;

impl MoveOrderer<Kalah> for SlowLater {
    fn order(&mut self, moves: &mut Candidates<'_, Kalah>) {
        if moves.node().ply() + usize::from(moves.node().depth()) >= 9 {
            moves.rank_by_child(slow);
        }
    }
}

#[test]
fn slow_ordering_is_stopped_however_quick_the_nodes_have_been() {
    for (limits, stop) in tight_limits().filter(|(_, stop)| *stop != Stop::Nodes) {
        let mut searcher = searcher_of(|_: &Kalah| 0).ordered(SlowLater);
        assert_eq!(searcher.search(&mut Kalah::new(), &limits).unwrap().stop, stop);
        assert!(WORK.get() <= 132, "{stop:?}: {}", WORK.get());
    }
}

#[cfg(feature = "learn")]
#[test]
fn a_solve_of_othello_orders_its_moves_within_the_node_limit() {
    use plyward::games::othello::{Mobility, Othello, orderer};
    let board: Othello = "f5d6c3d3c4f4f6f3e6e7".parse().unwrap();
    let mut searcher = searcher_of(Mobility::new()).ordered(orderer()).settings(textbook());
    let report = searcher.solve(&mut board.for_solving(), &Limits::new().nodes(20)).unwrap();
    assert!(report.stop == Stop::Nodes && report.stats.ordering_evaluations < 400, "{report:?}");
}

#[test]
fn a_judge_that_cannot_reach_its_depth_in_time_says_so() {
    let compare = |judged_depth| {
        Comparison::new(Limits::new().time(Duration::from_millis(200)).time_source(now))
            .contender("none", || Ok(searcher_of(slow)))
            .accuracy(judged_depth, || slow)
            .jobs(1)
            .run(&[Kalah::new()])
    };
    let refusal = compare(30).unwrap_err().to_string();
    assert!(refusal.contains("did not reach depth 30 within 4s"), "{refusal}");
    // This takes more than the contender's time.
    compare(5).unwrap();
}

#[test]
fn a_judge_sees_far_beyond_a_small_node_limit() {
    let summary = Comparison::new(Limits::new().nodes(10))
        .contender("none", || Ok(searcher_of(Estimates::new())))
        .accuracy(MAX_PLY, Estimates::new)
        .run(&[Synthetic::new().root().unwrap()]);
    assert_eq!(summary.unwrap().standings[0].judged, 1);
}

#[cfg(feature = "learn")]
#[test]
fn learning_stops_within_a_game() {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    /// Stops learning at the `last` position whose moves are listed.
    struct Stopping<'a> {
        listed: &'a AtomicU64,
        last: u64,
        handle: &'a StopHandle,
    }

    impl Evaluator<Kalah> for Stopping<'_> {
        type Score = i32;
        fn evaluate(&mut self, _: &Kalah) -> i32 {
            0
        }
        fn relevant_moves(&mut self, board: &Kalah, out: &mut MoveList<u8>) {
            if self.listed.fetch_add(1, Relaxed) + 1 == self.last {
                self.handle.stop();
            }
            board.moves(out);
        }
    }

    let learn = |games, last| {
        let (listed, handle) = (&AtomicU64::new(0), &StopHandle::new());
        let learner = learn::Learner::new().games(games).jobs(1).stop_on(handle);
        let learned = learner.run(&Kalah::new(), || Stopping { listed, last, handle }).unwrap();
        (learned.games(), listed.load(Relaxed))
    };
    let (games, first_game_ends) = learn(1, u64::MAX);
    assert_eq!(games, 1);
    // Only the search for the move in hand is finished.
    let (games, listed) = learn(9, first_game_ends + 3);
    assert!(games == 1 && listed < first_game_ends + 10, "{listed} after {first_game_ends}");
    // The random games that come before self-play stop too.
    let (games, listed) = learn(9, 1);
    assert!(games == 0 && listed * 20 < first_game_ends, "{listed} of {first_game_ends}");
}
