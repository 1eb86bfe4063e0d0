//! The counts of a search.

use std::ops::AddAssign;

/// Cutoffs are counted by move rank up to here; later moves share the last count.
const RANKS: usize = 16;

/// The counts of the work that a search did, on all threads.
///
/// Two things are left out: completing a principal variation for display, and
/// [ranking by true value](crate::order::Candidates::rank_by_true_value).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Positions entered, including the root. A position counts each time that it is entered.
    pub nodes: u64,
    /// Positions evaluated: at the horizon, at the game's end, or to guide null-move pruning or a selective policy.
    pub evaluations: u64,
    /// Positions that an orderer examined. These count as neither `nodes` nor `evaluations`.
    pub ordering_evaluations: u64,
    /// Moves that an orderer or a selective policy made to [peek](crate::order::Candidates::peek) at
    /// the resulting position. No other count includes these moves.
    pub peeks: u64,
    /// Move features that [`Auto`](crate::order::Auto) computed to rank moves.
    pub signals: u64,
    /// Nodes of quiescence search, beyond the depth limit.
    pub quiescence_nodes: u64,
    /// Look-ups in the transposition table.
    pub table_probes: u64,
    /// Look-ups in the transposition table that found the position.
    pub table_hits: u64,
    /// Table hits that saved searching or evaluating the position.
    pub table_cutoffs: u64,
    /// Nodes that a null move pruned.
    pub null_move_cutoffs: u64,
    /// Nodes that a [selective policy](crate::select) cut off by their static evaluation.
    pub settled_nodes: u64,
    /// Moves that a selective policy skipped.
    pub skipped_moves: u64,
    /// Moves whose depth a selective policy reduced.
    pub reductions: u64,
    /// Moves whose depth a selective policy extended.
    pub extensions: u64,
    /// Searches repeated with another window or depth: of a move in PVS, of a reduced move, or of the root.
    pub re_searches: u64,
    /// The results that a [Monte Carlo search](crate::Mcts) added to its tree. Each playout counts as one evaluation.
    pub playouts: u64,
    /// The greatest distance from the root that was reached.
    pub deepest_ply: u16,
    /// Whether an orderer ranked by true value, which is work that no count includes.
    pub used_oracle: bool,
    cutoffs_by_rank: [u64; RANKS],
}

/// A reading of the counts that make up a search's cost. Within one pass over the root, the
/// difference of two readings is the work between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spent {
    pub evaluations: u64,
    pub ordering_evaluations: u64,
}

impl Stats {
    /// The β-cutoffs, outside quiescence.
    pub fn cutoffs(&self) -> u64 {
        self.cutoffs_by_rank.iter().sum()
    }

    /// The cutoffs by the first move tried, by the second, and so on. The last count includes
    /// all later moves.
    pub fn cutoffs_by_rank(&self) -> &[u64] {
        &self.cutoffs_by_rank
    }

    /// The fraction of cutoffs that the first move caused, or `None` if there were none.
    pub fn first_move_cutoff_rate(&self) -> Option<f64> {
        let cutoffs = self.cutoffs();
        (cutoffs > 0).then(|| self.cutoffs_by_rank[0] as f64 / cutoffs as f64)
    }

    #[inline]
    pub(crate) fn spent(&self) -> Spent {
        Spent { evaluations: self.evaluations, ordering_evaluations: self.ordering_evaluations }
    }

    #[inline]
    pub(crate) fn count_cutoff(&mut self, rank: usize) {
        self.cutoffs_by_rank[rank.min(RANKS - 1)] += 1;
    }
}

impl AddAssign<&Self> for Stats {
    fn add_assign(&mut self, more: &Self) {
        self.nodes += more.nodes;
        self.evaluations += more.evaluations;
        self.ordering_evaluations += more.ordering_evaluations;
        self.peeks += more.peeks;
        self.signals += more.signals;
        self.quiescence_nodes += more.quiescence_nodes;
        self.table_probes += more.table_probes;
        self.table_hits += more.table_hits;
        self.table_cutoffs += more.table_cutoffs;
        self.null_move_cutoffs += more.null_move_cutoffs;
        self.settled_nodes += more.settled_nodes;
        self.skipped_moves += more.skipped_moves;
        self.reductions += more.reductions;
        self.extensions += more.extensions;
        self.re_searches += more.re_searches;
        self.playouts += more.playouts;
        self.deepest_ply = self.deepest_ply.max(more.deepest_ply);
        self.used_oracle |= more.used_oracle;
        for (count, more) in self.cutoffs_by_rank.iter_mut().zip(more.cutoffs_by_rank) {
            *count += more;
        }
    }
}
