//! What a renderer is about to draw, compared by path and not by pixel.

use std::collections::BTreeMap;

use serde::Serialize;

/// One thing in a scene, in world space.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SceneNode {
    /// Where it is.
    pub translation: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Its scale on each axis.
    pub scale: [f32; 3],
    /// The name of its mesh.
    pub mesh: Option<String>,
    /// The name of its material.
    pub material: Option<String>,
}

/// The nodes of a scene by path, such as `player/turret`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SceneGraph(BTreeMap<String, SceneNode>);

impl SceneGraph {
    /// A scene without nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node at the origin, or returns the one with this path, for its fields to be set.
    pub fn node(&mut self, path: &str) -> &mut SceneNode {
        let at_origin = || SceneNode {
            translation: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
            scale: [1.0; 3],
            mesh: None,
            material: None,
        };
        self.0.entry(path.to_owned()).or_insert_with(at_origin)
    }

    /// Its nodes, by path.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, &SceneNode)> {
        self.0.iter().map(|(path, node)| (path.as_str(), node))
    }
}
