//! A declared game's engine, as a program without the command uses it.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use plyward::games::connect4::{self, ConnectFour};
use plyward::games::othello::{self, Othello};
use plyward::games::tictactoe::{self, Lines, TicTacToe};
use plyward::retrograde::Retrograde;
use plyward::{
    Algorithm, Background, Engine, Error, Game, Keyed, Limits, MoveList, Options, Outcome, Player,
    Position, Report, Stop, StopHandle, Value, check, lab,
};

use crate::support::*;

/// Take one to three stones. Whoever takes the last one wins.
#[derive(Clone, Debug, Hash, PartialEq)]
struct Pile(u32, Player);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Take {
    stones: u32,
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "-{}", self.stones)
    }
}

impl Position for Pile {
    type Move = Take;

    fn turn(&self) -> Player {
        self.1
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.0 == 0).then_some(Outcome::Loss)
    }

    fn moves(&self, out: &mut MoveList<Take>) {
        out.extend((1..=self.0.min(3)).map(|stones| Take { stones }));
    }

    plyward::copy_make!(|pile, take| *pile = Pile(pile.0 - take.stones, pile.1.other()));
}

impl Keyed for Pile {
    fn key(&self) -> u64 {
        plyward::key_of(self)
    }
}

const PILE: Pile = Pile(21, Player::First);

fn pile() -> Game<Pile, i32> {
    Game::keyed("pile", PILE, || |_: &Pile| 0)
}

fn whole_game(options: Options) -> Vec<u8> {
    let mut engine = connect4::game().engine_with(options).unwrap();
    let (mut board, mut moves) = (ConnectFour::new(), Vec::new());
    while let Some(mv) = engine.search(&mut board, &depth(4)).unwrap().best_move {
        board.make(&mv);
        moves.push(mv);
    }
    moves
}

#[test]
fn a_seed_names_a_game_at_every_level() {
    for level in [1, 5, 10] {
        let play = |seed| whole_game(Options::new().level(level).seed(seed));
        assert_eq!(play(3), play(3));
        assert!((0..8).map(play).collect::<BTreeSet<_>>().len() >= 4, "level {level}");
    }
    assert_eq!(whole_game(Options::new()), whole_game(Options::new()));
    assert!((0..4).map(|_| plyward::random_seed()).collect::<BTreeSet<_>>().len() > 1);
}

#[test]
fn variety_at_full_strength_gives_nothing_away() {
    let mut first_moves = BTreeSet::new();
    for seed in 0..60 {
        let mut engine = tictactoe::game().engine_with(Options::new().seed(seed)).unwrap();
        let mut board = lab::opening(&TicTacToe::new(), seed as usize % 4, seed).0;
        let value = check::minimax(&mut board, &mut Lines::new(), 9, u64::MAX);
        let mv = engine.search(&mut board, &Limits::new()).unwrap().best_move.unwrap();
        let kept = engine.solve(&mut board, &Limits::new().root_moves([mv])).unwrap();
        assert_eq!(kept.value, value, "seed {seed}");
        first_moves.extend((seed % 4 == 0).then_some(mv));
    }
    assert!(first_moves.len() > 1);
}

#[test]
fn mirror_images_are_all_played_under_any_node_limit() {
    for nodes in [3000, 8000, 20_000] {
        let first_move = |seed| {
            let mut engine = othello::game().engine_with(Options::new().seed(seed)).unwrap();
            let report = engine.search(&mut Othello::new(), &Limits::new().nodes(nodes)).unwrap();
            assert!(report.stats.nodes <= nodes);
            format!("{:?}", report.best_move)
        };
        assert_eq!((0..24).map(first_move).collect::<BTreeSet<_>>().len(), 4, "{nodes}");
    }
}

#[test]
fn a_level_limits_monte_carlo_search_with_integer_scores() {
    with_deadline(|| {
        let options = Options::new().monte_carlo().level(5);
        let mut engine = connect4::game().engine_with(options).unwrap();
        let report = engine.search(&mut ConnectFour::new(), &Limits::new()).unwrap();
        assert!(report.best_move.is_some() && report.stats.nodes <= 2500);
    });
}

