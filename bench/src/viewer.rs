//! The viewer's server on long recordings, asked what its page asks.

use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use afteraction::{Recorder, Recording, Rng};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::measure::{Figures, figures, milliseconds, peak_memory_kb, percentile};
use crate::workload::TICKS;
use crate::{game, hour, sparks, swarm};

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
    /// `view` is this program's arguments up to the file.
    fn start(view: &[&str], path: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(view).arg(path).arg("--no-open").stdout(Stdio::piped());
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

    /// The list on both sides of the cursor, the state, the whole map and a game's shapes, at once as a browser asks for them.
    fn scrub(&self, tick: u64, position: &Value, with_game: bool) -> Result<()> {
        let list =
            |backwards| json!({ "side": 0, "from": [tick, 0], "backwards": backwards, "limit": PAGE_ROWS });
        let mut questions = vec![
            ("messages", list(true), "rows"),
            ("messages", list(false), "rows"),
            ("state", json!({ "side": 0, "tick": tick, "simulate": true }), "nodes"),
            ("map", json!({ "side": 0, "tick": tick, "trail": TRAIL_TICKS, "field": position }), "trails"),
        ];
        questions.extend(with_game.then(|| ("shapes", json!({ "side": 0, "tick": tick }), "shapes")));
        let ask = |(route, question, key): (&str, Value, &str)| loop {
            let answer = self.get(route, &question)?;
            if answer["is_partial"] != true {
                ensure!(
                    answer[key].as_array().is_some_and(|items| !items.is_empty()),
                    "no {key} at tick {tick}"
                );
                return Ok(());
            }
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> =
                questions.into_iter().map(|question| scope.spawn(move || ask(question))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().ok().context("a request panicked")?)
        })
    }

    fn plot(&self, field: &Value, bins: &Value, is_rough: bool) -> Result<()> {
        let mut from = json!(0);
        while !from.is_null() {
            let question = json!({ "side": 0, "field": field, "actor": "", "bins": bins, "from": from, "is_rough": is_rough });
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
    let server = Server::start(&[if with_game { "view-in-game" } else { "view" }], path)?;
    let progress = || anyhow::Ok(server.get("status", &json!({}))?["sides"][0]["progress"].as_f64());
    let mut scrub = || milliseconds(|| server.scrub(1 + rng.below(end - 1), &position, with_game));
    progress()?;
    server.get("timeline", &json!({ "bins": bins, "types": [plotted["name"]] }))?;
    scrub()?;
    let first_view = started.elapsed();
    while progress()? != Some(1.0) {
        std::thread::sleep(Duration::from_millis(20));
    }
    let overview = started.elapsed();
    let scrubs = (0..SCRUBS).map(|_| scrub()).collect::<Result<_>>()?;
    let rough = with_game.then(|| milliseconds(|| server.plot(&plotted, &bins, true))).transpose()?;
    let plot = milliseconds(|| server.plot(&plotted, &bins, false))?;
    let mut measured = figures([
        ("first_view_ms", first_view.as_secs_f64() * 1e3),
        ("overview_ms", overview.as_secs_f64() * 1e3),
        ("scrub_p95_ms", percentile(scrubs, 95)),
        ("whole_plot_ms", plot),
        ("peak_memory_mb", peak_memory_kb(server.process.id())? / 1e3),
    ]);
    measured.extend(rough.map(|rough| ("rough_plot_ms".to_owned(), rough)));
    Ok(measured)
}

/// The server's share of showing 10,000 shapes, and what drawing costs a game that nobody looks at.
fn measure_shapes(folder: &Path) -> Result<Figures> {
    const CALLS: u32 = 100_000_000;
    let path = folder.join("sparks.aarec");
    let mut bus = sparks::game().start(0)?;
    let recorder = Recorder::to_file(&path).overwrite(true).attach(&mut bus)?;
    (0..TICKS).try_for_each(|_| bus.step())?;
    let unseen = milliseconds(|| {
        (0..CALLS).for_each(|_| black_box(&bus).draw("unseen", |pen| _ = pen.point([0.0, 0.0])));
        Ok(())
    })?;
    recorder.finish(&bus)?;
    let server = Server::start(&["sparks", "view"], &path)?;
    let ask = |tick: u64| {
        milliseconds(|| {
            let answer = server.get("shapes", &json!({ "side": 0, "tick": tick }))?;
            ensure!(
                answer["shapes"].as_array().map(Vec::len) == Some(sparks::SHAPES as usize),
                "shapes are missing"
            );
            Ok(())
        })
    };
    let mut rng = Rng::new(0, "scrubs");
    Ok(figures([
        ("unseen_draw_ns", unseen * 1e6 / f64::from(CALLS)),
        ("step_p95_ms", percentile((200..300).map(ask).collect::<Result<_>>()?, 95)),
        (
            "jump_p95_ms",
            percentile((0..100).map(|_| ask(rng.below(TICKS as u64))).collect::<Result<_>>()?, 95),
        ),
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
        ("viewer_shapes".to_owned(), measure_shapes(folder)?),
    ])
}
