//! Writes the rows of a result file.

use std::io;
use std::mem::take;

use super::games;
use super::row::{Design, Entry, FORMAT, Identity};
use crate::cli::io::records::Records;
use crate::lab::breakdown::{Part, type_name};
use crate::lab::json::{Json, json};

/// The command and the swept values are in every row if together they take no more bytes than this.
/// Otherwise only the first row has them, so that a file grows with its rows alone.
const LONGEST_REPEATED: usize = 400;

/// How a file that we wrote starts, as CSV and as JSON Lines: a comparison's, and a match's.
const OPENINGS: [&str; 4] =
    ["sweep,sweep_value,trial,", "{\"sweep\":", "pairing,game,first,", "{\"pairing\":"];

/// Whether a file that begins with `head` may be one that we had only begun to write. After a crash,
/// what was not yet written may be there as zeros.
pub fn is_our_beginning(head: &[u8]) -> bool {
    let written = head.iter().take_while(|&&byte| byte != 0).count();
    let agrees = |opening: &&str| {
        opening.bytes().zip(&head[..written]).all(|(ours, &theirs)| ours == theirs)
    };
    OPENINGS.iter().any(agrees) && head[written..].iter().all(|&byte| byte == 0)
}

pub struct RowWriter {
    design: Design,
    records: Records,
    repeats: bool,
    is_first: bool,
}

impl RowWriter {
    pub fn new(design: Design, as_csv: bool) -> Self {
        let repeats =
            design.command.len() + json!(design.values).to_string().len() <= LONGEST_REPEATED;
        Self { design, records: Records::new(as_csv), repeats, is_first: true }
    }

    /// The next lines of the file.
    pub fn text<'a>(&mut self, rows: impl IntoIterator<Item = &'a Entry>) -> io::Result<Vec<u8>> {
        let record = |row| record(&self.design, row, take(&mut self.is_first), self.repeats);
        self.records.text(rows.into_iter().map(record))
    }
}

/// The fields that we write for such a row.
pub fn field_names(design: &Design, entry: &Entry) -> Vec<String> {
    let Json::Object(fields) = record(design, entry, false, false) else { return Vec::new() };
    fields.into_iter().map(|(name, _)| name.into()).collect()
}

/// New fields go at the end, where CSV readers do not mind them.
fn record(design: &Design, entry: &Entry, is_first: bool, repeats: bool) -> Json {
    let describes = is_first || repeats;
    let row = match entry {
        Entry::Run(row) => row,
        Entry::Game(row) => return games::record(design, row, describes),
    };
    let (run, breakdown) = (&row.run, row.run.breakdown.as_ref());
    let (depths, totals): (Vec<u16>, Vec<u64>) = run.progress.iter().copied().unzip();
    let setup = design.setup.iter().map(|(name, text)| json!([name, text]));
    json!({
        "sweep": design.parameter,
        "sweep_value": row.sweep_value,
        "trial": row.trial,
        "contender": row.contender,
        "name": row.name,
        "value": run.value,
        "evaluations": run.evaluations,
        "ordering_evaluations": run.ordering_evaluations,
        "nodes": run.nodes,
        "seconds": run.seconds,
        "minimal": row.minimal,
        "cutoffs_by_rank": run.cutoffs_by_rank,
        "depths": depths,
        "evaluations_by_depth": totals,
        "may_differ": run.may_differ,
        "interrupted": run.interrupted,
        "differs": run.differs,
        "used_oracle": run.used_oracle,
        "uniform_width": row.uniform_width,
        "sweep_values": describes.then_some(&design.values),
        "trials": design.trials,
        "contenders": design.contenders,
        "command": describes.then_some(&design.command),
        "format": FORMAT,
        "position": row.position,
        "best_move": run.best_move,
        "point": row.point,
        "points": design.points,
        "comparison": design.identity.to_string(),
        "peeks": run.peeks,
        "ordering_by_depth": run.ordering_progress,
        "minimal_pass": run.minimal_pass,
        "chose_best": run.chose_best,
        "best_case": breakdown.map(|it| it.best_case as u64),
        "passes": breakdown.map(|it| it.passes as u64),
        "parts": breakdown.map(|it| it.parts.iter().copied().map(part_text).collect::<Vec<_>>()),
        "replay": run.replay,
        "setup": is_first.then(|| setup.collect::<Json>().to_string()),
        "behaviour": Vec::from_iter(row.behaviour.iter().map(Identity::to_string)),
        "minimal_estimate": run.minimal_estimate,
    })
}

/// The node type, the depth and the counts, with `/` between them.
fn part_text(mut part: Part) -> String {
    let counts = part.counts().map(|count| count.to_string()).join("/");
    format!("{}/{}/{counts}", type_name(part.bound), part.depth)
}
