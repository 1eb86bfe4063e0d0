//! Learning an evaluator by self-play, its file, and the check of a board's description.

use plyward::check::{self, Rule};
use plyward::games::checkers::{Checkers, Material};
use plyward::games::connect4::{ConnectFour, Threats};
use plyward::games::kalah::{Kalah, Stores};
use plyward::games::othello::{Mobility, Othello};
use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::lab::{Match, opening, openings};
use plyward::learn::{Layout, Learnable, Learned, Learner, Model, Progress};
use plyward::*;

use crate::support::*;

fn learner(games: u64) -> Learner {
    Learner::new().games(games).jobs(1)
}

/// The lower end of the lead of what is learnt from `games`, over the game's own evaluator at equal depth.
fn lead<P, E>(start: P, own: fn() -> E, games: u64, model: Model) -> f64
where
    P: Learnable + Keyed + Clone + Sync,
    E: Evaluator<P, Score = i32> + Clone + Sync,
{
    let learned = learner(games).model(model).run(&start, own).unwrap();
    let evaluator = learned.evaluator(&start, own()).unwrap();
    check::Check::new().games(5).keyed_game(&start, evaluator.clone()).unwrap();
    let results = Match::new(depth(2))
        .contender("learned", || Ok(searcher_of(evaluator.clone())))
        .contender("own", || Ok(searcher_of(own())))
        .run(&openings(&start, 100, 4, 1));
    results.unwrap()[0].elo_interval().0
}

#[test]
fn tuples_beat_the_evaluator_of_connect4() {
    assert!(lead(ConnectFour::new(), Threats::new, 10_000, Model::Tuples) > 0.0);
}

#[test]
fn a_network_of_patterns_beats_the_evaluator_of_othello() {
    assert!(lead(Othello::new(), Mobility::new, 1500, Model::Network) > 0.0);
}

#[test]
fn a_network_learns_extra_turns_and_margins() {
    assert!(lead(Kalah::new(), Stores::new, 10_000, Model::Network) > 50.0);
}

#[test]
fn a_network_learns_through_quiescence_and_repetitions() {
    assert!(lead(Checkers::new(), Material::new, 4000, Model::Network) > -50.0);
}

/// Race to 0 from a pile. Each turn is a choice of one stone or of a coin that takes none or three.
#[derive(Clone, Hash)]
struct Race {
    stones: [u8; 2],
    turn: Player,
    is_tossing: bool,
}

impl Position for Race {
    type Move = u8;

    fn turn(&self) -> Player {
        self.turn
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.stones[1] == 0).then_some(Outcome::Loss)
    }
    fn is_chance(&self) -> bool {
        self.is_tossing
    }
    fn moves(&self, out: &mut MoveList<u8>) {
        out.extend(if self.is_tossing { [0, 3] } else { [1, 9] });
    }
    copy_make!(Self::play);
}

impl Race {
    fn play(&mut self, &taken: &u8) {
        self.is_tossing = taken == 9;
        if !self.is_tossing {
            self.stones = [self.stones[1], self.stones[0].saturating_sub(taken)];
            self.turn = self.turn.other();
        }
    }
}

impl Learnable for Race {
    fn layout(&self) -> Layout {
        Layout::cells(3, 6)
    }
    fn cells(&self, cells: &mut [u8]) {
        cells.copy_from_slice(&[self.stones[0], self.stones[1], self.is_tossing.into()]);
    }
}

/// The value by value iteration, to so many tosses and choices.
fn worth(race: &Race, known: &mut std::collections::HashMap<(u64, u32), f64>, plies: u32) -> f64 {
    if race.outcome().is_some() || plies == 0 {
        return if plies == 0 { 0.0 } else { -1.0 };
    }
    if let Some(&value) = known.get(&(key_of(race), plies)) {
        return value;
    }
    let [a, b] = [0, 1].map(|place| {
        let child = after(race, &legal_moves(race)[place..][..1]);
        worth(&child, known, plies - 1) * if child.turn == race.turn { 1.0 } else { -1.0 }
    });
    *known.entry((key_of(race), plies)).or_insert(if race.is_tossing {
        (a + b) / 2.0
    } else {
        a.max(b)
    })
}

