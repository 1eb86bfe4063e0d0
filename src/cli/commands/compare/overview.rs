//! A sweep in one table and one sentence.

use crate::lab::answer::{COST, DEPTH, Merit, TIME, merits};
use crate::lab::blocks::{Block, table};
use crate::lab::markup::shorten;
use crate::lab::ranking::listed;
use crate::lab::{Standing, Summary};

/// A cell may hold several names.
const LONGEST_NAME: usize = 28;

/// A swept value, as it is to be shown, with its result.
pub type Point<'a> = (String, &'a Summary);
type Figure = fn(&Standing) -> String;

/// Each merit, with the heading and the figures of its column.
const COLUMNS: [(Merit, &str, Figure); 3] = [
    (DEPTH, "depth reached", |it| format!("{:.2}", it.depth)),
    (COST, "cost", |it| format!("{:.1}", it.cost)),
    (TIME, "time", |it| format!("{:.3} ms", it.seconds * 1e3)),
];

pub fn overview(parameter: &str, points: &[Point<'_>]) -> (Block, String) {
    let is_alone = points.iter().all(|(_, summary)| summary.standings.len() == 1);
    let values = points.iter().map(|(value, _)| Some(value.clone())).collect();
    let mut columns = vec![(parameter.to_string(), values)];
    let mut clauses = Vec::new();
    for (merit, heading, figure) in COLUMNS {
        // A limit may have cut only some of the points short.
        let applies = |summary: &Summary| {
            merits(summary.is_cut_short()).iter().any(|it| it.best == merit.best)
        };
        let column = |heading: &str, cell: &dyn Fn(&Summary) -> String| {
            let cells = points.iter().map(|(_, summary)| applies(summary).then(|| cell(summary)));
            (heading.to_string(), cells.collect())
        };
        let of_best = |summary: &Summary| figure(merit.leaders(summary)[0]);
        if !is_alone {
            columns.push(column(merit.best, &|summary| {
                let names = merit.names(summary).into_iter();
                Vec::from_iter(names.map(|name| shorten(name, LONGEST_NAME))).join(", ")
            }));
        }
        columns.push(column(heading, &of_best));

        let judged: Vec<_> = points.iter().filter(|(_, it)| applies(it)).cloned().collect();
        match &judged[..] {
            [] => {}
            [(value, only)] if is_alone => {
                clauses.push(format!("the {heading} is {} at {parameter} {value}", of_best(only)));
            }
            [(first, from), .., (last, to)] if is_alone => {
                let (from, to) = (of_best(from), of_best(to));
                clauses.push(format!(
                    "the {heading} goes from {from} at {parameter} {first} to {to} at {last}"
                ));
            }
            _ => clauses.push(leaders_across(merit, parameter, &judged)),
        }
    }
    (Block::Standings(table(columns)), format!("Over the sweep, {}.", clauses.join("; ")))
}

/// As in "the cheapest is a at depth 2 and 3, and b at depth 4".
fn leaders_across(merit: Merit, parameter: &str, points: &[Point<'_>]) -> String {
    let best = merit.best;
    let leaders: Vec<Vec<&str>> = points.iter().map(|(_, it)| merit.names(it)).collect();
    let always = leaders[0].iter().filter(|name| leaders.iter().all(|at| at.contains(name)));
    let always: Vec<&str> = always.copied().collect();
    match always.len() {
        0 => {
            let turns: Vec<_> = points.iter().zip(&leaders).collect();
            let turns = turns.chunk_by(|a, b| a.1 == b.1).map(|turn| {
                let values: Vec<&str> = turn.iter().map(|(point, _)| point.0.as_str()).collect();
                format!("{} at {parameter} {}", turn[0].1.join(" or "), listed(&values))
            });
            format!("the {best} is {}", Vec::from_iter(turns).join(", then "))
        }
        all if all == points[0].1.standings.len() => format!("no contender is clearly the {best}"),
        1 if leaders.iter().all(|at| at.len() == 1) => {
            format!("the {best} is always {}", always[0])
        }
        _ => format!(
            "no contender is ever clearly ahead of {} in {}",
            always.join(" or "),
            merit.measure
        ),
    }
}
