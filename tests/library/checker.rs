//! `check` against one deliberately broken game for each rule.

use plyward::check::{self, Rule};
use plyward::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    UnmakeForgets,
    UnmakeLeavesHiddenState,
    StaleKey,
    KeyIgnoresSide,
    WrongKeyAfter,
    NoMoves,
    Drift,
    WrongBounds,
    WrongLength,
    CutoffTakenAsExact,
    ReversedSign,
    AlwaysForFirst,
    DropsBestMove,
    NotANumber,
    ScoresTheRoute,
}

/// Players take one or two coins from the front of a row, and the larger sum wins.
#[derive(Clone)]
struct Coins {
    taken: usize,
    sums: [i32; 2],
    turn: Player,
    wear: u32,
    flaw: Flaw,
}

const ROW: [i32; 14] = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 1, 1, 1];

impl Coins {
    fn lead(&self) -> i32 {
        self.sums[self.turn.index()] - self.sums[self.turn.other().index()]
    }

    fn front(&self, count: usize) -> i32 {
        ROW[self.taken..self.taken + count].iter().sum()
    }
}

impl Position for Coins {
    type Move = usize;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.taken == ROW.len()).then(|| Outcome::from_points(self.lead(), 0))
    }
    fn moves(&self, out: &mut MoveList<usize>) {
        if !(self.flaw == Flaw::NoMoves && self.taken == 9) {
            out.extend(1..=(ROW.len() - self.taken).min(if self.wear > 8 { 1 } else { 2 }));
        }
    }
    fn make(&mut self, &count: &usize) {
        self.sums[self.turn.index()] += self.front(count);
        self.taken += count;
        self.turn = self.turn.other();
    }
    fn unmake(&mut self, &count: &usize, (): ()) {
        self.turn = self.turn.other();
        self.taken -= count;
        self.wear += u32::from(self.flaw == Flaw::UnmakeLeavesHiddenState);
        if !(self.flaw == Flaw::UnmakeForgets && count == 2 && self.taken > 3) {
            self.sums[self.turn.index()] -= self.front(count);
        }
    }
}

impl Keyed for Coins {
    fn key(&self) -> u64 {
        match self.flaw {
            Flaw::StaleKey => key_of(&(self.taken, self.turn)),
            Flaw::KeyIgnoresSide => key_of(&(self.taken, self.sums)),
            _ => key_of(&(self.taken, self.sums, self.turn)),
        }
    }
    fn key_after(&self, _: &usize) -> Option<u64> {
        (self.flaw == Flaw::WrongKeyAfter).then(|| self.key())
    }
}

/// Keeps the first player's lead up to date as moves are made.
#[derive(Default)]
struct Tally {
    first_lead: i32,
    moves_listed: bool,
}

impl Tally {
    fn step(coins: &Coins, count: usize) -> i32 {
        coins.front(count) * if coins.turn == Player::First { 1 } else { -1 }
    }
}

impl Evaluator<Coins> for Tally {
    type Score = f32;

    fn evaluate(&mut self, coins: &Coins) -> f32 {
        let lead =
            (if coins.turn == Player::First { self.first_lead } else { -self.first_lead }) as f32;
        match coins.flaw {
            Flaw::ReversedSign => -lead,
            Flaw::AlwaysForFirst => self.first_lead as f32,
            Flaw::NotANumber if coins.taken == 7 => f32::NAN,
            Flaw::ScoresTheRoute if self.moves_listed => lead + 0.5,
            _ => lead,
        }
    }
    fn terminal(&mut self, coins: &Coins, _: Outcome) -> Value<f32> {
        Value::Score(coins.lead() as f32)
    }
    fn bounds(&mut self, coins: &Coins) -> Bounds<f32> {
        let left = ROW.len() - coins.taken;
        let swing = if coins.flaw == Flaw::WrongBounds { 1 } else { coins.front(left) };
        let [lower, upper] =
            [-swing, swing].map(|swing| Value::Score((coins.lead() + swing) as f32));
        Bounds::between(lower, upper).ends_within(if coins.flaw == Flaw::WrongLength {
            left / 2
        } else {
            left
        } as u16)
    }
    fn bounds_within(&mut self, coins: &Coins, window: Bounds<f32>) -> Bounds<f32> {
        let bounds = self.bounds(coins);
        match window.upper().filter(|&beta| bounds.lower() >= Some(beta)) {
            Some(beta) if coins.flaw == Flaw::CutoffTakenAsExact => Bounds::exactly(beta),
            Some(beta) => Bounds::between(beta, Value::Win(0)),
            None => bounds,
        }
    }
    fn relevant_moves(&mut self, coins: &Coins, out: &mut MoveList<usize>) {
        self.moves_listed = true;
        coins.moves(out);
        out.retain(|&count| count == 1 || coins.flaw != Flaw::DropsBestMove);
    }
    fn set_root(&mut self, coins: &Coins) {
        *self = Self { first_lead: coins.sums[0] - coins.sums[1], moves_listed: false };
    }
    fn push(&mut self, coins: &Coins, &count: &usize) {
        self.first_lead += Self::step(coins, count);
    }
    fn pop(&mut self, coins: &Coins, &count: &usize) {
        self.first_lead -= Self::step(coins, if coins.flaw == Flaw::Drift { 1 } else { count });
    }
}

