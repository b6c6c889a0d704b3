//! A damaged recording gives the right data or a clear error, and never anything else.

use std::ops::Range;

use afteraction::{Control, Recording, Replay, ReplayError, Tag, Value};

use crate::arena;
use crate::support::{Line, assert_says, record_with, try_lines};

const FRAME_BYTES: usize = 60;

/// A block as `docs/format.md` lays it out.
pub struct Block {
    pub kind: [u8; 4],
    pub bytes: Range<usize>,
    pub ticks: Range<u64>,
}

pub fn blocks(file: &[u8]) -> Vec<Block> {
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
    let block_at = |start: usize| {
        (start + FRAME_BYTES <= file.len()).then(|| Block {
            kind: file[start + 4..start + 8].try_into().unwrap(),
            bytes: start..start + FRAME_BYTES + word(start + 44) as usize,
            ticks: u64::from(word(start + 16))..u64::from(word(start + 16) + word(start + 12)),
        })
    };
    std::iter::successors(block_at(12), |block| block_at(block.bytes.end)).collect()
}

fn small_file() -> Vec<u8> {
    let play = |bus: &mut afteraction::Bus| {
        (0..9).for_each(|_| arena::step(bus, 5));
        bus.input(Control::tag("middle")).unwrap();
        (0..3).for_each(|_| arena::step(bus, 5));
    };
    record_with(&arena::game(), |recorder| recorder.keyframe_every(4), play).bytes()
}

type Everything = (Vec<Line>, Vec<Option<Value>>, Vec<Tag>, u64, Value);

fn everything(bytes: Vec<u8>) -> Result<Everything, ReplayError> {
    let recording = Recording::from_bytes(bytes)?;
    let state_at = |tick| Ok(recording.snapshot(tick)?.unwrap().part("critter").unwrap());
    let states = recording.keyframes().map(state_at).collect::<Result<_, ReplayError>>()?;
    Ok((
        try_lines(&recording)?,
        states,
        recording.tags().to_vec(),
        recording.seed(),
        recording.setup().clone(),
    ))
}

#[test]
fn a_recording_cut_at_any_byte_keeps_every_whole_block_before_the_cut() {
    let file = small_file();
    let (blocks, (all, ..)) = (blocks(&file), everything(file.clone()).unwrap());
    for cut in 0..file.len() {
        let whole = || blocks.iter().filter(|block| block.bytes.end <= cut);
        let Ok((lines, states, tags, ..)) = everything(file[..cut].to_vec()) else {
            assert_eq!(whole().count(), 0, "cut at {cut}");
            continue;
        };
        let count = |kind: &[u8; 4]| whole().filter(|block| block.kind == *kind).count();
        let end =
            whole().filter(|block| block.kind == *b"TICK").map(|block| block.ticks.end).max().unwrap_or(0);
        assert_eq!(lines, all[..all.partition_point(|line| line.1.tick < end)], "cut at {cut}");
        assert_eq!((states.len(), tags.len()), (count(b"KEYF"), count(b"tags")), "cut at {cut}");
    }
}

#[test]
fn a_bit_flipped_at_any_byte_gives_the_right_data_or_names_the_damaged_ticks() {
    let file = small_file();
    let (blocks, expected) = (blocks(&file), everything(file.clone()).unwrap());
    for at in 0..file.len() {
        let mut flipped = file.clone();
        flipped[at] ^= 1 << (at % 8);
        let is_read = |block: &&Block| ![*b"HEAD", *b"indx", *b"flds"].contains(&block.kind);
        let block = blocks.iter().filter(is_read).find(|block| block.bytes.contains(&at));
        match (everything(flipped.clone()), block) {
            (Ok(read), Some(block)) if block.kind == *b"tags" => {
                assert_eq!((&read.0, &read.1, read.2.len()), (&expected.0, &expected.1, 0), "byte {at}");
                assert_eq!(Recording::from_bytes(flipped).unwrap().losses()[0].what, "tag", "byte {at}");
            }
            (Ok(read), None) => assert_eq!(read, expected, "byte {at}"),
            (Err(ReplayError::Damaged { ticks, .. }), Some(block)) => {
                assert_eq!(ticks, block.ticks, "byte {at}")
            }
            (Err(error), None) if (8..12).contains(&at) => assert_says(error, &["format version"]),
            (other, _) => panic!("byte {at}: {:?}", other.map(|_| "no error")),
        }
    }
}

#[test]
fn recover_keeps_the_blocks_after_the_damage_with_or_without_an_index() {
    let file = small_file();
    let (blocks, (all, ..)) = (blocks(&file), everything(file.clone()).unwrap());
    let victim = blocks.iter().find(|block| block.ticks == (4..8)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (damaged, saved) = (folder.path().join("damaged.aarec"), folder.path().join("saved.aarec"));
    for length in [file.len(), blocks.last().unwrap().bytes.start] {
        for at in [victim.bytes.start, victim.bytes.start + 44, victim.bytes.end - 1] {
            let mut bytes = file[..length].to_vec();
            bytes[at] ^= 0x10;
            match everything(bytes.clone()) {
                Err(error) => assert_says(error, &["ticks 4 to 7", "recover"]),
                Ok(_) => {
                    assert_says(&Recording::from_bytes(bytes.clone()).unwrap().losses()[0], &["ticks 4 to 7"])
                }
            }
            std::fs::write(&damaged, bytes).unwrap();
            let recovery = Recording::recover(&damaged, &saved, true).unwrap();
            assert_eq!(
                recovery.losses.iter().map(|loss| loss.ticks.clone()).collect::<Vec<_>>(),
                std::slice::from_ref(&victim.ticks)
            );
            let kept: Vec<_> =
                all.iter().filter(|line| !victim.ticks.contains(&line.1.tick)).cloned().collect();
            assert_eq!(try_lines(&recovery.recording).unwrap(), kept);
            let replay = Replay::new(&arena::game(), &recovery.recording);
            assert_says(replay.verify().unwrap(), &["incomplete", "of 8 ticks", "lost ticks 4 to 7"]);
            assert!(matches!(replay.player().unwrap().seek(6), Err(ReplayError::Gap { .. })));
        }
    }
}
