//! A declared game as a program uses it: its engine, and its benchmarks.

use std::collections::BTreeSet;

use plyward::cli::{Game, games};
use plyward::games::kalah::Kalah;
use plyward::games::tree::{Estimates, Tree};
use plyward::{Limits, Value};

use crate::support::*;

#[test]
fn the_engine_searches_node_for_node_as_the_command_does() {
    for flags in ["", "--selective", "--algorithm pvs --order auto", "--level 3"] {
        let mut engine = games::kalah().engine_with(flags).unwrap();
        let report = engine.search(&mut Kalah::new(), &Limits::new().depth(9)).unwrap();
        let printed = &json(&format!("search kalah --depth 9 {flags}"))[0];
        assert_eq!(printed["nodes"], report.stats.nodes, "{flags}");
    }
}

#[test]
fn an_embedded_evaluator_gives_the_engine_that_its_file_does() {
    let folder = Folder::new();
    folder.run("learn kalah --out k --jobs 1 --games 0 --training-games 2000").ok();
    let text = folder.read("k");
    for flags in ["", "--selective"] {
        let mut engine = games::kalah().engine_with_learned(&text, flags).unwrap();
        let report = engine.search(&mut Kalah::new(), &Limits::new().depth(9)).unwrap();
        let printed = &folder.counts(&format!("search kalah --depth 9 --learned k {flags}"))[0];
        assert_eq!(printed["nodes"], report.stats.nodes, "{flags}");
    }
    let misfit = games::othello().engine_with_learned(&text, "").err().unwrap();
    assert!(misfit.to_string().contains("kalah"), "{misfit}");
}

#[test]
fn a_mean_is_not_rounded_to_fit_an_integer_score() {
    let mut engine = games::kalah().engine_with("--algorithm mcts").unwrap();
    let report = engine.search(&mut Kalah::new(), &Limits::new().playouts(200)).unwrap();
    assert!(report.value.is_none() && report.best_move == Some(report.visits[0].mv));
}

#[test]
fn a_game_with_dice_gets_expectimax_within_its_utilities() {
    let tree: &Tree<f64> = Box::leak(Box::new("[3,?[0,9]]".parse().unwrap()));
    let search = |most: f64| {
        let game = Game::keyed("dice", tree.root(), Estimates::new).chance(0.0..=most);
        game.engine().unwrap().search(&mut tree.root(), &Limits::new().depth(2))
    };
    assert_eq!(search(9.0).unwrap().value, Some(Value::Score(4.5)));
    assert!(matches!(search(8.0), Err(plyward::Error::OutOfRange { .. })));
}

#[test]
fn what_the_command_would_refuse_is_an_error() {
    let cause = |flags: &str| games::kalah().engine_with(flags).err().unwrap().to_string();
    assert!(
        cause("--order sideways").contains("no orderer") && cause("--depth 3").contains("--depth")
    );
    assert!(cause("--nodes 3").contains("`Limits`"));
    assert!(games::kalah().orderer("a+b", plyward::order::Killers::new).engine().is_err());
}

#[test]
fn benchmarks_come_in_a_group_for_each_depth_and_count_the_nodes_that_compare_does() {
    for flags in ["", "--opening-plies 9 --seed 4", "--pits 4 --position '1 2' --opening-plies 2"] {
        let mut groups = games::kalah().benchmarks(&[3, 5], flags).unwrap();
        let (name, benchmarks) = &mut groups[1];
        assert_eq!(name, "kalah depth 5");
        let rows = json(&format!("compare kalah --depth 5 --trials 10 --no-minimal {flags}"));
        assert_eq!(benchmarks.len(), rows.len());
        for (benchmark, row) in benchmarks.iter_mut().zip(rows) {
            assert_eq!(row["name"], benchmark.name());
            assert_eq!(row["mean_nodes"], benchmark.nodes() as f64 / 10.0, "{}", row["name"]);
        }
    }
}

#[test]
fn play_shows_a_seed_that_plays_the_same_game() {
    let play = |flags: &str| {
        let line = format!("play connect4 --depth 4 --engine-first {flags}");
        feed(&line, "1\n7\n1\n7\n2\n6\n")
    };
    let first = play("");
    let seed = first.err.split("--seed ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(play(&format!("--seed {seed}")).out, first.out);
    let games: BTreeSet<_> = (0..6).map(|seed| play(&format!("--seed {seed}")).out).collect();
    assert!(games.len() > 1);
}
