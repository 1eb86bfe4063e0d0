//! Ordering and sorting are put off, and the moves still come in the order that was asked for.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::fmt;

use plyward::games::tree::{Estimates, Synthetic, SyntheticNode};
use plyward::order::*;
use plyward::*;

use crate::support::*;

type Boxed<'a> = Box<dyn MoveOrderer<SyntheticNode> + 'a>;

/// Hides that an orderer only promotes, so that a tuple asks its later members at once.
struct Eager<O>(O);

impl<P: Position, O: MoveOrderer<P>> MoveOrderer<P> for Eager<O> {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        self.0.order(moves);
    }
    fn node_done(&mut self, node: &Node<'_, P>, result: &Feedback<'_, P::Move>) {
        self.0.node_done(node, result);
    }
    fn iteration_done(&mut self, iteration: &Iteration<'_, P::Move>) {
        self.0.iteration_done(iteration);
    }
}

/// What a search has asked of `Mine`, and the moves that each node has searched.
#[derive(Default)]
struct Log {
    calls: Cell<u64>,
    searched: RefCell<Vec<Vec<u32>>>,
}

/// Ranks with many ties, and then promotes one move.
struct Mine<'a>(&'a Log);

impl MoveOrderer<SyntheticNode> for Mine<'_> {
    fn order(&mut self, moves: &mut Candidates<'_, SyntheticNode>) {
        self.0.calls.set(self.0.calls.get() + 1);
        moves.rank_by(|_, mv| mv * 7 % 5);
        moves.promote(&2);
    }
    fn node_done(&mut self, _: &Node<'_, SyntheticNode>, result: &Feedback<'_, u32>) {
        self.0.searched.borrow_mut().push(result.searched().copied().collect());
    }
}

fn composition(number: u64, log: &Log, is_lazy: bool) -> Boxed<'_> {
    let of = |orderer: Boxed<'static>| if is_lazy { orderer } else { Box::new(Eager(orderer)) };
    let (table, killers) = (of(Box::new(TableMove::new())), of(Box::new(Killers::new())));
    let odd_first = from_fn(|_: &SyntheticNode, mv: &u32| mv % 2);
    match number % 6 {
        0 => Box::new((table, Mine(log))),
        1 => Box::new(vec![table, killers, Box::new(Mine(log))]),
        2 => Box::new(((table, killers), (odd_first, Mine(log)))),
        3 => Box::new((FromDepth::new(3, odd_first), table, killers, Mine(log))),
        4 => Box::new((of(Box::new(PvFirst::new())), killers, RightToLeft::new(), Mine(log))),
        _ => Box::new((table, ((killers, odd_first), Mine(log)))),
    }
}

#[test]
fn a_lazy_tuple_searches_the_same_moves_as_an_eager_one_and_asks_its_last_member_less() {
    for seed in 0..72 {
        let (width, plies) = [(3, 6), (7, 5), (17, 4), (40, 4)][seed as usize / 6 % 4];
        let [lazy, eager] = [true, false].map(|is_lazy| {
            let log = Log::default();
            let mut searcher = Searcher::new(Estimates::new())
                .orderer(composition(seed, &log, is_lazy))
                .settings(Settings::new().algorithm(Algorithm::Pvs));
            if seed >= 48 {
                searcher = searcher.selective(select::General::new());
            }
            let mut root = Synthetic::new().width(width).seed(seed).root().unwrap();
            searcher.table(1 << 18).unwrap().search(&mut root, &depth(plies)).unwrap();
            log
        });
        assert!(lazy.searched == eager.searched, "seed {seed}");
        // The last composition's killers come with a ranking, whose ties `Mine` must break first.
        assert!(lazy.calls < eager.calls || seed % 6 == 5, "seed {seed}");
    }
}

/// Fails if it is asked where the table's move or a killer then causes the cutoff.
#[derive(Default)]
struct AskedLast {
    /// For each ply, the moves that had priority, if this orderer was asked.
    promoted: Vec<Option<Vec<u32>>>,
    killers: Vec<u32>,
    spared: u64,
}

impl MoveOrderer<SyntheticNode> for AskedLast {
    fn order(&mut self, moves: &mut Candidates<'_, SyntheticNode>) {
        let node = moves.node();
        let first = node.table_move().into_iter().chain([&self.killers[node.ply()]]);
        self.promoted[node.ply()] = Some(first.copied().collect());
    }
    fn node_done(&mut self, node: &Node<'_, SyntheticNode>, result: &Feedback<'_, u32>) {
        let asked = self.promoted[node.ply()].take();
        let Some(&cutoff) = result.cutoff() else { return };
        self.killers[node.ply()] = cutoff;
        match asked {
            Some(first) => assert!(node.ply() == 0 || !first.contains(&cutoff)),
            None => self.spared += 1,
        }
    }
    fn search_start(&mut self, _: &SyntheticNode) {
        (self.promoted, self.killers) = (vec![None; 8], vec![0; 8]);
    }
}

