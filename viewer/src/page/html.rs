//! Folds the viewer's files and a page's data into one file.
//!
//! The data is packed into Base64, so no text of a recording's can end a tag.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::assets::{self, Asset};

const FIRST_LINE: &str = "<meta charset=\"utf-8\">";

/// A module in a `data:` address has no folder, so the modules find each other by name.
fn address_of(asset: &Asset) -> String {
    let text = asset.text.replace("from \"./", "from \"viewer/").replace("import(\"./", "import(\"viewer/");
    format!("data:{};base64,{}", asset.content_type(), BASE64_STANDARD.encode(text))
}

pub(super) fn page(data: &serde_json::Value) -> Result<String> {
    let mut page = assets::find("index.html").context("the viewer has no page")?.text.to_owned();
    let mut modules = BTreeMap::new();
    for asset in assets::VIEWER.iter().chain(assets::OFFLINE).filter(|asset| asset.name != "index.html") {
        let quoted = format!("\"{}\"", asset.name);
        if page.contains(&quoted) {
            page = page.replace(&quoted, &format!("\"{}\"", address_of(asset)));
        } else {
            let name = if asset.name == "offline.js" { "server.js" } else { asset.name };
            modules.insert(format!("viewer/{name}"), address_of(asset));
        }
    }
    let import_map = serde_json::json!({ "imports": modules }).to_string();
    let policy = format!(
        "default-src 'none'; script-src data: 'sha256-{}'; style-src data:; img-src data: blob:; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'",
        BASE64_STANDARD.encode(Sha256::digest(&import_map))
    );
    let mut packed = std::io::BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut packed, data)?;
    let packed = BASE64_STANDARD.encode(packed.into_inner()?.finish()?);
    let head = format!(
        "{FIRST_LINE}\n<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <script type=\"importmap\">{import_map}</script>\n\
         <script type=\"application/gzip\" id=\"packed\">{packed}</script>"
    );
    Ok(page.replacen(FIRST_LINE, &head, 1))
}
