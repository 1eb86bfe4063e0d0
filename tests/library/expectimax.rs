//! Expectiminimax, Star1 and Star2, against a reference in exact fractions.

use std::collections::BTreeSet;
use std::time::Duration;

use plyward::check::{self, Check, Rule};
use plyward::order::{
    Auto, History, Perfect, PvFirst, Random, Static, TableCutoff, TableMove, Worst,
};
use plyward::play::Play;
use plyward::{
    Bound, ChancePruning, Error, Expectimax, GameClock, Keyed, Limits, MoveList, MoveOrderer,
    Outcome, Player, Position, Searcher, Stop, StopHandle, Value, key_of,
};

use crate::dice::{Dice, LOSS, Scores, WIN, graph};

pub const PRUNINGS: [ChancePruning; 3] =
    [ChancePruning::None, ChancePruning::Star1, ChancePruning::Star2];
/// Deeper than any of the graphs.
const END: u16 = 40;

type Orderer<'a> = Box<dyn MoveOrderer<Dice<'a>> + 'a>;

fn engine<'a>(pruning: ChancePruning, orderer: u64) -> Expectimax<Dice<'a>, Scores, Orderer<'a>> {
    let orderer: Orderer<'a> = match orderer % 7 {
        0 => Box::new(TableMove::new()),
        1 => Box::new(Random::new(orderer)),
        2 => Box::new((TableCutoff::new(), PvFirst::new(), History::new())),
        3 => Box::new(Static::new()),
        4 => Box::new(Auto::indexed()),
        5 => Box::new(Perfect::new()),
        _ => Box::new(Worst::new()),
    };
    Expectimax::new(Scores::default(), LOSS..=WIN).orderer(orderer).pruning(pruning)
}

fn agree_with_the_reference(seeds: impl Iterator<Item = u64>) {
    let (mut evaluations, mut re_searches) = ([0; 3], 0);
    for seed in seeds {
        let nodes = graph(seed, seed % 3 == 0);
        let (mut root, depth) = (Dice { nodes: &nodes, index: 0 }, 1 + (seed / 3 % 8) as u16);
        let (expected, at_the_end) = (root.value_of(0, depth), root.value_of(0, END));
        let mut first = None;
        for (way, pruning) in (0..6).flat_map(|way| PRUNINGS.map(|pruning| (way, pruning))) {
            let (bytes, deepening) = ([0, 128, 1 << 12][way % 3], way >= 3);
            let engine = engine(pruning, seed + way as u64).deepening(deepening);
            let mut engine = engine.table(bytes).unwrap().equal_depth_only(bytes > 0);
            let report = engine.search(&mut root, &Limits::new().depth(depth)).unwrap();
            let context = format!("seed {seed}, {pruning}, way {way}");
            expected.assert_is(report.value, &context);
            assert_eq!(
                *first.get_or_insert(report.value),
                report.value,
                "to the last bit: {context}"
            );
            assert_eq!(
                (root.index, report.best_move.is_none()),
                (0, root.is_chance()),
                "{context}"
            );
            if report.proven {
                at_the_end.assert_is(report.value, &context);
            }
            if way == 0 {
                evaluations[pruning as usize] += report.stats.evaluations;
            }
            re_searches += report.stats.re_searches;
            if seed % 3 != 0 {
                // Each step of the line but a roll keeps the value.
                let mut position = root;
                for (left, mv) in (1..=report.depth).rev().zip(&report.pv) {
                    let (before, is_chance) =
                        (root.value_of(position.index, left), position.is_chance());
                    position.make(mv);
                    let after = root.value_of(position.index, left - 1);
                    assert!(is_chance || before.0 * after.1 == after.0 * before.1, "{context}");
                }
                assert!(
                    bytes > 0
                        || position.outcome().is_some()
                        || report.pv.len() == usize::from(report.depth),
                    "{context}"
                );
                let counted = report.stats.evaluations + report.stats.ordering_evaluations;
                assert!(
                    report.stats.used_oracle || engine.evaluator_mut().calls == counted,
                    "{context}"
                );
            }
        }
    }
    assert!(evaluations[1] < evaluations[0] && evaluations[2] < evaluations[0], "{evaluations:?}");
    assert!(re_searches > 0, "rounding never had a say");
}

