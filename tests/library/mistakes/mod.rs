//! `check` against ten mistakes that beginners make, each planted in three ordinary games.

pub mod breakthrough;
pub mod connect4;
pub mod dots;

use plyward::check::{Check, Rule, Violation};
use plyward::learn::{Learnable, Learner};
use plyward::{Evaluator, Keyed, Outcome, Player};

use breakthrough::Breakthrough;
use connect4::Connect4;
use dots::{Dots, Margin};

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Mistake {
    None,
    ScoreForFirstPlayer,
    ScoreReversed,
    OutcomeForFirstPlayer,
    OutcomeReversed,
    TurnNeverChanges,
    UnmakeKeepsTurn,
    /// `unmake` forgets a column's height, a captured pawn, or a box.
    UnmakeIncomplete,
    /// The key leaves out who owns the pieces or the boxes.
    KeyIncomplete,
    /// `outcome` forgets a full board, the loss of all pawns, or a tie.
    EndingForgotten,
    CellsGiveColours,
}

/// Each mistake, the rule that it breaks, and words of which its message must have some.
const MISTAKES: [(Mistake, Rule, &[&str]); 10] = [
    (Mistake::ScoreForFirstPlayer, Rule::Sign, &["evaluator seems to score always for the first"]),
    (Mistake::ScoreReversed, Rule::Sign, &["evaluator seems to have the wrong sign"]),
    (
        Mistake::OutcomeForFirstPlayer,
        Rule::Sign,
        &["`outcome` seems to be always for the first", "`outcome` gives a"],
    ),
    (
        Mistake::OutcomeReversed,
        Rule::Sign,
        &["`outcome` seems to be for the player who has just moved", "`outcome` gives a"],
    ),
    (Mistake::TurnNeverChanges, Rule::Turn, &["`make` must give the turn"]),
    (Mistake::UnmakeKeepsTurn, Rule::Unmake, &["changes the player to move"]),
    (Mistake::UnmakeIncomplete, Rule::Unmake, &["unmake does not restore"]),
    (Mistake::KeyIncomplete, Rule::Key, &["the key is stale or incomplete"]),
    (Mistake::EndingForgotten, Rule::Moves, &["`outcome` must say so"]),
    (Mistake::CellsGiveColours, Rule::Description, &["`cells` gives colours"]),
];

impl Mistake {
    /// What becomes of the right `score` for the player to move.
    fn score(self, turn: Player, score: i32) -> i32 {
        match (self, turn) {
            (Self::ScoreReversed, _) | (Self::ScoreForFirstPlayer, Player::Second) => -score,
            _ => score,
        }
    }

    /// What becomes of the right `outcome` for the player to move.
    fn outcome(self, turn: Player, outcome: Outcome) -> Outcome {
        let is_reversed = self == Self::OutcomeReversed
            || (self == Self::OutcomeForFirstPlayer && turn == Player::Second);
        match outcome {
            Outcome::Win if is_reversed => Outcome::Loss,
            Outcome::Loss if is_reversed => Outcome::Win,
            _ => outcome,
        }
    }

    /// The turn after `make` has passed it.
    fn passed(self, turn: Player) -> Player {
        if self == Self::TurnNeverChanges { turn } else { turn.other() }
    }

    /// The turn after `unmake` has passed it back.
    fn passed_back(self, turn: Player) -> Player {
        if self == Self::UnmakeKeepsTurn { turn } else { self.passed(turn) }
    }

    /// 1 for a piece of the player to move, and 2 for the opponent's.
    fn kind(self, turn: Player, owner: Player) -> u8 {
        let viewer = if self == Self::CellsGiveColours { Player::First } else { turn };
        if owner == viewer { 1 } else { 2 }
    }
}

/// What the command `check` does with a game that has keys and describes its board.
pub fn check_all<P: Keyed + Learnable + Clone>(
    check: Check,
    start: &P,
    evaluator: impl Evaluator<P>,
) -> Result<(), Violation> {
    check.keyed_game(start, evaluator).and_then(|()| check.learnable(start))
}

/// The planted mistakes that the default check does not name, with what it says instead.
fn missed(seed: u64) -> Vec<(&'static str, Mistake, Result<(), Violation>)> {
    let (check, mut missed) = (Check::new().seed(seed), Vec::new());
    for (mistake, rule, words) in MISTAKES {
        for (game, found) in [
            ("Connect Four", check_all(check, &Connect4::new(mistake), Connect4::evaluate)),
            ("Breakthrough", check_all(check, &Breakthrough::new(mistake), Breakthrough::evaluate)),
            ("Dots and Boxes", check_all(check, &Dots::new(mistake), Margin)),
        ] {
            let names_it = |found: &Violation| {
                found.rule() == rule && words.iter().any(|it| found.to_string().contains(it))
            };
            if !found.as_ref().is_err_and(names_it) {
                missed.push((game, mistake, found));
            }
        }
    }
    missed
}

#[test]
fn the_default_check_names_the_common_mistakes() {
    let missed = missed(1);
    // Only an ending that random games seldom reach may go unnoticed.
    assert!(missed.iter().all(|it| it.1 == Mistake::EndingForgotten), "{missed:#?}");
    assert!(missed.len() <= 2, "{missed:#?}");
}

#[test]
#[ignore = "slow"]
fn slow_at_least_27_of_the_30_mistakes_are_named_on_every_seed() {
    for seed in 2..=10 {
        let missed = missed(seed);
        assert!(missed.len() <= 3, "seed {seed}: {missed:#?}");
    }
}

#[test]
fn learning_refuses_colours_whether_or_not_the_board_is_turned_round() {
    fn learn<P: Learnable + Clone + Sync>(start: P) -> Result<(), String> {
        let learned = Learner::new().games(1).jobs(1).run(&start, || |_: &P| 0);
        learned.map(drop).map_err(|error| error.to_string())
    }
    for learn in [|it| learn(Connect4::new(it)), |it| learn(Breakthrough::new(it))] {
        assert!(learn(Mistake::CellsGiveColours).unwrap_err().contains("`cells` gives colours"));
        assert_eq!(learn(Mistake::None), Ok(()));
    }
}
