//! The flags of the commands that serve a page.

use std::net::{IpAddr, Ipv4Addr};

use afteraction_viewer::Server;
use serde_json::json;

use crate::output::{Output, Result};

#[derive(clap::Args)]
pub(crate) struct ServerFlags {
    /// The port to serve on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// The address to serve on. Nothing is encrypted
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl ServerFlags {
    /// Takes the port, prints the address and opens it, at a tick if one is given.
    pub fn start(&self, tick: Option<u64>, output: Output) -> Result<Server> {
        let server = Server::bind(self.host, self.port)?;
        let moment = tick.map(|tick| format!("&tick={tick}")).unwrap_or_default();
        let url = server.url() + &moment;
        output.print(&url, json!({ "url": url }))?;
        if !self.no_open
            && let Err(error) = server.single_use_url().and_then(|url| open::that_detached(url + &moment))
        {
            tracing::warn!("no browser could be started ({error}); open the address yourself");
        }
        Ok(server)
    }
}
