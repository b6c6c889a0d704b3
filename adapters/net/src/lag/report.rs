//! What lining up two recordings found, and its text.

use std::fmt;

use afteraction_core::text::printable;
use serde::Serialize;

const LISTED: usize = 8;

/// How a client's recording lines up with the server's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LagReport {
    /// The client's peer id.
    pub client: u32,
    /// The client's ticks that were looked at. A review ends them.
    pub ticks: std::ops::Range<u64>,
    /// The client's simulation time less the server's, where the two could first be lined up.
    pub clock_offset_ms: Option<f64>,
    /// For each type that was sent.
    pub delays: Vec<Delays>,
    /// The first messages that never arrived, in each direction.
    pub lost: Vec<LostMessage>,
    /// For each actor that the client saw, the furthest off first. It is empty without the game.
    pub views: Vec<ViewDeviation>,
}

/// How long messages of one type took, from the tick that sent them to the tick that handled them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Delays {
    /// The type's name.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its direction.
    pub is_to_server: bool,
    /// How many arrived.
    pub arrived: u64,
    /// How many of those have no delay, because a clock jumped at about that time.
    pub untimed: u64,
    /// How many never did: they were refused, held up, or on their way when the connection ended.
    pub lost: u64,
    /// The median, if any arrived.
    pub median_ms: Option<f64>,
    /// The 95th percentile.
    pub p95_ms: Option<f64>,
    /// The longest.
    pub max_ms: Option<f64>,
}

/// Messages of one type and tick that never arrived.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LostMessage {
    /// The type's name.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Their direction.
    pub is_to_server: bool,
    /// The sender's tick.
    pub tick: u64,
    /// How many.
    pub count: u64,
}

/// How far the client had an actor from where the server had it at the same moment.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ViewDeviation {
    /// The actor's name.
    pub actor: String,
    /// In how many of the client's ticks both had it.
    pub ticks: u64,
    /// The mean distance.
    pub mean: f64,
    /// The largest.
    pub max: f64,
    /// The client's tick then.
    pub worst_tick: u64,
}

fn way(is_to_server: bool) -> &'static str {
    if is_to_server { "to server" } else { "to client" }
}

impl fmt::Display for LagReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "peer {}, from its tick {} to {}", self.client, self.ticks.start, self.ticks.end)?;
        writeln!(f, "{:34} arrived   lost  median ms  p95 ms  max ms", "messages")?;
        for Delays { type_name, is_to_server, arrived, lost, median_ms, p95_ms, max_ms, .. } in &self.delays {
            let [median, p95, max] = [median_ms, p95_ms, max_ms]
                .map(|time| time.map_or("-".to_owned(), |time| format!("{time:.0}")));
            let (way, name) = (way(*is_to_server), printable(type_name));
            writeln!(f, "  {way} {name:22} {arrived:7} {lost:6} {median:>10} {p95:>7} {max:>7}")?;
        }
        if let untimed @ 1.. = self.delays.iter().map(|delays| delays.untimed).sum::<u64>() {
            writeln!(f, "a side stalled and lost time; messages near that are not timed: {untimed}")?;
        }
        for LostMessage { type_name, is_to_server, tick, count } in self.lost.iter().take(LISTED) {
            writeln!(
                f,
                "never arrived: {count} {} {}, sent in tick {tick}",
                printable(type_name),
                way(*is_to_server)
            )?;
        }
        if !self.views.is_empty() {
            writeln!(f, "{:34}   ticks   mean        max  its tick", "the client's view was off")?;
        }
        for ViewDeviation { actor, ticks, mean, max, worst_tick } in self.views.iter().take(LISTED) {
            writeln!(f, "  {:32} {ticks:7} {mean:6.2} {max:10.2} {worst_tick:9}", printable(actor))?;
        }
        match self.views.len().saturating_sub(LISTED) {
            0 => Ok(()),
            more => writeln!(f, "  and {more} more, all nearer"),
        }
    }
}
