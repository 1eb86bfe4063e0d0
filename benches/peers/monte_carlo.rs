//! Monte Carlo search on one Connect Four, against `minimax::MonteCarloTreeSearch` and a solver.

use std::time::Duration;

use minimax::{MCTSOptions, MonteCarloTreeSearch, Strategy};
use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::lab::opening;
use plyward::{Algorithm, Limits, Mcts, Outcome, Position, Searcher, Settings};

use crate::lean::Lean;
use crate::plain::Peer;
use crate::timing::{Row, medians, seconds};

const PLAYOUTS: u32 = 100_000;
const ROUNDS: usize = 7;
const PAIRS: u64 = 100;
const MOVE_TIME: Duration = Duration::from_millis(10);
const MIDDLE_GAMES: usize = 300;

pub fn rows() -> Vec<Row> {
    let mut rows = speed();
    rows.extend([strength(), accuracy()]);
    rows
}

fn peer<const COPIES: bool>() -> MonteCarloTreeSearch<Peer<COPIES, false>> {
    MonteCarloTreeSearch::new(MCTSOptions::default().with_num_threads(1))
}

fn peers_rate<const COPIES: bool>(boards: &[Lean]) -> f64 {
    let mut peer = peer::<COPIES>();
    peer.set_max_rollouts(PLAYOUTS);
    let time =
        seconds(|| boards.iter().for_each(|board| assert!(peer.choose_move(board).is_some())));
    f64::from(PLAYOUTS) * boards.len() as f64 / time.0
}

fn speed() -> Vec<Row> {
    let limits = Limits::new().playouts(PLAYOUTS.into());
    let search = |mut board: Lean, threads: usize| {
        Mcts::new().threads(threads).search(&mut board, &limits).expect("a sound game")
    };
    // Once the root is proven we stop, and the peer counts playouts that make no move.
    let openings = (0..).map(|seed| opening(&Lean::default(), 2 * (seed as usize % 4), seed).0);
    let boards: Vec<Lean> = openings.filter(|&board| !search(board, 1).proven).take(8).collect();
    let rate = |threads: usize| {
        let playouts = |&board: &Lean| search(board, threads).stats.playouts;
        let (time, playouts) = seconds(|| boards.iter().map(playouts).sum::<u64>());
        playouts as f64 / time
    };
    let [ours, together, in_place, copying] = medians(
        ROUNDS,
        [&mut || rate(1), &mut || rate(2), &mut || peers_rate::<false>(&boards), &mut || {
            peers_rate::<true>(&boards)
        }],
    );
    let row = |work: &str, rate: f64, other: f64| {
        let figures = format!("{:.2} against {:.2} million", rate / 1e6, other / 1e6);
        Row::new(work, figures, rate / other)
    };
    vec![
        row(
            "Monte Carlo, Connect Four: our playouts a second over `minimax`'s",
            ours,
            in_place.max(copying),
        ),
        row("The same: two threads' over one's", together, ours),
    ]
}

/// How one game ends for us.
fn game(mut board: Lean, we_start: bool, seed: u64) -> Outcome {
    let us = if we_start { board.turn() } else { board.turn().other() };
    let (mut ours, mut peer) = (Mcts::new().seed(seed), peer::<true>());
    peer.set_timeout(MOVE_TIME);
    loop {
        match board.outcome() {
            Some(outcome) if board.turn() == us => return outcome,
            Some(outcome) => return Outcome::from_points(Outcome::Draw, outcome),
            None => {}
        }
        let mv = match board.turn() == us {
            true => {
                ours.search(&mut board, &Limits::new().time(MOVE_TIME))
                    .expect("a sound game")
                    .best_move
            }
            false => peer.choose_move(&board),
        };
        board.play(mv.expect("the game goes on"));
    }
}

fn strength() -> Row {
    let mut counts = [0; 3];
    for seed in 0..PAIRS {
        let board = opening(&Lean::default(), 2, seed).0;
        [true, false]
            .into_iter()
            .for_each(|we_start| counts[game(board, we_start, seed) as usize] += 1);
    }
    let [losses, draws, wins] = counts;
    Row::new(
        format!("The same: our score against it at {MOVE_TIME:?} a move"),
        format!("{wins} wins, {draws} draws, {losses} losses"),
        (f64::from(wins) + f64::from(draws) / 2.0) / (2 * PAIRS) as f64,
    )
}

/// How often the chosen move keeps the true result.
fn accuracy() -> Row {
    let settings = Settings::new().deepening(false).algorithm(Algorithm::Bisection);
    let solver = Searcher::new(Threats::new()).orderer(ThreatsFirst::new()).settings(settings);
    let mut solver = solver.table(16 << 20).expect("a small table");
    let mut result = |board: &mut ConnectFour, limits: Limits| {
        solver.solve_weakly(board, &limits).expect("a sound game").value
    };
    let (mut kept, mut with_a_choice) = (0, 0);
    for seed in 0..MIDDLE_GAMES as u64 {
        let board = &mut opening(&ConnectFour::new(), 14 + seed as usize % 11, seed).0;
        let report = Mcts::new().seed(seed).search(board, &Limits::new().playouts(20_000));
        let (report, truth) = (report.expect("a sound game"), result(board, Limits::new()));
        let mut keeps = |mv: &u8| result(board, Limits::new().root_moves([mv])) == truth;
        kept += usize::from(keeps(&report.visits[0].mv));
        with_a_choice += usize::from(!report.visits.iter().all(|visits| keeps(&visits.mv)));
    }
    Row::new(
        "20,000 playouts after 14 to 24 random plies: the moves that keep the true result",
        format!("{kept} of {MIDDLE_GAMES}, of which {with_a_choice} have a move that does not"),
        kept as f64 / MIDDLE_GAMES as f64,
    )
}