#[test]
fn a_later_member_is_asked_only_once_the_tables_move_and_the_killers_have_failed() {
    let mut last = AskedLast::default();
    let orderer = (TableMove::new(), Killers::with_slots(1), &mut last);
    let mut searcher = Searcher::new(Estimates::new()).orderer(orderer).table(1 << 20).unwrap();
    searcher.search(&mut Synthetic::new().root().unwrap(), &depth(7)).unwrap();
    drop(searcher);
    assert!(last.spared > 100, "{}", last.spared);
}

/// Ranks, and checks that it then reads the moves, and that they are searched, in sorted order.
struct Sorted(Vec<u32>);

impl MoveOrderer<SyntheticNode> for Sorted {
    fn order(&mut self, moves: &mut Candidates<'_, SyntheticNode>) {
        moves.rank_by(|_, mv| Reverse(mv * 11 % 13));
        assert!(moves.iter().eq(&self.0));
    }
    fn node_done(&mut self, _: &Node<'_, SyntheticNode>, result: &Feedback<'_, u32>) {
        assert!(result.searched().eq(&self.0[..result.searched().len()]));
        let mut all: Vec<u32> = result.searched().chain(result.pruned()).copied().collect();
        all.sort_unstable();
        assert!(all.into_iter().eq(1..=self.0.len() as u32));
    }
}

#[test]
fn a_long_list_is_searched_in_sorted_order_however_far_the_node_gets() {
    for width in [16, 17, 23, 60] {
        let mut sorted: Vec<u32> = (1..=width).collect();
        sorted.sort_by_key(|mv| mv * 11 % 13);
        let mut root = Synthetic::new().width(width).root().unwrap();
        let mut searcher = Searcher::new(Estimates::new()).orderer(Sorted(sorted));
        assert!(searcher.search(&mut root, &depth(3)).unwrap().stats.cutoffs() > 10);
    }
}

/// A move that has no name to go by.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Nameless(Vec<u32>);

impl fmt::Debug for Nameless {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        panic!("a search has formatted a move")
    }
}

/// The last of its eight moves is always the best.
#[derive(Clone, Hash)]
struct Sum(i32, Player);

impl Position for Sum {
    type Move = Nameless;

    fn turn(&self) -> Player {
        self.1
    }
    fn outcome(&self) -> Option<Outcome> {
        None
    }
    fn moves(&self, out: &mut MoveList<Nameless>) {
        out.extend((1..=8).map(|gain| Nameless(vec![gain, 0])));
    }
    copy_make!(|sum, mv| *sum = Self(-sum.0 - mv.0[0] as i32, sum.1.other()));
}

#[test]
fn orderers_that_learn_know_any_move_again_without_its_text_or_an_index() {
    let game = Game::new("sum", Sum(0, Player::First), || |sum: &Sum| sum.0);
    let nodes = |order: &str| {
        let mut engine = game.engine_with(Options::new().order(order)).unwrap();
        engine.search(&mut Sum(0, Player::First), &depth(5)).unwrap().stats.nodes
    };
    for order in ["auto", "history", "countermove", "refutation"] {
        assert!(nodes(order) < nodes("none"), "{order}");
    }
}

/// Calls a lazy tuple, and then ranks the last move highest.
struct Wrapper((TableMove, History));

impl MoveOrderer<SyntheticNode> for Wrapper {
    fn order(&mut self, moves: &mut Candidates<'_, SyntheticNode>) {
        self.0.order(moves);
        moves.rank_by(|_, &mv| mv);
    }
    fn node_done(&mut self, _: &Node<'_, SyntheticNode>, result: &Feedback<'_, u32>) {
        assert!(result.searched().copied().eq((1..=20).rev().take(result.searched().len())));
    }
}

#[test]
fn a_ranking_after_a_lazy_tuple_has_the_last_say() {
    let orderer = Wrapper((TableMove::new(), History::new()));
    let mut searcher = Searcher::new(Estimates::new()).orderer(orderer).table(1 << 20).unwrap();
    let report = searcher.search(&mut Synthetic::new().width(20).root().unwrap(), &depth(4));
    assert!(report.unwrap().stats.table_hits > 20);
}

#[test]
fn the_default_order_gives_no_depth_to_an_orderer_that_reads_its_own_parameter() {
    let game = Game::new("sum", Sum(0, Player::First), || |sum: &Sum| sum.0);
    let game = game.orderer_with("game", |parameter| match parameter {
        None => Ok(Unordered::new()),
        Some(other) => Err(other.into()),
    });
    assert_eq!(game.engine().err(), None);
}
