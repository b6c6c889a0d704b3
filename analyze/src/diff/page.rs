//! A comparison as one page. It has no script, and the template engine escapes all text.

use std::collections::BTreeSet;

use afteraction_compare::{DiffReport, Difference, DifferenceKind, headline, largest_text, whole_range};
use afteraction_core::text::{clock, join};
use afteraction_core::value::{ValueTools, side_text};
use afteraction_store::{Blocks, Recording};
use minijinja::value::Serde;
use serde_json::{Value as Json, json};

use super::plots::Plot;

const LISTED: usize = 200;
/// With more points than this, a line alone is clearer.
const DOTTED_UP_TO: usize = 80;

/// Coordinates are percentages, so that a drawing can stretch while its labels stay text.
fn percent(share: f64) -> f64 {
    (share * 1e4).round() / 100.0
}

fn difference(title: &str, difference: &Difference) -> Json {
    let fields = difference.fields.iter().map(|field| match (&field.a, &field.b) {
        (None, None) => json!([field.field, "not stored", "not stored"]),
        (a, b) => json!([field.field, side_text(a.as_ref()), side_text(b.as_ref())]),
    });
    let causes =
        difference.causes.iter().take(LISTED).map(|cause| {
            json!([cause.tick, cause.type_name, cause.actor, cause.sender, cause.value.brief()])
        });
    json!({
        "title": title,
        "tick": difference.tick,
        "time": clock(difference.time),
        "tags": difference.tags.iter().map(|tag| &tag.name).collect::<Vec<_>>(),
        "headline": headline(difference),
        "candidates": difference.candidates.join(", "),
        "fields": fields.collect::<Vec<_>>(),
        "causes": causes.collect::<Vec<_>>(),
    })
}

fn plot(plot: &Plot<'_>, x_of: impl Fn(u64) -> f64) -> Json {
    let points = [0, 1].map(|side| plot.points(side));
    let values = || points.iter().flatten().map(|point| point.1);
    let (low, high) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    // Halving first keeps the span of two huge numbers finite.
    let y_of = |value: f64| {
        if high > low {
            95.0 - 0.9 * percent((value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0))
        } else {
            50.0
        }
    };
    let label = |value: f64| format!("{:?}", value as f32).trim_end_matches(".0").to_owned();
    let series = points.iter().zip(["a", "b"]).map(|(points, class)| {
        let line: Vec<String> =
            points.iter().map(|&(tick, value)| format!("{},{:.2}", x_of(tick), y_of(value))).collect();
        let dots = points
            .iter()
            .filter(|_| points.len() <= DOTTED_UP_TO)
            .map(|&(tick, value)| json!([x_of(tick), y_of(value), tick, label(value)]));
        json!({ "class": class, "line": line.join(" "), "dots": dots.collect::<Vec<_>>() })
    });
    json!({
        "path": join(&plot.tally.type_name, &plot.tally.field),
        "actor": plot.tally.first_actor,
        "is_state": plot.tally.kind == DifferenceKind::State,
        "first": x_of(plot.tally.first_tick),
        "low": label(low),
        "high": label(high),
        "series": series.collect::<Vec<_>>(),
    })
}

/// How much differs, and for how long, in a sentence.
fn spread(report: &DiffReport) -> String {
    let types: BTreeSet<_> = report.summary.iter().map(|tally| &tally.type_name).collect();
    let ticks = whole_range(report);
    let bins = report.timeline.len() as u128;
    let last_bin = report.timeline.iter().rposition(|&count| count > 0);
    let reach = match last_bin.map(|bin| bin as u128 + 1).filter(|&reached| reached < bins) {
        Some(reached) => {
            let length = (u128::from(ticks.end - ticks.start) * reached).div_ceil(bins);
            format!("None was found after tick {} of {}.", ticks.start + length as u64, ticks.end)
        }
        None => "They go on until near the end.".to_owned(),
    };
    let what = if types.len() == 1 { "message type or part" } else { "message types and parts" };
    format!("There are differences in {} {what}. {reach}", types.len())
}

pub(super) fn render(recordings: &[Recording; 2], report: &DiffReport, plots: &[Plot<'_>]) -> String {
    let ticks = whole_range(report);
    let length = (ticks.end - ticks.start).max(1);
    let x_of = |tick: u64| percent(tick.saturating_sub(ticks.start).min(length) as f64 / length as f64);
    let (bins, most) = (report.timeline.len() as f64, report.timeline.iter().copied().max().unwrap_or(0));
    let bars = report.timeline.iter().enumerate().filter(|(_, count)| **count > 0).map(|(bin, &count)| {
        let tick = ticks.start + (bin as f64 / bins * length as f64).ceil() as u64;
        json!([percent(bin as f64 / bins), percent(count as f64 / most as f64).max(3.0), tick, count])
    });
    let summary = report.summary.iter().take(LISTED).map(|tally| {
        json!([
            join(&tally.type_name, &tally.field),
            tally.kind.label(),
            tally.count,
            tally.first_tick,
            largest_text(tally)
        ])
    });
    let firsts = [("First difference", &report.first), ("First differing message", &report.first_message)];
    let files = recordings.each_ref().map(|recording| {
        let name = recording.path().file_name().unwrap_or_default().to_string_lossy();
        json!([
            name,
            format!(
                "{} {}, ticks {} to {}",
                recording.game(),
                recording.version(),
                recording.start(),
                recording.end()
            )
        ])
    });
    let mut page = json!({
        "files": files,
        "outcome": report.outcome().label(),
        "notes": report.notes,
        "spread": spread(report),
        "incomplete": report.incomplete.iter().take(LISTED).map(|it| json!([it.reason, it.remedy, it.commands])).collect::<Vec<_>>(),
        "pairs": report.actor_pairs.iter().take(LISTED).collect::<Vec<_>>(),
        "counts": [[report.changed, "changed"], [report.added, "added"], [report.removed, "removed"], [report.reordered, "reordered"]],
        "warnings": report.warnings,
        "context": report.context.iter().take(LISTED).map(|change| [&change.what, &change.a, &change.b]).collect::<Vec<_>>(),
        "type_changes": report.type_changes.iter().take(LISTED).map(ToString::to_string).collect::<Vec<_>>(),
        "firsts": firsts.iter().filter_map(|(title, first)| Some(difference(title, first.as_ref()?))).collect::<Vec<_>>(),
        "axis": (0..=4).map(|quarter| ticks.start + (u128::from(length) * quarter / 4) as u64).collect::<Vec<_>>(),
        "bars": bars.collect::<Vec<_>>(),
        "bar_width": 100.0 / bins,
        "most": most,
        "tags": recordings[1].tags().iter().take(LISTED).map(|tag| {
            let tick = tag.tick.saturating_sub_signed(report.shift);
            json!([x_of(tick), tag.name, tick])
        }).collect::<Vec<_>>(),
        "summary": summary.collect::<Vec<_>>(),
        "unlisted": report.summary.len().saturating_sub(LISTED),
        "plots": plots.iter().map(|each| plot(each, x_of)).collect::<Vec<_>>(),
    });
    crate::hide_paths(&mut page);
    let rendered =
        minijinja::Environment::new().render_named_str("diff.html", include_str!("page.html"), Serde(page));
    rendered.expect("the template is fixed, and tested")
}
