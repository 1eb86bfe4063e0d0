//! What a comparison or a match says in words is borne out by its figures.

use std::collections::BTreeSet;

use crate::support::*;

/// The cell of the first table after `caption` that lies in the row `first` and under `heading`.
fn cell(text: &str, caption: &str, first: &str, heading: &str) -> f64 {
    let cells = |line: &str| {
        Vec::from_iter(
            line.split("  ").map(str::trim).filter(|it| !it.is_empty()).map(String::from),
        )
    };
    let table = text.split_once(caption).unwrap().1.trim_start().split("\n\n").next().unwrap();
    let rows: Vec<Vec<String>> = table.lines().map(cells).collect();
    let column = rows[0].iter().position(|it| it == heading);
    let row = rows.iter().find(|row| row[0] == first);
    // Rows and columns with nothing in them are left out.
    row.zip(column).map_or(0.0, |(row, column)| row[column].parse().unwrap())
}

fn numbers(text: &str) -> Vec<f64> {
    let words = text.split([' ', '(', ')', ',']).map(|word| word.trim_end_matches(['.', '%']));
    words.filter_map(|word| word.parse().ok()).collect()
}

/// Holds each clause of the reason against the tables, and returns the kinds that it had.
fn kinds_that_hold(line: &str) -> Vec<String> {
    let text = run(&format!("compare {line} --explain --no-minimal --worst 0")).ok().out;
    let names: Vec<&str> =
        text.lines().skip(4).take(2).map(|row| row.split("  ").next().unwrap()).collect();
    let Some(reason) = text.lines().find(|it| it.contains(" mainly because ")) else {
        return Vec::new();
    };
    // The reason is told of the winner.
    let names = if reason.starts_with(&format!("{} costs", names[1])) {
        names
    } else {
        vec![names[1], names[0]]
    };
    let total = |heading: &str| {
        [1, 0].map(|place| cell(&text, "Where the work goes:", names[place], heading))
    };
    let by_depth = |depth: f64, heading: &str| {
        [1, 0].map(|place| {
            cell(
                &text,
                &format!("\n{}, by plies left and node type", names[place]),
                &depth.to_string(),
                heading,
            )
        })
    };
    // From a sentence's numbers, the two that it says and the two that the table shows.
    type Figures<'a> = &'a dyn Fn(&[f64]) -> ([f64; 2], [f64; 2]);
    let mut kinds = Vec::new();
    let mut check = |phrase: &str, is_more: Option<bool>, figures: Figures| {
        let Some((_, rest)) = reason.split_once(phrase) else { return };
        let (said, shown) = figures(&numbers(rest));
        assert_eq!(said, shown, "{phrase}: {text}");
        assert!(is_more.is_none_or(|is_more| (shown[0] > shown[1]) == is_more), "{phrase}: {text}");
        kinds.push(phrase.to_string());
    };
    let [cost, first_cost] = total("cost");
    let less = Some(false);
    check("costs less than", less, &|_| ([cost, first_cost], [cost, first_cost]));
    check("tried before the right one:", less, &|said| ([said[0], said[1]], total("× best case")));
    check("its best case is smaller", less, &|said| ([said[0], said[1]], total("best case")));
    check("its orderer's own evaluations:", less, &|said| {
        let [own, first] = total("ordering");
        ([said[0] / said[1], said[2] / said[3]], [own / cost, first / first_cost])
    });
    check("refutations are smaller:", less, &|said| {
        ([said[1], said[2]], by_depth(said[0], "refutation"))
    });
    check("passes over the root number", less, &|said| ([said[0], said[1]], total("passes")));
    assert!(!reason.contains("proof"), "that word names a column: {reason}");
    kinds
}

#[test]
fn every_kind_of_explaining_sentence_agrees_with_the_tables() {
    let lines = [
        "connect4 --algorithm alphabeta --algorithm pvs --order table+history --depth 6",
        "connect4 --order none --order static --depth 5",
        "connect4 --order game --order none --depth 5",
        "kalah --order table+game --order table+history --depth 8",
        "kalah --order none --order static --depth 5",
        "synthetic --order pv --order static --depth 5",
        "synthetic --depth 4 --contender 'once: --order perfect --no-deepening' --contender 'again: --order perfect'",
    ];
    let kinds: BTreeSet<String> = lines.into_iter().flat_map(kinds_that_hold).collect();
    assert_eq!(kinds.len(), 6, "{kinds:?}");
}

#[test]
fn a_difference_that_is_only_uncertain_gets_no_reason() {
    assert!(kinds_that_hold("kalah --order random --order random --depth 4").is_empty());
}

