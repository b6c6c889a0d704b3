//! Where the nodes of `bevy_ui` are. They are read through reflection, so that a game without any need not build it.

use bevy_camera::visibility::InheritedVisibility;
use bevy_color::{Alpha, Color};
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};
use bevy_reflect::{GetPath, Reflect, TypeRegistry};

struct Node<'a>(EntityRef<'a>, &'a TypeRegistry);

impl Node<'_> {
    fn component(&self, name: &str) -> Option<&dyn Reflect> {
        self.1.get_with_short_type_path(name)?.data::<ReflectComponent>()?.reflect(self.0)
    }

    fn field<T: Reflect + Copy>(&self, component: &str, path: &str) -> Option<T> {
        self.component(component)?.path::<T>(path).ok().copied()
    }

    /// Most nodes only lay others out.
    fn draws_something(&self) -> bool {
        let has_background =
            self.field::<Color>("BackgroundColor", ".0").is_some_and(|colour| colour.alpha() > 0.0);
        let has_content =
            ["TextLayoutInfo", "ImageNode"].into_iter().any(|name| self.component(name).is_some());
        self.0.get::<InheritedVisibility>().is_some_and(|visibility| visibility.get())
            && (has_background || has_content)
    }

    fn corners(&self) -> Option<[Vec2; 4]> {
        let size: Vec2 = self.field("ComputedNode", "size")?;
        let place: Affine2 = self.field("UiGlobalTransform", ".0")?;
        Some(
            [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
                .map(|share| place.transform_point2(size * Vec2::from(share))),
        )
    }
}

/// Each node that a camera draws, with its corners in the pixels of that camera's viewport. The topmost comes last.
pub(super) fn nodes(world: &World, camera: Entity) -> Vec<(Entity, [Vec2; 4])> {
    let types = world.resource::<AppTypeRegistry>().read();
    let mut drawn = Vec::new();
    for node in world.iter_entities().map(|entity| Node(entity, &types)) {
        let is_its_own = node.field("ComputedUiTargetCamera", "camera") == Some(Some(camera));
        if let Some(corners) = node.corners().filter(|_| is_its_own && node.draws_something()) {
            drawn.push((node.field::<u32>("ComputedStackIndex", ".0"), node.0.id(), corners));
        }
    }
    drawn.sort_by_key(|&(height, ..)| height);
    drawn.into_iter().map(|(_, entity, corners)| (entity, corners)).collect()
}
