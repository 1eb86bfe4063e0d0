//! Searches for `run.mjs` to call. A panic here is a trap there.

mod seeded_games;

use std::time::Duration;

use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::games::tree::{Distribution, Estimates, Synthetic};
use plyward::learn::Learned;
use plyward::order::TableMove;
use plyward::{Error, Limits, Report, Searcher, Stop, StopHandle, Value, check, lab};

fn search(limits: &Limits) -> Result<Report<u8, i32>, Error> {
    let searcher = Searcher::new(Threats::new()).orderer((TableMove::new(), ThreatsFirst::new()));
    searcher.table(1 << 20)?.search(&mut ConnectFour::new(), limits)
}

#[unsafe(no_mangle)]
extern "C" fn agrees_with_minimax(depth: u16) -> bool {
    let report = search(&Limits::new().depth(depth).stop_on(&StopHandle::new())).unwrap();
    report.value == check::minimax(&mut ConnectFour::new(), &mut Threats::new(), depth, u64::MAX)
}

#[unsafe(no_mangle)]
extern "C" fn nodes_under_limit(nodes: u32) -> u32 {
    search(&Limits::new().nodes(nodes.into())).unwrap().stats.nodes as u32
}

#[unsafe(no_mangle)]
extern "C" fn time_limit_is_refused() -> bool {
    search(&Limits::new().time(Duration::from_millis(20))) == Err(Error::NoClock)
}

#[unsafe(no_mangle)]
extern "C" fn threads_are_refused() -> bool {
    let parts = || (Threats::new(), ThreatsFirst::new());
    let mut searcher = Searcher::new(Threats::new()).table(1 << 10).unwrap().threads(2, parts);
    matches!(searcher.search(&mut ConnectFour::new(), &Limits::new()), Err(Error::Resources(_)))
}

#[unsafe(no_mangle)]
extern "C" fn experiment_evaluations() -> u32 {
    let tree = Synthetic::new().store().unwrap();
    let result = lab::experiment(&mut tree.root(), Estimates::new(), 7).unwrap();
    result.deepening_pv.stats.evaluations as u32
}

/// The reply to a corner that an embedded evaluator chooses, one ply deep.
#[unsafe(no_mangle)]
extern "C" fn learned_reply() -> u8 {
    let learned: Learned = include_str!("../golden/learned-1-tuples.txt").parse().unwrap();
    let mut searcher = Searcher::new(learned.evaluator(&TicTacToe::new(), Lines::new()).unwrap());
    let report = searcher.search(&mut "X........".parse().unwrap(), &Limits::new().depth(1));
    report.unwrap().best_move.unwrap()
}

#[unsafe(no_mangle)]
extern "C" fn fingerprint_of_seeded_games() -> u64 {
    seeded_games::fingerprint()
}

/// The key of a value with lengths and enum variants, which `Hash` feeds as wide as a pointer.
#[unsafe(no_mangle)]
extern "C" fn key_of_nested() -> u64 {
    plyward::key_of(&([Some(plyward::Player::Second), None], vec![1_u16, 2, 3], "text"))
}

/// The value of the smallest tree of seed 1 in `tests/golden/seeds.txt`.
#[unsafe(no_mangle)]
extern "C" fn value_of_seed(normal: bool) -> i32 {
    let distribution = if normal { Distribution::Normal } else { Distribution::Exponential };
    let mut root = Synthetic::new().width(3).depth(2).distribution(distribution).root().unwrap();
    let report = Searcher::new(Estimates::new()).search(&mut root, &Limits::new()).unwrap();
    assert_eq!(report.stop, Stop::Proven);
    let Some(Value::Score(score)) = report.value else { unreachable!("a tree has only scores") };
    score
}

#[cfg(feature = "clock")]
#[unsafe(no_mangle)]
extern "C" fn milliseconds_under_limit(limit: u32) -> u32 {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn now() -> f64;
    }
    let limits = Limits::new().time(Duration::from_millis(limit.into()));
    let report = search(&limits.time_source(|| Duration::from_secs_f64(now() / 1000.0))).unwrap();
    assert_eq!(report.stop, Stop::Time);
    report.elapsed.as_millis() as u32
}
