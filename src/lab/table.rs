//! A summary in columns and lists.

use std::fmt;

use super::blocks::{self, Block, table, with_key};
use super::explanation;
use super::markup::shorten;
use super::ranking::rank_text;
use super::ratio::{Ratio, Verdict};
use super::summary::{Setback, Standing, Summary};

/// How many of each contender's worst positions a page or an explanation lists.
const DEFAULT_SETBACKS: usize = 3;

const MEANINGS: [(&str, &str); 13] = [
    (
        "rank",
        "The place by cost, or under a limit by depth. It is a range where the contender does not clearly differ from others.",
    ),
    (
        "depth reached",
        "The last depth that a search finished before its limit ended it. A ply is one move by one player.",
    ),
    ("depth ratio [95%]", "The depth reached over the first contender's."),
    ("cost", "The positions that a search and its orderer evaluated."),
    (
        "ratio to first [95%]",
        "The cost over the first contender's. With other positions it would most likely stay within the brackets. The difference is clear if they leave out 1.",
    ),
    (
        "× minimal",
        "The cost over that of one search at full depth that always tries the best move first, and has no table. Deepening adds to it, and a table can bring it below 1. A ~ marks an estimate from a sample.",
    ),
    ("ordering", "The part of the cost that is the orderer's own evaluations."),
    (
        "peeks",
        "The moves that the orderer made to look at the position after them, without evaluating it. They take time, and are no part of the cost.",
    ),
    ("nodes", "The positions that a search entered."),
    (
        "1st cut",
        "A cutoff is where one move is good enough that the others need no search. This is the share of cutoffs that came from the first move tried.",
    ),
    ("best move [95%]", "How often the move found is a best move."),
    ("ms", "The milliseconds of a search: processor time, unless it has several threads."),
    (
        "time ratio [95%]",
        "The time over the first contender's. The interval is widened to allow for a busy machine.",
    ),
];

impl Summary {
    pub(crate) fn is_explained(&self) -> bool {
        self.standings.iter().any(|standing| standing.breakdown.is_some())
    }

    /// How many of the worst positions to list unasked. Under a limit, a high cost is no setback.
    pub(crate) fn default_setbacks(&self) -> usize {
        if self.is_cut_short() { 0 } else { DEFAULT_SETBACKS }
    }

    /// All but the answer, with so many of each contender's worst positions.
    pub(crate) fn details(&self, setbacks: usize) -> Vec<Block> {
        let [standings, key] = self.table();
        let mut blocks = vec![standings, Block::Sentences(self.notes()), key];
        let lists = self.standings.iter().filter_map(|standing| self.worst(standing, setbacks));
        let lists: Vec<Block> = lists.collect();
        if !lists.is_empty() {
            blocks.push(Block::Heading("The worst positions".into()));
            blocks.extend(lists);
        }
        blocks.extend(explanation::blocks(self));
        blocks
    }

    /// The details, and then the answer: in a terminal, the end is what stays in view.
    pub(crate) fn blocks(&self, setbacks: usize) -> Vec<Block> {
        self.details(setbacks).into_iter().chain(self.answer("")).collect()
    }

    /// The standings, and the key to their columns.
    pub(crate) fn table(&self) -> [Block; 2] {
        let column = |heading: &str, cell: &dyn Fn(&Standing) -> Option<String>| {
            (heading.to_string(), self.standings.iter().map(cell).collect())
        };
        let any = |test: fn(&Standing) -> bool| self.standings.iter().any(test);
        let (orders, peeks) = (any(|it| it.ordering_evaluations > 0.0), any(|it| it.peeks > 0.0));
        let mean = |count: f64| format!("{count:.1}");
        let to_first = |standing: &Standing, ratio: Option<Ratio>| match standing.verdict {
            Verdict::Baseline => ratio.filter(|_| self.standings.len() > 1).map(|_| "1".into()),
            _ => ratio.map(|ratio| ratio.to_string()),
        };
        let about = if self.minimal_sample.is_some() { "~" } else { "" };
        let percent = |rate: f64| format!("{:.1}%", 100.0 * rate);
        let ends = |(low, high): (f64, f64)| format!(" [{:.1}, {:.1}]", 100.0 * low, 100.0 * high);
        let accuracy = |it: Ratio| percent(it.value) + &it.interval.map(ends).unwrap_or_default();
        let is_ranked = self.standings.len() > 2;
        let rows = table([
            column("contender", &|it| Some(it.name.clone())),
            column("rank", &|it| is_ranked.then(|| rank_text((it.rank, it.last_rank)))),
            column("depth reached", &|it| self.is_cut_short().then(|| format!("{:.2}", it.depth))),
            column("depth ratio [95%]", &|it| to_first(it, it.depth_ratio_to_first)),
            column("cost", &|it| Some(mean(it.cost))),
            column("ratio to first [95%]", &|it| to_first(it, it.total_ratio_to_first)),
            column("× minimal", &|it| {
                it.cost_to_minimal.map(|ratio| format!("{about}{ratio:.2}"))
            }),
            column("ordering", &|it| orders.then(|| mean(it.ordering_evaluations))),
            column("peeks", &|it| peeks.then(|| mean(it.peeks))),
            column("nodes", &|it| Some(mean(it.nodes))),
            column("1st cut", &|it| it.first_move_cutoff_rate().map(percent)),
            column("best move [95%]", &|it| it.accuracy.map(accuracy)),
            column("ms", &|it| Some(format!("{:.3}", it.seconds * 1e3))),
            column("time ratio [95%]", &|it| to_first(it, it.time_ratio_to_first)),
        ]);
        with_key(rows, &MEANINGS)
    }

    fn worst(&self, standing: &Standing, most: usize) -> Option<Block> {
        let (name, first) = (&standing.name, &self.standings[0].name);
        let is_first = standing.verdict == Verdict::Baseline;
        let case = |it: &Setback| {
            let Setback { trial, cost, first_cost, .. } = it;
            let position = it.position.as_ref().filter(|text| !text.is_empty());
            let position =
                position.map_or(String::new(), |text| format!(" ({})", shorten(text, 40)));
            let times = cost / first_cost.max(1.0);
            let against = match is_first {
                true => String::new(),
                false => format!(" against {first_cost}, {times:.2} times as much"),
            };
            (format!("Trial {trial}{position} cost {cost}{against}."), it.replay.clone())
        };
        let cases: Vec<_> = standing.worst.iter().take(most).map(case).collect();
        let caption =
            if is_first { format!("{name}, by cost") } else { format!("{name}, against {first}") };
        (!cases.is_empty()).then_some(Block::Cases(caption, cases))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setbacks = if self.is_explained() { self.default_setbacks() } else { 0 };
        f.write_str(&blocks::text(&self.blocks(setbacks)))
    }
}
