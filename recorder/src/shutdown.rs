//! Closes every recording of the process, from any thread, when the process is told to end.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use afteraction_core::access::Activity;
use afteraction_store::host::{Deadline, IS_WEB};

use crate::RecorderStatus;
use crate::controller::Controller;
use crate::status::lock;

/// How long a game gets to finish its tick, after which its last state can be saved too.
const PATIENCE: Duration = Duration::from_millis(500);

static CONTROLLERS: Mutex<Vec<Weak<Mutex<Controller>>>> = Mutex::new(Vec::new());

pub(crate) fn register(controller: &Arc<Mutex<Controller>>) {
    let mut controllers = lock(&CONTROLLERS);
    controllers.retain(|controller| controller.strong_count() > 0);
    controllers.push(Arc::downgrade(controller));
}

/// Closes every recording of this process and dumps every ring, and says what each has done.
///
/// Call it from another thread than the game's, such as a signal handler's, before the process exits.
/// A game that is paused or hangs is waited for half a second. The tick in which it hangs is stored too.
pub fn close_all_recordings() -> Vec<RecorderStatus> {
    let is_recording =
        |controller: &Arc<Mutex<Controller>>| lock(controller).activity() == Activity::Recording;
    let mut controllers: Vec<_> = lock(&CONTROLLERS).iter().filter_map(Weak::upgrade).collect();
    controllers.retain(is_recording);
    controllers.iter().for_each(|controller| lock(controller).is_told_to_end = true);
    let deadline = Deadline::after(PATIENCE);
    while !IS_WEB && controllers.iter().any(is_recording) && !deadline.has_passed() {
        std::thread::sleep(Duration::from_millis(2));
    }
    let close = |controller: &Arc<Mutex<Controller>>| {
        let mut controller = lock(controller);
        controller.end_run(None, None);
        controller.is_told_to_end = false;
        controller.status()
    };
    controllers.iter().map(close).collect()
}
