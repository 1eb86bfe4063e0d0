//! Where the cost of a search goes.

use crate::score::Bound;

/// The cost of a search, split into parts that add up. For several searches, each part is a mean.
/// [`Comparison::explained`](super::Comparison::explained) measures it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// One part for each remaining depth and node type that occurred, the deepest first.
    pub parts: Vec<Part>,
    /// The evaluations that the same cutoff moves and best moves would have needed if each had come
    /// first. The figure leaves out all wasted work, so it shows how cheap the chosen refutations are.
    pub best_case: f64,
    /// The number of searches of the root. Each needs a proof of its own.
    pub passes: f64,
}

/// The cost that is counted at the nodes of one type with the same depth left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The plies left: 0 in quiescence search.
    pub depth: u16,
    /// How the nodes turned out: `Exact` for PV nodes, `Lower` for cut nodes, `Upper` for all nodes.
    pub bound: Bound,
    /// The evaluations below moves that were tried before the cutoff move or the exact best move.
    /// Each counts once, at the highest node where that happened.
    pub wasted: f64,
    /// The evaluations that make up the proof, and so are not wasted. Each counts where its line
    /// branches off, so a proof grows at PV nodes and all nodes.
    pub proof: f64,
    /// The orderer's evaluations.
    pub ordering: f64,
    /// How many such nodes there were, wasted or not, and the sum of their best cases.
    pub(super) nodes: f64,
    pub(super) best_cases: f64,
}

/// The main reason why one contender costs more or less than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The work on moves that came before the right one.
    Waste,
    /// The size of the proofs: the [best cases](Breakdown::best_case) differ.
    Proofs,
    /// The orderer's own evaluations.
    Ordering,
}

/// The node types, in the order in which they are listed.
pub(crate) const NODE_TYPES: [(Bound, &str); 3] =
    [(Bound::Exact, "PV"), (Bound::Lower, "cut"), (Bound::Upper, "all")];

#[cfg(feature = "cli")]
pub(crate) fn type_name(bound: Bound) -> &'static str {
    NODE_TYPES[type_number(bound)].1
}

/// The place of `bound` among the [`NODE_TYPES`].
pub(super) fn type_number(bound: Bound) -> usize {
    NODE_TYPES.iter().position(|&(known, _)| known == bound).unwrap_or(0)
}

impl Part {
    pub(crate) fn empty(depth: u16, bound: Bound) -> Self {
        Self { depth, bound, wasted: 0.0, proof: 0.0, ordering: 0.0, nodes: 0.0, best_cases: 0.0 }
    }

    /// Result files keep them in this order.
    pub(crate) fn counts(&mut self) -> [&mut f64; 5] {
        let Self { wasted, proof, ordering, nodes, best_cases, .. } = self;
        [wasted, proof, ordering, nodes, best_cases]
    }
}

impl Breakdown {
    /// All the [wasted](Part::wasted) evaluations.
    pub fn wasted(&self) -> f64 {
        self.sum(|part| part.wasted)
    }

    /// The search's own evaluations that are not wasted.
    pub fn proof(&self) -> f64 {
        self.sum(|part| part.proof)
    }

    /// The mean best case of a cut node with `depth` plies left: the evaluations that a refutation needs there.
    /// `None` if there was no such node.
    pub fn refutation(&self, depth: u16) -> Option<f64> {
        let cuts = self.part(depth, Bound::Lower);
        (cuts.nodes > 0.0).then(|| cuts.best_cases / cuts.nodes)
    }

    pub(super) fn sum(&self, count: impl Fn(&Part) -> f64) -> f64 {
        self.parts.iter().fold(0.0, |sum, part| sum + count(part))
    }

    #[cfg(feature = "charts")]
    pub(super) fn sum_at(&self, depth: u16, count: impl Fn(&Part) -> f64) -> f64 {
        NODE_TYPES.iter().map(|&(bound, _)| count(&self.part(depth, bound))).sum()
    }

    /// The depths that have a part, the deepest first.
    pub(super) fn depths(&self) -> impl DoubleEndedIterator<Item = u16> {
        self.parts.chunk_by(|a, b| a.depth == b.depth).map(|parts| parts[0].depth)
    }

    fn find(&self, depth: u16, bound: Bound) -> Result<usize, usize> {
        let key = |depth, bound| (std::cmp::Reverse(depth), type_number(bound));
        self.parts.binary_search_by_key(&key(depth, bound), |part| key(part.depth, part.bound))
    }

    pub(super) fn part(&self, depth: u16, bound: Bound) -> Part {
        self.find(depth, bound).map_or(Part::empty(depth, bound), |place| self.parts[place])
    }

    pub(super) fn part_mut(&mut self, depth: u16, bound: Bound) -> &mut Part {
        let place = self.find(depth, bound).unwrap_or_else(|place| {
            self.parts.insert(place, Part::empty(depth, bound));
            place
        });
        &mut self.parts[place]
    }

    pub(super) fn add(&mut self, more: &Self) {
        self.best_case += more.best_case;
        self.passes += more.passes;
        for mut part in more.parts.iter().copied() {
            let sums = self.part_mut(part.depth, part.bound).counts();
            sums.into_iter().zip(part.counts()).for_each(|(sum, count)| *sum += *count);
        }
    }

    /// The mean, if this is the sum of so many `searches`.
    pub(super) fn mean(mut self, searches: f64) -> Self {
        let counts = self.parts.iter_mut().flat_map(Part::counts);
        counts.chain([&mut self.best_case, &mut self.passes]).for_each(|sum| *sum /= searches);
        self
    }

    /// The search's own evaluations over its best case.
    pub(super) fn over_best_case(&self) -> f64 {
        (self.wasted() + self.proof()) / self.best_case
    }

    /// What does most to make this cost more or less than `other`.
    ///
    /// Larger proofs make each wrong move cost more too, so the parts themselves would blame waste for
    /// both. Instead the cost is taken as a product of three factors.
    pub(super) fn cause(&self, other: &Self) -> Option<Cause> {
        let with_ordering =
            |of: &Self| 1.0 + of.sum(|part| part.ordering) / (of.wasted() + of.proof());
        let factors = [
            (Cause::Proofs, self.best_case / other.best_case),
            (Cause::Waste, self.over_best_case() / other.over_best_case()),
            (Cause::Ordering, with_ordering(self) / with_ordering(other)),
        ];
        let whole: f64 = factors.iter().map(|(_, factor)| factor.ln()).sum();
        let pulls = factors.map(|(cause, factor)| (cause, factor.ln() * whole));
        let (cause, pull) = pulls.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (whole.is_finite() && pull > 1e-18).then_some(cause)
    }
}
