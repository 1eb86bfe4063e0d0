//! No selective policy and no repetition rule yields a false proof, a false win or a false loss.

use plyward::select::*;
use plyward::table::WithTable;
use plyward::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::cyclic::{Cyclic, Retrograde, Rule, THREEFOLD, TWOFOLD, Umpire};
use crate::graph::{Graph, Judge, State};
use crate::support::*;

type Random = Xoshiro256PlusPlus;
type CyclicSearcher = Searcher<Cyclic, Umpire, Box<dyn MoveOrderer<Cyclic>>, WithTable>;

/// Does anything at all, by a hash of what it is shown.
struct Reckless(u64);

impl Policy<Cyclic> for Reckless {
    fn settles(&self, node: &mut PolicyNode<'_, Cyclic>) -> bool {
        key_of(&(self.0, node.position().key(), node.depth())).is_multiple_of(7)
    }
    fn forecast(&self, node: &mut PolicyNode<'_, Cyclic>) -> Option<f64> {
        let hash = key_of(&(node.depth(), self.0, node.position().key()));
        let found = node.search((hash % 4) as u16, (hash % 9) as f64 - 4.0);
        [found, found, Some(1e6), Some(-1e6), Some(f64::NAN)]
            .get((hash >> 8) as usize % 12)
            .copied()?
    }
    fn treat(
        &self,
        node: &mut PolicyNode<'_, Cyclic>,
        candidate: &NextMove<'_, usize>,
    ) -> Option<Treatment> {
        use Treatment::*;
        let all =
            [Usual, Usual, Extend, Reduce(1), Reduce(3), Reduce(u16::MAX), Skip, Skip, SkipRest];
        Some(
            all[key_of(&(self.0, node.position().key(), node.depth(), candidate.mv())) as usize
                % all.len()],
        )
    }
}

fn any_policy(random: &mut Random) -> Box<dyn Policy<Cyclic>> {
    match random.random_range(0..6) {
        0 => Box::new((General::new(), LearnedFutility::new())),
        1 => Box::new((ForcedMoves::new(), BestMoves::new(1))),
        2 => Box::new((Futility::new(0.0), ReverseFutility::new(0.0).within(9))),
        3 => Box::new((
            Extension::new(|game: &Cyclic| game.key().is_multiple_of(2)),
            Reductions::new().rate(3.0),
        )),
        _ => Box::new(Reckless(random.random())),
    }
}

/// A searcher with any algorithm, orderer and table, and what it is.
fn any_searcher(
    random: &mut Random,
    umpire: &Umpire,
    equal_depth_only: bool,
) -> (CyclicSearcher, String) {
    let algorithm = EXACT_ALGORITHMS[random.random_range(0..EXACT_ALGORITHMS.len())];
    let table = [0, 256, 1 << 14, 1 << 14][random.random_range(0..4)];
    let mut settings = Settings::new()
        .algorithm(algorithm)
        .equal_depth_only(equal_depth_only && table > 0)
        .multi_pv([1, 1, 1, 2, 9][random.random_range(0..5)]);
    if !algorithm.uses_null_windows() {
        settings = settings.fail_hard(random.random_bool(0.2));
        settings = if random.random_bool(0.2) { settings.aspiration(1.0) } else { settings };
    }
    // The yardsticks search every move in full, which would take too long here.
    let number = [0, 1, 2, 3, 3, 5, 8, 12, 14, 15][random.random_range(0..10)];
    let searcher = Searcher::new(umpire.clone()).orderer(orderer(number));
    let mut searcher = searcher.settings(settings).table(table).unwrap();
    if random.random_bool(0.3) {
        searcher = searcher.staged();
    }
    if table > 0 && random.random_bool(0.03) {
        let umpire = umpire.clone();
        searcher = searcher.threads(2, move || (umpire.clone(), orderer(3)));
    }
    let context = format!("{searcher:?}, orderer {number}");
    (searcher, context)
}

