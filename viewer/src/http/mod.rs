//! Accepts connections, and hands each request to a thread that may block.

mod guard;
mod renewal;
mod reply;
mod review;
mod routes;

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use afteraction_capture::CaptureJob;
use afteraction_cases::Review;
use afteraction_replayer::Replay;
use guard::{Guard, RENEWAL_ROUTE, TICKET_ROUTE};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use reply::Reply;
use review::Desk;

use crate::frames::Frames;
use crate::pacing::lock;
use crate::{Viewer, ViewerError, assets};

const MAX_BODY_BYTES: usize = 1 << 16;
/// Each may hold a decoded block, so this bounds memory.
const MAX_WORKING_REQUESTS: usize = 8;
const PAUSE: Duration = Duration::from_millis(200);

/// A page, and the answers to what it asks.
trait Site: Send + Sync + 'static {
    /// The file that `/` stands for.
    const PAGE: &str;

    fn answer(&self, request: &Parts, body: &[u8]) -> Reply;

    fn is_finished(&self) -> bool {
        false
    }
}

impl Site for Viewer {
    const PAGE: &str = "/index.html";

    fn answer(&self, request: &Parts, body: &[u8]) -> Reply {
        routes::answer(self, request, body)
    }
}

impl Site for Desk {
    const PAGE: &str = "/review.html";

    fn answer(&self, request: &Parts, body: &[u8]) -> Reply {
        review::answer(self, request, body)
    }

    fn is_finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }
}

/// Listens for a browser.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Guard,
}

impl Server {
    /// Takes a port, or any free one for 0.
    pub fn bind(host: IpAddr, port: u16) -> Result<Self, ViewerError> {
        let bind = || {
            let listener = TcpListener::bind((host, port))?;
            listener.set_nonblocking(true)?;
            let address = listener.local_addr()?;
            Ok(Self { address, listener, guard: Guard::new(address)? })
        };
        bind().map_err(|cause: io::Error| match cause.kind() {
            io::ErrorKind::AddrInUse => ViewerError::PortInUse { port },
            _ => ViewerError::Bind { host, port, cause },
        })
    }

    /// The address to open.
    ///
    /// The token is in the fragment, which a browser sends to no server and puts in no referrer.
    pub fn url(&self) -> String {
        format!("{}#token={}", self.origin(), self.guard.token())
    }

    /// An address that works once, for a browser's command line, which every user of the machine can read.
    pub fn single_use_url(&self) -> io::Result<String> {
        Ok(format!("{}#ticket={}", self.origin(), self.guard.issue_ticket()?))
    }

    fn origin(&self) -> String {
        let ip =
            if self.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.address.ip() };
        format!("http://{}/", SocketAddr::new(ip, self.address.port()))
    }

    /// Serves on another thread, and returns the job by which the game's renderer draws the frames that the page wants.
    ///
    /// If the game cannot draw, the viewer goes on without frames. `exit` is called only if the server stops.
    /// Without a game that can replay the recording, this serves on the present thread, as [`serve`](Self::serve) does.
    pub fn serve_with_frames(
        self,
        mut viewer: Viewer,
        exit: impl FnOnce(ViewerError) -> ExitCode + 'static,
    ) -> Result<CaptureJob, ViewerError> {
        let Some(game) = &viewer.game else { return Err(self.serve(viewer)) };
        let player = match Replay::tuned(game, &viewer.sources[0].recording()).player() {
            Ok(player) => player,
            Err(error) => {
                tracing::warn!("showing only what the file holds, since {error}");
                viewer.frames = Frames::unavailable(error.to_string());
                return Err(self.serve(viewer));
            }
        };
        let requests = viewer.frames.connect();
        let serving = std::thread::spawn(move || self.serve(viewer));
        let crashed = |_| ViewerError::Stopped(io::Error::other("it has crashed"));
        Ok(requests.into_job(player, move || exit(serving.join().unwrap_or_else(crashed))))
    }

    /// Serves on the present thread, and returns only if it cannot go on.
    pub fn serve(self, viewer: Viewer) -> ViewerError {
        let stopped = self.run(Arc::new(viewer)).err();
        ViewerError::Stopped(stopped.unwrap_or_else(|| io::Error::other("it has ended")))
    }

    /// Serves the page on which a person accepts or rejects each change, until they have finished.
    pub fn serve_review(self, review: Review) -> Result<Review, ViewerError> {
        let desk = Arc::new(Desk { review: Mutex::new(review), is_finished: AtomicBool::new(false) });
        self.run(desk.clone()).map_err(ViewerError::Stopped)?;
        Ok(std::mem::take(&mut lock(&desk.review)))
    }

    fn run(self, site: Arc<impl Site>) -> io::Result<()> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(MAX_WORKING_REQUESTS).build()?.block_on(self.accept(site))
    }

    async fn accept(self, site: Arc<impl Site>) -> io::Result<()> {
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let shared = Arc::new((self.guard, site));
        while !shared.1.is_finished() {
            let Ok(accepted) = tokio::time::timeout(PAUSE, listener.accept()).await else { continue };
            // Running out of file descriptors passes, as idle connections time out.
            let Ok((stream, _)) = accepted else {
                tokio::time::sleep(PAUSE).await;
                continue;
            };
            let (_, shared) = (stream.set_nodelay(true), shared.clone());
            let service = hyper::service::service_fn(move |request| {
                let shared = shared.clone();
                let id = shared.0.id.clone();
                async move { Ok::<_, Infallible>(answer(shared, request).await.into_response(&id)) }
            });
            tokio::spawn(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
        // The last answer is still on its way.
        tokio::time::sleep(PAUSE).await;
        Ok(())
    }
}

async fn answer<S: Site>(shared: Arc<(Guard, Arc<S>)>, request: Request<Incoming>) -> Reply {
    let (head, body) = request.into_parts();
    if let Err(problem) = shared.0.check(&head) {
        return Reply::error(StatusCode::FORBIDDEN, problem);
    }
    if head.uri.path() == TICKET_ROUTE {
        return match shared.0.redeem(&head) {
            Ok(token) => Reply::ok("text/plain", token.as_bytes().to_vec()),
            Err(problem) => Reply::error(StatusCode::FORBIDDEN, problem),
        };
    }
    // A POST has passed the guard only with the whole token.
    if head.uri.path() == RENEWAL_ROUTE && head.method == Method::POST {
        return Reply::ok("text/plain", shared.0.renewal_key.clone());
    }
    let path = if head.uri.path() == "/" { S::PAGE } else { head.uri.path() };
    if let Some(asset) =
        assets::find(path.strip_prefix('/').unwrap_or(path)).filter(|_| head.method.is_safe())
    {
        return Reply::ok(asset.content_type(), asset.text);
    }
    let Ok(body) = Limited::new(body, MAX_BODY_BYTES).collect().await else {
        return Reply::error(StatusCode::PAYLOAD_TOO_LARGE, "the request is over 64 KiB; shorten its text");
    };
    let work = tokio::task::spawn_blocking(move || shared.1.answer(&head, &body.to_bytes()));
    work.await.unwrap_or_else(|_| {
        Reply::error(StatusCode::INTERNAL_SERVER_ERROR, "the viewer has a bug; see its terminal")
    })
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}
