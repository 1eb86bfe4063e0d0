//! What the bundled games know when they are solved, against plain minimax.

use std::collections::HashMap;

use plyward::check::Check;
use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::games::othello::{FewestRepliesFirst, Mobility, Othello};
use plyward::*;

use crate::support::*;

/// Minimax over every legal move, which holds the bounds of each position against its true value.
struct Referee<E> {
    evaluator: E,
    values: HashMap<u64, Value<i32>>,
}

impl<E> Referee<E> {
    fn new(evaluator: E) -> Self {
        Self { evaluator, values: HashMap::new() }
    }

    fn value<P: Keyed + Copy + std::fmt::Display>(
        &mut self,
        board: P,
        on_bounds: &mut dyn FnMut(&P, Bounds<i32>),
    ) -> Value<i32>
    where
        E: Evaluator<P, Score = i32>,
    {
        if let Some(outcome) = board.outcome() {
            return self.evaluator.terminal(&board, outcome);
        }
        if let Some(&value) = self.values.get(&board.key()) {
            return value;
        }
        let values = children(board).into_iter().map(|child| match self.value(child, on_bounds) {
            Value::Win(plies) => Value::Loss(plies + 1),
            Value::Loss(plies) => Value::Win(plies + 1),
            Value::Score(score) => Value::Score(-score),
        });
        let value = values.reduce(|best, value| if value > best { value } else { best }).unwrap();
        let bounds = self.evaluator.bounds(&board);
        let (lower, upper) = (bounds.lower().unwrap(), bounds.upper().unwrap());
        assert!(
            lower <= value && value <= upper,
            "{value} is not from {lower} to {upper}\n{board}"
        );
        on_bounds(&board, bounds);
        self.values.insert(board.key(), value);
        value
    }
}

fn children<P: Position + Copy>(board: P) -> Vec<P> {
    let after = |mv| {
        let mut child = board;
        child.make(&mv);
        child
    };
    legal_moves(&board).into_iter().map(after).collect()
}

/// A random game in which nobody is about to win, until `left` cells are left.
fn quiet_game(board: ConnectFour, left: u32, seed: u64, tries: &mut u32) -> Option<ConnectFour> {
    *tries = tries.checked_sub(1)?;
    let bounds = Threats::new().bounds(&board);
    if board.outcome().is_some() || bounds.lower() == bounds.upper() {
        return None;
    }
    if board.width() * board.height() - board.stones() <= left {
        return Some(board);
    }
    let mut children = children(board);
    children.sort_by_key(|child| key_of(&(seed, child.key())));
    children.into_iter().find_map(|child| quiet_game(child, left, seed, tries))
}

/// Returns how many positions zugzwang bounded: by a draw, by a loss, and by an odd threat.
fn referee_connect4(seeds: u64, more_cells: u32) -> [u32; 3] {
    let mut bounded = [0; 3];
    let mut count = |board: &ConnectFour, bounds: Bounds<i32>| {
        let left = bounds.longest().unwrap();
        match bounds.upper().unwrap() {
            Value::Score(_) if left > 2 => bounded[0] += 1,
            Value::Loss(3..) => bounded[1 + usize::from(left % 2)] += 1,
            _ => {}
        }
        assert_eq!(u32::from(left), board.width() * board.height() - board.stones());
    };
    let sizes = (1..=32).flat_map(|width| (1..64 / width).map(move |height| (width, height)));
    for (width, height) in sizes {
        let start = ConnectFour::with_size(width, height).unwrap();
        let (mut referee, mut solver) = (Referee::new(Threats::new()), connect4_solver(1 << 12));
        let has_diagonals = width >= 4 && height >= 4;
        let (seeds, left) = if has_diagonals { (seeds, 10 + more_cells) } else { (1, 7) };
        for board in (0..seeds).filter_map(|seed| quiet_game(start, left, seed, &mut 2000)) {
            let value = referee.value(board.for_solving(), &mut count);
            let solved = solver.solve(&mut board.for_solving(), &Limits::new()).unwrap();
            assert_eq!((solved.value, solved.proven), (Some(value), true), "\n{board}");
        }
    }
    bounded
}

#[test]
fn connect4_zugzwang_holds_on_every_size_of_board() {
    let bounded = referee_connect4(4, 0);
    assert!(bounded.iter().all(|&count| count > 100), "{bounded:?}");
}

