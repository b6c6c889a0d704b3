//! A disk that writes short, fails and fills up, and that shows what a kill or a power cut at any step would leave.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use afteraction::Rng;
use afteraction_store::disk::{Change, Disk};

use crate::support::{copy_folder, names_in};

const SECTOR: usize = 64;

/// What the game has been told so far, and so what it is owed.
#[derive(Clone, Debug, Default)]
pub struct Owed {
    /// How many ticks have returned.
    pub ticks: u64,
    /// That number when the disk first failed.
    pub ticks_at_fault: Option<u64>,
    /// The tags that the file's recorder has accepted.
    pub tags: usize,
    pub has_begun: bool,
    pub has_closed_file: bool,
    pub has_closed_ring: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Death {
    Kill,
    PowerCut,
    /// The run has ended by itself.
    None,
}

/// A folder as a death has left it.
#[derive(Debug)]
pub struct Image {
    pub folder: PathBuf,
    pub death: Death,
    pub owed: Owed,
}

pub struct Platter {
    folder: PathBuf,
    seed: u64,
    steps: u64,
    rng: Rng,
    pub owed: Owed,
    pub images: Vec<Image>,
    /// What each file held when it was last synced.
    durable: BTreeMap<PathBuf, Vec<u8>>,
    /// The chances, at each step.
    short_write: f64,
    failure: f64,
    death: f64,
    room: usize,
    pub can_sync: bool,
}

pub struct FaultyDisk(Mutex<Platter>);

impl FaultyDisk {
    /// Images go beside `folder`. What is in it already is on the disk.
    pub fn new(folder: &Path, seed: u64) -> Self {
        let mut rng = Rng::new(seed, "disk");
        let files = names_in(folder).into_iter().map(|name| folder.join(name));
        Self(Mutex::new(Platter {
            folder: folder.to_owned(),
            owed: Owed::default(),
            images: Vec::new(),
            durable: files.map(|file| (file.clone(), std::fs::read(file).unwrap())).collect(),
            short_write: *rng.pick(&[0.0, 0.3]).unwrap(),
            failure: *rng.pick(&[0.0, 0.0, 0.0, 0.004, 0.05]).unwrap(),
            death: 0.015,
            room: if rng.chance(0.15) { rng.below(30_000) as usize } else { usize::MAX },
            can_sync: rng.chance(0.9),
            seed,
            steps: 0,
            rng,
        }))
    }

    pub fn platter(&self) -> MutexGuard<'_, Platter> {
        self.0.lock().unwrap()
    }
}

impl Platter {
    pub fn take_image(&mut self, death: Death) {
        let folder = self.folder.with_extension(self.images.len().to_string());
        copy_folder(&self.folder, &folder);
        if death == Death::PowerCut {
            self.lose_unsynced(&self.folder.clone(), &folder);
        }
        self.images.push(Image { folder, death, owed: self.owed.clone() });
    }

    /// Since its last sync, a file may have lost its name, its length, and any of its sectors.
    fn lose_unsynced(&mut self, original: &Path, image: &Path) {
        for name in names_in(image) {
            let (original, file) = (original.join(&name), image.join(&name));
            if file.is_dir() {
                self.lose_unsynced(&original, &file);
                continue;
            }
            if !self.durable.contains_key(&original) && self.rng.chance(0.1) {
                std::fs::remove_file(file).unwrap();
                continue;
            }
            let mut bytes = std::fs::read(&file).unwrap();
            let mut old = self.durable.get(&original).cloned().unwrap_or_default();
            if self.rng.chance(0.5) {
                bytes.truncate(old.len() + self.rng.below((bytes.len() - old.len()) as u64 + 1) as usize);
            }
            old.resize(bytes.len(), 0);
            let loss = *self.rng.pick(&[0.0, 0.02, 0.3]).unwrap();
            for (sector, old) in bytes.chunks_mut(SECTOR).zip(old.chunks(SECTOR)) {
                if self.rng.chance(loss) {
                    sector.copy_from_slice(old);
                }
            }
            std::fs::write(file, bytes).unwrap();
        }
    }

    fn fail(&mut self, kind: ErrorKind) -> io::Result<usize> {
        self.owed.ticks_at_fault.get_or_insert(self.owed.ticks);
        Err(kind.into())
    }

    /// Removing a file gives its room back, so a full disk may take writes again.
    fn keep_books(&mut self, change: Change<'_>, freed: usize) {
        match change {
            Change::Sync(path) => {
                self.durable.extend(std::fs::read(path).ok().map(|bytes| (path.to_owned(), bytes)))
            }
            Change::Rename { from, to } => {
                self.durable.remove(to);
                let moved = self.durable.remove(from);
                self.durable.extend(moved.map(|bytes| (to.to_owned(), bytes)));
            }
            Change::Create(path) if path.metadata().is_ok_and(|file| file.len() > 0) => {}
            Change::Create(path) | Change::Remove(path) => _ = self.durable.remove(path),
            Change::Write { .. } => {}
        }
        self.room = self.room.saturating_add(freed);
    }
}

impl Disk for FaultyDisk {
    fn apply(
        &self,
        change: Change<'_>,
        make: &mut dyn FnMut(usize) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let disk = &mut *self.platter();
        // A header's random id can change its size by a byte. That must not shift the chances of all later steps.
        disk.steps += 1;
        disk.rng = Rng::new(disk.seed, &disk.steps.to_string());
        if disk.rng.chance(disk.failure) {
            return disk.fail(ErrorKind::Other);
        }
        let dies = disk.rng.chance(disk.death);
        let made = match change {
            Change::Sync(_) if !disk.can_sync => return Err(ErrorKind::Unsupported.into()),
            Change::Write { .. } if disk.room == 0 => return disk.fail(ErrorKind::StorageFull),
            Change::Write { .. } if disk.rng.chance(disk.short_write / 4.0) => {
                return Err(ErrorKind::Interrupted.into());
            }
            Change::Write { bytes, .. } => {
                let is_short = dies || disk.rng.chance(disk.short_write);
                let count =
                    if is_short { (bytes * (1 + disk.rng.below(8) as usize)).div_ceil(9) } else { bytes }
                        .min(disk.room);
                disk.room -= count;
                make(count)?
            }
            Change::Remove(path) => {
                let freed = path.metadata().map_or(0, |file| file.len() as usize);
                make(0).inspect(|_| disk.keep_books(change, freed))?
            }
            _ => make(0).inspect(|_| disk.keep_books(change, 0))?,
        };
        if dies {
            let death = if disk.rng.chance(0.5) { Death::Kill } else { Death::PowerCut };
            disk.take_image(death);
        }
        Ok(made)
    }
}
