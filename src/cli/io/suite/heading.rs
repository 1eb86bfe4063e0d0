//! A suite that is a table: its heading says what each column holds.

use super::case::{BadLine, Read, read_score};
use super::lines::without_comment;
use super::notation;
use super::operations::Operation;
use crate::cli::game::any::AnyPosition;
use crate::cli::io::cells::{DELIMITERS, ends_in_quotes, field_name, split};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Position,
    Score,
    BestMove,
    Id,
    Other,
}

fn column(heading: &str) -> Column {
    match field_name(heading).as_str() {
        "position" | "positions" | "pos" | "moves" | "moves_played" | "sequence" | "board"
        | "fen" | "epd" | "opening" => Column::Position,
        "score" | "scores" | "value" | "result" | "expected" | "expected_score" | "margin"
        | "outcome" | "eval" | "evaluation" => Column::Score,
        "bm" | "best" | "best_move" | "best_moves" | "bestmove" => Column::BestMove,
        "id" | "name" | "label" => Column::Id,
        _ => Column::Other,
    }
}

/// Whether `line` heads a single column of positions. A plural may as well be a title.
pub fn names_positions(line: &str) -> bool {
    column(line) == Column::Position && field_name(line) != "positions"
}

pub struct Heading {
    columns: Vec<(Column, String)>,
    /// `None` for white space.
    pub delimiter: Option<u8>,
}

fn cells(line: &str, delimiter: Option<u8>) -> Vec<String> {
    match delimiter {
        Some(delimiter) => split(line, delimiter),
        None => line.split_whitespace().map(String::from).collect(),
    }
}

impl Heading {
    /// Reads a line that names two columns or more, that of the positions among them.
    pub fn read(line: &str) -> Option<Self> {
        DELIMITERS.map(Some).into_iter().chain([None]).find_map(|delimiter| {
            let names = cells(line, delimiter);
            let mut columns: Vec<(Column, String)> = Vec::new();
            for name in names {
                let kind =
                    Some(column(&name)).filter(|kind| columns.iter().all(|it| it.0 != *kind));
                columns.push((kind.unwrap_or(Column::Other), name));
            }
            if let [(Column::Score, _), (other, _)] | [(other, _), (Column::Score, _)] =
                &mut columns[..]
                && *other == Column::Other
                && delimiter.is_some()
            {
                *other = Column::Position;
            }
            let has = |kind: Column| columns.iter().any(|column| column.0 == kind);
            let is_prose = delimiter.is_none() && has(Column::Other);
            let has_numbers = columns.iter().any(|column| column.1.parse::<f64>().is_ok());
            (columns.len() > 1 && has(Column::Position) && !is_prose && !has_numbers)
                .then_some(Self { columns, delimiter })
        })
    }

    /// Whether it is so plainly a heading that it cannot be a spoilt row.
    pub fn is_certain(&self) -> bool {
        self.columns.iter().filter(|(_, name)| column(name) != Column::Other).count() > 1
    }

    /// Whether the line has cells at all. One that has none is read as an ordinary line.
    pub fn divides(&self, line: &str) -> bool {
        cells(line, self.delimiter).len() > 1 || self.columns[0].0 != Column::Position
    }

    /// A `#` is part of a cell, such as `test #1`, if the row needs what follows it to be whole.
    pub fn without_comment<'a>(&self, line: &'a str) -> &'a str {
        let (stripped, first) = (without_comment(line), line.trim_start());
        let is_whole = |text: &str| cells(text, self.delimiter).len() == self.columns.len();
        let is_label = first.strip_prefix('#').is_some_and(|rest| !rest.starts_with([' ', '#']))
            && self.columns[0].0 != Column::Position;
        let is_data = self.delimiter.is_some() && is_whole(line) && !is_whole(stripped);
        if is_data && (is_label || !stripped.is_empty()) { line } else { stripped }
    }

    pub fn read_row(&self, start: &AnyPosition, line: &str) -> Read<AnyPosition> {
        if self.delimiter.is_some_and(|delimiter| ends_in_quotes(line, delimiter)) {
            let quote = &line[line.find('"').unwrap_or(0)..];
            return Err(BadLine::at(line, quote, "a quote in this row is never closed"));
        }
        let cells = cells(line, self.delimiter);
        let mut searched = 0;
        // A cell has lost its quotes, so its place is that of its text.
        let places: Vec<&str> = cells
            .iter()
            .map(|cell| {
                let at = line[searched..].find(cell.as_str()).map(|at| searched + at);
                let place = &line[at.unwrap_or(searched)..];
                searched = at.map_or(searched, |at| at + cell.len());
                place
            })
            .collect();
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let place_of = |kind| self.columns.iter().position(|column| column.0 == kind);
        let position = place_of(Column::Position).filter(|&place| place < cells.len());
        let Some(position) = position.filter(|_| filled <= self.columns.len()) else {
            let reason = format!("it has {filled} cells under {} headings", self.columns.len());
            return Err(BadLine::at(line, places.get(self.columns.len()).unwrap_or(&line), reason));
        };
        if cells[position].is_empty() {
            let reason = "the position's cell is empty; the game's first position is written start";
            return Err(BadLine::at(line, places[position], reason));
        }
        let case = notation::position(start, &cells[position]);
        let mut case = case.map_err(|bad| bad.within(line, places[position]))?;
        for (((kind, name), cell), place) in self.columns.iter().zip(&cells).zip(places) {
            let read = match (kind, case.position.scale()) {
                _ if cell.is_empty() => Ok(()),
                (Column::Position, _) => Ok(()),
                (Column::Score, Some(scale)) => read_score(cell, cell, scale)
                    .map(|score| case.about.expected.score = Some(score)),
                (Column::BestMove, _) => Operation { code: "bm", operands: cell }.apply(
                    &mut case,
                    notation::read_move,
                    cell,
                ),
                (Column::Id, _) => {
                    case.about.id = Some(cell.clone());
                    Ok(())
                }
                (Column::Score | Column::Other, _) => {
                    case.about.passed_over.push(format!("the column {name:?}"));
                    Ok(())
                }
            };
            read.map_err(|bad| bad.within(line, place))?;
        }
        Ok(case)
    }
}
