//! A whole sweep in one answer and one table.

use super::sweep::{SHARED, with_unit};
use crate::Options;
use crate::cli::io::results::row::{Design, Results};
use crate::lab::blocks::{Block, table};
use crate::lab::conclusion::Measure;
use crate::lab::markup::shorten;
use crate::lab::{Summary, Tally};

const LONGEST_CELL: usize = 40;
/// The most entries of a pooled sweep. Each is compared with every other, and has a row in the table.
const MOST_POOLED: usize = 256;
/// Each measure, with the heading, the unit and the decimals of its column.
const COLUMNS: [(Measure, &str, f64, usize); 3] = [
    (Measure::Depth, "depth reached", 1.0, 2),
    (Measure::Cost, "cost", 1.0, 1),
    (Measure::Time, "ms", 1e-3, 3),
];

/// A swept value, as it is to be shown, with its result.
type Point<'a> = (String, &'a Summary);

pub struct Overview {
    pub answer: Vec<Block>,
    pub table: Vec<Block>,
}

/// `None` without a sweep, or without any trial.
pub fn overview(Results { design, summaries, tallies }: &Results) -> Option<Overview> {
    let parameter = design.parameter.as_ref()?.rsplit(':').next()?;
    let points = summaries.iter().map(|(value, it)| Some((with_unit(parameter, (*value)?), it)));
    let points: Vec<Point<'_>> = points.collect::<Option<_>>()?;
    let (value, last) = points.last()?;

    let labels = points.iter().map(|(value, _)| format!("at {parameter} {value}"));
    let is_one_comparison =
        is_setting(design, parameter) && points.len() * design.contenders <= MOST_POOLED;
    let pooled = is_one_comparison.then(|| Tally::pooled(&Vec::from_iter(labels.zip(tallies))));
    if let Some(all) = pooled.flatten().map(|it| it.summary()).filter(|it| it.standings.len() > 1) {
        let note = "Times at different values were not measured in turns, and get no verdict.";
        let [standings, key] = all.table();
        let table = vec![standings, Block::Sentences(vec![note.into()]), key];
        return Some(Overview { answer: all.answer(""), table });
    }

    let winners = |summary: &Summary| summary.winners(&summary.conclusions[0]);
    let overall = match points.iter().all(|(_, it)| winners(it) == winners(last)) {
        true => format!("At every value, {}.", winners(last)),
        false => "The leaders are not the same at every value.".into(),
    };
    let overall =
        (points.len() > 1 && design.contenders > 1).then_some(Block::Answer(overall, None));
    let answer = overall.into_iter().chain(last.answer(&format!("at {parameter} {value}, ")));
    Some(Overview { answer: answer.collect(), table: vec![leaders(parameter, &points)] })
}

/// Whether the parameter is a contender's own, so that all values do the same job. Result files
/// say only its name, and describe an orderer's parameter as in `order table+killer:2`.
fn is_setting(design: &Design, parameter: &str) -> bool {
    let orderer = parameter.trim_end_matches('s');
    let is_orderer = |word: &str| {
        word.split_once(':')
            .is_some_and(|(name, _)| name.replace('_', "-").trim_end_matches('s') == orderer)
    };
    Options::FLAGS.iter().any(|flag| flag.name() == parameter) && !SHARED.contains(&parameter)
        || design.contender_facts().flat_map(|it| it.split([' ', '+'])).any(is_orderer)
}

/// The leaders at each value. A limit may have cut only some of the points short.
fn leaders(parameter: &str, points: &[Point<'_>]) -> Block {
    let values = points.iter().map(|(value, _)| Some(value.clone())).collect();
    let mut columns = vec![(parameter.to_string(), values)];
    for (measure, heading, unit, decimals) in COLUMNS {
        let cells = points.iter().map(|(_, summary)| {
            let Some(it) = summary.conclusions.iter().find(|it| it.measure == measure) else {
                return (None, None);
            };
            let names = Vec::from_iter(it.leaders.iter().map(|&at| &*summary.standings[at].name));
            let names = it.lead.map_or("none clearly".into(), |_| names.join(", "));
            let names = (summary.standings.len() > 1).then(|| shorten(&names, LONGEST_CELL));
            let figure = measure
                .of(&summary.standings[it.tie.map_or(it.leaders[0], |tie| tie.better)])
                / unit;
            (names, Some(format!("{figure:.decimals$}")))
        });
        let (names, figures) = cells.unzip();
        columns.extend([(measure.best().into(), names), (heading.into(), figures)]);
    }
    Block::Standings(table(columns))
}
