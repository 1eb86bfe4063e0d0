//! Tree text as people write it.

use plyward::games::tree::*;

use crate::support::*;

#[test]
fn every_spelling_gives_the_clean_tree() {
    for text in [
        "((3,-12,8),(2,4))",
        "{{3 -12 8} {2 4}}",
        "```json\n// pasted\n[[3,-12,8],[2,4]]\n```",
        "[(3, -12, 8,), {2; 4},]",
        "[[+3,−12,8.0],[2.00,\u{a0}4e0]]",
        "\u{feff}[\r\n\t[\r\n\t\t3,\r\n\t\t-12,\r\n\t\t8\r\n\t],\r\n\r\n\t[2, 4]\r\n]\r\n",
        "# a comment\n[[3,-12,8] # another [1]\n[2,4]]",
        "Figure 5.2: a game tree (two plies)\n\n[[3,–12,8],[2,4]];",
    ] {
        assert_eq!(tree(text).to_string(), "[[3,-12,8],[2,4]]", "{text}");
    }
}

#[test]
fn a_label_of_digits_is_no_part_of_the_number_before_it() {
    for text in ["[010=3,011=5]", "[010=3, 011=5]", "[010=3,011 = 5]"] {
        assert_eq!(tree(text).to_string(), "[010=3,011=5]", "{text}");
    }
}

#[test]
fn stored_trees_read_back_as_they_were_written() {
    for line in include_str!("../golden/trees.txt").lines() {
        assert_eq!(line.parse::<Tree<f64>>().unwrap().to_string(), line);
    }
    let generated = Synthetic::new().width(3).depth(4).store().unwrap();
    for format in [TextFormat::new(), TextFormat::new().scores(Scores::Mover)] {
        let read: Tree<i32> = format.read(&format.display(&generated).to_string()).unwrap();
        assert_eq!((read.to_string(), read.has_estimates()), (generated.to_string(), true));
    }
}

#[test]
fn a_negative_zero_is_written_as_zero() {
    assert_eq!("-.0".parse::<Tree<f64>>().unwrap().to_string(), "0");
}

#[test]
fn scores_are_for_the_root_player_unless_told_otherwise() {
    let estimates = |tree: Tree<i32>| {
        [&[1][..], &[1, 1], &[2]].map(|line| after(&tree.root(), line).estimate().unwrap())
    };
    assert_eq!(estimates(tree("[5:[3],4]")), [-5, 3, -4]);
    assert_eq!(
        estimates(TextFormat::new().scores(Scores::Mover).read("[5:[3],4]").unwrap()),
        [5, 3, 4]
    );
}

#[test]
fn a_flat_list_is_the_leaves_of_a_uniform_tree() {
    let read = |text: &str| TextFormat::new().width(2).read::<i32>(text);
    for text in ["3 5 6 9 1 2 0 -1", "[3, 5, 6, 9, 1, 2, 0, -1]", "leaves\n3,5,6,9\n1,2,0,-1\n"] {
        assert_eq!(read(text).unwrap().to_string(), "[[[3,5],[6,9]],[[1,2],[0,-1]]]");
    }
    assert!(read("1 2 3 4 5").unwrap_err().reason().contains("4 or 8"));
    assert!(read("[[1,2],[3,4]]").unwrap_err().reason().contains("nested"));
    assert!(read("leaves 3 5 6 9\n1 2 0 -1").is_err(), "a line with leaves is no title");
    assert!(TextFormat::new().width(1).read::<i32>("1").is_err());
}

#[test]
fn bad_text_is_refused_with_its_cause_and_place() {
    for (text, line, column, cause) in [
        ("", 1, 1, "no tree"),
        ("[[1,2],\n [3,4]", 1, 1, "never closed"),
        ("[1,2]]", 1, 6, "closes nothing"),
        ("[1,\n(2,3]]", 2, 5, "does not match the ( at line 2, column 1"),
        ("[1,,2]", 1, 4, "expected a number"),
        ("[1,[]]", 1, 4, "empty"),
        ("[−1,x]", 1, 5, "\"x\" is not a finite number"),
        ("[1,NaN]", 1, 4, "not a finite number"),
        ("[1,5:3]", 1, 6, "followed by a list"),
        ("3 5 6 9", 1, 3, "width"),
        ("[1,5 2,5]", 1, 3, "part of a number"),
        ("[1,000, 2]", 1, 3, "part of a number"),
        ("[1.5]", 1, 2, "cannot be held exactly"),
        ("[-2147483648]", 1, 2, "cannot be held exactly"),
        ("[\"a=1]", 1, 2, "quote"),
    ] {
        let error = text.parse::<Tree<i32>>().unwrap_err();
        assert_eq!((error.line(), error.column()), (line, column), "{text}: {error}");
        assert!(error.reason().contains(cause), "{text}: {error}");
    }
    assert!("[9007199254740993]".parse::<Tree<f64>>().is_err());
}

#[test]
fn nesting_is_limited_to_the_deepest_search() {
    let nested = |levels: usize| format!("{}7{}", "[".repeat(levels), "]".repeat(levels));
    let deepest = tree(&nested(1000));
    assert_eq!((alphabeta(&deepest).pv.len(), deepest.to_string()), (1000, nested(1000)));
    assert_eq!(nested(1_000_000).parse::<Tree<i32>>().unwrap_err().column(), 1001);
}
