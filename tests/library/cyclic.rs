//! Game graphs with a repetition rule, and their true values by retrograde analysis.

use std::collections::HashMap;

use plyward::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::graph::{Graph, Judge, State};
use crate::support::seen_from;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub times: u16,
    pub outcome: Outcome,
    pub quiet_plies: Option<u16>,
}

pub const THREEFOLD: Rule = Rule { times: 3, outcome: Outcome::Draw, quiet_plies: None };
pub const TWOFOLD: Rule = Rule { times: 2, ..THREEFOLD };

/// A graph under a rule. Its key is the plain number of the state.
#[derive(Clone, Debug)]
pub struct Cyclic {
    pub graph: Graph,
    pub rule: Rule,
    past: Repetitions,
    /// The states from this one on lead only to each other, so the move into them is irreversible.
    gate: usize,
    /// So many states in a row are images of each other, and share a canonical key.
    images: usize,
}

impl Cyclic {
    pub fn new(graph: Graph, rule: Rule) -> Self {
        let past = Repetitions::with_rule(0, rule.times, rule.outcome);
        let past = rule.quiet_plies.into_iter().fold(past, Repetitions::draw_after);
        let states = &graph.states;
        let is_gate =
            |&gate: &usize| states[gate..].iter().flat_map(|it| &it.next).all(|&to| to >= gate);
        let gate = (1..states.len()).find(is_gate).unwrap_or(usize::MAX);
        Self { graph, rule, past, gate, images: 1 }
    }

    /// The game with so many `images` of each state. Each move also turns the board by some of them.
    pub fn symmetric(&self, images: usize, seed: u64) -> Self {
        let image = |at: usize| {
            let (original, mut state) = (at / images, self.graph.states[at / images].clone());
            for (mv, next) in state.next.iter_mut().enumerate() {
                let turned = key_of(&(seed, original as u64, mv as u64)) % images as u64;
                *next = *next * images + (at + turned as usize) % images;
            }
            state
        };
        let states = (0..images * self.graph.states.len()).map(image).collect();
        Self { images, ..Self::new(Graph::new(states), self.rule) }
    }

    /// So few states that every past can be listed, with moves from any to any.
    pub fn tiny(seed: u64, rule: Rule) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (count, gate) = (random.random_range(3..7), random.random_range(0..6));
        let mut state = |at: usize| {
            let (turn, score) =
                (Player::after(random.random_range(0..2)), random.random_range(-3..=3));
            if at >= count {
                let outcome = Outcome::from_points(score, 0);
                return State {
                    score,
                    by_margin: random.random_bool(0.3),
                    ..State::ending(turn, outcome)
                };
            }
            let first = if at >= gate { gate } else { 0 };
            let next =
                (0..random.random_range(1..=3)).map(|_| random.random_range(first..count + 2));
            State { score, ..State::new(turn, next.collect()) }
        };
        Self::new(Graph::new((0..count + 2).map(&mut state).collect()), rule)
    }

    /// Lets every unfinished state pass to an arbitrary one.
    pub fn with_passes(self) -> Self {
        let count = self.graph.states.len();
        Self {
            graph: self.graph.changed(|at, state| state.pass = Some((5 * at + 1) % count)),
            ..self
        }
    }
}

impl Position for Cyclic {
    type Move = usize;
    type Undo = usize;

    fn turn(&self) -> Player {
        self.graph.turn()
    }
    fn outcome(&self) -> Option<Outcome> {
        self.graph.outcome().or(self.past.outcome())
    }
    fn moves(&self, out: &mut MoveList<usize>) {
        self.graph.moves(out);
    }
    fn make(&mut self, mv: &usize) -> usize {
        let before = self.graph.make(mv);
        match before < self.gate && self.graph.at >= self.gate {
            true => self.past.push_irreversible(self.key()),
            false => self.past.push(self.key()),
        }
        before
    }
    fn unmake(&mut self, mv: &usize, before: usize) {
        self.graph.unmake(mv, before);
        self.past.pop();
    }
    fn repetitions(&self) -> Option<&Repetitions> {
        Some(&self.past)
    }
    fn forget_past(&mut self) {
        self.past.forget();
    }
}

impl Keyed for Cyclic {
    fn key(&self) -> u64 {
        self.graph.key()
    }
    fn canonical_key(&self) -> u64 {
        self.key() / self.images as u64
    }
}

impl NullMove for Cyclic {
    fn null_move(&self) -> Option<usize> {
        self.graph.null_move()
    }
}

impl IndexedMoves for Cyclic {
    fn move_index(&mv: &usize) -> usize {
        mv
    }
}

