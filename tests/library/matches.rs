//! Matches: who gets the points, the clocks, the dice, the faults and the sequential test.

use std::cell::Cell;
use std::time::Duration;

use plyward::games::kalah::{Kalah, Stores};
use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::lab::{Comparison, Ending, GameRecord, Match, Pairing, Sprt, opening, openings};
use plyward::{
    Engine, Error, GameClock, Limits, MoveList, Outcome, Player, Position, Report, Stop,
    StopHandle, legal_moves,
};

use crate::support::*;

/// An engine that asks a function for its move.
struct Scripted<F>(F);

impl<P: Position, F: FnMut(&P, &Limits) -> Result<Option<P::Move>, Error>> Engine<P>
    for Scripted<F>
{
    type Score = f32;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Result<Report<P::Move, f32>, Error> {
        Ok(Report::unsearched(self.0(position, limits)?, Stop::Depth))
    }

    fn clear(&mut self) {}
}

/// An engine that always plays the move in this place, or else the last one.
fn nth_move<P: Position>(place: usize) -> Result<impl Engine<P>, Error> {
    Ok(Scripted(move |position: &P, _: &Limits| {
        Ok(legal_moves(position).into_iter().take(place + 1).next_back())
    }))
}

fn games_of<P: Position + Clone + Sync>(
    contest: &Match<'_, P>,
    openings: &[P],
) -> (Vec<GameRecord>, Vec<Pairing>) {
    let mut games = Vec::new();
    let pairings = contest.run_with(openings, |game, _| games.push(game)).unwrap();
    (games, pairings)
}

fn counts(pairing: &Pairing) -> (u64, u64, u64, [u64; 5], Option<bool>) {
    (pairing.wins, pairing.draws, pairing.losses, pairing.pairs, pairing.passed)
}

fn kalah(depths: &[u16]) -> Match<'static, Kalah> {
    depths.iter().fold(Match::new(Limits::new()), |contest, &depth| {
        let build = || Ok(searcher_of(Stores::new()));
        contest.contender_within(format!("depth {depth}"), Limits::new().depth(depth), build)
    })
}

#[test]
fn each_engine_plays_its_own_side_and_gets_its_own_points_despite_extra_turns() {
    let starts = openings(&Kalah::new(), 8, 3, 1);
    assert!(
        starts.iter().any(|it| it.turn() == Player::First)
            && starts.iter().any(|it| it.turn() == Player::Second)
    );
    let contest = Match::new(Limits::new())
        .contender("first", || nth_move(0))
        .contender("last", || nth_move(9));
    let (games, pairings) = games_of(&contest, &starts);
    let mut pairs = [0; 5];
    for (pair, start) in games.chunks(2).zip(&starts) {
        let points = pair.iter().zip([Player::First, Player::Second]).map(|(game, side)| {
            let mut board = *start;
            for name in &game.moves {
                let legal = legal_moves(&board);
                let mv = if board.turn() == side { legal[0] } else { legal[legal.len() - 1] };
                assert_eq!(*name, mv.to_string());
                board.make(&mv);
            }
            let of_mover = board.outcome().unwrap() as usize;
            let points = if board.turn() == side { of_mover } else { 2 - of_mover };
            assert_eq!((game.side(), game.outcome as usize), (side, points));
            points
        });
        pairs[points.sum::<usize>()] += 1;
    }
    assert_eq!((pairings[0].pairs, pairings[0].games()), (pairs, 16));
}

#[test]
fn everyone_meets_everyone_alike_on_any_number_of_cores() {
    let starts = openings(&Kalah::new(), 12, 4, 1);
    let [one, many] = [1, 5].map(|jobs| kalah(&[3, 1, 3]).jobs(jobs).run(&starts).unwrap());
    assert!(one.iter().map(counts).eq(many.iter().map(counts)));
    let names: Vec<_> = one.iter().map(|it| format!("{}, {}", it.first, it.second)).collect();
    assert_eq!(names, ["depth 3, depth 1", "depth 3, depth 3", "depth 1, depth 3"]);
    assert!(one[0].elo_interval().0 > 0.0, "{}", one[0]);
    assert_eq!((one[1].pairs, one[1].elo()), ([0, 0, 12, 0, 0], 0.0));
    assert!((one[0].elo() + one[2].elo()).abs() < 1e-9);
}

