//! Seeded random games with dice, and their values in exact fractions.

use std::cmp::Ordering;

use plyward::{
    Bounds, Evaluator, Horizon, IndexedMoves, Keyed, MoveList, Outcome, Player, Position, Value,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The first player's loss and win. They are lopsided, so that a wrong sign shows.
pub const LOSS: i32 = -6;
pub const WIN: i32 = 9;

/// A numerator, and a denominator above zero.
#[derive(Clone, Copy, Debug)]
pub struct Fraction(pub i128, pub i128);

impl Fraction {
    fn compare(&self, other: &Self) -> Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }

    fn plus(self, other: Self) -> Self {
        let (top, bottom) = (self.0 * other.1 + other.0 * self.1, self.1 * other.1);
        let (mut divisor, mut rest) = (bottom, top.abs());
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self(top / divisor, bottom / divisor)
    }

    #[track_caller]
    pub fn assert_is(self, value: Option<Value<f64>>, context: &str) {
        let Some(Value::Score(score)) = value else { panic!("{value:?}: {context}") };
        assert!(
            (score - self.0 as f64 / self.1 as f64).abs() < 1e-12,
            "{score} for {self:?}: {context}"
        );
    }
}

/// All its numbers are the first player's.
#[derive(Debug)]
pub struct Node {
    pub turn: Player,
    pub is_chance: bool,
    /// Each child with its weight, which counts at a chance node.
    pub children: Vec<(usize, u32)>,
    /// At a leaf, `LOSS` and `WIN` stand for a game that is lost or won.
    pub score: i32,
    /// What the evaluator clamps the value to, truly or not.
    bounds: Option<(i32, i32)>,
    horizon: Horizon,
}

/// Nodes that each lead to later ones, by many paths and of many lengths. It has extra turns, rolls
/// in a row, outcomes that cannot happen, and few different scores, so ties are common.
pub fn graph(seed: u64, uses_hooks: bool) -> Vec<Node> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (count, stride) = (random.random_range(8..36), random.random_range(1..6));
    let node = |index: usize| {
        let is_leaf = index + 4 >= count || (index > 0 && random.random_ratio(1, 6));
        let width = if is_leaf { 0 } else { random.random_range(1..=4) };
        let child = |place: usize| {
            let later = (index + random.random_range(1..10)).min(count - random.random_range(1..5));
            (later, random.random_range(u32::from(place == 0)..5))
        };
        let children = (0..width).map(child).collect();
        let mut score = || LOSS + random.random_range(0..=(WIN - LOSS)) / stride * stride;
        let (score, a, b) = (score(), score(), score());
        let horizons = [Horizon::Quiet, Horizon::Quiet, Horizon::StandPat, Horizon::MustMove];
        Node {
            turn: Player::after(random.random_range(0..2)),
            is_chance: !is_leaf && random.random_ratio(2, 5),
            children,
            score,
            bounds: (uses_hooks && random.random_ratio(1, 5)).then_some((a.min(b), a.max(b))),
            horizon: horizons[random.random_range(0..if uses_hooks { 4 } else { 1 })],
        }
    };
    (0..count).map(node).collect()
}

/// Expectiminimax, as the textbook has it: MAX is the first player. Noisy moves are the first two.
pub fn reference(nodes: &[Node], index: usize, depth: u16) -> Fraction {
    clamped(nodes, index, depth, false)
}

/// At the root of a search, bounds never favour the player who chooses: the value is a move's.
fn clamped(nodes: &[Node], index: usize, depth: u16, is_root: bool) -> Fraction {
    let Node { turn, is_chance, children, score, bounds, horizon } = &nodes[index];
    let own = Fraction((*score).into(), 1);
    let below = |&(child, _): &(usize, u32)| reference(nodes, child, depth.saturating_sub(1));
    let best = |values: Vec<Fraction>| match turn {
        Player::First => values.into_iter().max_by(Fraction::compare).unwrap(),
        Player::Second => values.into_iter().min_by(Fraction::compare).unwrap(),
    };
    let value = if children.is_empty() {
        return own;
    } else if depth == 0 && (*is_chance || *horizon == Horizon::Quiet) {
        own
    } else if depth == 0 {
        let standing = (*horizon == Horizon::StandPat).then_some(own);
        best(children.iter().take(2).map(below).chain(standing).collect())
    } else if *is_chance {
        let total: i128 = children.iter().map(|child| i128::from(child.1)).sum();
        let term = |child: &(usize, u32)| {
            let Fraction(top, bottom) = below(child);
            Fraction(top * i128::from(child.1), bottom * total)
        };
        children.iter().map(term).fold(Fraction(0, 1), Fraction::plus)
    } else {
        best(children.iter().map(below).collect())
    };
    let (low, high) = match (bounds.unwrap_or((LOSS, WIN)), turn) {
        (ends, _) if !is_root || *is_chance => ends,
        ((_, high), Player::First) => (LOSS, high),
        ((low, _), Player::Second) => (low, WIN),
    };
    let mut three = [Fraction(low.into(), 1), value, Fraction(high.into(), 1)];
    three.sort_by(Fraction::compare);
    three[1]
}

