//! The commands `ugi` and `uci`.

use std::io;
use std::path::Path;

use crate::cli::args::search::SearchArgs;
use crate::cli::erased::any::{AnyMove, AnyPosition};
use crate::cli::erased::notation;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::io::input::Input;
use crate::number::Number;
use crate::setup::{self, Config, Method, Purpose};
use crate::ugi::read_move;
use crate::ugi::server::{About, Host, HostEngine, Options, serve};
use crate::{Error, Limits, Position};

fn commands() -> io::Result<impl Iterator<Item = io::Result<String>>> {
    let mut input = Input::open(Path::new("-"))?;
    Ok(std::iter::from_fn(move || input.read_line().transpose()))
}

#[cfg(feature = "chess")]
#[inline] // Only a program that has chess compiles its search.
pub fn uci() -> crate::cli::tool::Tool {
    #[derive(clap::Args)]
    struct Args {}
    let about = "Run as a UCI engine for chess programs";
    crate::cli::tool::Tool::new("uci", about, "< commands.txt", |_: &Args, _| {
        crate::games::chess::uci::run(commands()?, io::stdout())?;
        Ok(Status::Done)
    })
}

pub fn run(flags: &SearchArgs, game: &Variant<'_>) -> Result<Status> {
    let has_position = game.args.position.is_some() || game.args.file.is_some();
    let because = "has no use here, as the other program sends each position";
    refuse(has_position && game.trees.is_none(), "--position or --file", because)?;
    let (setup, options) = (game.setup(), &flags.options);
    // Bad limits should be refused now, and not in every search.
    drop(setup.limits(Purpose::Play, options, &flags.limits)?);
    let config = setup.config(Purpose::Play, options, None, game.args.seed())?;
    let is_monte_carlo = config.method == Method::MonteCarlo;
    let lacks = [
        (!game.info.has_key && !is_monte_carlo, ["Hash", "Threads"]),
        (config.method.alpha_beta().is_none(), ["Selective", "NullMove"]),
        (!game.info.has_null_move, ["NullMove"; 2]),
    ];
    let about = About {
        name: format!("{} (plyward {})", game.info.name, env!("CARGO_PKG_VERSION")),
        game: game.id(),
        defaults: Options {
            hash_mib: config.table_bytes.div_ceil(1 << 20) as u64,
            threads: config.threads as u64,
            lines: config.settings.multi_pv as u64,
            selective: !config.policy.0.is_empty(),
            null_move: options.null_move,
            level: config.level.unwrap_or(10),
            ..Options::PLAIN
        },
        lacks: lacks.into_iter().filter(|it| it.0).flat_map(|it| it.1).collect(),
        has_fractions: game.info.has_fractions || is_monte_carlo,
    };
    serve(&AnyHost { game, flags, config, about }, &mut commands()?, &mut io::stdout())?;
    Ok(Status::Done)
}

/// Serves any game with the engine that `match` would give the same flags.
struct AnyHost<'a> {
    game: &'a Variant<'a>,
    flags: &'a SearchArgs,
    config: Config,
    about: About,
}

impl Host for AnyHost<'_> {
    type Game = AnyPosition;
    type Score = Number;

    fn about(&self) -> &About {
        &self.about
    }

    fn start(&self, fen: Option<&str>) -> std::result::Result<AnyPosition, String> {
        let case = notation::position(&self.game.start.position, fen.unwrap_or("startpos"));
        case.map(|case| case.position).map_err(|bad| format!("bad FEN: {}", bad.reason))
    }

    fn play(&self, game: &mut AnyPosition, word: &str) -> std::result::Result<AnyMove, String> {
        // A runner may play on past a draw that it has not claimed.
        let mv = read_move(&notation::MOVES, &game.without_draw_rules(), word)?;
        game.make(&mv);
        Ok(mv)
    }

    fn engine(&self, options: Options) -> std::result::Result<HostEngine<Self>, Error> {
        if options.shares_engine_with(self.about.defaults) {
            return Ok(Box::new(self.game.player(&self.config)?));
        }
        let flags = options.changes(self.about.defaults, self.flags.options.clone());
        let config = self.game.setup().config(Purpose::Play, &flags, None, self.config.seed)?;
        let stays = !options.selective && !config.policy.0.is_empty();
        setup::refuse(stays, "Selective", "is this game's default, and cannot be turned off")?;
        Ok(Box::new(self.game.player(&config)?))
    }

    fn estimate(&self, game: &AnyPosition) -> Number {
        let mut evaluator = self.game.evaluator(&self.config);
        evaluator.set_root(game);
        evaluator.evaluate(game)
    }

    fn without_draw_rules(game: AnyPosition) -> AnyPosition {
        game.without_draw_rules()
    }

    /// The limits on the command line hold in every search, beside those of `go`.
    fn limits(&self, asked: Limits) -> std::result::Result<Limits, Error> {
        let own = &self.flags.limits;
        let mut limits = Limits {
            depth: asked.depth.into_iter().chain(own.depth).min(),
            nodes: asked.nodes.into_iter().chain(own.nodes).min(),
            time: asked.time.into_iter().chain(own.time).min(),
            playouts: own.playouts,
            ..asked
        };
        if self.config.method == Method::MonteCarlo && (limits.limits_effort() || own.is_given()) {
            limits.depth = None;
        }
        if !limits.is_given() && self.game.trees.is_none() {
            return Ok(limits);
        }
        self.game.setup().limits(Purpose::Play, &self.flags.options, &limits)
    }
}
