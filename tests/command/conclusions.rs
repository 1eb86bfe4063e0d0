//! No headline, rank, verdict or reason disagrees with an interval that is shown.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::support::*;

/// A printed ratio, and on which side of 1 it clearly lies.
fn ratio(text: &str, is_noisy: bool) -> (f64, Ordering) {
    let words = text.split([' ', '[', ']', ',']).filter(|it| !it.is_empty());
    let (value, low, high) = match Vec::from_iter(words.map(|it| it.parse::<f64>().unwrap()))[..] {
        [value] if is_noisy => (value, 1.0, 1.0),
        [value] => (value, value, value),
        [value, low, high] => (value, low, high),
        _ => panic!("{text}"),
    };
    (
        value,
        if high < 1.0 {
            Less
        } else if low > 1.0 {
            Greater
        } else {
            Equal
        },
    )
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// Ranks must overlap unless the two clearly differ, and then be in their order.
fn assert_ranks_agree(own: (u64, u64), other: (u64, u64), side: Ordering) {
    match side {
        Equal => assert!(own.0 <= other.1 && other.0 <= own.1, "{own:?}, {other:?}"),
        _ => assert_eq!((own.0.cmp(&other.0), own.1.cmp(&other.1)), (side, side)),
    }
}

struct Table<'a>(Vec<Vec<&'a str>>);

impl<'a> Table<'a> {
    fn of(text: &'a str) -> Self {
        let lines = text.lines().skip_while(|line| !line.starts_with("contender "));
        let cells =
            |line: &'a str| line.split("  ").map(str::trim).filter(|it| !it.is_empty()).collect();
        Self(lines.take_while(|line| !line.is_empty()).map(cells).collect())
    }

    fn names(&self) -> Vec<&'a str> {
        self.0[1..].iter().map(|row| row[0]).collect()
    }

    fn cell(&self, name: &str, heading: &str) -> Option<&'a str> {
        let column = self.0[0].iter().position(|it| *it == heading)?;
        Some(self.0.iter().find(|row| row[0] == name).expect(name)[column])
    }

    fn rank(&self, name: &str) -> Option<(u64, u64)> {
        let mut ends = self.cell(name, "rank")?.split('-').map(|it| it.parse().unwrap());
        let first = ends.next()?;
        Some((first, ends.next().unwrap_or(first)))
    }
}

