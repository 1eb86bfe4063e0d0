//! The command `theory`.

use crate::lab::json::json;
use crate::lab::theory::{average, average_branching, branching, cumulative, maximal, minimal};

use crate::cli::failure::{Result, Status, fail};
use crate::cli::io::output::{Printer, grouped, or_dash, row};
use crate::cli::tool::Tool;

#[derive(clap::Args)]
struct Args {
    /// Moves in every position
    #[arg(long, default_value_t = 5, value_parser = crate::cli::args::numbers::between(1, u32::MAX))]
    width: u32,
    /// The deepest row of the table
    #[arg(long, default_value_t = 7, value_parser = crate::cli::args::numbers::plies)]
    depth: u16,
}

pub fn tool() -> Tool {
    Tool::new(
        "theory",
        "Alpha-beta's best, worst and average case on uniform trees",
        "--width 36 --depth 8",
        run,
    )
}

fn run(&Args { width, depth }: &Args, printer: &mut Printer) -> Result<Status> {
    let mut rows =
        vec![row!["depth", "minimal", "maximal", "cumulative", "branching", "average", "growth"]];
    let (mut records, limit) = (Vec::new(), average_branching(width));
    // The averages of the last two depths. Odd and even plies differ, so growth is taken over both.
    let mut earlier = [None, Some(1.0)];
    for depth in 1..=depth {
        let (Some(least), Some(most), Some(sum)) =
            (minimal(width, depth), maximal(width, depth), cumulative(width, depth))
        else {
            let deepest = depth - 1;
            return fail(format_args!(
                "at width {width} the counts pass the range of exact integers (2^128) at depth {depth}; the deepest that fits is {deepest}"
            ));
        };
        let factor = branching(width, depth);
        let mean = average(width, depth);
        let growth = mean.zip(earlier[0]).map(|(mean, earlier)| (mean / earlier).sqrt());
        earlier = [earlier[1], mean];
        rows.push(row![
            depth,
            grouped(least),
            grouped(most),
            grouped(sum),
            or_dash(factor.map(|factor| format!("{factor:.4}"))),
            or_dash(mean.map(|mean| if mean < 1e6 {
                format!("{mean:.2}")
            } else {
                format!("{mean:.5e}")
            })),
            or_dash(growth.map(|growth| format!("{growth:.4}")))
        ]);
        let [least, most, sum] = [least, most, sum].map(|leaves| leaves.to_string());
        records.push(json!({ "depth": depth, "minimal": least, "maximal": most, "cumulative": sum, "branching": factor,
            "average": mean, "average_growth": growth, "average_branching": limit }));
    }
    if printer.is_for_people() {
        printer.table("rrrrrrr", &rows)?;
        printer.say(format_args!(
            "\nCumulative sums the minimal trees, as deepening must, and branching is how that grows.\n\
             The average is alpha-beta's on independent leaves. Its growth, per ply over two plies, tends to Pearl's {limit:.4}."
        ))?;
    } else {
        printer.records(records)?;
    }
    Ok(Status::Done)
}
