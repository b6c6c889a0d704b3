//! What a game in someone else's loop needs: polled keys, scrubbing, and taking over.

use std::time::Duration;

use afteraction::{Control, Game, Keys, Recorder, Recording, Replay, Scrub, Session, Tick};

use crate::support::{Memory, assert_says, game, record, record_with, steps};

const FRAME: Duration = Duration::from_micros(16_667);

#[derive(Debug, Clone, Copy)]
enum Key {
    Left,
    Right,
    Space,
    KeyT,
}

/// Each press and release, such as `+Left`.
fn typist(is_saved: bool) -> Game {
    game(move |game| {
        game.polled::<Keys>("keys");
        let typed = match is_saved {
            true => game.component("typed", String::new()),
            false => game.unsaved_component("typed", String::new(), String::clone),
        };
        typed.on(|typed, _: &Tick, ctx| {
            for key in [Key::Left, Key::Right, Key::Space] {
                typed.extend(ctx.get::<Keys>().was_pressed(key).then(|| format!("+{key:?}")));
                typed.extend(ctx.get::<Keys>().was_released(key).then(|| format!("-{key:?}")));
            }
        });
    })
}

/// Twenty seconds with Left and Space held, and a tag after ten.
fn holding(game: &Game) -> Recording {
    record(game, |bus| {
        bus.poll(Keys::new([Key::Left, Key::Space], [])).unwrap();
        steps(bus, 600);
        bus.input(Control::tag("half")).unwrap();
        steps(bus, 600);
    })
}

#[test]
fn taps_within_frames_are_each_a_press_and_a_release() {
    let mut session = Session::from(typist(true).start(0).unwrap());
    for pressed in [vec![Key::Space], vec![Key::Space], vec![]] {
        session.advance_with(Keys::new([], pressed), FRAME).unwrap();
    }
    assert_eq!(session.bus().get::<String>(), "+Space-Space+Space-Space");
}

#[test]
fn a_take_over_trades_the_recorded_keys_for_the_hands_in_a_recording_that_verifies() {
    for is_saved in [true, false] {
        let (game, memory) = (typist(is_saved), Memory::default());
        let old = holding(&game);
        let mut session = Session::from(Replay::new(&game, &old).player().unwrap());
        session.record(Recorder::to_writer(memory.clone())).unwrap();
        let hand = || Keys::new([Key::Right, Key::Space], []);
        session.advance_with(hand(), FRAME).unwrap();
        session.scrub(Scrub::To(0.75)).unwrap();
        session.scrub(Scrub::for_key(Key::KeyT).unwrap()).unwrap();
        session.advance_with(hand(), 2 * FRAME).unwrap();
        assert_eq!(session.bus().get::<String>(), "+Left+Space-Left+Right");
        session.finish().unwrap();

        let new = memory.open();
        assert_eq!((new.start(), new.end()), (if is_saved { 900 } else { 0 }, 902));
        assert_eq!(new.parent(), Some((old.id(), 900)));
        assert_eq!(new.tags().len(), usize::from(!is_saved));
        assert!(Replay::new(&game, &new).verify().unwrap().passed());
    }
}

#[test]
fn scrubbing_goes_where_its_keys_say() {
    use Scrub::{Jump, JumpBack, NextTag, PreviousTag, Step, StepBack, To};
    let game = typist(true);
    let mut player = Replay::new(&game, &holding(&game)).player().unwrap();
    let route = [
        (Step, 1),
        (Jump, 301),
        (NextTag, 600),
        (StepBack, 599),
        (JumpBack, 299),
        (JumpBack, 0),
        (To(7.0), 1200),
        (Jump, 1200),
        (PreviousTag, 600),
    ];
    for (command, tick) in route {
        player.scrub(command).unwrap();
        while player.seek_target().is_some() {
            player.advance(FRAME).unwrap();
        }
        assert_eq!(player.tick(), tick, "{command:?}");
    }
    assert_eq!((player.to_string(), player.progress()), ("PAUSE x1  600/1200  10.0s".to_owned(), 0.5));
    assert_eq!([Key::Left, Key::Right].map(Scrub::for_key), [Some(JumpBack), Some(Jump)]);
}

#[test]
fn a_playback_follows_messages_between_keyframes() {
    let game = game(|game| {
        game.log_only().message::<u8>("coin").shared("purse", 0u64);
        game.on_playback(|purse: &mut u64, coin: &u8, _| *purse += u64::from(*coin));
    });
    let memory = record_with(
        &game,
        |recorder| recorder.keyframe_every(4),
        |bus| {
            for coin in 1..=10u8 {
                bus.publish(coin)
                    .and(bus.edit(|ctx| *ctx.get_mut::<u64>() += u64::from(coin)))
                    .and(bus.step())
                    .unwrap();
            }
        },
    );
    let mut player = Replay::new(&game, &memory.open()).player().unwrap();
    for tick in [7, 4, 10, 1, 0, 5] {
        player.seek(tick).unwrap();
        assert_eq!(*player.bus().get::<u64>(), tick * (tick + 1) / 2);
    }
    let unregistered =
        crate::support::game(|game| _ = game.message::<u8>("coin").on_playback(|_: &mut u64, _: &u8, _| {}));
    assert_says(unregistered.start(0).unwrap_err(), &["`u64` is not registered"]);
}
