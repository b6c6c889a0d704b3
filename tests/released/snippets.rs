//! The fragments in the released pages, each with just enough around it to compile.

#![allow(dead_code, reason = "they only have to compile")]

use std::process::ExitCode;

use afteraction::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn recording(mut bus: Bus) -> Result<u64> {
    let recorder = Recorder::to_file("run.aarec").attach(&mut bus)?;
    // ... the game runs ...
    let status = recorder.finish(&bus)?;
    Ok(status.ticks)
}

fn commands(game: fn() -> Game, run_window: fn(Session) -> ExitCode, draw_pictures: fn(CaptureJob) -> ExitCode) -> ExitCode {
    match afteraction::launch(&game()) {
        Launch::Play(session) => run_window(*session), // live, or --record FILE, or --play FILE
        Launch::Capture(job) => draw_pictures(*job),   // for test, accept, shot and view
        other => other.exit_code(),
    }
}

struct Purse(u32);

fn testing(mut job: CaptureJob, describe_scene: fn(&State) -> SceneGraph) -> Result<ExitCode> {
    let draw = |_: &Bus, _, _, _| vec![0u8];
    job.set_renderer("my-renderer");
    job.set_scene(describe_scene);                                    // for `scene` and `around`
    job.add_capture("gold", |state: &State| state.get::<Purse>().0);  // a kind of your own
    while let Some(request) = job.poll() {
        let pixels = draw(job.bus(), request.width, request.height, request.camera);
        let frame = Frame::new(&pixels, request.width, request.height, PixelFormat::Bgra8);
        job.answer(frame.rows(RowOrder::BottomUp).to_image()?, None);
    }
    Ok(job.finish())
}

fn animation(job: &mut CaptureJob, skin: Skin, local_transforms: fn(&State, &str) -> Option<Vec<Joint>>) -> Result {
    let skeleton = Skeleton::new([("hips", None), ("spine", Some(0))])?;
    job.set_poses(move |state, character| {
        let joints = local_transforms(state, character)?;  // a `Joint` for each, relative to its parent
        Some(Pose::new(&skeleton, joints).ok()?.with_skin(&skin))
    });
    Ok(())
}

fn bots<Patrol: Behaviour>(game: Game, my_adapter: impl BotAdapter) -> Launch {
    Launcher::new(&game).bots(Bots::new(my_adapter).behaviour::<Patrol>("patrol")).launch()
}

fn models(game: Game, forces: impl Model) -> Launch {
    Launcher::new(&game).model("forces", forces).launch()
}

fn comparing(a: Recording, b: Recording) -> Result<bool> {
    Ok(Diff::new(&a, &b).run()?.is_same())
}

fn coverage(mut bus: Bus, tested: &str) -> Result {
    bus.warn_untested(tested.parse()?);
    Ok(())
}