/// Holds one comparison's sentences, and its `records` if it has any, against its intervals.
fn assert_agrees(text: &str, records: &[Value]) {
    let table = Table::of(text);
    let (names, line_with) =
        (table.names(), |part: &str| text.lines().find(|it| it.contains(part)));
    let mut measures = 0;
    for (best, heading) in [
        ("cheapest", "ratio to first [95%]"),
        ("fastest", "time ratio [95%]"),
        ("deepest", "depth ratio [95%]"),
    ] {
        let headline = line_with(best);
        assert_eq!(headline.is_some(), table.cell(names[0], heading).is_some(), "{best}");
        let Some(headline) = headline else { continue };
        measures += 1;
        let is_time = best == "fastest";
        let is_noisy = is_time || headline.starts_with("One trial is too few");
        // `Less` is ahead.
        let side = |text: &str| match ratio(text, is_noisy).1 {
            side if best == "deepest" => side.reverse(),
            side => side,
        };
        let ranks = |name: &str| {
            let prefix = if is_time { "time_" } else { "" };
            let record = records.iter().find(|it| it["name"] == name);
            let field = |field: String| record?[field].as_u64();
            let stored = field(format!("{prefix}rank")).zip(field(format!("last_{prefix}rank")));
            let printed = table.rank(name).filter(|_| !is_time);
            assert!(printed.zip(stored).is_none_or(|(a, b)| a == b), "{name}");
            printed.or(stored)
        };
        let agree = |own: &str, other: &str, side: Ordering| {
            if let Some((own, other)) = ranks(own).zip(ranks(other)) {
                assert_ranks_agree(own, other, side);
            }
        };

        let plain = headline.replace(" (which may change values)", "");
        let leaders: Vec<&str> = match between(&plain, &format!("{best} is "), ": it ") {
            Some(only) => vec![only],
            None => between(&plain, &format!("{best} are "), ", which do not clearly differ")
                .map_or(names.clone(), |all| {
                    all.split(", ").flat_map(|it| it.split(" and ")).collect()
                }),
        };
        for (place, &name) in names.iter().enumerate() {
            assert!(ranks(name).is_none_or(|it| (it.0 == 1) == leaders.contains(&name)), "{name}");
            if place == 0 {
                continue;
            }
            let side = side(table.cell(name, heading).unwrap());
            agree(name, names[0], side);
            let loser = [(Less, names[0]), (Greater, name)].into_iter().find(|it| it.0 == side);
            assert!(loser.is_none_or(|it| !leaders.contains(&it.1)), "{name}");
            if let Some(record) = records.get(place).filter(|_| !is_time) {
                let (verdict, words) = match side {
                    Less => ("better", " better than "),
                    Equal => ("no clear difference", " not clearly different from "),
                    Greater => ("worse", " worse than "),
                };
                assert_eq!(record["verdict"], verdict);
                assert!(side != Equal || record["reason"].is_null() && record["cause"].is_null());
                let subjects = line_with(words).map(|it| it.split_once(words).unwrap().0);
                assert!(
                    names.len() == 2 || subjects.unwrap().split([' ', ',']).any(|it| it == name)
                );
            }
        }
        if let Some((before, after)) = plain.split_once(" over ") {
            let (better, worse) =
                (before.rsplit_once('(').unwrap().1, after.split_once(':').unwrap().0);
            assert!(leaders.contains(&better) && leaders.contains(&worse));
            assert_eq!(side(between(after, ": ", ")").unwrap()), Equal);
            agree(better, worse, Equal);
        }
        if let Some(tie) = between(&plain, "(their ratio: ", ")") {
            assert!(side(tie) == Equal && leaders.len() == 2);
            agree(leaders[0], leaders[1], Equal);
        }
        let lead = between(&plain, " (ratio ", ")");
        assert_eq!(lead.is_some(), leaders.len() < names.len());
        if let Some(lead) = lead {
            let runner_up = between(&plain, " than ", " (ratio").unwrap();
            assert!(side(lead) == Less && !leaders.contains(&runner_up));
            let saving = format!(" {:.1}% ", 100.0 * (1.0 - ratio(lead, is_time).0));
            assert!(best == "deepest" || plain.contains(&saving));
            if let [winner] = leaders[..] {
                agree(winner, runner_up, Less);
            }
        }
        for reason in text.lines().filter(|it| !is_time && it.contains(" mainly because ")) {
            let (own, other) =
                (reason.split_once(" costs ").unwrap().0, between(reason, " than ", " mainly"));
            agree(
                own,
                other.unwrap(),
                if reason.contains(" costs less ") { Less } else { Greater },
            );
        }
    }
    assert!(measures > 0);
}

/// A command that is likely to have ties, near ties and clear differences.
fn random_comparison(random: &mut Xoshiro256PlusPlus) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.random_range(0..choices.len())];
    let game =
        pick(&["kalah", "connect4 --size 5x4", "tictactoe", "synthetic --width 3 --height 9"]);
    let positions = pick(&["--trials 2", "--trials 5", "--trials 12", "--trials 25", "--trials 1"]);
    let job = pick(&[
        "--depth 4",
        "--depth 3 --explain",
        "--depth 4 --explain",
        "--nodes 300",
        "--sweep depth=2..4",
        "--depth 4 --sweep a:aspiration=1,2,30",
        "--nodes 200 --sweep aspiration=1,9",
    ]);
    let mut line = format!("compare {game} {positions} {job} --no-minimal --worst 0 --jobs 1");
    for name in pick(&["ab", "abc", "abcd", "abcde"]).chars() {
        let flags = pick(&[
            "--order none",
            "--order random",
            "--order killer",
            "--order killer:1",
            "--order history",
            "--order killer+history",
            "--order pv+killer",
            "--order static",
            "--order history --policy best:2:1",
        ]);
        line += &format!(" --contender '{name}: {flags}'");
    }
    line + &format!(" --seed {}", random.random_range(1..1000))
}

