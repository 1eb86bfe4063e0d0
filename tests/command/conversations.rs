//! `play` and `uci`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use crate::support::*;

#[test]
fn play_takes_moves_hints_and_undo_and_asks_again_after_an_illegal_move() {
    let screen =
        feed("play tictactoe --seed 4", "undo\n1\n1\nten\nundo\nhint\n2\n3\n4\n6\n7\n8\n9\n")
            .ok()
            .out;
    assert!(
        screen.contains("no move to take back")
            && screen.contains("Hint: 5")
            && screen.ends_with("The engine wins.\n"),
        "{screen}"
    );
    assert_eq!(screen.matches(" 1 | 2 | 3\n---+---+---\n 4 | 5 | 6").count(), 4, "{screen}");
    assert!(
        screen.contains("\"1\" is an illegal move")
            && screen.contains("\"ten\" is an illegal move")
    );
}

#[test]
fn play_ends_cleanly_at_the_end_of_input_in_every_game() {
    for (game, mv) in
        [("connect4", "4"), ("othello", "D3"), ("kalah", "1"), ("chess", "Nf3"), ("synthetic", "2")]
    {
        let screen = feed(&format!("play {game} --depth 3"), mv).ok().out;
        assert!(
            screen.contains("The engine plays")
                && screen.ends_with("left unfinished.\n")
                && !screen.contains("illegal"),
            "{screen}"
        );
    }
}

#[test]
fn uci_searches_within_each_kind_of_limit() {
    let script = "uci\nsetoption name Hash value 1\nsetoption name MultiPV value 2\nsetoption name Threads value 2\nucinewgame\n\
        position fen 6k1/5ppp/8/8/8/8/8/R3K2R w KQ - 0 1 moves e1g1 g8h8\ngo depth 2\ngo nodes 5000\ngo movetime 200\n\
        go wtime 9000 btime -5 winc 10 movestogo 3\n";
    let out = feed("uci", script).ok().out;
    assert!(
        out.contains("uciok\n")
            && out.contains("multipv 1 score mate 1 ")
            && out.contains("multipv 2 score cp "),
        "{out}"
    );
    assert_eq!(out.matches("bestmove a1a8\n").count(), 4, "{out}");
}

#[test]
fn uci_answers_during_a_search_and_holds_an_infinite_one_until_stop() {
    for position in ["startpos", "fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -"] {
        let mut engine = start(Path::new("."), "uci");
        let (mut to, mut from) =
            (engine.stdin.take().unwrap(), BufReader::new(engine.stdout.take().unwrap()).lines());
        let mut ask = |command: &str, awaited: &str| {
            writeln!(to, "{command}").unwrap();
            let answer = from
                .by_ref()
                .map(Result::unwrap)
                .find(|line| line.starts_with(awaited) || line.starts_with("bestmove"));
            assert!(answer.unwrap().starts_with(awaited));
        };
        ask(&format!("position {position}\ngo infinite"), "info depth 1");
        ask("isready", "readyok");
        ask("stop", "bestmove");
        writeln!(to, "quit").unwrap();
        finish(engine).ok();
    }
}

#[test]
fn uci_complains_of_bad_input_and_carries_on() {
    let script = "hello\nsetoption name Hash value -1\nposition startpos moves e2e5\ngo depth 1\n\
        position startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8\ngo depth 1 wtime\n\
        position fen 7k/5Q2/6K1/8/8/8/8/8 b - -\ngo\n";
    let out = feed("uci", script).ok().out;
    let moves: Vec<bool> = out
        .lines()
        .filter_map(|line| line.strip_prefix("bestmove "))
        .map(|mv| mv != "0000")
        .collect();
    assert_eq!(
        (moves, out.matches("info string error").count()),
        (vec![false, true, false], 5),
        "{out}"
    );
}

#[test]
fn play_keeps_a_clock_for_each_side() {
    let screen = feed("play connect4 --clock 40/5m+2s --nodes 500", "4\n").ok().out;
    assert!(screen.contains("and the engine has 5:00.0.") && screen.contains("You have 5:0"));
    let screen = feed("play connect4 --clock 0.001us", "4\n").ok().out;
    assert!(screen.ends_with("Your time has run out. The engine wins.\n"), "{screen}");
    for clock in ["5x", "0/5m", "5m+", "+2s", "5m+2s+1s"] {
        run(&format!("play connect4 --clock {clock}")).refused("5m+2s or 40/90m");
    }
    run("play connect4 --clock 0s+1s").refused("some time on it");
}

#[test]
fn a_level_is_seeded_and_only_for_choosing_moves() {
    let choice = |seed| json(&format!("search connect4 --level 1 --seed {seed}")).remove(0);
    let moves: Vec<_> = (1..=6).map(|seed| choice(seed)["best_move"].clone()).collect();
    assert!(moves.iter().any(|mv| *mv != moves[0]) && choice(1)["best_move"] == moves[0]);
    assert!(feed("play kalah --level 2 --engine-first", "").ok().out.contains("The engine plays"));
    for command in ["solve", "trace", "compare"] {
        run(&format!("{command} tictactoe --level 3")).refused("is for search, play and match");
    }
    run("play tictactoe --level 11").refused("from 1 to 10");
    run("play tictactoe --level 3 --no-deepening").refused("cannot go with");
}

#[test]
fn the_root_moves_can_be_restricted() {
    let found = json("search chess --depth 2 --root-moves 'a2a3, Nh3' --multi-pv 9").remove(0);
    assert_eq!(found["moves"].as_array().unwrap().len(), 2);
    let found = json("solve tictactoe --position XX.OO.... --root-moves 9").remove(0);
    assert_eq!((&found["best_move"], &found["value"]["loss"]), (&"9".into(), &2.into()));
    run("search connect4 --root-moves '4 8'").refused("\"8\" is not a legal move");
    run("search connect4 --root-moves ''").refused("empty");
}
