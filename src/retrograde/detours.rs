//! Rates the moves of a position that is in the table, under the position's own past.
//!
//! The table's winning line may pass a position that would now draw by repetition, or have too many
//! quiet plies. The positions of which that may be true are then solved anew, with those draws in
//! place. All others keep their entries, so the work is far less than that of making the table.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::endings::{key_in_table, rank};
use super::entry::EndgameEntry;
use super::graph::Edge;
use super::lookup::Lookup;
use crate::game::{Outcome, Position, legal_moves};
use crate::rank::Span;
use crate::score::{Score, Value};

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

/// See [`Lookup::rate_moves`]. Of equal margins the quickest comes first, so the winner makes progress.
pub(super) fn rate_moves<P: Position + Clone>(
    lookup: &Lookup<P>,
    root: &P,
    moves: Vec<P::Move>,
    lines: usize,
    go_on: &mut dyn FnMut() -> bool,
) -> Option<Vec<RatedMove<P::Move>>> {
    let widest = [-1, 1].map(|level| EndgameEntry { level, ..EndgameEntry::DRAW });
    let mut ranges: Vec<(usize, [EndgameEntry; 2])> =
        (0..moves.len()).map(|it| (it, widest)).collect();
    let has_quiet_rule = root.repetitions().is_some_and(|it| it.most_quiet_plies() < u16::MAX);
    // Counting quiet plies multiplies the positions, so it is the second resort.
    'rating: for counts_quiet_plies in
        [false, true].into_iter().take(1 + usize::from(has_quiet_rule))
    {
        let mut detours = Detours::new(lookup, root, &moves, counts_quiet_plies)?;
        for size in STAGES {
            let is_in_time = detours.expand(size, go_on)? && detours.solve(go_on);
            for (place, [low, high]) in &mut ranges {
                let [new_low, new_high] = detours.range(*place);
                *low = std::cmp::max_by_key(*low, new_low, |it| it.merit());
                *high = std::cmp::min_by_key(*high, new_high, |it| it.merit());
            }
            ranges.sort_by_key(|(place, range)| (Reverse(range.map(EndgameEntry::merit)), *place));
            if !is_in_time || are_certain(&ranges, lines) {
                break 'rating;
            }
            if detours.waiting.is_empty() {
                break;
            }
        }
    }
    let rated = |(place, range): (usize, [EndgameEntry; 2])| RatedMove {
        mv: moves[place].clone(),
        range: range.map(|entry| lookup.endings.value(entry)),
    };
    Some(ranges.into_iter().map(rated).collect())
}

/// Whether the first `lines` of the sorted `ranges` are exact, and no other move can be better.
fn are_certain(ranges: &[(usize, [EndgameEntry; 2])], lines: usize) -> bool {
    let (first, rest) = ranges.split_at(lines.min(ranges.len()));
    let worst = first.last().map_or(i64::MAX, |(_, [low, _])| low.merit());
    first.iter().all(|(_, [low, high])| low.merit() == high.merit())
        && rest.iter().all(|(_, [_, high])| high.merit() <= worst)
}

/// The positions whose entries the past may spoil, as far as they have been found.
struct Detours<'a, P: Position> {
    lookup: &'a Lookup<P>,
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
    waiting: VecDeque<(u32, P, u16)>,
    /// Whether a draw may still turn out to be a win, though no position is waiting.
    is_unsettled: bool,
    /// Whether some game is won just as the quiet plies run out. Only the rules know which counts.
    has_last_ply_win: bool,
}

impl<'a, P: Position + Clone> Detours<'a, P> {
    fn new(
        lookup: &'a Lookup<P>,
        root: &P,
        moves: &[P::Move],
        counts_quiet_plies: bool,
    ) -> Option<Self> {
        let past = root.repetitions();
        let drawing: HashSet<u64> =
            past.iter().flat_map(|it| it.keys_that_end_it_later()).collect();
        let least_distance = past.and_then(|past| {
            let key = key_in_table(lookup.keys, root);
            lookup.endings.table.least_distance(key, past, drawing.iter().copied())
        });
        let mut detours = Self {
            lookup,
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
        let (root, left) = (&mut root.clone(), detours.quiet_plies_left);
        detours.root_moves =
            moves.iter().map(|mv| detours.follow(root, mv, left)).collect::<Option<_>>()?;
        Some(detours)
    }

    /// Finds or adds the position after `mv`, and tells what the table gives for that move.
    fn follow(
        &mut self,
        position: &mut P,
        mv: &P::Move,
        left: u16,
    ) -> Option<(Edge, EndgameEntry)> {
        let (mover, undo) = (position.turn(), position.make(mv));
        let keeps_turn = position.turn() == mover;
        let is_quiet = position.repetitions().is_none_or(|it| it.quiet_plies() > 0);
        let left = if is_quiet { left.saturating_sub(1) } else { self.most_quiet_plies };
        let found = self.find_or_add(position, is_quiet, left);
        position.unmake(mv, undo);
        let (number, entry) = found?;
        let promised = entry.before_move(keeps_turn, is_quiet, self.most_quiet_plies);
        Some((Edge::new(number, keeps_turn, is_quiet), promised))
    }

    /// The number of a position that has `left` quiet plies left, and its entry in the table.
    fn find_or_add(
        &mut self,
        position: &P,
        is_quiet: bool,
        left: u16,
    ) -> Option<(u32, EndgameEntry)> {
        let key = key_in_table(self.lookup.keys, position);
        let (entry, past) = (self.lookup.endings.table.entry(key)?, position.repetitions());
        let left = if self.counts_quiet_plies { left } else { u16::MAX };
        let is_drawn = match past {
            Some(past) if past.outcome().is_some() => position.outcome() == Some(Outcome::Draw),
            Some(past) if left > 0 => self.drawing.contains(&past.key()),
            Some(_) => {
                self.has_last_ply_win |= entry.is_final();
                true
            }
            None => false,
        };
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
                let mut position = position.clone();
                position.forget_past();
                self.waiting.push_back((number, position, left));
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
            let moves = legal_moves(&position);
            let edges = moves.iter().map(|mv| Some(self.follow(&mut position, mv, left)?.0));
            let edges = edges.collect::<Option<_>>()?;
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
