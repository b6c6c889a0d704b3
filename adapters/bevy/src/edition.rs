//! The rules by which a run was logged. A replay follows those of its recording, or it would differ from it.

use afteraction::Ctx;
use afteraction::adapter::Timings;

const NAME: &str = "edition";

/// It is stored in tick 0. Recordings of edition 1 have none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edition(u32);

impl Edition {
    const FIRST: Self = Self(1);
    pub const LATEST: Self = Self(2);

    /// Asks, and stores the answer. Call it in tick 0.
    pub fn of_run(ctx: &mut Ctx<'_>) -> Self {
        let edition = match ctx.recorded_timing(NAME) {
            Some(number) => Self(number),
            None if ctx.is_replayed() => return Self::FIRST,
            None => Self::LATEST,
        };
        ctx.record_timing(NAME, &edition.0);
        edition
    }

    pub fn records_loads(self) -> bool {
        self > Self::FIRST
    }

    pub fn fixes_system_order(self) -> bool {
        self > Self::FIRST
    }

    pub fn sweeps(self) -> bool {
        self > Self::FIRST
    }

    pub fn leaves_out_children(self) -> bool {
        self > Self::FIRST
    }

    #[cfg(feature = "render")]
    pub fn keeps_query_order(self) -> bool {
        self > Self::FIRST
    }
}
