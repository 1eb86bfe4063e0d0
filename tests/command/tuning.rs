//! `tune`, `--weights`, and the orderers that came with them.

use crate::support::*;

#[test]
fn tuned_weights_repeat_and_lower_the_cost_of_a_search() {
    let folder = Folder::new();
    let bad = "quick.success -4\nquick.after-own-move -4\nextra-turn -1";
    folder.write("bad.txt", format!("plyward weights 1\n{bad}\n"));
    let tune =
        "tune kalah --order auto --weights bad.txt --depth 6 --table 1 --steps 400 --format json";
    let result = &folder.run(&format!("{tune} --out a.txt")).ok().records()[0];
    let [low, ratio, high] =
        ["ratio_low", "ratio", "ratio_high"].map(|field| result[field].as_f64().unwrap());
    assert!(low < ratio && ratio < high && high < 1.0, "{result}");
    folder.run(&format!("{tune} --out b.txt --jobs 1")).ok();
    assert_eq!(folder.read("a.txt").replace("a.txt", "b.txt"), folder.read("b.txt"));

    let contenders = "--contender 'bad: --order auto --weights bad.txt' --contender 'tuned: --order auto --weights a.txt'";
    let rows = folder.counts(&format!("compare kalah --depth 6 --no-minimal {contenders}"));
    assert_eq!(rows[1]["verdict"], "better");
}

#[test]
fn one_set_of_weights_fits_several_games() {
    let ran =
        run("tune kalah --also othello --order auto --depth 2 --table 1 --steps 4 --out -").ok();
    assert!(
        ran.out.contains("\nplyward weights 1\n")
            && ran.err.contains("auto for othello at depth 2")
    );
}

#[test]
fn what_cannot_be_tuned_or_weighted_is_refused_and_no_file_is_lost() {
    let (folder, weights) = (Folder::new(), "plyward weights 1\nthreats 2\n");
    folder.write("w.txt", weights);
    folder.write("broken.txt", "plyward weights 1\nkiller\n");
    for (line, cause) in [
        ("tune connect4 --weights w.txt --out ./w.txt", "are the same file"),
        ("compare connect4 --contender 'a: --weights w.txt' --report w.txt", "are the same file"),
        ("tune connect4 --order history --out w.txt", "no weight to tune"),
        (
            "tune connect4 --opening-plies 0 --depth 1 --steps 1 --out w.txt",
            "too few different positions",
        ),
        ("tune tree --position [1,2] --out w.txt", "one tree"),
        ("tune kalah --also go --out w.txt", "no game \"go\""),
        ("search kalah --weights w.txt", "no weight named \"threats\""),
        ("search kalah --weights broken.txt", "line 2"),
        ("compare connect4 --order history --weights w.txt", "orderer with weights"),
        ("search tree --position [1,2] --order auto:game", "Game::auto"),
        ("search kalah --order etc --table 0", "needs a transposition table"),
        ("search kalah --order static:0", "a depth is"),
    ] {
        folder.run(line).refused(cause);
    }
    assert_eq!(folder.read("w.txt"), weights);
}

#[test]
fn peeks_are_shown_and_change_no_value() {
    let search =
        |order: &str| json(&format!("search connect4 --depth 8 --order {order}")).remove(0);
    let plain = search("table");
    assert_eq!(plain["peeks"], 0);
    for order in ["auto", "auto:game", "etc:2+table"] {
        let found = search(order);
        assert!(found["value"] == plain["value"] && found["peeks"].as_u64() > Some(0), "{order}");
    }
}

#[test]
fn transposition_cutoffs_save_evaluations() {
    let orders = "--order table+game --order etc:2+table+game";
    let line =
        format!("compare connect4 --depth 8 --algorithm mtdf --trials 20 --no-minimal {orders}");
    assert_eq!(Folder::new().counts(&line)[1]["verdict"], "better");
}

#[test]
fn a_time_too_short_for_the_depth_is_refused() {
    Folder::new()
        .run("tune chess --depth 12 --time 200ms --out w")
        .refused("too short for searches this deep");
}