/// Plays a random game, and searches each position with one searcher, whose table so meets many
/// pasts. Returns how many results were proven.
fn proofs_in_a_game(start: &Cyclic, random: &mut Random, is_selective: bool) -> usize {
    let mut judge = Judge::new();
    // A noisy move of a tiny graph could lead round in a circle.
    judge.quiescence = start.graph.states.len() > 8 && random.random_bool(0.3);
    let equal_depth_only = random.random_bool(0.3);
    let (mut searcher, context) = any_searcher(random, &Umpire(judge), equal_depth_only);
    if is_selective {
        searcher = searcher.selective(any_policy(random));
        searcher = if random.random_bool(0.3) { searcher.null_move() } else { searcher };
    }
    if start.rule.outcome == Outcome::Draw && random.random_bool(0.4) {
        let later = lab::opening(start, random.random_range(0..4), random.random()).0;
        let analysis = retrograde::Retrograde::new().solve(start, Umpire(Judge::new()), [later]);
        // It refuses a graph in which a draw has a score.
        if let Ok(endings) = analysis {
            searcher = searcher.endings(&endings, start).unwrap();
        }
    }
    let (mut truth, mut game, mut line, mut proofs) =
        (Retrograde::new(start), start.clone(), vec![], 0);
    while game.outcome().is_none() && line.len() < 10 {
        let moves = legal_moves(&game);
        let mut limits = depth(random.random_range(1..14)).nodes(1500);
        let allowed =
            &moves[..if random.random_bool(0.2) { moves.len().div_ceil(2) } else { moves.len() }];
        if allowed != moves {
            limits = limits.root_moves(allowed);
        }
        let report = if is_selective || random.random_bool(0.7) {
            searcher.search(&mut game, &limits).unwrap()
        } else {
            searcher.solve(&mut game, &limits.clone().nodes(random.random_range(1..200))).unwrap()
        };
        let context = format!("{context}, {limits:?} after {line:?} in {start:?}: {report:?}");
        after(&game, &report.pv);
        let mut worth = |mv: usize| {
            seen_from(&game, &after(&game, &[mv]), 1, truth.value(&[&line[..], &[mv]].concat()))
        };
        let best = allowed.iter().map(|&mv| worth(mv)).max_by(|a, b| a.partial_cmp(b).unwrap());
        assert!(
            report.lower <= best && report.upper.is_none_or(|most| best <= Some(most)),
            "{context}"
        );
        match report.value {
            value if report.proven => assert_eq!(value, best, "{context}"),
            // A win is real, and takes no longer than it says. So is a loss.
            Some(Value::Win(_)) => assert!(report.value <= best, "{context}"),
            Some(Value::Loss(_)) if report.bound == Bound::Exact => {
                assert!(report.value >= best, "{context}")
            }
            _ => {}
        }
        for found in &report.lines {
            match found.value {
                value if report.proven => assert_eq!(value, worth(found.pv[0]), "{context}"),
                Value::Win(_) => assert!(found.value <= worth(found.pv[0]), "{context}"),
                _ => {}
            }
        }
        proofs += usize::from(report.proven);
        // Going back makes the repetitions.
        let back = moves.iter().copied().filter(|&mv| after(&game, &[mv]).outcome().is_none());
        let back =
            back.min_by_key(|&mv| game.graph.state().next[mv]).filter(|_| random.random_bool(0.6));
        line.push(back.unwrap_or(moves[random.random_range(0..moves.len())]));
        game.make(&line[line.len() - 1]);
    }
    proofs
}

fn any_rule(random: &mut Random) -> Rule {
    let outcome =
        [Outcome::Draw, Outcome::Draw, Outcome::Win, Outcome::Loss][random.random_range(0..4)];
    let times = random.random_range(2..=if outcome == Outcome::Draw { 4 } else { 3 });
    Rule { times, outcome, quiet_plies: random.random_bool(0.4).then(|| random.random_range(2..9)) }
}