#[test]
fn hundreds_of_comparisons_and_sweeps_agree_with_their_intervals() {
    let (mut random, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(1), BTreeSet::new());
    let kinds = [
        "which do not clearly differ (their ratio: ",
        "No contender is clearly the cheapest",
        "[1.000, 1.000]",
        " 1-2 ",
        "On this one position",
        "The deepest is",
        "too few to tell which is the deepest",
        "(which may change values): it",
        "mainly because",
        "The cheapest is a at aspiration",
        "The fastest is",
    ];
    for _ in 0..300 {
        let (here, line) = (Folder::new(), random_comparison(&mut random));
        let text = here.run(&format!("{line} --rows r.jsonl")).ok().out;
        println!("{line}\n{text}");
        // The rows keep the times, so these are the same run's.
        let records = here.run("merge r.jsonl --format json").ok().records();
        let (points, whole) = text.split_once("The whole sweep:").unwrap_or((&text, ""));
        let sections = Vec::from_iter(
            points.split("\ncontender ").skip(1).filter(|it| !it.contains("best case  ")),
        );
        let by_point =
            Vec::from_iter(records.chunk_by(|a, b| a["sweep_value"] == b["sweep_value"]));
        assert_eq!(sections.len(), by_point.len());
        for (section, records) in sections.iter().zip(by_point) {
            let own = if whole.is_empty() { points.into() } else { format!("contender {section}") };
            assert_agrees(&own, records);
        }
        if whole.contains("\ncontender ") {
            assert_agrees(whole, &[]);
        } else if let Some((_, last)) = whole.split_once("\n\nAt depth 4, ") {
            let headline = last.lines().next().unwrap();
            assert!(sections[2].to_lowercase().contains(&headline.to_lowercase()));
        }
        seen.extend(kinds.into_iter().filter(|kind| text.contains(kind)));
    }
    assert_eq!(seen, kinds.into());
}

#[test]
fn a_sweep_of_a_setting_leads_with_the_best_value() {
    let line = "compare kalah --contender narrow: --sweep aspiration=1,2,4,8,16 --trials 20 --depth 6 --no-minimal";
    let rows = json(line);
    let cost = |row: &&Value| row["mean_cost"].as_f64().unwrap();
    assert_eq!(rows.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap()["sweep_value"], 2.0);
    let text = run(line).ok().out;
    assert!(text.contains("narrow at aspiration 2 needs "), "{text}");

    // A contender that the sweep leaves alone stands once.
    let text =
        run(&format!("{line} --contender plain:").replace("sweep ", "sweep narrow:")).ok().out;
    let names = Table::of(text.split_once("The whole sweep:").unwrap().1).names();
    assert!(names.len() == 6 && names[1] == "narrow at aspiration 2" && names[5] == "plain");
}

#[test]
fn a_sweeps_chart_moves_only_the_contender_that_changes() {
    let here = Folder::new();
    here.run("compare kalah --order killer --order history --sweep killer=1..3 --trials 5 --depth 5 --charts .").ok();
    let chart = here.read("sweep.svg");
    let heights = |colour: &str| {
        let dots = chart.lines().filter(|it| it.starts_with("<circle") && it.contains(colour));
        BTreeSet::from_iter(dots.map(|dot| between(dot, "cy=\"", "\"").unwrap())).len()
    };
    assert!(heights("#0072B2") > 1 && heights("#D55E00") == 1, "{chart}");
}

#[test]
fn a_sweeps_page_states_the_range_and_folds_each_value_away() {
    for (flags, subtitle) in [
        ("synthetic --sweep depth=2..4", "synthetic; depth from 2 to 4; 2 trials at each value"),
        (
            "kalah --depth 2 --sweep stones=3..5",
            "kalah; stones from 3 to 5; 2 trials at each value; depth 2",
        ),
        (
            "kalah --depth 2 --sweep seed=9,1,5",
            "kalah; seed from 1 to 9; 2 trials at each value; depth 2",
        ),
    ] {
        let page =
            run(&format!("compare {flags} --trials 2 --order none --order pv --report -")).ok().out;
        assert_eq!(between(&page, "<p>", "</p>"), Some(subtitle));
        assert_eq!(page.matches("<details><summary><h2>").count(), 3);
    }
}
