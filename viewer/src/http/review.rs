//! What the page of `review` can ask. It names cases, changes and pictures by number, and never a file.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use afteraction_cases::{Decision, Review, ReviewedCase};
use afteraction_core::text::describe;
use anyhow::{Context, Result};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::Reply;
use super::routes::question;
use crate::pacing::lock;

const NO_CASE: &str = "there is no such case; reload the page";

pub(super) struct Desk {
    pub review: Mutex<Review>,
    pub is_finished: AtomicBool,
}

#[derive(Deserialize)]
struct WantedPicture {
    case: usize,
    change: usize,
    picture: usize,
}

#[derive(Deserialize)]
struct Decided {
    case: usize,
    changes: Vec<usize>,
    decision: Option<Decision>,
}

fn describe_case((index, case): (usize, &ReviewedCase)) -> Value {
    let result = case.result();
    let changes = result.changes.iter().enumerate().map(|(index, change)| {
        json!({
            "name": change.name,
            "tick": change.tick,
            "lines": change.lines,
            "pictures": change.pictures.iter().map(|(label, _)| label).collect::<Vec<_>>(),
            "focus": change.focus,
            "decision": case.decision(index),
        })
    });
    json!({
        "index": index,
        "name": result.name,
        "description": result.description,
        "faults": result.faults,
        "notes": result.incomplete.iter().chain(&result.warnings).collect::<Vec<_>>(),
        "changes": changes.collect::<Vec<_>>(),
    })
}

fn failed_cases(review: &Review) -> Reply {
    let failed = review.cases().iter().enumerate().filter(|(_, case)| !case.result().passed);
    Reply::ok("application/json", Value::from_iter(failed.map(describe_case)).to_string())
}

fn picture(review: &Review, question: &str) -> Result<Reply> {
    let WantedPicture { case, change, picture } = serde_json::from_str(question)?;
    Ok(Reply::ok("image/png", review.cases().get(case).context(NO_CASE)?.picture(change, picture)?))
}

fn decide(review: &mut Review, body: &[u8]) -> Result<Reply> {
    let Decided { case, changes, decision } = serde_json::from_slice(body)?;
    let case = review.cases_mut().get_mut(case).context(NO_CASE)?;
    changes.into_iter().try_for_each(|change| case.decide(change, decision))?;
    Ok(failed_cases(review))
}

pub(super) fn answer(desk: &Desk, request: &Parts, body: &[u8]) -> Reply {
    let mut review = lock(&desk.review);
    let reply = match (&request.method, request.uri.path()) {
        (&Method::GET, "/api/cases") => Ok(failed_cases(&review)),
        (&Method::GET, "/api/picture") => picture(&review, &question(request)),
        (&Method::POST, "/api/decide") => decide(&mut review, body),
        (&Method::POST, "/api/finish") => {
            desk.is_finished.store(true, Ordering::Relaxed);
            Ok(failed_cases(&review))
        }
        _ => return Reply::error(StatusCode::NOT_FOUND, "the review has no such page; start from /"),
    };
    reply.unwrap_or_else(|error| Reply::error(StatusCode::BAD_REQUEST, &describe(&*error)))
}
