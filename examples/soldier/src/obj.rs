//! Reads the faces of a Wavefront OBJ file. The crates for it do not say on which line an index is wrong.

use anyhow::{Context, Result, bail, ensure};

/// Further out, an `f32` is too coarse for a character controller.
const MAX_COORDINATE: f32 = 1e5;
/// Statements that add no surface: attributes, groups, points and lines, and the parts of a free-form curve.
const IGNORED: &str = "vt vn vp o g s mg l p usemtl mtllib usemap maplib lod bevel c_interp d_interp shadow_obj trace_obj \
                       ctech stech cstype deg bmat step curv2 parm trim hole scrv sp end con csh";

/// A level.
#[derive(Default)]
pub struct Mesh {
    /// In metres, with Y up.
    pub vertices: Vec<[f32; 3]>,
    /// Indexes of vertices.
    pub triangles: Vec<[u32; 3]>,
}

/// It may name vertices that come later in the file.
struct Face {
    corners: Vec<String>,
    above: usize,
    line: usize,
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

    /// Indexes count from 1, and negative ones back from the last of the `above` vertices before the face.
    fn corner(&self, word: &str, above: usize) -> Result<u32> {
        let count = self.vertices.len() as i64;
        let number: Option<i64> = word.split('/').next().and_then(|number| number.parse().ok());
        let index = number.map(|number| if number < 0 { above as i64 + number } else { number - 1 });
        let index = index.filter(|index| (0..count).contains(index));
        Ok(index.with_context(|| format!("{word:?} is none of the {count} vertices; count them from 1"))?
            as u32)
    }

    fn add_face(&mut self, Face { corners, above, .. }: &Face) -> Result<()> {
        let corners: Vec<u32> =
            corners.iter().map(|word| self.corner(word, *above)).collect::<Result<_>>()?;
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

    fn add_statement(&mut self, statement: &str, line: usize, faces: &mut Vec<Face>) -> Result<()> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => self.add_vertex(words)?,
            Some("f" | "fo") => faces.push(Face {
                corners: words.map(str::to_owned).collect(),
                above: self.vertices.len(),
                line,
            }),
            // A curve has a range and two points or more, and nothing to stand on.
            Some("curv") if words.nth(3).is_some() => {}
            Some("surf") => bail!("a free-form surface cannot be walked on; export the level as polygons"),
            Some("call") => bail!("`call` takes faces from another file; export the level as one"),
            Some(word) if !IGNORED.split_whitespace().any(|ignored| ignored == word) => {
                let word: String = word.chars().take(40).collect();
                bail!("{word:?} is not part of a mesh; export the level as polygons")
            }
            _ => {}
        }
        Ok(())
    }

    /// The text of an OBJ file.
    pub fn to_obj(&self) -> String {
        let vertices = self.vertices.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        let faces = self.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        vertices.chain(faces).collect()
    }
}

/// Reads the text of a file.
pub fn parse(text: &str) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    let mut faces = Vec::new();
    let mut statement = String::new();
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).chain([""]).zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            let statement = std::mem::take(&mut statement);
            mesh.add_statement(&statement, number, &mut faces).with_context(|| format!("line {number}"))?;
        }
    }
    for face in &faces {
        mesh.add_face(face).with_context(|| format!("line {}", face.line))?;
    }
    ensure!(!mesh.triangles.is_empty(), "it has no faces; export the level as a mesh");
    Ok(mesh)
}

/// Reads a file. An empty path gives the town.
pub fn load(path: &str) -> Result<Mesh> {
    if path.is_empty() {
        return parse(include_str!("../levels/town.obj"));
    }
    let bytes = std::fs::read(path)
        .with_context(|| format!("cannot read the level {path:?}; give its path with --set level=FILE"))?;
    parse(&encoding_rs::UTF_8.decode(&bytes).0).with_context(|| format!("the level {path:?}"))
}
