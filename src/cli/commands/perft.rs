//! The command `perft`.

use std::time::Instant;

use crate::MAX_PLY;
use crate::cli::args::numbers::whole;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, fail};
use crate::cli::formats::case::Case;
use crate::cli::io::output::{Printer, count, grouped};
use crate::cli::suite::reader::{Suite, verdict};
use crate::lab::json::json;

#[derive(clap::Args)]
pub struct Args {
    /// Count the move sequences of exactly this many plies; without it, check the counts that the file lists
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=i64::from(MAX_PLY)))]
    pub depth: Option<u16>,
    /// Check only the counts in the file that are at most N
    #[arg(long, value_name = "N", conflicts_with = "depth", default_value_t = 5_000_000, value_parser = whole::<u64>)]
    max_nodes: u64,
}

pub fn run(args: &Args, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    game.refuse_ignored_seed(std::iter::empty())?;
    let mut suite = Suite::open(game)?;
    let worked = count_all(args, game, &mut suite, printer);
    suite.conclude(worked)
}

fn count_all(
    args: &Args,
    game: &Variant<'_>,
    suite: &mut Suite,
    printer: &mut Printer,
) -> Result<()> {
    let (mut total, mut too_large) = (0, 0);
    while let Some(Case { position, about }) = suite.next_case(game)? {
        let listed = &about.expected.perft;
        let depths = match args.depth {
            Some(depth) => vec![depth],
            None if listed.is_empty() => {
                return fail("--depth is needed, as this position comes with no counts to check");
            }
            None => {
                let small = listed.iter().filter(|(_, paths)| *paths <= args.max_nodes);
                too_large += listed.len() - small.clone().count();
                small.map(|&(depth, _)| depth).collect()
            }
        };
        for depth in depths {
            let start = Instant::now();
            let nodes = position.perft(depth)?;
            let seconds = start.elapsed().as_secs_f64();
            let expected =
                listed.iter().find(|(listed, _)| *listed == depth).map(|&(_, paths)| paths);
            let met = expected.map(|expected| expected == nodes);
            suite.count(met);
            total += nodes;
            suite.bar.suspend(|| {
                if printer.is_for_people() {
                    let place = about.line.map_or(String::new(), |line| format!("line {line}: "));
                    let verdict = verdict(met, expected);
                    let text = format!("{place}{nodes} paths of {depth} plies  {verdict}");
                    return printer.say(text.trim_end());
                }
                printer.records([json!({ "position": about.text, "depth": depth, "nodes": nodes,
                    "seconds": seconds, "line": about.line, "expected": expected, "ok": met })])
            })?;
        }
    }
    let mut effort = format!("{} in all.", count(total, "path"));
    if too_large > 0 {
        let (counts, most) = (count(too_large as u64, "count"), grouped(args.max_nodes));
        effort += &format!(" {counts} above --max-nodes {most} went unchecked.");
    }
    suite.summarize(printer, &effort)
}
