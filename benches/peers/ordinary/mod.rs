//! Games as a hurried user writes them, with `Game::engine`, against `minimax` at its best.
//!
//! They have array boards, derived traits, `key_of`, and no optional hook. Both sides run the same
//! rules and evaluators, and the peer also gets a hand-written move index.

mod amazons;
mod ataxx;
mod common;
mod dots;
mod hex;
mod konane;
pub mod learning;
mod lines_of_action;
mod peer;
mod ultimate;

use minimax::{MCTSOptions, MonteCarloTreeSearch, Strategy};
use plyward::lab::opening;
use plyward::{Game, Keyed, Limits, Mcts, Value, key_of};

use crate::peer_options::{ALL, Chosen, TABLE_SIZES, Work};
use crate::timing::{Row, medians, processor_seconds};
use common::{DIRECTIONS, Ordinary, step};
use peer::{Peer, State};

/// The openings start from a seed that no tuning has used.
const FIRST_SEED: u64 = 1000;

macro_rules! games {
    ($($game:ty),+) => {
        $(impl Keyed for $game {
            fn key(&self) -> u64 {
                key_of(self)
            }
        })+

        pub fn search() -> Vec<Row> {
            with_summary("Ordinary games", [$(to_depths::<$game>()),+].into_iter().flatten().collect())
        }

        pub fn monte_carlo() -> Vec<Row> {
            with_summary("Monte Carlo search in them", vec![$(playouts::<$game>()),+])
        }
    };
}

games!(
    amazons::Amazons,
    dots::Dots,
    ultimate::Ultimate,
    konane::Konane,
    hex::Hex,
    ataxx::Ataxx,
    lines_of_action::LinesOfAction
);

fn with_summary(work: &str, mut rows: Vec<Row>) -> Vec<Row> {
    let ratios = || rows.iter().map(|row| row.ratio);
    let mean = (ratios().map(f64::ln).sum::<f64>() / rows.len() as f64).exp();
    let worst = ratios().fold(f64::INFINITY, f64::min);
    rows.push(Row::new(
        format!("{work}: the geometric mean"),
        format!("the worst is {worst:.2}"),
        mean,
    ));
    rows
}

fn openings<P: Ordinary>(plies: usize) -> impl Iterator<Item = P> {
    (FIRST_SEED..).map(move |seed| opening(&P::start(), plies, seed).0)
}

fn to_depths<P: Ordinary>() -> Vec<Row> {
    let game = Game::keyed("ordinary", P::start(), || |position: &P| position.evaluate());
    let mut engine = game.engine().expect("16 MiB");
    let mut search = |position: &P, depth: u8| {
        let (position, limits) = (&mut position.clone(), Limits::new().depth(depth.into()));
        engine.clear();
        match processor_seconds(|| engine.search(position, &limits).expect("a sound game").value) {
            (seconds, Some(Value::Score(value))) => (seconds, Some(value)),
            (seconds, _) => (seconds, None),
        }
    };
    let mut chosen = Chosen::LIKELY;
    let row = |(number, (depth, plies)): (usize, (u8, usize))| {
        let (is_large, required) = (number >= 2, Peer::<P>::required());
        let (count, rounds) = if is_large { (3, 1) } else { (16, 5) };
        let mut undecided = |depth: u8| {
            let valued = |it: P| search(&it, depth).1.map(|value| (State::new(it), value));
            openings(plies).filter_map(valued).take(count).collect::<Vec<_>>()
        };
        let positions = &undecided(depth);
        let work = Work::<Peer<P>> { positions, depth, required };
        // Trying every option on a large search would take an hour, so most are chosen two plies short.
        if is_large && depth > 4 {
            let positions = &undecided(depth - 2);
            let shallower = Work::<Peer<P>> { positions, depth: depth - 2, required };
            let likely = shallower.best_options(chosen, ALL).with_large_table();
            chosen = work.best_options(likely, TABLE_SIZES);
        } else {
            chosen = work.best_options(chosen, ALL.chain(if is_large { 0..0 } else { ALL }));
        }
        let [ours, peer] = medians(
            rounds,
            [
                &mut || positions.iter().map(|(state, _)| search(&state.position, depth).0).sum(),
                &mut || work.time(chosen, f64::INFINITY),
            ],
        );
        assert!(peer.is_finite(), "the peer finds other values in {}", P::NAME);
        let [our_ms, peer_ms] = [ours, peer].map(|seconds| 1e3 * seconds / count as f64);
        let figures = format!("{our_ms:.1} against {peer_ms:.1} ms (peer with {})", chosen.names());
        Row::new(format!("{}, depth {depth} after {plies} plies", P::NAME), figures, peer / ours)
    };
    P::SEARCHES.into_iter().enumerate().map(row).collect()
}

/// Both sides play random games to their end.
fn playouts<P: Ordinary>() -> Row {
    const PLAYOUTS: u32 = 2000;
    let search = |position: &P| {
        let limits = Limits::new().playouts(PLAYOUTS.into());
        Mcts::new().search(&mut position.clone(), &limits).expect("a sound game")
    };
    let positions: Vec<P> =
        openings(P::SEARCHES[1].1).filter(|it| !search(it).proven).take(4).collect();
    let options = MCTSOptions::default().with_num_threads(1).with_max_rollout_depth(1000);
    // Expanding a leaf only on its second visit, as we do, is quicker in a wide game.
    let peer = |waits: u32| {
        let options = options.clone().with_rollouts_before_expanding(waits);
        let mut peer = MonteCarloTreeSearch::<Peer<P>>::new(options);
        peer.set_max_rollouts(PLAYOUTS);
        let choose = |position: &P| peer.choose_move(&State::new(position.clone()));
        processor_seconds(|| positions.iter().filter_map(choose).count()).0
    };
    let ours = &mut || processor_seconds(|| positions.iter().map(search).collect::<Vec<_>>()).0;
    let [ours, at_once, later] = medians(5, [ours, &mut || peer(0), &mut || peer(1)]);
    let thousands = |seconds: f64| f64::from(PLAYOUTS) * positions.len() as f64 / seconds / 1e3;
    let peer = at_once.min(later);
    let figures = format!("{:.1} against {:.1} thousand", thousands(ours), thousands(peer));
    Row::new(format!("{}: playouts a second", P::NAME), figures, peer / ours)
}