#[test]
fn equal_contenders_share_their_ranks_and_an_oracle_is_no_winner() {
    let line = "compare kalah --depth 5 --trials 20 --order none --order game --order perfect --order game";
    let rows = json(line);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["rank"].as_u64().unwrap())), [4, 2, 1, 2]);
    let text = run(line).ok().out;
    assert!(
        text.contains(" 2-3 ") && text.contains("game, perfect and game #2 are better than none."),
        "{text}"
    );
    assert!(text.contains("\nOracles aside, the cheapest are game and game #2, which"), "{text}");
}

#[test]
fn the_default_depth_is_near_the_one_played_at_and_is_stated_and_kept() {
    let here = Folder::new();
    let line = "compare kalah --trials 2 --no-minimal --order game";
    let depth = here.counts(&format!("{line} --rows new.csv"))[0]["depth"].as_u64().unwrap();
    assert!(
        (9..=14).contains(&depth)
            && here.run("merge new.csv").ok().out.contains(&format!("at depth {depth}."))
    );

    // An earlier release chose another.
    here.run(&format!("{line} --depth 7 --shard 1/2 --rows old.csv")).ok();
    let resumed = here.counts(&format!("{line} --rows old.csv --resume"));
    assert_eq!(resumed, here.counts(&format!("{line} --depth 7")));
}

#[test]
fn the_default_depth_is_the_one_played_at_unless_the_contenders_are_too_slow() {
    let depth = |flags: &str| {
        let line = format!("compare {flags} --trials 1 --no-minimal");
        json(&line)[0]["depth"].as_u64().unwrap()
    };
    assert_eq!(depth("kalah --order table+game --order auto"), 14);
    assert!(depth("kalah --order game --algorithm minimax --algorithm pvs") < 10);
    // Its work is in no count.
    assert!(depth("kalah --order perfect") < 13);
}

#[test]
fn under_a_limit_tables_and_charts_go_by_the_depth_reached() {
    let here = Folder::new();
    let line = "compare connect4 --order none --order static --sweep nodes=1k,10k --trials 20";
    let text = here.run(&format!("{line} --report x.html")).ok().out;
    assert!(
        text.contains("At every value, the deepest is static.\n")
            && !text.contains("ratio to first"),
        "{text}"
    );
    let page = here.read("x.html");
    let (before, first_chart) =
        page.split("</figure>").next().unwrap().split_once("<figure>").unwrap();
    assert!(before.contains("the deepest is static") && !before.contains("<table>"));
    assert!(first_chart.contains("Depth reached by nodes") && !page.contains("ratio to the first"));
}

#[test]
fn a_page_explains_every_column_and_charts_nobody_against_itself() {
    let here = Folder::new();
    here.run("compare kalah --depth 4 --trials 5 --order static --order auto --accuracy 5 --report two.html").ok();
    let page = here.read("two.html");
    for heading in page.split("<th>").skip(2).map(|it| it.split_once("</th>").unwrap().0) {
        assert!(page.contains(&format!("<dt>{heading}</dt>")), "{heading}");
    }
    here.run("compare kalah --order auto --trials 2 --sweep time=1ms,2ms --report timed.html").ok();
    assert!(here.read("timed.html").contains("<h2>time 0.002 s</h2>"));
    here.run("compare kalah --order auto --trials 3 --depth 4 --explain --report one.html").ok();
    assert!(!here.read("one.html").contains("ratio to the first"));
}

#[test]
fn a_match_of_three_ends_with_one_ranking() {
    let contenders =
        "--contender 'weak: --depth 1' --contender 'a: --depth 6' --contender 'b: --depth 6'";
    let text = run(&format!("match connect4 --games 30 {contenders}")).ok().out;
    assert!(
        cell(&text, "Ranking:", "weak", "rank") == 3.0 && text.matches(" 1-2 ").count() == 2,
        "{text}"
    );
    assert!(text.trim_end().ends_with("which do not clearly differ."), "{text}");
    assert!(
        !run("match connect4 --games 2 --contender 'a: --depth 1' --contender 'b: --depth 2'")
            .ok()
            .out
            .contains("Ranking")
    );
}

#[test]
fn a_comparison_names_its_openings_and_the_table_that_one_contender_brings_to_all() {
    let lead = |flags: &str| {
        let line = format!("compare kalah --depth 3 --trials 5 --order none {flags}");
        run(&line).ok().out.split_once("\n\n").unwrap().0.to_string()
    };
    let plain = lead("--order killer --opening-plies 9");
    assert!(
        plain.contains("5 openings of 9 random plies") && plain.contains("no table"),
        "{plain}"
    );
    let with_table = lead("--order table");
    assert!(with_table.contains("table 4 MiB") && !with_table.contains("order"), "{with_table}");
}
