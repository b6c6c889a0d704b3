//! Gives `test`, `accept`, `shot` and `view` the soldiers' poses and pictures.

mod renderer;

use std::process::ExitCode;

use afteraction::{CaptureJob, Combination, Feature, ObjectIds, SceneGraph, ShotRequest, SkinVertex, State};
use rapier3d::glamx::camera::rh::{proj::directx, view::look_at_mat4};
use rapier3d::glamx::{Mat4, Vec3};
use renderer::{Mesh, Renderer, Shot};

use crate::animation::{Model, evaluate, placement};
use crate::body::HEIGHT;
use crate::level::Level;
use crate::soldier::Soldier;

const OWN_CAMERA: Feature = Feature::new("c", "through its own camera");
const RIG_CAMERA: Feature = Feature::new("r", "through a rig's camera");

fn soldiers(state: &State) -> impl Iterator<Item = (&str, &Soldier)> {
    state.actors().map(|(id, soldier)| (state.name_of(id).unwrap_or_default(), soldier))
}

fn middle(soldier: &Soldier) -> Vec3 {
    Vec3::from(soldier.pos) + Vec3::Y * HEIGHT / 2.0
}

/// A node at each soldier's middle, for rigs to stand around.
fn scene(state: &State) -> SceneGraph {
    let mut scene = SceneGraph::new();
    soldiers(state).for_each(|(name, soldier)| scene.node(name).translation = middle(soldier).into());
    scene
}

/// It follows the first bone, which never moves.
fn fixed(renderer: &Renderer, corners: impl Iterator<Item = Vec3>, color: [f32; 3]) -> Mesh {
    let vertex = |at: Vec3| SkinVertex::new(at.into(), [0; 4], [1.0, 0.0, 0.0, 0.0], color);
    renderer.mesh(&corners.map(vertex).collect::<Vec<_>>())
}

/// Three slim triangles around a line.
fn strut(&[from, to]: &[[f32; 3]; 2]) -> [Vec3; 9] {
    let sides = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * 0.015);
    std::array::from_fn(|corner| {
        [Vec3::from(from) - sides[corner / 3], Vec3::from(from) + sides[corner / 3], to.into()][corner % 3]
    })
}

/// A rig's camera, or else one that watches the first soldier, or the level.
fn camera(state: &State, request: &ShotRequest) -> (Mat4, Vec3) {
    let watched =
        soldiers(state).next().map_or(Level::of(state).bounds.center(), |(_, soldier)| middle(soldier));
    let (eye, target, up, fov) = match request.camera {
        Some(rig) => (rig.eye.into(), rig.target.into(), rig.up.into(), rig.vertical_fov),
        None => (watched + Vec3::new(2.0, 1.2, 3.2), watched, Vec3::Y, 0.8),
    };
    let lens = directx::perspective(fov, request.width as f32 / request.height as f32, 0.1, 300.0);
    (lens * look_at_mat4(eye, target, up), eye)
}

fn answer_all(job: &mut CaptureJob) -> anyhow::Result<()> {
    let (renderer, model) = (Renderer::new()?, Model::of(job.bus()));
    job.set_renderer(&renderer.name);
    let level = fixed(&renderer, Level::of(job.bus()).corners(), [0.5, 0.47, 0.42]);
    let parts: Vec<_> = model.parts.iter().map(|part| (&part.name, renderer.mesh(&part.corners))).collect();
    while let Some(request) = job.poll() {
        job.bus().cover("drawing", || {
            let mut marks = Combination::new();
            marks.mark(if request.camera.is_some() { RIG_CAMERA } else { OWN_CAMERA });
            marks
        });
        let (camera, eye) = camera(job.bus(), &request);
        let rig = fixed(&renderer, request.wireframe.iter().flat_map(strut), [1.0; 3]);
        let (size, meshes) = ([request.width, request.height], vec![(&level, [0, 1]), (&rig, [0, 2])]);
        let mut shot = Shot { size, camera, eye, bones: vec![Mat4::IDENTITY], meshes };
        let mut objects = ["sky", "level", "rig"].map(str::to_owned).to_vec();
        for (name, soldier) in soldiers(job.bus()) {
            for (part, mesh) in &parts {
                shot.meshes.push((mesh, [shot.bones.len() as u32, objects.len() as u32]));
                objects.push(format!("{name}/{part}"));
            }
            let (place, (posture, _)) = (placement(&model, soldier), evaluate(&model, soldier, job.bus()));
            shot.bones.extend(model.bone_matrices(&posture).into_iter().map(|bone| place * bone));
        }
        let ids = request.object_ids.then(|| renderer.draw(&shot, true)).transpose()?;
        job.answer(renderer.draw(&shot, false)?, ids.map(|ids| ObjectIds::new(ids, objects)));
    }
    Ok(())
}

/// Runs a job. Only its pictures need a graphics adapter.
pub fn capture(mut job: CaptureJob) -> ExitCode {
    job.set_scene(scene);
    job.set_poses(|state, name| {
        evaluate(&Model::of(state), state.actor(state.find(name)?)?, state).0.to_pose()
    });
    match job.needs_pictures().then(|| answer_all(&mut job)) {
        Some(Err(error)) => job.fail(error),
        _ => job.finish(),
    }
}
