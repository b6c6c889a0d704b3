//! Poses are stored exactly, and a difference is traced to its joint and frame.

use afteraction::poses::{JointTolerance, PoseReport};
use afteraction::{Joint, Pose, PoseDiff, PoseRecorder, Recorder, Recording, Skeleton, Skin};

use crate::support::{Memory, assert_says, game, publish};

/// An arm of bones 1 long, listed children first, and a tail.
const JOINTS: [(&str, Option<usize>); 5] =
    [("hand", Some(1)), ("elbow", Some(2)), ("shoulder", Some(3)), ("root", None), ("tail", Some(3))];

fn about_z(degrees: f32) -> [f32; 4] {
    let (sine, cosine) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, 0.0, sine, cosine]
}

struct Take {
    joints: Vec<(&'static str, Option<usize>)>,
    ticks: u64,
    absent: std::ops::Range<u64>,
    clip: u8,
}

impl Take {
    fn new() -> Self {
        Self { joints: JOINTS.into(), ticks: 300, absent: 0..0, clip: 0 }
    }

    fn record(self, change: impl Fn(u64, &str, &mut Joint)) -> Recording {
        let (skeleton, memory) = (Skeleton::new(self.joints).unwrap(), Memory::default());
        let mut bus = game(move |game| _ = game.asset("clip/walk", self.clip)).start(0).unwrap();
        let mut recorder = PoseRecorder::new(Recorder::to_writer(memory.clone()), &bus).unwrap();
        for tick in 0..self.ticks {
            let joints = skeleton.names().iter().map(|name| {
                let mut joint = Joint { translation: [1.0, 0.0, 0.0], ..Joint::default() };
                joint.rotation = about_z(if name == "root" { tick as f32 * 1.7 } else { 0.0 });
                change(tick, name, &mut joint);
                joint
            });
            let pose = Pose::new(&skeleton, joints).unwrap();
            recorder.push(&bus, Some(&pose).filter(|_| !self.absent.contains(&tick))).unwrap();
            bus.step().unwrap();
        }
        recorder.finish().unwrap();
        memory.open()
    }

    fn diff(self, change: impl Fn(u64, &str, &mut Joint)) -> PoseDiff {
        PoseDiff::new(&Self::new().record(|_, _, _| {}), &self.record(change))
    }

    fn report(self) -> PoseReport {
        self.diff(|_, _, _| {}).run().unwrap()
    }
}

fn bent(joint: &'static str, degrees: f32) -> PoseDiff {
    Take::new()
        .diff(move |_, name, it| it.rotation = if name == joint { about_z(degrees) } else { it.rotation })
}

fn at_fault(report: &PoseReport) -> Vec<&str> {
    report.joints.iter().filter(|joint| joint.first_tick.is_some()).map(|joint| &*joint.name).collect()
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-3 * expected, "{actual} is not {expected}");
}

#[test]
fn an_error_is_traced_to_its_joint_and_frame_and_seen_most_at_the_tip() {
    let change = |tick, name: &str, joint: &mut Joint| match (name, tick) {
        ("shoulder", 100..200) => joint.rotation = about_z(if tick == 150 { 60.0 } else { 2.0 }),
        ("hand", 100) => joint.rotation = about_z(5.0),
        _ => {}
    };
    let report = Take::new().diff(change).run().unwrap();
    let (first, worst) = (report.first.as_ref().unwrap(), report.worst.as_ref().unwrap());
    assert_eq!((first.tick, &*first.joint, worst.tick, &*worst.joint), (100, "shoulder", 150, "hand"));
    assert_near(first.local.degrees, 2.0);
    assert_near(worst.model.distance, 2.0);
    assert_eq!((report.passed, report.frames, report.failed_frames), (false, 300, 100));
    assert_eq!(at_fault(&report), ["shoulder", "hand"]);
    assert_says(&report, &["tick 100 in shoulder, which is turned by 2°", "data is unchanged"]);
}

#[test]
fn negated_and_unnormalised_quaternions_and_reordered_joints_pass() {
    for factor in [-1.0, -1.5] {
        assert!(
            Take::new()
                .diff(|_, _, it| it.rotation = it.rotation.map(|part| part * factor))
                .run()
                .unwrap()
                .passed
        );
    }
    let joints =
        vec![("root", None), ("tail", Some(0)), ("shoulder", Some(0)), ("elbow", Some(2)), ("hand", Some(3))];
    assert!(Take { joints, ..Take::new() }.report().passed);
}

