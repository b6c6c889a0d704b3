//! The viewer's server on long recordings, asked what its page asks.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use afteraction::{Recording, Rng};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::measure::{Figures, figures, milliseconds, peak_memory_kb, percentile};
use crate::workload::TICKS;
use crate::{game, hour, swarm};

const SCRUBS: usize = 300;
/// The page's defaults.
const PAGE_ROWS: usize = 60;
const TRAIL_TICKS: u64 = 300;
const TIMELINE_PIXELS: u64 = 1200;

struct Server {
    process: Child,
    origin: String,
    token: String,
    client: ureq::Agent,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Server {
    fn start(path: &Path, with_game: bool) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg(if with_game { "view-in-game" } else { "view" })
            .arg(path)
            .arg("--no-open")
            .stdout(Stdio::piped());
        let client =
            ureq::Agent::config_builder().proxy(None).max_idle_connections_per_host(6).build().into();
        let mut server =
            Self { process: command.spawn()?, origin: String::new(), token: String::new(), client };
        let mut url = String::new();
        BufReader::new(server.process.stdout.as_mut().context("no pipe")?).read_line(&mut url)?;
        let (origin, token) = url.trim().split_once("/#token=").context("the viewer printed no address")?;
        (server.origin, server.token) = (origin.to_owned(), token.to_owned());
        Ok(server)
    }

    fn get(&self, route: &str, question: &Value) -> Result<Value> {
        let request =
            self.client.get(format!("{}/api/{route}", self.origin)).query("q", question.to_string());
        Ok(serde_json::from_slice(
            &request.header("x-afteraction-token", &self.token).call()?.body_mut().read_to_vec()?,
        )?)
    }

    /// The list on both sides of the cursor, the state and the whole map, at once as a browser asks for them.
    fn scrub(&self, tick: u64, position: &Value) -> Result<()> {
        let list =
            |backwards| json!({ "side": 0, "from": [tick, 0], "backwards": backwards, "limit": PAGE_ROWS });
        let questions = [
            ("messages", list(true), "rows"),
            ("messages", list(false), "rows"),
            ("state", json!({ "side": 0, "tick": tick, "simulate": true }), "nodes"),
            ("map", json!({ "side": 0, "tick": tick, "trail": TRAIL_TICKS, "field": position }), "trails"),
        ];
        let ask = |(route, question, key): (&str, Value, &str)| loop {
            let answer = self.get(route, &question)?;
            ensure!(answer[key].as_array().is_some_and(|items| !items.is_empty()), "no {key} at tick {tick}");
            if answer["is_partial"] != true {
                return Ok(());
            }
        };
        std::thread::scope(|scope| {
            let threads = questions.map(|question| scope.spawn(move || ask(question)));
            threads.into_iter().try_for_each(|thread| thread.join().ok().context("a request panicked")?)
        })
    }

    fn plot(&self, field: &Value, bins: &Value) -> Result<()> {
        let mut from = json!(0);
        while !from.is_null() {
            let question = json!({ "side": 0, "field": field, "actor": "", "bins": bins, "from": from });
            from = self.get("series", &question)?["next"].take();
        }
        Ok(())
    }
}

fn measure(path: &Path, with_game: bool, position: Value, plotted: Value) -> Result<Figures> {
    let (end, mut rng) = (Recording::open(path)?.end(), Rng::new(0, "scrubs"));
    let step = (end / TIMELINE_PIXELS).next_power_of_two();
    let bins = json!({ "start": 0, "step": step, "count": end / step + 2 });
    let started = Instant::now();
    let server = Server::start(path, with_game)?;
    let progress = || anyhow::Ok(server.get("status", &json!({}))?["sides"][0]["progress"].as_f64());
    let mut scrub = || milliseconds(|| server.scrub(1 + rng.below(end - 1), &position));
    progress()?;
    server.get("timeline", &json!({ "bins": bins, "types": [plotted["name"]] }))?;
    scrub()?;
    let first_view = started.elapsed();
    while progress()? != Some(1.0) {
        std::thread::sleep(Duration::from_millis(20));
    }
    let overview = started.elapsed();
    let scrubs = (0..SCRUBS).map(|_| scrub()).collect::<Result<_>>()?;
    let plot = milliseconds(|| server.plot(&plotted, &bins))?;
    Ok(figures([
        ("first_view_ms", first_view.as_secs_f64() * 1e3),
        ("overview_ms", overview.as_secs_f64() * 1e3),
        ("scrub_p95_ms", percentile(scrubs, 95)),
        ("whole_plot_ms", plot),
        ("peak_memory_mb", peak_memory_kb(server.process.id())? / 1e3),
    ]))
}

pub fn run(folder: &Path) -> Result<Vec<(String, Figures)>> {
    let [tank, crowd] = ["hour.aarec", "swarm.aarec"].map(|name| folder.join(name));
    hour::record(&tank, hour::HOUR_TICKS)?;
    game::record_streamed(swarm::ACTORS, swarm::ticks(false).take(10 * TICKS), &crowd)?;
    let message = |name, path| json!({ "origin": "message", "name": name, "path": path });
    let state = |path| json!({ "origin": "state", "name": "", "path": path });
    Ok(vec![
        (
            "viewer_hour".to_owned(),
            measure(&tank, false, message("moved", "pos"), message("moved", "heading"))?,
        ),
        ("viewer_hour_in_game".to_owned(), measure(&tank, true, state("pos"), state("tank.player.health"))?),
        (
            "viewer_swarm".to_owned(),
            measure(&crowd, false, message("Transform", "pos"), message("Transform", "pos.0"))?,
        ),
    ])
}
