//! Keeps other web sites, and other users of the machine or network, from acting through the viewer.

use std::net::{IpAddr, SocketAddr};
use std::sync::Mutex;

use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use subtle::ConstantTimeEq;

use super::renewal::{key_for, keyed_hash};
use crate::pacing::lock;

const TOKEN_HEADER: &str = "x-afteraction-token";
pub(crate) const TICKET_ROUTE: &str = "/api/token";
pub(crate) const RENEWAL_ROUTE: &str = "/api/renewal";
/// The first half of the token lets a page read. That half stays in its address, for a link that is copied.
const READ_KEY_LENGTH: usize = 32;

pub(crate) struct Guard {
    is_loopback: bool,
    /// New for each server, and no secret.
    pub id: String,
    /// Makes the token from the id.
    pub renewal_key: String,
    token: String,
    /// Can be exchanged for the token, once.
    ticket: Mutex<Option<String>>,
}

pub(super) fn secret() -> std::io::Result<String> {
    let mut random = [0; READ_KEY_LENGTH / 2];
    getrandom::fill(&mut random)
        .map_err(|cause| std::io::Error::other(format!("no token can be drawn: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(random)))
}

fn is_same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

fn header<'r>(request: &'r Parts, name: &str) -> Option<&'r str> {
    request.headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl Guard {
    pub fn new(address: SocketAddr) -> std::io::Result<Self> {
        let id = secret()?;
        let renewal_key = key_for(address)?;
        let token = keyed_hash(&renewal_key, &id);
        Ok(Self { is_loopback: address.ip().is_loopback(), id, renewal_key, token, ticket: Mutex::new(None) })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    /// A new ticket, in place of any other.
    pub fn issue_ticket(&self) -> std::io::Result<String> {
        Ok(lock(&self.ticket).insert(secret()?).clone())
    }

    /// The token, for the first request that has the ticket.
    pub fn redeem(&self, request: &Parts) -> Result<&str, &'static str> {
        let given = header(request, TOKEN_HEADER).unwrap_or_default();
        let redeemed = lock(&self.ticket).take_if(|ticket| is_same(given, ticket));
        redeemed.map(|_| self.token()).ok_or("this address has been used; open the one that was printed")
    }

    /// A site can point a name of its own at this machine, but not an address. Any port will do, since
    /// a tunnel changes it.
    fn is_own(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => ip.is_loopback() || !self.is_loopback,
            Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
        }
    }

    pub fn check(&self, request: &Parts) -> Result<(), &'static str> {
        let header = |name: &str| header(request, name);
        let host = header("host").filter(|host| self.is_own(host));
        let host = host.ok_or("the request names a foreign host; use the address that was printed")?;
        let is_api = request.uri.path().starts_with("/api/");
        if header("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
            || (is_api
                && header("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site)))
        {
            return Err("the request comes from another site; use the address that was printed");
        }
        let given = header(TOKEN_HEADER).unwrap_or_default();
        let may_read = is_same(given, &self.token[..READ_KEY_LENGTH]) || !is_api;
        let is_allowed = is_same(given, &self.token) || request.method.is_safe() && may_read;
        if !is_allowed && request.uri.path() != TICKET_ROUTE {
            return Err("this needs the running server's token; open the whole address that was printed");
        }
        Ok(())
    }
}
