//! Joins the rows of result files into trials, and those into results.

use std::collections::{BTreeMap, HashMap};
use std::io;

use super::pool::{Pool, TrialId, place_of};
use super::read::RowReader;
use super::row::{Design, Entry, Identity, Kind, Results, Row};
use crate::cli::io::input::Input;
use crate::error::Error;
use crate::lab::Tally;
use crate::lab::matches::Pairing;
use crate::lab::matches::scoreboard::Scoreboard;
use crate::lab::trial::Trial;

const MOST_BAD_ROWS: usize = 20;

/// Adds up trials. They must come in order, so that even the rounding is that of one whole run.
#[derive(Default)]
pub struct Totals(BTreeMap<usize, (Option<f64>, Tally)>);

impl Totals {
    pub fn add(&mut self, rows: Vec<Entry>) -> Result<(), Error> {
        let rows: Vec<Row> = rows.into_iter().filter_map(Entry::into_run).collect();
        let Some(first) = rows.first() else { return Ok(()) };
        let (_, tally) = self.0.entry(first.point).or_insert_with(|| {
            let tally = Tally::new(rows.iter().map(|row| row.name.clone()));
            (first.sweep_value, first.uniform_width.into_iter().fold(tally, Tally::uniform_width))
        });
        let (index, position) = (first.trial, first.position.clone());
        tally.add(&Trial { index, position, runs: rows.into_iter().map(|row| row.run).collect() })
    }

    pub fn results(self, design: Design) -> Results {
        let points = self.0.into_values().map(|(value, mut tally)| {
            tally.depth = design.depth(value);
            (value, tally)
        });
        let tallies = Vec::from_iter(points);
        let summaries = tallies.iter().map(|(value, tally)| (*value, tally.summary())).collect();
        Results { summaries, tallies: tallies.into_iter().map(|it| it.1).collect(), design }
    }
}

pub enum Findings {
    Comparison(Box<Results>),
    /// The pairings that have games.
    Match(Vec<Pairing>),
}

/// What came of some files.
pub struct Merged {
    pub findings: Findings,
    /// Why the findings are not those of the whole comparison or match.
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Merger {
    /// The comparison or match, and the place of the row that first told of it.
    first: Option<(Design, String)>,
    /// For each point and contender, or each pairing: the first fingerprints, and their row's place.
    behaviour: HashMap<(usize, usize), (Vec<Identity>, String)>,
    pool: Pool,
    bad_rows: Vec<String>,
    notes: Vec<String>,
}

impl Merger {
    pub fn read(&mut self, input: Input) -> io::Result<()> {
        let (mut reader, mut is_empty) = (RowReader::new(input), true);
        while let Some(row) = reader.next_row()? {
            is_empty = false;
            match row {
                Ok((design, row)) => {
                    self.admit(design, &reader)?;
                    self.refuse_other_build(&row, &reader)?;
                    self.pool.add(row);
                }
                // If no other file has its trial, that is reported as missing.
                Err(reason) if reader.is_unfinished => {
                    self.notes
                        .push(format!("{}: the last row is cut short: {reason}", reader.place()));
                }
                Err(reason) if self.bad_rows.len() < MOST_BAD_ROWS => {
                    self.bad_rows.push(format!("{}: {reason}", reader.place()));
                }
                Err(reason) => {
                    let (place, first) = (reader.place(), &self.bad_rows[0]);
                    return Err(io::Error::other(format!(
                        "{place}: {reason}; that is over {MOST_BAD_ROWS} bad rows, starting with {first}"
                    )));
                }
            }
        }
        let name = reader.name();
        if is_empty {
            self.notes.push(format!("{name} holds no rows"));
        }
        if !reader.absent.is_empty() {
            let absent = Vec::from_iter(reader.absent.iter().copied()).join(", ");
            self.notes
                .push(format!("{name} lacks these fields, which count as empty or 0: {absent}"));
        }
        Ok(())
    }

    /// Refuses a row of another comparison or match, and learns what the earlier rows did not tell.
    fn admit(&mut self, theirs: Design, reader: &RowReader) -> io::Result<()> {
        let (ours, place) = self.first.get_or_insert_with(|| (theirs.clone(), reader.place()));
        if !ours.is_same_as(&theirs) {
            let difference = theirs.difference(ours);
            let (here, other) = (reader.place(), ours.kind.other(theirs.kind));
            return Err(io::Error::other(format!(
                "{here} is from {other} than {place}: {difference}"
            )));
        }
        ours.trials = ours.trials.max(theirs.trials);
        if ours.setup.is_empty() {
            ours.setup = theirs.setup;
        }
        if ours.command.is_empty() {
            (ours.command, ours.values) = (theirs.command, theirs.values);
        }
        Ok(())
    }

