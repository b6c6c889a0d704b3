//! Sorts any number of messages in fixed memory, by way of a temporary file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::merge::merge;
use crate::import::message::{Message, Messages};
use crate::json::Parser;

/// How much is sorted in memory at a time.
const RUN_BYTES: usize = 8 << 20;

const NO_ROOM: &str = "its rows cannot be sorted in the temporary folder; make room there, or set TMPDIR";

/// A line of JSON for the envelope, and one for the value.
fn encode(message: Message, out: &mut Vec<u8>) -> Result<()> {
    let Message { log, place, moment, subject, visit, type_name, actor, peer, seq, cause, value } = message;
    let envelope = (log, place, moment, subject, visit, &*type_name, actor.as_deref(), peer, seq, cause);
    serde_json::to_writer(&mut *out, &envelope)?;
    out.push(b'\n');
    serde_json::to_writer(&mut *out, &value.into_value())?;
    out.push(b'\n');
    Ok(())
}

fn decode(envelope: &str, value: &str, parser: &mut Parser) -> Result<Message> {
    let (log, place, moment, subject, visit, type_name, actor, peer, seq, cause): (
        _,
        _,
        _,
        _,
        _,
        String,
        Option<String>,
        _,
        _,
        _,
    ) = serde_json::from_str(envelope)?;
    let (type_name, actor) = (type_name.into(), actor.map(Into::into));
    Ok(Message {
        log,
        place,
        moment,
        subject,
        visit,
        type_name,
        actor,
        peer,
        seq,
        cause,
        value: parser.first(value.as_bytes())?.0,
    })
}

/// One sorted stretch of the file.
struct Run {
    file: Rc<File>,
    unread: Range<u64>,
}

impl Read for Run {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(self.unread.start))?;
        let length = file.take(self.unread.end - self.unread.start).read(buffer)?;
        self.unread.start += length as u64;
        Ok(length)
    }
}

impl Run {
    fn write(file: &Rc<File>, bytes: &[u8], index: &mut [(i128, Range<usize>)]) -> io::Result<Self> {
        index.sort_by_key(|(moment, _)| *moment);
        let mut out = BufWriter::new(&**file);
        let start = out.stream_position()?;
        index.iter().try_for_each(|(_, range)| out.write_all(&bytes[range.clone()]))?;
        out.flush()?;
        Ok(Self { file: file.clone(), unread: start..start + bytes.len() as u64 })
    }

    fn messages(self) -> Messages<'static> {
        let mut lines = BufReader::new(self).lines();
        let mut parser = Parser::for_logs();
        Box::new(std::iter::from_fn(move || {
            let (envelope, value) = (lines.next()?, lines.next()?);
            let read = || decode(&envelope?, &value?, &mut parser);
            Some(read())
        }))
    }
}

/// Messages of one moment keep their order.
pub(in crate::import) fn sorted(messages: Messages<'_>) -> Result<Messages<'static>> {
    sorted_in_runs(messages, RUN_BYTES)
}

fn sorted_in_runs(messages: Messages<'_>, run_bytes: usize) -> Result<Messages<'static>> {
    let file = Rc::new(tempfile::tempfile().context(NO_ROOM)?);
    let mut messages = messages.peekable();
    let mut runs = Vec::new();
    let mut bytes = Vec::new();
    let mut index = Vec::new();
    while let Some(message) = messages.next() {
        let message = message?;
        let start = bytes.len();
        let moment = message.moment;
        encode(message, &mut bytes)?;
        index.push((moment, start..bytes.len()));
        if bytes.len() >= run_bytes || messages.peek().is_none() {
            runs.push(Run::write(&file, &bytes, &mut index).context(NO_ROOM)?.messages());
            bytes.clear();
            index.clear();
        }
    }
    Ok(merge(runs))
}

#[cfg(test)]
mod tests {
    use afteraction_core::Value;

    use super::*;
    use crate::import::row::Place;

    #[test]
    fn rows_of_one_moment_keep_their_order_across_runs() {
        let message = |number: i64| Message {
            log: 0,
            place: Place::Line(1),
            moment: i128::from(number * 7 % 10) - 5,
            subject: 0,
            visit: 0,
            type_name: "row".into(),
            actor: None,
            peer: None,
            seq: None,
            cause: None,
            value: Value::I64(number).into(),
        };
        let brief = |message: Message| (message.moment, message.value.into_value().as_integer());
        let mut expected: Vec<_> = (0..200).map(message).map(brief).collect();
        expected.sort();
        let sorted = sorted_in_runs(Box::new((0..200).map(message).map(Ok)), 1000).unwrap();
        assert_eq!(sorted.map(|message| brief(message.unwrap())).collect::<Vec<_>>(), expected);
    }
}
