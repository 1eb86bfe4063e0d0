//! Rates the moves of a position that is in the table, under the position's own past.
//!
//! The table's winning line may pass a position that would now draw by repetition, or have too many
//! quiet plies. The positions of which that may be true are then solved anew, with those draws in
//! place. All others keep their entries, so the work is far less than that of making the table.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::endings::{Endings, key_in_table, rank};
use super::entry::EndgameEntry;
use super::graph::Edge;
use super::lookup::Lookup;
use crate::game::{KeyMethods, Outcome, Position, legal_moves};
use crate::rank::Span;
use crate::repetitions::Repetitions;
use crate::score::{Score, Value};
use crate::sort::sort_by;

/// The moves are rated anew whenever so many positions have been found. The last is the limit.
const STAGES: [usize; 6] = [0, 1 << 7, 1 << 10, 1 << 13, 1 << 15, 1 << 17];
/// The number of the position that stands for every draw.
const DRAWN: u32 = 0;

/// A root move, with the range of its value for the player who makes it.
pub(crate) struct RatedMove<M> {
    pub mv: M,
    range: [Value<f64>; 2],
}

impl<M> RatedMove<M> {
    /// The range on the scale of a search. It is full if that cannot hold the table's margin.
    pub fn span<S: Score>(&self) -> Span<S> {
        let [low, high] = self.range.map(|value| rank(value, 0));
        low.zip(high).map_or(Span::full(), |(low, high)| Span { low, high })
    }
}

/// A position without its type, so that all but listing its children is compiled once.
trait Parent<'a> {
    /// Shows `visit` each child until it returns `None`.
    fn for_each_child(&mut self, visit: &mut dyn FnMut(Child<'_, 'a>) -> Option<()>) -> Option<()>;
}

struct Child<'c, 'a> {
    key: u64,
    keeps_turn: bool,
    past: Option<&'c Repetitions>,
    /// Whether it is a draw, if its past has ended the game.
    is_drawn: Option<bool>,
    /// Copies it without its past.
    keep: &'c dyn Fn() -> Box<dyn Parent<'a> + 'a>,
}

/// A position, and its moves if not all legal ones are meant.
struct Typed<'a, P: Position>(P, Option<&'a [P::Move]>, KeyMethods<P>);

impl<'a, P: Position + Clone + 'a> Parent<'a> for Typed<'a, P> {
    fn for_each_child(&mut self, visit: &mut dyn FnMut(Child<'_, 'a>) -> Option<()>) -> Option<()> {
        let Self(ref mut position, moves, keys) = *self;
        for mv in &moves.map_or_else(|| legal_moves(position), <[_]>::to_vec) {
            let (mover, undo) = (position.turn(), position.make(mv));
            let past = position.repetitions();
            let visited = visit(Child {
                key: key_in_table(keys, position),
                keeps_turn: position.turn() == mover,
                past,
                is_drawn: past
                    .and_then(Repetitions::outcome)
                    .map(|_| position.outcome() == Some(Outcome::Draw)),
                keep: &|| {
                    let mut copy = position.clone();
                    copy.forget_past();
                    Box::new(Self(copy, None, keys))
                },
            });
            position.unmake(mv, undo);
            visited?;
        }
        Some(())
    }
}

/// See [`Lookup::rate_moves`].
pub(super) fn rate_moves<P: Position + Clone>(
    &Lookup { ref endings, keys, .. }: &Lookup<P>,
    root: &P,
    moves: Vec<P::Move>,
    lines: usize,
    go_on: &mut dyn FnMut() -> bool,
) -> Option<Vec<RatedMove<P::Move>>> {
    let (key, past) = (key_in_table(keys, root), root.repetitions());
    let root = Root { endings, key, past, position: &mut Typed(root.clone(), Some(&moves), keys) };
    let rated = |(place, range): (usize, [EndgameEntry; 2])| RatedMove {
        mv: moves[place].clone(),
        range: range.map(|entry| endings.value(entry)),
    };
    Some(ranges(root, moves.len(), lines, go_on)?.into_iter().map(rated).collect())
}

struct Root<'r, 'a> {
    endings: &'a Endings,
    key: u64,
    past: Option<&'a Repetitions>,
    position: &'r mut dyn Parent<'a>,
}

