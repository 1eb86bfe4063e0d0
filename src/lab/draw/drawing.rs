//! The public type, and what it says of a search as a whole.

use std::fmt::Display;

use super::figure::{Figure, Sheet, Side};
use super::sketch::{Annotate, Annotation};
use super::words::{Notation, reach};
use super::{reordering, sketch};
use crate::game::{Player, Position};
use crate::lab::blocks::{count, grouped};
use crate::number::Number;
use crate::observe::{Conclusion, Pruning, Trace};
use crate::score::Score;

/// A [`Trace`] that is ready to be shown as text, as a picture or as a page.
///
/// Every value is from MAX's point of view. For a game with a board use [`with_boards`](Self::with_boards), and for a stored tree
/// [`Tree::drawing`](crate::games::tree::Tree::drawing).
///
/// ```
/// use plyward::games::tictactoe::{Lines, TicTacToe};
/// use plyward::lab::draw::Drawing;
/// use plyward::observe::Trace;
/// use plyward::{Limits, Searcher};
///
/// let (mut board, mut trace) = (TicTacToe::new(), Trace::new(1000));
/// let report = Searcher::new(Lines::new()).observe(&mut board, &Limits::new().depth(2), &mut trace)?;
/// let page = Drawing::with_boards(&trace, &report.pv, &board).html("The first move");
/// assert!(page.contains("Pass 2 starts at the root"));
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drawing {
    /// One for each pass over the root.
    pub(super) sheets: Vec<Sheet>,
    pub(super) notation: Notation,
    /// Whether the game is a tree, whose moves are only the places of the children.
    pub(super) is_given_tree: bool,
    pub(super) is_exercise: bool,
    max_player: Player,
    /// What the game calls its first and its second player, if it has names for them.
    pub(crate) side_names: Option<[&'static str; 2]>,
    /// Sentences on how the search departs from the default one.
    pub(crate) conditions: Vec<String>,
    /// `None` in an exercise, and if the trace was not told.
    pub(super) conclusion: Option<Conclusion<Number>>,
    /// Why no principal variation is marked.
    no_line: Option<String>,
}

impl Drawing {
    /// Draws the `trace` of a search of `root`, and marks `pv` as the principal variation.
    pub fn new<P: Position + Clone, S: Score>(
        trace: &Trace<P::Move, S>,
        pv: &[P::Move],
        root: &P,
    ) -> Self {
        Self::labelled(trace, pv, root, |_| None)
    }

    /// Like [`new`](Self::new), but with labels. `label` gets the moves from the root to a node,
    /// and returns the node's label, if any.
    pub fn labelled<P: Position + Clone, S: Score>(
        trace: &Trace<P::Move, S>,
        pv: &[P::Move],
        root: &P,
        label: impl Fn(&[P::Move]) -> Option<String>,
    ) -> Self {
        Self::annotated(trace, pv, root, false, &mut |_, path| Annotation {
            label: label(path),
            ..Annotation::default()
        })
    }

    /// Like [`new`](Self::new), but also shows each node's position as its `Display` text.
    pub fn with_boards<P: Position + Clone + Display, S: Score>(
        trace: &Trace<P::Move, S>,
        pv: &[P::Move],
        root: &P,
    ) -> Self {
        Self::annotated(trace, pv, root, false, &mut |board, _| Annotation {
            board: Some(board.to_string()),
            ..Annotation::default()
        })
    }

    /// A given tree is drawn whole, if the part that was not searched is no larger than the trace may be.
    pub(crate) fn annotated<P: Position + Clone, S: Copy>(
        trace: &Trace<P::Move, S>,
        pv: &[P::Move],
        root: &P,
        is_given_tree: bool,
        annotate: Annotate<'_, P>,
    ) -> Self {
        let (mut sheets, mut room_in_all) = (Vec::new(), trace.room_for_earlier());
        for pass in trace.passes.iter().rev() {
            let mut room = trace.most_nodes.min(room_in_all);
            room_in_all -= room;
            let mut sheet = |room: Option<&mut usize>| {
                sketch::sheet(pass, root, trace.max_player, annotate, room)
            };
            let mut whole =
                (is_given_tree && pass.is_whole()).then(|| sheet(Some(&mut room))).flatten();
            whole.iter_mut().for_each(Sheet::number_leaves);
            room_in_all += if whole.is_some() { room } else { 0 };
            sheets.extend(whole.or_else(|| sheet(None)));
        }
        sheets.reverse();
        let pv: Vec<String> = pv.iter().map(sketch::name).collect();
        Self::of_sheets(sheets, &pv, trace.conclusion, trace.max_player, is_given_tree)
    }

    fn of_sheets(
        mut sheets: Vec<Sheet>,
        pv: &[String],
        conclusion: Option<Conclusion<Number>>,
        max_player: Player,
        is_given_tree: bool,
    ) -> Self {
        reordering::mark(&mut sheets);
        if conclusion.is_some_and(|it| it.pruning == Pruning::Nothing) {
            for node in sheets.iter_mut().flat_map(|sheet| &mut sheet.nodes) {
                // Even minimax has windows in its quiescence search.
                node.is_windowless = node.windows().is_none_or(|(_, last)| last == (None, None));
            }
        }
        let is_game_over = sheets.first().is_some_and(|sheet| sheet.nodes[0].is_leaf);
        let mut drawing = Self {
            sheets,
            notation: Notation { rounds: false, is_brief: false, is_game_over },
            is_given_tree,
            is_exercise: false,
            max_player,
            side_names: None,
            conditions: Vec::new(),
            conclusion,
            no_line: None,
        };
        let has_chance = drawing.nodes().any(|node| node.side == Some(Side::Chance));
        drawing.notation.rounds = has_chance;
        drawing.mark_lines(pv);
        drawing.no_line = drawing.why_no_line(pv);
        drawing
    }

    /// The last pass as an exercise: only the tree and the values of its leaves.
    ///
    /// For a game that is not a stored tree, draw a search by [minimax](crate::Algorithm::Minimax),
    /// since only minimax evaluates every leaf.
    #[must_use]
    pub fn exercise(&self) -> Self {
        let sheets = self.sheets.last().map(Sheet::unsolved).into_iter().collect();
        let conditions = self.conditions.iter().cloned().chain(self.range_note()).collect();
        Self { sheets, is_exercise: true, conditions, conclusion: None, no_line: None, ..*self }
    }

    /// What stands above a pass, if there are several.
    pub(super) fn heading(&self, pass: usize) -> Option<String> {
        let (passes, depth) = (self.sheets.len(), self.sheets[pass].depth());
        (passes > 1).then(|| format!("Pass {} of {passes}, {}", pass + 1, reach(depth)))
    }

    /// Which players of the game MAX and MIN are. A given tree has no other names for them.
    pub(super) fn sides(&self) -> Option<[&'static str; 2]> {
        let names = self.side_names.unwrap_or(["the first player", "the second player"]);
        let sides = [self.max_player, self.max_player.other()].map(|side| names[side.index()]);
        (!self.is_given_tree && !self.sheets.is_empty()).then_some(sides)
    }

    /// Whether the pass that gives the answer shows every leaf, each with its label or number.
    #[cfg(feature = "cli")]
    pub(crate) fn names_leaves(&self) -> bool {
        let sheet = self.answering_pass().map(|pass| &self.sheets[pass]);
        sheet.is_some_and(|sheet| sheet.nodes.iter().any(|node| node.number.is_some()))
    }

    /// Whether some leaf goes by its number, for want of a label.
    pub(super) fn shows_numbers(&self) -> bool {
        self.nodes().any(|node| node.number.is_some() && node.label.is_none())
    }

    /// The nodes of all passes.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Figure> {
        self.sheets.iter().flat_map(|sheet| &sheet.nodes)
    }

    /// The least and the most that a position is worth to MAX, if the search prunes by those.
    pub(super) fn utilities(&self) -> Option<[f64; 2]> {
        if let Pruning::Utilities(range) = self.conclusion?.pruning { Some(range) } else { None }
    }

    fn range_note(&self) -> Option<String> {
        let [least, most] = self.utilities()?.map(|end| self.notation.score(end));
        Some(format!("The search prunes by knowing that every value lies from {least} to {most}."))
    }

    /// What a reader must know, whatever the format.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = self.conditions.clone();
        notes.extend(self.range_note());
        notes.extend(self.no_line.clone());
        if self.sheets.is_empty() {
            notes.push("No move was searched.".into());
        }
        if self.notation.rounds {
            let has_line = self.nodes().any(|node| node.on_pv);
            let line = if has_line { "; the line follows the likeliest" } else { "" };
            notes.push(format!("A chance node is worth the mean of its outcomes{line}."));
        }
        let windows = self.nodes().filter_map(Figure::windows);
        let mut ends = windows.flat_map(|it| self.notation.ends(it.0));
        if ends.any(|end| end.ends_with('ε')) {
            notes.push("ε is the least step from one value to the next.".into());
        }
        let is_cut = |sheet: &Sheet| sheet.nodes.iter().any(|node| node.is_cut);
        if let Some(last) = self.sheets.last().filter(|last| is_cut(last)) {
            let plies = last.nodes.iter().map(|node| node.ply).max().unwrap_or(0);
            let (kept, entered) = (count(last.nodes.len() as u64, "node"), grouped(last.entered));
            notes.push(format!(
                "The tree is cut at ply {plies}, to {kept}; the pass entered {entered}."
            ));
        }
        if self.sheets.iter().rev().skip(1).any(is_cut) {
            notes.push("Earlier passes are cut short where it says \"more below\".".into());
        }
        notes
    }
}
