//! Delta debugging: removes ever smaller pieces of a list while what is left still fails.

use crate::error::Result;

/// Up to this length, every two items are also removed together, as a press and its release must be.
const MAX_FOR_PAIRS: usize = 48;

/// `fails` says whether a list still fails, and then how many of its items it got to. Later pieces go
/// first, so that successive lists begin alike.
pub(crate) fn shrink<T: Clone>(
    mut items: Vec<T>,
    mut fails: impl FnMut(&[T]) -> Result<Option<usize>>,
) -> Result<Vec<T>> {
    let mut remove = |items: &mut Vec<T>, is_removed: &dyn Fn(usize) -> bool| -> Result<bool> {
        let kept = items.iter().enumerate().filter(|(index, _)| !is_removed(*index));
        let kept: Vec<T> = kept.map(|(_, item)| item.clone()).collect();
        Ok(fails(&kept)?.inspect(|&used| *items = kept[..used].to_vec()).is_some())
    };
    let mut size = items.len();
    while size > 0 {
        let (mut end, before) = (items.len(), items.len());
        while end > 0 {
            let piece = end.saturating_sub(size)..end;
            remove(&mut items, &|index| piece.contains(&index))?;
            end = piece.start.min(items.len());
        }
        let length = items.len();
        let mut pairs = (0..length).rev().flat_map(|b| (0..b).map(move |a| [a, b]));
        while size == 1
            && length <= MAX_FOR_PAIRS
            && items.len() == before
            && let Some(pair) = pairs.next()
        {
            remove(&mut items, &|index| pair.contains(&index))?;
        }
        size = if size == 1 { usize::from(items.len() < before) } else { size.min(items.len()).div_ceil(2) };
    }
    Ok(items)
}