/// The place and the range of each of the root's `count` moves, the best first. Of equal margins the
/// quickest comes first, so the winner makes progress.
fn ranges(
    mut root: Root<'_, '_>,
    count: usize,
    lines: usize,
    go_on: &mut dyn FnMut() -> bool,
) -> Option<Vec<(usize, [EndgameEntry; 2])>> {
    let widest = [-1, 1].map(|level| EndgameEntry { level, ..EndgameEntry::DRAW });
    let mut ranges = Vec::from_iter((0..count).map(|place| (place, widest)));
    let has_quiet_rule = root.past.is_some_and(|it| it.most_quiet_plies() < u16::MAX);
    // Counting quiet plies multiplies the positions, so it is the second resort.
    for counts_quiet_plies in [false, true].into_iter().take(1 + usize::from(has_quiet_rule)) {
        let mut detours = Detours::new(&mut root, counts_quiet_plies)?;
        for size in STAGES {
            let is_in_time = detours.expand(size, go_on)? && detours.solve(go_on);
            for (place, [low, high]) in &mut ranges {
                let [new_low, new_high] = detours.range(*place);
                *low = std::cmp::max_by_key(*low, new_low, |it| it.merit());
                *high = std::cmp::min_by_key(*high, new_high, |it| it.merit());
            }
            let order = |&(place, range): &(usize, [_; 2])| {
                (Reverse(range.map(EndgameEntry::merit)), place)
            };
            sort_by(&mut ranges, |a, b| order(a).cmp(&order(b)));
            if !is_in_time || are_certain(&ranges, lines) {
                return Some(ranges);
            }
            if detours.waiting.is_empty() {
                break;
            }
        }
    }
    Some(ranges)
}

/// Whether the first `lines` of the sorted `ranges` are exact, and no other move can be better.
fn are_certain(ranges: &[(usize, [EndgameEntry; 2])], lines: usize) -> bool {
    let (first, rest) = ranges.split_at(lines.min(ranges.len()));
    let worst = first.last().map_or(i64::MAX, |(_, [low, _])| low.merit());
    first.iter().all(|(_, [low, high])| low.merit() == high.merit())
        && rest.iter().all(|(_, [_, high])| high.merit() <= worst)
}

/// The positions whose entries the past may spoil, as far as they have been found.
struct Detours<'a> {
    endings: &'a Endings,
    /// The keys, as the past has them, of the positions that would draw if they came again.
    drawing: HashSet<u64>,
    /// A position this near to the end wins without passing any drawing one.
    safe_distance: (u16, u16),
    most_quiet_plies: u16,
    /// The quiet plies that the root has left.
    quiet_plies_left: u16,
    /// Whether positions are told apart by their quiet plies.
    counts_quiet_plies: bool,
    /// Each root move, and what the table gives for it.
    root_moves: Vec<(Edge, EndgameEntry)>,
    /// The number of each position, by its key and the quiet plies that it has left.
    numbers: HashMap<(u64, u16), u32>,
    /// By number: what is sure so far. An entry in doubt starts as a draw, and rises for the winner.
    entries: Vec<EndgameEntry>,
    /// The number and the moves of each position in doubt that has been expanded.
    expanded: Vec<(u32, Vec<Edge>)>,
    /// The unexpanded positions in doubt, each with its number and the quiet plies that it has left.
    waiting: VecDeque<(u32, Box<dyn Parent<'a> + 'a>, u16)>,
    /// Whether a draw may still turn out to be a win, though no position is waiting.
    is_unsettled: bool,
    /// Whether some game is won just as the quiet plies run out. Only the rules know which counts.
    has_last_ply_win: bool,
}

impl<'a> Detours<'a> {
    fn new(root: &mut Root<'_, 'a>, counts_quiet_plies: bool) -> Option<Self> {
        let Root { endings, key, past, .. } = *root;
        let drawing: HashSet<u64> =
            past.iter().flat_map(|it| it.keys_that_end_it_later()).collect();
        let least_distance =
            past.and_then(|past| endings.table.least_distance(key, past, drawing.iter().copied()));
        let mut detours = Self {
            endings,
            drawing,
            safe_distance: least_distance.unwrap_or((u16::MAX, u16::MAX)),
            most_quiet_plies: past.map_or(u16::MAX, |it| it.most_quiet_plies()),
            quiet_plies_left: past.map_or(u16::MAX, |it| it.quiet_plies_left()),
            counts_quiet_plies,
            root_moves: Vec::new(),
            numbers: HashMap::new(),
            entries: vec![EndgameEntry::DRAW],
            expanded: Vec::new(),
            waiting: VecDeque::new(),
            is_unsettled: false,
            has_last_ply_win: false,
        };
        detours.root_moves = detours.follow(root.position, detours.quiet_plies_left)?;
        Some(detours)
    }

