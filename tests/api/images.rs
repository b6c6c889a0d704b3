//! Frames, image files, metrics and the default verdict.

use std::path::PathBuf;

use afteraction::images::{ImageVerdict, Metrics, Region};
use afteraction::{ColorSpace, Frame, Image, ImageComparison, PixelFormat, Rng, RowOrder};
use serde_json::{Value, json};

use crate::support::assert_says;

fn compare(reference: &Image, actual: &Image) -> ImageVerdict {
    ImageComparison::new().run(reference, actual).unwrap()
}

fn edited(image: &Image, mut edit: impl FnMut(u32, u32, [u8; 4]) -> [u8; 4]) -> Image {
    Image::from_fn(image.width(), image.height(), |x, y| {
        edit(x, y, image.pixels()[(y * image.width() + x) as usize])
    })
    .unwrap()
}

fn landscape() -> Image {
    Image::from_fn(301, 170, |x, y| {
        [60 + (x / 2) as u8, 50 + y as u8, if (x / 20 + y / 30) % 2 == 0 { 70 } else { 110 }, 255]
    })
    .unwrap()
}

fn assert_the_default_needs_no_tuning(scene: &Image) {
    let mut rng = Rng::new(0, "noise");
    let noisy = compare(
        scene,
        &edited(scene, |_, _, pixel| {
            pixel.map(|channel| channel.saturating_add_signed(rng.range(-2..3) as i8))
        }),
    );
    assert!(noisy.passed, "{noisy:?}");
    let object = compare(
        scene,
        &edited(scene, |x, y, pixel| {
            if (130..138).contains(&x) && (61..69).contains(&y) { [230, 30, 200, 255] } else { pixel }
        }),
    );
    assert_says(&object, &["flip_region is", "over its limit of 0.12", "64 pixels changed"]);
    assert!(object.worst_region.x.abs_diff(126) <= 4 && object.worst_region.y.abs_diff(57) <= 4, "{object}");
    assert!(
        !compare(scene, &edited(scene, |x, _, pixel| if x == 200 { [0, 0, 0, 255] } else { pixel })).passed
    );
    assert!(
        !compare(scene, &edited(scene, |_, _, pixel| pixel.map(|channel| channel.saturating_add(12)))).passed
    );
}

#[test]
fn noise_passes_but_a_small_object_a_seam_and_a_broad_shift_fail() {
    assert_the_default_needs_no_tuning(&landscape());
}

#[test]
fn masks_exactness_alpha_and_sizes() {
    let scene = landscape();
    let spotted = edited(&scene, |x, y, [r, g, b, a]| {
        [r, if (x, y) == (300, 169) { g + 1 } else { g }, b, if x < 20 { 0 } else { a }]
    });
    let passes = |comparison: ImageComparison| comparison.run(&scene, &spotted).unwrap().passed;
    let exact = || ImageComparison::new().exact(true);
    assert!(
        passes(ImageComparison::new()) && !passes(exact()) && !passes(ImageComparison::new().alpha(true))
    );
    assert!(passes(exact().mask(Region { x: 300, y: 169, width: u32::MAX, height: 9 })));
    let dot = Image::from_fn(1, 2, |_, _| [0; 4]).unwrap();
    assert_says(ImageComparison::new().run(&scene, &dot).unwrap_err(), &["301x170", "1x2"]);
    let same = compare(&dot, &dot).metrics;
    assert_eq!(
        (same.psnr, same.ssim, same.structural_content, same.cross_correlation, same.flip_mean),
        (None, None, Some(1.0), 1.0, 0.0)
    );
}

#[test]
fn metrics_pool_as_if_the_views_were_one_image_and_smoothed_edges_count_apart() {
    let flat = |level: u8| Image::from_fn(20, 20, |_, _| [level; 4]).unwrap();
    let pooled = Metrics::pooled(&[compare(&flat(100), &flat(104)), compare(&flat(50), &flat(50))]).unwrap();
    assert_eq!((pooled.mae, pooled.mse, pooled.snr), (2.0, 8.0, Some(10.0 * (625.0f64 / 8.0).log10())));
    let edge = |middle: u8| {
        Image::from_fn(9, 9, |x, _| [if x == 4 { middle } else { 255 * u8::from(x > 4) }; 4]).unwrap()
    };
    let verdict = compare(&edge(0), &edge(128));
    assert_eq!((verdict.changed_pixels, verdict.antialiased_pixels), (9, 9));
}

#[test]
fn a_misdescribed_frame_fails_with_a_hint() {
    let scene = landscape();
    let frame = |format| Frame::new(scene.pixels().as_flattened(), 301, 170, format);
    assert_eq!(frame(PixelFormat::Rgba8).to_image().unwrap(), scene);
    for (wrong, hint) in [
        (frame(PixelFormat::Bgra8), "red and blue"),
        (frame(PixelFormat::Rgba8).rows(RowOrder::BottomUp), "upside down"),
        (frame(PixelFormat::Rgba8).color_space(ColorSpace::Linear), "too bright"),
    ] {
        assert_says(compare(&scene, &wrong.to_image().unwrap()), &[hint]);
    }
    assert_eq!(compare(&scene, &edited(&scene, |_, _, _| [9; 4])).hint, None);
}

