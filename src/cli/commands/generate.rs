//! The command `generate`.

use std::io::{BufWriter, Write};

use crate::cli::args::numbers::{plies, positive, whole};
use crate::cli::args::trees::{ScoresName, SyntheticArgs, TextArgs};
use crate::cli::failure::{Result, Status};
use crate::cli::io::output::Printer;
use crate::cli::tool::Tool;
use crate::lab::json::json;

#[derive(clap::Args)]
struct Args {
    #[command(flatten)]
    synthetic: SyntheticArgs,
    /// The seed of the tree
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = whole::<u64>)]
    seed: u64,
    /// The depth of the tree [default: 7]
    #[arg(long, value_name = "N", value_parser = plies)]
    depth: Option<u16>,
    /// The number of trees, one on each line; tree i, from 0, uses seed + i
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive)]
    trials: u64,
    /// Whose point of view the scores take [default: root]
    #[arg(long, value_enum, ignore_case = true)]
    scores: Option<ScoresName>,
}

pub fn tool() -> Tool {
    Tool::new(
        "generate",
        "Print a synthetic tree as tree text",
        "--width 3 --depth 2 --seed 7",
        run,
    )
}

fn run(args: &Args, printer: &mut Printer) -> Result<Status> {
    let recipe = args.synthetic.recipe(args.depth, args.seed)?;
    for seed in (0..args.trials).map(|trial| args.seed.wrapping_add(trial)) {
        let tree = recipe.seed(seed).store()?;
        let text = TextArgs { width: None, scores: args.scores }.format().display(&tree);
        if printer.is_for_people() {
            let mut output = BufWriter::new(std::io::stdout().lock());
            writeln!(output, "{text}")?;
            output.flush()?;
        } else {
            printer.records([json!({ "seed": seed, "tree": text.to_string() })])?;
        }
    }
    Ok(Status::Done)
}