fn proofs_hold(seeds: std::ops::Range<u64>, is_selective: bool) {
    let (games, mut proofs) = (2 * seeds.clone().count(), 0);
    for seed in seeds {
        let random = &mut Random::seed_from_u64(seed);
        let tiny = Cyclic::tiny(seed, any_rule(random));
        let large = Cyclic::new(Graph::cyclic(seed), [TWOFOLD, THREEFOLD][seed as usize % 2]);
        for start in [tiny, large] {
            proofs += proofs_in_a_game(&start.with_passes(), random, is_selective);
        }
    }
    assert!(proofs > games, "only {proofs} proofs in {games} games");
}

#[test]
fn no_repetition_rule_yields_a_false_proof() {
    proofs_hold(0..400, false);
}

#[test]
fn no_selective_policy_yields_a_false_proof_win_or_loss() {
    proofs_hold(0..400, true);
}

#[test]
#[ignore = "slow"]
fn slow_no_rule_or_policy_yields_a_false_proof() {
    proofs_hold(400..12_000, false);
    proofs_hold(400..12_000, true);
}

#[test]
fn an_exact_search_in_stages_or_with_a_past_finds_the_value_of_minimax() {
    for seed in 0..600 {
        let random = &mut Random::seed_from_u64(seed);
        // Under these rules the whole past is in the table's key.
        let rule = [TWOFOLD, Rule { outcome: Outcome::Win, ..THREEFOLD }][seed as usize % 2];
        let (mut game, mut umpire) = (Cyclic::new(Graph::cyclic(seed), rule), Umpire(Judge::new()));
        let (mut searcher, context) = any_searcher(random, &umpire, true);
        for plies in [3, 6, 5] {
            let report = searcher.search(&mut game, &depth(plies)).unwrap();
            let expected = check::minimax(&mut game, &mut umpire, plies, u64::MAX);
            assert_eq!(report.value, expected, "{context}, seed {seed}");
            assert_eq!(
                Some(replay(&game, &mut umpire, &report.pv)),
                expected,
                "{context}, seed {seed}"
            );
            report.best_move.iter().for_each(|mv| _ = game.make(mv));
        }
    }
}

#[test]
fn a_draw_by_returning_to_the_path_is_not_believed_on_another_path() {
    use Player::*;
    // The first player wins from state 1 by going to 3. State 2 can only go back to 1, which is a
    // draw below state 1, and yet a win when it is reached first.
    let states = vec![
        State::new(First, vec![4, 2]),
        State::new(First, vec![2, 3]),
        State::new(Second, vec![1]),
        State::ending(Second, Outcome::Loss),
        State::new(Second, vec![1, 5]),
        State::ending(First, Outcome::Loss),
    ];
    let graph = Graph::new(states).changed(|at, state| state.next.extend((at == 2).then_some(1)));
    for (algorithm, rule) in
        EXACT_ALGORITHMS.into_iter().flat_map(|it| [(it, TWOFOLD), (it, THREEFOLD)])
    {
        let searcher = Searcher::new(Umpire(Judge::new())).orderer(orderer(0));
        let mut searcher =
            searcher.settings(textbook().algorithm(algorithm)).table(1 << 14).unwrap();
        let report = searcher.solve(&mut Cyclic::new(graph.clone(), rule), &Limits::new()).unwrap();
        assert_eq!(
            (report.value, report.proven),
            (Some(Value::Win(3)), true),
            "{algorithm}, {rule:?}"
        );
    }
}

#[test]
fn check_accepts_the_plain_key_of_a_game_with_a_past() {
    for seed in 0..40 {
        let game = Cyclic::tiny(seed, any_rule(&mut Random::seed_from_u64(seed)));
        let check = check::Check::new().games(20);
        // The scores are random, so their sign means nothing.
        let verdict = check.keyed_game(&game, Umpire(Judge::new()));
        assert!(
            verdict.as_ref().err().is_none_or(|it| it.rule() == check::Rule::Sign),
            "seed {seed}: {verdict:?}"
        );
        check.staged_moves(&game).unwrap();
    }
}
