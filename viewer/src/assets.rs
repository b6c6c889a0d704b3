//! The page's files, which are part of the binary.

pub(crate) struct Asset {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($($name:literal)*) => {
        [$(Asset { name: $name, text: include_str!(concat!("../web/src/", $name)) }),*]
    };
}

/// What the viewer is made of, served or as one file.
pub(crate) const VIEWER: &[Asset] = &files!(
    "actions.js" "address.js" "api.js" "axis.js" "camera.js" "canvas.js" "clock.js" "details.js"
    "differences.js" "dom.js" "errors.js" "excerpt.js" "filter.js" "find.js" "flags.js" "history.js" "icon.svg"
    "index.html" "keys.js" "lanes.js" "lining.js" "main.js" "map.js" "mark.js" "markers.js" "messages.js"
    "notes.js" "panels.css" "picture.js" "plots.js" "series.js" "space.js" "space-lines.js" "space-stage.js"
    "state.js" "status.js" "store.js" "theme.css" "three.js" "timeline.css" "timeline.js" "transport.js"
    "tree.js" "whereabouts.js"
);

const SERVED: &[Asset] = &files!("server.js" "review.css" "review.html" "review.js" "review-stage.js");

/// What stands in for the server in a page of one file.
pub(crate) const OFFLINE: &[Asset] = &files!(
    "offline.js" "offline-conditions.js" "offline-messages.js" "offline-states.js" "offline-values.js"
);

impl Asset {
    pub fn content_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html;charset=utf-8",
            Some("css") => "text/css;charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript;charset=utf-8",
        }
    }
}

/// A file that the server serves.
pub(crate) fn find(name: &str) -> Option<&'static Asset> {
    VIEWER.iter().chain(SERVED).find(|asset| asset.name == name)
}
