//! One iteration: the passes that find the best line at one depth, or with multi-PV the best few.

use super::drivers::{Driver, quickest_end};
use super::endings::EndgameMove;
use super::game_length::LengthEstimate;
use super::root::{Pass, Passes, Progress, RootLine, RootMoves};
use super::scored::Certainty;
use crate::engine::deepening::{Finished, Iterations};
use crate::engine::{Algorithm, Budget, Goal, Halt, Line, Report, Settings};
use crate::error::Error;
use crate::eval::Bounds;
use crate::limits::{Limits, MAX_PLY};
use crate::observe::Stats;
use crate::rank::{Rank, Span, Window};
use crate::score::{Bound, Score, Value};

/// A solve that takes fewer nodes is not worth an estimate of the game's length.
const NODES_BEFORE_ESTIMATING_LENGTH: u64 = 1000;

/// The iterations of one search, and what each leaves to the next.
pub(super) struct Iterating<'r, 'a, M, S: Score> {
    root: &'r mut dyn Passes<'a, M, S>,
    settings: &'r Settings,
    limits: &'r Limits,
    goal: Goal,
    is_selective: bool,
    bounds: Bounds<S>,
    /// The pass that would find the latest iteration's result at one go.
    aim: Pass<S>,
    driver: Driver<S>,
    progress: Option<Progress<M, S>>,
    /// The last iteration's best move, and its value.
    best: Option<(M, Rank<S>)>,
    /// With multi-PV, the last iteration's lines: each move's place among the allowed, and its value.
    lines: Vec<(usize, Rank<S>)>,
    /// For a solve: what random games have shown, once they have been played.
    length_estimate: Option<Option<LengthEstimate>>,
    has_skipped_depths: bool,
    pub endgame_move: Option<EndgameMove<M, S>>,
}

impl<'r, 'a, M: Clone + Eq, S: Score> Iterating<'r, 'a, M, S> {
    /// `bounds` are the evaluator's, on the root.
    pub fn new(
        root: &'r mut dyn Passes<'a, M, S>,
        settings: &'r Settings,
        limits: &'r Limits,
        goal: Goal,
        is_selective: bool,
        bounds: Bounds<S>,
    ) -> Result<Self, Error> {
        let mut aim = Pass {
            depth: 0,
            window: settings.root_window()?,
            known: bounds.span(0),
            moves: RootMoves::Relevant,
        };
        if aim.known.low > aim.known.high {
            return Err(Error::InvalidBounds { path: Vec::new() });
        }
        if limits.restricts_root() {
            aim.moves = RootMoves::Allowed;
            aim.known.low = -Rank::infinity();
        }
        if goal == Goal::SolveWeakly {
            aim.window = Window::around_zero();
        } else if settings.strict {
            aim.window = aim.window.widened();
        }
        let Settings { algorithm, aspiration, .. } = *settings;
        let mut guess = None;
        if goal == Goal::Solve && algorithm == Algorithm::Mtdf {
            guess = root.guess().and_then(num_traits::cast).and_then(Rank::of_score);
        }
        let driver = Driver { algorithm, guess, aspiration, longest: bounds.longest() };
        Ok(Self {
            root,
            settings,
            limits,
            goal,
            is_selective,
            bounds,
            aim,
            driver,
            progress: None,
            best: None,
            lines: Vec::new(),
            length_estimate: None,
            has_skipped_depths: false,
            endgame_move: None,
        })
    }

    /// Gives the report of an unfinished solve what has been established.
    pub fn add_bounds(&self, report: &mut Report<M, S>) {
        if self.goal != Goal::Search && !report.proven {
            (report.lower, report.upper) =
                self.goal.bounds(self.root.established().intersect(self.aim.known));
        }
    }

    /// The best line, or the best few, at the depth of `aim`. `incumbent` was the best move before.
    fn find_lines(&mut self, incumbent: Option<M>) -> Result<Vec<RootLine<M, S>>, Halt> {
        let progress = self.progress.insert(Progress::new(incumbent));
        let mut quickest = None;
        if self.has_skipped_depths
            && self.goal == Goal::Solve
            && self.driver.algorithm != Algorithm::Minimax
            && !self.settings.fail_hard
        {
            quickest = quickest_end(self.root, &self.aim, progress)?;
        }
        let mut first =
            quickest.map_or_else(|| self.driver.run(self.root, &self.aim, Some(progress)), Ok)?;
        if let Some(endgame_move) = &self.endgame_move {
            first = endgame_move.over(first, self.aim.window);
            if self.settings.fail_hard {
                first.value = self.aim.window.clamp(first.value);
            }
        }
        let wants_others = self.settings.multi_pv.min(self.root.allowed_moves().len()) > 1;
        if wants_others { self.add_lines(first) } else { Ok(vec![first]) }
    }

