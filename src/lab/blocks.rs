//! The pieces that a report is made of, and how they look as plain text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::markup::printable;

pub(crate) enum Block {
    Heading(String),
    /// One row for each contender, after a row of headings.
    Standings(Vec<Vec<String>>),
    /// A table about one contender, under its name.
    Detail(String, Vec<Vec<String>>),
    Sentences(Vec<String>),
    /// A sentence that stands out, and perhaps its reason.
    Answer(String, Option<String>),
    /// The headings of a table, with what they mean. Only a page shows them, as the manual is further away.
    Key(Vec<(&'static str, &'static str)>),
    /// Sentences about one contender, each perhaps with a command, under a caption.
    Cases(String, Vec<(String, Option<String>)>),
}

/// A table from its columns, each a heading and cells. One without any cell is left out.
pub(crate) fn table(
    columns: impl IntoIterator<Item = (String, Vec<Option<String>>)>,
) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    let columns = columns.into_iter().filter(|(_, cells)| cells.iter().any(Option::is_some));
    for (heading, cells) in columns {
        rows.resize(cells.len() + 1, Vec::new());
        rows[0].push(heading);
        for (row, cell) in rows[1..].iter_mut().zip(cells) {
            row.push(cell.unwrap_or("-".into()));
        }
    }
    rows
}

/// A table, followed by those of the `meanings` whose headings it has.
pub(super) fn with_key(
    rows: Vec<Vec<String>>,
    meanings: &[(&'static str, &'static str)],
) -> [Block; 2] {
    let is_shown = |(term, _): &(&str, &str)| rows.iter().take(1).flatten().any(|it| it == term);
    let key = meanings.iter().copied().filter(is_shown).collect();
    [Block::Standings(rows), Block::Key(key)]
}

/// The lines of a table. `alignment` has an `l` or an `r` for each column, and those beyond it are `r`.
pub(crate) fn aligned(alignment: &str, rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let padded = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        match alignment.as_bytes().get(column) {
            Some(b'l') => format!("{cell}{padding}"),
            _ => format!("{padding}{cell}"),
        }
    };
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row.iter().enumerate().map(padded).collect();
        cells.join("  ").trim_end().to_string()
    };
    rows.iter().map(line).collect()
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = match self {
            Self::Heading(text) => vec![format!("{text}:")],
            Self::Standings(rows) => aligned("l", rows),
            Self::Detail(caption, rows) => [vec![caption.clone()], aligned("l", rows)].concat(),
            Self::Sentences(sentences) => sentences.clone(),
            Self::Answer(answer, reason) => [answer].into_iter().chain(reason).cloned().collect(),
            Self::Key(terms) => {
                terms.iter().map(|(term, meaning)| format!("{term}: {meaning}")).collect()
            }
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
    let shown = blocks.iter().filter(|block| !matches!(block, Block::Key(_)));
    shown.map(Block::to_string).collect::<Vec<_>>().join("\n\n")
}

/// A whole number with its thousands marked.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let marked = digits.char_indices().map(|(place, digit)| match (digits.len() - place) % 3 {
        0 if place > 0 => format!(",{digit}"),
        _ => digit.to_string(),
    });
    marked.collect()
}

/// "1 trial", "2 trials".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
