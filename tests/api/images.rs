//! Frames, image files, metrics and the default verdict.

use afteraction::images::{ImageVerdict, Metrics, Region};
use afteraction::{ColorSpace, Frame, Image, ImageComparison, PixelFormat, Rng, RowOrder};
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageBuffer, ImageEncoder, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{assert_says, corpus};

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
fn masks_exactness_and_sizes() {
    let scene = landscape();
    let spotted =
        edited(&scene, |x, y, [r, g, b, a]| [r, if (x, y) == (300, 169) { g + 1 } else { g }, b, a]);
    let passes = |comparison: ImageComparison| comparison.run(&scene, &spotted).unwrap().passed;
    let exact = || ImageComparison::new().exact(true);
    assert!(passes(ImageComparison::new()) && !passes(exact()));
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
fn masks_that_hide_nothing_or_everything_are_errors() {
    let scene = landscape();
    let refusal = |masks: &[[u32; 4]]| {
        let regions = masks.iter().map(|&[x, y, width, height]| Region { x, y, width, height });
        regions.fold(ImageComparison::new(), ImageComparison::mask).run(&scene, &scene).unwrap_err()
    };
    assert_says(refusal(&[[0, 0, 9999, 9999]]), &["whole picture"]);
    assert_says(refusal(&[[0, 0, 150, 170], [150, 0, 151, 170]]), &["whole picture"]);
    assert_says(refusal(&[[301, 0, 5, 5]]), &["301,0,5,5 covers nothing", "301x170"]);
    assert_says(refusal(&[[5, 5, 0, 5]]), &["covers nothing"]);
    assert_says(
        ImageComparison::new().mask_object("hud").run(&scene, &scene).unwrap_err(),
        &["no object ids"],
    );
}

#[test]
fn a_mask_does_not_water_down_a_shift_of_the_rest() {
    let flat = |level: u8| Image::from_fn(100, 100, |_, _| [level, level, level, 255]).unwrap();
    let masked = ImageComparison::new().mask(Region { x: 0, y: 0, width: 100, height: 50 });
    assert!(!compare(&flat(100), &flat(105)).passed && !masked.run(&flat(100), &flat(105)).unwrap().passed);
}

/// The digits in five rows of three bits.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

#[test]
fn any_changed_digit_of_ten_pixels_fails_where_it_is_on_a_busy_and_noisy_scene() {
    let mut rng = Rng::new(3, "scene");
    let scene = Image::from_fn(96, 64, |_, _| {
        [0, 1, 2, 3].map(|c| if c < 3 { rng.range(40..190) as u8 } else { 255 })
    });
    let scene = scene.unwrap();
    let mut with = |digit: usize| {
        edited(&scene, |x, y, pixel| {
            let (column, row) = (x.wrapping_sub(61) / 2, y.wrapping_sub(27) / 2);
            let is_ink = column < 3 && row < 5 && DIGITS[digit] >> (14 - 3 * row - column) & 1 == 1;
            if is_ink { [230, 230, 230, 255] } else { pixel }
                .map(|it| it.saturating_add_signed(rng.range(-2..3) as i8))
        })
    };
    for (a, b) in (0..10).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        let verdict = compare(&with(a), &with(b));
        assert_eq!(verdict.passed, a == b, "{a} and {b}: {verdict}");
        let Region { x, y, .. } = verdict.worst_region;
        assert!(a == b || (46..67).contains(&x) && (12..37).contains(&y), "{a} and {b}: {verdict}");
    }
    let (eight, nine) = (with(8), with(9));
    let passes = |comparison: ImageComparison| comparison.run(&eight, &nine).unwrap().passed;
    assert!(passes(ImageComparison::new().flip_region(0.5)));
    assert!(!passes(ImageComparison::new().flip_region(0.5).detail(36.0)));
}

#[test]
fn a_difference_in_alpha_alone_fails_unless_alpha_is_ignored() {
    let scene = landscape();
    let holed =
        edited(&scene, |x, y, [r, g, b, a]| [r, g, b, if x / 3 == 40 && y / 2 == 50 { 0 } else { a }]);
    for comparison in
        [ImageComparison::new(), ImageComparison::new().exact(true), ImageComparison::new().alpha(true)]
    {
        let verdict = comparison.run(&scene, &holed).unwrap();
        assert!(!verdict.passed && (105..123).contains(&verdict.worst_region.x), "{verdict}");
        assert_says(&verdict, &["alpha differs in 6 pixels"]);
        assert_eq!(verdict.difference_image(&scene, &holed).pixels()[100 * 301 + 120], [230, 0, 30, 255]);
        assert!(comparison.alpha(false).run(&scene, &holed).unwrap().passed);
    }
}