#[test]
fn with_dice_it_learns_the_expected_utility() {
    let (start, own) =
        (Race { stones: [5, 5], turn: Player::First, is_tossing: false }, |_: &Race| 0.0);
    let learned = learner(60_000).run(&start, || own).unwrap();
    let mut evaluator = learned.evaluator(&start, own).unwrap();
    let mut shifted = evaluator.clone().utilities(0.0..=10.0);
    for race in openings(&start, 30, 3, 1).iter().chain([&start]) {
        let (found, exact) = (evaluator.evaluate(race), worth(race, &mut Default::default(), 60));
        assert!((found - exact).abs() < 0.1, "{found} for {exact} with {:?}", race.stones);
        let middle = if race.turn == Player::First { 5.0 } else { -5.0 };
        assert!((shifted.evaluate(race) - (middle + 5.0 * found)).abs() < 1e-6);
    }
}

#[test]
fn an_estimate_depends_on_neither_the_boards_before_it_nor_a_mirror() {
    let start = ConnectFour::new();
    for model in [Model::Tuples, Model::Network] {
        let learned =
            Learner::new().games(600).jobs(3).model(model).run(&start, Threats::new).unwrap();
        let fresh = learned.evaluator(&start, Threats::new()).unwrap();
        let (mut used, mut values) = (fresh.clone(), std::collections::HashSet::new());
        for seed in 0..300 {
            let (board, line) = opening(&start, seed as usize % 30, seed);
            let mirrored = after(&start, &Vec::from_iter(line.iter().map(|column| 8 - column)));
            let value = fresh.clone().evaluate(&board);
            assert_eq!([used.evaluate(&board), used.evaluate(&mirrored)], [value; 2], "{model}");
            values.insert(value);
        }
        assert!(values.len() > 20);
    }
}

#[test]
fn the_text_gives_the_same_estimates_and_the_same_text() {
    let start = Othello::new();
    for model in [Model::Tuples, Model::Network, Model::Linear] {
        let learned = learner(100).model(model).run(&start, Mobility::new).unwrap();
        let text = learned.to_string();
        let read: Learned = text.replace('\n', "\r\n").parse().unwrap();
        assert!(read.to_string() == text, "{model}");
        let [mut before, mut after] =
            [learned, read].map(|it| it.evaluator(&start, Mobility::new()).unwrap());
        for board in (0..60).map(|plies| opening(&start, plies, 1).0) {
            assert_eq!(before.evaluate(&board), after.evaluate(&board), "{model}");
        }
    }
}

#[test]
fn a_seed_and_a_number_of_games_give_one_result() {
    let text = |seed| learner(300).seed(seed).run(&Kalah::new(), Stores::new).unwrap().to_string();
    assert!(text(1) == text(1) && text(1) != text(2));
}

#[test]
fn a_stopped_run_keeps_what_it_has_and_a_later_one_goes_on_from_it() {
    let (start, stop) = (Kalah::new(), StopHandle::new());
    let endless = learner(u64::MAX).model(Model::Linear).stop_on(&stop);
    let report = |so_far: Progress| {
        if so_far.games > 500 {
            stop.stop();
        }
    };
    let first = endless.run_with(&start, Stores::new, report).unwrap();
    let second = learner(1).resume(&first).run(&start, Stores::new).unwrap();
    assert!(first.games() > 500 && second.games() == first.games() + 1);
    let [before, after] = [&first, &second].map(|it| it.weight("lead", 0).unwrap());
    assert!((0.7..1.5).contains(&before) && (after - before).abs() < 0.01, "{before}, {after}");
    let other = learner(1).resume(&first).model(Model::Network).run(&start, Stores::new);
    assert!(other.unwrap_err().to_string().contains("is linear"));
}

#[test]
fn a_linear_evaluator_can_be_edited() {
    let text =
        learner(50).model(Model::Linear).run(&Kalah::new(), Stores::new).unwrap().to_string();
    let edit = |line: &str| match line.split(' ').next() {
        Some("tempo") => "tempo 0".to_string(),
        Some("feature") => "feature lead −2,5 # Backwards.".to_string(),
        _ => line.to_string(),
    };
    let edited: Learned = Vec::from_iter(text.lines().map(edit)).join("\n").parse().unwrap();
    let board = Kalah::new().after("36").unwrap();
    assert_eq!(Stores::new().evaluate(&board), -2);
    assert_eq!(edited.evaluator(&Kalah::new(), Stores::new()).unwrap().evaluate(&board), 5);
}

