//! `plyward theory`

use plyward::lab::theory::{branching, cumulative, maximal, minimal};
use serde_json::json;

use crate::failure::{Result, Status, fail};
use crate::output::{Printer, grouped, or_dash, row};

#[derive(clap::Args)]
pub struct Args {
    /// Moves in every position
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    width: u32,
    /// The deepest row of the table
    #[arg(long, default_value_t = 7, value_parser = crate::args::plies)]
    depth: u16,
}

pub fn run(&Args { width, depth }: &Args, printer: &mut Printer) -> Result<Status> {
    let mut rows = vec![row!["depth", "minimal", "maximal", "cumulative", "branching"]];
    let mut records = Vec::new();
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
        rows.push(row![
            depth,
            grouped(least),
            grouped(most),
            grouped(sum),
            or_dash(factor.map(|factor| format!("{factor:.4}")))
        ]);
        let [least, most, sum] = [least, most, sum].map(|leaves| leaves.to_string());
        records.push(json!({ "depth": depth, "minimal": least, "maximal": most, "cumulative": sum, "branching": factor }));
    }
    if printer.is_for_people() {
        printer.table("rrrrr", &rows)?;
    } else {
        printer.records(records)?;
    }
    Ok(Status::Done)
}
