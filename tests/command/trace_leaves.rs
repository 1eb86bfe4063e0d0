//! The list of pruned leaves names them as the printed tree and the pictures do.

use std::collections::BTreeSet;

use crate::support::*;

fn text(flags: &str) -> String {
    run(&format!("trace {flags}")).ok().out
}

fn last_line(text: &str) -> &str {
    text.lines().next_back().unwrap()
}

#[test]
fn a_reordered_tree_shows_the_numbers_that_are_listed() {
    let shown = text("synthetic --width 2 --depth 3 --seed 3 --spread 12 --error 5 --order pv");
    assert!(last_line(&shown).ends_with(": #3, #4, #6."), "{shown}");
    for line in ["└─ 2 [#6] pruned\n", "└─ 2 pruned (leaves #3 and #4)\n"] {
        assert!(shown.contains(line), "{shown}");
    }
}

#[test]
fn a_label_stands_for_its_leaf() {
    let shown = text("tree --position [[3,12],[2,H=4,6,[I=1,J=2,K=3]]]");
    assert_eq!(last_line(&shown), "Pruned leaves: H, #5, I, J, K.");
    assert!(shown.contains("4 pruned (leaves I to K)\n"), "{shown}");
}

#[test]
fn every_leaf_keeps_its_number_in_every_search() {
    // Each leaf is worth its own number plus a multiple of 100, so a value shows which leaf it is.
    for seed in 0..12u64 {
        let leaf = |number: u64| (plyward::key_of(&(seed, number)) % 9 * 100 + number).to_string();
        let lists = |items: Vec<String>, width: usize, mark: &str| -> Vec<String> {
            items.chunks(width).map(|it| format!("{mark}[{}]", it.join(","))).collect()
        };
        let bottom = lists((1..=44).map(leaf).collect(), 2, "");
        let tree = |mark| lists(lists(bottom.clone(), 2, mark), 11, "").remove(0);
        for (mark, algorithm) in
            [("", "alphabeta"), ("", "pvs"), ("", "sss"), ("?", "star1"), ("?", "star2")]
        {
            let order = ["none", "right-to-left", "worst"][seed as usize % 3];
            let flags = format!("--algorithm {algorithm} --order {order}");
            let dot = text(&format!("tree --position {} {flags} --dot -", tree(mark)));
            let mut numbers = BTreeSet::new();
            for label in dot.split("[label=\"#").skip(1) {
                let (number, value) = label.split('"').next().unwrap().split_once("\\n").unwrap();
                let number = number.parse().unwrap();
                assert_eq!(value, leaf(number), "seed {seed} {flags}");
                numbers.insert(number);
            }
            assert_eq!(numbers.len(), 44, "seed {seed} {flags}");
        }
    }
}

#[test]
fn leaves_have_no_numbers_where_some_are_not_shown() {
    let svg = |flags| text(&format!("synthetic --width 4 --depth 4 --svg - --max-nodes {flags}"));
    assert!(svg("999").contains(">#256<"));
    for flags in ["30", "999 --nodes 30", "999 --policy reductions"] {
        assert!(!svg(flags).contains(">#"), "{flags}");
    }
}

#[test]
fn the_list_says_so_if_it_is_not_that_of_one_pass() {
    let tree = "tree --position [[3,12,8],[2,4,6],[14,5,2]]";
    assert_eq!(last_line(&text(tree)), "Pruned leaves: #5, #6.");
    let repeated = text(&format!("{tree} --algorithm sss"));
    assert_eq!(
        last_line(&repeated),
        "Pruned leaves, which no pass or re-search evaluated: #5, #6."
    );
}

#[test]
fn a_long_list_is_printed_in_full_or_says_where_it_is() {
    let flags = "synthetic --width 4 --depth 4";
    let pruned = json(&format!("trace {flags}"))[0]["pruned_leaves"].as_array().unwrap().len();
    let whole = text(&format!("{flags} --max-nodes 999"));
    assert_eq!(last_line(&whole).matches('#').count(), pruned);
    let cut = text(&format!("{flags} --max-nodes 30"));
    assert!(last_line(&cut).contains(&format!("(--format json lists all {pruned})")), "{cut}");
}
