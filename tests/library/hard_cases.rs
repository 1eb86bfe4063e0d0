//! Small games built to mislead the search: endless proofs, creeping bounds, repetitions, width.

use std::cell::Cell;

use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::order::{Perfect, Refutation};
use plyward::table::WithTable;
use plyward::*;

use crate::graph::{Graph, Judge, State};
use crate::support::*;

fn searcher<S: Score>(
    judge: Judge<S>,
    settings: Settings,
    table: usize,
) -> Searcher<Graph, Judge<S>, Box<dyn MoveOrderer<Graph>>, WithTable> {
    Searcher::new(judge).orderer(orderer(0)).settings(settings).table(table).unwrap()
}

/// The first move leads to an endless tree of width 5, whose value its bounds give away.
fn endless_proof(value: Value<i32>) -> (Graph, Judge<i32>) {
    let graph = Graph::new(vec![
        State::new(Player::First, vec![1, 4]),
        State::new(Player::Second, vec![2; 5]),
        State::new(Player::First, vec![3; 5]),
        State::new(Player::Second, vec![2; 5]),
        State::ending(Player::Second, Outcome::Win),
    ]);
    let mut judge = Judge::new();
    judge.bounds = vec![Bounds::unknown(), Bounds::exactly(value)];
    (graph, judge)
}

#[test]
fn every_limit_bounds_the_work_of_completing_a_line() {
    for (value, limits, most) in [
        (Value::Score(0), Limits::new().nodes(300), 3_000),
        (Value::Score(0), Limits::new(), 10_000_000),
        (Value::Loss(60), depth(2), 10_000_000),
    ] {
        let (mut graph, judge) = endless_proof(value);
        let mut searcher = searcher(judge, textbook(), 0);
        let report = searcher.search(&mut graph, &limits).unwrap();
        assert_eq!((report.best_move, report.stats.nodes), (Some(0), 3));
        assert!(searcher.evaluator_mut().moves_made < most);
    }
}

#[test]
fn the_node_limit_reaches_into_the_oracle() {
    let (mut graph, _) = endless_proof(Value::Score(0));
    let searcher = searcher(Judge::<i32>::new(), textbook(), 0);
    let mut searcher = searcher.orderer(Box::new(Perfect::new()) as Box<dyn MoveOrderer<Graph>>);
    assert_eq!(searcher.search(&mut graph, &Limits::new().nodes(300)).unwrap().stop, Stop::Nodes);
    assert!(searcher.evaluator_mut().moves_made < 20_000);
}

#[test]
fn no_driver_creeps_where_a_pass_would_win() {
    fn passes<S: Score>(algorithm: Algorithm) -> u64 {
        let state = |at: usize| match at {
            8 | 9 => State::ending(Player::after(at), Outcome::Loss),
            _ => State {
                score: 50,
                pass: Some(9 - at % 2),
                ..State::new(Player::after(at), vec![at + 1])
            },
        };
        let searcher = searcher(Judge::<S>::new(), textbook().algorithm(algorithm), 1 << 12);
        let report =
            searcher.null_move().search(&mut Graph::new((0..10).map(state).collect()), &depth(5));
        report.unwrap().stats.re_searches
    }
    for algorithm in [Algorithm::Mtdf, Algorithm::Sss, Algorithm::Dual] {
        let counts =
            [passes::<i32>, passes::<i64>, passes::<f32>, passes::<f64>].map(|of| of(algorithm));
        assert!(counts.iter().all(|&count| count < 5), "{algorithm}: {counts:?}");
    }
}

#[test]
fn no_driver_takes_a_pass_for_each_of_many_rising_values() {
    let leaf = |score| State { score, ..State::new(Player::First, vec![0]) };
    let root = State::new(Player::First, (1..=1500).collect());
    let mut graph = Graph::new([root].into_iter().chain((1..=1500).map(leaf)).collect());
    for (algorithm, most) in [(Algorithm::Mtdf, 100), (Algorithm::Dual, 1100)] {
        let report = searcher(Judge::<i32>::new(), textbook().algorithm(algorithm), 0)
            .search(&mut graph, &depth(1));
        let report = report.unwrap();
        assert!(report.best_move == Some(1499) && report.stats.re_searches < most);
    }
}

/// Two positions that follow each other, drawn at the third visit, of which the key knows nothing.
struct Shuffle(usize);

impl Position for Shuffle {
    type Move = ();
    type Undo = ();

    fn turn(&self) -> Player {
        Player::after(self.0)
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.0 == 4).then_some(Outcome::Draw)
    }
    fn moves(&self, out: &mut MoveList<()>) {
        out.push(());
    }
    fn make(&mut self, (): &()) {
        self.0 += 1;
    }
    fn unmake(&mut self, (): &(), (): ()) {
        self.0 -= 1;
    }
}

impl Keyed for Shuffle {
    fn key(&self) -> u64 {
        self.0 as u64 % 2
    }
}

#[test]
fn a_finished_game_never_takes_the_score_of_an_unfinished_one() {
    for algorithm in EXACT_ALGORITHMS {
        let settings = Settings::new().algorithm(algorithm).table_from_depth(0);
        let mut searcher =
            Searcher::new(|_: &Shuffle| 50).settings(settings).table(1 << 12).unwrap();
        let report = searcher.search(&mut Shuffle(0), &Limits::new()).unwrap();
        assert_eq!((report.value, report.proven), (Some(Value::Score(0)), true));
        // Nor the other way round.
        assert_eq!(
            searcher.search(&mut Shuffle(0), &depth(2)).unwrap().value,
            Some(Value::Score(50))
        );
    }
}