/// A move is a child's place.
#[derive(Clone, Copy, Debug)]
pub struct Dice<'a> {
    pub nodes: &'a [Node],
    pub index: usize,
}

impl<'a> Dice<'a> {
    pub fn node(&self) -> &'a Node {
        &self.nodes[self.index]
    }

    fn sign(&self) -> i32 {
        if self.turn() == Player::First { 1 } else { -1 }
    }

    /// The reference's value of a node, for the player to move here.
    pub fn value_of(&self, index: usize, depth: u16) -> Fraction {
        let Fraction(top, bottom) = clamped(self.nodes, index, depth, index == self.index);
        Fraction(top * i128::from(self.sign()), bottom)
    }
}

impl Position for Dice<'_> {
    type Move = usize;
    type Undo = usize;

    fn turn(&self) -> Player {
        self.node().turn
    }

    fn outcome(&self) -> Option<Outcome> {
        self.node()
            .children
            .is_empty()
            .then(|| Outcome::from_points(self.node().score * self.sign(), 0))
    }

    fn moves(&self, out: &mut MoveList<usize>) {
        out.extend(0..self.node().children.len());
    }

    fn make(&mut self, &place: &usize) -> usize {
        let child = self.node().children[place].0;
        std::mem::replace(&mut self.index, child)
    }

    fn unmake(&mut self, _: &usize, parent: usize) {
        self.index = parent;
    }

    fn is_chance(&self) -> bool {
        self.node().is_chance
    }

    fn probability(&self, &place: &usize) -> f64 {
        let total: u32 = self.node().children.iter().map(|child| child.1).sum();
        f64::from(self.node().children[place].1) / f64::from(total)
    }
}

impl Keyed for Dice<'_> {
    fn key(&self) -> u64 {
        self.index as u64
    }
}

impl IndexedMoves for Dice<'_> {
    fn move_index(&place: &usize) -> usize {
        place
    }
}

/// It counts the scores that it gives, and follows the position by `push` and `pop` alone.
#[derive(Default)]
pub struct Scores {
    pub calls: u64,
    path: Vec<usize>,
}

impl Evaluator<Dice<'_>> for Scores {
    type Score = i32;

    fn evaluate(&mut self, dice: &Dice<'_>) -> i32 {
        assert_eq!(self.path.last(), Some(&dice.index));
        self.calls += 1;
        dice.node().score * dice.sign()
    }

    fn terminal(&mut self, dice: &Dice<'_>, outcome: Outcome) -> Value<i32> {
        match (self.evaluate(dice), dice.node().score, outcome) {
            (_, LOSS | WIN, Outcome::Win) => Value::Win(0),
            (_, LOSS | WIN, _) => Value::Loss(0),
            (score, ..) => Value::Score(score),
        }
    }

    fn bounds(&mut self, dice: &Dice<'_>) -> Bounds<i32> {
        let Some((low, high)) = dice.node().bounds else { return Bounds::unknown() };
        let (a, b) = (low * dice.sign(), high * dice.sign());
        Bounds::between(Value::Score(a.min(b)), Value::Score(a.max(b)))
    }

    fn horizon(&mut self, dice: &Dice<'_>) -> Horizon {
        dice.node().horizon
    }

    fn noisy_moves(&mut self, dice: &Dice<'_>, out: &mut MoveList<usize>) {
        out.extend(0..dice.node().children.len().min(2));
    }

    fn set_root(&mut self, dice: &Dice<'_>) {
        self.path = vec![dice.index];
    }

    fn push(&mut self, dice: &Dice<'_>, &place: &usize) {
        self.path.push(dice.node().children[place].0);
    }

    fn pop(&mut self, _: &Dice<'_>, _: &usize) {
        self.path.pop();
    }
}