#[test]
fn a_sequential_test_stops_at_the_same_pair_on_any_number_of_cores() {
    let starts = openings(&Kalah::new(), 300, 6, 1);
    let [(games, one), (same_games, many)] = [1, 7]
        .map(|jobs| games_of(&kalah(&[2, 1, 3]).sprt(Sprt::new(0.0, 50.0)).jobs(jobs), &starts));
    assert!(one.iter().map(counts).eq(many.iter().map(counts)));
    assert!(games.iter().map(|it| &it.moves).eq(same_games.iter().map(|it| &it.moves)));
    assert_eq!(one.iter().map(|it| it.passed).collect::<Vec<_>>(), [true, false, false].map(Some));
    assert_eq!(games.len() as u64, one.iter().map(Pairing::games).sum::<u64>());
    assert!(games.len() < 600 && one[0].llr() >= Some(Sprt::new(0.0, 50.0).bounds().1));
}

#[test]
fn a_repeated_pair_is_no_further_evidence() {
    let run = |times| {
        kalah(&[4, 1])
            .sprt(Sprt::new(0.0, 100.0))
            .run(&vec![Kalah::new(); times])
            .unwrap()
            .remove(0)
    };
    let (once, often) = (run(1), run(20));
    assert_eq!((often.pairs, often.repeated_pairs, often.passed), ([0, 0, 0, 0, 20], 19, None));
    assert_eq!((often.elo_interval(), often.llr()), (once.elo_interval(), once.llr()));
    let (low, high) = once.elo_interval();
    assert!(low < 0.0 && once.elo().is_finite() && once.elo() > 0.0 && high == f64::INFINITY);
    assert!(often.to_string().contains("19 of 20 pairs repeated"), "{often}");
}

thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });

#[test]
fn a_side_whose_clock_runs_out_loses_on_time() {
    let taking = |seconds| {
        Ok(Scripted(move |board: &Kalah, _: &Limits| {
            NOW.set(NOW.get() + Duration::from_secs(seconds));
            Ok(legal_moves(board).pop())
        }))
    };
    let play = |clock| {
        let contest = Match::new(Limits::new().game_clock(clock).time_source(|| NOW.get()));
        games_of(
            &contest.contender("quick", || taking(1)).contender("slow", || taking(3)),
            &[Kalah::new()],
        )
    };
    let clock = GameClock::new(Duration::from_secs(7));
    // The slow side has 7, 5, 3 and then 1 second for its moves.
    let (games, pairings) = play(clock.increment(Duration::from_secs(1)));
    for game in games {
        assert_eq!(
            (game.ending, game.outcome, game.effort[1].searches),
            (Ending::Time, Outcome::Win, 4)
        );
    }
    assert_eq!(pairings[0].time_losses, [0, 2]);
    assert_eq!(play(clock.moves_to_go(2)).1[0].time_losses, [0, 0]);
}

#[test]
fn an_endless_game_is_a_draw() {
    let (games, pairings) = games_of(&kalah(&[2, 1]).max_plies(5), &[Kalah::new()]);
    assert!(games.iter().all(|it| it.moves.len() == 5 && it.ending == Ending::MaxPlies));
    assert_eq!((pairings[0].draws, pairings[0].adjudicated), (2, 2));
}

#[test]
fn a_fault_names_the_game_the_engine_and_the_moves() {
    let fault = |answer: Result<Option<u8>, Error>, start: &str| {
        let faulty = || Ok(Scripted(|_: &TicTacToe, _: &Limits| answer.clone()));
        let contest =
            Match::new(Limits::new()).contender("good", || nth_move(0)).contender("bad", faulty);
        contest.run(&[start.parse().unwrap()]).unwrap_err().to_string()
    };
    let place = "in game 0 of good against bad, from opening 0";
    assert_eq!(
        fault(Ok(Some(5)), "........."),
        format!("{place} and the moves 1 5 2: contender bad failed: its move 5 is not legal")
    );
    assert!(
        fault(Ok(None), ".........")
            .ends_with("moves 1: contender bad failed: it gave no move, though the game goes on")
    );
    assert!(
        fault(Err(Error::Setting("oh".into())), ".........")
            .ends_with("moves 1: contender bad failed: oh")
    );
    assert_eq!(fault(Ok(None), "XXXOO...."), format!("{place}: the game is already over"));
}

#[test]
fn what_is_no_match_is_refused() {
    let refusal = |contest: Match<'_, Kalah>, starts| {
        contest.run(&vec![Kalah::new(); starts]).unwrap_err().to_string()
    };
    assert!(refusal(kalah(&[1]), 1).contains("two contenders"));
    assert!(refusal(kalah(&[1, 2]), 0).contains("one opening"));
    assert!(refusal(kalah(&[1, 0]), 1).starts_with("contender depth 0: the depth must"));
    assert!(
        refusal(kalah(&[1, 2]).sprt(Sprt::new(f64::NAN, 5.0)), 1)
            .contains("a lower and then a higher")
    );
    assert!(
        refusal(kalah(&[1, 2]).sprt(Sprt::new(0.0, 5.0).error_rates(5.0, 5.0)), 1)
            .contains("error rate")
    );
}

