//! `plyward perft`

use std::time::Instant;

use serde_json::json;

use crate::failure::{Result, Status, fail};
use crate::games::{Game, GameArgs, Task};
use crate::output::{Printer, count, grouped};
use crate::suite::{Suite, verdict};

#[derive(clap::Args)]
pub struct Args {
    /// Count the paths of exactly this many plies; without it, check the counts that the file lists
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=i64::from(plyward::MAX_PLY)))]
    depth: Option<u16>,
    /// Of the counts that the file lists, check only those up to N
    #[arg(long, value_name = "N", conflicts_with = "depth", default_value_t = 5_000_000)]
    max_nodes: u64,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    args.game.seed_for(None)?;
    args.game.run(args.depth.map(|depth| depth.max(1)), Job { args, printer })
}

struct Job<'a> {
    args: &'a Args,
    printer: &'a mut Printer,
}

impl Task for Job<'_> {
    type Output = Status;

    fn run<G: Game>(self, game: &G) -> Result<Status> {
        let Self { args, printer } = self;
        let mut suite = Suite::open(game, &args.game)?;
        let (mut total, mut too_large) = (0, 0);
        while let Some(case) = suite.next_case()? {
            let listed = &case.expected.perft;
            let depths: Vec<u16> = match args.depth {
                Some(depth) => vec![depth],
                None if listed.is_empty() => {
                    return fail(
                        "--depth is needed, as this position comes with no counts to check",
                    );
                }
                None => listed
                    .iter()
                    .filter(|(_, paths)| *paths <= args.max_nodes)
                    .map(|&(depth, _)| depth)
                    .collect(),
            };
            too_large += if args.depth.is_none() { listed.len() - depths.len() } else { 0 };
            let mut position = G::for_perft(case.position);
            for depth in depths {
                let start = Instant::now();
                let nodes = plyward::check::perft(&mut position, depth);
                let seconds = start.elapsed().as_secs_f64();
                let expected =
                    listed.iter().find(|(listed, _)| *listed == depth).map(|&(_, paths)| paths);
                let met = expected.map(|expected| expected == nodes);
                suite.count(met);
                total += nodes;
                suite.bar.suspend(|| {
                    if printer.is_for_people() {
                        let place =
                            case.line.map_or(String::new(), |line| format!("line {line}: "));
                        return printer.say(
                            format!(
                                "{place}{nodes} paths of {depth} plies  {}",
                                verdict(met, expected)
                            )
                            .trim_end(),
                        );
                    }
                    Ok(printer.records([
                        json!({ "position": case.text, "depth": depth, "nodes": nodes,
                        "seconds": seconds, "line": case.line, "expected": expected, "ok": met }),
                    ])?)
                })?;
            }
        }
        let skipped = format!(
            " {} above --max-nodes {} went unchecked.",
            count(too_large as u64, "count"),
            grouped(args.max_nodes)
        );
        suite.finish(
            printer,
            &format!(
                "{} in all.{}",
                count(total, "path"),
                if too_large > 0 { &skipped } else { "" }
            ),
        )
    }
}