/// The codes are not the moves' places, so that mixing up the two shows.
impl StagedMoves for Cyclic {
    fn encode(&self, &mv: &usize) -> Option<u16> {
        Some(9 - mv as u16)
    }
    fn decode(&self, code: u16) -> Option<usize> {
        Some(usize::from(9u16.checked_sub(code)?)).filter(|&mv| mv < self.graph.state().next.len())
    }
    fn outcome_given(&self, has_move: &mut dyn FnMut() -> bool) -> Option<Outcome> {
        if has_move() { self.past.outcome() } else { self.graph.outcome() }
    }
}

/// The graph's own judge, for whom an ending by the past is a plain win, draw or loss.
#[derive(Clone)]
pub struct Umpire(pub Judge<i32>);

impl Evaluator<Cyclic> for Umpire {
    type Score = i32;

    fn evaluate(&mut self, game: &Cyclic) -> i32 {
        self.0.evaluate(&game.graph)
    }
    fn terminal(&mut self, game: &Cyclic, outcome: Outcome) -> Value<i32> {
        self.0.terminal(&game.graph, outcome)
    }
    fn horizon(&mut self, game: &Cyclic) -> Horizon {
        self.0.horizon(&game.graph)
    }
    fn noisy_moves(&mut self, game: &Cyclic, out: &mut MoveList<usize>) {
        self.0.noisy_moves(&game.graph, out);
    }
}

/// Knows the true values of one game. It keeps its own account of the past, and shares no code with
/// `Repetitions` or the search.
pub struct Retrograde {
    start: Cyclic,
    known: HashMap<Situation, Value<i32>>,
}

/// A state, how often each state has stood, and the quiet plies.
type Situation = (usize, Vec<u16>, u16);

impl Retrograde {
    pub fn new(start: &Cyclic) -> Self {
        Self { start: start.clone(), known: HashMap::new() }
    }

    /// The value after the moves of `line`, for the player to move there.
    pub fn value(&mut self, line: &[usize]) -> Value<i32> {
        let mut times = vec![0; self.start.graph.states.len()];
        times[0] = 1;
        let situation =
            line.iter().fold((0, times, 0), |situation, &mv| self.after(&situation, mv));
        if self.start.graph.states.len() <= 8 {
            self.over_every_past(&situation)
        } else {
            self.backwards(&situation)
        }
    }

    fn at(&self, at: usize) -> Graph {
        Graph { at, ..self.start.graph.clone() }
    }

    fn after(&self, (from, times, quiet_plies): &Situation, mv: usize) -> Situation {
        let (to, gate, mut times) =
            (self.at(*from).state().next[mv], self.start.gate, times.clone());
        times[to] += 1;
        (to, times, if *from < gate && to >= gate { 0 } else { quiet_plies + 1 })
    }

    fn ending(&self, (at, times, quiet_plies): &Situation) -> Option<Value<i32>> {
        let (graph, rule) = (self.at(*at), self.start.rule);
        let repeated = (times[*at] >= rule.times).then_some(rule.outcome);
        let stalled = rule.quiet_plies.filter(|most| quiet_plies >= most).map(|_| Outcome::Draw);
        Some(Judge::new().terminal(&graph, graph.outcome().or(repeated).or(stalled)?))
    }

    /// With the past in it, no situation comes twice, so each is solved from those after it.
    fn over_every_past(&mut self, situation: &Situation) -> Value<i32> {
        if let Some(value) = self.ending(situation).or(self.known.get(situation).copied()) {
            return value;
        }
        let here = self.at(situation.0);
        let values = (0..here.state().next.len()).map(|mv| {
            let next = self.after(situation, mv);
            seen_from(&here, &self.at(next.0), 1, self.over_every_past(&next))
        });
        let best = values.max_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
        self.known.insert(situation.clone(), best);
        best
    }

    /// For a larger graph in which only repetitions draw: endless play is a draw, and so is entering
    /// a state that has stood too often.
    fn backwards(&self, situation: &Situation) -> Value<i32> {
        let (Rule { times: most, outcome, quiet_plies }, (at, times, _)) =
            (self.start.rule, situation);
        assert_eq!((outcome, quiet_plies), (Outcome::Draw, None));
        if let Some(value) = self.ending(situation) {
            return value;
        }
        let graph = self.start.graph.changed(|other, state| {
            if other != *at && times[other] + 1 >= most && state.ending.is_none() {
                *state = State::ending(state.turn, Outcome::Draw);
            }
        });
        let leaf =
            |node: &Graph| Judge::new().terminal(node, node.outcome().unwrap_or(Outcome::Draw));
        graph.values_at(graph.states.len() as u16, leaf)[*at]
    }
}