    /// Finds or adds the position after each move, and tells what the table gives for that move.
    fn follow(
        &mut self,
        position: &mut dyn Parent<'a>,
        left: u16,
    ) -> Option<Vec<(Edge, EndgameEntry)>> {
        let mut moves = Vec::new();
        position.for_each_child(&mut |child| {
            let is_quiet = child.past.is_none_or(|it| it.quiet_plies() > 0);
            let left = if is_quiet { left.saturating_sub(1) } else { self.most_quiet_plies };
            let (number, entry) = self.find_or_add(&child, is_quiet, left)?;
            let promised = entry.before_move(child.keeps_turn, is_quiet, self.most_quiet_plies);
            moves.push((Edge::new(number, child.keeps_turn, is_quiet), promised));
            Some(())
        })?;
        Some(moves)
    }

    /// The number of a position that has `left` quiet plies left, and its entry in the table.
    fn find_or_add(
        &mut self,
        &Child { key, past, is_drawn, keep, .. }: &Child<'_, 'a>,
        is_quiet: bool,
        left: u16,
    ) -> Option<(u32, EndgameEntry)> {
        let entry = self.endings.table.entry(key)?;
        let left = if self.counts_quiet_plies { left } else { u16::MAX };
        let is_drawn = is_drawn.unwrap_or_else(|| match past {
            Some(past) if left > 0 => self.drawing.contains(&past.key()),
            Some(_) => {
                self.has_last_ply_win |= entry.is_final();
                true
            }
            None => false,
        });
        if is_drawn || entry.level == 0 {
            return Some((DRAWN, entry));
        }
        let new = self.entries.len() as u32;
        let number = *self.numbers.entry((key, left)).or_insert(new);
        if number == new {
            let may_repeat = is_quiet && entry.distance() > self.safe_distance;
            let may_stall = self.counts_quiet_plies && entry.quiet_plies >= left;
            let is_in_doubt = !entry.is_final() && (may_repeat || may_stall);
            self.entries.push(if is_in_doubt { EndgameEntry::DRAW } else { entry });
            if is_in_doubt {
                self.waiting.push_back((number, keep(), left));
            }
        }
        Some((number, entry))
    }

    /// Expands positions until `size` have been found, and tells whether there was time for that.
    fn expand(&mut self, size: usize, go_on: &mut dyn FnMut() -> bool) -> Option<bool> {
        while self.entries.len() < size
            && let Some((number, mut position, left)) = self.waiting.pop_front()
        {
            self.is_unsettled = true;
            if !go_on() {
                return Some(false);
            }
            let edges = self.follow(&mut *position, left)?.into_iter().map(|it| it.0).collect();
            self.expanded.push((number, edges));
        }
        Some(true)
    }

    /// Gives each position the best of its moves until nothing changes, if there is time for that.
    fn solve(&mut self, go_on: &mut dyn FnMut() -> bool) -> bool {
        while self.is_unsettled && go_on() {
            self.is_unsettled = false;
            for (number, edges) in self.expanded.iter().rev() {
                let best = EndgameEntry::best_of(edges.iter().map(|&edge| self.worth(edge)));
                let known = &mut self.entries[*number as usize];
                self.is_unsettled |= std::mem::replace(known, best) != best;
            }
        }
        !self.is_unsettled
    }

    fn worth(&self, edge: Edge) -> EndgameEntry {
        let child = self.entries[edge.position()];
        child.before_move(edge.keeps_turn(), edge.is_quiet(), self.most_quiet_plies)
    }

    /// The least and the most that the root move at `place` is worth.
    fn range(&self, place: usize) -> [EndgameEntry; 2] {
        let (edge, promised) = self.root_moves[place];
        let found = self.worth(edge);
        let is_whole = self.waiting.is_empty() && !self.is_unsettled && !self.has_last_ply_win;
        let is_too_slow = !self.counts_quiet_plies && found.quiet_plies >= self.quiet_plies_left;
        let sure = if is_too_slow { EndgameEntry::DRAW } else { found };
        let hoped = if is_whole || edge.position() == DRAWN as usize { found } else { promised };
        if sure.merit() <= hoped.merit() { [sure, hoped] } else { [hoped, sure] }
    }
}
