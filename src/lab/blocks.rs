//! The pieces that a report is made of, and how they look as plain text.

use std::fmt;

use super::markup::{columns, printable};

pub(crate) enum Block {
    Heading(String),
    /// One row for each contender, after a row of headings.
    Standings(Vec<Vec<String>>),
    /// A table about one contender, under its name.
    Detail(String, Vec<Vec<String>>),
    Sentences(Vec<String>),
    /// Sentences about one contender, each perhaps with a command, under a caption.
    Cases(String, Vec<(String, Option<String>)>),
}

/// A table from its columns, each a heading and cells. One without any cell is left out.
pub(crate) fn table(
    columns: impl IntoIterator<Item = (String, Vec<Option<String>>)>,
) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for (heading, cells) in
        columns.into_iter().filter(|(_, cells)| cells.iter().any(Option::is_some))
    {
        rows.resize(cells.len() + 1, Vec::new());
        let cells = cells.into_iter().map(|cell| cell.unwrap_or("-".into()));
        rows.iter_mut()
            .zip(std::iter::once(heading).chain(cells))
            .for_each(|(row, cell)| row.push(cell));
    }
    rows
}

fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| columns(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let cell = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - columns(cell));
        if column == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect()).collect()
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = match self {
            Self::Heading(text) => vec![format!("{text}:")],
            Self::Standings(rows) => aligned(rows),
            Self::Detail(caption, rows) => [vec![caption.clone()], aligned(rows)].concat(),
            Self::Sentences(sentences) => sentences.clone(),
            Self::Cases(caption, cases) => {
                let lines = cases.iter().flat_map(|(sentence, command)| {
                    [Some(format!("  {sentence}")), command.as_ref().map(|it| format!("    {it}"))]
                });
                std::iter::once(caption.clone()).chain(lines.flatten()).collect()
            }
        };
        f.write_str(&lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
    }
}

/// The blocks, with a blank line between them.
pub(crate) fn text(blocks: &[Block]) -> String {
    blocks.iter().map(Block::to_string).collect::<Vec<_>>().join("\n\n")
}
