//! A transport in memory, whose bytes a test can hold up, read and change.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::rc::Rc;

use afteraction_net::{Connection, Listener};

const CAPACITY: usize = 1 << 16;

pub type Bytes = Rc<RefCell<VecDeque<u8>>>;

pub struct Pipe {
    pub incoming: Bytes,
    pub outgoing: Bytes,
    /// Shared with the other end alone.
    open: Rc<()>,
}

pub fn pair() -> (Pipe, Pipe) {
    let (a, b, open): (Bytes, Bytes, Rc<()>) = Default::default();
    (
        Pipe { incoming: a.clone(), outgoing: b.clone(), open: open.clone() },
        Pipe { incoming: b, outgoing: a, open },
    )
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.incoming.borrow_mut().read(buffer)? {
            0 if Rc::strong_count(&self.open) > 1 => Err(io::ErrorKind::WouldBlock.into()),
            count => Ok(count),
        }
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outgoing = &mut *self.outgoing.borrow_mut();
        match CAPACITY.saturating_sub(outgoing.len()).min(bytes.len()) {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            count => outgoing.write(&bytes[..count]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct Pipes(Rc<RefCell<VecDeque<Pipe>>>);

impl Pipes {
    pub fn connect(&self) -> Pipe {
        let (near, far) = pair();
        self.0.borrow_mut().push_back(far);
        near
    }
}

impl Listener for Pipes {
    fn accept(&mut self) -> io::Result<Option<Box<dyn Connection>>> {
        Ok(self.0.borrow_mut().pop_front().map(|pipe| Box::new(pipe) as _))
    }
}
