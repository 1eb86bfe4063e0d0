//! Retrograde analysis and endgame tables. `proofs` holds searches that use one against the truth.

use plyward::games::checkers::{Checkers, Material};
use plyward::games::connect4::{ConnectFour, Threats};
use plyward::games::kalah::{Kalah, Stores};
use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::lab::opening;
use plyward::retrograde::{Endings, Retrograde};
use plyward::*;

use crate::cyclic::{self, Cyclic, Rule, THREEFOLD, Umpire};
use crate::graph::Judge;
use crate::support::*;

fn in_floats(value: Value<i32>) -> Value<f64> {
    value.map(f64::from)
}

#[test]
fn a_proven_value_is_true_under_every_past_and_any_other_can_only_shrink_to_a_draw() {
    let (mut proven, mut wrong_without_the_past) = (0, 0);
    for seed in 0..1500 {
        let quiet_plies = (seed % 3 > 0).then_some(2 + seed as u16 % 7);
        let start =
            Cyclic::tiny(seed, Rule { times: 2 + seed as u16 % 2, quiet_plies, ..THREEFOLD });
        let endings =
            Retrograde::new().solve(&start, Umpire(Judge::new()), [start.clone()]).unwrap();
        let mut truth = cyclic::Retrograde::new(&start);
        for (game, line) in (0..6).map(|plies| opening(&start, plies, seed)) {
            let (found, truth) = (endings.look_up(&game).unwrap(), in_floats(truth.value(&line)));
            let draw = Value::Score(0.0);
            let is_between =
                (draw..=found.value).contains(&truth) || (found.value..=draw).contains(&truth);
            assert!(
                if found.proven { found.value == truth } else { is_between },
                "{found:?}, {truth} after {line:?} in {start:?}"
            );
            proven += usize::from(found.proven && found.value != draw);
            wrong_without_the_past += usize::from(found.value != truth);
        }
    }
    assert!(proven > 1000 && wrong_without_the_past > 50, "{proven}, {wrong_without_the_past}");
}

#[test]
fn margins_and_extra_turns_get_the_values_of_a_search() {
    let start = Kalah::with_size(3, 2).unwrap();
    let endings = Retrograde::new().solve(&start, Stores::new(), [start]).unwrap();
    let mut solver = searcher_of(Stores::new()).table(1 << 20).unwrap();
    for mut board in (0..200).map(|seed| opening(&start, seed as usize % 10, seed).0) {
        let solved = solver.solve(&mut board, &Limits::new()).unwrap().value.map(in_floats);
        assert_eq!(endings.look_up(&board).map(|it| it.value), solved);
    }
}

#[test]
fn tic_tac_toe_has_5478_positions() {
    let start = TicTacToe::new();
    let endings = Retrograde::new().solve(&start, Lines::new(), [start]).unwrap();
    assert_eq!(endings.positions(), 5478);
    assert_eq!(
        endings.look_up(&"XO.......".parse::<TicTacToe>().unwrap()).unwrap().value,
        Value::Win(5)
    );
}

fn two_kings_against_one() -> (Checkers, Endings) {
    let positions =
        ["B:WK32:BK1,K5", "W:WK32:BK1,K5"].map(|text| text.parse::<Checkers>().unwrap());
    let endings = Retrograde::new().solve(&Checkers::new(), Material::new(), positions.clone());
    (positions[0].clone(), endings.unwrap())
}

#[test]
fn a_search_of_one_ply_plays_an_ending_perfectly() {
    let (mut game, endings) = two_kings_against_one();
    let mut searcher = searcher_of(Material::new()).endings(&endings, &Checkers::new()).unwrap();
    let first = searcher.search(&mut game, &depth(1)).unwrap();
    let Some(Value::Win(plies @ 20..)) = first.value else { panic!("{first:?}") };
    for _ in 0..plies {
        let report = searcher.search(&mut game, &depth(1)).unwrap();
        assert!(report.proven);
        game.make(&report.best_move.unwrap());
    }
    assert_eq!(game.outcome(), Some(Outcome::Loss));
}

#[test]
fn a_search_proves_a_win_that_leads_into_the_table() {
    // Black must take a man, and then has two kings against one.
    let mut game: Checkers = "B:W6,K32:BK1,K5".parse().unwrap();
    let (_, endings) = two_kings_against_one();
    assert_eq!(endings.look_up(&game), None);
    let mut searcher = searcher_of(Material::new());
    assert!(!searcher.search(&mut game, &depth(4)).unwrap().proven);
    let report =
        searcher.endings(&endings, &Checkers::new()).unwrap().search(&mut game, &depth(4)).unwrap();
    assert!(report.proven && matches!(report.value, Some(Value::Win(20..))), "{report:?}");
}

#[test]
fn a_game_that_is_too_large_is_refused_long_before_the_memory_is_full() {
    let (start, mut listed) = (ConnectFour::new(), 0);
    let analysis = Retrograde::new().memory(128 << 20);
    let result =
        analysis.solve_with(&start, Threats::new(), [start], |progress| listed = progress.listed);
    assert!(result.unwrap_err().to_string().contains("too large") && listed < 500_000, "{listed}");

    let small = ConnectFour::with_size(4, 4).unwrap();
    let within = |analysis: Retrograde| analysis.solve(&small, Threats::new(), [small]);
    assert!(within(Retrograde::new().memory(1 << 20)).unwrap_err().to_string().contains("1 MiB"));
    assert!(
        within(Retrograde::new().limits(Limits::new().nodes(99)))
            .unwrap_err()
            .to_string()
            .contains("stopped")
    );
    assert_eq!(
        within(Retrograde::new().memory(8 << 20)).unwrap().look_up(&small).unwrap().value,
        Value::Score(0.0)
    );
}

