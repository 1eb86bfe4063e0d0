//! A command that takes no game, such as `merge`.

use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::failure::{Result, Status};
use super::io::output::Printer;

type Run = Box<dyn Fn(&ArgMatches, &mut Printer) -> Result<Status> + Send + Sync>;

pub struct Tool {
    pub command: Command,
    pub run: Run,
}

impl Tool {
    /// `example` holds the flags of the example in its help.
    pub fn new<A: Args + FromArgMatches + 'static>(
        name: &'static str,
        about: &'static str,
        example: &'static str,
        run: fn(&A, &mut Printer) -> Result<Status>,
    ) -> Self {
        Self {
            command: A::augment_args(Command::new(name)).about(about).after_help(example),
            run: Box::new(move |matches, printer| run(&A::from_arg_matches(matches)?, printer)),
        }
    }
}
