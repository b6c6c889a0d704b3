//! `accounts`: looks after a server's accounts, while it runs too.

use std::path::PathBuf;

use afteraction_net::{Account, Sqlite};
use anyhow::{Result, ensure};

use super::DEFAULT_ACCOUNTS;
use crate::protocol::ACCOUNT_MARK;

/// List a server's accounts, and keep one from logging on
#[derive(clap::Parser)]
pub struct Options {
    #[command(subcommand)]
    action: Action,
    /// The server's file of accounts
    #[arg(long, global = true, value_name = "FILE", default_value = DEFAULT_ACCOUNTS)]
    accounts: PathBuf,
    /// Print JSON instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Name them all
    List,
    /// Refuse an account from its next log-on on
    Deactivate {
        name: String,
        /// What its owner is told
        #[arg(long)]
        reason: String,
    },
    /// Let it log on again
    Activate { name: String },
}

pub fn run(Options { action, accounts, json }: Options) -> Result<()> {
    ensure!(accounts.exists(), "there is no {accounts:?}; it is made when the first account is registered");
    let store = Sqlite::open(&accounts)?;
    let change = match action {
        Action::List => None,
        Action::Deactivate { name, reason } => Some((name, Some(reason))),
        Action::Activate { name } => Some((name, None)),
    };
    let changed = change.as_ref().map(|(name, _)| name.trim_start_matches(ACCOUNT_MARK));
    if let Some((name, (_, reason))) = changed.zip(change.as_ref()) {
        ensure!(
            store.set_inactive(name, reason.as_deref())?,
            "there is no account {name:?}; `accounts list` names them"
        );
    }
    let mut shown = store.list()?;
    shown.retain(|account| changed.is_none_or(|name| name.eq_ignore_ascii_case(&account.name)));
    if json {
        let list: Vec<_> =
            shown.iter().map(|it| serde_json::json!({ "name": it.name, "inactive": it.inactive })).collect();
        println!("{}", serde_json::json!({ "accounts": list }));
        return Ok(());
    }
    for Account { name, inactive, .. } in shown {
        println!(
            "{name}: {}",
            inactive.map_or("active".to_owned(), |reason| format!("inactive, for {reason:?}"))
        );
    }
    Ok(())
}
