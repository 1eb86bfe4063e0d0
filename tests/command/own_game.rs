//! The command for a game that has nothing but `Position`.

use std::fmt;
use std::process::{Command, ExitCode, Stdio};

use plyward::cli::{Case, Game, Program};
use plyward::games::connect4::{self, ConnectFour};
use plyward::{Bounds, MoveList, Outcome, Player, Position, Value, order};

use crate::support::*;

/// A move whose name has spaces and a comma in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Take {
    pile: usize,
    stones: u32,
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ["-", "+"][self.pile], self.stones)
    }
}

#[derive(Clone)]
struct Nim {
    piles: [u32; 2],
    turn: Player,
    forgets_turn: bool,
}

impl Position for Nim {
    type Move = Take;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.piles == [0, 0]).then_some(Outcome::Loss)
    }

    fn moves(&self, out: &mut MoveList<Take>) {
        (0..2).for_each(|pile| {
            out.extend((1..=self.piles[pile]).map(|stones| Take { pile, stones }))
        });
    }

    fn make(&mut self, take: &Take) {
        self.piles[take.pile] -= take.stones;
        self.turn = self.turn.other();
    }

    fn unmake(&mut self, take: &Take, (): ()) {
        self.piles[take.pile] += take.stones;
        self.turn = if self.forgets_turn { self.turn } else { self.turn.other() };
    }
}

fn game() -> Game<Nim, i32> {
    let start = Nim { piles: [3, 5], turn: Player::First, forgets_turn: false };
    let levelling =
        |nim: &Nim, take: &Take| nim.piles[take.pile] - take.stones == nim.piles[1 - take.pile];
    Game::new("nim", start, || |_: &Nim| 0)
        .orderer("level", move || order::from_fn(levelling))
        .orderer_with("pile", |pile| {
            let pile: usize = pile.ok_or("which pile?")?.parse()?;
            Ok(order::from_fn(move |_: &Nim, take: &Take| take.pile == pile))
        })
        .evaluator("left", || |nim: &Nim| nim.piles[0] as i32 + 1)
        .option("second", "5", "the second pile", |nim, stones| {
            Ok(Nim { piles: [3, stones.parse()?], ..nim })
        })
        .switch("faulty", "break unmake", |nim| Nim { forgets_turn: true, ..nim })
}

/// The same game with notations and defaults of its own.
fn dressed_game() -> Game<Nim, i32> {
    let read = |start: &Nim, text: &str| -> Result<Nim, Box<dyn std::error::Error>> {
        let (first, second) = text.split_once('/').ok_or("expected two piles")?;
        Ok(Nim { piles: [first.parse()?, second.parse()?], ..start.clone() })
    };
    game()
        .notation(read, |nim| format!("{}/{}", nim.piles[0], nim.piles[1]))
        .move_notation(|nim, text| {
            (text == "all" && nim.piles[0] > 0).then_some(Take { pile: 0, stones: nim.piles[0] })
        })
        .suite_lines(move |start, line| {
            let (piles, score) = line.split_once(" is ").ok_or("expected PILES is SCORE")?;
            Ok(Case::new(piles, read(start, piles)?).score(score.parse()?))
        })
        .openings(|_, plies, _| vec![Take { pile: 1, stones: plies as u32 }])
        .defaults("search", "--depth 2 --evaluator left")
        .defaults("compare", "--opening-plies 3")
}

/// Connect Four with the evaluator of the file `learned` embedded.
fn embedding_game() -> Game<ConnectFour, i32> {
    connect4::game().learned(&std::fs::read_to_string("learned").unwrap())
}

const ARGUMENTS: &str = "PLYWARD_TEST_ARGUMENTS";
const MARK: &str = "The program starts here.\n";

