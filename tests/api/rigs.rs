//! View rigs.

use afteraction::images::{Half, Rig, Solid};

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn each_solid_has_its_vertices_and_edges_and_halves_share_the_equator() {
    use Solid::*;
    let centre = [1.0, 2.0, 3.0];
    for (solid, views, upper, edges) in [
        (Tetrahedron, 4, 2, 6),
        (Octahedron, 6, 5, 12),
        (Cube, 8, 4, 12),
        (Icosahedron, 12, 8, 30),
        (Dodecahedron, 20, 12, 30),
        (Rhombicuboctahedron, 24, 12, 48),
    ] {
        let [all, above, below] =
            [Half::All, Half::Upper, Half::Lower].map(|half| Rig::around(solid, half, centre, 5.0));
        assert_eq!(
            [all.cameras().len(), above.cameras().len(), below.cameras().len(), all.wireframe().len()],
            [views, upper, upper, edges],
            "{solid:?}"
        );
        assert!(
            all.cameras()
                .iter()
                .all(|camera| (distance(camera.eye, centre) - 5.0).abs() < 1e-4 && camera.target == centre)
        );
        assert!(above.cameras().iter().all(|camera| camera.eye[1] >= 2.0));
    }
    assert_eq!(Rig::around(Octahedron, Half::All, centre, 1.0).cameras()[0].up, [0.0, 0.0, 1.0]);
}

#[test]
fn a_bounding_sphere_just_fits_the_narrower_side() {
    for aspect in [0.5f32, 1.0, 2.0] {
        let camera = Rig::fitting(Solid::Cube, Half::All, [0.0; 3], 2.0, aspect).cameras()[0];
        let sphere = (2.0 / distance(camera.eye, camera.target)).asin().tan();
        assert!((sphere - (camera.vertical_fov / 2.0).tan() * aspect.min(1.0)).abs() < 1e-5);
    }
}
