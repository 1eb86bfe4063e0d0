//! One plain sentence for each kind of step.

use super::figure::{Figure, Sheet, Side};
use super::mean::Mean;
use super::words::{self, Notation, list, ordinal};
use crate::lab::blocks::count;
use crate::number::Number;
use crate::observe::Shortcut;
use crate::observe::event::{Ends, What};
use crate::score::{Bound, Value};

/// Tells of one pass.
pub(super) struct Narrator<'a> {
    pub sheet: &'a Sheet,
    pub notation: Notation,
    pub utilities: Option<[f64; 2]>,
    /// From 0.
    pub pass: usize,
    /// Whether this pass is the only one, and gives the answer.
    pub is_whole_search: bool,
}

/// A node's parent, the node's place among its children, and the parent's window.
pub(super) type Parent<'a> = (&'a Figure, usize, Ends);

fn player(node: &Figure) -> &'static str {
    node.side.map_or("", Side::name)
}

impl Narrator<'_> {
    pub const PROBE: &'static str =
        "This is only a probe: its first move gives a bound, and the others can wait.";

    pub fn hidden(nodes: u64) -> String {
        let (are, nodes) = (if nodes == 1 { "is" } else { "are" }, count(nodes, "node"));
        format!("The search goes through {nodes} below this one, which {are} not shown.")
    }

    pub fn ruling_out(node: &Figure) -> String {
        let noun = if node.ruled_out.len() == 1 { "move" } else { "moves" };
        let moves = list(&node.ruled_out, " and ");
        format!(
            "The evaluator rules out {noun} {moves}, knowing that another move is at least as good."
        )
    }

    /// The name of a cutoff's reason, and its sentence. A leaf is no cutoff.
    pub fn shortcut(shortcut: Shortcut) -> Option<(&'static str, &'static str)> {
        Some(match shortcut {
            Shortcut::Table => (
                "table",
                "Cutoff: what the table knows is enough, so the node is not searched again.",
            ),
            Shortcut::Bounds => (
                "bounds",
                "Cutoff: the limits that the game sets to this node's value settle it without a search.",
            ),
            Shortcut::NullMove => (
                "null_move",
                "Cutoff: the player does well enough even after passing, so no real move is tried.",
            ),
            Shortcut::StandPat => (
                "stand_pat",
                "Cutoff: the estimate alone is good enough for the player to move, so no further move is tried.",
            ),
            Shortcut::Policy => {
                ("policy", "Cutoff: the selective policy takes the estimate for the node's value.")
            }
            Shortcut::Forecast => (
                "forecast",
                "Cutoff: from a shallow search, which is not shown, the selective policy predicts a value outside the window.",
            ),
            Shortcut::Ending | Shortcut::Horizon | Shortcut::Probe => return None,
        })
    }

    fn window(&self, window: Ends) -> String {
        let [alpha, beta] = self.notation.ends(window);
        format!("α = {alpha} and β = {beta}")
    }

    fn worth(&self, value: Value<Number>) -> String {
        self.notation.worth((value, Bound::Exact))
    }

    pub fn entry(&self, node: &Figure, window: Ends, parent: Option<Parent<'_>>) -> String {
        let kind = match node.side {
            _ if node.is_leaf => "a leaf".into(),
            Some(Side::Chance) => "a chance node".into(),
            _ => format!("a {} node", player(node)),
        };
        let named = node.label.as_ref().map_or(kind.clone(), |label| format!("{label}, {kind}"));
        let with = node.windows().map(|_| format!(" with {}", self.window(window)));
        let Some((parent, place, parents)) = parent else {
            let with = with.map(|with| format!(",{with}")).unwrap_or_default();
            if self.is_whole_search {
                return format!("The search starts at the root, {named}{with}.");
            }
            let reach = words::reach(self.sheet.depth());
            return format!("Pass {} starts at the root, {reach}{with}.", self.pass + 1);
        };
        let (mv, with) = (&node.mv, with.unwrap_or_default());
        if let Some(odds) = node.odds() {
            let is_narrow = !with.is_empty() && window != (None, None);
            let why = if is_narrow { ": beyond those, the mean cannot matter" } else { "" };
            return format!(
                "The roll comes out as {mv} with probability {odds}, which leads to {named}{with}{why}."
            );
        }
        let earlier = place.checked_sub(1).map(|before| &self.sheet.nodes[parent.children[before]]);
        let tries = match earlier {
            _ if parent.passes_to(node) => "tries a null move, which is to pass, and comes".into(),
            Some(earlier) if earlier.mv == *mv => {
                format!("searches move {mv} again, as it may be better, and comes")
            }
            _ if window != parents && !node.is_leaf => {
                format!("only tests whether move {mv} is better, and comes")
            }
            _ => format!("tries move {mv}, which leads"),
        };
        let (depth, default) = (node.depth(), parent.depth().saturating_sub(1));
        let further = if depth == default {
            String::new()
        } else {
            format!(", to be searched to depth {depth} and not {default}")
        };
        format!("{} {tries} to {named}{with}{further}.", player(parent))
    }

    pub fn order(&self, node: &Figure) -> String {
        let mut children: Vec<&Figure> =
            self.sheet.children(node).filter(|child| child.place.is_some()).collect();
        children.dedup_by_key(|child| child.place);
        let order = list(&children.iter().map(|it| it.short_name()).collect::<Vec<_>>(), ", ");
        let moved = children.iter().enumerate().find_map(|(turn, child)| {
            let (was, is) = (ordinal(child.moved_from?), ordinal(turn));
            Some(format!(": {} was {was} last time, and is now {is}", child.name("move")))
        });
        format!("The orderer puts the moves in the order {order}{}.", moved.unwrap_or_default())
    }

    pub fn evaluation(&self, node: &Figure, value: Value<Number>) -> String {
        match node.shortcut() {
            Some(Shortcut::Ending) => format!("This leaf is worth {}.", self.worth(value)),
            _ => format!("The evaluator estimates this position at {}.", self.worth(value)),
        }
    }

    pub fn table_hit(&self, node: &Figure, known: Option<(Value<Number>, Bound)>) -> String {
        match known {
            Some(known) => format!(
                "The table has this position, and says that it is worth {}.",
                self.notation.worth(known)
            ),
            None if node.parent.is_none() => {
                "The table has the root, which is searched all the same, to find a move.".into()
            }
            None => "The table has this position, but no value that holds for this search.".into(),
        }
    }

    pub fn narrowing(&self, window: Ends) -> String {
        let window = self.window(window);
        format!("The window narrows to {window}, since no value outside the window matters here.")
    }

    pub fn new_best(
        &self,
        node: &Figure,
        child: Option<&Figure>,
        value: Value<Number>,
        (before, after): (Ends, Ends),
    ) -> String {
        let unseen = if node.is_cut { "the latest move" } else { "the move that was probed" };
        let (player, mv) = (player(node), child.map_or(unseen.into(), |child| child.name("move")));
        let ([old_alpha, old_beta], value) =
            (self.notation.ends(before), self.notation.value(value));
        match node.side {
            _ if before == after => format!("For {player}, {mv} is the best so far, at {value}."),
            Some(Side::Min) => {
                format!("MIN lowers β from {old_beta} to {value}, as {mv} is its best so far.")
            }
            _ => format!("MAX raises α from {old_alpha} to {value}, as {mv} is its best so far."),
        }
    }

    pub fn cutoff(&self, node: usize, found: (Value<Number>, Bound), window: Ends) -> String {
        let ((value, bound), (alpha, beta)) = (found, window);
        let figure = &self.sheet.nodes[node];
        // Where the moves are not shown, the node's own value stands in, and that is only a bound.
        let worth = if figure.is_cut { self.notation.worth(found) } else { self.worth(value) };
        let claim = match figure.side {
            Some(Side::Max) => format!("MAX can get {worth}"),
            Some(Side::Min) => format!("MIN can hold MAX to {worth}"),
            _ => self.bounded_mean(node, found),
        };
        let (name, end, beyond) =
            if bound == Bound::Lower { ("β", beta, "above") } else { ("α", alpha, "below") };
        let reason = match end {
            Some(end) if end == value => format!("which equals {name}"),
            Some(end) if self.worth(end) == self.worth(value) => {
                format!("which is just {beyond} {name}")
            }
            Some(end) => format!("which is {beyond} {name} = {}", self.notation.value(end)),
            None => "which nothing can better".into(),
        };
        match self.pruned(node) {
            _ if figure.is_cut => format!("Cutoff: {claim}, {reason}."),
            _ if figure.is_unlisted => {
                format!("Cutoff: {claim}, {reason}, so no other move is even listed.")
            }
            Some(moves) => format!("Cutoff: {claim}, {reason}, so {moves} pruned."),
            None => format!("Cutoff: {claim}, {reason}, but nothing is left to prune."),
        }
    }

    /// How a chance node comes by its exact value.
    pub fn mean(&self, node: usize) -> Option<String> {
        let sum = Mean::of(self.sheet, node, self.utilities)?.text(self.notation);
        let (value, _) = self.sheet.nodes[node].result()?;
        Some(format!("The mean of the outcomes is {sum} = {}.", self.notation.value(value)))
    }

    /// How a chance node comes by a bound.
    fn bounded_mean(&self, node: usize, found: (Value<Number>, Bound)) -> String {
        let Some(mean) = Mean::of(self.sheet, node, self.utilities) else {
            return format!("whatever else is rolled, the mean is {}", self.notation.worth(found));
        };
        let beyond = if found.1 == Bound::Lower { "less" } else { "more" };
        let premise = mean.assumed.map_or(String::new(), |extreme| {
            format!("as nothing is worth {beyond} than {}, ", self.notation.score(extreme))
        });
        let (sum, value) = (mean.text(self.notation), self.notation.value(found.0));
        format!("{premise}the mean is {}{sum} = {value}", found.1.in_words())
    }

    pub fn skip(&self, node: usize) -> String {
        format!("As not worth a search, {} skipped.", self.pruned(node).unwrap_or_default())
    }

    /// The pruned moves with their verb, such as `moves 2 and 3 are` or `H and I are`.
    fn pruned(&self, node: usize) -> Option<String> {
        let noun =
            if self.sheet.nodes[node].side == Some(Side::Chance) { "outcome" } else { "move" };
        Some(match &self.sheet.pruned(node)[..] {
            [] => return None,
            [only] => format!("{} is", only.name(noun)),
            all if all.iter().all(|child| child.label.is_none()) => {
                let moves: Vec<&str> = all.iter().map(|child| &*child.mv).collect();
                format!("{noun}s {} are", list(&moves, " and "))
            }
            all => {
                let names: Vec<String> = all.iter().map(|child| child.name(noun)).collect();
                format!("{} are", list(&names, " and "))
            }
        })
    }

    pub fn departure(&self, node: &Figure, parent: Option<Parent<'_>>) -> String {
        let Some(result) = node.result() else {
            return "A limit breaks off the search of this node.".into();
        };
        let worth = self.notation.worth(result);
        let Some((parent, place, parents)) = parent else { return self.ending(node, result) };
        if parent.side == Some(Side::Chance) {
            let outcome = node.name("outcome");
            return format!("The chance node learns that {outcome} is worth {worth}.");
        }
        if parent.passes_to(node) {
            return format!("{} learns that passing is worth {worth}.", player(parent));
        }
        let next = parent.children.get(place + 1).map(|&next| &self.sheet.nodes[next]);
        let is_searched_again = next.is_some_and(|next| next.mv == node.mv);
        let matters = parent.events().iter().any(|event| {
            let is_news = matches!(
                event.what,
                What::NewBest { .. } | What::MovesDone(Bound::Lower) | What::Shortcut(_)
            );
            is_news && event.after_children == place + 1
        });
        let (end, beyond) = match parent.side {
            Some(Side::Min) => (parents.1, "below β"),
            _ => (parents.0, "above α"),
        };
        let verdict = match end {
            _ if matters || is_searched_again => String::new(),
            Some(end) => format!(", which is not {beyond} = {}", self.notation.value(end)),
            // Only minimax has an open window after its first move.
            None => ", which is no better than its best so far".into(),
        };
        format!("{} learns that {} is worth {worth}{verdict}.", player(parent), node.name("move"))
    }

    fn ending(&self, root: &Figure, result: (Value<Number>, Bound)) -> String {
        let worth = format!("the root is worth {}", self.notation.worth(result));
        if root.shortcut() == Some(Shortcut::Ending) {
            let result = match result.0 {
                Value::Win(_) => "MAX has won",
                Value::Loss(_) => "MIN has won",
                Value::Score(_) => &worth,
            };
            format!("The game is already over, with {} to move: {result}.", player(root))
        } else if self.is_whole_search {
            format!("The search ends: {worth}.")
        } else {
            format!("Pass {} ends: {worth}.", self.pass + 1)
        }
    }
}
