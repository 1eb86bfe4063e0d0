//! What each selective policy does, and what staged generation saves.

use std::cell::Cell;
use std::sync::Mutex;

use plyward::games::kalah::{Kalah, Stores};
use plyward::games::tree::{Estimates, TreeNode};
use plyward::select::*;
use plyward::*;

use crate::graph::{Graph, Judge, State};
use crate::support::*;

fn search(
    text: &str,
    plies: u16,
    policy: impl for<'a> Policy<TreeNode<'a, i32>> + 'static,
) -> Report<u32, i32> {
    let tree = tree(text);
    let mut searcher = searcher_of(Estimates::new()).settings(textbook()).selective(policy);
    searcher.search(&mut tree.root(), &depth(plies)).unwrap()
}

/// Gives one treatment to every move but the first.
struct Late(Treatment);

impl<P: Position> Policy<P> for Late {
    fn treat(
        &self,
        _: &mut PolicyNode<'_, P>,
        candidate: &NextMove<'_, P::Move>,
    ) -> Option<Treatment> {
        (candidate.place() > 0).then_some(self.0)
    }
}

#[test]
fn a_reduced_move_is_searched_again_only_if_it_looks_better() {
    // The second move looks worse than it is, and the third better.
    let report = search("0:[5:[5],1:[9],8:[7]]", 2, Late(Treatment::Reduce(1)));
    assert_eq!((report.value, report.proven), (Some(Value::Score(7)), false));
    assert_eq!((report.stats.reductions, report.stats.re_searches, report.stats.nodes), (2, 1, 7));
}

#[test]
fn the_first_policy_with_something_to_say_decides() {
    let stats = |report: Report<u32, i32>| (report.stats.skipped_moves, report.stats.nodes);
    assert_eq!(
        stats(search("[1,2,3]", 1, (Late(Treatment::Usual), Late(Treatment::Skip)))),
        (0, 4)
    );
    assert_eq!(stats(search("[1,2,3]", 1, (ForcedMoves::new(), Late(Treatment::Skip)))), (2, 2));
    assert_eq!(stats(search("[1,2,3]", 1, vec![Late(Treatment::SkipRest)])), (2, 2));
}

#[test]
fn best_moves_keeps_a_count_that_grows_with_the_depth_and_spares_the_root() {
    let text = "0:[0:[9,8,7,1],0:[2]]";
    assert_eq!(search(text, 2, BestMoves::new(2)).value, Some(Value::Score(8)));
    assert_eq!(search(text, 2, BestMoves::new(2).per_ply(1)).value, Some(Value::Score(7)));
    assert_eq!(search("[1,2,3]", 1, BestMoves::new(1)).value, Some(Value::Score(3)));
}

#[test]
fn futility_skips_and_settles_only_beyond_its_margin() {
    // After the second move, the second player's score is 10 above β, and hides a mistake.
    let text = "0:[0:[0:[0],0:[0]],-10:[0:[5],0:[5]]]";
    let settled = search(text, 3, ReverseFutility::new(5.0));
    assert_eq!((settled.value, settled.stats.settled_nodes), (Some(Value::Score(0)), 1));
    assert_eq!(search(text, 3, ReverseFutility::new(5.1)).value, Some(Value::Score(5)));
    assert_eq!(search(text, 3, ReverseFutility::new(5.0).within(1)).value, Some(Value::Score(5)));

    // Here the first player's score is 10 below α, and hides a good move.
    let text = "0:[0:[0:[0:[0]]],0:[-10:[-10:[-10],5:[5]]]]";
    let skipped = search(text, 3, Futility::new(10.0));
    assert_eq!((skipped.value, skipped.stats.skipped_moves), (Some(Value::Score(0)), 1));
    assert_eq!(search(text, 3, Futility::new(10.1)).value, Some(Value::Score(5)));
}

#[test]
fn extensions_take_a_line_to_twice_the_depth_and_never_beyond_the_last_ply() {
    let endless =
        Graph::new(vec![State::new(Player::First, vec![1]), State::new(Player::Second, vec![0])]);
    for (plies, expected) in [(1, 1), (2, 4), (7, 14), (900, MAX_PLY)] {
        let searcher = searcher_of(Judge::<i32>::new()).ordered(orderer(0)).settings(textbook());
        let mut searcher = searcher.table(0).unwrap().selective(ForcedMoves::new());
        let report = searcher.search(&mut endless.clone(), &depth(plies)).unwrap();
        assert_eq!((report.stats.deepest_ply, report.pv.len()), (expected, expected.into()));
    }
}

