//! W1, "swarm": 1,000 actors that wander, brake and rest.

use serde::{Deserialize, Serialize};

use crate::workload::{Damage, Key, Message, Payload, SplitMix64, Transform, Workload};

pub const ACTORS: u32 = 1000;
pub const SEED: u64 = 1;
const DT: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Mode {
    Rest,
    Move,
    Brake,
}

#[derive(Serialize, Deserialize)]
pub struct Walker {
    pos: [f32; 2],
    vel: [f32; 2],
    acc: [f32; 2],
    target: [f32; 2],
    rot: [f32; 4],
    top: f32,
    mode: Mode,
    timer: u32,
}

fn length([x, z]: [f32; 2]) -> f32 {
    (x * x + z * z).sqrt()
}

impl Walker {
    pub fn new(rng: &mut SplitMix64) -> Self {
        let (pos, top) = ([rng.range(-50.0, 50.0), rng.range(-50.0, 50.0)], rng.range(2.0, 8.0));
        let (mode, timer) = (if rng.below(3) == 0 { Mode::Rest } else { Mode::Move }, 1 + rng.below(240));
        let mut walker = Self {
            pos,
            vel: [0.0; 2],
            acc: [0.0; 2],
            target: pos,
            rot: [0.0, 0.0, 0.0, 1.0],
            top,
            mode,
            timer,
        };
        walker.retarget(rng);
        walker
    }

    fn retarget(&mut self, rng: &mut SplitMix64) {
        self.target = self.pos.map(|at| at + rng.range(-20.0, 20.0));
    }

    pub fn step(&mut self, rng: &mut SplitMix64, is_noisy: bool) -> (Transform, Option<Damage>) {
        if self.mode != Mode::Brake {
            self.timer -= 1;
            match (self.timer, self.mode) {
                (0, Mode::Move) => self.mode = Mode::Brake,
                (0, _) => {
                    (self.mode, self.timer) = (Mode::Move, 180 + rng.below(241));
                    self.retarget(rng);
                }
                _ => {}
            }
        }
        if self.mode != Mode::Rest {
            self.accelerate(rng, is_noisy);
        }
        let transform = Transform {
            pos: [self.pos[0], 0.0, self.pos[1]],
            rot: self.rot,
            vel: [self.vel[0], 0.0, self.vel[1]],
        };
        (
            transform,
            (rng.below(100) == 0).then(|| Damage { amount: 1 + rng.below(100), kind: rng.below(4) as u8 }),
        )
    }

    fn accelerate(&mut self, rng: &mut SplitMix64, is_noisy: bool) {
        let offset = [self.target[0] - self.pos[0], self.target[1] - self.pos[1]];
        let want = match length(offset) {
            _ if self.mode == Mode::Brake => [0.0; 2],
            distance if distance < 2.0 => {
                self.retarget(rng);
                self.vel
            }
            distance => offset.map(|part| part / distance * self.top),
        };
        for (axis, want) in want.into_iter().enumerate() {
            let (pos, vel, acc) = (&mut self.pos[axis], &mut self.vel[axis], &mut self.acc[axis]);
            *acc += ((want - *vel) * 2.0 - *acc) * 0.1;
            *vel += *acc * DT;
            if is_noisy {
                *vel += rng.range(-0.01, 0.01);
            }
            *pos += *vel * DT;
            if pos.abs() > 50.0 {
                let wall = 100f32.copysign(*pos);
                (*pos, self.target[axis], *vel, *acc) = (wall - *pos, wall - self.target[axis], -*vel, -*acc);
            }
        }
        let speed = length(self.vel);
        if speed > 0.2 {
            let cos = self.vel[1] / speed;
            self.rot = [
                0.0,
                ((1.0 - cos) / 2.0).max(0.0).sqrt().copysign(self.vel[0]),
                0.0,
                ((1.0 + cos) / 2.0).max(0.0).sqrt(),
            ];
        } else if self.mode == Mode::Brake {
            (self.vel, self.acc, self.mode, self.timer) =
                ([0.0; 2], [0.0; 2], Mode::Rest, 60 + rng.below(241));
        }
    }
}

/// The messages of each tick, without end.
pub fn ticks(is_noisy: bool) -> impl Iterator<Item = Vec<Message>> {
    let mut rng = SplitMix64(SEED);
    let mut walkers: Vec<Walker> = (0..ACTORS).map(|_| Walker::new(&mut rng)).collect();
    let mut keys = [false; 8];
    std::iter::repeat_with(move || {
        let (rng, mut messages) = (&mut rng, Vec::new());
        if rng.below(15) == 0 {
            let code = rng.below(8) as usize;
            keys[code] = !keys[code];
            messages.push(Message {
                source: ACTORS,
                cause: None,
                payload: Payload::Key(Key { code: code as u8, pressed: keys[code] }),
            });
        }
        for (walker, source) in walkers.iter_mut().zip(0..) {
            let (transform, damage) = walker.step(rng, is_noisy);
            messages.push(Message { source, cause: None, payload: Payload::Transform(transform) });
            messages.extend(damage.map(|damage| Message {
                source,
                cause: Some(1),
                payload: Payload::Damage(damage),
            }));
        }
        messages
    })
}

pub fn generate(count: usize, is_noisy: bool) -> Workload {
    Workload {
        name: if is_noisy { "swarm_noisy" } else { "swarm" },
        actors: ACTORS,
        ticks: ticks(is_noisy).take(count).collect(),
    }
}