#[test]
fn a_hint_is_at_full_strength_and_leaves_the_level_weak() {
    let mut engine = pile().engine_with(Options::new().level(1).seed(2)).unwrap();
    let mut search = |limits: &Limits| engine.search(&mut PILE.clone(), limits).unwrap();
    let before = search(&Limits::new());
    let hint = search(&Limits::new().level(10));
    assert_eq!((hint.best_move, hint.value), (Some(Take { stones: 1 }), Some(Value::Win(11))));
    let after = search(&Limits::new());
    assert!(!before.proven && !after.proven && before.depth == after.depth);
    assert!(search(&Limits::new().level(4)).depth > before.depth);
    assert!(engine.search(&mut PILE.clone(), &Limits::new().level(11)).is_err());
}

#[test]
fn the_last_word_of_progress_is_the_move_played() {
    let kinds = [Options::new(), Options::new().level(2), Options::new().monte_carlo()];
    for (options, seed) in kinds.iter().flat_map(|it| (0..6).map(move |seed| (it.clone(), seed))) {
        let mut engine = connect4::game().engine_with(options.seed(seed)).unwrap();
        let mut shown: Vec<Report<u8, i32>> = Vec::new();
        let (board, limits) = (&mut ConnectFour::new(), &Limits::new().nodes(100_000));
        let report = engine.search_with_progress(board, limits, &mut |it| shown.push(it.clone()));
        assert_eq!(shown.pop(), Some(report.unwrap()));
        assert!(!shown.is_empty());
        assert!(shown.iter().all(|it| it.stop == Stop::Running && it.best_move.is_some()));
    }
}

#[test]
fn any_options_solve_exactly_also_in_the_background() {
    let options = || Options::new().level(1);
    for options in [options(), options().selective(), options().monte_carlo()] {
        let game = pile().defaults("solve", "--algorithm retrograde");
        let mut engine = game.engine_with(options).unwrap();
        let report = engine.solve(&mut PILE.clone(), &Limits::new()).unwrap();
        assert_eq!((report.value, report.proven), (Some(Value::Win(11)), true));

        let mut background = Background::new(engine);
        assert_eq!(background.progress(), None);
        background.solve(&Pile(20, Player::First), &Limits::new()).unwrap();
        let report = background.wait().unwrap();
        assert_eq!(report.value, Some(Value::Loss(10)));
        assert_eq!(background.progress(), Some(report));
    }
}

#[test]
fn a_background_search_shows_progress_before_it_ends() {
    with_deadline(|| {
        let mut background = Background::new(connect4::game().engine().unwrap());
        background.start(&ConnectFour::new(), &Limits::new()).unwrap();
        let so_far = std::iter::repeat_with(|| background.progress()).flatten().next().unwrap();
        assert_eq!((so_far.stop, background.poll()), (Stop::Running, Ok(None)));
    });
}

