//! Reads the faces of a Wavefront OBJ file. The crates for it do not say on which line an index is wrong.

use anyhow::{Context, Result, bail, ensure};

/// Further out, an `f32` is too coarse for a character controller.
const MAX_COORDINATE: f32 = 1e5;
/// Statements that say nothing about where the faces are.
const IGNORED: [&str; 12] = ["vt", "vn", "vp", "o", "g", "s", "l", "p", "mg", "usemtl", "mtllib", "lod"];

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn add_vertex<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut coordinate = || {
            let word = words.next().context("a vertex needs three numbers, like v 1.5 0 -2")?;
            let number = word.parse().ok().filter(|number: &f32| number.abs() <= MAX_COORDINATE);
            number.with_context(|| {
                format!("{word:?} is not a coordinate; write it like -1.5, within {MAX_COORDINATE} m")
            })
        };
        self.vertices.push([coordinate()?, coordinate()?, coordinate()?]);
        Ok(())
    }

    /// Indexes count from 1, and negative ones back from the last vertex so far.
    fn corner(&self, word: &str) -> Result<u32> {
        let count = self.vertices.len() as i64;
        let number: Option<i64> = word.split('/').next().and_then(|number| number.parse().ok());
        let index = number.map(|number| if number < 0 { count + number } else { number - 1 });
        let index = index.filter(|index| (0..count).contains(index));
        Ok(index
            .with_context(|| format!("{word:?} is none of the {count} vertices above; count them from 1"))?
            as u32)
    }

    fn add_face<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let corners: Vec<u32> = words.map(|word| self.corner(word)).collect::<Result<_>>()?;
        ensure!(corners.len() >= 3, "a face needs three corners or more, like f 1 2 3");
        let points: Vec<_> =
            corners.iter().map(|&corner| self.vertices[corner as usize].map(f64::from)).collect();
        let (mut flat, mut picked) = (Vec::new(), Vec::<usize>::new());
        // A face without area gives no triangle.
        if earcut::utils3d::project3d_to_2d(&points, points.len(), &mut flat) {
            earcut::Earcut::new().earcut(flat, &[], &mut picked);
        }
        self.triangles
            .extend(picked.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|at| corners[at])));
        Ok(())
    }

    fn add_statement(&mut self, statement: &str) -> Result<()> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => self.add_vertex(words),
            Some("f") => self.add_face(words),
            Some(word) if !IGNORED.contains(&word) => {
                bail!(
                    "{:?} is not part of a mesh; export the level as polygons",
                    word.chars().take(40).collect::<String>()
                )
            }
            _ => Ok(()),
        }
    }
}

pub fn parse(text: &str) -> Result<Mesh> {
    let (mut mesh, mut statement) = (Mesh::default(), String::new());
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).chain([""]).zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            mesh.add_statement(&std::mem::take(&mut statement)).with_context(|| format!("line {number}"))?;
        }
    }
    ensure!(!mesh.triangles.is_empty(), "it has no faces; export the level as a mesh");
    Ok(mesh)
}

pub fn load(path: &str) -> Result<Mesh> {
    let bytes = std::fs::read(path)
        .with_context(|| format!("cannot read the level {path:?}; give its path with --set level=FILE"))?;
    parse(&encoding_rs::UTF_8.decode(&bytes).0).with_context(|| format!("the level {path:?}"))
}
