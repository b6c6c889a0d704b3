//! Tells apart the places that read the clock or draw randomness, by their backtraces.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use crate::protocol::{FRAMES, Site};
use crate::settings;
use crate::sys::{Locked, mix};

const MAX_SITES: usize = 4096;
const NO_SITE: Site = Site { id: 0, source: 0, frames: [0; FRAMES] };

/// In the order of their first calls. The last stays empty, to end the list.
static SEEN: Locked<[Site; MAX_SITES + 1]> = Locked::new([NO_SITE; MAX_SITES + 1]);
static HAS_ENDED: Locked<bool> = Locked::new(false);

thread_local! {
    static IS_UNWINDING: Cell<bool> = const { Cell::new(false) };
}

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: unsafe extern "C" fn(*mut c_void, *mut Walk) -> c_int,
        walk: *mut Walk,
    ) -> c_int;
    fn _Unwind_GetIP(context: *mut c_void) -> usize;
}

#[repr(C)]
struct Walk {
    site: Site,
    depth: usize,
}

unsafe extern "C" fn visit(context: *mut c_void, walk: *mut Walk) -> c_int {
    let Walk { site, depth } = &mut *walk;
    let address = _Unwind_GetIP(context);
    site.frames[*depth] = address;
    // Where in its page an address lies does not depend on where the program was loaded.
    site.id = mix(site.id, address as u64 & 0xfff) | 1;
    *depth += 1;
    c_int::from(*depth == FRAMES)
}

#[inline(never)]
fn caller(source: u64) -> Site {
    let mut walk = Walk { site: Site { source, ..NO_SITE }, depth: 0 };
    if !IS_UNWINDING.replace(true) {
        unsafe { _Unwind_Backtrace(visit, &raw mut walk) };
        IS_UNWINDING.set(false);
    }
    walk.site
}

fn note(site: Site) {
    if HAS_ENDED.with(|has_ended| *has_ended) {
        return;
    }
    SEEN.with(|seen| {
        let place = seen[..MAX_SITES].iter_mut().find(|known| known.id == site.id || known.id == 0);
        place.into_iter().for_each(|place| *place = site);
    });
}

/// The variant of a source, if it is varied for whoever is calling.
#[inline(never)]
pub fn variant_here(source: u64) -> Option<u64> {
    let variant = settings::variant_of(source);
    let is_choosy = variant.is_some() && settings::chosen_sites().next().is_some();
    if !is_choosy && !settings::notes_sites() {
        return variant;
    }
    let site = caller(source);
    if settings::notes_sites() {
        note(site);
    }
    variant.filter(|_| !is_choosy || settings::chosen_sites().any(|id| id == site.id))
}

/// The list, which no longer changes.
pub fn end() -> *const Site {
    HAS_ENDED.with(|has_ended| *has_ended = true);
    SEEN.with(|seen| seen.as_ptr())
}
