//! What the three kinds of session tell of their frames.

use ggrs::{Config, DesyncDetection, Frame, P2PSession, SpectatorSession, SyncTestSession};

/// A GGRS session: peer to peer, spectating, or a sync test.
pub trait Session<T: Config> {
    /// The frame that the game is at once it has handled the latest requests.
    fn next_frame(&self) -> Frame;
    /// The last frame whose inputs are final, and that no rollback will change.
    fn settled_frame(&self) -> Frame;
    /// How many later frames can be saved before a frame's cell is used again.
    fn saved_frames(&self) -> usize;
    /// Whether it has peers, and does not compare checksums with them.
    fn is_blind_to_desyncs(&self) -> bool {
        false
    }
}

impl<T: Config> Session<T> for P2PSession<T> {
    fn next_frame(&self) -> Frame {
        self.current_frame()
    }

    fn settled_frame(&self) -> Frame {
        self.confirmed_frame()
    }

    fn saved_frames(&self) -> usize {
        self.max_prediction()
    }

    fn is_blind_to_desyncs(&self) -> bool {
        self.desync_detection() == DesyncDetection::Off && !self.remote_player_handles().is_empty()
    }
}

impl<T: Config> Session<T> for SpectatorSession<T> {
    /// A spectator counts the frame that it ran last.
    fn next_frame(&self) -> Frame {
        self.current_frame() + 1
    }

    fn settled_frame(&self) -> Frame {
        self.current_frame()
    }

    fn saved_frames(&self) -> usize {
        0
    }
}

impl<T: Config> Session<T> for SyncTestSession<T> {
    fn next_frame(&self) -> Frame {
        self.current_frame()
    }

    fn settled_frame(&self) -> Frame {
        self.current_frame() - self.check_distance() as Frame - 1
    }

    fn saved_frames(&self) -> usize {
        self.max_prediction()
    }
}