#[test]
fn frames_honour_stride_and_floats_and_refuse_too_few_bytes() {
    let padded = Frame::new(&[1, 2, 3, 0, 0, 4, 5, 6], 1, 2, PixelFormat::Bgr8).stride(5);
    assert_eq!(padded.to_image().unwrap().pixels(), [[3, 2, 1, 255], [6, 5, 4, 255]]);
    let floats = [7.0, 0.5, f32::NAN, 0.5].map(f32::to_le_bytes);
    assert_eq!(
        Frame::new(floats.as_flattened(), 1, 1, PixelFormat::Rgba32Float).to_image().unwrap().pixels(),
        [[255, 188, 0, 128]]
    );
    assert_says(padded.stride(6).to_image().unwrap_err(), &["needs 9 bytes"]);
    assert_says(Frame::new(&[], 20_000, 1, PixelFormat::Rgba8).to_image().unwrap_err(), &["16384"]);
}

#[test]
fn files_are_read_by_content_and_broken_or_oversized_ones_are_errors() {
    let (scene, folder) = (landscape(), tempfile::tempdir().unwrap());
    let open = |bytes: &[u8]| {
        std::fs::write(folder.path().join("picture.png"), bytes).unwrap();
        Image::open(folder.path().join("picture.png"))
    };
    let encoded = |format| {
        let (rgb, mut bytes) = (
            scene.pixels().iter().flat_map(|pixel| &pixel[..3]).copied().collect::<Vec<_>>(),
            std::io::Cursor::new(Vec::new()),
        );
        image::write_buffer_with_format(&mut bytes, &rgb, 301, 170, image::ColorType::Rgb8, format).unwrap();
        bytes.into_inner()
    };
    let (png, mut bmp) = (scene.to_png(), encoded(image::ImageFormat::Bmp));
    assert_eq!(open(&[&png[..], b"stray bytes"].concat()).unwrap(), scene);
    assert_eq!(open(&bmp).unwrap(), scene);
    assert!(compare(&scene, &open(&encoded(image::ImageFormat::Jpeg)).unwrap()).metrics.mae < 3.0);
    assert_says(open(&png[..png.len() / 2]).unwrap_err(), &["picture.png", "intact"]);
    bmp[18..26].copy_from_slice([30_000u32.to_le_bytes(); 2].as_flattened());
    assert_says(open(&bmp).unwrap_err(), &["30000x30000"]);
}

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("AFTERACTION_CORPUS").expect("scripts/test sets AFTERACTION_CORPUS"))
        .join(path)
}

#[test]
#[ignore = "needs the corpus"]
fn metrics_match_independent_implementations_and_real_pairs_get_the_right_verdict() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus("images/expected.json")).unwrap()).unwrap();
    let verdict_of = |pair: &Value| {
        let [reference, actual] = ["reference", "actual"]
            .map(|side| Image::open(corpus("images").join(pair[side].as_str().unwrap())).unwrap());
        compare(&reference, &actual)
    };
    for (name, pair) in expected.as_object().unwrap() {
        let verdict = verdict_of(pair);
        assert_eq!(verdict.changed_pixels, pair["differing_rgb_pixels"], "{name}");
        for (metric, wanted) in pair["metrics"].as_object().unwrap() {
            let (found, wanted) = (json!(verdict.metrics)[metric].as_f64(), wanted.as_f64());
            let allowed = match metric.as_str() {
                "ssim" => 1e-4,
                "flip_mean" => 1e-3,
                _ => 1e-6 * wanted.unwrap_or(0.0).abs(),
            };
            assert!(
                found == wanted || (found.unwrap() - wanted.unwrap()).abs() <= allowed,
                "{name} {metric}: {found:?}, not {wanted:?}"
            );
        }
    }
    assert_eq!(
        ["wgpu-mipmap-query", "wgpu-bunnymark", "wgpu-water"].map(|name| verdict_of(&expected[name]).passed),
        [true, false, false]
    );
    assert_the_default_needs_no_tuning(&Image::open(corpus("images/flip-reference-1080p.png")).unwrap());
}

#[test]
#[ignore = "needs the corpus"]
fn every_valid_png_of_pngsuite_is_read_and_every_corrupt_one_refused() {
    let files: Vec<_> = std::fs::read_dir(corpus("pngsuite"))
        .unwrap()
        .flatten()
        .filter(|file| file.path().extension().is_some_and(|ending| ending == "png"))
        .collect();
    assert!(files.len() > 100);
    for file in files {
        let is_corrupt = file.file_name().to_string_lossy().starts_with('x');
        assert_eq!(Image::open(file.path()).is_err(), is_corrupt, "{:?}", file.path());
    }
}
