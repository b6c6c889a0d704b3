//! Holds a case's pictures against their references.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use afteraction_analyze::{ImageVerdict, Metrics, Region};
use afteraction_capture::{Image, ImageError, ObjectIds, Picture, Task};
use afteraction_core::text::suggest;
use serde_json::json;

use super::{Checker, NO_REFERENCE, Pair, drawn};
use crate::change::Change;
use crate::error::{CaseError, Result};
use crate::files::{json_text, read, read_json, write};
use crate::results::{Shot, View};

const NAMED_OBJECTS: usize = 5;
const LOCAL_CHANGE: f64 = 0.1;

#[derive(Default)]
pub(super) struct Pictures {
    /// Those of the shot being taken, for pooling.
    verdicts: Vec<ImageVerdict>,
    /// The tick, name and file of each picture.
    pub files: Vec<(u64, String, PathBuf)>,
    /// For each capture that masks objects, the names that its pictures have had.
    objects: BTreeMap<usize, BTreeSet<String>>,
}

/// Whether the fault lies in the reference, or in how it differs from the picture.
fn is_about_reference(error: &CaseError) -> bool {
    use ImageError::{AllMasked, MaskOutside, ObjectIdSize, Read, UnequalSizes};
    matches!(
        error,
        CaseError::Invalid { .. }
            | CaseError::Image(
                Read { .. } | UnequalSizes { .. } | ObjectIdSize { .. } | AllMasked | MaskOutside { .. }
            )
    )
}

impl Checker {
    /// Writes a picture among the results, and returns its files: the image, and those of its object ids.
    fn keep_picture(&mut self, name: &str, picture: &Picture, renderer: &str) -> Result<Vec<Pair>> {
        let endings = &["png", "ids.png", "ids.json"][..if picture.objects.is_some() { 3 } else { 1 }];
        let pair = |ending| {
            let file = format!("{name}.{ending}");
            (self.references.path(format!("{renderer}/{file}")), self.out.join(file))
        };
        let files: Vec<Pair> = endings.iter().map(pair).collect();
        picture.image.save(&files[0].1)?;
        if let Some(objects) = &picture.objects {
            objects.image().save(&files[1].1)?;
            write(&files[2].1, json_text(&objects.names()))?;
        }
        Ok(files)
    }

    /// Looks for what would keep a picture from ever failing, whatever its reference.
    fn inspect(&mut self, task: &Task, name: &str, Picture { image, objects, .. }: &Picture) {
        let capture = &self.case.captures[task.spec];
        if let Some(objects) = objects.as_ref().filter(|_| !capture.mask_objects.is_empty()) {
            self.pictures.objects.entry(task.spec).or_default().extend(objects.names().iter().cloned());
        }
        if let Err(error) =
            capture.comparison().check_masks([image.width(), image.height()], &Vec::from_iter(objects))
        {
            self.fault(Some(task.tick), format!("{name}: {error}"));
        }
        if image.is_blank() {
            let warning = "is blank: it is one flat colour, so it can catch next to nothing; check its camera and moment";
            self.result.warnings.push(format!("warning: {name} {warning}"));
        }
    }

    pub(super) fn picture(&mut self, task: &Task, picture: Picture, renderer: &str) -> Result<()> {
        let name = picture.view.as_ref().map_or(task.name.clone(), |view| format!("{}.{view}", task.name));
        let files = self.keep_picture(&name, &picture, renderer)?;
        self.pictures.files.push((task.tick, name.clone(), files[0].1.clone()));
        self.inspect(task, &name, &picture);
        if self.result.shots.last().is_none_or(|shot| shot.name != task.name) {
            self.pictures.verdicts.clear();
            self.result.shots.push(Shot {
                name: task.name.clone(),
                tick: task.tick,
                passed: true,
                ..Shot::default()
            });
        }
        let mut view = View { name, summary: format!("{NO_REFERENCE} on {renderer}"), ..View::default() };
        if files.iter().all(|(reference, _)| reference.exists()) {
            match self.compare(task, &mut view, &files, &picture.image, picture.objects.as_ref()) {
                Err(error) if is_about_reference(&error) => view.summary = error.to_string(),
                compared => compared?,
            }
        }
        if !view.passed {
            self.fail_view(task, &view, &files)?;
        }
        let shot = self.result.shots.last_mut().expect("a shot was just begun");
        shot.passed &= view.passed;
        shot.metrics = Metrics::pooled(&self.pictures.verdicts).map(|metrics| json!(metrics));
        shot.views.push(view);
        Ok(())
    }

