//! Holds a rule's dotted pattern against a path. A `*` in a path stands for all items of a list or map.

use afteraction_core::steps::steps;

pub(crate) fn depth(path: &str) -> usize {
    steps(path).count()
}

/// Whether a pattern names all of a path: the path itself, or something above it.
pub(crate) fn covers(pattern: &str, path: &str) -> bool {
    let mut path = steps(path);
    steps(pattern).all(|wanted| path.next().is_some_and(|step| wanted == step || wanted == "*"))
}

/// A path with plain dots in its names, if any has one. That is how people first write it.
pub(crate) fn with_plain_dots(path: &str) -> Option<String> {
    path.contains("\\.").then(|| path.replace("\\.", "."))
}

/// Whether a pattern names any of a path: something above it, in it, or one of its items.
pub(crate) fn touches(pattern: &str, path: &str) -> bool {
    steps(pattern).zip(steps(path)).all(|(wanted, step)| wanted == step || wanted == "*" || step == "*")
}

#[cfg(test)]
mod tests {
    use super::{covers, touches};

    #[test]
    fn a_pattern_covers_what_is_below_it_and_nothing_beside_it() {
        assert!(covers("world.units", "world.units.3.hp") && covers("world.*.3", "world.units.3.hp"));
        assert!(!covers("world.unit", "world.units") && !covers("world.units.3", "world.units"));
    }

    #[test]
    fn a_pattern_for_one_item_touches_all_items_but_does_not_cover_them() {
        assert!(touches("world.units.3", "world.units.*.hp") && !covers("world.units.3", "world.units.*.hp"));
        assert!(!touches("world.units.3.pos", "world.units.*.hp"));
    }
}
