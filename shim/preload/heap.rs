//! An allocator whose addresses depend only on the run, and which can hand them out in a shuffled order.
//!
//! Each size, a power of two, has a region of its own. So an address tells its size, and is aligned to it. What is
//! larger, or was allocated before the run began, is the C library's.

use std::ffi::c_int;
use std::ptr::null_mut;

use crate::protocol::ADDRESSES;
use crate::settings;
use crate::sys::{self, Locked};

const SMALLEST: usize = 16;
const SIZES: usize = 14;
const REGION: usize = 1 << 32;
/// Free on every Linux, and within the 39 bits that some ARM kernels have.
const BASE: usize = 0x20_0000_0000;
/// How many blocks a shuffled allocation chooses from.
const CHOICES: usize = 64;

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut u8;
    fn __libc_calloc(count: usize, size: usize) -> *mut u8;
    fn __libc_realloc(block: *mut u8, size: usize) -> *mut u8;
    fn __libc_memalign(alignment: usize, size: usize) -> *mut u8;
    fn __libc_free(block: *mut u8);
}

struct Region {
    used: usize,
    /// A freed block begins with the address of the next.
    freed: usize,
    choices: [usize; CHOICES],
    draws: u64,
}

/// None until the run begins.
static REGIONS: Locked<Option<[Region; SIZES]>> = Locked::new(None);

pub fn start_over() {
    const READ_WRITE: usize = 3;
    const PRIVATE_ANONYMOUS_UNRESERVED: usize = 0x4022;
    let address = unsafe {
        sys::call(sys::MMAP, [BASE, SIZES * REGION, READ_WRITE, PRIVATE_ANONYMOUS_UNRESERVED, usize::MAX])
    };
    if address as usize == BASE {
        REGIONS.with(|regions| {
            *regions = Some([const { Region { used: 0, freed: 0, choices: [0; CHOICES], draws: 0 } }; SIZES])
        });
    }
}

impl Region {
    unsafe fn next(&mut self, index: usize) -> usize {
        if self.freed != 0 {
            let following = *(self.freed as *const usize);
            return std::mem::replace(&mut self.freed, following);
        }
        if self.used == REGION {
            return 0;
        }
        self.used += SMALLEST << index;
        BASE + index * REGION + self.used - (SMALLEST << index)
    }

    unsafe fn shuffled(&mut self, index: usize, variant: u64) -> usize {
        if self.draws == 0 {
            self.choices = std::array::from_fn(|_| self.next(index));
        }
        self.draws += 1;
        let next = self.next(index);
        std::mem::replace(&mut self.choices[sys::mix(variant, self.draws) as usize % CHOICES], next)
    }
}

unsafe fn allocate(size: usize) -> Option<*mut u8> {
    crate::threads::before_allocating();
    let index = (size.max(SMALLEST).checked_next_power_of_two()? / SMALLEST).ilog2() as usize;
    let address = REGIONS.with(|regions| {
        let region = regions.as_mut()?.get_mut(index)?;
        Some(match settings::variant_of(ADDRESSES) {
            Some(variant) => region.shuffled(index, variant),
            None => region.next(index),
        })
    })?;
    (address != 0).then_some(address as *mut u8)
}

fn region_of(block: *mut u8) -> Option<usize> {
    Some((block as usize).checked_sub(BASE)? / REGION).filter(|&index| index < SIZES)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut u8 {
    allocate(size).unwrap_or_else(|| __libc_malloc(size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    let Some(block) = count.checked_mul(size).and_then(|bytes| allocate(bytes)) else {
        return __libc_calloc(count, size);
    };
    block.write_bytes(0, count * size);
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(block: *mut *mut u8, alignment: usize, size: usize) -> c_int {
    const ENOMEM: c_int = 12;
    *block = allocate(size.max(alignment)).unwrap_or_else(|| __libc_memalign(alignment, size));
    if (*block).is_null() { ENOMEM } else { 0 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut u8, size: usize) -> *mut u8 {
    let Some(room) = region_of(block).map(|index| SMALLEST << index) else {
        return if block.is_null() { malloc(size) } else { __libc_realloc(block, size) };
    };
    if size <= room {
        return block;
    }
    let larger = malloc(size);
    if larger.is_null() {
        return null_mut();
    }
    larger.copy_from_nonoverlapping(block, room);
    free(block);
    larger
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut u8) {
    let Some(index) = region_of(block) else { return __libc_free(block) };
    REGIONS.with(|regions| {
        if let Some(regions) = regions {
            *block.cast() = std::mem::replace(&mut regions[index].freed, block as usize);
        }
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc_usable_size(block: *mut u8) -> usize {
    match region_of(block) {
        Some(index) => SMALLEST << index,
        None => {
            crate::threads::original::<unsafe extern "C" fn(*mut u8) -> usize>(c"malloc_usable_size")(block)
        }
    }
}
