//! Changes to the animation fail the cases, and are named.

use std::path::Path;

use afteraction::Joint;
use rapier3d::glamx::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::shell::Shell;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cases");
const CHARACTER: &[u8] = include_bytes!("../../character/soldier.glb");

fn test(shell: &Shell, code: i32, cases: &str, flags: &str) -> Value {
    let output = shell.command(&format!("test --json --out report {flags}")).arg(cases).output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["cases"].take()
}

fn at_fault(diff: &Value) -> Vec<&str> {
    let failed = diff["joints"].as_array().unwrap().iter().filter(|joint| !joint["first_tick"].is_null());
    failed.map(|joint| joint["name"].as_str().unwrap()).collect()
}

/// The drill without its pictures, accepted for the model in `model`.
fn with_model(model: &[u8]) -> Shell {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("case")).unwrap();
    std::fs::copy(Path::new(CASES).join("drill/inputs.jsonl"), shell.path("case/inputs.jsonl")).unwrap();
    shell.write("model", model);
    let case = "inputs = 'inputs.jsonl'\nmessages = false\nset.model = 'model'\n[[capture]]\nname = 'ada'\nkind = 'poses'";
    shell.write("case/case.toml", case);
    shell.text(0, "accept case");
    shell
}

/// The character as a glTF document and its buffer.
pub fn unpacked() -> (Value, Vec<u8>) {
    let file = gltf::Glb::from_slice(CHARACTER).unwrap();
    let mut document: Value = serde_json::from_slice(&file.json).unwrap();
    document["buffers"][0]["uri"] = json!("soldier.bin");
    (document, file.bin.unwrap().into_owned())
}

#[test]
fn a_slower_blend_fails_in_the_first_tick_of_the_first_transition() {
    let shell = Shell::new();
    let cases = test(&shell, 1, CASES, "--set blend_seconds=0.9");
    let diff = &cases[0]["poses"][0]["diff"];
    // The order to walk is in tick 60, and the walk begins by lifting the left leg.
    assert_eq!((&diff["first"]["tick"], &diff["first"]["joint"]), (&json!(61), &json!("thigh_l")));
    assert_eq!(diff["changed_assets"], json!([]));
    let page = std::fs::read_to_string(shell.path("report/index.html")).unwrap();
    for ending in ["local.png", "model.png", "svg", "reference.png", "actual.png", "error.png"] {
        assert!(page.contains(&format!("ada.poses.{ending}")), "{ending}");
        assert!(shell.path(&format!("report/cases/drill/ada.poses.{ending}")).exists(), "{ending}");
    }
}

#[test]
fn a_missing_helmet_or_weapon_fails_the_pictures_alone_and_is_named() {
    for object in ["helmet", "weapon"] {
        for case in test(&Shell::new(), 1, CASES, &format!("--set {object}=false")).as_array().unwrap() {
            let failures = case["failures"].as_array().unwrap();
            assert!(!failures.is_empty() && case["poses"][0]["passed"] == true);
            let is_named = |failure: &Value| {
                failure.as_str().unwrap().contains(&format!("ada/{object} has changed most"))
            };
            assert!(failures.iter().all(is_named), "{failures:?}");
        }
    }
}

fn traces_each_bent_joint(model: &[u8], most: usize) {
    let shell = with_model(model);
    let same = test(&shell, 0, "case", "--set negate_rotations=true");
    let joints = same[0]["poses"][0]["diff"]["joints"].as_array().unwrap();
    for joint in
        joints.iter().step_by(joints.len().div_ceil(most)).map(|joint| joint["name"].as_str().unwrap())
    {
        let diff = &test(&shell, 1, "case", &format!("--set bend={joint}"))[0]["poses"][0]["diff"];
        assert_eq!((at_fault(diff), diff["first"]["joint"].as_str()), (vec![joint], Some(joint)));
        assert!((diff["first"]["local"]["degrees"].as_f64().unwrap() - 2.0).abs() < 0.01);
    }
}

