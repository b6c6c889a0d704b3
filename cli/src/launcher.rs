//! A game's command line.

use std::ffi::OsString;
use std::process::ExitCode;

use afteraction_core::Game;
use afteraction_launch::Launch;
use afteraction_playtest::{AnyModel, Bots, Model, NamedModel};
use clap::{CommandFactory, Parser};

use crate::arguments::{begin_command, parse};
use crate::files::FileCommand;
use crate::game::{Build, GameCommand, Play, Ran, own_trial};
use crate::help;
use crate::output::{Output, warnings_to_stderr};

/// Without a command, starts the game
#[derive(Parser)]
struct Embedded {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: Play,
    /// Override a field of the setup, such as speed=2.5; may be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// In play and `record`, warn once about each feature combination that this file lacks
    #[arg(long, global = true, value_name = "FILE")]
    tested: Option<std::path::PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Game(GameCommand),
    #[command(flatten)]
    File(FileCommand),
}

/// Gives a game its command line. Call it at the top of `main`, before any window opens.
///
/// ```no_run
/// # fn game() -> afteraction::Game { afteraction::Game::new("game", "1", |_: &(), _| {}) }
/// # fn run_window(_: &mut afteraction::Session) {}
/// fn main() -> std::process::ExitCode {
///     match afteraction::launch(&game()) {
///         afteraction::Launch::Play(mut session) => {
///             run_window(&mut session);
///             afteraction::finish_play(*session)
///         }
///         other => other.exit_code(),
///     }
/// }
/// ```
pub fn launch(game: &Game) -> Launch {
    Launcher::new(game).launch()
}

/// Runs a command such as `verify` and ends the process, if the first argument names one. Otherwise it does nothing.
///
/// It is for a game that reads its other arguments itself, and attaches its own recorder.
pub fn run_any_command(game: &Game) {
    let first = std::env::args_os().nth(1).unwrap_or_default();
    if first == "help" || Embedded::command().find_subcommand(&first).is_some() {
        afteraction_launch::exit(launch(game).exit_code());
    }
}

/// A game's command line, with the bots, models and commands that [`launch`] alone lacks.
#[must_use = "nothing runs until `launch` is called"]
pub struct Launcher {
    game: Game,
    bots: Option<Bots>,
    models: Vec<Box<dyn AnyModel>>,
    commands: Vec<OwnCommand>,
}

/// A name, a line of help, and what runs it.
type OwnCommand = (String, String, Box<dyn Fn(Vec<OsString>) -> ExitCode>);

impl std::fmt::Debug for Launcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Launcher").field("game", &self.game).field("bots", &self.bots).finish_non_exhaustive()
    }
}

impl Launcher {
    /// Without bots or models.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), bots: None, models: Vec::new(), commands: Vec::new() }
    }

    /// Gives the `playtest` command its bots.
    pub fn bots(self, bots: Bots) -> Self {
        Self { bots: Some(bots), ..self }
    }

    /// Gives the `model` and `minimize` commands a model, in place of any with the same name.
    pub fn model(mut self, name: &str, model: impl Model) -> Self {
        self.models.retain(|known| known.name() != name);
        self.models.push(Box::new(NamedModel { name: name.to_owned(), model }));
        self
    }

    /// Adds a command of the game's own, in place of any with the same name, and lists it in `--help`.
    /// `run` gets its arguments, after a first one that names it as a program's name would.
    pub fn command(
        mut self,
        name: &str,
        about: &str,
        run: impl Fn(Vec<OsString>) -> ExitCode + 'static,
    ) -> Self {
        self.commands.retain(|(known, ..)| known != name);
        self.commands.push((name.to_owned(), about.to_owned(), Box::new(run)));
        self
    }

    /// See [`launch`].
    pub fn launch(&self) -> Launch {
        self.launch_with(std::env::args_os())
    }

    /// Like [`launch`](Self::launch), for a game that takes out flags of its own first. The first argument is the program's name.
    pub fn launch_with(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Launch {
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        let mut command =
            Embedded::command().name(self.game.name().to_owned()).version(self.game.version().to_owned());
        let flags: Vec<_> =
            arguments.iter().skip(1).take_while(|it| *it == "--json" || *it == "--force").collect();
        for (name, about, run) in &self.commands {
            if arguments.get(1 + flags.len()).is_some_and(|given| given == name.as_str()) {
                let _ = tracing::subscriber::set_global_default(warnings_to_stderr());
                let title = OsString::from(format!("{} {name}", self.game.name()));
                let own = [&title].into_iter().chain(flags.clone()).chain(&arguments[2 + flags.len()..]);
                return Launch::Finished(run(own.cloned().collect()));
            }
            command = match command.find_subcommand(name) {
                Some(_) => command.mut_subcommand(name, |replaced| replaced.about(about)),
                None => command.subcommand(clap::Command::new(name).about(about).display_order(0)),
            };
        }
        let program = help::with_examples(command);
        let Embedded { command, play, set, tested, output } = match parse(program.clone(), arguments) {
            Ok(arguments) => arguments,
            Err(code) => return Launch::Finished(code),
        };
        let build = Build::new(&self.game, &set, tested.as_deref(), output);
        let Some(command) = command else {
            // The game is about to set up logging of its own.
            let session =
                tracing::subscriber::with_default(warnings_to_stderr(), || play.start(&build?, output));
            return session.map_or_else(
                |error| Launch::Finished(output.exit_code(Err(error))),
                |session| Launch::Play(session.into()),
            );
        };
        if let Command::Game(GameCommand::Trace(trace)) = &command {
            let _ = tracing::subscriber::set_global_default(trace.subscriber(output));
        }
        // The thread that waits for Ctrl-C would be one more for the shim to schedule.
        if own_trial().is_none() {
            begin_command();
        }
        afteraction_store::note_running_game(self.game.name());
        let ran = build.and_then(|build| match command {
            _ if play.is_given() => {
                anyhow::bail!("--record, --play and --seed before a command have no effect; remove them")
            }
            _ if tested.is_some() && !matches!(command, Command::Game(GameCommand::Record(_))) => {
                anyhow::bail!("--tested has an effect only in play and `record`; remove it")
            }
            Command::Game(GameCommand::Test(_) | GameCommand::Accept(_) | GameCommand::Review(_)) if output.encoding != Default::default() => {
                anyhow::bail!("--encoding has no effect on cases; put `encoding = \"NAME\"` in each case.toml that needs it")
            }
            Command::Game(command) => command.run(self.bots.as_ref(), &self.models, &build, output),
            Command::File(FileCommand::View(view)) => {
                view.run_with_game(&build.game, output).map(|job| Ran::Job(job.into()))
            }
            Command::File(FileCommand::Share(share)) => share.run_with_game(&build.game, output),
            Command::File(FileCommand::Diff(diff)) => diff.run(Some(&build.game), output).map(Ran::Done),
            Command::File(command) => command.run(program, output).map(Ran::Done),
        });
        match ran {
            Ok(Ran::Job(job)) => Launch::Capture(job),
            Ok(Ran::Play(session)) => Launch::Play(session),
            Ok(Ran::Done(outcome)) => Launch::Finished(output.exit_code(Ok(outcome))),
            Err(error) => Launch::Finished(output.exit_code(Err(error))),
        }
    }
}
