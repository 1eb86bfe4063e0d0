//! Unfinished iterations, and the time manager under a clock that only work moves.

use std::cell::Cell;
use std::time::Duration;

use plyward::games::connect4::{ConnectFour, Threats};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::*;

use crate::support::*;

#[test]
fn an_unfinished_iteration_changes_the_move_only_for_one_that_is_as_good() {
    let mut drivers = EXACT_ALGORITHMS.map(|it| Settings::new().algorithm(it)).to_vec();
    drivers.extend([Settings::new().aspiration(3.0), Settings::new().fail_hard(true)]);
    for (number, settings) in drivers.into_iter().enumerate() {
        let mut changes = 0;
        for seed in 0..12 {
            let mut root = Synthetic::new().width(4).depth(4).error(200).seed(seed).root().unwrap();
            let mut searcher = searcher_of(Estimates::new())
                .ordered(orderer([0, 1, 3, 10][seed as usize % 4]))
                .settings(settings.clone().equal_depth_only(true))
                .table(1 << 12)
                .unwrap();
            let all = searcher.search(&mut root, &depth(4)).unwrap().stats.nodes;
            for nodes in (20..all).step_by(17) {
                searcher.clear();
                let report = searcher.search(&mut root, &depth(4).nodes(nodes)).unwrap();
                let Some(last) = report.iterations.last() else { continue };
                let line = &report.lines[0];
                assert_eq!((report.value, report.bound), (Some(line.value), line.bound));
                assert_eq!((report.best_move, &report.pv), (Some(line.pv[0]), &line.pv));
                if line.pv[0] == last.best().pv[0] {
                    assert_eq!((&report.lines, report.depth), (&last.lines, last.depth));
                    continue;
                }
                changes += 1;
                let worth = |mv: u32| {
                    let child = &mut after(&root, &[mv]);
                    -check::minimax(child, &mut Estimates::new(), last.depth, u64::MAX).unwrap()
                };
                let (new, old) = (worth(line.pv[0]), worth(last.best().pv[0]));
                assert!(new >= line.value && line.value >= old, "{number} {seed} {nodes}");
                assert_eq!((report.depth, report.bound), (last.depth + 1, Bound::Lower));
                assert!(!report.proven);
                after(&root, &report.pv);
            }
        }
        // SSS* learns nothing but upper bounds until its last pass.
        let may_change = settings != Settings::new().algorithm(Algorithm::Sss);
        assert_eq!(changes > 0, may_change, "{settings:?}");
    }
}

#[test]
fn a_move_that_was_searched_before_the_previous_best_has_not_beaten_it() {
    // The second move is best at both depths, and the third at neither.
    let (kept, beaten) = (tree("[1:[5,6],2:[7,8],0:[0,0]]"), tree("[1:[9,9],2:[7,8],0:[0,0]]"));
    let best = |tree: &games::tree::Tree<i32>, nodes, lines| {
        let mut searcher = searcher_of(Estimates::new()).settings(Settings::new().multi_pv(lines));
        let report = searcher.search(&mut tree.root(), &depth(2).nodes(nodes)).unwrap();
        (report.best_move.unwrap(), report.depth)
    };
    assert_eq!([9, 11].map(|nodes| best(&kept, nodes, 1)), [(2, 1), (2, 1)]);
    assert_eq!([9, 10].map(|nodes| best(&beaten, nodes, 1)), [(2, 1), (1, 2)]);
    // Several lines stay those of the finished iteration.
    assert!((10..20).all(|nodes| best(&beaten, nodes, 2) == (2, 1)));
}

thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });

/// What one evaluation takes.
const TICK: Duration = Duration::from_millis(1);

pub fn tick() {
    NOW.set(NOW.get() + TICK);
}

pub fn on(clock: GameClock) -> Limits {
    Limits::new().game_clock(clock).time_source(|| NOW.get())
}

fn seconds(seconds: u64) -> GameClock {
    GameClock::new(Duration::from_secs(seconds))
}

/// An endless game of `width` moves, in which only the first move and the ply matter.
struct Endless {
    width: u32,
    played: Vec<u32>,
}

impl Position for Endless {
    type Move = u32;
    type Undo = ();

    fn turn(&self) -> Player {
        Player::after(self.played.len())
    }
    fn outcome(&self) -> Option<Outcome> {
        None
    }
    fn moves(&self, out: &mut MoveList<u32>) {
        out.extend(0..self.width);
    }
    fn make(&mut self, mv: &u32) {
        self.played.push(*mv);
    }
    fn unmake(&mut self, _: &u32, (): ()) {
        self.played.pop();
    }
}

