//! `plyward generate`

use std::io::{BufWriter, Write};

use plyward::games::tree::TextFormat;
use serde_json::json;

use crate::failure::{Result, Status};
use crate::games::{ScoresName, SyntheticArgs};
use crate::output::Printer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    synthetic: SyntheticArgs,
    /// The depth of the tree [default: 7]
    #[arg(long, value_name = "N", value_parser = crate::args::plies)]
    depth: Option<u16>,
    /// For whom to write the scores [default: root]
    #[arg(long, value_enum, ignore_case = true)]
    scores: Option<ScoresName>,
}

pub fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    let tree = args.synthetic.recipe(args.depth).store()?;
    let text = TextFormat::new().scores(ScoresName::or_root(args.scores)).display(&tree);
    if printer.is_for_people() {
        let mut output = BufWriter::new(std::io::stdout().lock());
        writeln!(output, "{text}")?;
        output.flush()?;
    } else {
        printer.records([json!({ "seed": args.synthetic.seed(), "tree": text.to_string() })])?;
    }
    Ok(Status::Done)
}
