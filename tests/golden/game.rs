//! The game that the golden files were recorded from. Its behaviour is as frozen as they are.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Duration;

use afteraction::{
    ActorId, Buttons, CaptureJob, Combination, Control, Ctx, Feature, Game, Image, Joint, Pose, Skeleton,
    State, Step, Tick, Timer,
};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Setup {
    pub is_variable: bool,
    pub bonus: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Recruit { name: String },
    Dismiss,
    Panic,
}

/// Numbers that suit each order of differences.
#[derive(Serialize, Deserialize)]
struct Curves {
    line: u64,
    square: u64,
    cube: u64,
}

/// The same for each actor apart, and for each place in a list.
#[derive(Serialize, Deserialize)]
struct Moved {
    curves: Curves,
    trail: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
enum Tree {
    Leaf,
    Twig(i8),
    Fork { left: Box<Tree>, right: Vec<Tree> },
}

/// Every kind of value.
#[derive(Serialize, Deserialize)]
struct Menagerie {
    unsigned: (u8, u16, u32, u64, u128),
    signed: (i8, i16, i32, i64, i128),
    floats: (f32, f64),
    others: ((), bool, char, String),
    bytes: std::ffi::CString,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sometimes: Option<u8>,
    friend: Option<ActorId>,
    by_name: BTreeMap<String, u8>,
    by_place: BTreeMap<(u8, u8), u8>,
    tree: Tree,
}

#[derive(Serialize, Deserialize)]
struct Walker {
    seed: u64,
    steps: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Keeper {
    score: u64,
    clock: u64,
}

#[derive(Serialize, Deserialize)]
struct Sleeper;

fn curves(seed: u64, x: u64) -> Curves {
    Curves { line: seed + x * (seed % 97), square: seed + x * x * 1009, cube: seed + x * x * x * 100_003 }
}

fn menagerie(ctx: &mut Ctx<'_>) -> Menagerie {
    let (bits, turn) = (ctx.rng().next_u64(), ctx.tick() as usize / 10 % 4);
    let twig = Tree::Twig(bits as i8);
    let inner = Tree::Fork { left: Box::new(Tree::Leaf), right: vec![twig, Tree::Leaf] };
    Menagerie {
        unsigned: (bits as u8, bits as u16, bits as u32, bits, u128::MAX - u128::from(bits)),
        signed: (bits as i8, bits as i16, bits as i32, bits as i64, i128::MIN + i128::from(bits)),
        floats: ([f32::NAN, -0.0, f32::INFINITY, ctx.rng().f32()][turn], ctx.rng().f64()),
        others: ((), bits & 1 == 1, ['a', 'é', '\n', '🦀'][turn], "größer \"als\"".repeat(turn)),
        bytes: c"\x01\xff".into(),
        sometimes: (turn == 1).then_some(7),
        friend: ctx.find("ada").filter(|_| turn != 2),
        by_name: [("a".to_owned(), 1), ("b".to_owned(), 2)].into_iter().take(turn).collect(),
        by_place: [((1, 2), 3)].into(),
        tree: if turn == 0 { Tree::Leaf } else { Tree::Fork { left: Box::new(inner), right: Vec::new() } },
    }
}

fn keep(keeper: &mut Keeper, _: &Tick, ctx: &mut Ctx<'_>) {
    let tick = ctx.tick();
    keeper.score += u64::from(ctx.setup::<Setup>().bonus) + u64::from(ctx.get::<Buttons<u8>>().is_down(&1));
    ctx.send(curves(5, tick));
    if tick.is_multiple_of(10) {
        keeper.clock = ctx.external("clock", || 1_000_000 + tick);
        let menagerie = menagerie(ctx);
        ctx.send(menagerie);
        ctx.cover("gait", || {
            let mut marks = Combination::new();
            marks.mark(Feature::new("w", "walking")).nest(Feature::new("s", "with"), |marks| {
                marks.mark(Feature::new(
                    if tick < 40 { "h" } else { "u" },
                    if tick < 40 { "head" } else { "upper body" },
                ));
            });
            marks
        });
    }
}

pub fn game() -> Game {
    Game::new("golden", "1", |setup: &Setup, game| {
        if setup.is_variable {
            game.step(Step::Variable);
        }
        game.input::<Order>("order").polled::<Buttons<u8>>("buttons").asset("map", [1, 2, 3]);
        game.message::<Curves>("curves").message::<Moved>("moved").message::<Menagerie>("menagerie");
        game.shared("alarms", 0u32).dormant_component::<Sleeper>("sleeper");
        game.component("keeper", Keeper::default())
            .on(keep)
            .on(|_, _: &Timer, ctx| {
                *ctx.get_mut::<u32>() += 1;
                ctx.send(Control::tag(format!("alarm-{}", ctx.get::<u32>())));
            })
            .on(|_, order: &Order, ctx| match (order, ctx.about()) {
                (Order::Recruit { name }, _) => _ = ctx.spawn_named(name, Walker { seed: 77, steps: 0 }),
                (Order::Dismiss, Some(actor)) => ctx.despawn(actor),
                (Order::Dismiss, None) => ctx.reject("whom?"),
                (Order::Panic, _) => panic!("as ordered"),
            });
        game.actor::<Walker>("walker").on_tick(|walker, _, ctx| {
            walker.steps += 1;
            let trail = [3, 1000].map(|stride| (walker.seed + walker.steps * stride) as u32).into();
            ctx.send(Moved { curves: curves(walker.seed, walker.steps), trail });
        });
        game.on_start(|ctx| {
            let [a, b, c] = [(); 3].map(|()| Walker { seed: ctx.rng().next_u64() >> 8, steps: 0 });
            let (ada, other) = (ctx.spawn_named("ada", a), ctx.spawn(b));
            ctx.spawn_named("bo", c);
            ctx.watch(ada, other);
            ctx.set_repeating_timer("alarm", None, Duration::from_millis(500));
        });
    })
}

pub fn capture(mut job: CaptureJob) -> ExitCode {
    let score = |state: &State| state.get::<Keeper>().score;
    let skeleton = Skeleton::new([("hips", None), ("head", Some(0))]).unwrap();
    job.set_poses(move |state, _| {
        let raised = Joint { translation: [0.0, score(state) as f32, 0.0], ..Joint::default() };
        Pose::new(&skeleton, vec![raised; 2]).ok()
    });
    job.set_renderer("bars");
    job.add_capture("score", score);
    while let Some(request) = job.poll() {
        let filled = score(job.bus());
        let pixel = |x, _| if u64::from(x) < filled { [255; 4] } else { [0, 0, 80, 255] };
        job.answer(Image::from_fn(request.width, request.height, pixel).unwrap(), None);
    }
    job.finish()
}
