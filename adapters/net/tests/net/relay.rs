//! A bad network on loopback, between any number of clients and one server.

#![allow(dead_code, reason = "the benchmark uses some of it")]

use std::collections::{BTreeMap, VecDeque};
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use afteraction::Rng;

#[derive(Clone, Copy, Default)]
pub struct Faults {
    /// Of the bytes of a connection.
    pub delay: Duration,
    /// The chance that a datagram is lost, in each direction.
    pub loss: f64,
    /// The chance that one comes twice.
    pub repeats: f64,
}

/// Dropping it cuts its connections, with whatever is on its way.
pub struct Relay {
    pub address: SocketAddr,
    /// All that was sent, lost or not.
    pub datagrams: Arc<Mutex<Vec<Vec<u8>>>>,
    is_cut: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

struct Flow {
    from: TcpStream,
    to: TcpStream,
    /// An empty chunk is the end.
    chunks: VecDeque<(Instant, Vec<u8>)>,
    has_ended: bool,
}

impl Flow {
    fn new(from: &TcpStream, to: &TcpStream) -> Self {
        from.set_nonblocking(true).unwrap();
        to.set_nodelay(true).unwrap();
        Self {
            from: from.try_clone().unwrap(),
            to: to.try_clone().unwrap(),
            chunks: VecDeque::new(),
            has_ended: false,
        }
    }

    fn pump(&mut self, delay: Duration) {
        let mut buffer = [0; 1 << 14];
        match self.from.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            _ if self.has_ended => {}
            read => {
                let count = read.unwrap_or(0);
                self.has_ended = count == 0;
                self.chunks.push_back((Instant::now() + delay, buffer[..count].to_vec()));
            }
        }
        while let Some((due, chunk)) = self.chunks.pop_front_if(|(due, _)| *due <= Instant::now()) {
            if chunk.is_empty() {
                let _ = self.to.shutdown(std::net::Shutdown::Write);
            }
            let written = self.to.write(&chunk).unwrap_or(0);
            if written < chunk.len() {
                return self.chunks.push_front((due, chunk[written..].to_vec()));
            }
        }
    }
}

fn udp(port: u16) -> std::io::Result<UdpSocket> {
    let socket = UdpSocket::bind(("127.0.0.1", port))?;
    socket.set_nonblocking(true).map(|()| socket)
}

/// A port that is free for both.
fn listen() -> (TcpListener, UdpSocket) {
    let attempt = |_| {
        let listener = TcpListener::bind("127.0.0.1:0").ok()?;
        listener.set_nonblocking(true).ok()?;
        let socket = udp(listener.local_addr().ok()?.port()).ok()?;
        Some((listener, socket))
    };
    (0..20).find_map(attempt).unwrap()
}

impl Relay {
    pub fn to(server: SocketAddr, faults: Faults) -> Self {
        let (listener, front) = listen();
        let mut relay = Self {
            address: front.local_addr().unwrap(),
            datagrams: Arc::default(),
            is_cut: Arc::default(),
            thread: None,
        };
        let (is_cut, seen) = (relay.is_cut.clone(), relay.datagrams.clone());
        let mut random = Rng::new(1, "faults");
        let mut pass = move |datagram: &[u8], socket: &UdpSocket, to: SocketAddr| {
            seen.lock().unwrap().push(datagram.to_vec());
            let copies =
                if random.chance(faults.loss) { 0 } else { 1 + u8::from(random.chance(faults.repeats)) };
            (0..copies).for_each(|_| _ = socket.send_to(datagram, to));
        };
        relay.thread = Some(std::thread::spawn(move || {
            let (mut flows, mut backs, mut buffer) = (Vec::new(), BTreeMap::new(), [0; 2048]);
            while !is_cut.load(Relaxed) {
                if let Ok((near, _)) = listener.accept() {
                    let far = TcpStream::connect(server).unwrap();
                    flows.extend([Flow::new(&near, &far), Flow::new(&far, &near)]);
                }
                flows.iter_mut().for_each(|flow| flow.pump(faults.delay));
                while let Ok((length, client)) = front.recv_from(&mut buffer) {
                    pass(&buffer[..length], backs.entry(client).or_insert_with(|| udp(0).unwrap()), server);
                }
                for (&client, back) in &backs {
                    while let Ok(length) = back.recv(&mut buffer) {
                        pass(&buffer[..length], &front, client);
                    }
                }
                std::thread::sleep(Duration::from_micros(500));
            }
        }));
        relay
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.is_cut.store(true, Relaxed);
        self.thread.take().into_iter().for_each(|thread| _ = thread.join());
    }
}
