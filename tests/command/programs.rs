//! `match` with `--program`, against this command's own `ugi`.

use std::fmt;

use plyward::games::{chess, connect4};
use plyward::lab::{Match, opening};
use plyward::ugi::Program;
use plyward::{Engine, Limits, MoveList, Outcome, Player, Position, Value};

use crate::support::{Folder, run};

const PLYWARD: &str = env!("CARGO_BIN_EXE_plyward");

/// The flag that runs this command with `arguments`.
fn program(arguments: &str) -> String {
    format!(r#"--program "\"{}\" {arguments}""#, PLYWARD.replace('\\', "/"))
}

/// The play and the work of each game of a match between `first` and `second`.
fn games(flags: &str, first: &str, second: &str) -> Vec<String> {
    let folder = Folder::new();
    folder
        .run(&format!(
            "match {flags} --contender 'a: {first}' --contender 'b: {second}' --rows r.jsonl"
        ))
        .ok();
    let fields = ["position", "moves", "ending", "first_nodes", "first_depths", "second_nodes"];
    let game = |line| {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        fields.map(|field| row[field].to_string()).join(" ")
    };
    folder.read("r.jsonl").lines().map(game).collect()
}

#[test]
fn an_engine_behind_ugi_plays_the_same_games_as_within_the_process() {
    for (game, terms, flags) in [
        ("tictactoe", "--depth 3", ""),
        ("connect4", "--depth 7", ""),
        ("connect4 --size 10x5", "--depth 3 --position 10,1 --opening-plies 2", ""),
        ("connect4", "--depth 4 --position 4453 --opening-plies 0", "--level 3"),
        ("connect4", "--nodes 300", "--algorithm mcts"),
        ("othello", "--depth 3", ""),
        ("othello", "--depth 2 --position f5d6 --opening-plies 1", "--order random"),
        ("kalah", "--depth 5", ""),
        ("checkers", "--depth 4", ""),
        ("chess", "--depth 3 --max-plies 80", "--selective"),
        ("chess", "--depth 2 --max-plies 40 --position 'Nf3 Nf6 Ng1 Ng8' --opening-plies 0", ""),
    ] {
        let terms = format!("{game} {terms} --games 6");
        // In a match, each contender's seed is the one after its forerunner's.
        let [first, second] =
            [1, 2].map(|seed| program(&format!("ugi {game} {flags} --seed {seed}")));
        let within = games(&terms, flags, flags);
        assert!(within.len() == 6 && within == games(&terms, &first, &second), "{terms}");
    }
}

#[test]
fn a_match_with_a_program_is_sharded_resumed_and_written_as_pgn() {
    let folder = Folder::new();
    let line = format!(
        "match chess --depth 1 --max-plies 20 --sprt 0,10 --contender own: --contender 'uci: {} --option Hash=1'",
        program("uci")
    );
    let whole = folder.counts(&format!("{line} --games 8"));
    folder.run(&format!("{line} --games 4 --shard 1/2 --rows 1.csv")).ok();
    folder.run(&format!("{line} --games 8 --shard 1/2 --rows 1.csv --resume --pgn 1.pgn")).ok();
    folder.run(&format!("{line} --games 8 --shard 2/2 --rows 2.csv")).ok();
    assert!(whole[0]["games"] == 8 && whole[0]["second_forfeits"] == 0);
    assert_eq!(folder.counts("merge 1.csv 2.csv"), whole);
    assert_eq!(folder.read("1.pgn").matches("[White \"uci\"]").count(), 2);
}

#[test]
fn games_from_before_an_edit_of_the_program_are_not_resumed() {
    let folder = Folder::new();
    let bad = crate::stand_in::contender(&folder, "");
    let line = format!("match tictactoe --depth 1 --contender own: {bad} --rows r.csv --resume");
    folder.run(&format!("{line} --games 2")).ok();
    folder.write("the.script", "go: exit");
    folder.run(&format!("{line} --games 4")).refused("contender bad has changed");
}

#[test]
fn what_cannot_reach_a_program_is_refused() {
    let ugi = program("ugi connect4");
    for (flags, own, cause) in [
        ("connect4 --table 4", "", "--table does not reach a --program"),
        ("connect4 --size 8x7", "", "plays connect4, and not connect4 size=8x7"),
        ("connect4", "--option NullMove=true", "has no option \"NullMove\""),
        ("connect4", "--option Hash=0 --option Threads=2", "a second thread needs a Hash"),
        ("connect4", "--playouts 10", "--playouts"),
        ("synthetic", "", "cannot be told a tree"),
    ] {
        run(&format!("match {flags} --contender a: --contender 'b: {ugi} {own}'")).refused(cause);
    }
    run("match connect4 --contender a: --contender b: --option Hash=1").refused("for a --program");
    // No shell sees the command, so these are two more arguments.
    let line =
        format!("match kalah --contender a: --contender 'b: {}'", program("ugi kalah > out"));
    run(&line).refused("unexpected argument '>'");
}

/// A game of one move, whose two names are the same without their spaces.
#[derive(Clone)]
struct Choice(bool);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Cell(u8, u8);

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

impl Position for Choice {
    type Move = Cell;
    type Undo = ();

    fn turn(&self) -> Player {
        Player::First
    }
    fn outcome(&self) -> Option<Outcome> {
        self.0.then_some(Outcome::Win)
    }
    fn moves(&self, out: &mut MoveList<Cell>) {
        out.extend([Cell(1, 12), Cell(11, 2)]);
    }
    fn make(&mut self, _: &Cell) {
        self.0 = true;
    }
    fn unmake(&mut self, _: &Cell, (): ()) {
        self.0 = false;
    }
}

#[test]
fn a_space_that_tells_two_moves_apart_is_kept() -> Result<(), plyward::Error> {
    let folder = Folder::new();
    let other = Program::new(&crate::stand_in::command(&folder, "go: say bestmove 11_2"))?;
    let mut engine = other.engine()?;
    engine.set_history("startpos", &["1 12".into()]);
    assert_eq!(engine.search(&mut Choice(false), &Limits::new())?.best_move, Some(Cell(11, 2)));
    assert!(folder.read("heard").contains("position startpos moves 1_12\n"));
    Ok(())
}

#[test]
fn in_the_library_a_program_is_an_engine() -> Result<(), plyward::Error> {
    let (game, other) = (connect4::game(), Program::new(&format!("'{PLYWARD}' ugi connect4"))?);
    let named = |seed| {
        let (position, moves) = opening(&connect4::ConnectFour::new(), 4, seed);
        (format!("startpos moves {}", game.write_moves(&moves)), position)
    };
    let contest = Match::new(Limits::new().depth(4))
        .contender("own", || game.engine_with("--deeper-hits"))
        .contender("other", || other.engine());
    assert_eq!(contest.run_named(&[1, 2, 3].map(named))?[0].pairs, [0, 0, 3, 0, 0]);
    assert!(contest.run(&[named(1).1]).unwrap_err().to_string().contains("run_named"));

    let uci = Program::new(&format!("'{PLYWARD}' uci"))?.or_uci();
    let (mut engine, mut board) = (uci.engine()?, "f3 e5 g4".parse::<chess::Chess>()?);
    engine.set_history("startpos moves f2f3", &["e7e5".into(), "g2g4".into()]);
    let report = engine.search(&mut board, &Limits::new().depth(2))?;
    assert_eq!((report.best_move, report.value), (board.parse_move("Qh4"), Some(Value::Win(1))));
    let limits = Limits::new().depth(2).root_moves(board.parse_move("a6"));
    assert_eq!(engine.search(&mut board, &limits)?.best_move, board.parse_move("a6"));
    Ok(())
}