#[test]
fn a_text_that_is_cut_short_or_damaged_is_refused_or_still_sound() {
    for text in [GOLDEN[0], GOLDEN[1], GOLDEN[3]] {
        for end in (0..text.len() - 1).step_by(7) {
            let error = text[..end].parse::<Learned>().unwrap_err().to_string();
            assert!(error.contains("cut short") || error.contains("line 1"), "{error}");
        }
        let weights = text.find("\n+").unwrap();
        for place in (0..weights + 300).filter(|&place| place < weights || place % 9 == 0) {
            for letter in ["9", "", " 99999"] {
                let damaged = [&text[..place], letter, &text[place + 1..]].concat();
                let Ok(learned) = damaged.parse::<Learned>() else { continue };
                assert!(place <= weights || damaged == text || text[place..].starts_with('\n'));
                if let Ok(mut evaluator) = learned.evaluator(&TicTacToe::new(), Lines::new()) {
                    evaluator.evaluate(&"XO.......".parse().unwrap());
                }
            }
        }
    }
    let newer = GOLDEN[0].replace("learned 1", "learned 3").parse::<Learned>();
    assert!(newer.unwrap_err().to_string().contains("in format 3"));
}

const GOLDEN: [&str; 4] = [
    include_str!("../golden/learned-1-tuples.txt"),
    include_str!("../golden/learned-1-network.txt"),
    include_str!("../golden/learned-1-linear.txt"),
    include_str!("../golden/learned-2-network.txt"),
];

#[test]
fn each_format_gives_the_estimates_that_it_always_did() {
    fn estimates<P: Learnable + Clone>(
        text: &str,
        start: P,
        own: impl Evaluator<P, Score = i32>,
    ) -> Vec<i32> {
        let mut evaluator = text.parse::<Learned>().unwrap().evaluator(&start, own).unwrap();
        [0, 1, 3, 4, 6, 40].map(|plies| evaluator.evaluate(&opening(&start, plies, 7).0)).to_vec()
    }
    let found = [
        estimates(GOLDEN[0], TicTacToe::new(), Lines::new()),
        estimates(GOLDEN[1], TicTacToe::new(), Lines::new()),
        estimates(GOLDEN[2], Kalah::new(), Stores::new()),
    ];
    assert_eq!(estimates(GOLDEN[3], TicTacToe::new(), Lines::new()), [21, -52, -18, 107, 21, 21]);
    assert_eq!(GOLDEN[3].parse::<Learned>().unwrap().policy(), Some("general"));
    assert_eq!(found, [[3, 0, 0, 324, -73, 120], [2, 4, 12, 3, 167, 310], [1, 0, 0, 1, 1, -2]]);
}

/// Result files know an evaluator by the hash of that text.
#[test]
fn each_format_is_written_again_as_it_was_read() {
    for text in GOLDEN {
        assert!(text.parse::<Learned>().unwrap().to_string() == text.replace('\r', ""));
    }
}

#[test]
fn many_threads_play_exactly_the_games_asked_for_however_slow_the_trainer() {
    let learned = with_deadline(|| {
        Learner::new().games(30_000).jobs(12).run(&Kalah::with_size(3, 2).unwrap(), Stores::new)
    });
    assert_eq!(learned.unwrap().games(), 30_000);
}

#[test]
fn a_file_of_format_1_can_be_trained_further() {
    let start = TicTacToe::new();
    let boards = openings(&start, 60, 3, 1);
    let estimates = |learned: &Learned| {
        let mut evaluator = learned.evaluator(&start, Lines::new()).unwrap();
        Vec::from_iter(boards.iter().map(|board| evaluator.evaluate(board)))
    };
    let exact = |board: &TicTacToe| match check::minimax(
        &mut board.clone(),
        &mut Lines::new(),
        9,
        u64::MAX,
    ) {
        Some(Value::Win(_)) => 1.0,
        Some(Value::Loss(_)) => -1.0,
        _ => 0.0,
    };
    let error = |learned: &Learned| -> f64 {
        let miss = |(board, score)| (exact(board) - (f64::from(score) / 200.0).tanh()).powi(2);
        boards.iter().zip(estimates(learned)).map(miss).sum()
    };
    for text in [GOLDEN[0], GOLDEN[1]] {
        let old: Learned = text.parse().unwrap();
        let trained = |games| -> Learned {
            learner(games)
                .resume(&old)
                .run(&start, Lines::new)
                .unwrap()
                .to_string()
                .parse()
                .unwrap()
        };
        let (barely, well) = (trained(1), trained(20_000));
        assert_eq!((estimates(&barely), barely.model()), (estimates(&old), old.model()));
        assert!(well.games() == old.games() + 20_000 && error(&well) < error(&old));
    }
}