#[test]
fn a_bent_joint_is_blamed_and_not_its_children() {
    traces_each_bent_joint(CHARACTER, 3);
}

#[test]
#[ignore = "needs the corpus"]
fn a_bent_joint_is_blamed_in_every_sample_model() {
    let folder = Path::new(&std::env::var_os("AFTERACTION_CORPUS").unwrap()).join("animation");
    for name in ["CesiumMan.glb", "Fox.glb", "RiggedFigure.glb", "RiggedSimple.gltf"] {
        traces_each_bent_joint(&std::fs::read(folder.join(name)).unwrap(), 6);
    }
}

#[test]
fn a_changed_clip_is_told_from_changed_code_until_it_is_accepted() {
    let (shell, (mut document, buffer)) = (with_model(CHARACTER), unpacked());
    let clips = document["animations"].as_array_mut().unwrap();
    let wave = clips.iter_mut().find(|clip| clip["name"] == "wave").unwrap();
    wave["samplers"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|keys| keys["interpolation"] = json!("STEP"));
    shell.write("soldier.bin", buffer);
    shell.write("model", document.to_string());
    assert!(shell.text(1, "test case").contains("the data has changed: clip/wave\n"));
    shell.text(0, "accept case");
    shell.text(0, "test case");
    assert!(
        shell.text(1, "test case --set blend_seconds=0.9 --out report").contains("the data is unchanged")
    );

    let files = "case/references/ada.poses.aarec report/cases/case/ada.poses.aarec";
    assert_eq!(shell.json(1, &format!("pose-diff {files}"))["first"]["tick"], 61);
    shell.write("loose.toml", "'*' = { degrees = 180 }");
    shell.text(0, &format!("pose-diff {files} --tolerances loose.toml"));
}

