//! An answer, with the headers that keep a browser from misusing it.

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{HeaderName, HeaderValue};
use hyper::{Response, StatusCode};

/// Tells the page that the server is no longer the one that it knew.
const SERVER_HEADER: HeaderName = HeaderName::from_static("x-afteraction-server");

pub(super) const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(super) struct Reply {
    pub status: StatusCode,
    pub content_type: &'static str,
    pub body: Bytes,
}

impl Reply {
    pub fn ok(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self { status: StatusCode::OK, content_type, body: body.into() }
    }

    pub fn error(status: StatusCode, problem: &str) -> Self {
        Self { status, ..Self::ok("application/json", serde_json::json!({ "error": problem }).to_string()) }
    }

    pub fn into_response(self, server_id: &str) -> Response<Full<Bytes>> {
        let mut response = Response::new(Full::new(self.body));
        *response.status_mut() = self.status;
        for (name, value) in HEADERS.into_iter().chain([("content-type", self.content_type)]) {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response.headers_mut().extend(HeaderValue::from_str(server_id).map(|id| (SERVER_HEADER, id)));
        response
    }
}