#[test]
fn a_game_that_names_its_tuples_gets_those_and_keeps_its_earlier_files() {
    let cells = || Layout::cells(9, 3).symmetry(|cell| 8 - cell);
    let [plain, named] =
        [cells(), cells().tuples([0..3, 6..9, 4..6])].map(|it| Described(TicTacToe::new(), it));
    let own = || |_: &Described<TicTacToe>| 0;
    let tables = |learner: Learner, start| {
        let text = learner.run(start, own).map_err(|error| error.to_string())?.to_string();
        Ok::<_, String>(
            Vec::from_iter(text.lines().filter_map(|it| it.strip_prefix("table "))).join(" "),
        )
    };
    assert_eq!(tables(learner(5), &plain).unwrap(), "");
    // The last row is an image of the first.
    assert_eq!(tables(learner(5), &named).unwrap(), "0,1,2 4,5");
    assert_eq!(tables(learner(5).model(Model::Tuples), &named).unwrap(), "0,1,2 4,5");
    assert!(
        tables(learner(5).model(Model::Tuples), &plain).unwrap_err().contains("Layout::tuples")
    );
    let partly = Described(TicTacToe::new(), Layout::cells(9, 3).tuples(Some(0..7)));
    assert_eq!(tables(learner(5), &partly).unwrap(), "0,1,2,3,4,5,6 7 8");
    let [before, after] = [&plain, &named].map(|start| learner(5).run(start, own).unwrap());
    before.evaluator(&named, own()).unwrap();
    assert!(
        tables(learner(5).resume(&before), &named).unwrap_err().contains("lacks the game's tuple")
    );
    tables(learner(5).resume(&after), &named).unwrap();
}

/// A file is refused once its game's signature changes, so these are part of the format.
#[test]
fn the_bundled_games_keep_their_signatures() {
    fn signature<P: Learnable + Clone + Sync>(start: P) -> String {
        let text = learner(1).run(&start, || |_: &P| 0).unwrap().to_string();
        text.lines().nth(1).unwrap().replace("signature ", "")
    }
    let found =
        [signature(ConnectFour::new()), signature(Kalah::new()), signature(Checkers::new())];
    assert_eq!(found, ["e5e49d4362ac0db0", "329ee4a6b3d7f5a6", "e96b667a92472d2e"]);
    assert_eq!(signature(Othello::new()), "db79f92c5fa24159");
    #[cfg(feature = "chess")]
    assert_eq!(signature(plyward::games::chess::Chess::new()), "ca1db5d1dc8a8dcb");
}

#[test]
fn what_was_learnt_for_another_game_or_size_is_refused() {
    let learned = learner(5).run(&Kalah::new(), Stores::new).unwrap();
    let refusal = |start: Kalah| learned.evaluator(&start, Stores::new()).unwrap_err().to_string();
    assert!(refusal(Kalah::with_size(5, 4).unwrap()).contains("12 cells, and this game has 10"));
    assert!(refusal(Kalah::with_size(6, 3).unwrap()).contains("other rules, another start"));
    assert!(learned.evaluator(&Othello::new(), Mobility::new()).is_err());
}

/// Scores an ending as one point.
#[derive(Clone)]
struct Points;

impl Evaluator<TicTacToe> for Points {
    type Score = i32;

    fn evaluate(&mut self, _: &TicTacToe) -> i32 {
        0
    }
    fn terminal(&mut self, _: &TicTacToe, outcome: Outcome) -> Value<i32> {
        Value::Score(-i32::from(outcome == Outcome::Loss))
    }
    fn bounds(&mut self, _: &TicTacToe) -> Bounds<i32> {
        Bounds::between(Value::Score(-1), Value::Score(1))
    }
}

