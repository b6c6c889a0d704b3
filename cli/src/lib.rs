//! The `afteraction` command, and the subcommands that a game embeds. Not for direct use: depend on
//! `afteraction` with its `cli` feature.

mod files;
mod game;
mod help;
mod interrupt;
mod json;
mod output;
mod progress;
mod rule_flags;
mod script;
mod text_file;
mod verdicts;
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use afteraction_core::Game;
use afteraction_playtest::{AnyModel, Bots, CaptureJob, Model};
use afteraction_replayer::Session;
use clap::{CommandFactory, FromArgMatches, Parser};
use files::FileCommand;
use game::{Build, GameCommand, Play, Ran};
use output::{Outcome, Output, counted, warnings_to_stderr};

/// Inspect, compare and edit afteraction recordings
#[derive(Parser)]
#[command(name = "afteraction", version)]
struct Standalone {
    #[command(subcommand)]
    command: FileCommand,
    #[command(flatten)]
    output: Output,
}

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

/// What a game's `main` should do after [`launch`].
#[derive(Debug)]
#[must_use = "return the exit code, or run the session"]
#[non_exhaustive]
pub enum Launch {
    /// A command has run. Return this code from `main`.
    Finished(ExitCode),
    /// Open the window and run this. `--record` and `--play` have been applied.
    Play(Box<Session>),
    /// Draw the pictures that this asks for, without a window.
    Capture(Box<CaptureJob>),
}

impl Launch {
    /// What to return from `main` for anything that the game does not run itself.
    pub fn exit_code(self) -> ExitCode {
        match self {
            Self::Finished(code) => code,
            Self::Capture(job) => job.finish(),
            Self::Play(_) => {
                eprintln!("error: this build has no window; give a command, or see --help");
                ExitCode::from(2)
            }
        }
    }
}

fn parse<T: FromArgMatches>(command: clap::Command, arguments: Vec<OsString>) -> Result<T, ExitCode> {
    let wants_json = arguments.iter().any(|argument| argument == "--json");
    command.try_get_matches_from(arguments).and_then(|matches| T::from_arg_matches(&matches)).map_err(
        |error| {
            if wants_json && error.use_stderr() {
                let text = error.render().to_string();
                let problem = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or(&text);
                let _ =
                    Output { json: true, force: false }.print("", serde_json::json!({ "error": problem }));
            }
            let _ = error.print();
            ExitCode::from(if error.use_stderr() { 2 } else { 0 })
        },
    )
}

fn begin_command() {
    let _ = tracing::subscriber::set_global_default(warnings_to_stderr());
    interrupt::install();
}

/// The `afteraction` binary.
pub fn main() -> ExitCode {
    begin_command();
    let program = help::with_examples(Standalone::command());
    match parse(program.clone(), std::env::args_os().collect()) {
        Ok(Standalone { command, output }) => output.exit_code(command.run(program, output)),
        Err(code) => code,
    }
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

/// Closes the session of [`Launch::Play`], says what it recorded, and gives what `main` should return.
pub fn finish_play(session: Session) -> ExitCode {
    let output = Output::default();
    output.exit_code(session.finish().map_err(Into::into).and_then(|status| {
        let mut lines = status.iter().flat_map(|status| {
            status.files.iter().map(|file| format!("recorded {} to {file:?}", counted(status.ticks, "tick")))
        });
        lines.try_for_each(|line| output.print(line, ())).map(|()| Outcome::Same)
    }))
}

/// Ends the process with a code that was meant for `main`, under an engine that never returns to it.
pub fn exit(code: ExitCode) -> ! {
    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == code);
    std::process::exit(number.unwrap_or(2).into())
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
        self.models.push(Box::new((name.to_owned(), model)));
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
        let build = Build::new(&self.game, &set, tested.as_deref());
        let Some(command) = command else {
            // The game is about to set up logging of its own.
            let session =
                tracing::subscriber::with_default(warnings_to_stderr(), || play.start(&build?, output));
            return session.map_or_else(
                |error| Launch::Finished(output.exit_code(Err(error))),
                |session| Launch::Play(session.into()),
            );
        };
        begin_command();
        let ran = build.and_then(|build| match command {
            _ if play.is_given() => {
                anyhow::bail!("--record, --play and --seed before a command have no effect; remove them")
            }
            _ if tested.is_some() && !matches!(command, Command::Game(GameCommand::Record(_))) => {
                anyhow::bail!("--tested has an effect only in play and `record`; remove it")
            }
            Command::Game(command) => command.run(self, &build, output),
            Command::File(FileCommand::View(view)) => view.run_with_game(&build, output),
            Command::File(command) => command.run(program, output).map(Ran::Done),
        });
        match ran {
            Ok(Ran::Job(job)) => Launch::Capture(job),
            Ok(Ran::Done(outcome)) => Launch::Finished(output.exit_code(Ok(outcome))),
            Err(error) => Launch::Finished(output.exit_code(Err(error))),
        }
    }
}