#[test]
fn all_three_algorithms_find_the_exact_value_to_the_same_bit() {
    // The last game has a node whose exact value lies below its window, and is on the line.
    agree_with_the_reference((0..600).chain([5011]));
}

#[test]
#[ignore = "slow"]
fn slow_all_three_algorithms_agree_on_many_more_games() {
    agree_with_the_reference(600..40_000);
}

#[test]
fn a_search_without_limits_proves_the_true_value_whatever_the_table_holds() {
    for seed in 0..300 {
        let nodes = graph(seed, seed % 3 == 0);
        let engine = engine(PRUNINGS[(seed / 3 % 3) as usize], seed).deepening(seed % 2 == 0);
        let mut engine = engine.table(1 << 12).unwrap();
        for index in [5, 0, 2, 0] {
            let mut root = Dice { nodes: &nodes, index };
            let shallow = engine.search(&mut root, &Limits::new().depth(2)).unwrap();
            let report = engine.search(&mut root, &Limits::new()).unwrap();
            assert!(report.proven && report.depth < END, "seed {seed}");
            for report in [shallow, report].iter().filter(|report| report.proven) {
                root.value_of(index, END).assert_is(report.value, &format!("seed {seed}"));
            }
        }
    }
}

#[test]
fn multi_pv_and_root_moves_give_each_move_its_value() {
    for seed in 0..200 {
        let nodes = graph(seed, false);
        let (mut root, limits) = (Dice { nodes: &nodes, index: 0 }, Limits::new().depth(4));
        let mut engine = engine(PRUNINGS[(seed % 3) as usize], seed).multi_pv(usize::MAX);
        let all = engine.search(&mut root, &limits).unwrap().lines;
        if root.is_chance() {
            let refused = engine.search(&mut root, &limits.root_moves([0])).unwrap_err();
            assert!(all.is_empty() && refused.to_string().contains("the root is a roll"));
            continue;
        }
        assert!(
            all.len() == nodes[0].children.len() && all.is_sorted_by(|a, b| a.value >= b.value)
        );
        engine = engine.multi_pv(2);
        let two = engine.search(&mut root, &limits).unwrap().lines;
        assert!(two.iter().map(|line| line.value).eq(all.iter().take(2).map(|line| line.value)));
        for line in all {
            root.value_of(nodes[0].children[line.pv[0]].0, 3).assert_is(Some(line.value), "");
            let alone = engine.search(&mut root, &limits.clone().root_moves([line.pv[0]])).unwrap();
            assert_eq!((alone.best_move, alone.value), (Some(line.pv[0]), Some(line.value)));
        }
    }
}

#[test]
fn a_search_that_is_cut_short_keeps_its_limit_and_claims_no_more_than_it_knows() {
    let mut lower_bounds = 0;
    for (seed, limit) in (0..150).flat_map(|seed| [0, 1, 7, 25, 60].map(|limit| (seed, limit))) {
        let nodes = graph(seed, false);
        let mut root = Dice { nodes: &nodes, index: 0 };
        let mut engine = engine(ChancePruning::Star2, seed).deepening(seed % 2 == 0);
        let report = engine.search(&mut root, &Limits::new().depth(6).nodes(limit)).unwrap();
        assert!(report.stats.nodes <= limit && root.index == 0);
        assert_eq!(report.best_move.is_none(), root.is_chance());
        if let Some(mv) = report.best_move.filter(|_| report.value.is_some()) {
            root.value_of(nodes[0].children[mv].0, report.depth - 1).assert_is(report.value, "");
            lower_bounds += u32::from(report.bound == Bound::Lower);
        }
    }
    assert!(lower_bounds > 0);
}