#[test]
#[ignore = "slow"]
fn slow_connect4_zugzwang_holds_in_longer_endings_and_on_whole_small_boards() {
    referee_connect4(12, 4);
    for (width, height) in [(4, 4), (5, 3), (4, 5), (7, 2)] {
        let board = ConnectFour::with_size(width, height).unwrap().for_solving();
        assert_eq!(Referee::new(Threats::new()).value(board, &mut |_, _| {}), Value::Score(0));
    }
}

#[test]
fn connect4_boards_for_solving_have_the_same_value_in_fewer_nodes() {
    for (width, height) in [(6, 4), (4, 5)] {
        let board = ConnectFour::with_size(width, height).unwrap();
        let [plain, quick] = [board, board.for_solving()]
            .map(|mut board| connect4_solver(1 << 20).solve(&mut board, &Limits::new()).unwrap());
        assert_eq!(quick.value, plain.value);
        assert!(quick.stats.nodes < plain.stats.nodes);
    }
}

#[test]
fn othello_margins_hold_and_solves_are_exact() {
    let (mut narrowed, mut exact) = (0, 0);
    let mut count = |board: &Othello, bounds: Bounds<i32>| {
        narrowed += u32::from(board.empty_squares() > 7 && bounds.upper() < Some(Value::Score(60)));
        exact += u32::from(bounds.lower() == bounds.upper());
    };
    for seed in 0..20 {
        let mut board = lab::opening(&Othello::new(), 51, seed).0.for_solving();
        let value = Referee::new(Mobility::new()).value(board, &mut count);
        for algorithm in EXACT_ALGORITHMS {
            let solver = searcher_of(Mobility::new()).ordered(FewestRepliesFirst::new());
            let mut solver =
                solver.settings(textbook().algorithm(algorithm)).table(1 << 12).unwrap();
            let solved = solver.solve(&mut board, &Limits::new()).unwrap();
            assert_eq!((solved.value, solved.proven), (Some(value), true), "\n{board}");
        }
    }
    assert!(narrowed > 20 && exact > 10_000, "{narrowed} and {exact}");
}

#[test]
fn othellos_last_squares_settle_every_window_as_minimax_does() {
    let mut inexact = 0;
    for seed in 0..60 {
        let board = lab::opening(&Othello::new(), 53, seed).0.for_solving();
        // The referee has held bounds that are exact against minimax.
        Referee::new(Mobility::new()).value(board, &mut |board, exact| {
            let Some(Value::Score(margin)) =
                exact.lower().filter(|_| exact.lower() == exact.upper())
            else {
                return assert!(board.empty_squares() > 7);
            };
            let random = |range: u64| (key_of(&(board.key(), range)) % range) as i32;
            let (near, any) = (margin - 2 + random(4), random(140) - 70);
            for (alpha, beta) in [(near, near + 1), (any, any + 1), (any, any + 2 + random(30))] {
                let window = Bounds::between(Value::Score(alpha), Value::Score(beta));
                let found = Mobility::new().bounds_within(board, window);
                let holds = found.lower() <= exact.lower() && exact.upper() <= found.upper();
                let settles = found.lower() >= window.upper() || found.upper() <= window.lower();
                assert!(holds && (settles || found == exact), "{found:?} in {window:?}\n{board}");
                inexact += u32::from(found != exact);
            }
        });
    }
    assert!(inexact > 10_000, "{inexact}");
}

#[test]
fn a_table_grows_for_a_long_solve_only_and_shrinks_when_cleared() {
    let solve = |solver: &mut Searcher<_, _, _, _>, width| {
        let report = solver.solve(&mut ConnectFour::with_size(width, 4).unwrap(), &Limits::new());
        report.map(|report| (report.value, report.stats.nodes, solver.table_bytes())).unwrap()
    };
    let (value, cramped_nodes, bytes) = solve(&mut connect4_solver(1 << 12), 6);
    assert_eq!(bytes, 1 << 12);

    let mut solver = connect4_solver(1 << 12).table_grows_to(1 << 16);
    let grown = solve(&mut solver, 6);
    assert_eq!((grown.0, grown.2), (value, 1 << 16));
    assert!(grown.1 < cramped_nodes);
    solver.clear();
    assert_eq!(solve(&mut solver, 4).2, 1 << 12);
    solver.clear();
    assert_eq!(solve(&mut solver, 6), grown);

    solver.clear();
    let shared = solve(&mut solver.threads(2, || (Threats::new(), ThreatsFirst::new())), 6);
    assert!(shared.0 == value && shared.2 > 1 << 12);

    let mut tableless = connect4_solver(0).table_grows_to(1 << 16);
    let refusal = tableless.solve(&mut ConnectFour::new(), &Limits::new()).unwrap_err();
    assert!(refusal.to_string().contains("needs a transposition table"));
}

