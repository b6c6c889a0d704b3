//! Passes one loopback connection on, late and in pieces.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use afteraction::Rng;

pub const DELAY_MS: u64 = 100;
pub const JITTER_MS: u64 = 80;

/// With `cut_after`, it hangs up in the middle of the first chunk after so many.
fn relay(mut from: TcpStream, mut to: TcpStream, cut_after: Option<usize>) {
    let ((queue, chunks), mut random) = (mpsc::channel::<(Instant, Vec<u8>)>(), Rng::new(1, "jitter"));
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            let due = Instant::now() + Duration::from_millis(DELAY_MS + random.below(JITTER_MS));
            let _ = queue.send((due, buffer[..count].to_vec()));
        }
    });
    std::thread::spawn(move || {
        to.set_nodelay(true).unwrap();
        for (index, (due, chunk)) in chunks.into_iter().enumerate() {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let (start, end) = chunk.split_at(chunk.len() - 1);
            if to.write_all(start).is_err() || cut_after == Some(index) || to.write_all(end).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Write);
    });
}

/// Returns its own address.
pub fn to(server: &str, cut_after: Option<usize>) -> String {
    let (listener, server) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.to_owned());
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        let ((client, _), server) = (listener.accept().unwrap(), TcpStream::connect(server).unwrap());
        relay(client.try_clone().unwrap(), server.try_clone().unwrap(), cut_after);
        relay(server, client, None);
    });
    address
}
