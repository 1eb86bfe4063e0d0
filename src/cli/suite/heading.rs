//! A suite that is a table: its heading says what each column holds.

use super::puzzle;
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::notation;
use crate::cli::formats::case::{BadLine, Read, read_score};
use crate::cli::formats::lines::without_comment;
use crate::cli::formats::operations::Operation;
use crate::cli::io::cells::{DELIMITERS, ends_in_quotes, field_name, filled, split};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Position,
    Score,
    BestMove,
    Id,
    /// A puzzle's moves, as lichess lists them.
    Solution,
    Other,
}

fn column(heading: &str) -> Column {
    match field_name(heading).as_str() {
        "position" | "positions" | "pos" | "moves" | "moves_played" | "sequence" | "board"
        | "fen" | "epd" | "opening" => Column::Position,
        "score" | "scores" | "value" | "result" | "expected" | "expected_score" | "margin"
        | "outcome" | "eval" | "evaluation" => Column::Score,
        "bm" | "best" | "best_move" | "best_moves" | "bestmove" => Column::BestMove,
        "id" | "name" | "label" | "puzzleid" | "puzzle_id" => Column::Id,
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

/// The columns that `line` names, if it has two or more and no number. Of two of a kind the first counts.
fn columns(line: &str, delimiter: Option<u8>) -> Option<Vec<(Column, String)>> {
    let names = cells(line, delimiter);
    let fields: Vec<String> = names.iter().map(|name| field_name(name)).collect();
    let has = |wanted: &[&str]| fields.iter().any(|field| wanted.contains(&&**field));
    let has_puzzles = has(&["fen"]) && has(&["puzzleid", "puzzle_id", "themes"]);
    let several_positions =
        names.iter().filter(|name| column(name) == Column::Position).count() > 1;
    let mut columns: Vec<(Column, String)> = Vec::new();
    for (name, field) in names.iter().zip(&fields) {
        let kind = match &**field {
            "moves" if has_puzzles => Column::Solution,
            // Beside its moves, an opening is a name.
            "opening" if several_positions => Column::Other,
            _ => column(name),
        };
        let is_first = columns.iter().all(|it| it.0 != kind);
        columns.push((if is_first { kind } else { Column::Other }, name.clone()));
    }
    (names.len() > 1 && names.iter().all(|name| name.parse::<f64>().is_err())).then_some(columns)
}

impl Heading {
    /// Reads a line that names two columns or more, that of the positions among them.
    pub fn read(line: &str) -> Option<Self> {
        DELIMITERS.map(Some).into_iter().chain([None]).find_map(|delimiter| {
            let mut columns = columns(line, delimiter)?;
            if let [(Column::Score, _), (other, _)] | [(other, _), (Column::Score, _)] =
                &mut columns[..]
                && *other == Column::Other
                && delimiter.is_some()
            {
                *other = Column::Position;
            }
            let has = |kind: Column| columns.iter().any(|column| column.0 == kind);
            let is_prose = delimiter.is_none() && has(Column::Other);
            (has(Column::Position) && !is_prose).then_some(Self { columns, delimiter })
        })
    }

    /// Reads a line that names no column of positions, if the `row` under it has as many cells.
    pub fn above(line: &str, row: &str) -> Option<Self> {
        DELIMITERS.map(Some).into_iter().find_map(|delimiter| {
            let columns = columns(line, delimiter)?;
            (cells(row, delimiter).len() == columns.len()).then_some(Self { columns, delimiter })
        })
    }

    /// Takes the positions from the one unknown column in which `row` has one, and returns its name.
    /// A row that starts with its position, and is an ordinary line, needs no heading.
    pub fn find_positions(&mut self, start: &AnyPosition, row: &str) -> Option<String> {
        const COUNTERS: [&str; 6] = ["", "n", "no", "nr", "number", "index"];
        let is_unknown = |&place: &usize| {
            let (kind, name) = &self.columns[place];
            *kind == Column::Other && !COUNTERS.contains(&&*field_name(name))
        };
        let cells = cells(row, self.delimiter);
        let mut places: Vec<usize> = (0..self.columns.len()).filter(is_unknown).collect();
        // Among several, a small number is rather a score or a count than the moves played.
        let has_choice = places.len() > 1;
        places.retain(|&place| {
            let cell = &cells[place];
            let is_small = has_choice && cell.parse::<f64>().is_ok_and(|number| number < 100.0);
            !cell.is_empty() && !is_small && notation::position(start, cell).is_ok()
        });
        let [place] = places[..] else { return None };
        if place == 0 && notation::line(start, row).is_ok() {
            return None;
        }
        self.columns[place].0 = Column::Position;
        Some(self.columns[place].1.clone())
    }

    /// The heading that a row of lichess's puzzles has lost, as it does to `grep`.
    pub fn of_puzzle(row: &str) -> Option<Self> {
        let cells = split(row, b',');
        cells.get(8).filter(|link| link.contains("lichess.org/"))?;
        Self::read(&format!("PuzzleId,FEN,Moves{}", ",".repeat(cells.len() - 3)))
    }

    /// Whether the line is so plainly a heading that it cannot be a spoilt row.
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
        let filled = filled(&cells);
        let place_of = |kind| self.columns.iter().take(cells.len()).position(|it| it.0 == kind);
        let Some(position) = place_of(Column::Position).filter(|_| filled <= self.columns.len())
        else {
            let reason = format!("it has {filled} cells under {} headings", self.columns.len());
            return Err(BadLine::at(line, places.get(self.columns.len()).unwrap_or(&line), reason));
        };
        if cells[position].is_empty() {
            let reason = "the position's cell is empty; the game's first position is written start";
            return Err(BadLine::at(line, places[position], reason));
        }
        let case = notation::position(start, &cells[position]);
        let mut case = case.map_err(|bad| bad.within(line, places[position]))?;
        let solution = place_of(Column::Solution);
        if let Some(place) = solution {
            case = puzzle::read(&case, &cells[place])
                .map_err(|bad| bad.within(line, places[place]))?;
        }
        for (((kind, name), cell), place) in self.columns.iter().zip(&cells).zip(places) {
            let within = |bad: BadLine| bad.within(line, place);
            match (kind, case.position.scale()) {
                _ if cell.is_empty() => {}
                (Column::Position | Column::Solution, _) => {}
                // A puzzle's rating and themes say nothing to check.
                (Column::Other, _) if solution.is_some() => {}
                (Column::Score, Some(scale)) => {
                    case.about.expected.score =
                        Some(read_score(cell, cell, scale).map_err(within)?);
                }
                (Column::BestMove, _) => {
                    let best = Operation { code: "bm", operands: cell };
                    best.apply(&mut case, &notation::MOVES, cell).map_err(within)?;
                }
                (Column::Id, _) => case.about.id = Some(cell.clone()),
                (Column::Score | Column::Other, _) => {
                    case.about.passed_over.push(format!("the column {name:?}"));
                }
            }
        }
        Ok(case)
    }
}