#[test]
fn boards_for_solving_pass_the_check() {
    let check = Check::new().games(3);
    for (width, height) in [(7, 6), (5, 5), (4, 3)] {
        let board = ConnectFour::with_size(width, height).unwrap().for_solving();
        check.keyed_game(&board, Threats::new()).unwrap();
    }
    check.keyed_game(&Othello::new().for_solving(), Mobility::new()).unwrap();
}

#[test]
fn a_solve_gives_up_deepening_in_a_game_that_always_ends() {
    let solve = |settings: Settings| {
        let searcher = searcher_of(|_: &ConnectFour| 0).ordered(plyward::order::TableMove::new());
        let mut board = ConnectFour::with_size(4, 5).unwrap();
        let report =
            searcher.settings(settings).table(1 << 22).unwrap().solve(&mut board, &Limits::new());
        let report = report.unwrap();
        assert_eq!((report.value, report.proven), (Some(Value::Score(0)), true));
        report.stats.nodes
    };
    let [chosen, deepening, straight] =
        [Settings::new(), Settings::new().deepening(true), textbook()].map(solve);
    assert!(
        chosen < straight * 3 / 2 && chosen < deepening * 2 / 3,
        "{chosen}, {deepening}, {straight}"
    );
}

#[test]
fn the_bounds_of_a_solve_narrow_to_its_value() {
    let (mut board, mut shown) = (ConnectFour::with_size(5, 4).unwrap(), Vec::new());
    let report = connect4_solver(1 << 20).solve_with(&mut board, &Limits::new(), |lower, upper| {
        shown.push((lower.unwrap(), upper.unwrap()));
    });
    let value = report.unwrap().value.unwrap();
    assert!(shown.len() > 3 && shown.is_sorted_by(|a, b| a.0 <= b.0 && a.1 >= b.1), "{shown:?}");
    assert_eq!(shown.last(), Some(&(value, value)));
}

#[test]
fn a_solve_that_chooses_for_itself_finds_the_quickest_win_and_the_longest_defence() {
    let (start, mut skips) = (ConnectFour::with_size(5, 4).unwrap(), 0);
    let mut reference = connect4_solver(1 << 20);
    let mut solve =
        |board: &ConnectFour| reference.solve(&mut board.clone(), &Limits::new()).unwrap().value;
    for seed in 0..150 {
        let mut board = plyward::lab::opening(&start, 5 + seed as usize % 5, seed).0;
        let settings = Settings::new()
            .algorithm(EXACT_ALGORITHMS[seed as usize % 6])
            .equal_depth_only(seed % 5 == 0);
        let searcher = searcher_of(|_: &ConnectFour| 0).settings(settings).table(1 << 20);
        let report = searcher.unwrap().solve(&mut board, &Limits::new()).unwrap();
        let next = after(&board, &report.pv[..1]);
        let kept = seen_from(&board, &next, 1, solve(&next).unwrap());
        assert!(
            report.proven && report.value == solve(&board) && report.value == Some(kept),
            "{seed}"
        );
        skips += usize::from(report.stats.peeks > 0 && kept != Value::Score(0));
    }
    assert!(skips > 20, "{skips}");
}

#[cfg(feature = "learn")]
#[test]
fn shallow_searches_save_an_othello_solve_nodes_and_passes() {
    use plyward::games::othello::{self, FewestRepliesFirst, Mobility, Othello};
    let (mut nodes, mut passes) = ([0; 2], [0; 2]);
    for seed in [0, 5] {
        let board = plyward::lab::opening(&Othello::new(), 40, seed).0.for_solving();
        let orderers: [Box<dyn MoveOrderer<Othello>>; 2] =
            [Box::new(othello::orderer()), Box::new(FewestRepliesFirst::new())];
        let [shallow, plain] = orderers.map(|orderer| {
            let solver =
                searcher_of(Mobility::new()).ordered((plyward::order::TableMove::new(), orderer));
            let solver =
                solver.settings(textbook().algorithm(Algorithm::Mtdf).table_from_depth(14));
            solver.table(1 << 22).unwrap().solve(&mut board.clone(), &Limits::new()).unwrap()
        });
        assert!(shallow.proven && shallow.value == plain.value);
        for (place, report) in [shallow, plain].iter().enumerate() {
            nodes[place] += report.stats.nodes;
            passes[place] += report.stats.re_searches;
        }
    }
    assert!(nodes[0] < nodes[1] && passes[0] < passes[1], "{nodes:?}, {passes:?}");
}
