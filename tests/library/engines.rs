//! An engine that is no searcher, boxed parts, and a clock of the user's own.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::lab::Comparison;
use plyward::play::Play;
use plyward::*;

use crate::support::*;

struct FirstMove;

impl Engine<TicTacToe> for FirstMove {
    type Score = i32;

    fn search(&mut self, board: &mut TicTacToe, _: &Limits) -> Result<Report<u8, i32>, Error> {
        Ok(Report::unsearched(legal_moves(board).first().copied(), Stop::Depth))
    }
    fn clear(&mut self) {}
}

#[test]
fn play_and_the_laboratory_take_any_engine() {
    let mut boxed: Box<dyn Engine<TicTacToe, Score = i32>> = Box::new(FirstMove);
    let mut screen = Vec::new();
    let result =
        Play::new(depth(1)).run(TicTacToe::new(), &mut boxed, &b"7\n8\n9\n"[..], &mut screen);
    assert_eq!(result.unwrap(), Some(Outcome::Win));
    assert!(String::from_utf8(screen).unwrap().contains("The engine plays 2 (unsearched)."));

    let comparison = Comparison::new(depth(3))
        .contender("searcher", || Ok(searcher_of(Lines::new())))
        .contender("first move", || Ok(FirstMove));
    let standings = comparison.run(&[TicTacToe::new()]).unwrap().standings;
    assert_eq!([standings[0].may_differ, standings[1].may_differ], [false, true]);
    assert_eq!(standings[1].differences, 1);
}

#[test]
fn a_boxed_evaluator_that_is_send_keeps_its_hooks() {
    use plyward::games::kalah::{Kalah, Stores};
    let mut boxed: Box<dyn Evaluator<Kalah, Score = i32> + Send> = Box::new(Stores::new());
    let value = check::minimax(&mut Kalah::with_size(2, 4).unwrap(), &mut boxed, 99, u64::MAX);
    assert_eq!(value, Some(Value::Score(-10)));
}

#[test]
fn a_move_list_can_be_shortened_and_filled_again() {
    let mut list = MoveList::new();
    list.extend(0..40);
    list.truncate(50);
    assert_eq!(list.len(), 40);
    list.truncate(3);
    assert_eq!(list.pop(), Some(2));
    list.extend([7, 8]);
    assert_eq!(*list, [0, 1, 7, 8]);
    list.clear();
    assert_eq!(list.pop(), None);
}

#[test]
fn a_time_limit_reads_the_clock_that_it_is_given() {
    static READINGS: AtomicU64 = AtomicU64::new(0);
    let an_hour_a_reading = || Duration::from_secs(3600 * READINGS.fetch_add(1, Relaxed));
    let limits = Limits::new().time(Duration::from_secs(50 * 3600)).time_source(an_hour_a_reading);
    let report = searcher_of(Lines::new()).search(&mut TicTacToe::new(), &limits).unwrap();
    assert_eq!(report.stop, Stop::Time);
    assert!(report.stats.nodes < 50 && report.elapsed >= Duration::from_secs(50 * 3600));
}

#[test]
fn an_engine_in_the_background_reports_once_and_can_be_stopped_or_sent_elsewhere() {
    use plyward::games::kalah::{Kalah, Stores};
    with_deadline(|| {
        let mut opponent = Background::new(Searcher::new(Stores::new()));
        assert!(opponent.poll().unwrap().is_none() && opponent.wait().is_err());

        // Neither of these would end by itself.
        opponent.start(&Kalah::new(), &Limits::new()).unwrap();
        opponent.ponder(&Kalah::new(), &Limits::new().time(Duration::from_millis(1))).unwrap();
        std::thread::sleep(Duration::from_millis(30));
        assert!(opponent.poll().unwrap().is_none());
        opponent.ponder_hit();
        assert_eq!(opponent.wait().unwrap().stop, Stop::Time);

        opponent.start(&Kalah::new(), &Limits::new()).unwrap();
        opponent.stop();
        let stopped = opponent.wait().unwrap();
        assert!(stopped.stop == Stop::Requested && stopped.best_move.is_some());

        opponent.start(&Kalah::new(), &depth(5)).unwrap();
        let direct = Searcher::new(Stores::new()).search(&mut Kalah::new(), &depth(5)).unwrap();
        assert_eq!(opponent.wait().unwrap().pv, direct.pv);
        assert!(opponent.poll().unwrap().is_none());
        assert!(opponent.start(&Kalah::new(), &Limits::new().stop_on(&StopHandle::new())).is_err());
        // Dropping it must not wait for the end of the game.
        opponent.start(&Kalah::new(), &Limits::new()).unwrap();
    });
}
