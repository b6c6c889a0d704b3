//! Which entity each pixel shows, by the shapes of the entities.

use afteraction::{Image, ObjectIds, State};
use bevy_asset::Assets;
use bevy_camera::primitives::Aabb;
use bevy_camera::visibility::{InheritedVisibility, RenderLayers};
use bevy_camera::{Camera2d, Camera3d};
use bevy_ecs::prelude::*;
use bevy_math::{Mat4, UVec2, Vec3};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh2d, Mesh3d, PrimitiveTopology, VertexAttributeValues};
use bevy_transform::components::GlobalTransform;
use indexmap::IndexSet;

use super::raster::{Raster, View};
use super::{interface, scene};

/// A number that no name has.
const NOTHING: u32 = 0xff_ffff;

pub(super) fn draw(
    world: &mut World,
    state: &State,
    cameras: &[Entity],
    size: UVec2,
    has_interface: bool,
) -> Result<ObjectIds, String> {
    let mut query = world
        .query_filtered::<(Entity, &InheritedVisibility), Or<(With<Aabb>, With<Mesh2d>, With<Mesh3d>)>>();
    let world = &*world;
    let visible = query.iter(world).filter(|(_, visibility)| visibility.get());
    let mut shapes: Vec<(String, Entity)> =
        visible.map(|(entity, _)| (scene::path(world, state, entity), entity)).collect();
    shapes.sort();
    let sprite = crate::components::named(world, "bevy_sprite::", "::Sprite");

    let mut names = IndexSet::new();
    let mut raster = Raster::new(size, NOTHING);
    for (&camera, view) in cameras.iter().filter_map(|camera| Some((camera, View::of(world, *camera)?))) {
        raster.begin_layer(view.viewport);
        for (name, entity) in
            shapes.iter().filter(|(_, entity)| is_seen_by(world.entity(*entity), world.entity(camera)))
        {
            let number = names.insert_full(name.clone()).0 as u32;
            let entity = world.entity(*entity);
            // A sprite's mesh is a unit square, which its shader stretches.
            let is_sprite = sprite.is_some_and(|sprite| entity.contains_id(sprite));
            match triangles(world, entity).filter(|_| !is_sprite) {
                Some(corners) => {
                    corners.chunks_exact(3).for_each(|triangle| raster.fill(&view.outline(triangle), number))
                }
                None => box_faces(entity).iter().for_each(|face| raster.fill(&view.outline(face), number)),
            }
        }
        raster.begin_layer(view.viewport);
        for (entity, corners) in if has_interface { interface::nodes(world, camera) } else { Vec::new() } {
            let number = names.insert_full(scene::path(world, state, entity)).0 as u32;
            raster.fill(&corners.map(|corner| (view.viewport.min + corner).extend(0.0)), number);
        }
    }
    let colour = |x: u32, y: u32| (raster.numbers[(y * size.x + x) as usize] | 0xff00_0000).to_le_bytes();
    let image = Image::from_fn(size.x, size.y, colour).map_err(|error| error.to_string())?;
    Ok(ObjectIds::new(image, names.into_iter().collect()))
}

fn is_seen_by(entity: EntityRef<'_>, camera: EntityRef<'_>) -> bool {
    let layers = |entity: EntityRef<'_>| entity.get::<RenderLayers>().cloned().unwrap_or_default();
    let is_of_its_kind = if entity.contains::<Mesh3d>() {
        camera.contains::<Camera3d>()
    } else {
        camera.contains::<Camera2d>()
    };
    is_of_its_kind && layers(entity).intersects(&layers(camera))
}

/// The corners of its mesh in the world, three at a time. There are none if only the renderer has the mesh.
fn triangles(world: &World, entity: EntityRef<'_>) -> Option<Vec<Vec3>> {
    let handle = entity.get::<Mesh3d>().map(|mesh| &mesh.0).or(entity.get::<Mesh2d>().map(|mesh| &mesh.0))?;
    let Some(mesh) = world.get_resource::<Assets<Mesh>>()?.get(handle) else { return Some(Vec::new()) };
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    let place = entity.get::<GlobalTransform>()?;
    let points = skinned(world, entity, mesh, positions).unwrap_or_else(|| {
        positions.iter().map(|&position| place.transform_point(position.into())).collect()
    });
    let corners: Vec<Vec3> = match mesh.try_indices_option().ok()? {
        Some(indices) => indices.iter().map(|index| points.get(index).copied()).collect::<Option<_>>()?,
        None => points,
    };
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => Some(corners),
        PrimitiveTopology::TriangleStrip => Some(corners.windows(3).flatten().copied().collect()),
        _ => Some(Vec::new()),
    }
}

fn skinned(world: &World, entity: EntityRef<'_>, mesh: &Mesh, positions: &[[f32; 3]]) -> Option<Vec<Vec3>> {
    let skin = entity.get::<SkinnedMesh>()?;
    let at_rest =
        world.get_resource::<Assets<SkinnedMeshInverseBindposes>>()?.get(&skin.inverse_bindposes)?;
    let moved = |(&joint, at_rest): (&Entity, &Mat4)| {
        Some(world.get::<GlobalTransform>(joint)?.to_matrix() * *at_rest)
    };
    let joints: Vec<Mat4> = skin.joints.iter().zip(at_rest.iter()).map(moved).collect::<Option<_>>()?;
    let VertexAttributeValues::Uint16x4(indices) = mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX).ok()?
    else {
        return None;
    };
    let VertexAttributeValues::Float32x4(weights) = mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT).ok()?
    else {
        return None;
    };
    let blend = |(&position, (indices, weights)): (&[f32; 3], (&[u16; 4], &[f32; 4]))| {
        let pull = |(&index, &weight): (&u16, &f32)| {
            Some(joints.get(usize::from(index))?.transform_point3(position.into()) * weight)
        };
        indices.iter().zip(weights).map(pull).sum::<Option<Vec3>>()
    };
    positions.iter().zip(indices.iter().zip(weights)).map(blend).collect()
}

/// The faces of its bounding box. That of a sprite or a text is flat.
fn box_faces(entity: EntityRef<'_>) -> Vec<[Vec3; 4]> {
    let Some((bounds, place)) = entity.get::<Aabb>().zip(entity.get::<GlobalTransform>()) else {
        return Vec::new();
    };
    let face = |(axis, side): (usize, f32)| {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[across, up]| {
            let mut signs = Vec3::splat(side);
            signs[(axis + 1) % 3] = across;
            signs[(axis + 2) % 3] = up;
            place.transform_point(Vec3::from(bounds.center) + signs * Vec3::from(bounds.half_extents))
        })
    };
    (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).map(face).collect()
}
