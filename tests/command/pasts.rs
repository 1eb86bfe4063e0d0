//! The moves that lead to a position count towards a repetition, wherever that position goes.

use std::process::{Command, ExitCode, Stdio};

use plyward::cli::{Game, Program};
use plyward::{Keyed, MoveList, Outcome, Player, Position, Repetitions};
use serde_json::Value;

use crate::support::*;

const PLAYERS: &str = "--depth 2 --table 1 --max-plies 6 --contender a: --contender b:";
/// In each game, a start and moves after which the side that is behind can repeat it a second time.
const SHUFFLES: [(&str, &str, &str); 2] = [
    ("chess", "7k/8/8/8/8/8/8/KQ6 w - - 0 1", "Qc1 Kg8 Qb1 Kh8 Qc1 Kg8 Qb1"),
    ("checkers", "B:WK32:BK1,K2,K3", "1-5 32-28 5-1 28-32 1-5 32-28 5-1"),
];

/// The plies of each game that the rules have ended.
fn plies_to_the_end(rows: &[Value]) -> Vec<&Value> {
    rows.iter().filter(|row| row["ending"] == "rules").map(|row| &row["plies"]).collect()
}

#[test]
fn a_match_counts_the_repetitions_of_its_opening() {
    for (game, start, moves) in SHUFFLES {
        let here = Folder::new();
        here.write("book", format!("[FEN \"{start}\"]\n\n{moves} *\n"));
        let rows = |opening: &str| {
            here.run(&format!("match {game} {PLAYERS} --rows - {opening}")).ok().records()
        };
        for opening in [format!("--position '{start} moves {moves}'"), "--file book".into()] {
            let found = rows(&opening);
            assert_eq!(plies_to_the_end(&found), [1, 1], "{game} {opening}");
            let again = rows(&format!("--position '{}'", found[0]["position"].as_str().unwrap()));
            assert_eq!(plies_to_the_end(&again), [1, 1], "{game} {opening}");
        }
    }
}

#[test]
fn the_same_board_with_and_without_repetitions_is_two_openings_and_two_matches() {
    let (_, start, moves) = SHUFFLES[0];
    let [with, without] = [&format!("{start} moves {moves}"), "6k1/8/8/8/8/8/8/KQ6 b - - 7 4"];
    let rows =
        |book: &str| feed(&format!("match chess {PLAYERS} --file - --rows -"), book).ok().records();
    let both = rows(&format!("{without}\n{with}"));
    assert_eq!((both.len(), plies_to_the_end(&both).len()), (4, 2));
    assert_ne!(rows(with)[0]["match"], rows(without)[0]["match"]);
}

#[test]
fn pgn_holds_the_moves_that_a_repetition_reaches_back_to() {
    let here = Folder::new();
    let opening = "1. e4 e5 2. Qh5 Ke7 3. Qd1 Ke8 4. Nf3";
    here.run(&format!("match chess {PLAYERS} --position '{opening}' --pgn m.pgn")).ok();
    let pgn = here.read("m.pgn");
    assert!(
        pgn.contains("[FEN \"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq e6 0 2\"]")
    );
    assert!(
        pgn.contains(
            "\n2. Qh5 {book} 2... Ke7 {book} 3. Qd1 {book} 3... Ke8 {book} 4. Nf3 {book}\n4... "
        ),
        "{pgn}"
    );
}

#[test]
fn a_comparisons_position_replays_its_search_after_random_plies_too() {
    for (game, start, moves) in SHUFFLES {
        let here = Folder::new();
        let moves = moves.split(' ').take(4).collect::<Vec<_>>().join(" ");
        here.write("suite", format!("[FEN \"{start}\"]\n\n{moves} *\n"));
        let sampled =
            format!("--position '{start} {{a comment}} {moves} *' --trials 4 --opening-plies 2");
        for positions in ["--file suite", &sampled] {
            let line =
                format!("compare {game} --depth 4 --order table --table 1 --rows - {positions}");
            for row in here.run(&line).ok().records() {
                let (_, replay) = row["replay"].as_str().unwrap().split_once(" search ").unwrap();
                assert_eq!(json(&format!("search {replay}"))[0]["nodes"], row["nodes"], "{replay}");
            }
        }
    }
}

#[test]
fn counters_that_would_drop_the_past_are_refused() {
    run("search chess --position 'Nf3 Nf6; hmvc 9'").refused("give them in a FEN before the moves");
}

/// The players push a stone round a ring of four squares, which only a repetition ends.
#[derive(Clone)]
struct Ring {
    stone: u64,
    past: Repetitions,
}

impl Ring {
    fn at(stone: u64) -> Self {
        Self { stone, past: Repetitions::new(stone) }
    }
}

impl Position for Ring {
    type Move = u64;
    type Undo = ();

    fn turn(&self) -> Player {
        [Player::First, Player::Second][self.stone as usize % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        self.past.outcome()
    }

    fn moves(&self, out: &mut MoveList<u64>) {
        out.push(1);
    }

    fn make(&mut self, step: &u64) {
        self.stone = (self.stone + step) % 4;
        self.past.push(self.stone);
    }

    fn unmake(&mut self, step: &u64, (): ()) {
        self.stone = (self.stone + 4 - step) % 4;
        self.past.pop();
    }

    fn repetitions(&self) -> Option<&Repetitions> {
        Some(&self.past)
    }
}

impl Keyed for Ring {
    fn key(&self) -> u64 {
        self.stone
    }
}

#[test]
fn a_users_notation_keeps_the_past() {
    const POSITION: &str = "PLYWARD_TEST_RING";
    if let Ok(position) = std::env::var(POSITION) {
        let read =
            |_: &Ring, text: &str| Ok(Ring::at(text.strip_prefix('@').ok_or("no @")?.parse()?));
        let game = Game::keyed("ring", Ring::at(0), || |_: &Ring| 0)
            .notation(read, |ring| format!("@{}", ring.stone));
        let line = format!("match {PLAYERS} --rows rows --position '{position}'");
        assert_eq!(Program::new("ring").game(game).run_with(words(&line)), ExitCode::SUCCESS);
        return;
    }
    // The program runs in a process of its own: this test binary, sent into the branch above.
    let first_row = |position: &str| -> Value {
        let here = Folder::new();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "pasts::a_users_notation_keeps_the_past"]);
        command.env(POSITION, position).current_dir(here.path());
        finish(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()).ok();
        serde_json::from_str(here.read("rows").lines().next().unwrap()).unwrap()
    };
    for position in ["1 1 1 1 1", "@0 moves 1 1 1 1 1"] {
        let row = first_row(position);
        assert!(row["position"] == "@0 moves 1 1 1 1 1" && row["plies"] == 3, "{row}");
    }
}