#[test]
fn a_default_changes_only_what_it_names() {
    let search = |game: Game<Pile, i32>, options: Options| {
        let report = game.engine_with(options).unwrap().search(&mut PILE.clone(), &depth(8));
        let report = report.unwrap();
        (report.iterations.iter().map(|it| it.depth).collect::<Vec<_>>(), report.stats.nodes)
    };
    let usual = search(pile(), Options::new());
    assert_eq!(usual.0, [2, 4, 6, 8]);
    assert_eq!(search(pile().defaults("search", "--threads 1"), Options::new()), usual);
    assert_eq!(search(pile().defaults("search", Options::new().threads(1)), Options::new()), usual);

    // The step was for MTD(f), which aspiration displaces.
    let aspiring = Options::new().aspiration(2.0);
    let pile = || pile().defaults("search", "--algorithm mtdf --depth-step 2 --table-from-depth 2");
    let with_pvs = search(pile(), aspiring.clone().algorithm(Algorithm::Pvs).table_from_depth(2));
    assert_eq!(with_pvs.0, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(search(pile(), aspiring), with_pvs);
}

#[test]
fn a_saved_game_reads_back_under_either_kind_of_name() {
    let moves = vec![Take { stones: 3 }, Take { stones: 1 }];
    let named =
        [(pile(), "Take { stones: 3 } Take { stones: 1 }"), (pile().display_moves(), "-3 -1")];
    for (game, text) in named {
        assert_eq!(game.write_moves(&moves), text);
        for saved in [text.to_string(), format!("\u{FEFF}{text}\r\n")] {
            assert_eq!(game.read_moves(&saved), Ok((Pile(17, Player::First), moves.clone())));
        }
    }
    let error = pile().display_moves().read_moves("-3\n-1 -4").unwrap_err().to_string();
    assert_eq!(error, "line 2, column 4: \"-4\" is not a legal move; the legal ones are -1 -2 -3");
}

#[test]
fn an_embedded_endgame_table_is_used_and_held_against_the_game() {
    let mut file = Vec::new();
    let endings = Retrograde::new().solve(&PILE, |_: &Pile| 0, [PILE]).unwrap();
    endings.write(&mut file).unwrap();
    let report = pile().endings(&file).engine().unwrap().search(&mut PILE.clone(), &depth(1));
    assert_eq!(report.unwrap().value, Some(Value::Win(11)));
    let mut without = pile().endings(&file).engine_with(Options::new().no_endings()).unwrap();
    assert!(!without.search(&mut PILE.clone(), &depth(1)).unwrap().proven);
    assert!(pile().endings(&file[..file.len() - 1]).engine().is_err());
    assert!(tictactoe::game().endings(&file).engine().is_err());
}

#[cfg(feature = "learn")]
#[test]
fn an_embedded_evaluator_serves_unless_another_is_named() {
    let text = include_str!("../golden/learned-1-tuples.txt");
    let value = |engine: Result<Box<dyn Engine<TicTacToe, Score = i32> + Send>, Error>| {
        engine.unwrap().search(&mut TicTacToe::new(), &depth(1)).unwrap().value
    };
    let (plain, learned) = (tictactoe::game(), tictactoe::game().learned(text));
    assert_ne!(value(learned.engine()), value(plain.engine()));
    assert_eq!(value(learned.engine()), value(plain.engine_with_learned(text, Options::new())));
    let own = learned.engine_with(Options::new().evaluator("default"));
    assert_eq!(value(own), value(plain.engine()));
    let visits = |engine: Result<Box<dyn Engine<TicTacToe, Score = i32> + Send>, Error>| {
        engine.unwrap().search(&mut TicTacToe::new(), &Limits::new().playouts(50)).unwrap().visits
    };
    let mcts = Options::new().monte_carlo();
    assert_eq!(visits(learned.engine_with(&mcts)), visits(plain.engine_with_learned(text, &mcts)));
    assert!(connect4::game().learned(text).engine().is_err());
    assert!(tictactoe::game().learned("not learnt").engine().is_err());
}

#[test]
fn an_engine_of_ones_own_reads_its_limits_and_says_that_it_cannot_solve() {
    struct LastMove;

    impl Engine<Pile> for LastMove {
        type Score = i32;

        fn search(&mut self, pile: &mut Pile, limits: &Limits) -> Result<Report<Take, i32>, Error> {
            let budget = (limits.max_depth(), limits.max_nodes(), limits.max_time());
            assert_eq!(budget, (Some(3), None, Some(Duration::from_secs(2))));
            assert!(limits.is_stopped());
            Ok(Report::unsearched(limits.allowed_moves(pile)?.pop(), Stop::Depth))
        }

        fn clear(&mut self) {}
    }

    let (stop, takes) = (StopHandle::new(), [Take { stones: 1 }, Take { stones: 2 }]);
    stop.stop();
    let limits = depth(3).time(Duration::from_secs(2)).stop_on(&stop).root_moves(&takes);
    let mut shown = Vec::new();
    let mut show = |report: &Report<Take, i32>| shown.push(report.best_move.clone());
    LastMove.search_with_progress(&mut PILE.clone(), &limits, &mut show).unwrap();
    assert_eq!(shown, [Some(Take { stones: 2 })]);
    assert!(matches!(LastMove.solve(&mut PILE.clone(), &limits), Err(Error::Setting(_))));
}

#[test]
fn a_default_step_shrinks_where_the_limit_would_end_the_longer_iteration() {
    use plyward::games::tree::{Estimates, Synthetic};

    let depths = |width: u32, options: &str| {
        let mut root = Synthetic::new().width(width).depth(8).root().unwrap();
        let mut engine = Game::keyed("tree", root, Estimates::new).engine_with(options).unwrap();
        let report = engine.search(&mut root, &Limits::new().nodes(150_000)).unwrap();
        report.iterations.iter().map(|it| it.depth).collect::<Vec<_>>()
    };
    assert_eq!(depths(3, ""), [2, 4, 6, 8]);
    assert_eq!(depths(150, ""), [2, 3]);
    assert_eq!(depths(150, "--depth-step 2"), [2]);
}