    /// Refuses a row that other code made than the earlier rows of its contenders.
    fn refuse_other_build(&mut self, row: &Entry, reader: &RowReader) -> io::Result<()> {
        if row.behaviour().is_empty() {
            return Ok(());
        }
        let ((point, _), contender) = place_of(row);
        let first = self.behaviour.entry((point, contender));
        let (theirs, place) = first.or_insert_with(|| (row.behaviour().into(), reader.place()));
        let Some(change) = row.change_from(theirs) else { return Ok(()) };
        let here = reader.place();
        Err(io::Error::other(format!("{here} is from another build than {place}: {change}")))
    }

    pub fn finish(self) -> Result<Merged, Error> {
        let Self { first, mut pool, bad_rows: mut errors, mut notes, .. } = self;
        let Some((design, _)) = first else {
            let causes = errors.into_iter().chain(notes).take(3).collect::<Vec<_>>().join("; ");
            let origin = "Result files come from `compare --rows` and `match --rows`";
            return Err(Error::Setting(format!("{causes}. {origin}")));
        };
        let trials = pool.take_whole_trials(&design);
        let (mut pairings, (_, unit)) = (Vec::new(), design.kind.nouns());
        for point in 0..design.points {
            let ids = (point, 0)..=(point, u64::MAX);
            let rows = trials.range(ids.clone()).flat_map(|(_, rows)| rows);
            let at = place_text(&design, point, rows.clone().next());
            let pairing = pairing(&design, rows);
            // A test that has its verdict has had every game before that, and needs no other.
            let is_decided = pairing.as_ref().is_some_and(|it| it.passed.is_some());
            pairings.extend(pairing);
            let missing = gaps(trials.range(ids.clone()).map(|(id, _)| id.1), design.trials);
            if let Some(list) = spans_text(&missing).filter(|_| !is_decided) {
                errors.push(format!("missing {unit}s{at}: {list}"));
            }
            if let Some(list) = spans_text(&spans(pool.conflicting.range(ids.clone()))) {
                errors.push(format!("doubled {unit}s{at}: {list}; their counts differ"));
            }
            if let Some(list) = spans_text(&spans(pool.repeated.range(ids))) {
                notes.push(format!("doubled {unit}s{at}: {list}; they agree, and count once"));
            }
        }
        let findings = match design.kind {
            Kind::Match(_) => Findings::Match(pairings),
            Kind::Comparison => {
                let mut totals = Totals::default();
                trials.into_values().try_for_each(|rows| totals.add(rows))?;
                Findings::Comparison(Box::new(totals.results(design)))
            }
        };
        Ok(Merged { findings, errors, notes })
    }
}

/// The result of one pairing's rows, if they hold any games.
fn pairing<'a>(design: &Design, rows: impl Iterator<Item = &'a Entry>) -> Option<Pairing> {
    let mut games = rows.filter_map(Entry::game).peekable();
    let mut scoreboard = Scoreboard::new(games.peek()?.names.clone(), design.kind.sprt());
    for row in games {
        scoreboard.add(&row.game);
    }
    Some(scoreboard.finish())
}

/// Which swept value or pairing a message is about, if there are several. `row` is the point's first.
fn place_text(design: &Design, point: usize, row: Option<&Entry>) -> String {
    let seen = match row {
        Some(Entry::Game(row)) if design.points > 1 => {
            return format!(" of {}", row.names.join(" against "));
        }
        Some(Entry::Run(row)) => row.sweep_value,
        _ => None,
    };
    match (&design.parameter, design.values.get(point).copied().or(seen)) {
        (Some(name), Some(value)) => format!(" at {name} {value}"),
        (Some(name), None) => format!(" at value number {} of {name}", point + 1),
        (None, _) if design.points > 1 => format!(" of pairing {point}"),
        (None, _) => String::new(),
    }
}

/// The runs of consecutive numbers among the ascending `trials` of one point, each as first and last.
fn spans<'a>(trials: impl Iterator<Item = &'a TrialId>) -> Vec<(u64, u64)> {
    let numbers: Vec<u64> = trials.map(|id| id.1).collect();
    numbers.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect()
}

/// The runs of numbers below `end` that the ascending `present` leaves out.
fn gaps(present: impl Iterator<Item = u64>, end: u64) -> Vec<(u64, u64)> {
    let mut next = 0;
    let gap_before = |number: u64| {
        let first = std::mem::replace(&mut next, number.saturating_add(1));
        (first < number).then(|| (first, number - 1))
    };
    present.chain([end]).filter_map(gap_before).collect()
}

fn spans_text(spans: &[(u64, u64)]) -> Option<String> {
    let name = |&(first, last): &(u64, u64)| {
        if first == last { first.to_string() } else { format!("{first} to {last}") }
    };
    (!spans.is_empty()).then(|| spans.iter().map(name).collect::<Vec<_>>().join(", "))
}