#[test]
fn keeping_one_move_does_not_miss_the_only_defence() {
    use Player::*;
    let states = vec![
        State::new(First, vec![1]),
        State::new(Second, vec![2, 2, 3]),
        State::ending(First, Outcome::Win),
        State::ending(First, Outcome::Draw),
    ];
    let searcher = searcher_of(Judge::<i32>::new()).ordered(orderer(0)).table(0).unwrap();
    let report =
        searcher.selective(BestMoves::new(1)).search(&mut Graph::new(states), &depth(4)).unwrap();
    assert_eq!((report.value, report.proven), (Some(Value::Score(0)), true));
}

#[test]
fn a_policy_sees_each_move_with_its_place_and_the_rising_alpha() {
    static SEEN: Mutex<Vec<(u32, usize, Option<f64>)>> = Mutex::new(Vec::new());
    struct Watcher;
    impl Policy<TreeNode<'_, i32>> for Watcher {
        fn treat(
            &self,
            node: &mut PolicyNode<'_, TreeNode<'_, i32>>,
            candidate: &NextMove<'_, u32>,
        ) -> Option<Treatment> {
            SEEN.lock().unwrap().push((*candidate.mv(), candidate.place(), node.alpha()));
            assert_eq!((node.static_value(), node.beta()), (Some(6.0), None));
            (candidate.place() == 1).then_some(Treatment::Skip)
        }
    }
    let report = search("6:[3,9,4,1]", 1, Watcher);
    let first = SEEN.lock().unwrap()[0].0;
    let expected = [(0, None), (1, Some(3.0)), (2, Some(3.0)), (3, Some(4.0))];
    assert_eq!(
        *SEEN.lock().unwrap(),
        expected.map(|(place, alpha)| (first + place as u32, place, alpha))
    );
    // Three leaves, and the root's score once.
    assert_eq!(report.stats.evaluations, 4);
}

#[test]
fn selective_search_is_flagged_and_cannot_solve() {
    let tree = tree("[1,2]");
    let mut searcher = searcher_of(Estimates::new()).selective(General::new());
    assert!(!Engine::<TreeNode<i32>>::is_exact(&searcher));
    let refusal = searcher.solve(&mut tree.root(), &Limits::new()).unwrap_err();
    assert!(refusal.to_string().contains("selective search can change the value"), "{refusal}");
}

/// Nim with three piles, which lists its moves to see whether the game is over, and counts that.
#[derive(Clone)]
struct Nim {
    piles: [u8; 3],
    turn: Player,
    has_codes: bool,
    listings: Cell<u64>,
}

impl Nim {
    fn new(has_codes: bool) -> Self {
        Self { piles: [3, 5, 7], turn: Player::First, has_codes, listings: Cell::new(0) }
    }
}

impl Position for Nim {
    type Move = (usize, u8);
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        self.outcome_given(&mut || {
            let mut moves = MoveList::new();
            self.moves(&mut moves);
            !moves.is_empty()
        })
    }
    fn moves(&self, out: &mut MoveList<(usize, u8)>) {
        self.listings.set(self.listings.get() + 1);
        out.extend((0..3).flat_map(|pile| (1..=self.piles[pile]).map(move |take| (pile, take))));
    }
    fn make(&mut self, &(pile, take): &(usize, u8)) {
        (self.piles[pile], self.turn) = (self.piles[pile] - take, self.turn.other());
    }
    fn unmake(&mut self, &(pile, take): &(usize, u8), (): ()) {
        (self.piles[pile], self.turn) = (self.piles[pile] + take, self.turn.other());
    }
}

impl Keyed for Nim {
    fn key(&self) -> u64 {
        key_of(&(self.piles, self.turn))
    }
}

impl StagedMoves for Nim {
    fn encode(&self, &(pile, take): &(usize, u8)) -> Option<u16> {
        self.has_codes.then_some(3 * u16::from(take) + pile as u16)
    }
    fn decode(&self, code: u16) -> Option<(usize, u8)> {
        let (pile, take) = (usize::from(code % 3), code / 3);
        (self.has_codes && (1..=self.piles[pile].into()).contains(&take))
            .then_some((pile, take as u8))
    }
    fn outcome_given(&self, has_move: &mut dyn FnMut() -> bool) -> Option<Outcome> {
        (!has_move()).then_some(Outcome::Loss)
    }
}