#[test]
fn an_unsearched_move_is_the_tables_or_else_the_first_relevant() {
    use plyward::games::connect4::ConnectFour;
    let (mut solver, one_node) = (connect4_solver(1 << 16), Limits::new().nodes(1));
    let mut must_block: ConnectFour = "172717".parse().unwrap();
    assert_eq!(solver.search(&mut must_block, &one_node).unwrap().best_move, Some(7));

    let mut board: ConnectFour = "4455".parse().unwrap();
    assert_eq!(solver.search(&mut board, &one_node).unwrap().best_move, Some(1));
    let best = solver.search(&mut board, &Limits::new()).unwrap().best_move;
    let report = solver.search(&mut board, &one_node).unwrap();
    assert!(best != Some(1) && (report.best_move, report.value) == (best, None));
}

#[test]
fn a_proof_from_the_table_is_reported_at_a_depth_at_which_it_holds() {
    for (cells, settings) in
        [("XO.......", textbook()), ("X...O....", textbook()), ("XO.......", Settings::new())]
    {
        let mut board: TicTacToe = cells.parse().unwrap();
        let mut searcher = searcher_of(Lines::new()).settings(settings).table(1 << 20).unwrap();
        for _ in 0..3 {
            let report = searcher.search(&mut board, &Limits::new()).unwrap();
            let there = check::minimax(&mut board, &mut |_: &TicTacToe| 77, report.depth, u64::MAX);
            assert!(
                report.value == there && report.depth <= 7,
                "{cells} at depth {}",
                report.depth
            );
        }
    }
}

#[test]
fn valuing_many_moves_takes_a_few_nodes_for_each() {
    for (algorithm, lines) in
        EXACT_ALGORITHMS.into_iter().flat_map(|it| [(it, 500), (it, usize::MAX)])
    {
        let mut root = Synthetic::new().width(1000).depth(1).root().unwrap();
        let settings = Settings::new().algorithm(algorithm).multi_pv(lines);
        let report = searcher_of(Estimates::new())
            .settings(settings)
            .solve(&mut root, &Limits::new())
            .unwrap();
        assert_eq!(report.lines.len(), lines.min(1000));
        assert!(report.stats.nodes < 80_000, "{algorithm}: {}", report.stats.nodes);
    }
}

thread_local!(static COMPARISONS: Cell<u64> = const { Cell::new(0) });

/// A move that counts how often it is compared.
#[derive(Clone, Debug, Eq)]
struct Counted(u32);

impl std::hash::Hash for Counted {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        COMPARISONS.set(COMPARISONS.get() + 1);
        self.0 == other.0
    }
}

/// Very many first moves, and then two at a time.
#[derive(Clone)]
struct Fan(usize);

impl Position for Fan {
    type Move = Counted;
    type Undo = ();

    fn turn(&self) -> Player {
        Player::after(self.0)
    }
    fn outcome(&self) -> Option<Outcome> {
        None
    }
    fn moves(&self, out: &mut MoveList<Counted>) {
        out.extend((0..if self.0 == 0 { 2000 } else { 2 }).map(Counted));
    }
    fn make(&mut self, _: &Counted) {
        self.0 += 1;
    }
    fn unmake(&mut self, _: &Counted, (): ()) {
        self.0 -= 1;
    }
}

#[test]
fn the_refutation_table_finds_a_root_moves_line_without_a_scan() {
    let mut searcher =
        Searcher::new(|_: &Fan| 0).orderer((order::Random::new(1), Refutation::new()));
    let nodes = searcher.search(&mut Fan(0), &depth(4)).unwrap().stats.nodes;
    assert!(COMPARISONS.get() < 10 * nodes, "{} for {nodes} nodes", COMPARISONS.get());
}

#[test]
fn a_move_that_only_looks_bad_is_not_proven_to_be_as_bad_as_a_loss() {
    let poor = |turn, next| State {
        score: if turn == Player::First { -5 } else { 5 },
        ..State::new(turn, vec![next])
    };
    let mut graph = Graph::new(vec![
        State::new(Player::First, vec![1, 2, 3]),
        State::ending(Player::Second, Outcome::Loss),
        State::ending(Player::Second, Outcome::Win),
        poor(Player::Second, 4),
        poor(Player::First, 5),
        State::ending(Player::Second, Outcome::Draw),
    ]);
    let mut solver = searcher(Judge::<i32>::new(), Settings::new().multi_pv(2), 0);
    let report = solver.solve_weakly(&mut graph, &Limits::new()).unwrap();
    assert_eq!((report.proven, report.lines[1].value), (true, Value::Score(0)));
}

#[test]
fn a_stop_reaches_into_the_ordering_of_one_node() {
    let (handle, calls) = (StopHandle::new(), std::rc::Rc::new(Cell::new(0)));
    struct Slow(StopHandle, std::rc::Rc<Cell<u32>>);
    impl MoveOrderer<Graph> for Slow {
        fn order(&mut self, moves: &mut order::Candidates<'_, Graph>) {
            moves.rank_by_child(|_| (self.0.stop(), self.1.replace(self.1.get() + 1)).1);
            moves.rank_by_evaluation();
            moves.evaluate(|_, _| ());
        }
    }
    let slow: Box<dyn MoveOrderer<Graph>> = Box::new(Slow(handle.clone(), calls.clone()));
    let mut searcher = searcher(Judge::<i32>::new(), Settings::new(), 0).orderer(slow);
    let mut wide = Graph::new(vec![State::new(Player::First, vec![0; 200])]);
    let report = searcher.search(&mut wide, &Limits::new().stop_on(&handle)).unwrap();
    assert_eq!(
        (report.stop, calls.get(), report.stats.ordering_evaluations),
        (Stop::Requested, 1, 1)
    );
}