    /// Multi-PV. The other legal moves, relevant or not, are searched one at a time. Once there are
    /// enough lines, a null window tells whether a move beats the worst of them.
    fn add_lines(&mut self, mut first: RootLine<M, S>) -> Result<Vec<RootLine<M, S>>, Halt> {
        let Self { root, aim, .. } = self;
        let first_place = root.allowed_moves().iter().position(|mv| *mv == first.pv[0]);
        let mut is_done = vec![false; root.allowed_moves().len()];
        let mut queue = std::mem::take(&mut self.lines);
        queue.extend(
            root.order_allowed_moves(aim.depth)?.into_iter().map(|place| (place, first.value)),
        );
        let known = Span { low: -Rank::infinity(), ..aim.known };
        let standing = |line: &RootLine<M, S>| aim.window.clamp(line.value);
        // The best come first, and among equals the earliest.
        let mut kept: Vec<(Option<usize>, RootLine<M, S>)> = Vec::new();
        for (place, guess) in queue {
            if std::mem::replace(&mut is_done[place], true) || Some(place) == first_place {
                continue;
            }
            let pass = Pass { known, moves: RootMoves::Only(place), ..*aim };
            if kept.len() + 1 == self.settings.multi_pv {
                let worst = standing(&kept[kept.len() - 1].1);
                if worst >= aim.window.beta.min(known.high) {
                    break;
                }
                let test =
                    root.search(&Pass { window: Window::null_at(worst.next()), ..pass }, None)?;
                first.certainty = first.certainty.and(test.certainty);
                if test.value <= worst {
                    continue;
                }
            }
            let line = Driver { guess: Some(guess), ..self.driver }.run(*root, &pass, None)?;
            first.certainty = first.certainty.and(line.certainty);
            let rank = kept.partition_point(|(_, other)| standing(other) >= standing(&line));
            kept.insert(rank, (Some(place), line));
            kept.truncate(self.settings.multi_pv - 1);
        }
        // Deeper table entries can lift a later line above the first.
        let rank = kept.partition_point(|(_, other)| standing(other) > standing(&first));
        kept.insert(rank, (first_place, first));
        self.lines =
            kept.iter().filter_map(|(place, line)| Some(((*place)?, line.value))).collect();
        Ok(kept.into_iter().map(|(_, line)| line).collect())
    }

    /// The depth from which an iteration's lines hold for good, or `None` if they are unproven.
    fn proof_depth(&self, lines: &[RootLine<M, S>]) -> Option<u16> {
        let certainty = lines.iter().fold(Certainty::PROVEN, |all, line| all.and(line.certainty));
        if let Some(depth) = certainty.proof_depth() {
            return Some(depth);
        }
        // The weak window does not tell a poor estimate from a loss, so a move that was left out
        // as no better than a lost one may not be lost.
        let ends_in_loss = lines.len() > 1 && lines[lines.len() - 1].value.is_loss();
        let has_other_moves = lines.len() < self.root.allowed_moves().len();
        if self.goal == Goal::SolveWeakly && has_other_moves && ends_in_loss {
            return None;
        }
        lines.iter().try_fold(1, |deepest, line| Some(self.forced_within(line)?.max(deepest)))
    }

    /// The plies to a win or a loss that is certain although other lines ended in estimates.
    fn forced_within(&self, line: &RootLine<M, S>) -> Option<u16> {
        let plies = line.value.distance()?;
        if line.bound == (if line.value.is_win() { Bound::Upper } else { Bound::Lower }) {
            return None;
        }
        // A quicker win could lie beyond the horizon, or in a line that was passed over.
        let is_quickest = plies <= self.aim.depth.into() && !self.is_selective;
        (is_quickest || self.goal == Goal::SolveWeakly).then(|| plies.min(MAX_PLY.into()) as u16)
    }
}

