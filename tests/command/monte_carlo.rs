//! `--algorithm mcts`.

use crate::support::*;

#[test]
fn search_gives_each_moves_visits_and_mean_in_every_game() {
    for game in ["tictactoe", "connect4", "othello", "kalah", "checkers", "chess", "synthetic"] {
        let line = format!("search {game} --algorithm mcts --playouts 30 --seed 3");
        let found = without_times(json(&line)).remove(0);
        let moves = found["moves"].as_array().unwrap();
        assert_eq!(moves.iter().map(|mv| mv["visits"].as_u64().unwrap()).sum::<u64>(), 30);
        assert!(found["playouts"] == 30 && found["stop"] == "playouts", "{found}");
        let (value, mean) = (found["value"]["score"].as_f64(), moves[0]["mean"].as_f64());
        assert!((value.unwrap() - mean.unwrap()).abs() < 0.001, "{found}");
    }
}

#[test]
fn each_of_its_flags_changes_the_search() {
    let moves = |flags: &str| {
        json(&format!("search kalah --algorithm mcts --playouts 200 {flags}"))[0]["moves"].clone()
    };
    let plain = moves("");
    assert_eq!(plain, moves("--order none"));
    for flags in [
        "--seed 2",
        "--evaluator default",
        "--order game",
        "--exploration 0.1",
        "--playout-plies 3",
        "--table 1KB",
        "--threads 2",
        "--root-moves 2",
    ] {
        assert_ne!(moves(flags), plain, "{flags}");
    }
}

#[test]
fn it_plays_people_and_matches() {
    let screen = feed("play connect4 --algorithm mcts --playouts 99", "4\n").ok().out;
    assert!(screen.contains("(mean result ") && screen.contains("99 playouts"), "{screen}");
    let pairing = json("match tictactoe --games 10 --opening-plies 0 --contender 'mc: --algorithm mcts --playouts 2k' --contender 'weak: --algorithm mcts --playouts 2'").remove(0);
    assert!(pairing["losses"] == 0 && pairing["wins"].as_u64() > Some(4), "{pairing}");
    let found = json("search tree --position '[?[1/4@1,3/4@-1],?[1,-1,1]]' --algorithm mcts");
    assert!(found[0]["proven"] == true && found[0]["value"]["score"] == 1.0 / 3.0, "{}", found[0]);
}

#[test]
fn what_would_have_no_effect_is_refused() {
    for (flags, cause) in [
        ("--depth 3", "limit it by --playouts"),
        ("--multi-pv 2", "no effect"),
        ("--aspiration 5", "no effect"),
        ("--no-deepening", "no effect"),
        ("--order killer", "nothing to go by"),
        ("--order static", "needs --evaluator"),
        ("--table 0", "no memory"),
        ("--exploration -1", "must be from 0"),
    ] {
        run(&format!("search connect4 --algorithm mcts {flags}")).refused(cause);
    }
    for command in ["solve", "trace", "compare"] {
        run(&format!("{command} tictactoe --algorithm mcts")).refused("search, play and match");
    }
    for flags in ["--playouts 9", "--exploration 1", "--playout-plies 1"] {
        run(&format!("search tictactoe {flags}")).refused("is for --algorithm mcts");
    }
}