#[test]
fn a_rule_under_which_endless_play_is_no_draw_is_refused() {
    let start = Cyclic::tiny(1, Rule { outcome: Outcome::Win, ..THREEFOLD });
    let result = Retrograde::new().solve(&start, Umpire(Judge::new()), [start.clone()]);
    assert!(result.unwrap_err().to_string().contains("not a draw"));
}

const GOLDEN: &[u8] = include_bytes!("../golden/endings-1.bin");

#[test]
fn format_1_is_read_whole_and_written_as_it_was() {
    let endings = Endings::read(GOLDEN).unwrap();
    let mut written = Vec::new();
    endings.write(&mut written).unwrap();
    assert!(written == GOLDEN);
    let mut searcher = searcher_of(Material::new()).endings(&endings, &Checkers::new()).unwrap();
    let mut value =
        |text: &str| searcher.search(&mut text.parse().unwrap(), &depth(1)).unwrap().value;
    assert_eq!(value("B:WK32:BK1"), Some(Value::Score(0)));
}

#[test]
fn a_table_that_is_cut_short_damaged_or_for_another_game_is_refused() {
    let body = GOLDEN.iter().enumerate().filter(|it| *it.1 == b'\n').nth(1).unwrap().0 + 1;
    for place in (0..GOLDEN.len()).filter(|place| *place < 100 || place % 97 == 0) {
        assert!(Endings::read(&GOLDEN[..place]).is_err(), "{place}");
        let mut damaged = GOLDEN.to_vec();
        damaged[place] ^= 4;
        assert!(place < body || Endings::read(&damaged[..]).is_err(), "{place}");
    }
    let endings = Endings::read(GOLDEN).unwrap();
    assert!(searcher_of(Lines::new()).endings(&endings, &TicTacToe::new()).is_err());
    assert!(
        searcher_of(Material::new())
            .endings(&endings, &Checkers::new().without_draw_rules())
            .is_err()
    );

    let start = Kalah::with_size(2, 2).unwrap();
    let margins = Retrograde::new().solve(&start, Stores::new(), [start]).unwrap();
    assert!(searcher_of(Stores::new()).endings(&margins, &start.empty_capture(true)).is_err());
}

#[test]
fn a_damaged_count_takes_no_memory() {
    let body = GOLDEN.iter().enumerate().filter(|it| *it.1 == b'\n').nth(1).unwrap().0 + 1;
    let mut damaged = GOLDEN.to_vec();
    damaged[body + 27] ^= 0x20;
    assert!(Endings::read(&damaged[..]).unwrap_err().to_string().contains("damaged"));
}

/// Stones on a board that lives on the heap. The token counts the copies of it.
#[derive(Clone)]
struct HeapBoard {
    cells: Vec<u8>,
    turn: Player,
    copies: std::rc::Rc<()>,
    most_copies: std::rc::Rc<std::cell::Cell<usize>>,
}

impl Position for HeapBoard {
    type Move = usize;
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        (!self.cells.contains(&0)).then_some(Outcome::Loss)
    }
    fn moves(&self, out: &mut MoveList<usize>) {
        self.most_copies.set(self.most_copies.get().max(std::rc::Rc::strong_count(&self.copies)));
        out.extend((0..self.cells.len()).filter(|&cell| self.cells[cell] == 0));
    }
    fn make(&mut self, &cell: &usize) {
        (self.cells[cell], self.turn) = (1 + self.turn.index() as u8, self.turn.other());
    }
    fn unmake(&mut self, &cell: &usize, (): ()) {
        (self.cells[cell], self.turn) = (0, self.turn.other());
    }
}

impl Keyed for HeapBoard {
    fn key(&self) -> u64 {
        key_of(&self.cells)
    }
}

#[test]
fn few_positions_that_own_heap_are_kept_at_once() {
    let analyse = |cells: usize| {
        let (copies, most_copies) = Default::default();
        let board = HeapBoard { cells: vec![0; cells], turn: Player::First, copies, most_copies };
        let solved =
            Retrograde::new().memory(8 << 20).solve(&board, |_: &HeapBoard| 0, [board.clone()]);
        assert!(board.most_copies.get() < 300, "{}", board.most_copies.get());
        solved.map(|endings| (endings.positions(), endings.look_up(&board).unwrap().value))
    };
    // The boards with as many stones of each player, or one more of the first.
    assert_eq!(analyse(9), Ok((6046, Value::Win(9))));
    assert_eq!(analyse(11), Ok((49_721, Value::Win(11))));
    assert!(analyse(361).unwrap_err().to_string().contains("too large"));
}

#[test]
fn the_limits_hold_among_the_moves_of_one_wide_position() {
    let start = games::tree::Synthetic::new().width(100_000).depth(3).root().unwrap();
    let (stop, mut listed) = (StopHandle::new(), 0);
    let analysis = Retrograde::new().limits(Limits::new().stop_on(&stop));
    let stopped = analysis.solve_with(&start, games::tree::Estimates::new(), [start], |it| {
        listed = it.listed;
        if listed > 100 {
            stop.stop();
        }
    });
    assert!(stopped.unwrap_err().to_string().contains("stopped") && listed < 2000, "{listed}");
}