#[test]
fn a_stop_keeps_the_pairs_that_had_ended() {
    let handle = StopHandle::new();
    let contest = Match::new(Limits::new().stop_on(&handle)).jobs(1);
    let contest =
        contest.contender("a", || nth_move(0)).contender_within("b", Limits::new(), || nth_move(1));
    let stop = |game: GameRecord, _: &Pairing| {
        if game.number == 4 {
            handle.stop();
        }
    };
    assert_eq!(contest.run_with(&openings(&Kalah::new(), 9, 4, 1), stop).unwrap()[0].games(), 4);
}

#[test]
fn comparing_two_evaluators_points_to_matches() {
    let comparison = Comparison::new(Limits::new().depth(1))
        .contender("lines", || Ok(searcher_of(Lines::new())))
        .contender("blind", || Ok(searcher_of(|_: &TicTacToe| 0)));
    assert!(comparison.run(&[TicTacToe::new()]).unwrap_err().to_string().contains("lab::Match"));
}

/// Each player takes 0 or 1 point, and then throws a coin 12 times that
/// shows 1 in a fifth of the throws, and the greater sum wins.
#[derive(Clone, Default)]
struct Coins(Vec<u8>);

impl Position for Coins {
    type Move = u8;
    type Undo = ();

    fn turn(&self) -> Player {
        Player::after(self.0.len())
    }

    fn outcome(&self) -> Option<Outcome> {
        let sum = |from: usize| self.0[from..].iter().step_by(2).sum::<u8>();
        (self.0.len() == 26).then(|| Outcome::from_points(sum(0), sum(1)))
    }

    fn is_chance(&self) -> bool {
        self.0.len() >= 2
    }

    fn probability(&self, &outcome: &u8) -> f64 {
        [0.8, 0.2][usize::from(outcome)]
    }

    fn moves(&self, out: &mut MoveList<u8>) {
        out.extend(0..2);
    }

    fn make(&mut self, &mv: &u8) {
        self.0.push(mv);
    }

    fn unmake(&mut self, _: &u8, (): ()) {
        self.0.pop();
    }
}

fn coins(seed: u64) -> Match<'static, Coins> {
    Match::new(Limits::new())
        .contender("one", || nth_move(1))
        .contender("none", || nth_move(0))
        .seed(seed)
        .jobs(1)
}

#[test]
fn dice_keep_their_odds_and_are_the_same_in_both_games_of_a_pair() {
    let starts = vec![Coins::default(); 200];
    let (games, _) = games_of(&coins(1), &starts);
    assert!(games.chunks(2).all(|pair| pair[0].moves[2..] == pair[1].moves[2..]));
    let ones =
        games.iter().step_by(2).flat_map(|it| &it.moves[2..]).filter(|it| *it == "1").count();
    assert!((880..1040).contains(&ones), "{ones} of 4800");
    let moves = |seed| games_of(&coins(seed), &starts[..3]).0.remove(4).moves;
    assert!(moves(1) == games[4].moves && moves(2) != games[4].moves);

    let rolls = (0..200).flat_map(|seed| opening(&Coins::default(), 22, seed).1.split_off(2));
    let ones = rolls.filter(|&roll| roll == 1).count();
    assert!((725..875).contains(&ones), "{ones} of 4000");
}

#[test]
fn intervals_of_whole_matches_cover_the_true_lead() {
    // The odds of each number of ones among 12 throws, and from them the score with a start of 1.
    let odds = (0..12).fold(vec![1.0], |odds: Vec<f64>, _| {
        let at = |ones: usize| odds.get(ones).copied().unwrap_or(0.0);
        (0..=odds.len()).map(|ones| 0.8 * at(ones) + 0.2 * at(ones.wrapping_sub(1))).collect()
    });
    let points =
        |own: usize, other: usize| f64::from(Outcome::from_points(own + 1, other) as u8) / 2.0;
    let score: f64 =
        (0..13 * 13).map(|at| odds[at / 13] * odds[at % 13] * points(at / 13, at % 13)).sum();
    let (elo, starts) = (400.0 * (score / (1.0 - score)).log10(), vec![Coins::default(); 40]);
    let covers = |&seed: &u64| {
        let (low, high) = coins(seed).run(&starts).unwrap()[0].elo_interval();
        (low..high).contains(&elo)
    };
    let covered = (0..300).filter(covers).count();
    assert!((273..=296).contains(&covered), "{covered} of 300");
}
