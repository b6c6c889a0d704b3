//! An existing game on legion, which has no adapter. `docs/ecs.md` goes through it.

use std::cell::RefCell;

use afteraction::bus::Outbox;
use afteraction::prelude::*;
use legion::world::Duplicate;
use legion::{Entity, IntoQuery, Resources, Schedule, SystemBuilder, World, any, component};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize)]
struct Position {
    x: f32,
    y: f32,
}

#[derive(Clone, Serialize)]
struct Health(u32);

/// What the player does.
#[derive(Serialize, Deserialize)]
struct Summon {
    x: f32,
}

#[derive(Serialize, Deserialize)]
struct Burnt {
    health_left: u32,
}

/// legion's own ids come from a counter of the whole process, so they differ from run to run.
#[derive(Clone, Copy)]
struct Id(ActorId);

#[derive(Default)]
struct Dungeon {
    world: World,
    spawned: u32,
}

impl Dungeon {
    fn number_new_entities(&mut self) {
        let new: Vec<Entity> =
            Entity::query().filter(!component::<Id>()).iter(&self.world).copied().collect();
        for entity in new {
            self.spawned += 1;
            self.world.entry(entity).unwrap().add_component(Id(ActorId::entity(self.spawned, 0)));
        }
    }
}

impl Clone for Dungeon {
    fn clone(&self) -> Self {
        let mut types = Duplicate::default();
        types.register_copy::<Id>();
        types.register_clone::<Position>();
        types.register_clone::<Health>();
        let mut world = World::default();
        world.clone_from(&self.world, &any(), &mut types);
        Self { world, spawned: self.spawned }
    }
}

fn schedule(lava_at: f32) -> Schedule {
    let walk = SystemBuilder::new("walk").with_query(<&mut Position>::query());
    let burn = SystemBuilder::new("burn").with_query(<(Entity, &Id, &Position, &mut Health)>::query());
    Schedule::builder()
        .add_system(
            walk.build(|_, world, (), query| query.par_for_each_mut(world, |position| position.y += 0.5)),
        )
        .add_system(burn.read_resource::<Outbox>().build(move |commands, world, outbox, query| {
            let outbox: &Outbox = outbox;
            query.par_for_each_mut(world, |(_, id, position, health)| {
                if position.y > lava_at {
                    health.0 -= 1;
                    outbox.by(id.0).send(Burnt { health_left: health.0 });
                }
            });
            query
                .iter_mut(world)
                .filter(|(.., health)| health.0 == 0)
                .for_each(|(&dead, ..)| commands.remove(dead));
        }))
        .build()
}

#[derive(Serialize)]
struct Monster<'w> {
    position: &'w Position,
    health: &'w Health,
}

fn game(lava_at: f32) -> Game {
    Game::new("dungeon", "1.0", move |_: &(), game| {
        let systems = RefCell::new(schedule(lava_at));
        game.input::<Summon>("summon").message::<Burnt>("burnt");
        game.cloned_component("dungeon", Dungeon::default(), |dungeon| dungeon.spawned)
            .on(|dungeon, &Summon { x }, _| _ = dungeon.world.push((Position { x, y: 0.0 }, Health(30))))
            .on(move |dungeon, _: &Tick, ctx| {
                dungeon.number_new_entities();
                let mut resources = Resources::default();
                resources.insert(Outbox::new());
                systems.borrow_mut().execute(&mut dungeon.world, &mut resources);
                ctx.send_all(&resources.get::<Outbox>().unwrap());
            });
        game.show_actors("monster", |dungeon: &Dungeon, shown| {
            for (id, position, health) in <(&Id, &Position, &Health)>::query().iter(&dungeon.world) {
                shown.add(id.0, Monster { position, health });
            }
        });
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("dungeon.aarec");
    let mut bus = game(20.0).start(0)?;
    let recorder = Recorder::to_file(&path).keep_state(true).attach(&mut bus)?;
    let mut hashes = vec![bus.hash()?];
    for tick in 0..300 {
        if tick % 7 == 0 {
            bus.input(Summon { x: tick as f32 })?;
        }
        bus.step()?;
        hashes.push(bus.hash()?);
    }
    recorder.finish(&bus)?;

    let recording = Recording::open(&path)?;
    let replay = Replay::new(&game(20.0), &recording);
    let checkup = replay.check()?;
    assert!(checkup.findings.is_empty() && checkup.notes.is_empty(), "{checkup}");
    let mut player = replay.player()?;
    for tick in [250, 249, 100, 299] {
        player.seek(tick)?;
        assert_eq!(player.bus().hash()?, hashes[tick as usize]);
    }

    let verdict = Replay::new(&game(19.0), &recording).verify()?;
    println!("With the lava moved: {verdict}");
    assert_eq!(verdict.first.and_then(|first| first.field).as_deref(), Some("e1.health"));
    Ok(())
}

#[test]
fn it_replays_seeks_and_traces_a_changed_constant() {
    main().unwrap();
}
