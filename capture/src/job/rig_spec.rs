//! A view rig as a case or a command line describes it.

use serde::Deserialize;

use crate::{Half, Solid};

/// Where a rig stands.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RigSpec {
    pub(crate) solid: Solid,
    #[serde(default)]
    pub(crate) half: Half,
    #[serde(default, alias = "center")]
    pub(crate) centre: [f32; 3],
    /// The path of a node of the scene graph, to which `centre` is then relative.
    pub(crate) around: Option<String>,
    pub(crate) radius: Option<f32>,
    pub(crate) distance: Option<f32>,
    /// Asks the game to draw the rig in one more picture, from its own camera.
    #[serde(default)]
    pub(crate) wireframe: bool,
}

impl RigSpec {
    /// Says what is wrong with it, if anything.
    pub fn check(&self) -> Result<(), &'static str> {
        let is_sized = self.radius.xor(self.distance).is_some_and(|size| size > 0.0 && size.is_finite());
        if is_sized { Ok(()) } else { Err("a rig needs either a `radius` to fit or a `distance`, above 0") }
    }
}

impl std::str::FromStr for RigSpec {
    type Err = String;

    /// Reads the inside of the table that a case would give.
    fn from_str(text: &str) -> Result<Self, String> {
        let table = toml::de::ValueDeserializer::parse(&format!("{{ {text} }}")).and_then(Self::deserialize);
        let rig = table.map_err(|error| {
            format!("{}; write it like solid=\"cube\",around=\"player\",radius=3", error.message())
        })?;
        rig.check().map(|()| rig).map_err(str::to_owned)
    }
}
