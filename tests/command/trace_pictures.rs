//! The pictures of `trace`. `tests/browser` gives them to Chromium, LaTeX and Graphviz.

use crate::support::*;

const TREE: &str = "tree --position [[[31,32],[33,34]],[[11,12],[13,14]]]";

fn picture(flags: &str, format: &str) -> String {
    run(&format!("trace {flags} --{format} -")).ok().out
}

/// The texts of an SVG picture that have this colour.
fn texts<'a>(svg: &'a str, colour: &str) -> Vec<&'a str> {
    let lines = svg.lines().filter(|line| line.starts_with("<text") && line.contains(colour));
    lines.map(|line| line.split(['>', '<']).nth(2).unwrap()).collect()
}

#[test]
fn pruned_leaves_are_grey_and_keep_their_values() {
    assert_eq!(texts(&picture(TREE, "svg"), "#757575"), ["34", "#4", "13", "#7", "14", "#8"]);
    for format in ["tikz", "dot"] {
        let picture = picture(TREE, format);
        assert!(picture.contains("{14}") || picture.contains("\"#8\\n14\""), "{picture}");
    }
}

#[test]
fn max_points_up_and_min_down() {
    let shapes = |flags: &str| {
        let dot = picture(&format!("{TREE} {flags}"), "dot");
        ["shape=triangle", "shape=invtriangle", "shape=box"].map(|it| dot.matches(it).count())
    };
    assert_eq!([shapes(""), shapes("--root min")], [[5, 2, 8], [2, 5, 8]]);
}

#[test]
fn an_exercise_has_its_leaves_and_nothing_of_the_search() {
    let svg = picture(&format!("{TREE} --exercise"), "svg");
    assert_eq!(texts(&svg, "#1A1A1A"), ["31", "32", "33", "34", "11", "12", "13", "14"]);
    assert!(!svg.contains('α') && !svg.contains("dasharray") && !svg.contains("#007A59"));
    let text = run("trace tictactoe --position XOXOXO... --exercise").ok().out;
    assert_eq!(text.matches(" = ").count(), 4, "{text}");
    assert!(!text.contains("pruned") && !text.contains('*'), "{text}");
    run("trace tictactoe --exercise").refused("lower --depth");
}

#[test]
fn every_pass_is_drawn() {
    let svg = picture("synthetic --width 2 --depth 3 --order pv", "svg");
    let headings = texts(&svg, "#1A1A1A").into_iter().filter(|text| text.starts_with("Pass"));
    assert!(headings.eq([1, 2, 3].map(|pass| format!("Pass {pass} of 3, to depth {pass}"))));
}

#[test]
fn a_small_game_is_drawn_with_its_boards() {
    let svg = picture("tictactoe --position XO..X...O", "svg");
    let width: f64 = svg.split('"').nth(3).unwrap().parse().unwrap();
    assert!(width < 3000.0, "{width}");
    assert!(texts(&svg, "#1A1A1A").contains(&" X   O   X"));
}

#[test]
fn the_manuals_pictures_are_what_the_command_draws() {
    for (name, tree) in [
        ("trace", "[[3,12,8],[2,4,6],[14,5,2]]"),
        ("chance", "[?[[6,8],[7,9]],?[3/4@[2,9],1/4@[0,10]]] --utilities 0..10"),
    ] {
        let path = format!("{}/docs/images/{name}.svg", env!("CARGO_MANIFEST_DIR"));
        let stored = std::fs::read_to_string(path).unwrap().replace('\r', "");
        assert_eq!(picture(&format!("tree --position {tree}"), "svg"), stored);
    }
}

#[test]
fn an_exercise_states_its_conditions() {
    let flags = format!("{TREE} --exercise --alpha 1 --strict --order right-to-left");
    for shown in [picture(&flags, "svg"), run(&format!("trace {flags}")).ok().out] {
        let conditions = ["starts with α=1 and β=+∞", "from right to left", "causes no cutoff"];
        assert!(conditions.iter().all(|condition| shown.contains(condition)), "{shown}");
    }
}

#[test]
fn every_format_says_which_side_is_max() {
    for (flags, max, min) in [
        ("tictactoe --position X........", "O", "X"),
        ("connect4 --root min", "O", "X"),
        ("checkers", "Black", "White"),
        ("chess --position e4", "Black", "White"),
        ("chess --exercise", "White", "Black"),
        ("kalah", "the first player", "the second player"),
    ] {
        let flags = format!("{flags} --depth 1");
        let text = run(&format!("trace {flags}")).ok().out;
        assert!(text.contains(&format!("MAX is {max}, and MIN is {min}.")), "{flags}");
        for format in ["svg", "dot", "html"] {
            let legend = format!("▲ is MAX ({max}) and ▼ is MIN ({min}).");
            assert!(picture(&flags, format).contains(&legend), "{flags} as {format}");
        }
    }
}