#[test]
fn in_stages_moves_are_listed_at_most_once_and_not_at_all_where_the_table_is_enough() {
    let run = |has_codes: bool, is_staged: bool, bytes: usize| {
        let searcher = Searcher::new(|_: &Nim| 0).orderer(order::TableMove::new());
        let searcher = searcher
            .settings(Settings::new().deepening(true).equal_depth_only(bytes > 0))
            .table(bytes)
            .unwrap();
        let (mut searcher, mut nim) =
            (if is_staged { searcher.staged() } else { searcher }, Nim::new(has_codes));
        let report = searcher.solve(&mut nim, &depth(if bytes > 0 { 15 } else { 3 })).unwrap();
        (nim.listings.get(), report)
    };
    // Without a table, each node lists its moves once. The search asks twice more at its root.
    let ((twice, plain), (once, staged)) = (run(false, false, 0), run(false, true, 0));
    assert_eq!((staged.value, &staged.stats), (plain.value, &plain.stats));
    assert_eq!(once, staged.stats.nodes + 2);
    assert!(twice > once);

    let ((_, plain), (uncoded, staged)) = (run(false, false, 1 << 20), run(false, true, 1 << 20));
    assert_eq!((staged.value, &staged.stats.nodes), (plain.value, &plain.stats.nodes));
    let unsettled = staged.stats.nodes - staged.stats.table_cutoffs;
    assert!(uncoded <= unsettled + 200, "{uncoded} lists for {unsettled} nodes");
    let (coded, report) = run(true, true, 1 << 20);
    assert_eq!((report.value, report.stats.nodes), (plain.value, plain.stats.nodes));
    assert!(
        coded < uncoded - report.stats.cutoffs() / 2,
        "{coded} lists with codes, {uncoded} without"
    );
}

#[test]
fn check_finds_a_wrong_code_or_outcome_of_a_staged_game() {
    check::staged_moves(&Nim::new(true)).unwrap();
    check::staged_moves(&Nim::new(false)).unwrap();
    #[cfg(feature = "chess")]
    for fen in ["r3k2r/pPpp1pP1/8/4pP2/8/8/PpPPP1p1/R3K2R w KQkq e6 0 1", "e4"] {
        check::Check::new()
            .games(3)
            .staged_moves(&fen.parse::<games::chess::Chess>().unwrap())
            .unwrap();
    }

    /// A pile whose codes name moves that are not legal, or whose quick outcome is wrong.
    #[derive(Clone)]
    struct Careless(Nim, bool);
    impl Position for Careless {
        type Move = (usize, u8);
        type Undo = ();
        fn turn(&self) -> Player {
            self.0.turn()
        }
        fn outcome(&self) -> Option<Outcome> {
            self.0.outcome()
        }
        fn moves(&self, out: &mut MoveList<(usize, u8)>) {
            self.0.moves(out);
        }
        fn make(&mut self, mv: &(usize, u8)) {
            self.0.make(mv);
        }
        fn unmake(&mut self, mv: &(usize, u8), (): ()) {
            self.0.unmake(mv, ());
        }
    }
    impl StagedMoves for Careless {
        fn encode(&self, mv: &(usize, u8)) -> Option<u16> {
            self.0.encode(mv)
        }
        fn decode(&self, code: u16) -> Option<(usize, u8)> {
            if self.1 { Nim::new(true).decode(code) } else { self.0.decode(code) }
        }
        fn outcome_given(&self, has_move: &mut dyn FnMut() -> bool) -> Option<Outcome> {
            (!has_move()).then_some(if self.1 { Outcome::Loss } else { Outcome::Win })
        }
    }
    for (trusts_codes, complaint) in [(true, "which is not legal"), (false, "outcome_given")] {
        let violation = check::staged_moves(&Careless(Nim::new(true), trusts_codes)).unwrap_err();
        assert_eq!(violation.rule(), check::Rule::Stages);
        assert!(violation.to_string().contains(complaint), "{violation}");
    }
}

#[test]
fn learned_futility_prunes_alike_at_any_scale_of_scores_and_not_without_one() {
    let run = |scale: f64| {
        let evaluator = move |board: &Kalah| scale * f64::from(Stores::new().evaluate(board));
        let searcher = searcher_of(evaluator).settings(Settings::new().algorithm(Algorithm::Pvs));
        searcher
            .selective(LearnedFutility::new())
            .search(&mut Kalah::new(), &depth(10))
            .unwrap()
            .stats
    };
    let (small, large, blind) = (run(1.0 / 1024.0), run(1024.0), run(0.0));
    assert!(small.settled_nodes > 0 && small.reductions > 0, "{small:?}");
    assert_eq!(small, large);
    assert_eq!((blind.settled_nodes, blind.reductions), (0, 0));
}
