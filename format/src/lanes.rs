//! Which values of a column follow on from each other: those of one actor, at one place in a list.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use crate::error::{FormatError, Result};

/// The most values that a column may have and still be grouped.
const MAX_GROUPED: usize = 1 << 20;

/// A lane number for each value of a column.
pub(crate) struct Lanes {
    ids: Vec<u32>,
    lane_count: usize,
    grouping: OnceCell<Grouping>,
}

/// The values' positions, sorted by lane and else kept in order.
pub(crate) struct Grouping {
    pub order: Vec<u32>,
    /// Where each lane that has values ends in `order`.
    pub ends: Vec<u32>,
}

impl Lanes {
    /// There are none for a very long column.
    pub fn new(ids: Vec<u32>, lane_count: usize) -> Option<Rc<Self>> {
        (ids.len() <= MAX_GROUPED && lane_count <= MAX_GROUPED)
            .then(|| Rc::new(Self { ids, lane_count, grouping: OnceCell::new() }))
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Those of some of the values.
    pub fn part(&self, values: Range<usize>) -> Option<Rc<Self>> {
        Self::new(self.ids[values].to_vec(), self.lane_count)
    }

    /// The lanes of each shape of a node, given each value's tag.
    pub fn split(&self, tags: &[u16], counts: &[usize]) -> Vec<Option<Rc<Self>>> {
        let mut ids: Vec<Vec<u32>> = counts.iter().map(|&count| Vec::with_capacity(count)).collect();
        self.ids.iter().zip(tags).for_each(|(&id, &tag)| ids[usize::from(tag)].push(id));
        ids.into_iter().map(|ids| Self::new(ids, self.lane_count)).collect()
    }

    /// The lanes of the items of lists with these lengths: one for each lane and index.
    pub fn of_items(&self, lengths: &[u32], total: usize) -> Option<Rc<Self>> {
        if total > MAX_GROUPED || !self.is_dense() {
            return None;
        }
        let mut first_item = vec![0; self.lane_count];
        for (&id, &length) in self.ids.iter().zip(lengths) {
            first_item[id as usize] = length.max(first_item[id as usize]);
        }
        let lane_count = first_item.iter_mut().fold(0, |sum, longest| sum + std::mem::replace(longest, sum));
        let mut ids = Vec::with_capacity(total);
        for (&id, &length) in self.ids.iter().zip(lengths) {
            ids.extend(first_item[id as usize]..first_item[id as usize] + length);
        }
        Self::new(ids, lane_count as usize)
    }

    /// A few values spread over many lanes are not grouped, which keeps the work in step with the values.
    pub fn is_dense(&self) -> bool {
        self.lane_count <= 64 * self.ids.len()
    }

    pub fn grouping(&self) -> &Grouping {
        self.grouping.get_or_init(|| {
            let mut next = vec![0u32; self.lane_count];
            self.ids.iter().for_each(|&id| next[id as usize] += 1);
            next.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
            let mut order = vec![0; self.ids.len()];
            for (&id, position) in self.ids.iter().zip(0..) {
                order[next[id as usize] as usize] = position;
                next[id as usize] += 1;
            }
            next.dedup();
            next.retain(|&end| end != 0);
            Grouping { order, ends: next }
        })
    }
}

/// For a column that says that it is grouped.
pub(crate) fn grouping_of(lanes: Option<&Lanes>) -> Result<&Grouping> {
    lanes.map(Lanes::grouping).ok_or(FormatError::Malformed("a column is grouped, but has no lanes"))
}

impl Grouping {
    /// Sorts values by lane.
    pub fn gather<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.order.iter().map(|&position| values[position as usize]).collect()
    }

    /// Undoes [`gather`](Self::gather).
    pub fn scatter<T: Copy + Default>(&self, grouped: &[T]) -> Vec<T> {
        let mut values = vec![T::default(); grouped.len()];
        self.order.iter().zip(grouped).for_each(|(&position, &value)| values[position as usize] = value);
        values
    }

    pub fn lanes(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.ends.len()).map(|index| self.lane(index))
    }

    pub fn lane(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[index] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::Lanes;

    #[test]
    fn grouping_keeps_the_order_within_a_lane_and_skips_empty_lanes() {
        let lanes = Lanes::new(vec![3, 1, 3, 1, 3], 5).unwrap();
        assert_eq!(lanes.grouping().order, [1, 3, 0, 2, 4]);
        assert_eq!(lanes.grouping().ends, [2, 5]);
    }

    #[test]
    fn the_items_of_a_list_get_a_lane_for_each_actor_and_index() {
        let lists = Lanes::new(vec![0, 1, 0], 2).unwrap();
        assert_eq!(lists.of_items(&[2, 1, 1], 4).unwrap().ids, [0, 1, 2, 0]);
    }
}