fn coins(flaw: Flaw) -> Coins {
    Coins { taken: 0, sums: [0; 2], turn: Player::First, wear: 0, flaw }
}

#[test]
fn a_sound_game_passes() {
    check::keyed_game(&coins(Flaw::None), Tally::default()).unwrap();
    check::game(&coins(Flaw::StaleKey), |_: &Coins| 0).unwrap();
}

#[test]
fn each_flaw_is_named() {
    for (flaw, rule) in [
        (Flaw::UnmakeForgets, Rule::Unmake),
        (Flaw::UnmakeLeavesHiddenState, Rule::Unmake),
        (Flaw::StaleKey, Rule::Key),
        (Flaw::KeyIgnoresSide, Rule::KeySide),
        (Flaw::WrongKeyAfter, Rule::Key),
        (Flaw::NoMoves, Rule::Moves),
        (Flaw::Drift, Rule::Incremental),
        (Flaw::WrongBounds, Rule::Bounds),
        (Flaw::WrongLength, Rule::Bounds),
        (Flaw::CutoffTakenAsExact, Rule::Bounds),
        (Flaw::ReversedSign, Rule::Sign),
        (Flaw::AlwaysForFirst, Rule::Sign),
        (Flaw::DropsBestMove, Rule::MoveSubset),
        (Flaw::NotANumber, Rule::Number),
        (Flaw::ScoresTheRoute, Rule::Minimax),
    ] {
        let found = check::keyed_game(&coins(flaw), Tally::default());
        assert_eq!(
            found.as_ref().map_err(check::Violation::rule),
            Err(rule),
            "{flaw:?}: {found:?}"
        );
    }
}

#[test]
fn an_outcome_that_is_always_for_the_first_player_is_found() {
    use plyward::games::kalah::{Kalah, Stores};

    /// Kalah may end on either player's turn, so this is wrong in only half the games.
    #[derive(Clone)]
    struct ForFirst(Kalah);
    impl Position for ForFirst {
        type Move = <Kalah as Position>::Move;
        type Undo = <Kalah as Position>::Undo;
        fn turn(&self) -> Player {
            self.0.turn()
        }
        fn outcome(&self) -> Option<Outcome> {
            self.0.outcome().map(|outcome| match (self.turn(), outcome) {
                (Player::Second, Outcome::Win) => Outcome::Loss,
                (Player::Second, Outcome::Loss) => Outcome::Win,
                _ => outcome,
            })
        }
        fn moves(&self, out: &mut MoveList<Self::Move>) {
            self.0.moves(out)
        }
        fn make(&mut self, mv: &Self::Move) -> Self::Undo {
            self.0.make(mv)
        }
        fn unmake(&mut self, mv: &Self::Move, undo: Self::Undo) {
            self.0.unmake(mv, undo)
        }
    }
    for seed in 1..=4 {
        let stores = |board: &ForFirst| Stores::new().evaluate(&board.0);
        let found = check::Check::new().seed(seed).game(&ForFirst(Kalah::new()), stores);
        assert!(found.unwrap_err().to_string().contains("ended on the second player's turn"));
    }
}

#[test]
fn noisy_moves_are_asked_for_only_where_the_horizon_wants_them() {
    struct Unguarded;
    impl Evaluator<Coins> for Unguarded {
        type Score = f32;
        fn evaluate(&mut self, coins: &Coins) -> f32 {
            coins.lead() as f32
        }
        fn horizon(&mut self, coins: &Coins) -> Horizon {
            if coins.taken == 4 { Horizon::StandPat } else { Horizon::Quiet }
        }
        fn noisy_moves(&mut self, _: &Coins, out: &mut MoveList<usize>) {
            out.push(2);
        }
    }
    check::game(&coins(Flaw::None), Unguarded).unwrap();
}

#[test]
fn a_shallow_fault_is_found_before_the_long_games_are_played() {
    let endless = check::Check::new().games(u32::MAX);
    let violation = endless.game(&coins(Flaw::DropsBestMove), Tally::default()).unwrap_err();
    assert!(violation.rule() == Rule::MoveSubset && violation.moves().len() <= 4);
}

#[test]
fn the_moves_reproduce_the_fault() {
    let violation = check::game(&coins(Flaw::NoMoves), Tally::default()).unwrap_err();
    assert_eq!(violation.moves().iter().map(|mv| mv.parse::<usize>().unwrap()).sum::<usize>(), 9);
    assert!(
        violation
            .to_string()
            .ends_with(&format!("moves from the start: {}", violation.moves().join(", ")))
    );
}

#[test]
fn a_check_of_a_finished_game_fails() {
    use plyward::games::tictactoe::{Lines, TicTacToe};

    let over: TicTacToe = "XXXOO....".parse().unwrap();
    assert_eq!(check::keyed_game(&over, Lines::new()).unwrap_err().rule(), Rule::Start);
}
