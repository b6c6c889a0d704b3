//! Where and how the two recordings differ.

use afteraction_compare::Difference;
use afteraction_core::value::side_text;
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Viewer;
use crate::pacing::lock;

#[derive(Deserialize)]
pub(crate) struct TickQuery {
    pub tick: u64,
    #[serde(default)]
    pub backwards: bool,
}

/// The nearest other tick in which messages differ, or in which the state begins to. A state that has
/// diverged mostly stays so, and stopping at each of its ticks would lead nowhere.
pub(crate) fn next(viewer: &Viewer, TickQuery { tick, backwards }: TickQuery) -> Result<Option<u64>> {
    let findings = lock(&viewer.comparison()?.findings);
    let (messages, state, following) = (&findings.messages, &findings.state, tick.saturating_add(1));
    Ok(if backwards {
        let message = messages.before(tick).last().map(|ticks| ticks.end.min(tick) - 1);
        message.max(state.before(tick).last().map(|ticks| ticks.start))
    } else {
        let message = messages.after(following).first().map(|ticks| ticks.start.max(following));
        message
            .into_iter()
            .chain(state.after(following).iter().map(|ticks| ticks.start).find(|&start| start > tick))
            .min()
    })
}

#[derive(Serialize)]
pub(crate) struct Shown {
    kind: &'static str,
    #[serde(rename = "type")]
    type_name: String,
    actor: Option<String>,
    /// Each field's path, its text in A and in B, and whether it is a number.
    fields: Vec<(String, String, String, bool)>,
    /// What the files leave open about it.
    remark: Option<String>,
}

pub(crate) fn at_tick(viewer: &Viewer, TickQuery { tick, .. }: TickQuery) -> Result<Vec<Shown>> {
    let survey = lock(&viewer.comparison()?.findings).survey.clone();
    let show = |Difference { kind, type_name, actor, fields, until, candidates, .. }| {
        let (named, fields): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|field| field.a.is_none() && field.b.is_none());
        let names: Vec<String> = named.into_iter().map(|field| field.field).chain(candidates).collect();
        let remarks = [
            (!names.is_empty()).then(|| format!("in {}", names.join(" or "))),
            until.map(|until| format!("here or later, up to tick {until}")),
        ];
        let remark = remarks.into_iter().flatten().reduce(|one, other| format!("{one}, {other}"));
        let fields = fields.into_iter().map(|field: afteraction_core::FieldDifference| {
            let is_number = [&field.a, &field.b].into_iter().flatten().any(|value| value.as_f64().is_some());
            (field.field, side_text(field.a.as_ref()), side_text(field.b.as_ref()), is_number)
        });
        Shown { kind: kind.label(), type_name, actor, fields: fields.collect(), remark }
    };
    Ok(survey.map_or(Ok(Vec::new()), |survey| survey.differences_at(tick))?.into_iter().map(show).collect())
}
