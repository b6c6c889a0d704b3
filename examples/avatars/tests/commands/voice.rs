//! What a listener hears, measured in each channel.

use std::f32::consts::TAU;

use afteraction::{Bus, Rng};
use afteraction_net::{Client, Endpoint, Request as Control, Server, Tcp};
use avatars::protocol::{Filter, HeardVoice, Request, Said, Steer, packed};
use avatars::voice::{Ear, FRAME, Layout, Mouth, RATE};
use avatars::{Role, Setup, TICK, game, positions, protocol};
use glam::Vec2;

use crate::processes::serve;
use crate::shell::Shell;

const MIDDLE: Vec2 = Vec2::splat(30.0);
const PITCH: f32 = 240.0;
const AMPLITUDE: f32 = 0.3;
const TICK_SAMPLES: usize = RATE as usize / 30;

fn tone(start: usize, length: usize) -> Vec<f32> {
    (start..start + length)
        .map(|index| AMPLITUDE * (TAU * PITCH * (index % RATE as usize) as f32 / RATE as f32).sin())
        .collect()
}

/// Of each channel, as a share of the tone's.
fn levels(samples: &[f32], channels: usize) -> Vec<f32> {
    let power = |channel| samples.iter().skip(channel).step_by(channels).map(|it| it * it).sum::<f32>();
    (0..channels)
        .map(|channel| (2.0 * power(channel) * channels as f32 / samples.len() as f32).sqrt() / AMPLITUDE)
        .collect()
}

fn read(shell: &Shell, name: &str) -> (hound::WavSpec, Vec<f32>) {
    let reader = hound::WavReader::open(shell.path(name)).unwrap();
    (reader.spec(), reader.into_samples::<i16>().map(|sample| f32::from(sample.unwrap()) / 32767.0).collect())
}

/// A server, and the players `ear` and `mouth`, who hums all the while.
struct Stage {
    server: (Server, Bus),
    players: Vec<(Client, Bus)>,
    mouth: Mouth,
}

impl Stage {
    fn new(shell: &Shell) -> Self {
        let (mut bus, listener) = (game().start(1).unwrap(), Tcp::listen(0).unwrap());
        let endpoint = Endpoint::new(&protocol()).recordings(shell.path(""));
        let join = |name: &str| {
            let mut bus = game()
                .start_with(&Setup { role: Role::Player(name.to_owned()), ..Setup::default() }, 0)
                .unwrap();
            (endpoint.clone().join(Tcp::connect(listener.address()).unwrap(), &mut bus).unwrap(), bus)
        };
        let players = vec![join("ear"), join("mouth")];
        let mut server = endpoint.serve(listener, &mut bus).unwrap();
        server.request(&mut bus, &Control::Start("server".into())).unwrap();
        Self { server: (server, bus), players, mouth: Mouth::new(Filter::Natural).unwrap() }
    }

    fn step(&mut self) {
        for voice in
            self.mouth.say(&tone(self.server.1.tick() as usize * TICK_SAMPLES, TICK_SAMPLES)).unwrap()
        {
            self.players[1].1.input(voice).unwrap();
        }
        self.players.iter_mut().for_each(|(client, bus)| _ = client.advance(bus, TICK).unwrap());
        self.server.0.advance(&mut self.server.1, TICK).unwrap();
    }

    fn walk(&mut self, player: usize, goal: Vec2) {
        for _ in 0..1000 {
            self.step();
            let found =
                positions(&self.server.1).into_iter().find(|(name, _)| name == ["ear", "mouth"][player]);
            let Some((_, [x, _, y])) = found else { continue };
            let way = goal - Vec2::new(x, y);
            let pace = if way.length() < 0.1 { 0.0 } else { (way.length() / 3.0).min(1.0) };
            self.players[player].1.input(Steer(packed(way).map(|it| (f32::from(it) * pace) as i8))).unwrap();
            if pace == 0.0 {
                return;
            }
        }
        panic!("player {player} has not reached {goal}");
    }

    /// Returns the samples in which nothing has moved.
    fn stand(&mut self) -> std::ops::Range<usize> {
        (0..25).for_each(|_| self.step());
        let end = self.server.1.tick() as usize;
        (end - 10) * TICK_SAMPLES..end * TICK_SAMPLES
    }
}