/// Pig: roll to add to the turn's points, and hold to bank them. A 1 loses them, and the turn.
#[derive(Clone, Copy, Debug, Default, Hash)]
struct Pig {
    banked: [u8; 2],
    points: u8,
    turn: Player,
    is_rolling: bool,
    /// In percent: what the six faces add up to, if not the default's.
    odds: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Act {
    Roll,
    Hold,
    Die(u8),
}

const GOAL: u8 = 20;

impl Position for Pig {
    type Move = Act;
    type Undo = Self;

    fn turn(&self) -> Player {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.banked[self.turn.other().index()] >= GOAL).then_some(Outcome::Loss)
    }

    fn moves(&self, out: &mut MoveList<Act>) {
        match self.is_rolling {
            true => out.extend((1..=6).map(Act::Die)),
            false if self.points >= GOAL => out.push(Act::Hold),
            false => out.extend([Act::Roll, Act::Hold]),
        }
    }

    fn make(&mut self, &act: &Act) -> Self {
        let before = *self;
        self.is_rolling = act == Act::Roll;
        match act {
            Act::Roll => {}
            Act::Die(points @ 2..) => self.points += points,
            Act::Die(_) | Act::Hold => {
                self.banked[self.turn.index()] += if act == Act::Hold { self.points } else { 0 };
                (self.points, self.turn) = (0, self.turn.other());
            }
        }
        before
    }

    fn unmake(&mut self, _: &Act, before: Self) {
        *self = before;
    }

    fn is_chance(&self) -> bool {
        self.is_rolling
    }

    fn probability(&self, _: &Act) -> f64 {
        f64::from(self.odds.filter(|_| self.points > 0).unwrap_or(100)) / 600.0
    }
}

impl Keyed for Pig {
    fn key(&self) -> u64 {
        key_of(self)
    }
}

fn lead(pig: &Pig) -> i32 {
    i32::from(pig.banked[pig.turn.index()] + pig.points)
        - i32::from(pig.banked[pig.turn.other().index()])
}

fn pig_engine(most: i32) -> Expectimax<Pig, fn(&Pig) -> i32> {
    Expectimax::new(lead, -most..=most)
}

#[test]
fn a_sure_win_is_proven_at_once_even_after_a_deep_search() {
    let mut engine = pig_engine(50).table(1 << 16).unwrap();
    engine
        .search(&mut Pig { banked: [12, 15], ..Pig::default() }, &Limits::new().depth(12))
        .unwrap();
    let report = engine
        .search(&mut Pig { banked: [12, 15], points: 8, ..Pig::default() }, &Limits::new())
        .unwrap();
    assert_eq!((report.best_move, report.value), (Some(Act::Hold), Some(Value::Score(50.0))));
    assert_eq!((report.stop, report.depth), (Stop::Proven, 1));
}

#[test]
fn an_endless_game_is_stopped_by_a_handle_a_time_and_a_clock() {
    let (handle, short) = (StopHandle::new(), Duration::from_millis(5));
    handle.stop();
    for (limits, points, stop) in [
        (Limits::new().stop_on(&handle), 0, Stop::Requested),
        (Limits::new().time(short), 0, Stop::Time),
        (Limits::new().game_clock(GameClock::new(short * 200)), 0, Stop::Time),
        (
            Limits::new().game_clock(GameClock::new(Duration::MAX)).root_moves([Act::Roll]),
            2,
            Stop::Forced,
        ),
    ] {
        let report = pig_engine(50).search(&mut Pig { points, ..Pig::default() }, &limits).unwrap();
        assert!(report.stop == stop && report.best_move.is_some() && !report.proven, "{report:?}");
    }
}

impl std::fmt::Display for Pig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} and {}", self.banked, self.points)
    }
}

