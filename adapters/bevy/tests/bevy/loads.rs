//! Assets land in the recorded frame, however long they take.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::Duration;

use afteraction::{Replay, Value};
use afteraction_bevy::{BevyGame, LogApp};
use bevy_app::{App, AppExit, PluginGroup, PluginGroupBuilder, Startup, TaskPoolPlugin, Update};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetLoader, AssetMetaCheck, AssetPlugin, AssetServer, Handle, LoadContext,
    UntypedHandle,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::support::{Take, game, start_pools};

/// Its file has a word on each line: `needs:PATH`, `reads:PATH`, `part:LABEL`, `slow` or `broken`.
#[derive(Asset, TypePath, Default)]
struct Note(#[dependency] Vec<Handle<Note>>);

/// How long a `slow` note takes, and how long any other.
#[derive(TypePath, Clone, Copy)]
struct Disk([u64; 2]);

const UNEVEN: Disk = Disk([60, 0]);
const REVERSED: Disk = Disk([0, 25]);
const INSTANT: Disk = Disk([0, 0]);

impl AssetLoader for Disk {
    type Asset = Note;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> io::Result<Note> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (text, mut note) = (String::from_utf8(bytes).unwrap(), Note::default());
        for (word, rest) in text.lines().filter_map(|line| line.split_once(':')) {
            match word {
                "needs" => note.0.push(context.load(rest.to_owned())),
                "reads" => _ = context.read_asset_bytes(rest.to_owned()).await.map_err(io::Error::other)?,
                _ => _ = context.add_labeled_asset(rest.to_owned(), Note::default()),
            }
        }
        std::thread::sleep(Duration::from_millis(self.0[usize::from(!text.contains("slow"))]));
        if text.contains("broken") { Err(io::Error::other("it is broken")) } else { Ok(note) }
    }

    fn extensions(&self) -> &[&str] {
        &["note"]
    }
}

fn files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("quick.note", ""),
        ("level.note", "needs:tiles.note\nreads:heights.bin\nslow"),
        ("tiles.note", "needs:gone.note"),
        ("heights.bin", "1 2 3"),
        ("model.note", "part:arm\npart:leg\nslow"),
        ("broken.note", "broken"),
        ("songs/a.note", "slow"),
        ("songs/b.note", ""),
        ("songs/more/c.note", ""),
    ];
    std::fs::create_dir_all(folder.path().join("songs/more")).unwrap();
    files.into_iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[derive(Resource)]
