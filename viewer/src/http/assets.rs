//! The page's files, which are part of the binary.

use super::reply::Reply;

macro_rules! files {
    ($($name:literal)*) => {
        [$((concat!("/", $name), include_str!(concat!("../../web/src/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &files!(
    "actions.js" "address.js" "api.js" "axis.js" "camera.js" "canvas.js" "clock.js" "details.js"
    "differences.js" "dom.js" "excerpt.js" "filter.js" "icon.svg" "index.html" "keys.js" "lanes.js"
    "lining.js" "main.js" "map.js" "mark.js" "markers.js" "messages.js" "panels.css" "picture.js" "plots.js"
    "series.js" "state.js" "status.js" "store.js" "theme.css" "timeline.css" "timeline.js" "transport.js"
    "tree.js" "notes.js" "server.js" "review.css" "review.html" "review.js" "review-stage.js"
);

pub(crate) fn find(path: &str) -> Option<Reply> {
    let &(name, text) = FILES.iter().find(|(name, _)| *name == path)?;
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Reply::ok(content_type, text))
}
