//! `join`: plays on a server, in a window or as a bot.

use std::path::PathBuf;
use std::time::Duration;

use afteraction::{Bus, Recorder, Session};
use afteraction_net::{Client, Endpoint, Fingerprint, NetError, Tcp};
use anyhow::{Context, Result, bail, ensure};

use super::{BOTS_PAUSE_SECONDS, DEFAULT_PORT, in_real_time, random_seed};
use crate::client::Me;
use crate::protocol::{ACCOUNT_MARK, Filter};
use crate::voice::{Clip, Depth, Headset, Layout, Talker, WavFile};
use crate::{Role, Setup, game, protocol};

/// It is no flag, since other users of a machine can read a command line.
const PASSWORD: &str = "AVATARS_PASSWORD";

/// Play on a server. The window lists its keys.
#[derive(clap::Parser)]
pub struct Join {
    /// The server
    #[arg(default_value_t = format!("127.0.0.1:{DEFAULT_PORT}"))]
    address: String,
    /// Your name as a guest, whom the server forgets when it stops
    #[arg(long, default_value = "guest")]
    name: String,
    /// Log on to this account instead. The password is asked for, unless it is in AVATARS_PASSWORD
    #[arg(long, value_name = "NAME", conflicts_with = "name")]
    account: Option<String>,
    /// Make that account first
    #[arg(long, requires = "account")]
    register: bool,
    /// Give your avatar this voice
    #[arg(long, value_name = "FILTER")]
    voice: Option<Filter>,
    /// Say this WAV file once, in place of the microphone
    #[arg(long, value_name = "FILE")]
    say: Option<PathBuf>,
    /// Write what you hear to this WAV file, on leaving
    #[arg(long, value_name = "FILE")]
    hear: Option<PathBuf>,
    /// Your loudspeakers
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    /// Open no microphone and no loudspeakers
    #[arg(long)]
    mute: bool,
    /// The server's secret
    #[arg(long, env = "AFTERACTION_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Connect only to the server with this fingerprint; by default, to the one that this address had first
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,
    /// Record this client
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Let a bot play, without a window
    #[arg(long)]
    bot: bool,
    /// With --bot, stop after so many ticks
    #[arg(long, requires = "bot")]
    ticks: Option<u64>,
    /// Random by default
    #[arg(long)]
    seed: Option<u64>,
}

/// A client in real time, with its voice.
pub struct Visit {
    client: Client,
    pub headset: Headset,
}

impl Visit {
    /// Returns how many ticks have run. It fails once it is clear that this client will not get into the world.
    pub fn advance(&mut self, bus: &mut Bus, elapsed: Duration) -> Result<u32> {
        self.headset.advance(bus, elapsed)?;
        let ticks = self.client.advance(bus, elapsed)?;
        match (&bus.get::<Me>().turned_away, self.client.ending().filter(|_| self.client.peer().is_none())) {
            (Some(reason), _) => Err(NetError::Refused(reason.clone()).into()),
            (_, Some(reason)) => Err(NetError::Disconnected(reason.to_owned()).into()),
            _ => Ok(ticks),
        }
    }
}

fn password(is_new: bool) -> Result<String> {
    if let Some(password) = std::env::var_os(PASSWORD) {
        return password.into_string().ok().with_context(|| format!("{PASSWORD} is not UTF-8"));
    }
    let ask = |prompt| {
        rpassword::prompt_password(prompt)
            .with_context(|| format!("there is no terminal to ask for the password on; put it in {PASSWORD}"))
    };
    let password = ask("password: ")?;
    ensure!(!is_new || ask("once more: ")? == password, "the two passwords differ; try again");
    Ok(password)
}

impl Join {
    /// With the name of the avatar.
    fn endpoint(&self) -> Result<(Endpoint, String)> {
        let endpoint = Endpoint::new(&protocol()).token(self.token.as_deref().unwrap_or_default());
        let Some(account) = &self.account else {
            ensure!(
                !self.name.starts_with(ACCOUNT_MARK),
                "{:?} is the name of an account; give it to --account",
                self.name
            );
            return Ok((endpoint, self.name.clone()));
        };
        let account = account.trim_start_matches(ACCOUNT_MARK);
        let log_on = if self.register { Endpoint::register } else { Endpoint::log_on };
        Ok((log_on(endpoint, account, &password(self.register)?), format!("{ACCOUNT_MARK}{account}")))
    }

    fn headset(&self, seed: u64) -> Result<Headset> {
        let mut headset = Headset::default();
        self.voice.into_iter().for_each(|filter| headset.choose(filter));
        let pause = Duration::from_secs(BOTS_PAUSE_SECONDS.into());
        headset.talker = match &self.say {
            Some(file) => Some(Talker::once(Clip::load(Some(file))?)),
            None if self.bot => Some(Talker::again_and_again(Clip::load(None)?, pause, seed)),
            None => None,
        };
        Ok(headset)
    }
}

fn let_a_bot_play(mut session: Session, mut visit: Visit, ticks: Option<u64>) -> Result<()> {
    in_real_time(|elapsed| {
        let (bus, has_ended) = (session.bus_mut(), visit.client.ending().is_some());
        // After the connection, one more tick takes the news of its end into the recording.
        let has_run = visit.advance(bus, elapsed)? > 0;
        Ok(!(has_ended && has_run) && ticks.is_none_or(|ticks| bus.tick() < ticks))
    })?;
    let is_leaving = session.bus().get::<Me>().is_leaving;
    session.finish()?;
    visit.headset.finish()?;
    match visit.client.ending() {
        Some(reason) if !is_leaving => Err(NetError::Disconnected(reason.to_owned()).into()),
        _ if visit.client.peer().is_none() => bail!("the server has not answered; check that it is running"),
        _ => Ok(()),
    }
}

pub fn run(options: Join) -> Result<()> {
    let Join { force, layout, bot, .. } = options;
    if let Some(file) = options.record.as_ref().filter(|file| file.exists() && !force) {
        bail!("{file:?} exists; choose another name, or add --force to replace it");
    }
    let said = options.say.as_ref().and_then(|file| file.canonicalize().ok());
    let is_said = |file: &PathBuf| said.is_some() && file.canonicalize().ok() == said;
    ensure!(
        !options.hear.iter().chain(&options.record).any(is_said),
        "that would replace the file to say; choose another name"
    );
    let heard = options
        .hear
        .as_ref()
        .map(|file| WavFile::create(file, layout, Depth::default(), force))
        .transpose()?;
    let seed = options.seed.unwrap_or_else(random_seed);
    let mut headset = options.headset(seed)?;
    let (endpoint, name) = options.endpoint()?;
    let setup = Setup { role: if bot { Role::Bot(name) } else { Role::Player(name) }, ..Setup::default() };
    let mut session = Session::from(game().start_with(&setup, seed)?);
    let mut client =
        endpoint.join(Tcp::connect_with(&options.address, options.fingerprint)?, session.bus_mut())?;
    options.record.map(|file| session.record(Recorder::to_file(file).overwrite(force))).transpose()?;
    heard.into_iter().for_each(|file| headset.hear_into(file, &mut client, layout));
    if bot {
        return let_a_bot_play(session, Visit { client, headset }, options.ticks);
    }
    #[cfg(feature = "sound")]
    if !options.mute {
        headset.open_devices(&mut client, layout)?;
    }
    #[cfg(feature = "window")]
    return crate::window::show(session, Some(Visit { client, headset }));
    #[cfg(not(feature = "window"))]
    bail!("this build has no window; add --bot")
}
