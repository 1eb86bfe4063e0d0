//! The command `perft`.

use std::time::Instant;

use crate::MAX_PLY;
use crate::cli::args::numbers::whole;
use crate::cli::erased::variant::{AnyCase, Variant};
use crate::cli::failure::{Result, Status, fail};
use crate::cli::formats::case::Case;
use crate::cli::io::output::{Printer, count, grouped};
use crate::cli::suite::reader::{Suite, verdict};
use crate::lab::json::json;

#[derive(clap::Args)]
pub struct Args {
    /// Count the paths of exactly this many plies; without it, check the counts that the file lists
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=i64::from(MAX_PLY)))]
    pub depth: Option<u16>,
    /// Of the counts that the file lists, check only those up to N
    #[arg(long, value_name = "N", conflicts_with = "depth", default_value_t = 5_000_000, value_parser = whole::<u64>)]
    max_nodes: u64,
}

pub fn run(args: &Args, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    game.refuse_idle_seed(std::iter::empty())?;
    let mut counter = Counter { args, suite: Suite::open(game)?, total: 0, too_large: 0 };
    let mut work = || {
        while let Some(case) = counter.suite.next_case(game)? {
            counter.count(&case, printer)?;
        }
        counter.summarize(printer)
    };
    let worked = work();
    counter.suite.conclude(worked)
}

struct Counter<'a> {
    args: &'a Args,
    suite: Suite,
    total: u64,
    /// The listed counts that are above `--max-nodes`.
    too_large: usize,
}

impl Counter<'_> {
    fn count(&mut self, Case { position, about }: &AnyCase, printer: &mut Printer) -> Result<()> {
        let listed = &about.expected.perft;
        let depths: Vec<u16> = match self.args.depth {
            Some(depth) => vec![depth],
            None if listed.is_empty() => {
                return fail("--depth is needed, as this position comes with no counts to check");
            }
            None => listed
                .iter()
                .filter(|(_, paths)| *paths <= self.args.max_nodes)
                .map(|&(depth, _)| depth)
                .collect(),
        };
        self.too_large += if self.args.depth.is_none() { listed.len() - depths.len() } else { 0 };
        for depth in depths {
            let start = Instant::now();
            let nodes = position.perft(depth)?;
            let seconds = start.elapsed().as_secs_f64();
            let expected =
                listed.iter().find(|(listed, _)| *listed == depth).map(|&(_, paths)| paths);
            let met = expected.map(|expected| expected == nodes);
            self.suite.count(met);
            self.total += nodes;
            self.suite.bar.suspend(|| {
                if printer.is_for_people() {
                    let place = about.line.map_or(String::new(), |line| format!("line {line}: "));
                    return printer.say(
                        format!(
                            "{place}{nodes} paths of {depth} plies  {}",
                            verdict(met, expected)
                        )
                        .trim_end(),
                    );
                }
                printer.records([json!({ "position": about.text, "depth": depth, "nodes": nodes,
                    "seconds": seconds, "line": about.line, "expected": expected, "ok": met })])
            })?;
        }
        Ok(())
    }

    fn summarize(&self, printer: &mut Printer) -> Result<()> {
        let mut effort = format!("{} in all.", count(self.total, "path"));
        if self.too_large > 0 {
            let (counts, most) =
                (count(self.too_large as u64, "count"), grouped(self.args.max_nodes));
            effort += &format!(" {counts} above --max-nodes {most} went unchecked.");
        }
        self.suite.summarize(printer, &effort)
    }
}