impl<'a, M: Clone + Eq, S: Score> Iterations<'a, M, S> for Iterating<'_, 'a, M, S> {
    fn search(&mut self, depth: u16) -> Result<Finished<M, S>, Halt> {
        let depth = self.bounds.useful_depth(depth);
        self.aim.depth = depth;
        let (incumbent, previous_value) = self.best.take().unzip();
        let mut lines = self.find_lines(incumbent.clone())?;
        // A win or a loss beyond the horizon needs only more depth to be proven.
        let ends_later = |line: &RootLine<M, S>| line.value.distance() > Some(depth.into());
        if self.proof_depth(&lines).is_none()
            && !lines.iter().any(ends_later)
            && self.root.forget_circular_estimates(depth)
        {
            self.root.count_re_search();
            lines = self.find_lines(incumbent)?;
        }
        let proof_depth = self.proof_depth(&lines);

        let value = lines[0].value;
        self.best = Some((lines[0].pv[0].clone(), value));
        // Many evaluators favour whoever moved last, so MTD(f) starts from two plies back.
        let alternates = self.driver.algorithm == Algorithm::Mtdf && self.settings.depth_step == 1;
        self.driver.guess = Some(if alternates { previous_value.unwrap_or(value) } else { value });
        self.root.tell_orderer(&lines[0], depth)?;
        if self.goal == Goal::Search {
            for line in &mut lines {
                self.root.complete(line, depth, self.limits.nodes)?;
            }
        }
        let lines = lines.into_iter().map(|line| self.goal.line(line)).collect();
        Ok(Finished { lines, depth, proof_depth })
    }

    fn skip_depths(&mut self, depth: u16) -> u16 {
        let nodes = self.root.nodes();
        let may_skip =
            self.goal != Goal::Search && self.settings.may_skip_depths && !self.settings.strict;
        if !may_skip || nodes < NODES_BEFORE_ESTIMATING_LENGTH {
            return depth;
        }
        match *self.length_estimate.get_or_insert_with(|| self.root.estimate_length()) {
            // Good players may well last longer than random ones.
            Some(LengthEstimate { longest, nodes_for_deepening })
                if nodes >= nodes_for_deepening =>
            {
                self.has_skipped_depths = true;
                self.bounds.longest().unwrap_or(2 * longest.max(depth))
            }
            _ => depth,
        }
    }

    fn salvage(&mut self, report: &mut Report<M, S>) -> Result<(), Halt> {
        // A proof stands, and several lines must all be of one depth.
        if report.proven || report.lines.len() > 1 {
            return Ok(());
        }
        if let Some(EndgameMove { mv, .. }) = &self.endgame_move {
            if report.iterations.is_empty() {
                report.pv = vec![mv.clone()];
            }
            return Ok(());
        }
        match self.progress.take().and_then(Progress::challenger) {
            // Part of a search of one ply is too little to report as a value.
            Some(leader) if self.aim.depth > 1 => {
                let value = self.goal.value(leader.value.min(self.aim.known.high));
                report.add_unfinished(
                    self.aim.depth,
                    Line { value, bound: Bound::Lower, pv: leader.pv },
                );
            }
            leader if report.iterations.is_empty() => {
                let so_far = leader.as_ref().map(|leader| &leader.pv[0]);
                report.pv = vec![self.root.best_guess(self.aim.moves, so_far)?];
            }
            _ => {}
        }
        Ok(())
    }

    fn is_forced(&mut self) -> bool {
        self.root.is_forced()
    }

    fn take_stats(&mut self) -> Stats {
        self.root.take_stats()
    }

    fn budget(&mut self) -> &mut Budget<'a> {
        self.root.budget()
    }
}

// A weak solve is a window round zero, so it shares the table and the evaluator with a full one.
impl Goal {
    /// A value as it is reported.
    pub(crate) fn value<S: Score>(self, rank: Rank<S>) -> Value<S> {
        match self {
            Self::SolveWeakly if rank > Rank::zero() => Value::Score(S::one()),
            Self::SolveWeakly if rank < Rank::zero() => Value::Score(-S::one()),
            Self::SolveWeakly => Value::Score(S::zero()),
            _ => rank.value(),
        }
    }

    /// The ends of a range, as they are reported.
    pub(super) fn bounds<S: Score>(self, range: Span<S>) -> (Option<Value<S>>, Option<Value<S>>) {
        let end = |end: Rank<S>| {
            if self == Self::SolveWeakly { Some(self.value(end)) } else { end.finite() }
        };
        (end(range.low), end(range.high))
    }

    /// A line as it is reported.
    fn line<M, S: Score>(self, line: RootLine<M, S>) -> Line<M, S> {
        let value = self.value(line.value);
        let bound = if self == Self::SolveWeakly { Bound::Exact } else { line.bound };
        Line { value, bound: bound.tightened(value), pv: line.pv }
    }
}
