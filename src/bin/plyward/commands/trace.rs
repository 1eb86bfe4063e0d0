//! `plyward trace`

use std::collections::HashSet;
use std::path::PathBuf;

use plyward::lab::draw::Drawing;
use plyward::observe::{Arrival, Departure, Observer, Shortcut, Trace};
use plyward::order::Feedback;
use plyward::{Keyed, Score, legal_moves};
use serde_json::json;

use super::search::SearchArgs;
use crate::engine::{self, Defaults, Recipe};
use crate::failure::{Result, Status, refuse};
use crate::games::{Game, Task};
use crate::output::{Printer, count, move_texts, or_dash, value_json};
use crate::suite::Suite;
use crate::{files, interrupt};

/// Pruned leaves are listed for trees of up to this many leaves.
const MOST_LEAVES: u64 = 1_000_000;
/// People are shown this many of them.
const MOST_SHOWN: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// Also draw the tree into this SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also write the tree into this file for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Draw the levels nearest the root that fit in N nodes
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    max_nodes: u32,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    let switches = &args.search.method.switches;
    refuse(
        switches.threads.is_some_and(|threads| threads > 1),
        "--threads",
        "cannot be traced: a trace follows one thread",
    )?;
    refuse(
        switches.multi_pv.is_some_and(|lines| lines > 1),
        "--multi-pv",
        "cannot be traced: a trace shows one pass",
    )?;
    args.svg.iter().chain(&args.dot).try_for_each(|path| files::check_writable(path))?;
    args.search.game.run(args.search.limits.depth, Job { args, printer })
}

struct Job<'a> {
    args: &'a Args,
    printer: &'a mut Printer,
}

impl Task for Job<'_> {
    type Output = Status;

    fn run<G: Game>(self, game: &G) -> Result<Status> {
        let Self { args, printer } = self;
        let search = &args.search;
        let seed = search.game.seed_for(search.method.order.as_ref())?;
        let mut engine =
            Recipe::new(game, &search.method, &search.limits, Defaults::TEXTBOOK, seed)?
                .build::<G>()?;
        let mut case = Suite::single(game, &search.game)?;
        let limits =
            engine::limits(game, &search.limits, G::DEPTHS.trace)?.stop_on(interrupt::handle());
        let mut watcher = Watcher {
            trace: Trace::new(args.max_nodes as usize),
            scored: game.height().map(|_| HashSet::new()),
        };
        let report = engine.observe(&mut case.position, &limits, &mut watcher)?;

        let drawing = Drawing::labelled(&watcher.trace, &report.pv, |path| game.label(path));
        args.svg.iter().try_for_each(|path| files::replace(path, &drawing.svg()))?;
        args.dot.iter().try_for_each(|path| files::replace(path, &drawing.dot()))?;
        let scored = watcher.scored.filter(|_| !report.iterations.is_empty());
        let pruned =
            scored.and_then(|scored| pruned_leaves(&mut case.position, report.depth, &scored));
        let (stats, pv) = (&report.stats, move_texts(&report.pv));
        if !printer.is_for_people() {
            let (value, bound) =
                (report.value.map(value_json), report.value.map(|_| report.bound.to_string()));
            printer.records([json!({ "position": case.text, "value": value, "bound": bound, "pv": pv, "pruned_leaves": pruned,
                "nodes": stats.nodes, "evaluations": stats.evaluations, "ordering_evaluations": stats.ordering_evaluations,
                "used_oracle": stats.used_oracle })])?;
            return Ok(Status::Done);
        }
        let (value, nodes, evaluations) = (
            or_dash(report.value),
            count(stats.nodes, "node"),
            count(stats.evaluations, "evaluation"),
        );
        let value =
            if report.bound == plyward::Bound::Lower { format!("at least {value}") } else { value };
        printer.say(format_args!(
            "{}Value {value}, by the line {}; {nodes}, {evaluations}.",
            drawing.text(),
            pv.join(" ")
        ))?;
        if let Some(pruned) = pruned {
            let more = if pruned.len() > MOST_SHOWN {
                format!(" … ({} in all)", pruned.len())
            } else {
                String::new()
            };
            let shown = move_texts(&pruned[..pruned.len().min(MOST_SHOWN)]).join(", ");
            printer.say(format_args!(
                "Pruned leaves: {}{more}.",
                if pruned.is_empty() { "none" } else { &shown }
            ))?;
        }
        if stats.used_oracle {
            printer.say(super::search::ORACLE_NOTE)?;
        }
        Ok(Status::Done)
    }
}

/// A trace that also notes, for a tree, the keys of the nodes that were scored in any pass.
struct Watcher<M, S> {
    trace: Trace<M, S>,
    scored: Option<HashSet<u64>>,
}

impl<P: Keyed, S: Score> Observer<P, S> for Watcher<P::Move, S> {
    fn enter(&mut self, position: &P, arrival: &Arrival<'_, P::Move, S>) {
        self.trace.enter(position, arrival);
    }

    fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        self.scored.take_if(|scored| scored.len() as u64 > 2 * MOST_LEAVES);
        if let Some(scored) = self
            .scored
            .as_mut()
            .filter(|_| matches!(shortcut, Shortcut::Ending | Shortcut::Horizon))
        {
            scored.insert(position.key());
        }
        self.trace.shortcut(position, shortcut);
    }

    fn moves_done(&mut self, position: &P, result: &Feedback<'_, P::Move>) {
        self.trace.moves_done(position, result);
    }

    fn leave(&mut self, position: &P, departure: &Departure<S>) {
        self.trace.leave(position, departure);
    }
}

/// The leaves of the tree down to `depth` that were never scored, numbered from the left.
fn pruned_leaves<P: Keyed>(root: &mut P, depth: u16, scored: &HashSet<u64>) -> Option<Vec<u64>> {
    fn walk<P: Keyed>(
        node: &mut P,
        depth: u16,
        leaf: &mut dyn FnMut(u64) -> Option<()>,
    ) -> Option<()> {
        if depth == 0 || node.outcome().is_some() {
            return leaf(node.key());
        }
        legal_moves(node).iter().try_for_each(|mv| {
            let undo = node.make(mv);
            let walked = walk(node, depth - 1, leaf);
            node.unmake(mv, undo);
            walked
        })
    }
    let (mut pruned, mut number) = (Vec::new(), 0);
    walk(root, depth, &mut |key| {
        number += 1;
        pruned.extend((!scored.contains(&key)).then_some(number));
        (number <= MOST_LEAVES).then_some(())
    })?;
    Some(pruned)
}