#[test]
fn each_kind_of_error_is_measured_and_what_is_no_number_fails() {
    let error = |change: fn(&mut Joint)| {
        let diff = Take::new().diff(|_, name, joint| {
            if name == "elbow" {
                change(joint)
            }
        });
        diff.run().unwrap().first.filter(|first| first.joint == "elbow").unwrap().local
    };
    assert_near(error(|it| it.translation = [1.0, 0.03, 0.04]).distance, 0.05);
    assert_near(error(|it| it.scale[2] = 1.25).scale, 0.25);
    assert_near(error(|it| it.rotation = about_z(0.11)).degrees, 0.11);
    assert_near(error(|it| it.rotation = about_z(200.0)).degrees, 160.0);
    assert_eq!(error(|it| it.rotation = [0.0; 4]).degrees, f32::INFINITY);
    assert_eq!(error(|it| it.translation[0] = f32::NAN).distance, f32::INFINITY);
    let broken = Take::new().record(|_, _, joint| joint.rotation = [0.0; 4]);
    assert_says(PoseDiff::new(&broken, &broken).run().unwrap(), &["in root, which is no valid transform"]);
    assert_eq!(serde_json::json!(error(|it| it.scale[1] = f32::NAN))["scale"], "inf");
}

#[test]
fn tolerances_hold_for_their_joints_and_in_their_space() {
    let (passes, within) =
        (|diff: PoseDiff| diff.run().unwrap().passed, |degrees| JointTolerance::new().degrees(degrees));
    assert!(passes(bent("elbow", 2.0).tolerance("el*w", within(2.1))));
    assert!(!passes(bent("elbow", 2.0).tolerance("hand", within(9.0))));
    assert!(!passes(bent("elbow", 2.0).tolerance("*", within(9.0)).tolerance("elbow", within(1.9))));
    assert!(passes(bent("shoulder", 0.09)));
    let added_up =
        bent("shoulder", 0.09).tolerance("*", JointTolerance::new().model_distance(0.002)).run().unwrap();
    assert!(!added_up.passed && at_fault(&added_up).is_empty());
    assert_says(added_up, &["in hand, which is", "in model space", "frames are off, in hand\n"]);
    assert_says(
        bent("elbow", 0.0).tolerance("elbov", within(1.0)).run().unwrap_err(),
        &["fits no joint", "elbow"],
    );
    assert_says(bent("elbow", 0.0).tolerance("*", within(f32::NAN)).run().unwrap_err(), &["give 0 or more"]);
}

#[test]
fn other_joints_lengths_and_data_are_reported_as_that() {
    let joints = vec![
        ("root", None),
        ("shoulder", Some(0)),
        ("elbow", Some(1)),
        ("wrist", Some(2)),
        ("hand", Some(3)),
    ];
    let other = Take { joints, ..Take::new() }.report();
    assert_eq!(
        [&other.added, &other.missing, &other.reparented].map(|names| names.join(" ")),
        ["wrist", "tail", "hand"]
    );
    assert_eq!((other.passed, other.first), (false, None));

    let short = Take { ticks: 200, ..Take::new() }.report();
    assert_eq!((short.passed, short.frames, short.failed_frames, short.unpaired_frames), (false, 200, 0, 0));
    assert_says(short, &["0..300 have become 0..200"]);
    let late = Take { absent: 0..7, ..Take::new() }.report();
    assert_eq!((late.passed, late.unpaired_frames, late.first_unpaired), (false, 7, Some(0)));
    let edited = Take { clip: 1, ..Take::new() }.report();
    assert_eq!((edited.passed, edited.changed_assets), (true, vec!["clip/walk".to_owned()]));
}

#[test]
fn what_contradicts_itself_is_refused_with_the_cause() {
    assert_says(Skeleton::new([("a", None), ("a", Some(0))]).unwrap_err(), &["two joints", "\"a\""]);
    assert_says(Skeleton::new([("a", Some(1)), ("b", Some(0))]).unwrap_err(), &["no root"]);
    assert_says(Skeleton::new([("a", None), ("b", Some(7))]).unwrap_err(), &["\"b\"", "no root"]);
    assert_says(Skin::new(vec![], vec![[0, 1, 2]], vec![]).unwrap_err(), &["vertex 0"]);
    let skeleton = Skeleton::new(JOINTS).unwrap();
    assert_says(Pose::new(&skeleton, []).unwrap_err(), &["0 transforms for 5 joints"]);
    assert_says(PoseDiff::new(&publish([1]), &publish([1])).run().unwrap_err(), &["no skeleton"]);

    let mut bus = game(|_| {}).start(0).unwrap();
    let mut recorder = PoseRecorder::new(Recorder::to_writer(Memory::default()), &bus).unwrap();
    recorder.push(&bus, Some(&Pose::new(&skeleton, [Joint::default(); 5]).unwrap())).unwrap();
    assert_says(recorder.push(&bus, None).unwrap_err(), &["tick 0 has passed"]);
    bus.step().unwrap();
    let other = Pose::new(&Skeleton::new([("a", None)]).unwrap(), [Joint::default()]).unwrap();
    assert_says(recorder.push(&bus, Some(&other)).unwrap_err(), &["skeleton changes in tick 1"]);
}
