//! What a world has beside its components: the order in which queries go, and the ids that it hands out next.

use std::rc::Rc;

use hecs::{Entity, World};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::Components;

/// `Has` says which components an archetype has.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order<Has> {
    /// The empty ones too, since their place decides where later entities come in a query.
    pub archetypes: Vec<Archetype<Has>>,
    /// The last is handed out first.
    pub free: Vec<Entity>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Archetype<Has> {
    pub has: Has,
    pub entities: Vec<Entity>,
}

/// It is saved as a struct, so that a new type of component is a change of type and not of behaviour.
pub(crate) struct Mask {
    components: Rc<Components>,
    is_there: Rc<[bool]>,
}

impl Serialize for Mask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Has", self.is_there.len())?;
        for (component, &is_there) in self.components.types.iter().zip(&*self.is_there) {
            if is_there {
                fields.serialize_field(component.name, &true)
            } else {
                fields.skip_field(component.name)
            }?;
        }
        fields.end()
    }
}

impl Order<Mask> {
    pub fn of(components: &Rc<Components>, world: &World) -> Self {
        let mut entities = world.iter().map(|entity| entity.entity());
        let save = |archetype: &hecs::Archetype| Archetype {
            has: Mask { components: components.clone(), is_there: components.mask_of(archetype) },
            entities: entities.by_ref().take(archetype.len() as usize).collect(),
        };
        Self { archetypes: world.archetypes().map(save).collect(), free: world.freelist().collect() }
    }
}