/// Searches in full, so that an iteration takes `width` times the last, whichever move is best.
fn think(width: u32, wavers: bool, limits: &Limits) -> Report<u32, i32> {
    let evaluator = |game: &Endless| {
        tick();
        let plies = game.played.len() as u32;
        let is_best = game.played[0] == if wavers { plies % 2 } else { 0 };
        i32::from(is_best) * if game.turn() == Player::First { 1 } else { -1 }
    };
    let settings = Settings::new().algorithm(Algorithm::Minimax);
    let game = &mut Endless { width, played: Vec::new() };
    Searcher::new(evaluator).settings(settings).search(game, limits).unwrap()
}

#[test]
fn a_changing_best_move_gets_more_time_than_a_steady_one() {
    let limits = on(seconds(30));
    let [steady, wavering] = [false, true].map(|wavers| think(2, wavers, &limits));
    assert_eq!((steady.stop, steady.elapsed.as_millis()), (Stop::Time, 1022));
    assert_eq!((wavering.stop, wavering.elapsed.as_millis()), (Stop::Time, 2046));
}

#[test]
fn an_iteration_that_could_settle_nothing_is_not_started() {
    // Under half of the share is gone, but half of the fourth iteration would take two shares.
    let report = think(8, false, &on(seconds(40)));
    assert_eq!((report.depth, report.elapsed.as_millis()), (3, 8 + 64 + 512));
}

#[test]
fn a_forced_move_is_answered_at_once_but_only_under_a_game_clock() {
    let limits = on(seconds(3600));
    let report = think(1, false, &limits);
    assert_eq!((report.stop, report.depth, report.best_move), (Stop::Forced, 1, Some(0)));
    assert_eq!(think(5, false, &limits.clone().root_moves([3])).stop, Stop::Forced);
    assert_eq!(think(1, false, &depth(9).time(Duration::MAX)).depth, 9);
    // Every other move loses on the spot.
    let mut threatened: ConnectFour = "17273".parse().unwrap();
    for settings in [Settings::new(), textbook()] {
        let mut searcher = searcher_of(Threats::new()).settings(settings);
        let report = searcher.search(&mut threatened, &limits.clone().nodes(1000)).unwrap();
        assert_eq!((report.stop, report.best_move), (Stop::Forced, Some(4)));
    }
}

#[test]
fn no_game_is_lost_on_time_however_hard_its_moves() {
    let lag = Duration::from_millis(15);
    let increment = seconds(1).increment(Duration::from_millis(20));
    let distant = seconds(3).increment(Duration::from_millis(500)).lag(20 * lag);
    for (mut clock, lag, moves) in [
        (seconds(5), lag, 30),
        (increment, lag, 200),
        (seconds(1).moves_to_go(1), lag, 10),
        (seconds(2).moves_to_go(10), lag, 40),
        (distant, 20 * lag, 40),
    ] {
        for number in 0..moves {
            let elapsed = think(2 + number % 7, true, &on(clock)).elapsed;
            assert!(elapsed <= clock.remaining() / 2, "{elapsed:?} of {clock}");
            clock = clock.after_move(elapsed + lag).expect("the flag fell");
        }
    }
    let endless = GameClock::new(Duration::MAX).increment(Duration::MAX);
    assert_eq!(think(2, true, &on(endless).depth(4)).stop, Stop::Depth);
    assert!(think(2, true, &on(seconds(3600)).time(20 * TICK)).elapsed <= 20 * TICK);
}

#[test]
fn a_clock_gains_its_increment_and_its_next_period() {
    let second = Duration::from_secs(1);
    let clock = seconds(10).moves_to_go(2).increment(second).after_move(4 * second).unwrap();
    assert_eq!(clock.to_string(), "1/7s+1s");
    assert_eq!(clock.after_move(7 * second).unwrap().to_string(), "2/11s+1s");
    assert_eq!(clock.after_move(8 * second), None);
}

#[test]
fn time_spent_pondering_is_not_the_engines_own() {
    for (limits, own) in [(on(seconds(3)), 1..=130), (on(seconds(999)).time(50 * TICK), 48..=50)] {
        let (hit, evaluations) = (StopHandle::new(), Cell::new(0));
        let evaluator = |_: &ConnectFour| {
            tick();
            if evaluations.replace(evaluations.get() + 1) == 2000 {
                hit.stop();
            }
            0
        };
        let limits = limits.ponder_until(&hit);
        let report = searcher_of(evaluator).search(&mut ConnectFour::new(), &limits).unwrap();
        assert_eq!(report.stop, Stop::Time);
        assert!(own.contains(&(evaluations.get() - 2000)), "{}", evaluations.get());
    }
}

#[test]
fn play_charges_each_side_for_its_own_moves() {
    let mut engine = searcher_of(|_: &ConnectFour| (tick(), 0).1);
    let (play, mut screen) = (play::Play::new(on(seconds(60)).depth(3)), Vec::new());
    play.run(ConnectFour::new(), &mut engine, &b"4\n"[..], &mut screen).unwrap();
    let screen = String::from_utf8(screen).unwrap();
    assert!(screen.contains("You have 1:00.0, and the engine has 0:59.9."), "{screen}");
}
