//! What the page can ask. The question is JSON: the parameter `q` of a GET, or the body of a POST.
//!
//! Invariant: no question names a file. These routes are private to the page, and change with it.

use afteraction_core::text::describe;
use anyhow::Result;
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::reply::Reply;
use crate::Viewer;
use crate::answers::{
    differences, find, history, map, marks, messages, notes, pictures, series, shapes, state, status,
    timeline,
};

fn json<Q: DeserializeOwned, A: Serialize>(
    viewer: &Viewer,
    question: &[u8],
    answer: fn(&Viewer, Q) -> Result<A>,
) -> Result<Reply> {
    Ok(Reply::ok(
        "application/json",
        serde_json::to_vec(&answer(viewer, serde_json::from_slice(question)?)?)?,
    ))
}

fn png<Q: DeserializeOwned>(
    viewer: &Viewer,
    question: &[u8],
    answer: fn(&Viewer, Q) -> Result<Vec<u8>>,
) -> Result<Reply> {
    Ok(Reply::ok("image/png", answer(viewer, serde_json::from_slice(question)?)?))
}

/// The question of a GET.
pub(super) fn question(request: &Parts) -> String {
    let mut parameters = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
    parameters.find(|(name, _)| name == "q").map_or("{}".into(), |(_, query)| query).into_owned()
}

pub(crate) fn answer(viewer: &Viewer, request: &Parts, body: &[u8]) -> Reply {
    let query = question(request);
    let query = query.as_bytes();
    let reply = match (&request.method, request.uri.path()) {
        (&Method::GET, "/api/status") => json(viewer, query, status::describe),
        (&Method::GET, "/api/position") => json(viewer, query, status::find_position),
        (&Method::GET, "/api/timeline") => json(viewer, query, timeline::bins),
        (&Method::GET, "/api/messages") => json(viewer, query, messages::list),
        (&Method::GET, "/api/message") => json(viewer, query, messages::explain),
        (&Method::GET, "/api/state") => json(viewer, query, state::tree),
        (&Method::GET, "/api/notes") => json(viewer, query, notes::tree),
        (&Method::GET, "/api/series") => json(viewer, query, series::points),
        (&Method::GET, "/api/map") => json(viewer, query, map::trails),
        (&Method::GET, "/api/shapes") => json(viewer, query, shapes::at_tick),
        (&Method::GET, "/api/history") => json(viewer, query, history::of_value),
        (&Method::GET, "/api/find") => json(viewer, query, find::search),
        (&Method::GET, "/api/differences") => json(viewer, query, differences::at_tick),
        (&Method::GET, "/api/next-difference") => json(viewer, query, differences::next),
        (&Method::GET, "/api/frame") => png(viewer, query, pictures::rendered),
        (&Method::GET, "/api/screenshot") => png(viewer, query, pictures::stored),
        (&Method::POST, "/api/tag") => json(viewer, body, marks::tag),
        (&Method::POST, "/api/clip") => json(viewer, body, marks::clip),
        _ => return Reply::error(StatusCode::NOT_FOUND, "the viewer has no such page; start from /"),
    };
    reply.unwrap_or_else(|error| Reply::error(StatusCode::BAD_REQUEST, &describe(&*error)))
}
