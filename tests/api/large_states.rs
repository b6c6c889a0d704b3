//! Actors that are hashed only as they change.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use afteraction::{ActorId, Ctx, Diff, Game, Replay, Tick};
use serde::{Deserialize, Serialize};

use crate::support::{assert_says, game, record, steps, warnings};

#[derive(Default, Serialize, Deserialize)]
struct Tree {
    height: f32,
    fruit: Option<Vec<u8>>,
    nests: HashMap<u8, u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scar: Option<(u8, String)>,
}

#[derive(Serialize, Deserialize)]
struct Rain(u8);

/// Changes a few trees in most ticks, by each way that there is.
fn tend(ctx: &mut Ctx<'_>) {
    let ids: Vec<ActorId> = ctx.actors::<Tree>().map(|(id, _)| id).collect();
    for _ in 0..ctx.rng().below(6) {
        let id = ids[ctx.rng().below(ids.len() as u64) as usize];
        let amount = ctx.rng().below(200) as u8;
        match ctx.rng().below(120) {
            0 => ctx.despawn(id),
            1 => _ = ctx.spawn(Tree::default()),
            2 => ctx.actors_mut::<Tree>().for_each(|(_, tree)| tree.height += 1.0),
            3 => ctx.for_each_actor(|_, tree: &mut Tree, _| tree.fruit = None),
            4..8 => ctx.actor_mut::<Tree>(id).unwrap().scar = Some((amount, "axe".to_owned())),
            8..20 => _ = ctx.actor_mut::<Tree>(id).unwrap().nests.insert(0, amount),
            20..60 => ctx.actor_mut::<Tree>(id).unwrap().height += f32::from(amount),
            _ => ctx.send_about(id, Rain(amount)),
        }
    }
}

fn forest(hashes_on_change: bool) -> Game {
    game(move |game| {
        game.message::<Rain>("rain");
        let trees = game
            .actor::<Tree>("tree")
            .on(|tree, rain: &Rain, _| tree.fruit.get_or_insert_default().push(rain.0));
        let _ = if hashes_on_change { trees.hash_on_change() } else { trees };
        game.on_start(|ctx| (0..100).for_each(|_| _ = ctx.spawn(Tree::default())));
        game.component("gardener", ()).on(|(), _: &Tick, ctx| tend(ctx));
    })
}

#[test]
fn hashing_on_change_stores_the_very_same_hashes_and_digests() {
    let play = |bus: &mut afteraction::Bus| {
        steps(bus, 100);
        let saved = bus.snapshot().unwrap();
        steps(bus, 50);
        bus.restore(&saved).unwrap();
        steps(bus, 150);
    };
    let [all, on_change] = [false, true].map(|hashes_on_change| record(&forest(hashes_on_change), play));
    assert!(Diff::new(&all, &on_change).run().unwrap().is_same());
    assert!(Replay::new(&forest(true), &all).verify().unwrap().passed());

    use afteraction_store::Blocks;
    let [expected, actual] = [all, on_change].map(|recording| {
        let blocks = recording.entries().iter().skip(1).map(|entry| recording.block(entry).unwrap().bytes);
        blocks.collect::<Vec<_>>()
    });
    assert!(expected == actual);
}

#[test]
fn an_actor_that_changes_unseen_is_found_out() {
    let game = game(|game| {
        let _ = game.actor::<AtomicU32>("counter").hash_on_change();
        game.on_start(|ctx| (0..10).for_each(|_| _ = ctx.spawn(AtomicU32::new(0))));
        game.component("cheat", ()).on(|(), _: &Tick, ctx| {
            ctx.actors::<AtomicU32>().for_each(|(_, counter)| _ = counter.fetch_add(1, Ordering::Relaxed));
        });
    });
    assert_says(
        warnings(|| drop(record(&game, |bus| steps(bus, 5)))),
        &["has changed unseen", "hash_on_change"],
    );
}
