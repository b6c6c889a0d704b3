//! Keeps other web sites, and other users of the machine or network, from acting through the viewer.

use std::net::IpAddr;

use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use subtle::ConstantTimeEq;

const TOKEN_HEADER: &str = "x-afteraction-token";

pub(crate) struct Guard {
    is_loopback: bool,
    token: String,
}

impl Guard {
    pub fn new(host: IpAddr) -> std::io::Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random)
            .map_err(|cause| std::io::Error::other(format!("no token can be drawn: {cause}")))?;
        Ok(Self { is_loopback: host.is_loopback(), token: format!("{:032x}", u128::from_le_bytes(random)) })
    }

    pub fn token(&self) -> &str {
        &self.token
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

    fn is_token(&self, given: &str) -> bool {
        given.as_bytes().ct_eq(self.token.as_bytes()).into()
    }

    pub fn check(&self, request: &Parts) -> Result<(), &'static str> {
        let header = |name: &str| request.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header("host").filter(|host| self.is_own(host));
        let host = host.ok_or("the request names a foreign host; use the address that `view` printed")?;
        let is_api = request.uri.path().starts_with("/api/");
        if header("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
            || (is_api
                && header("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site)))
        {
            return Err("the request comes from another site; use the address that `view` printed");
        }
        let needs_token = !request.method.is_safe() || (is_api && !self.is_loopback);
        if needs_token && !header(TOKEN_HEADER).is_some_and(|given| self.is_token(given)) {
            return Err("this needs the running server's token; open the whole address that `view` printed");
        }
        Ok(())
    }
}
