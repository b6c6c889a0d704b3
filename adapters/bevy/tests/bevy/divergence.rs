//! What is said when a replay differs, or an app cannot be recorded.

use afteraction::Replay;
use afteraction_bevy::{BevyGame, LogApp, SeededRng};
use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Take, game, in_frame};

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Gold(u64);

fn earn(mut gold: ResMut<Gold>) {
    gold.0 += 1;
}

fn invest(mut gold: ResMut<Gold>) {
    gold.0 *= 2;
}

fn bank(add_systems: fn(&mut App) -> &mut App) -> BevyGame {
    game(move |app| _ = add_systems(app).init_resource::<Gold>().log_resource::<Gold>("gold"))
}

#[test]
fn a_divergence_names_the_systems_that_have_no_order() {
    let unordered = bank(|app| app.add_systems(Update, (earn, invest)));
    let ordered = [
        bank(|app| app.add_systems(Update, (earn, invest).chain())),
        bank(|app| app.add_systems(Update, (invest, earn).chain())),
    ];
    let takes = ordered.each_ref().map(|game| Take::headless(game, 5));
    let mut verdicts =
        takes.each_ref().map(|take| Replay::new(unordered.game(), &take.recording).verify().unwrap());
    verdicts.sort_by_key(|verdict| verdict.passed());

    let [diverged, matched] = &verdicts;
    assert!(matched.passed() && matched.suspects.is_empty());
    assert_eq!(diverged.suspects.len(), 1, "{diverged}");
    assert!(
        diverged
            .to_string()
            .contains("in Update, bevy::divergence::earn and bevy::divergence::invest share Gold"),
        "{diverged}"
    );
    let with_an_order = Replay::new(ordered[0].game(), &takes[1].recording).verify().unwrap();
    assert!(!with_an_order.passed() && with_an_order.suspects.is_empty());
}

#[test]
fn systems_that_only_one_app_has_do_not_reorder_the_others() {
    #[derive(Component)]
    struct Coin;

    let with_bystanders = |count: usize| {
        game(move |app| {
            let drop_coin = |mut commands: Commands| _ = commands.spawn(Coin);
            let count_coins =
                |coins: Query<&Coin>, mut gold: ResMut<Gold>| gold.0 += 100 * coins.count() as u64;
            (0..count).for_each(|_| _ = app.add_systems(Update, (|_: Commands| {}, || {}).chain()));
            app.add_systems(Update, (earn, drop_coin, invest, count_coins));
            app.init_resource::<Gold>().log_resource::<Gold>("gold");
        })
    };
    for count in 0..8 {
        let gold = Take::headless(&with_bystanders(count), 2).values("gold");
        assert_eq!(gold, [(0, afteraction::Value::U64(2)), (1, afteraction::Value::U64(106))], "{count}");
    }
}

#[test]
fn an_extra_random_draw_is_found_in_its_frame_though_nothing_is_logged() {
    let draw = |mut random: ResMut<SeededRng>| _ = random.next_u64();
    let take = Take::headless(&game(|_| {}), 9);
    let changed = game(move |app| _ = app.add_systems(Update, draw.run_if(in_frame(5))));
    let first = Replay::new(changed.game(), &take.recording).verify().unwrap().first.unwrap();
    assert_eq!((first.tick, &*first.part), (5, "bevy"));
}

#[test]
fn an_app_without_the_plugin_is_an_error_that_says_so() {
    let error = BevyGame::new("test", "1", |_: &(), _plugin| App::new()).game().start(0).unwrap_err();
    assert!(error.to_string().contains("plugin.with(DefaultPlugins)"), "{error}");
}