#[test]
fn each_channel_follows_a_speaker_round_the_listener_and_is_silent_out_of_range_or_when_ignored() {
    const SILENCE: ([f32; 2], [f32; 6]) = ([0.0; 2], [0.0; 6]);
    let stations = [
        (Vec2::new(0.0, -5.0), ([0.47, 0.47], [0.0, 0.0, 0.67, 0.0, 0.0, 0.0])),
        (Vec2::new(5.0, 0.0), ([0.0, 0.67], [0.0, 0.26, 0.0, 0.0, 0.0, 0.62])),
        (Vec2::new(0.0, 5.0), ([0.47, 0.47], [0.0, 0.0, 0.0, 0.0, 0.47, 0.47])),
        (Vec2::new(-5.0, 0.0), ([0.67, 0.0], [0.26, 0.0, 0.0, 0.0, 0.62, 0.0])),
        (Vec2::new(-12.0, 0.0), ([0.2, 0.0], [0.08, 0.0, 0.0, 0.0, 0.18, 0.0])),
        (Vec2::new(-16.0, 0.0), SILENCE),
        (Vec2::new(-2.5, -4.33), ([0.62, 0.26], [0.67, 0.0, 0.0, 0.0, 0.0, 0.0])),
    ];
    let shell = Shell::new();
    let mut stage = Stage::new(&shell);
    stage.walk(0, MIDDLE);
    let mut expected = Vec::new();
    for (offset, levels) in stations {
        stage.walk(1, MIDDLE + offset);
        expected.push((stage.stand(), levels));
    }
    for (player, other) in [(0, "mouth"), (1, "ear")] {
        for (request, levels) in
            [(Request::Ignore(other.into()), SILENCE), (Request::Forgive(other.into()), stations[6].1)]
        {
            stage.players[player].1.input(request).unwrap();
            expected.push((stage.stand(), levels));
        }
    }
    drop(stage);

    assert!(
        shell.json(0, "listen server.aarec --as ear -o stereo.wav")["speakers"]["mouth"]["frames"].as_u64()
            > Some(500)
    );
    shell.text(0, "listen server.aarec --as ear -o surround.wav --layout 5.1");
    let [(spec, stereo), (_, surround)] = ["stereo.wav", "surround.wav"].map(|name| read(&shell, name));
    assert_eq!((spec.channels, spec.bits_per_sample, spec.sample_rate), (2, 16, 48_000));
    for (station, (span, (two, six))) in expected.into_iter().enumerate() {
        for (samples, wanted) in [(&stereo, &two[..]), (&surround, &six[..])] {
            let channels = wanted.len();
            let found = levels(&samples[span.start * channels..span.end * channels], channels);
            let tolerance = if two == SILENCE.0 { 0.0 } else { 0.08 };
            let is_near = found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() <= tolerance);
            assert!(is_near, "station {station}: {found:?}, and not {wanted:?}");
        }
    }

    assert!(shell.text(0, "listen server.aarec --as mouth -o other.wav").contains("no voice was sent"));
    shell.refuses("listen server.aarec --as nose -o nose.wav", &["nobody in this recording", "mouth"]);
    shell.refuses("listen server.aarec --as ear -o stereo.wav", &["--force"]);
    shell.refuses("listen server.aarec --as ear -o server.aarec --force", &["recording itself"]);
    shell.text(0, "clip server.aarec --to 200 -o short.aarec");
    shell.text(0, "share short.aarec -o shared.aarec");
    assert!(!shell.text(0, "cat shared.aarec --all").contains("opus"));
    shell.refuses("listen shared.aarec --as ear -o shared.wav", &["leaves voice out"]);
    shell.text(0, "replay shared.aarec -o replayed.aarec");
    shell.refuses("listen replayed.aarec --as ear -o shared.wav", &["leaves voice out"]);
    shell.refuses("listen server.aarec --as ear --to 1 -o early.wav", &["was not in the world"]);
}