    fn fail_view(&mut self, task: &Task, view: &View, files: &[Pair]) -> Result<()> {
        let line = format!("{}: {}", view.name, view.summary);
        if !self.result.faults.contains(&line) {
            self.fail(Some(task.tick), line);
        }
        let beside = |ending| files[0].1.with_extension(ending);
        let change = Change {
            name: view.name.clone(),
            tick: Some(task.tick),
            lines: vec![view.summary.clone()],
            pictures: drawn([
                ("Reference", beside("reference.png")),
                ("Actual", beside("png")),
                ("Difference", beside("difference.png")),
                ("Heat map", beside("heat.png")),
            ]),
            focus: view.verdict.is_some().then_some(view.focus),
            ..Change::default()
        };
        self.offer(change, files)
    }

    fn compare(
        &mut self,
        task: &Task,
        view: &mut View,
        files: &[Pair],
        actual: &Image,
        objects: Option<&ObjectIds>,
    ) -> Result<()> {
        let reference = Image::open(&files[0].0)?;
        let beside = |ending: &str| files[0].1.with_extension(ending);
        write(&beside("reference.png"), read(&files[0].0)?)?;
        view.has_reference = true;
        let known = objects
            .map(|_| Ok::<_, CaseError>(ObjectIds::new(Image::open(&files[1].0)?, read_json(&files[2].0)?)))
            .transpose()?;
        let both: Vec<&ObjectIds> = known.iter().chain(objects).collect();
        let verdict =
            self.case.captures[task.spec].comparison().run_with_objects(&reference, actual, &both)?;
        view.passed = verdict.passed;
        view.summary = verdict.to_string();
        view.verdict = Some(json!(verdict));
        if !verdict.passed {
            let Region { x, y, width, height } = verdict.worst_region;
            view.focus = [
                f64::from(x + width / 2) / f64::from(actual.width()),
                f64::from(y + height / 2) / f64::from(actual.height()),
            ];
            verdict.difference_image(&reference, actual).save(beside("difference.png"))?;
            verdict.heat_map().save(beside("heat.png"))?;
            if let [known, objects] = both[..] {
                view.objects =
                    verdict.changed_objects(known, objects).into_iter().take(NAMED_OBJECTS).collect();
                // Where the whole picture has changed, no one object is the reason.
                let is_local = verdict.metrics.flip_mean < LOCAL_CHANGE;
                if let Some((name, _)) = view.objects.first().filter(|_| is_local) {
                    view.summary = format!("{name} has changed most; {}", view.summary);
                }
            }
        }
        self.pictures.verdicts.push(verdict);
        Ok(())
    }

    /// An object may be out of one picture, but a mask that fits none of a capture's is misspelt or obsolete.
    pub(super) fn unmatched_masks(&mut self) {
        for (spec, names) in std::mem::take(&mut self.pictures.objects) {
            let capture = self.case.captures[spec].clone();
            let wholes = names.iter().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
            let paths: BTreeSet<&str> = wholes.chain(names.iter().map(String::as_str)).collect();
            for path in capture.mask_objects.iter().filter(|path| !paths.contains(path.as_str())) {
                let remedy = suggest(path, paths.iter().copied());
                self.fault(
                    None,
                    format!(
                        "{}: `mask_objects` has {path:?}, but none of its pictures does; {remedy}",
                        capture.name
                    ),
                );
            }
        }
    }
}
