//! Each limit of `docs/limits.md` is refused clearly, by the writer and in crafted files.

use std::io;

use afteraction::bus::Data;
use afteraction::{Recorder, Recording, Replay, ReplayError, Value};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::damage::blocks;
use crate::support::{assert_says, game, record_with, steps, try_lines};

fn refusal<M: Data>(messages: impl IntoIterator<Item = M>) -> String {
    let mut bus = game(|game| _ = game.log_only().message::<M>("big")).start(0).unwrap();
    let recorder = Recorder::to_writer(io::sink()).attach(&mut bus).unwrap();
    messages.into_iter().for_each(|message| bus.publish(message).unwrap());
    match bus.step() {
        Ok(()) => recorder.finish(&bus).unwrap_err().to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_writer_refuses_what_a_reader_would() {
    #[derive(Serialize, Deserialize)]
    struct Chain(Option<Box<Chain>>);
    assert_says(
        refusal([(0..300).fold(Chain(None), |chain, _| Chain(Some(Box::new(chain))))]),
        &["\"big\"", "256 levels"],
    );
    assert_says(refusal([vec![(); (1 << 22) + 1]]), &["4194304 items in one value"]);
    assert_says(refusal(["x".repeat((16 << 20) + 1)]), &["16777216 bytes of text"]);
    assert_says(refusal((0..5).map(|_| "x".repeat(15 << 20))), &["tick 0", "67108864"]);
    assert_says(refusal((0..1_000_001).map(|_| ())), &["more than 1000000 messages"]);
    assert_says(
        game(|game| _ = game.message::<u8>(&"n".repeat(1025))).start(0).unwrap_err(),
        &["1024 bytes"],
    );

    let mut bus = game(|game| _ = game.shared("world", vec!["x".repeat(33 << 20); 2])).start(0).unwrap();
    assert_says(Recorder::to_writer(io::sink()).attach(&mut bus).unwrap_err(), &["67108864", "asset"]);
}

/// A block with valid checksums around any payload.
fn forge(kind: &[u8; 4], codec: u8, ticks: u32, raw_bytes: usize, stored: &[u8]) -> Vec<u8> {
    let lengths = [raw_bytes as u32, stored.len() as u32].map(u32::to_le_bytes);
    let checksum = xxh3_64(stored).to_le_bytes();
    let mut block = [
        b"\xa5aa\x5a",
        kind,
        &[codec, 0, 0, 0],
        &ticks.to_le_bytes(),
        &[0; 24][..],
        lengths.as_flattened(),
        &checksum,
    ]
    .concat();
    block.extend((xxh3_64(&block) as u32).to_le_bytes());
    [&block, stored].concat()
}

fn after_a_header(block: &[u8]) -> Vec<u8> {
    let file = record_with(&game(|_| {}), |recorder| recorder, |_| {}).bytes();
    [&file[..blocks(&file)[0].bytes.end], block].concat()
}

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

/// Reads a keyframe whose one part has this schema and these columns.
fn read_part(value: &[u8]) -> Result<Value, String> {
    let section = [&[1, b'p', 3], value].concat();
    let payload = [&[0, 0, 1][..], &(section.len() as u32).to_le_bytes(), &section, &[0, 0]].concat();
    let recording =
        Recording::from_bytes(after_a_header(&forge(b"KEYF", 0, 0, payload.len(), &payload))).unwrap();
    let snapshot = recording.snapshot(0).map_err(|error| error.to_string())?.unwrap();
    snapshot.part("p").map(Option::unwrap).map_err(|error| error.to_string())
}

#[test]
fn crafted_values_are_refused_before_they_cost_anything() {
    let list_of = |length: u64, item: &[u8]| [&[1, 0, 24, 0][..], &varint(length), item].concat();
    let (unit, constant_u64) = ([1, 0, 2], [1, 0, 10, 0, 7]);
    assert_eq!(read_part(&list_of(2, &constant_u64)), Ok(Value::Seq(vec![Value::U64(7); 2])));
    assert_says(read_part(&list_of(u32::MAX.into(), &unit)).unwrap_err(), &["33554432 items in one block"]);
    assert_says(read_part(&list_of(1 << 24, &constant_u64)).unwrap_err(), &["67108864 decoded bytes"]);
    assert_says(read_part(&[&[1, 0, 23].repeat(300)[..], &unit].concat()).unwrap_err(), &["256 levels"]);
    assert_says(read_part(&[1, 0, 23].repeat(70_000)).unwrap_err(), &["65535 schema shapes"]);
    assert_says(read_part(&[1, 0, 23, 0, 1]).unwrap_err(), &["recursive position"]);
    assert_says(
        read_part(&[&[1, 0, 28][..], &varint(1025), &[b'n'; 1025]].concat()).unwrap_err(),
        &["1024 bytes in a name"],
    );
    assert_says(read_part(&[1, 0, 6, 0, 2]).unwrap_err(), &["neither 0 nor 1"]);
    assert_says(read_part(&[1, 0, 99]).unwrap_err(), &["value kind 99", "upgrade"]);
}

fn read_ticks(block: &[u8]) -> ReplayError {
    Recording::from_bytes(after_a_header(block)).and_then(|recording| try_lines(&recording)).unwrap_err()
}

#[test]
fn crafted_blocks_of_ticks_are_refused() {
    let ticks_with =
        |count: u32, payload: &[u8]| read_ticks(&forge(b"TICK", 0, count, payload.len(), payload));
    assert_says(ticks_with(5000, &[]), &["4096 ticks in one block"]);
    assert_says(
        ticks_with(1, &[&[0, 1, 0][..], &varint(2_000_000), &[0, 0, 0, 0]].concat()),
        &["1250000 messages"],
    );
    assert_says(
        ticks_with(1, &[&[0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &varint(5000)].concat()),
        &["4096 message types"],
    );
    assert_says(ticks_with(1, &[200]), &["column encoding 200", "upgrade"]);
}

#[test]
fn a_decompression_bomb_is_refused_at_its_stated_size() {
    // A zstd frame of 8,192 blocks that each repeat one byte 131,072 times: a gibibyte from 33 kB.
    let repeat = |is_last: bool| [2 | u8::from(is_last), 0, 0x10, b'x'];
    let bomb = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x58][..], &repeat(false).repeat(8191), &repeat(true)].concat();
    assert_says(read_ticks(&forge(b"TICK", 1, 1, 64 << 20, &bomb)), &["damaged at tick 0", "too small"]);
    let honest = [forge(b"TICK", 1, 1, 1 << 30, &bomb), forge(b"more", 0, 0, 0, &[])].concat();
    let recording = Recording::from_bytes(after_a_header(&honest)).unwrap();
    assert_says(&recording.losses()[0], &["67108864 bytes in one block"]);
}

#[test]
fn what_a_later_version_may_add_is_skipped_if_optional_and_refused_by_name_if_not() {
    let file = record_with(&game(|_| {}), |recorder| recorder, |bus| steps(bus, 3)).bytes();
    let unclosed = &file[..blocks(&file).last().unwrap().bytes.start];
    let with = |kind, codec, ticks| [unclosed, &forge(kind, codec, ticks, 5, b"hello")].concat();
    let optional = Recording::from_bytes(with(b"xtra", 9, 0)).unwrap();
    assert_eq!(Replay::new(&game(|_| {}), &optional).verify().unwrap().ticks_checked, 3);
    let folder = tempfile::tempdir().unwrap();
    optional.clip(0..3, folder.path().join("clip"), false).unwrap();
    assert!(
        blocks(&std::fs::read(folder.path().join("clip")).unwrap())
            .iter()
            .any(|block| block.kind == *b"xtra")
    );
    assert_says(Recording::from_bytes(with(b"XTRA", 0, 0)).unwrap_err(), &["XTRA", "upgrade"]);
    assert_says(read_ticks(&forge(b"TICK", 9, 1, 5, b"hello")), &["codec 9", "upgrade"]);
}

#[test]
fn files_that_are_not_recordings_of_this_version_say_so() {
    let error = |bytes: &[u8]| Recording::from_bytes(bytes.to_vec()).unwrap_err();
    assert_says(error(b""), &["empty"]);
    assert_says(error(b"time,key,action\n0.1,W,press\n"), &["does not start like a recording", ".aarec"]);
    assert_says(
        error(b"\x89AAREC\r\n\x03\0\0\0 and whatever that version holds"),
        &["format version 3", "upgrade"],
    );
    let mut relabelled = record_with(&game(|_| {}), |recorder| recorder, |_| {}).bytes();
    relabelled[8] = 3;
    assert_says(error(&relabelled), &["format version 3", "upgrade"]);
    assert_says(
        Recording::open("no/such/file.aarec").unwrap_err(),
        &["no/such/file.aarec", "check the path"],
    );
}

#[test]
fn an_overlong_tag_is_refused_and_leaves_the_file_as_it_was() {
    let (folder, bytes) =
        (tempfile::tempdir().unwrap(), record_with(&game(|_| {}), |recorder| recorder, |_| {}).bytes());
    let path = folder.path().join("run.aarec");
    std::fs::write(&path, &bytes).unwrap();
    assert_says(Recording::add_tag(&path, 0, "long", &"x".repeat(1 << 20)).unwrap_err(), &["1048576 bytes"]);
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (bytes, 1));
}
