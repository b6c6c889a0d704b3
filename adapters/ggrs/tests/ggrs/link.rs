//! A UDP socket on loopback that holds packets back, and loses some.

use std::cell::Cell;
use std::collections::VecDeque;
use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;

use afteraction::Rng;
use ggrs::{Message, NonBlockingSocket};

pub struct BadLink {
    socket: UdpSocket,
    /// The test's rounds, so that the delay does not depend on the machine.
    clock: Rc<Cell<u32>>,
    delay: u32,
    loss: f64,
    rng: Rng,
    held: VecDeque<(u32, SocketAddr, Vec<u8>)>,
}

impl BadLink {
    pub fn new(clock: &Rc<Cell<u32>>, delay: u32, loss: f64, seed: u64) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        Self { socket, clock: clock.clone(), delay, loss, rng: Rng::new(seed, "loss"), held: VecDeque::new() }
    }

    pub fn address(&self) -> SocketAddr {
        self.socket.local_addr().unwrap()
    }
}

impl NonBlockingSocket<SocketAddr> for BadLink {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        if !self.rng.chance(self.loss) {
            self.held.push_back((
                self.clock.get() + self.delay,
                *address,
                serde_json::to_vec(message).unwrap(),
            ));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        while let Some((_, address, bytes)) = self.held.pop_front_if(|(due, ..)| *due <= self.clock.get()) {
            self.socket.send_to(&bytes, address).unwrap();
        }
        let mut packet = [0; 8192];
        let receive = || {
            let (length, from) = self.socket.recv_from(&mut packet).ok()?;
            Some((from, serde_json::from_slice(&packet[..length]).unwrap()))
        };
        std::iter::from_fn(receive).collect()
    }
}
