//! Bots in a game that crashes, on a level without any physics. `examples/soldier` tests the rest.

use afteraction::{
    Body, BotAction, BotAdapter, Bots, Builder, Bus, BusError, Game, Launcher, RayHit, Recording, Replay,
    State, Tick,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::support::{game, run};

const SIDE: f32 = 12.0;

#[derive(Serialize, Deserialize)]
enum Order {
    Appear(String, [f32; 3]),
    Walk([f32; 2]),
    Dig,
}

#[derive(Serialize, Deserialize)]
struct Pawn {
    at: [f32; 2],
    walk: [f32; 2],
}

struct Board;

impl BotAdapter for Board {
    fn body(&self, _: &State) -> Body {
        Body::new(0.3, 1.8)
    }

    fn bounds(&self, _: &State) -> [[f32; 3]; 2] {
        [[0.0; 3], [SIDE, 0.0, SIDE]]
    }

    /// A floor, with walls as high as the sky.
    fn cast_ray(&self, _: &State, origin: [f32; 3], direction: [f32; 3], reach: f32) -> Option<RayHit> {
        let is_on_board = [origin[0], origin[2]].iter().all(|at| (0.0..SIDE).contains(at));
        let to_side = |axis: usize| {
            (if direction[axis] > 0.0 { SIDE - origin[axis] } else { origin[axis] }) / direction[axis].abs()
        };
        let distance = if direction[1] < 0.0 { origin[1] } else { to_side(0).min(to_side(2)) };
        (is_on_board && (0.0..=reach).contains(&distance))
            .then_some(RayHit::new(distance, direction.map(|along| -along)))
    }

    fn spawn(&self, bus: &Bus, bot: &str, feet: [f32; 3]) -> Result<(), BusError> {
        bus.input(Order::Appear(bot.to_owned(), feet))
    }

    fn locate(&self, state: &State, bot: &str) -> Option<[f32; 3]> {
        state.actor::<Pawn>(state.find(bot)?).map(|pawn| [pawn.at[0], 0.0, pawn.at[1]])
    }

    fn act(&self, bus: &Bus, bot: &str, action: BotAction) -> Result<(), BusError> {
        match action {
            BotAction::Walk(walk) => bus.input_about(bus.find(bot).unwrap(), Order::Walk(walk)),
            BotAction::Other("dig") => bus.input_about(bus.find(bot).unwrap(), Order::Dig),
            _ => Ok(()),
        }
    }

    fn other_actions(&self) -> &[&'static str] {
        &["dig"]
    }
}

fn board(more: impl Fn(&mut Builder) + Send + Sync + 'static) -> Game {
    game(move |game| {
        game.input::<Order>("order").component("spawner", ()).on(|_, order: &Order, ctx| {
            if let Order::Appear(name, [x, _, z]) = order {
                ctx.spawn_named(name, Pawn { at: [*x, *z], walk: [0.0; 2] });
            }
        });
        let obey = |pawn: &mut Pawn, order: &Order, _: &mut afteraction::Ctx<'_>| match order {
            Order::Walk(walk) => pawn.walk = *walk,
            _ => assert!(pawn.at[0] < 10.0, "dug into a pipe at {}", pawn.at[1]),
        };
        game.actor::<Pawn>("pawn").on(obey).on_tick(|pawn, tick: &Tick, _| {
            pawn.at =
                [0, 1].map(|axis| (pawn.at[axis] + 4.0 * tick.dt * pawn.walk[axis]).clamp(0.3, SIDE - 0.3));
        });
        more(game);
    })
}

/// Each finding, once its recording has been seen to crash again.
fn crashes(game: &Game, plan: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("plan"), plan).unwrap();
    let line = ["test".into(), "playtest".into(), "--plan".into(), path("plan"), "--out".into(), path("out")];
    let code = run(&Launcher::new(game).bots(Bots::new(Board)), line);
    let report: Value = serde_json::from_slice(&std::fs::read(path("out/findings.json")).unwrap()).unwrap();
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!(code, u8::from(!findings.is_empty()).into());
    for finding in &findings {
        // A report in a user's own folder names its files from itself.
        let name = finding["recording"].as_str().unwrap();
        let recording = Recording::open(name).or_else(|_| Recording::open(path("out").join(name))).unwrap();
        assert_eq!(Replay::new(game, &recording).verify().unwrap().crash_recurred(), Some(true));
    }
    findings
}

#[test]
fn a_panic_is_one_finding_at_the_bot_that_caused_it() {
    for behaviour in ["random", "explore"] {
        let findings = crashes(&board(|_| {}), &format!("[[bots]]\nbehaviour = '{behaviour}'\nseconds = 30"));
        let [finding] = &findings[..] else { panic!("{findings:?}") };
        assert!(
            finding["kind"] == "panic"
                && finding["position"][0].as_f64() >= Some(10.0)
                && finding["count"].as_u64() > Some(1)
        );
    }
}

#[test]
fn a_broken_invariant_is_found_even_without_saved_state() {
    let game = board(|game| {
        _ = game.unsaved_component("engine", 0u8, |engine: &u8| *engine);
        game.invariant("the corner is barred", |state| {
            state
                .actors::<Pawn>()
                .all(|(_, pawn)| pawn.at[0] + pawn.at[1] > 2.0)
                .then_some(())
                .ok_or("it is not".into())
        });
    });
    let findings = crashes(&game, "");
    assert!(
        findings.len() == 1
            && findings[0]["kind"] == "invariant"
            && findings[0]["position"][2].as_f64() < Some(2.0)
    );
}

#[test]
fn a_crash_that_takes_several_bots_says_so_and_is_recorded_with_them() {
    let game = board(|game| {
        game.component("crowd", 0u8).on(|_, _: &Tick, ctx| assert!(ctx.actors::<Pawn>().count() < 2));
    });
    let stand = "[[bots]]\nbehaviour = 'stand'";
    assert!(crashes(&game, stand)[0]["description"].as_str().unwrap().contains("batch = 1"));
    assert!(crashes(&game, &format!("batch = 1\n{stand}")).is_empty());
}
