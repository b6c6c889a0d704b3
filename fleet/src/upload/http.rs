//! The two requests of an upload.

use std::net::IpAddr;
use std::time::Duration;

use ureq::http::{Response, Uri};
use ureq::{Agent, Body};

use super::{Upload, UploadError};

const TIME_TO_CONNECT: Duration = Duration::from_secs(30);
const TIME_IN_ALL: Duration = Duration::from_secs(600);
const MAX_ADDRESS_BYTES: u64 = 16 << 10;

/// An error names no address, since a presigned one is a secret.
fn unreached(error: ureq::Error) -> UploadError {
    UploadError::Unreached(match error {
        ureq::Error::BadUri(_) => "its address is no URL".to_owned(),
        other => other.to_string(),
    })
}

fn agent_for(url: &str) -> Result<Agent, UploadError> {
    let uri: Uri = url.parse().map_err(|_| unreached(ureq::Error::BadUri(String::new())))?;
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback());
    if uri.scheme_str() != Some("https") && !is_local {
        return Err(UploadError::NotEncrypted);
    }
    // After a redirect, a success could be that of a hotel's login page.
    let config = Agent::config_builder().max_redirects(0).http_status_as_error(false);
    let config = config.timeout_connect(Some(TIME_TO_CONNECT)).timeout_global(Some(TIME_IN_ALL));
    Ok(if is_local { config.proxy(None) } else { config }.build().into())
}

fn accepted(answer: Result<Response<Body>, ureq::Error>) -> Result<Response<Body>, UploadError> {
    let response = answer.map_err(unreached)?;
    if response.status().is_success() {
        Ok(response)
    } else {
        Err(UploadError::Refused(response.status().as_u16()))
    }
}

pub(super) fn ask_for_address(
    url: &str,
    Upload { name, game, version, bytes }: &Upload,
) -> Result<String, UploadError> {
    let question = serde_json::json!({ "name": name, "game": game, "version": version, "bytes": bytes });
    let answer = agent_for(url)?.post(url).content_type("application/json").send(question.to_string());
    accepted(answer)?.body_mut().with_config().limit(MAX_ADDRESS_BYTES).read_to_string().map_err(unreached)
}

pub(super) fn put(url: &str, bytes: &[u8]) -> Result<(), UploadError> {
    accepted(agent_for(url)?.put(url).send(bytes)).map(drop)
}
