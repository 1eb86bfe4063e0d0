//! A search that deepens proves a small game with cycles, as one pass to the end does.

use plyward::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::cyclic::{Cyclic, Retrograde, THREEFOLD, TWOFOLD, Umpire};
use crate::graph::Judge;
use crate::support::*;

/// Two stones each on five points. A stone slides to the empty point, and who cannot move has lost.
#[derive(Clone)]
struct PongHauKi {
    points: [Option<Player>; 5],
    turn: Player,
    past: Repetitions,
}

/// The corners from the upper left round to the upper right, which are not joined, and the centre.
const LINES: [(usize, usize); 7] = [(0, 1), (1, 2), (2, 3), (0, 4), (1, 4), (2, 4), (3, 4)];

impl PongHauKi {
    /// Each way to place the stones, with the first player to move.
    fn all() -> impl Iterator<Item = Self> {
        let kinds = [None, Some(Player::First), Some(Player::Second)];
        let boards = (0..243).map(move |number| [1, 3, 9, 27, 81].map(|it| kinds[number / it % 3]));
        let is_legal = move |points: &[_; 5]| {
            kinds.map(|kind| points.iter().filter(|&&it| it == kind).count()) == [1, 2, 2]
        };
        boards.filter(is_legal).map(|points| {
            let turn = Player::First;
            Self { points, turn, past: Repetitions::new(key_of(&(points, turn))) }
        })
    }

    fn slides(&self) -> impl Iterator<Item = (usize, usize)> {
        let both_ways = LINES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        both_ways
            .filter(|&(from, to)| self.points[from] == Some(self.turn) && self.points[to].is_none())
    }
}

impl Position for PongHauKi {
    type Move = (usize, usize);
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        if self.slides().next().is_none() { Some(Outcome::Loss) } else { self.past.outcome() }
    }
    fn moves(&self, out: &mut MoveList<Self::Move>) {
        out.extend(self.slides());
    }
    fn make(&mut self, &(from, to): &Self::Move) {
        self.points.swap(from, to);
        self.turn = self.turn.other();
        self.past.push(self.key());
    }
    fn unmake(&mut self, &(from, to): &Self::Move, (): ()) {
        self.points.swap(from, to);
        self.turn = self.turn.other();
        self.past.pop();
    }
    fn repetitions(&self) -> Option<&Repetitions> {
        Some(&self.past)
    }
}

impl Keyed for PongHauKi {
    fn key(&self) -> u64 {
        key_of(&(self.points, self.turn))
    }
    fn canonical_key(&self) -> u64 {
        self.key().min(key_of(&([3, 2, 1, 0, 4].map(|point| self.points[point]), self.turn)))
    }
}

#[test]
fn pong_hau_ki_is_proven_from_every_position() {
    let mut draws = 0;
    for mut game in PongHauKi::all() {
        let searcher = || searcher_of(|_: &PongHauKi| 1).ordered(order::TableMove::new());
        let truth = searcher()
            .settings(textbook())
            .table(1 << 16)
            .unwrap()
            .solve(&mut game, &Limits::new())
            .unwrap();
        let report = searcher().table(1 << 16).unwrap().solve(&mut game, &Limits::new()).unwrap();
        assert_eq!((report.value, report.proven), (truth.value, true), "{:?}", game.points);
        assert!(report.depth <= 57 && report.stats.nodes < 2000, "{report:?}");
        draws += usize::from(report.value == Some(Value::Score(0)));
    }
    assert_eq!(draws, 24);
}

/// Searches some positions of each game in turn with one table, in any way that can prove them.
fn cyclic_games_are_proven(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let rule = [TWOFOLD, THREEFOLD][random.random_range(0..2)];
        let start = Cyclic::tiny(seed, rule).symmetric(random.random_range(1..=3), seed);
        let settings = Settings::new()
            .algorithm(EXACT_ALGORITHMS[random.random_range(0..EXACT_ALGORITHMS.len())])
            .depth_step(random.random_range(1..=2))
            .multi_pv([1, 1, 9][random.random_range(0..3)]);
        let mut searcher = searcher_of(Umpire(Judge::new()))
            .ordered(orderer([0, 3, 12, 14][random.random_range(0..4)]))
            .settings(settings)
            .table(1 << 14)
            .unwrap();
        if random.random_bool(0.03) {
            searcher = searcher.threads(2, || boxed(Umpire(Judge::new()), orderer(3)));
        }
        let (mut truth, mut game, mut line) = (Retrograde::new(&start), start.clone(), vec![]);
        while game.outcome().is_none() && line.len() < 3 {
            // No line is this long, as it would pass a state too often.
            let limits = depth(100);
            let report = match random.random_bool(0.5) {
                true => searcher.solve(&mut game, &limits),
                false => searcher.search(&mut game, &limits),
            };
            let Report { value, proven, .. } = report.unwrap();
            let context = format!("seed {seed}, after {line:?}: {searcher:?}");
            assert_eq!((value, proven), (Some(truth.value(&line)), true), "{context}");
            line.push(random.random_range(0..legal_moves(&game).len()));
            game.make(&line[line.len() - 1]);
        }
    }
}

#[test]
fn a_small_cyclic_game_with_symmetries_is_proven_at_its_true_value() {
    cyclic_games_are_proven(0..1500);
}

#[test]
#[ignore = "slow"]
fn slow_every_small_cyclic_game_is_proven() {
    cyclic_games_are_proven(1500..60_000);
}

#[test]
fn a_table_that_answers_whole_iterations_from_an_earlier_search_is_kept() {
    use plyward::games::checkers::{Checkers, Material};
    let mut searcher = searcher_of(Material::new()).table(1 << 20).unwrap();
    let [first, second] =
        [(); 2].map(|()| searcher.search(&mut Checkers::new(), &depth(7)).unwrap().stats.nodes);
    assert!(second * 10 < first, "{first}, {second}");
}
