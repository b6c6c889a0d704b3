//! What a copy made for others lacks. It is left out on both sides, and keeps the outcome from being "same".

use afteraction_core::text::below;
use afteraction_format::Header;

use crate::rules::CRASH;
use crate::{Rules, Shortfall, ShortfallKind, shortfall};

/// A withheld path as a rule spells it, if it names anything that is compared.
fn as_rule<'p>(path: &'p str, header: &Header) -> Option<&'p str> {
    let mut names = header.types.iter().chain(&header.parts);
    let is_typed = names.any(|name| below(path, name).or(below(name, path)).is_some());
    let is_logged = header.types.is_empty() && !path.starts_with("aa.");
    (is_typed || is_logged || path == CRASH).then_some(path).or(path.strip_prefix("external."))
}

/// The rules with each side's withheld paths ignored, and a shortfall for those that the user had not left out.
pub(crate) fn leave_out(rules: &Rules, headers: [&Header; 2], labels: [&str; 2]) -> (Rules, Vec<Shortfall>) {
    let mut widened = rules.clone();
    let mut shortfalls = Vec::new();
    for (header, label) in headers.into_iter().zip(labels) {
        for path in header.privacy.withheld.iter().filter_map(|path| as_rule(path, header)) {
            let is_state = header.parts.iter().any(|part| below(path, part).is_some());
            let is_left_out = widened.ignores(path) || is_state && rules.leaves_out_state;
            if !is_left_out {
                let reason = format!("{path}, since {label} is a copy made for others, which lacks it");
                let remedy = format!("compare the original, or leave it out with --ignore {path}");
                shortfalls.push(shortfall(ShortfallKind::Withheld, reason, remedy).named(path));
            }
            widened.withheld.push(path.to_owned());
        }
    }
    (widened, shortfalls)
}