/// Runs the game's program in a process of its own: this test binary, sent into the test below.
fn nim(folder: &Folder, line: &str, input: &str) -> Ran {
    folder.write("input", input);
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([
        "--exact",
        "own_game::every_command_works_without_a_game_argument",
        "--nocapture",
    ]);
    command.env(ARGUMENTS, words(line).join("\n")).current_dir(folder.path());
    command.stdin(std::fs::File::open(folder.path().join("input")).unwrap());
    let ran = finish(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    Ran { out: ran.out.split_once(MARK).unwrap().1.into(), ..ran }
}

#[test]
fn every_command_works_without_a_game_argument() {
    if let Ok(arguments) = std::env::var(ARGUMENTS) {
        print!("{MARK}");
        let (game, arguments) = match arguments.strip_prefix("dressed\n") {
            Some(arguments) => (dressed_game(), arguments),
            None if arguments.contains("-2 -1") => (game().display_moves(), &*arguments),
            None if arguments.contains("--second\n4") => (
                game().defaults("search", "--algorithm mcts --playouts 5 --order level"),
                &*arguments,
            ),
            None => (game(), &*arguments),
        };
        let status = match arguments.strip_prefix("embedding\n") {
            Some(arguments) => {
                Program::new("c4").game(embedding_game()).run_with(arguments.lines())
            }
            None => Program::new("nim").game(game).run_with(arguments.lines()),
        };
        std::process::exit(
            (0..=u8::MAX).find(|&code| ExitCode::from(code) == status).unwrap().into(),
        );
    }
    let here = Folder::new();
    for (line, input, shown) in [
        ("search", "", "best move    Take { pile: 1, stones: 2 }"),
        (
            "ugi",
            "position startpos moves Take{pile:0,stones:1}\ngo depth 9\n",
            "bestmove Take{pile:1,stones:3}\n",
        ),
        (
            "dressed ugi",
            "position fen 0/2 moves Take{pile:1,stones:2}\nquery result\n",
            "response p1win",
        ),
        ("solve --position 'take{pile:1,stones:2}'", "", "loss in 6 (proven)"),
        ("search --algorithm mcts --threads 2", "", "best move    Take { pile: 1, stones: 2 }"),
        // With this pile, Monte Carlo search is the default.
        ("search --second 4", "", "playouts     5"),
        ("search --second 4 --algorithm pvs", "", "win in 7 (proven)"),
        // After these moves, they are named by `Display`.
        ("search --position '-2 -1'", "", "best move    +5"),
        ("search --position '-2 -1' --root-moves '+2'", "", "best move    +2"),
        ("solve --second 4", "", "win in 7 (proven)"),
        ("solve --second 3 --weak", "", "-1 (proven)"),
        (
            "solve --file -",
            "start; score 1; bm Take { pile: 1, stones: 2 }",
            "1 as expected, 0 not",
        ),
        (
            "perft --depth 1 --position 'Take { pile: 0, stones: 3 }, Take { pile: 1, stones: 1 }'",
            "",
            "4 paths",
        ),
        (
            "compare --trials 5 --opening-plies 1 --rows r.csv --report r.html",
            "",
            " better than none.",
        ),
        ("merge r.csv", "", "\npv+auto "),
        ("compare --order pile:1+killer --sweep second=4,6 --trials 2", "", "second 6\n"),
        ("trace --svg t.svg", "", "Value "),
        (
            "play --engine-first",
            "#1\n",
            "Moves so far: Take { pile: 1, stones: 2 } Take { pile: 0, stones: 1 } ",
        ),
        ("check", "", "ok: the rules and the evaluator \"left\""),
        ("completions fish", "", "complete -c nim"),
    ] {
        let out = nim(&here, line, input).ok().out;
        assert!(out.contains(shown), "{line}: {out}");
    }
    assert!(here.read("r.html").contains("nim compare --trials 5") && here.has("t.svg"));
}

#[test]
fn a_games_own_notations_openings_and_defaults_are_used() {
    let here = Folder::new();
    let first = |line: &str, input| {
        nim(&here, &format!("dressed {line} --format json"), input).ok().records().remove(0)
    };
    let found = first("search", "");
    assert!(
        found["position"] == "3/5" && found["depth"] == 2 && found["value"]["score"] == 1,
        "{found}"
    );
    assert_eq!(first("perft --depth 1 --position 4/6", "")["nodes"], 10);
    assert_eq!(first("perft --depth 1 --position all", "")["position"], "0/5");
    assert_eq!(first("solve --file -", "4/4 is -1")["ok"], true);
    assert_eq!(first("compare --trials 1 --rows -", "")["position"], "3/2");
    nim(&here, "dressed solve --file -", "4/4 is -1\n4/4")
        .refused("line 2, column 1: expected PILES");
}

#[test]
fn asking_for_what_the_game_lacks_says_what_to_add() {
    let here = Folder::new();
    for (line, cause) in [
        ("search --table 1", "`Game::keyed`"),
        ("search --threads 2", "implement `plyward::Keyed`"),
        ("compare --order table", "`Game::keyed`"),
        ("search --order game", "`Game::orderer(\"game\""),
        ("search --null-move", "`Game::null_move`"),
        ("search --order levle", "Did you mean 'level'"),
        ("search --order pile", "pile: which pile?"),
        ("compare --order level:x", "the depth from which it applies"),
        ("search --evaluator lfet", "Did you mean 'left'"),
        ("search --second many", "--second many: invalid digit"),
        ("search --position 'Take { pile: 0, stones: 4 }'", "is not a legal move"),
        ("experiment", "unrecognized subcommand"),
    ] {
        nim(&here, line, "").refused(cause);
    }
    nim(&here, "solve --file -", "Take { pile: 7, stones: 1 }\nstart\n")
        .refused("line 1, column 1");
}

#[test]
fn contenders_with_another_evaluator_are_flagged_and_no_error() {
    let line = "compare --depth 1 --trials 4 --opening-plies 1 --evaluator default --evaluator left \
        --contender 'own: --evaluator default --order level' --format json";
    let records = nim(&Folder::new(), line, "").ok().records();
    let seen: Vec<_> = records
        .iter()
        .map(|it| (it["name"].as_str().unwrap(), it["may_differ"] == true, it["differences"] != 0))
        .collect();
    assert_eq!(seen, [("default", false, false), ("left", true, true), ("own", false, false)]);
}

#[test]
fn check_names_a_broken_rule_and_exits_with_1() {
    let ran = nim(&Folder::new(), "check --faulty --format json", "");
    assert_eq!(
        (ran.status, &ran.records()[0]["rule"]),
        (1, &"unmake does not restore the position".into())
    );
    assert_eq!(json("check checkers --games 2 --plies 20")[0]["ok"], true);
}

#[test]
fn a_faulty_description_is_an_error_and_not_a_panic() {
    let run = |game: Game<Nim, i32>| {
        Program::new("nim").game(game).run_with(["compare", "--trials", "1"])
    };
    for faulty in [
        game().orderer("a+b", order::Killers::new),
        game().defaults("search", "--deep 3"),
        game().defaults("serach", "--depth 3"),
        game().switch("depth", "", |nim| nim),
        game().openings(|_, _, _| vec![Take { pile: 0, stones: 9 }]),
    ] {
        assert_eq!(run(faulty), ExitCode::from(2));
    }
}

#[test]
fn check_also_tests_the_position_for_solving() {
    let check = |convert| {
        Program::new("nim")
            .game(game().for_solving(convert))
            .run_with(["check", "--evaluator=default"])
    };
    assert_eq!(check(|nim| nim), ExitCode::SUCCESS);
    assert_eq!(check(|nim| Nim { forgets_turn: true, ..nim }), ExitCode::from(1));
}

#[test]
fn check_tests_bounds_within() {
    /// Has no bounds, and yet promises a draw in a window.
    struct Windowed;
    impl plyward::Evaluator<Nim> for Windowed {
        type Score = i32;
        fn evaluate(&mut self, _: &Nim) -> i32 {
            0
        }
        fn bounds_within(&mut self, _: &Nim, window: Bounds<i32>) -> Bounds<i32> {
            window.upper().map_or(Bounds::unknown(), |_| Bounds::exactly(Value::Score(0)))
        }
    }
    let program = Program::new("nim").game(game().evaluator("windowed", || Windowed));
    assert_eq!(program.run_with(["check", "--evaluator=windowed"]), ExitCode::from(1));
}

#[test]
fn an_embedded_evaluator_is_in_replays_and_stays_out_of_other_variants() {
    let here = Folder::new();
    here.run("learn connect4 --out learned --jobs 1 --games 0 --training-games 200").ok();
    let records =
        |line: &str| nim(&here, &format!("embedding {line} --format json"), "").ok().records();
    let nodes = ["", "--evaluator default"].map(|flags| {
        let contenders = format!("--contender 'a: --order pv' --contender 'b: {flags}'");
        let line = format!("compare --depth 4 --trials 1 --no-minimal --worst 1 {contenders}");
        let row = records(&line).remove(1);
        let replay = row["worst"][0]["replay"].as_str().unwrap().strip_prefix("c4 ").unwrap();
        assert_eq!(records(replay)[0]["nodes"].as_f64(), row["mean_nodes"].as_f64(), "{replay}");
        row["mean_nodes"].as_f64()
    });
    assert_ne!(nodes[0], nodes[1]);

    let small = "--size 5x4 --depth 5";
    let plain = json(&format!("search connect4 {small}"));
    assert_eq!(records(&format!("search {small}"))[0]["nodes"], plain[0]["nodes"]);

    nim(&here, "embedding check --games 2", "").ok();
    here.run("learn connect4 --size 5x4 --out learned --jobs 1 --games 0 --training-games 9").ok();
    let ran = nim(&here, "embedding check --games 2", "");
    assert!(ran.status == 2 && ran.err.contains("the embedded evaluator"), "{}", ran.err);
}
