//! Accepts connections, and hands each request to a thread that may block.

mod assets;
mod guard;
mod routes;

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use guard::Guard;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};

use super::Viewer;
use crate::output::Result;

const MAX_BODY_BYTES: usize = 1 << 16;
/// Each may hold a decoded block, so this bounds memory.
const MAX_WORKING_REQUESTS: usize = 8;
const HEADERS: [(&str, &str); 5] = [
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

struct Reply {
    status: StatusCode,
    content_type: &'static str,
    body: Bytes,
}

impl Reply {
    fn ok(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self { status: StatusCode::OK, content_type, body: body.into() }
    }

    fn error(status: StatusCode, problem: &str) -> Self {
        Self { status, ..Self::ok("application/json", serde_json::json!({ "error": problem }).to_string()) }
    }

    fn into_response(self) -> Response<Full<Bytes>> {
        let mut response = Response::new(Full::new(self.body));
        *response.status_mut() = self.status;
        for (name, value) in HEADERS.into_iter().chain([("content-type", self.content_type)]) {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}

pub(super) struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Guard,
}

impl Server {
    pub fn bind(host: IpAddr, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((host, port)).map_err(|cause| match cause.kind() {
            io::ErrorKind::AddrInUse => {
                anyhow!("port {port} is in use; choose another with --port, or --port 0 for any free one")
            }
            _ => anyhow!("cannot serve on port {port} of {host}: {cause}; check --host and --port"),
        })?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener, guard: Guard::new(host)? })
    }

    /// The token is in the fragment, which a browser sends to no server and puts in no referrer.
    pub fn url(&self) -> String {
        let ip =
            if self.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.address.ip() };
        format!("http://{}/#token={}", SocketAddr::new(ip, self.address.port()), self.guard.token())
    }

    /// Returns only if it cannot go on.
    pub fn serve(self, viewer: Viewer) -> anyhow::Error {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().max_blocking_threads(MAX_WORKING_REQUESTS).build();
        let served = runtime.and_then(|runtime| runtime.block_on(self.accept_forever(viewer)));
        let Err(error) = served.context("the viewer's server has stopped");
        error
    }

    async fn accept_forever(self, viewer: Viewer) -> io::Result<Infallible> {
        let (listener, shared) =
            (tokio::net::TcpListener::from_std(self.listener)?, Arc::new((self.guard, viewer)));
        loop {
            // Running out of file descriptors passes, as idle connections time out.
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let (_, shared) = (stream.set_nodelay(true), shared.clone());
            let service = hyper::service::service_fn(move |request| {
                let shared = shared.clone();
                async { Ok::<_, Infallible>(answer(shared, request).await.into_response()) }
            });
            tokio::spawn(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
    }
}

async fn answer(shared: Arc<(Guard, Viewer)>, request: Request<Incoming>) -> Reply {
    let (head, body) = request.into_parts();
    if let Err(problem) = shared.0.check(&head) {
        return Reply::error(StatusCode::FORBIDDEN, problem);
    }
    if let Some(asset) = assets::find(head.uri.path()).filter(|_| head.method.is_safe()) {
        return asset;
    }
    let Ok(body) = Limited::new(body, MAX_BODY_BYTES).collect().await else {
        return Reply::error(StatusCode::PAYLOAD_TOO_LARGE, "the request is over 64 KiB; shorten its text");
    };
    let work = tokio::task::spawn_blocking(move || routes::answer(&shared.1, &head, &body.to_bytes()));
    work.await.unwrap_or_else(|_| {
        Reply::error(StatusCode::INTERNAL_SERVER_ERROR, "the viewer has a bug; see its terminal")
    })
}
