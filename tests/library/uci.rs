//! The UCI engine, as a chess program sees it.

use std::io::{self, BufRead, BufReader, Lines, PipeReader, PipeWriter, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use plyward::games::chess::{Chess, uci};

use crate::support::{PATIENCE, with_deadline};

const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -";

fn answers(script: impl AsRef<[u8]>) -> String {
    let (script, mut out) = (script.as_ref().to_vec(), Vec::new());
    with_deadline(move || {
        uci::run(script.lines(), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    })
}

fn best_moves(out: &str) -> Vec<&str> {
    out.lines().filter_map(|line| line.strip_prefix("bestmove ")).collect()
}

struct Conversation {
    to: PipeWriter,
    from: Receiver<String>,
    engine: JoinHandle<io::Result<()>>,
}

impl Conversation {
    fn start() -> Self {
        let lines = |pipe: PipeReader| -> Lines<_> { BufReader::new(pipe).lines() };
        let ((commands, to), (answers, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        let (sender, from) = mpsc::channel();
        thread::spawn(move || lines(answers).try_for_each(|line| sender.send(line.unwrap())));
        Self { to, from, engine: thread::spawn(move || uci::run(lines(commands), output)) }
    }

    /// Returns the answers up to the awaited one, which must come before any other `bestmove`.
    fn ask(&mut self, commands: &str, awaited: &str) -> String {
        writeln!(self.to, "{commands}").unwrap();
        let mut heard = String::new();
        loop {
            let line = self.from.recv_timeout(PATIENCE).expect(awaited);
            heard += &format!("{line}\n");
            if line.starts_with(awaited) {
                return heard;
            }
            assert!(!line.starts_with("bestmove"), "awaiting {awaited}:\n{heard}");
        }
    }

    fn assert_no_move_yet(&mut self) {
        thread::sleep(Duration::from_millis(100));
        self.ask("isready", "readyok");
    }

    fn quit(mut self) {
        writeln!(self.to, "quit").unwrap();
        with_deadline(|| self.engine.join()).unwrap().unwrap();
    }
}

#[test]
fn it_searches_within_each_kind_of_limit() {
    let out = answers(
        "uci\nsetoption name Hash value 1\nsetoption name MultiPV value 2\n\
         setoption name Threads value 2\nsetoption name NullMove value true\nucinewgame\n\
         position fen 6k1/5ppp/8/8/8/8/8/R3K2R w KQ - 0 1 moves e1g1 g8h8\n\
         go depth 2\ngo nodes 5000\ngo movetime 200\ngo mate 1\n\
         go wtime 9000 btime -5 winc 10 movestogo 3\n",
    );
    for part in
        ["name Ponder type check", "uciok\n", "multipv 1 score mate 1 ", "multipv 2 score cp "]
    {
        assert!(out.contains(part), "{part}: {out}");
    }
    assert!(best_moves(&out) == ["a1a8"; 5] && !out.contains("error"), "{out}");
}

#[test]
fn it_hears_stop_and_quit_whatever_is_queued() {
    let mut engine = Conversation::start();
    engine.ask("go depth 60", "info depth 1");
    engine.ask("ucinewgame\nsetoption name Hash value 1\ngo depth 60\nisready", "readyok");
    engine.ask("stop", "bestmove");
    engine.ask("", "bestmove");
    engine.ask("go depth 60\nucinewgame\ngo depth 60", "info depth 1");
    engine.ask("quit", "bestmove");
    with_deadline(|| engine.engine.join()).unwrap().unwrap();
}

#[test]
fn an_option_set_during_a_search_takes_effect_after_it() {
    let mut engine = Conversation::start();
    engine.ask("go infinite\nsetoption name MultiPV value 3\nucinewgame", "info depth 3");
    engine.assert_no_move_yet();
    assert!(!engine.ask("stop", "bestmove").contains("multipv 2"));
    assert!(engine.ask("go depth 1", "bestmove").contains("multipv 3"));
    engine.quit();
}

#[test]
fn readyok_follows_the_move_of_a_search_that_was_stopped() {
    let out = answers("go infinite\nstop\nisready\n");
    assert!(out.ends_with("\nreadyok\n") && best_moves(&out).len() == 1, "{out}");
}

#[test]
fn an_infinite_search_holds_its_move_until_stop() {
    let mut engine = Conversation::start();
    engine.ask(&format!("{MATE_IN_ONE}\ngo infinite\nponderhit"), "info depth 1");
    engine.assert_no_move_yet();
    engine.ask("stop", "bestmove a1a8");
    engine.quit();
}

#[test]
fn a_search_without_an_end_gives_way_to_the_next_and_to_the_end_of_input() {
    assert_eq!(best_moves(&answers("go\ngo infinite\ngo ponder wtime 1000000\n")).len(), 3);
}

#[test]
fn pondering_uses_no_clock_until_ponderhit() {
    let mut engine = Conversation::start();
    for limit in ["movetime 1", "wtime 200 btime 200", "depth 3"] {
        engine.ask(&format!("go ponder {limit}"), "info depth 3");
        engine.assert_no_move_yet();
        let heard = engine.ask("ponderhit", "bestmove");
        let (best, reply) = best_moves(&heard)[0].split_once(" ponder ").expect(&heard);
        assert!(format!("{best} {reply}").parse::<Chess>().is_ok(), "{heard}");
    }
    engine.ask("go ponder movetime 600000\nponderhit", "info depth 3");
    engine.assert_no_move_yet();
    engine.ask("stop", "bestmove");
    engine.ask("go ponder movetime 600000\nstop", "bestmove");
    engine.quit();
}

#[test]
fn the_ponder_option_adds_the_expected_reply() {
    let out = answers("go depth 2\nsetoption name Ponder value true\ngo depth 2\n");
    let names_reply: Vec<bool> =
        best_moves(&out).iter().map(|mv| mv.contains(" ponder ")).collect();
    assert_eq!(names_reply, [false, true]);
}

#[test]
fn even_the_shortest_search_sends_an_info_with_its_move() {
    for limit in ["nodes 0", "nodes 10", "movetime 0", "wtime -1"] {
        let out = answers(format!("go {limit}\n"));
        let info = out.lines().rev().nth(1).expect(&out);
        assert!(info.starts_with("info depth ") && info.contains(" score cp "), "{out}");
        assert!(info.contains(&format!(" pv {}", best_moves(&out)[0])), "{out}");
    }
}

#[test]
fn searchmoves_restricts_the_choice() {
    let out = answers(format!(
        "{MATE_IN_ONE}\ngo searchmoves e1d1 e1d1 a1a2 depth 3\ngo nodes 1 searchmoves e1f2\n\
         go searchmoves e1e8 a1b1 depth 2\ngo depth 2 searchmoves 0000\ngo searchmoves depth 2\n"
    ));
    let moves = best_moves(&out);
    assert!(["e1d1", "a1a2"].contains(&moves[0]), "{out}");
    assert_eq!(moves[1..], ["e1f2", "a1b1", "0000", "a1a8"], "{out}");
    assert!(out.contains("error: searchmoves: \"e1e8\" is not a legal move"), "{out}");
}

#[test]
fn the_null_move_passes_the_turn() {
    let out = answers("position startpos moves f2f3 e7e5 0000 0000 g2g4\ngo depth 2\n");
    assert_eq!(best_moves(&out), ["d8h4"]);
}

#[test]
fn a_queen_up_it_does_not_walk_into_a_fivefold_repetition() {
    // Kg1 would bring back the first position for the fifth time.
    let laps = "a8b8 g1h1 b8a8 h1g1 ".repeat(3);
    let position = format!("position fen k7/8/8/8/8/8/3Q4/6K1 b - - moves {laps} a8b8 g1h1 b8a8");
    let out = answers(format!("{position}\ngo depth 3 searchmoves h1g1\n"));
    assert!(out.lines().rev().nth(1).unwrap().contains("score cp 0 "), "{out}");
    let out = answers(format!("{position}\ngo depth 3\n"));
    assert!(best_moves(&out) != ["h1g1"] && !out.contains("score cp 0 "), "{out}");
}

#[test]
fn a_finished_game_gets_its_score_and_any_move_that_is_left() {
    for (fen, score, has_move) in [
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "cp 0", false),
        ("7k/6Q1/6K1/8/8/8/8/8 b - -", "mate 0", false),
        ("7k/8/6K1/8/8/8/8/8 b - -", "cp 0", true),
        ("7k/8/6K1/8/8/8/8/R7 b - - 150 100", "cp 0", true),
    ] {
        let out = answers(format!("position fen {fen}\ngo depth 3\n"));
        assert!(out.starts_with(&format!("info depth 0 score {score}\nbestmove ")), "{out}");
        assert_eq!(best_moves(&out) != ["0000"], has_move, "{out}");
    }
}

#[test]
fn it_complains_of_bad_input_and_carries_on() {
    for (lines, complaint, has_move) in [
        (&b"hello"[..], "unknown command \"hello\"", true),
        (b"\xFF\xFE", "UTF-8", true),
        (b"setoption name Hash value -1", "Hash must be from 0 to", true),
        (b"setoption name Style value bold", "no option \"Style\"", true),
        (b"setoption name Hash value 0\nsetoption name Threads value 2", "needs a Hash", true),
        (b"go depth 1 wtime", "\"wtime\" is not supported or lacks its value", true),
        (b"position startpos moves e2e4 e7e4", "move 2: \"e7e4\" is not a legal move", false),
        (b"position fen 8/8/8/3Kk3/8/8/P6p/8 w - - 0 1", "bad FEN: the kings on d5", false),
        (b"position fen", "expected position startpos or", false),
        (b"position fen e2e4", "expected position startpos or", false),
    ] {
        let out = answers([lines, b"\ngo depth 1\n"].concat());
        assert!(out.starts_with("info string error: ") && out.contains(complaint), "{out}");
        assert_eq!(best_moves(&out).pop().unwrap() != "0000", has_move, "{out}");
    }
}

#[test]
fn perft_counts_each_moves_paths_and_can_be_stopped() {
    let out = answers("go perft 4\n");
    assert!(out.contains("e2e4: 13160\n") && out.ends_with("\nNodes searched: 197281\n"), "{out}");
    assert_eq!(answers("go perft 30\nquit\n"), "info string perft was stopped\n");
}

#[test]
fn a_closed_pipe_ends_the_search_with_an_error() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let error = uci::run(b"go depth 60\n".lines(), writer).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::BrokenPipe);
}

fn last_info(out: &str) -> &str {
    out.lines().rfind(|line| line.starts_with("info depth")).unwrap()
}

#[test]
fn go_mate_overlooks_no_quiet_move() {
    let out = answers("position fen 8/8/8/8/R7/b1K5/k7/8 w - - 0 1\ngo mate 2\n");
    assert!(last_info(&out).contains("score mate 2 ") && best_moves(&out) == ["c3c2"], "{out}");
}

#[test]
fn a_mating_line_ends_in_mate() {
    use plyward::{Outcome, Position};

    for (fen, depth) in [
        ("8/8/3Q4/8/8/8/5Kn1/7k w - - 0 1", 8),
        ("8/8/8/8/8/1K6/2R5/k7 b - - 0 1", 8),
        ("8/8/8/3k4/8/2QK4/8/7R w - - 0 1", 10),
    ] {
        let out = answers(format!("position fen {fen}\ngo depth {depth}\n"));
        let mates: Vec<&str> = out.lines().filter(|line| line.contains("score mate")).collect();
        assert!(!mates.is_empty(), "{out}");
        for line in mates {
            let end: Chess =
                format!("{fen} moves {}", line.split_once(" pv ").unwrap().1).parse().unwrap();
            assert_eq!(end.outcome(), Some(Outcome::Loss), "{line}");
        }
    }
}

#[test]
fn the_last_info_has_all_the_nodes() {
    assert!(last_info(&answers("go nodes 50000\n")).contains(" nodes 50000 "));
}

#[test]
fn the_options_of_bots_and_chess_programs_take_effect() {
    let nodes = |script: &str| {
        let out = answers(script);
        assert!(!out.contains("error"), "{out}");
        let count = last_info(&out).split(" nodes ").nth(1).unwrap().split(' ').next().unwrap();
        count.parse::<u64>().unwrap()
    };
    let fresh = nodes("go depth 7\n");
    assert!(nodes("go depth 7\ngo depth 7\n") < fresh);
    assert_eq!(nodes("go depth 7\nsetoption name Clear Hash\ngo depth 7\n"), fresh);
    assert!(nodes("setoption name Skill Level value 1\ngo depth 7\n") < fresh / 4);
    // With all of the clock set aside for the lag, it only glances at the position.
    assert!(nodes("setoption name Move Overhead value 60000\ngo wtime 60000 depth 30\n") < 20_000);
}
