//! Settles a tick after which the hashes of a part differ, or else adds it to an inquiry.

use afteraction_core::registry::{BUS_PART, Omissions};
use afteraction_core::value::Hashing;

use super::fields;
use super::inquiry::Inquiry;
use super::part::SharedPart;
use super::search::Target;
use crate::findings::Findings;
use crate::terms::Terms;
use crate::types::TypePair;
use crate::{DifferenceKind, Result, Runs};

pub(super) fn compare(
    part: &mut SharedPart,
    inquiry: &mut Option<Inquiry>,
    runs: &mut Runs<'_>,
    terms: &Terms,
    findings: &mut Findings,
    tick: u64,
) -> Result<()> {
    let pair = terms.types.pair(&part.key);
    let order_free = part.order_free_hashes(runs, terms, tick)?;
    let sources = part.sources(runs, terms, tick + 1)?;
    // Whether equal values would have had equal hashes.
    let mut is_like_for_like =
        !pair.is_reshaped() && (pair.unordered.is_empty() || !order_free.contains(&None));
    let mut witness = None;
    match sources {
        [Some(_), Some(_)] => {
            if fields::compare(part, runs, terms, findings, tick + 1)? {
                return Ok(());
            }
            if !is_like_for_like || part.is_excused_by_terms(pair, terms) {
                part.excused = Some(part.hashes);
            } else {
                // What no field shows: the order of a map, the ids behind names, or the game's own hash.
                findings.count_one(DifferenceKind::Hash, tick, &part.key.name, "");
                part.report_hash(findings, tick);
            }
            return Ok(());
        }
        [None, None] => {}
        _ => {
            let side = usize::from(sources[1].is_some());
            let target = Target::new(1 - side, part.hashes[1 - side], order_free[1 - side]);
            if part.key.name != BUS_PART && target.can_be_reached(pair) {
                let is_schema_whole = runs[1 - side].window(terms.own_tick(1 - side, tick))?.is_some();
                let value = runs[side].part(part.indices[side], terms.own_tick(side, tick + 1))?;
                if let Some((columns, row)) = value.and_then(|part| part.value) {
                    if part.projector.reaches(pair, target, is_schema_whole, columns, row) {
                        part.excused = Some(part.hashes);
                        return Ok(());
                    }
                    let is_wanted = is_schema_whole && inquiry.is_none() && part.is_wanted(findings, tick);
                    witness = is_wanted.then(|| part.projector.witness(pair, target, columns, row)).flatten();
                }
                if let Some(witness) = &mut witness {
                    let changed = runs[side].changed_fields(part.indices[side]);
                    witness.changed =
                        changed.iter().map(|path| pair.halves[side].names.common(path)).collect();
                }
                is_like_for_like = true;
            }
        }
    }
    let is_certain = is_like_for_like && !part.is_excused_by_terms(pair, terms);
    if !is_certain && is_mirrored(runs, pair) {
        return Ok(());
    }
    if is_certain {
        findings.count_one(DifferenceKind::Hash, tick, &part.key.name, "");
        if inquiry.is_none() && !part.is_wanted(findings, tick) {
            return Ok(());
        }
    }
    let inquiry = match inquiry {
        Some(inquiry) => inquiry,
        none => none.insert(Inquiry::open(runs, terms, tick, witness)?),
    };
    inquiry.add(tick, is_certain, is_like_for_like, sources.map(|source| source.is_none()));
    Ok(())
}

/// Whether every change to a part is a message on both sides, and so has been compared as that.
fn is_mirrored(runs: &Runs<'_>, pair: &TypePair) -> bool {
    pair.hashing == Hashing::Mirrored && runs.iter().all(|run| run.header().omissions == Omissions::default())
}