/// Writes a PNG with an encoder that `prepare` has set up, and reads it back.
fn through_png(image: impl Into<DynamicImage>, prepare: impl FnOnce(&mut PngEncoder<&mut Vec<u8>>)) -> Image {
    let mut png = Vec::new();
    let mut encoder = PngEncoder::new(&mut png);
    prepare(&mut encoder);
    image.into().write_with_encoder(encoder).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, png).unwrap();
    Image::open(file).unwrap()
}

#[test]
fn sixteen_bits_are_compared_as_they_are_stored() {
    let with = |spot: [u16; 4]| {
        let pixel = |x, y| Rgba(if (x, y) == (35, 20) { spot } else { [30_000, 30_000, 30_000, 65_535] });
        through_png(ImageBuffer::from_fn(40, 24, pixel), |_| {})
    };
    let exact = || ImageComparison::new().exact(true);
    let reference = with([1000, 2000, 3000, 40_000]);
    let verdict = exact().run(&reference, &with([1000, 2001, 3000, 40_000])).unwrap();
    assert!(!verdict.passed && verdict.changed_pixels == 1 && verdict.worst_region.x >= 20, "{verdict}");
    assert!((verdict.metrics.mae * 257.0 * 3.0 * 40.0 * 24.0 - 1.0).abs() < 1e-6);
    let fainter = with([1000, 2000, 3000, 40_001]);
    assert!(!exact().run(&reference, &fainter).unwrap().passed);
    let masked =
        exact().mask(Region { x: 35, y: 20, width: 1, height: 1 }).run(&reference, &fainter).unwrap();
    assert!(masked.passed && masked.masked_pixels == 1);

    let cut = edited(&reference, |_, _, pixel| pixel);
    assert_says(exact().run(&reference, &cut).unwrap(), &["960 pixels changed", "16 bits a channel"]);
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    reference.save(&file).unwrap();
    assert_eq!(Image::open(file).unwrap(), reference);
}

#[test]
fn exif_orientation_is_applied_and_unequal_colour_profiles_are_named() {
    let scene = landscape();
    let upright = RgbaImage::from_raw(301, 170, scene.pixels().as_flattened().to_vec()).unwrap();
    // One entry, which says to turn it a quarter clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let lying = image::imageops::rotate270(&upright);
    assert_eq!(through_png(lying, |png| png.set_exif_metadata(exif.to_vec()).unwrap()), scene);

    let profiled =
        |profile: &[u8]| through_png(upright.clone(), |png| png.set_icc_profile(profile.to_vec()).unwrap());
    assert!(compare(&profiled(b"wide"), &profiled(b"wide")).notes.is_empty());
    assert_says(compare(&profiled(b"wide"), &profiled(b"narrow")), &["colour profiles differ"]);
    assert_says(compare(&scene, &profiled(b"wide")), &["only the actual image has one"]);
}

#[test]
fn a_shift_is_named_and_a_moved_object_is_not_taken_for_one() {
    let mut rng = Rng::new(5, "blocks");
    let blocks: Vec<u8> = (0..900).map(|_| rng.below(256) as u8).collect();
    let seen_from = |left: u32, top: u32| {
        Image::from_fn(200, 120, |x, y| [blocks[((y + top) / 7 * 30 + (x + left) / 9) as usize], 90, 40, 255])
            .unwrap()
    };
    let scene = seen_from(10, 10);
    assert_says(compare(&scene, &seen_from(9, 10)), &["moved one pixel to the right;"]);
    assert_says(compare(&scene, &seen_from(13, 8)), &["moved 3 pixels to the left and 2 pixels down"]);
    let with_ball =
        |left| edited(&scene, |x, y, it| if x.wrapping_sub(left) < 9 && y / 9 == 5 { [255; 4] } else { it });
    assert_eq!(compare(&with_ball(50), &with_ball(51)).hint, None);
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
    for length in [3 * 256, 2 * 256 + 40] {
        let unstrided = Frame::new(&[0; 3 * 256][..length], 10, 3, PixelFormat::Rgba8).to_image();
        assert_says(unstrided.unwrap_err(), &["need 120", ".stride(256)"]);
    }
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