#[test]
fn poses_from_any_engine_are_imported_and_compared() {
    let shell = Shell::new();
    for (name, z) in [("a", 0.0), ("b", 1.0)] {
        let joints = json!([{ "name": "hip", "parent": null }, { "name": "knee", "parent": "hip" }]);
        let joint = |name, z| json!({ "tick": 0, "type": "joint", "actor": name, "value": { "rotation": [0, 0, z, 1] } });
        let skeleton = json!({ "tick": 0, "type": "skeleton", "value": { "joints": joints } });
        shell.write("log.jsonl", format!("{skeleton}\n{}\n{}", joint("hip", 0.0), joint("knee", z)));
        shell.text(0, &format!("import log.jsonl -o {name}.aarec"));
    }
    assert!(shell.text(1, "pose-diff a.aarec b.aarec").contains("in knee, which is turned by 90°"));
    shell.text(0, "import log.jsonl --rate 30 -o slow.aarec");
    shell.refuses("pose-diff b.aarec slow.aarec", &["1/30 s", "one rate"]);
    let log = std::fs::read_to_string(shell.path("log.jsonl")).unwrap();
    let faults = [
        (log.replace(r#""parent":"hip""#, r#""parent":0"#), "`parent`'s name"),
        (log.replace(r#""actor":"knee""#, r#""actor":"hip""#), "twice"),
    ];
    for (faulty, cause) in faults {
        shell.write("log.jsonl", faulty);
        shell.text(0, "import log.jsonl -o c.aarec --force");
        shell.refuses("pose-diff a.aarec c.aarec", &["c.aarec", cause]);
    }

    let captured = format!("{CASES}/drill/references/ada.poses.aarec");
    std::fs::copy(captured, shell.path("ada.aarec")).unwrap();
    shell.text(0, "export ada.aarec -o ada.jsonl");
    shell.text(0, "import ada.jsonl -o again.aarec");
    assert_eq!(shell.json(0, "pose-diff ada.aarec again.aarec")["changed_assets"], json!([]));
}

#[test]
fn a_faulty_model_or_pose_case_is_refused_with_its_cause() {
    let shell = with_model(CHARACTER);
    let refuses = |change: fn(&mut Value), parts: &[&str]| {
        let mut document = unpacked().0;
        change(&mut document);
        shell.write("bad.gltf", document.to_string());
        shell.refuses("record --ticks 1 -o a.aarec --set model=bad.gltf", parts);
    };
    refuses(|_| {}, &["bad.gltf", "soldier.bin", "beside it"]);
    shell.write("soldier.bin", unpacked().1);
    refuses(|it| _ = it["nodes"].as_array_mut().unwrap().last_mut().unwrap()["skin"].take(), &["no skin"]);
    refuses(|it| it["accessors"][0]["count"] = json!(1 << 20), &["accessor 0 lacks its data"]);
    refuses(|it| it["accessors"][1]["type"] = json!("MAT4"), &["accessor 1 has the wrong type"]);
    refuses(
        |it| it["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = json!(9999),
        &["does not have"],
    );
    refuses(|it| it["nodes"][4]["children"] = json!([0]), &["no root"]);
    shell.write("cut.glb", &CHARACTER[..4000]);
    shell.refuses("record --ticks 1 -o a.aarec --set model=cut.glb", &["not as long"]);
    shell.refuses("record --ticks 1 -o a.aarec --set bend=elbow", &["forearm_l"]);

    let case = std::fs::read_to_string(shell.path("case/case.toml")).unwrap();
    shell.write("case/case.toml", format!("{case}\ncharacter = 'bob'"));
    assert!(shell.text(1, "test case").contains("never had a pose for \"bob\""));
    shell.write("case/case.toml", format!("{case}\ntolerances.haed.degrees = 1"));
    shell.refuses("test case", &["haed", "head"]);
    std::fs::remove_dir_all(shell.path("case/references")).unwrap();
    shell.refuses("accept case", &["haed", "head"]);
    shell.write("case/case.toml", format!("{case}\nexact = true"));
    shell.refuses("test case", &["poses take only"]);
}

#[test]
fn feet_find_a_step_and_the_head_finds_its_target() {
    let shell = with_model(CHARACTER);
    // A floor, and a step of 20 cm under the left foot only.
    let floor = "v -9 0 -9\nv -9 0 9\nv 9 0 0\nf 1 2 3\n";
    shell.write("step.obj", format!("{floor}v 0.05 0.2 -4\nv 0.05 0.2 4\nv 4 0.2 0\nf 4 5 6"));
    let enlist = json!({ "tick": 0, "type": "enlist", "value": { "name": "ada", "at": [0, 0.25, 0] } });
    let look = json!({ "tick": 1, "type": "order", "actor": "ada", "value": { "look": [500, 1.6, 500] } });
    let end = json!({ "tick": 90, "type": "order", "actor": "ada", "value": { "walk": [0, 0] } });
    shell.write("case/inputs.jsonl", format!("{enlist}\n{look}\n{end}"));
    shell.text(0, "accept case --set level=step.obj");
    let joints = shell.cat("case/references/ada.poses.aarec --type joint --from 90 --to 91");
    let place = |chain: &[&str]| {
        chain.iter().fold(Mat4::IDENTITY, |above, name| {
            let joint = &joints.iter().find(|joint| joint["actor"] == *name).unwrap()["value"];
            let Joint { translation, rotation, .. } = serde_json::from_value(joint.clone()).unwrap();
            above * Mat4::from_rotation_translation(Quat::from_array(rotation), translation.into())
        })
    };
    let [left, right] = [["hips", "thigh_l", "shin_l", "foot_l"], ["hips", "thigh_r", "shin_r", "foot_r"]]
        .map(|leg| place(&leg));
    assert!((left.w_axis.y - right.w_axis.y - 0.2).abs() < 0.01, "{left} {right}");
    let gaze = place(&["hips", "spine", "chest", "neck", "head"]).transform_vector3(Vec3::Z);
    assert!(gaze.angle_between(Vec3::new(1.0, 0.0, 1.0)) < 0.05, "{gaze}");
}