/// A tone from the right, for so many frames of which a share is lost. Returns the right channel.
fn transmit(filter: Filter, frames: usize, loss: f64) -> Vec<f32> {
    let (mut mouth, mut ear, mut random) =
        (Mouth::new(filter).unwrap(), Ear::new(Layout::Stereo), Rng::new(1, "loss"));
    let mut heard = vec![0.0; 2 * FRAME * frames];
    for (index, samples) in heard.chunks_mut(2 * FRAME).enumerate() {
        for voice in
            mouth.say(&tone(index * FRAME, FRAME)).unwrap().into_iter().filter(|_| !random.chance(loss))
        {
            ear.hear(&HeardVoice {
                said: Said { from: "mouth".into(), frames: vec![voice] }.into(),
                gain: 1.0,
                way: [127, 0],
            });
        }
        ear.fill(samples);
    }
    heard.into_iter().skip(1).step_by(2).skip(10 * FRAME).collect()
}

#[test]
fn a_twentieth_of_the_frames_lost_leaves_no_gap() {
    let heard = transmit(Filter::Natural, 500, 0.05);
    let quietest = heard.chunks(FRAME).map(|frame| levels(frame, 1)[0]).fold(1.0, f32::min);
    assert!(quietest > 0.2 && levels(&heard, 1)[0] > 0.9, "{quietest}");
}

#[test]
fn each_filter_moves_a_tone_where_it_should() {
    for (filter, wanted) in [
        (Filter::Natural, vec![240]),
        (Filter::Robot, vec![180, 300]),
        (Filter::Giant, vec![168]),
        (Filter::Pixie, vec![360]),
        (Filter::Radio, vec![240]),
    ] {
        let heard = transmit(filter, 35, 0.0);
        let strength = |hertz: &i32| {
            let turned = heard.iter().zip(0..).map(|(&sample, index)| {
                sample * Vec2::from_angle(TAU * (hertz * index % 48_000) as f32 / 48_000.0)
            });
            turned.sum::<Vec2>().length()
        };
        let peak = (100..500).step_by(2).max_by(|a, b| strength(a).total_cmp(&strength(b))).unwrap();
        assert!(wanted.iter().any(|wanted| (peak - wanted).abs() <= 4), "{filter:?}: {peak} Hz");
        assert_eq!(levels(&heard, 1)[0] < 0.45, filter == Filter::Radio, "{filter:?}");
    }
}

#[test]
fn a_wav_file_of_any_rate_is_heard_by_another_process() {
    let shell = Shell::new();
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 24,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = hound::WavWriter::create(shell.path("hum.wav"), spec).unwrap();
    for index in 0..2 * 2 * 44_100 {
        file.write_sample(((TAU * PITCH * (index / 2) as f32 / 44_100.0).sin() * 4e6) as i32).unwrap();
    }
    file.finalize().unwrap();
    shell.write("notes.wav", "these are notes");
    shell.write("cut.wav", &std::fs::read(shell.path("hum.wav")).unwrap()[..200]);

    // As it comes through a pipe.
    let mut bytes = std::fs::read(shell.path("hum.wav")).unwrap();
    let length = bytes.windows(4).position(|tag| tag == b"data").unwrap() + 4;
    bytes[length..][..4].copy_from_slice(&0x7fff_effc_u32.to_le_bytes());
    shell.write("hum.wav", bytes);

    let (_server, address) = serve(&shell, "--side 10 --record server");
    for name in ["notes", "cut"] {
        assert!(
            shell.run(2, &format!("join {address} --bot --say {name}.wav"))[1].contains("give a WAV file")
        );
    }
    let mut listener = crate::processes::start(
        &shell,
        &format!("join {address} --bot --name ear --seed 1 --hear live.wav --ticks 180"),
    );
    crate::processes::wait_until(|| {
        shell.json(0, &format!("control {address} status --token boss"))["clients"] == 1
    });
    shell.text(0, &format!("join {address} --bot --name mouth --seed 1 --say hum.wav --ticks 90"));
    assert!(listener.0.wait().unwrap().success());
    let (_, heard) = read(&shell, "live.wav");
    let loud = heard.chunks(2 * FRAME).filter(|frame| levels(frame, 1)[0] > 0.03).count();
    assert!((30..=130).contains(&loud), "{loud} frames");
}