struct Wanted(Vec<(&'static str, UntypedHandle)>);

/// All that the game can see of each load.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Progress(BTreeMap<String, String>);

#[derive(Message, Clone, Serialize, Deserialize)]
struct Arrived(String);

fn ask(mut commands: Commands, server: Res<AssetServer>) {
    let notes = [
        "quick.note",
        "level.note",
        "model.note",
        "model.note#arm",
        "model.note#leg",
        "broken.note",
        "missing.note",
    ];
    let mut wanted = notes.map(|path| (path, server.load::<Note>(path).untyped())).to_vec();
    wanted.push(("songs", server.load_folder("songs").untyped()));
    wanted.push(("untyped", server.load_builder().load_untyped("songs/b.note").untyped()));
    wanted.push(("made", server.add(Note::default()).untyped()));
    commands.insert_resource(Wanted(wanted));
}

fn look(
    (server, wanted): (Res<AssetServer>, Res<Wanted>),
    mut progress: ResMut<Progress>,
    mut events: MessageReader<AssetEvent<Note>>,
    mut arrived: MessageWriter<Arrived>,
    mut exit: MessageWriter<AppExit>,
    mut calm_frames: Local<u32>,
) {
    let word = |loaded, failed| {
        if loaded {
            "loaded"
        } else if failed {
            "failed"
        } else {
            "loading"
        }
    };
    for (name, handle) in &wanted.0 {
        let (own, _, all) = server.get_load_states(handle).unwrap();
        let seen = [word(own.is_loaded(), own.is_failed()), word(all.is_loaded(), all.is_failed())];
        progress.0.insert((*name).to_owned(), seen.join(" "));
    }
    let added = events
        .read()
        .filter_map(|event| if let AssetEvent::Added { id } = event { server.get_path(*id) } else { None });
    let mut paths: Vec<String> = added.map(|path| path.to_string()).collect();
    paths.sort();
    arrived.write_batch(paths.into_iter().map(Arrived));
    *calm_frames += u32::from(progress.0.values().all(|seen| !seen.contains("loading")));
    if *calm_frames == 3 {
        exit.write(AppExit::Success);
    }
}

struct Engine(AssetPlugin);

impl PluginGroup for Engine {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>().add(TaskPoolPlugin::default()).add(self.0)
    }
}

fn until_exit(mut app: App) -> AppExit {
    for _ in 0..20_000 {
        app.update();
        if let Some(exit) = app.should_exit() {
            return exit;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("the loads never ended");
}

fn loading(folder: &Path, disk: Disk, meta_check: AssetMetaCheck, more: fn(&mut App, bool)) -> BevyGame {
    let file_path = folder.to_str().unwrap().to_owned();
    start_pools();
    BevyGame::new("test", "1", move |_: &(), plugin| {
        let assets = AssetPlugin {
            file_path: file_path.clone(),
            meta_check: meta_check.clone(),
            ..AssetPlugin::default()
        };
        let (mut app, is_live) = (App::new(), plugin.is_live());
        app.add_plugins(plugin.with(Engine(assets)))
            .init_asset::<Note>()
            .register_asset_loader(disk)
            .init_resource::<Progress>()
            .add_message::<Arrived>()
            .add_systems(Startup, ask)
            .add_systems(Update, look)
            .log_resource::<Progress>("progress")
            .log_message::<Arrived>("arrived")
            .set_runner(until_exit);
        more(&mut app, is_live);
        app
    })
}

fn plain(folder: &TempDir, disk: Disk) -> BevyGame {
    loading(folder.path(), disk, AssetMetaCheck::Always, |_, _| {})
}

fn arrival(take: &Take, path: &str) -> u64 {
    take.values("arrived").iter().find(|(_, value)| value.as_str() == Some(path)).unwrap().0
}

#[test]
fn every_kind_of_load_lands_in_its_frame_on_a_faster_or_slower_disk() {
    let folder = files();
    for meta_check in [AssetMetaCheck::Always, AssetMetaCheck::Never] {
        let game = |disk| loading(folder.path(), disk, meta_check.clone(), |_, _| {});
        let take = Take::live(&game(UNEVEN));
        let last = take.values("progress").pop().unwrap().1.decode::<Progress>().unwrap().0;
        let ends =
            ["level.note", "model.note#leg", "broken.note", "songs", "untyped"].map(|name| &*last[name]);
        assert_eq!(
            ends,
            ["loaded failed", "loaded loaded", "failed failed", "loaded loaded", "loaded loaded"]
        );
        assert!(take.values("progress").len() > 3, "the loads must be spread over frames");
        for disk in [INSTANT, REVERSED] {
            let verdict = Replay::new(game(disk).game(), &take.recording).verify().unwrap();
            assert!(verdict.passed() && verdict.context.is_empty(), "{verdict}");
        }
    }
}

#[test]
fn a_run_that_nobody_plays_is_the_same_on_any_disk() {
    let folder = files();
    let [slow, quick] = [UNEVEN, REVERSED].map(|disk| Take::headless(&plain(&folder, disk), 6));
    assert_eq!(slow.values("progress"), quick.values("progress"));
    assert_eq!((arrival(&slow, "tiles.note"), arrival(&slow, "songs/more/c.note")), (1, 1));
}

#[test]
fn a_changed_file_is_named_whoever_reads_it() {
    for (file, text, named) in [
        ("tiles.note", Some("needs:gone.note\n"), r#""tiles.note" has changed"#),
        ("heights.bin", Some("1 2 4"), r#""heights.bin" has changed"#),
        ("quick.note", None, r#""quick.note" was read in the recorded run, but not"#),
        ("songs/z.note", Some(""), r#""songs/" has changed"#),
    ] {
        let folder = files();
        let take = Take::headless(&plain(&folder, INSTANT), 4);
        let path = folder.path().join(file);
        text.map_or_else(|| std::fs::remove_file(&path), |text| std::fs::write(&path, text)).unwrap();
        let verdict = Replay::new(plain(&folder, INSTANT).game(), &take.recording).verify().unwrap();
        assert!(verdict.to_string().contains(named) && verdict.context.len() == 1, "{verdict}");
    }
}

#[derive(Resource)]
struct Music(#[expect(dead_code, reason = "it keeps the asset")] Handle<Note>);

#[test]
fn a_load_that_only_one_run_asks_for_holds_up_neither() {
    let folder = files();
    fn play_music(app: &mut App, is_wanted: bool) {
        // There is no such file, so that it adds no event.
        let load = |mut commands: Commands, server: Res<AssetServer>| {
            commands.insert_resource(Music(server.load("music.note")))
        };
        app.add_systems(Startup, load.run_if(move || is_wanted));
    }
    let games: [fn(&mut App, bool); 2] = [play_music, |app, is_live| play_music(app, !is_live)];
    for more in games {
        let game = loading(folder.path(), INSTANT, AssetMetaCheck::Always, more);
        let verdict = Replay::new(game.game(), &Take::live(&game).recording).verify().unwrap();
        assert!(verdict.passed(), "{verdict}");
    }
}

#[test]
fn a_read_that_the_game_blocks_on_is_not_held_back() {
    #[derive(Resource, Clone, Serialize, Deserialize)]
    struct Heights(String);
    let folder = files();
    let game = loading(folder.path(), INSTANT, AssetMetaCheck::Always, |app, _| {
        let read = |mut commands: Commands, server: Res<AssetServer>| {
            let mut bytes = Vec::new();
            let reader = server.get_source(bevy_asset::io::AssetSourceId::Default).unwrap().reader();
            bevy_tasks::block_on(async {
                reader.read(Path::new("heights.bin")).await.unwrap().read_to_end(&mut bytes).await
            })
            .unwrap();
            commands.insert_resource(Heights(String::from_utf8(bytes).unwrap()));
        };
        app.add_systems(Startup, read).log_resource::<Heights>("heights");
    });
    assert_eq!(Take::headless(&game, 2).values("heights"), [(0, Value::Str("1 2 3".into()))]);
}

#[test]
fn a_server_that_came_before_the_plugin_is_suspected() {
    let early = |draws: bool| {
        BevyGame::new("test", "1", move |_: &(), plugin| {
            let mut app = App::new();
            app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), plugin));
            let draw = |mut random: ResMut<afteraction_bevy::SeededRng>| _ = random.next_u64();
            app.add_systems(Update, draw.run_if(move || draws));
            app
        })
    };
    start_pools();
    let verdict =
        Replay::new(early(true).game(), &Take::headless(&early(false), 2).recording).verify().unwrap();
    assert!(verdict.to_string().contains("pass `AssetPlugin` through `plugin.with`"), "{verdict}");
    let late = game(|app| _ = app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default())));
    let verdict = Replay::new(late.game(), &Take::headless(&early(true), 2).recording).verify().unwrap();
    assert!(!verdict.passed() && verdict.suspects.is_empty(), "{verdict}");
}