#[test]
fn whole_points_give_way_to_wins_so_that_estimates_have_room() {
    let start = TicTacToe::new();
    let evaluator =
        learner(20_000).run(&start, || Points).unwrap().evaluator(&start, Points).unwrap();
    let mut searcher = searcher_of(evaluator);
    let reply = searcher.search(&mut "X........".parse().unwrap(), &depth(1)).unwrap();
    let win = searcher.search(&mut "XO.......".parse().unwrap(), &depth(9)).unwrap();
    assert_eq!((reply.best_move, win.value), (Some(5), Some(Value::Win(5))));
}

/// A game under another layout.
#[derive(Clone)]
struct Described<P>(P, Layout);

impl<P: Position> Position for Described<P> {
    type Move = P::Move;
    type Undo = P::Undo;

    fn turn(&self) -> Player {
        self.0.turn()
    }
    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }
    fn moves(&self, out: &mut MoveList<P::Move>) {
        self.0.moves(out);
    }
    fn make(&mut self, mv: &P::Move) -> P::Undo {
        self.0.make(mv)
    }
    fn unmake(&mut self, mv: &P::Move, undo: P::Undo) {
        self.0.unmake(mv, undo);
    }
}

impl<P: Learnable> Learnable for Described<P> {
    fn layout(&self) -> Layout {
        self.1.clone()
    }
    fn cells(&self, cells: &mut [u8]) {
        self.0.cells(cells);
    }
}

#[test]
fn the_check_finds_symmetries_that_a_game_lacks() {
    let broken = |result: Result<(), check::Violation>| result.unwrap_err().rule();
    let upside_down = Described(ConnectFour::new(), Layout::grid(6, 7, 6).mirrored());
    assert_eq!(broken(check::learnable(&upside_down)), Rule::Symmetry);
    // Every move has its image, but a line does not stay one.
    let swapped = Layout::grid(3, 3, 3).symmetry(|cell| if cell < 2 { 1 - cell } else { cell });
    assert_eq!(broken(check::learnable(&Described(TicTacToe::new(), swapped))), Rule::Symmetry);
    // This one changes the start.
    let turned = Described(Checkers::new(), Layout::cells(32, 5).symmetry(|cell| 31 - cell));
    assert!(check::learnable(&turned).unwrap_err().to_string().contains("never on its image"));
    check::Check::new().games(60).learnable(&Othello::new()).unwrap();
}

#[test]
fn a_wrong_layout_is_named_by_the_check_and_by_the_learner() {
    for (layout, cause) in [
        (Layout::grid(3, 3, 2), "holds 2, but the layout's 2 kinds"),
        (Layout::grid(3, 0, 3), "grid without cells"),
        (Layout::cells(5000, 3), "more than 1024 cells"),
        (Layout::cells(9, 3).mirrored(), "only if it is a grid"),
        (Layout::cells(9, 3).all_symmetries(), "only if it is a grid"),
        (Layout::cells(0, 3), "neither cells nor features"),
        (Layout::cells(9, 3).phases(0), "1 to 64 phases"),
        (Layout::cells(9, 3).symmetry(|_| 0), "one to one"),
        (
            Layout::grid(3, 3, 3).mirrored().symmetry(|cell| (cell + 1) % 9),
            "more than 48 symmetries",
        ),
        (Layout::cells(9, 3).tuples([[1, 9]]), "must differ and be below 9"),
        (Layout::cells(9, 3).tuples([[1, 1]]), "must differ"),
        (Layout::cells(9, 3).tuples(Some(0..0)), "a tuple of 0 cells"),
        (Layout::cells(9, 4).tuples(Some(0..9)), "4 kinds allow 1 to 8"),
        (Layout::cells(9, 3).tuples(std::iter::repeat([0])), "more than 1024 tuples"),
        (Layout::of_features(["a b"]), "cannot name a feature"),
        (Layout::of_features(["idle"]), "same"),
    ] {
        let start = Described(TicTacToe::new(), layout);
        let checked = check::learnable(&start).unwrap_err().to_string();
        let learnt =
            learner(1).run(&start, || |_: &Described<TicTacToe>| 0).unwrap_err().to_string();
        assert!(checked.contains(cause) && learnt.contains(cause), "{checked}\n{learnt}");
    }
}
