//! Guesses from their names which clips and joints of a model do what.

use afteraction::Skeleton;

use super::Gesture;
use super::clip::Clip;

/// A clip that is none is the rest pose. A feature whose joints are not found is left out.
pub struct Roles {
    pub idle: Option<usize>,
    /// Forward, back, left and right.
    pub walks: [Option<usize>; 4],
    pub jump: Option<usize>,
    gestures: [Option<usize>; 3],
    pub spine: Option<usize>,
    pub head: Option<usize>,
    /// Hip, knee and foot.
    pub legs: Vec<[usize; 3]>,
}

fn has_any(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.to_lowercase().contains(word))
}

impl Roles {
    pub fn guess(skeleton: &Skeleton, clips: &[Clip]) -> Self {
        let clip = |words: &[&str]| {
            words.iter().find_map(|word| clips.iter().position(|clip| has_any(&clip.name, &[word])))
        };
        let idle = clip(&["idle", "stand", "survey", ""]);
        let walk = clip(&["forward", "walk", "run"]).or(idle);
        let (names, parents) = (skeleton.names(), skeleton.parents());
        let topmost = |words: &'static [&str]| {
            let fits = move |joint: usize| has_any(&names[joint], words);
            (0..names.len()).filter(move |&joint| fits(joint) && !parents[joint].is_some_and(fits))
        };
        let leg = |foot: usize| parents[foot].and_then(|knee| Some([parents[knee]?, knee, foot]));
        Self {
            idle,
            walks: [walk, clip(&["back"]).or(walk), clip(&["left"]).or(walk), clip(&["right"]).or(walk)],
            jump: clip(&["jump", "fall", "run"]).or(walk),
            gestures: ["nod", "wave", "aim"].map(|word| clip(&[word]).or(idle)),
            spine: topmost(&["spine", "torso", "chest"]).next(),
            head: topmost(&["head"]).next(),
            legs: topmost(&["foot", "ankle"]).filter_map(leg).collect(),
        }
    }

    pub fn gesture(&self, gesture: Gesture) -> Option<usize> {
        self.gestures[gesture as usize]
    }
}
