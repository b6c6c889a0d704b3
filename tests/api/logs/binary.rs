//! Parquet and MCAP as other programs write them.

use std::collections::BTreeMap;
use std::io::Cursor;

use afteraction::exchange::Import;
use parquet::data_type::{Int32Type, Int64Type};
use parquet::file::writer::SerializedFileWriter;
use prost_reflect::prost::Message;
use prost_reflect::prost_types::field_descriptor_proto::{Label, Type};
use prost_reflect::prost_types::{
    DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet,
};
use serde_json::json;

use super::{assert_refused, import, import_with};

const EPOCH_NS: u64 = 1_700_000_000_000_000_000;

/// A topic, its encoding, its schema's name, encoding and data, and one message.
type Channel<'c> = (&'c str, &'c str, (&'c str, &'c str, &'c [u8]), &'c [u8]);

/// Each channel's message comes half a second before that of the one before.
fn mcap(channels: &[Channel<'_>]) -> Vec<u8> {
    let mut writer = mcap::Writer::new(Cursor::new(Vec::new())).unwrap();
    for (&(topic, encoding, (name, kind, schema), message), index) in channels.iter().zip(0..) {
        let schema = writer.add_schema(name, kind, schema).unwrap();
        let channel_id = writer.add_channel(schema, topic, encoding, &BTreeMap::new()).unwrap();
        let time = EPOCH_NS - index * 500_000_000;
        let header =
            mcap::records::MessageHeader { channel_id, sequence: 0, log_time: time, publish_time: time };
        writer.write_to_known_channel(&header, message).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner().into_inner()
}

fn hit_descriptor() -> Vec<u8> {
    let field = |(name, type_, label): (&str, Type, Label), number| FieldDescriptorProto {
        name: Some(name.to_owned()),
        number: Some(number),
        r#type: Some(type_.into()),
        label: Some(label.into()),
        ..Default::default()
    };
    let fields = [
        ("id", Type::Uint64, Label::Optional),
        ("damage", Type::Int32, Label::Optional),
        ("tags", Type::String, Label::Repeated),
    ];
    let hit = DescriptorProto {
        name: Some("Hit".to_owned()),
        field: fields.into_iter().zip(1..).map(|(parts, number)| field(parts, number)).collect(),
        ..Default::default()
    };
    let file = FileDescriptorProto {
        name: Some("hit.proto".to_owned()),
        syntax: Some("proto3".to_owned()),
        message_type: vec![hit],
        ..Default::default()
    };
    FileDescriptorSet { file: vec![file] }.encode_to_vec()
}

#[test]
fn mcap_messages_are_decoded_into_fields_in_the_order_of_their_times() {
    let definition = b"uint8 id\nPoint at\nstring name\n===\nMSG: game/Point\nfloat32[2] xy\n";
    let cdr = [
        &[0, 1, 0, 0, 7, 0, 0, 0][..],
        &1.5_f32.to_le_bytes(),
        &f32::NAN.to_le_bytes(),
        &[3, 0, 0, 0],
        b"ab\0",
    ]
    .concat();
    let log = import(mcap(&[
        ("/pose", "cdr", ("game/msg/Pose", "ros2msg", definition), &cdr),
        ("/hit", "protobuf", ("Hit", "protobuf", &hit_descriptor()), b"\x08\x2a\x1a\x01x"),
        ("/chat", "json", ("Chat", "jsonschema", b"{}"), br#"{"type": "say", "time": 9}"#),
    ]));
    let brief: Vec<_> =
        log.records().iter().map(|record| json!([record.tick, record.type_name, record.value])).collect();
    let expected = json!([
        [0, "/chat", { "type": "say", "time": 9 }],
        [30, "/hit", { "id": 42, "damage": 0, "tags": ["x"] }],
        [60, "/pose", { "id": 7, "at": { "xy": [1.5, "NaN"] }, "name": "ab" }],
    ]);
    assert_eq!(json!(brief), expected);
}

#[test]
fn an_empty_ros_message_and_a_services_event_are_decoded() {
    let info = [&[2, 0, 0, 0][..], &[0; 8], &[9; 16], &[0; 4], &5_i64.to_le_bytes()].concat();
    let event = [&[0, 1, 0, 0][..], &info, &[0, 0, 0, 0, 1, 0, 0, 0, 42]].concat();
    let log = import(mcap(&[
        ("/add", "cdr", ("a/srv/Add_Event", "ros2msg", b"uint8 a\n---\nuint8 sum\n"), &event),
        ("/ping", "cdr", ("a/msg/Empty", "ros2msg", b""), &[0, 1, 0, 0, 0]),
    ]));
    let values = log.values();
    assert_eq!([&values[0], &values[1]["response"]], [&json!({}), &json!([{ "sum": 42 }])]);
    assert_eq!(values[1]["info"]["sequence_number"], 5);
}

#[test]
fn an_mcap_message_that_cannot_be_decoded_is_named_and_can_be_left_out() {
    let chat = ("/chat", "json", ("Chat", "jsonschema", &b"{}"[..]), &b"{}"[..]);
    let file = mcap(&[chat, ("/cam", "flatbuffer", ("Cam", "flatbuffer", b"x"), b"y")]);
    assert_refused(&file, &["message 2", "flatbuffer", "--skip-topic /cam"]);
    let rest = import_with(&file, &Import { skipped_topics: vec!["/cam".to_owned()], ..Import::default() });
    assert_eq!((rest.summary.messages, &*rest.notes()), (1, "left out by --skip-topic: 1 message"));
    assert_refused(
        mcap(&[("/loop", "cdr", ("a/msg/Loop", "ros2msg", b"Loop again\n"), &[0, 1, 0, 0])]),
        &["message 1", "nested"],
    );
    assert_refused(
        mcap(&[("/cut", "cdr", ("a/msg/Id", "ros2msg", b"uint64 id\n"), &[0, 1, 0, 0, 1])]),
        &["message 1", "/cut"],
    );
    let whole = mcap(&[chat]);
    assert_refused(&whole[..whole.len() / 2], &["mcap recover"]);
}

#[test]
fn parquet_keeps_its_dates_decimals_and_groups_also_when_compressed() {
    let schema = "message m {
        required int64 timestamp (TIMESTAMP_MICROS);
        required int32 price (DECIMAL(5, 2));
        optional group pos { required int32 x; }
    }";
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut writer = SerializedFileWriter::new(Vec::new(), schema.into(), Default::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column
        .typed::<Int64Type>()
        .write_batch(&[1_700_000_000_000_000, 1_700_000_000_500_000], None, None)
        .unwrap();
    column.close().unwrap();
    for (values, levels) in [(&[-1234, 5][..], None), (&[7], Some(&[1, 0][..]))] {
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<Int32Type>().write_batch(values, levels, None).unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    let file = writer.into_inner().unwrap();
    for log in [import(&file), import(zstd::encode_all(&file[..], 1).unwrap())] {
        let expected = json!([
            { "timestamp": "2023-11-14T22:13:20Z", "price": -12.34, "pos": { "x": 7 } },
            { "timestamp": "2023-11-14T22:13:20.5Z", "price": 0.05, "pos": null },
        ]);
        assert_eq!((log.ticks(), log.values()), (vec![0, 30], expected));
    }
    assert_refused(&file[..file.len() - 9], &["write the file again"]);
}