#[test]
fn play_rolls_for_both_sides_by_its_seed_and_undo_brings_no_new_luck() {
    let play = |start: Pig, seed: u64, typed: &str| {
        let (play, mut screen) = (Play::new(Limits::new().depth(4)).seed(seed), Vec::new());
        let result = play.run(start, &mut pig_engine(50), typed.as_bytes(), &mut screen);
        result.map(|outcome| (outcome, String::from_utf8(screen).unwrap()))
    };
    let rolls = |seed: u64, typed: &str| -> Vec<String> {
        let screen = play(Pig::default(), seed, typed).unwrap().1;
        screen.split("You roll ").skip(1).map(|rest| rest[..6].into()).collect()
    };
    let firsts: BTreeSet<_> = (0..40).map(|seed| rolls(seed, "roll\n")).collect();
    assert_eq!(firsts.len(), 6);
    // After a 1 the engine might win before the person could undo.
    for seed in (0..8).filter(|&seed| rolls(seed, "roll\n") != ["Die(1)"]) {
        let twice = rolls(seed, "roll\nundo\nroll\n");
        assert!(twice.len() == 2 && twice[0] == twice[1]);
    }
    let (outcome, screen) = play(Pig::default(), 1, &"hold\n".repeat(50)).unwrap();
    assert!(outcome == Some(Outcome::Loss) && screen.contains("The engine rolls Die("));
    let loaded = play(Pig { points: 2, odds: Some(50), ..Pig::default() }, 1, "roll\n");
    assert!(loaded.unwrap_err().to_string().ends_with("0.5 for the roll after the moves Roll"));
}

#[test]
fn faults_are_named_with_their_place() {
    let limits = Limits::new().depth(4);
    let message = |result: Result<_, Error>| result.map(drop).unwrap_err().to_string();
    assert_eq!(
        message(
            pig_engine(50)
                .deepening(false)
                .search(&mut Pig { odds: Some(90), ..Pig::default() }, &limits)
        ),
        "probabilities must add up to 1, but add up to 0.9 for the roll after the moves Roll Die(2) Roll"
    );
    assert_eq!(
        message(pig_engine(4).search(&mut Pig::default(), &limits)),
        "every score must lie within the utilities -4..=4, but the evaluator returned 5 after the moves Roll Die(5)"
    );
    assert!(message(pig_engine(-1).search(&mut Pig::default(), &limits)).ends_with("not 1..=-1"));
    for (is_rolling, place) in [(false, "after the moves Roll"), (true, "at the root")] {
        let refused = Searcher::new(lead)
            .search(&mut Pig { is_rolling, ..Pig::default() }, &limits)
            .unwrap_err();
        assert!(
            refused.to_string().contains(&format!("chance node {place}: use `Expectimax`")),
            "{refused}"
        );
    }
    assert_eq!(check::minimax(&mut Pig::default(), &mut lead, 2, 1000), None);
}

#[test]
fn the_check_knows_rolls() {
    let (check, start) = (Check::new().games(10), Pig::default());
    check.keyed_game(&start, lead).unwrap();
    check.expectimax(&start, pig_engine(50).table(1 << 12).unwrap()).unwrap();
    assert_eq!(check.expectimax(&start, pig_engine(15)).unwrap_err().rule(), Rule::Utilities);
    let loaded = check.game(&Pig { odds: Some(110), ..start }, lead).unwrap_err();
    assert!(loaded.rule() == Rule::Probabilities && loaded.to_string().contains("add up to 1.1"));
    assert_eq!(check::perft(&mut Pig::default(), 2), 6 + 2);

    // Bounds and noisy moves are part of the value, and an evaluator that drops good moves is caught.
    for seed in 0..20 {
        let nodes = graph(seed, true);
        let result =
            check.expectimax(&Dice { nodes: &nodes, index: 0 }, engine(ChancePruning::Star2, 0));
        assert!(result.is_ok(), "seed {seed}: {result:?}");
    }
    struct NeverHolds;
    impl plyward::Evaluator<Pig> for NeverHolds {
        type Score = i32;
        fn evaluate(&mut self, pig: &Pig) -> i32 {
            lead(pig)
        }
        fn relevant_moves(&mut self, pig: &Pig, out: &mut MoveList<Act>) {
            pig.moves(out);
            out.truncate(1);
        }
    }
    let wrong = check.expectimax(&start, Expectimax::new(NeverHolds, -50..=50)).unwrap_err();
    assert_eq!(wrong.rule(), Rule::Minimax);
}
