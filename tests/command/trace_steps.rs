//! The steps of `trace`, against alpha-beta as textbooks print it.

use serde_json::{Value, json};

use crate::support::*;

const INFINITY: f64 = f64::INFINITY;

enum Tree {
    Leaf(f64),
    Inner(Vec<Tree>),
}

fn dice(seed: u64) -> impl FnMut(u64) -> u64 {
    let mut rolls = 0u64;
    move |sides| {
        rolls += 1;
        plyward::key_of(&(seed, rolls)) % sides
    }
}

impl Tree {
    /// Its few scores make many ties.
    fn random(depth: u32, has_infinity: bool, roll: &mut dyn FnMut(u64) -> u64) -> Self {
        let child = |roll: &mut dyn FnMut(u64) -> u64| match roll(12) {
            2.. if depth > 1 => Self::random(depth - 1, has_infinity, roll),
            0 if has_infinity => Self::Leaf([INFINITY, -INFINITY][roll(2) as usize]),
            _ => Self::Leaf(roll(7) as f64 - 3.0),
        };
        Self::Inner((0..=roll(3)).map(|_| child(roll)).collect())
    }

    fn text(&self) -> String {
        match self {
            Self::Leaf(score) => score.to_string(),
            Self::Inner(all) => {
                format!("[{}]", all.iter().map(Self::text).collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// Alpha-beta with a MAX and a MIN half, which writes down what it does.
struct Textbook {
    is_strict: bool,
    is_reversed: bool,
    path: Vec<String>,
    log: Vec<String>,
}

impl Textbook {
    fn note(&mut self, event: &str, numbers: &[f64]) {
        self.log.push(format!("{event} {:?} {numbers:?}", self.path));
    }

    fn search(&mut self, tree: &Tree, is_max: bool, mut alpha: f64, mut beta: f64) -> f64 {
        self.note("enter", &[alpha, beta]);
        let mut children: Vec<(usize, &Tree)> = match tree {
            Tree::Inner(children) => (1..).zip(children).collect(),
            &Tree::Leaf(score) => {
                self.note("evaluate", &[score]);
                self.note("leave", &[score]);
                return score;
            }
        };
        if self.is_reversed {
            children.reverse();
        }
        let mut best = if is_max { -INFINITY } else { INFINITY };
        for (number, child) in children {
            self.path.push(number.to_string());
            let value = self.search(child, !is_max, alpha, beta);
            self.path.pop();
            best = if is_max { best.max(value) } else { best.min(value) };
            let (is_beyond, is_equal) =
                if is_max { (best > beta, best == beta) } else { (best < alpha, best == alpha) };
            if is_beyond || (is_equal && !self.is_strict) {
                self.note("cutoff", &[best]);
                break;
            }
            if if is_max { best > alpha } else { best < beta } {
                *(if is_max { &mut alpha } else { &mut beta }) = best;
                self.note("update", &[alpha, beta]);
            }
        }
        self.note("leave", &[best]);
        best
    }
}

fn number(value: &Value, open_end: f64) -> f64 {
    match &value["score"] {
        Value::Null => open_end,
        Value::String(infinity) => infinity.parse().unwrap(),
        score => score.as_f64().unwrap(),
    }
}

fn steps(trace: &Value) -> &[Value] {
    trace["steps"].as_array().unwrap()
}

fn events<'a>(trace: &'a Value, event: &str) -> Vec<&'a Value> {
    steps(trace).iter().filter(|step| step["event"] == event).collect()
}

/// The steps as [`Textbook`] writes them.
fn log(trace: &Value) -> Vec<String> {
    let line = |step: &Value| {
        let numbers = match step["event"].as_str()? {
            "enter" | "update" => {
                vec![number(&step["alpha"], -INFINITY), number(&step["beta"], INFINITY)]
            }
            "evaluate" | "cutoff" | "leave" => vec![number(&step["value"], f64::NAN)],
            _ => return None,
        };
        let path: Vec<String> = serde_json::from_value(step["path"].clone()).unwrap();
        Some(format!("{} {path:?} {numbers:?}", step["event"].as_str()?))
    };
    steps(trace).iter().filter_map(line).collect()
}

fn trace(flags: &str) -> Value {
    json(&format!("trace {flags}")).remove(0)
}

#[test]
fn every_step_is_the_textbooks_in_every_variation() {
    for seed in 0..400 {
        let mut roll = dice(seed);
        let [is_strict, is_reversed, is_max, has_window, has_infinity] =
            [(); 5].map(|()| roll(2) == 0);
        let tree = Tree::random(1 + roll(4) as u32, has_infinity, &mut roll);
        let alpha = if has_window { roll(5) as f64 - 3.0 } else { -INFINITY };
        let beta = if has_window { alpha + 1.0 + roll(4) as f64 } else { INFINITY };
        let flags = [
            format!(
                "tree --position {} --root {}",
                tree.text(),
                if is_max { "max" } else { "min" }
            ),
            if has_window { format!("--alpha {alpha} --beta {beta}") } else { String::new() },
            if is_reversed { "--order right-to-left" } else { "" }.into(),
            if is_strict { "--strict" } else { "" }.into(),
        ];
        let mut textbook = Textbook { is_strict, is_reversed, path: Vec::new(), log: Vec::new() };
        let value = textbook.search(&tree, is_max, alpha, beta);
        let trace = trace(&flags.join(" "));
        assert_eq!(log(&trace), textbook.log, "{flags:?}");
        assert_eq!(number(&trace["value"], f64::NAN), value, "{flags:?}");
    }
}

#[test]
fn every_node_and_evaluation_of_every_pass_is_a_step() {
    for flags in [
        "synthetic --width 3 --depth 4 --order pv",
        "synthetic --width 3 --depth 4 --algorithm mtdf --order table",
        "synthetic --width 3 --depth 4 --algorithm sss",
        "synthetic --width 3 --depth 4 --algorithm pvs --deepening --aspiration 5 --fail-hard",
        "synthetic --width 3 --depth 3 --algorithm lalphabeta",
        "tictactoe --position X...O.... --algorithm bisection --table 1",
        "connect4 --position 44455 --depth 4 --order game",
        "kalah --depth 4 --order auto",
        "othello --depth 4 --selective",
        "chess --position 'e4 d5 Nc3' --depth 3 --null-move --order game",
        "chess --depth 3 --nodes 100 --deepening",
        "connect4 --depth 6 --nodes 3",
        "tree --position [?[[6,8],[7,9]],?[[0,9],[10,8]]] --algorithm star2",
    ] {
        let trace = trace(flags);
        let count = |event| events(&trace, event).len();
        assert_eq!(trace["nodes"], count("enter"), "{flags}");
        assert_eq!(trace["evaluations"], count("evaluate"), "{flags}");
        let last = steps(&trace).last().unwrap();
        assert_eq!([&last["value"], &last["bound"]], [&trace["value"], &trace["bound"]], "{flags}");
        let mut open = Vec::new();
        for step in steps(&trace).iter().filter(|step| step["event"] != "result") {
            if step["event"] == "enter" {
                open.push(&step["path"]);
            }
            assert_eq!(open.last(), Some(&&step["path"]), "{flags}: {step}");
            assert!(step["text"].as_str().unwrap().ends_with('.'), "{flags}: {step}");
            assert_eq!(step["event"] == "cutoff", step["reason"].is_string(), "{flags}: {step}");
            if step["event"] == "leave" {
                open.pop();
            }
        }
        assert!(open.is_empty(), "{flags}");
    }
}

#[test]
fn a_tie_prunes_unless_the_search_is_strict() {
    let pruned = |flags| trace(&format!("tree --position [[10],[10,0]] {flags}"));
    assert_eq!(pruned("")["pruned_leaves"], json!([3]));
    assert_eq!(pruned("--strict")["pruned_leaves"], json!([]));
}

#[test]
fn a_cutoff_gives_its_reason_and_the_moves_that_it_prunes() {
    let trace = trace("tree --position [[3,12,8],[2,4,6],[14,5,2]]");
    let expected = json!({
        "event": "cutoff", "path": ["2"], "alpha": { "score": 3 }, "beta": null,
        "value": { "score": 2 }, "bound": "upper", "reason": "alpha", "pruned": ["2", "3"],
        "pass": 1, "depth": 2,
        "text": "Cutoff: MIN can hold MAX to 2, which is below α = 3, so moves 2 and 3 are pruned.",
    });
    assert_eq!(events(&trace, "cutoff")[0], &expected);
    let text = run("trace tree --position [[3,12,8],[2,4,6],[14,5,2]]").ok().out;
    for (number, step) in (1..).zip(steps(&trace)) {
        let (start, end) = (format!("{number:2}  "), step["text"].as_str().unwrap());
        assert!(text.lines().any(|line| line.starts_with(&start) && line.ends_with(end)), "{step}");
    }
    assert!(text.contains("move 2 is worth at most 2, which is not above α = 3."), "{text}");
}

#[test]
fn later_passes_show_their_table_hits_and_what_was_moved() {
    let sss = trace("tree --position [[3,12,8],[2,4,6],[14,5,2]] --algorithm sss");
    let hits = events(&sss, "table_hit");
    assert!(!hits.is_empty() && hits.iter().all(|hit| hit["pass"] != 1));
    // A leaf's score is exact, even if it comes from the table.
    for step in events(&sss, "leave").iter().filter(|step| step["path"][1].is_string()) {
        assert_eq!(step["bound"], "exact", "{step}");
    }

    let deepened = trace("tree --position [1:[1,2],5:[3,4]] --order table --deepening");
    let second = steps(&deepened).iter().filter(|step| step["pass"] == 2).take(3);
    let second: Vec<&Value> = second.collect();
    assert!(second.iter().map(|step| &step["event"]).eq(&["enter", "table_hit", "order"]));
    assert_eq!(
        second[2]["text"],
        "The orderer puts the moves in the order 2, 1: move 2 was 2nd last time, and is now 1st."
    );
}

#[test]
fn a_value_outside_the_starting_window_is_a_bound() {
    for (flags, value, bound) in [
        ("--alpha 4", 3, "upper"),
        ("--beta 2", 3, "lower"),
        ("--alpha 2 --beta 4", 3, "exact"),
        ("--root min --alpha 13", 12, "upper"),
    ] {
        let trace = trace(&format!("tree --position [[3,12],[2,4]] {flags}"));
        assert_eq!([&trace["value"]["score"], &trace["bound"]], [&json!(value), &json!(bound)]);
    }
}

#[test]
fn a_variation_that_cannot_apply_is_refused() {
    for (flags, cause) in [
        ("[1,2] --alpha 3 --beta 3", "α must be below β"),
        ("[1,2] --alpha nan", "--alpha"),
        ("[1,2] --algorithm minimax --strict", "would have no effect"),
        ("[1,2] --algorithm pvs --strict", "strict pruning is for alphabeta"),
        ("[?[1,2]] --beta 2", "would have no effect"),
        ("[?[1,inf]]", "finite"),
    ] {
        run(&format!("trace tree --position {flags}")).refused(cause);
    }
    run("trace connect4 --alpha 0.5").refused("whole numbers");
}

#[test]
fn moves_that_the_evaluator_rules_out_are_told() {
    let flags = "connect4 --size 4x4 --position 121212 --depth 2";
    let pruning = trace(flags);
    assert_eq!(events(&pruning, "rule_out")[0]["pruned"], json!(["2", "3", "4"]));
    assert!(events(&trace(&format!("{flags} --algorithm minimax")), "rule_out").is_empty());
}

#[test]
fn null_moves_and_reductions_are_called_what_they_are() {
    let text = run("trace chess --depth 4 --selective --max-nodes 5000").ok().out;
    assert!(text.contains("tries a null move") && !text.contains("move 0000"));
    assert!(text.contains("to be searched to depth 1 and not 2."));
}

#[test]
fn a_null_window_of_floats_is_readable() {
    let text = run("trace tree --position [[0.5,1],[2,3]] --algorithm sss").ok().out;
    assert!(text.contains("α=+∞-ε β=+∞") && text.contains("α=2-ε β=2"), "{text}");
    assert!(text.contains("ε is the least step") && !text.contains("999"), "{text}");
}

#[test]
fn a_search_without_a_line_or_a_value_says_so() {
    assert!(run("trace tree --position 5").ok().out.contains("\nValue 5; "));
    assert!(run("trace connect4 --nodes 2").ok().out.contains("\nNo value was found; "));
}

#[test]
fn each_sentence_is_true_of_what_happened() {
    for (flags, said, unsaid) in [
        ("tree --position [1048576.25,3]", "leaf is worth 1048576.25.", "1048576.3"),
        (
            "tree --position [?[1234567,1234568],1]",
            "root is worth 1234567.5.",
            "root is worth 1234568",
        ),
        ("tree --position [?[1,2,4],1]", "root is worth 2.33333.", "2.333333"),
        (
            "tree --position [?[3,9],9,1] --algorithm star1",
            "which nothing can better, so move 3 is pruned",
            "skipped",
        ),
        ("tree --position [[[-2,5,0],2],[[3,-2]]] --algorithm star1", "narrows to", "only tests"),
        (
            "tree --position [?[[3,4],[5,6]],?[[9,8],[7,9]]] --algorithm star2",
            "was probed",
            "latest",
        ),
        (
            "tree --position [[5,12],[2,4]] --max-nodes 3 --fail-hard",
            "MAX to at most 5",
            "MAX to 5",
        ),
        (
            "chess --depth 3 --staged --deepening --order table --max-nodes 5000",
            "even listed",
            "rules out",
        ),
    ] {
        let text = run(&format!("trace {flags}")).ok().out;
        assert!(text.contains(said) && !text.contains(unsaid), "{flags}\n{text}");
    }
}
