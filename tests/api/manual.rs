//! The manual's links lead somewhere, and its code is code that compiles.

use std::path::{Path, PathBuf};

/// These have rustdoc compile the pages that they name.
const DOCTESTED_BY: [&str; 2] = ["src/lib.rs", "adapters/net/src/lib.rs"];
/// The code on other pages needs an engine, and is quoted from these.
const QUOTED: [&str; 3] =
    ["examples/bricks/src/main.rs", "examples/legion.rs", "examples/rocks/tests/porting/mod.rs"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "ARCHITECTURE.md"].map(|name| root().join(name));
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain(others).collect()
}

fn without_indentation(code: &str) -> String {
    code.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_block_of_rust_is_a_doctest_or_is_quoted_from_a_file_that_compiles() {
    let doctested = DOCTESTED_BY.map(read).concat();
    let quoted = without_indentation(&QUOTED.map(read).concat());
    for page in pages() {
        let name = page.file_name().unwrap().to_string_lossy();
        let is_doctested = doctested.contains(&format!("/{name}\")"));
        for block in read(&page).split("```").skip(1).step_by(2).filter(|block| block.starts_with("rust")) {
            let (language, code) = block.split_once('\n').unwrap();
            assert!(!language.contains("ignore"), "{name} ignores:\n{code}");
            assert!(is_doctested || quoted.contains(&without_indentation(code)), "{name} alone has:\n{code}");
        }
    }
}

fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
    };
    page.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name("").join(file) };
            assert!(target.exists(), "{page:?} links to {link}");
            assert!(
                anchor.is_empty() || anchors(&read(target)).iter().any(|it| it == anchor),
                "{page:?} links to {link}"
            );
        }
    }
}
