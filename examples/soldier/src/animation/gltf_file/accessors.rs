//! Reads accessors: packed, interleaved, sparse or all zero, of any component type.
//!
//! The `gltf` crate's own readers panic on one of the wrong type or size, and take no quantized ones.

use anyhow::{Context, Result, ensure};
use gltf::Accessor;
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::{Data, View};

use super::REMEDY;

/// An accessor without data could claim any number.
const MAX_ELEMENTS: usize = 1 << 24;

pub(super) struct Buffers(pub Vec<Data>);

/// `bytes` start with it.
fn component(bytes: &[u8], kind: DataType, is_normalized: bool) -> Option<f64> {
    let (number, most): (f64, f64) = match kind {
        DataType::I8 => (i8::from_le_bytes(*bytes.first_chunk()?).into(), i8::MAX.into()),
        DataType::U8 => (u8::from_le_bytes(*bytes.first_chunk()?).into(), u8::MAX.into()),
        DataType::I16 => (i16::from_le_bytes(*bytes.first_chunk()?).into(), i16::MAX.into()),
        DataType::U16 => (u16::from_le_bytes(*bytes.first_chunk()?).into(), u16::MAX.into()),
        DataType::U32 => (u32::from_le_bytes(*bytes.first_chunk()?).into(), u32::MAX.into()),
        DataType::F32 => return Some(f32::from_le_bytes(*bytes.first_chunk()?).into()),
    };
    Some(if is_normalized { (number / most).max(-1.0) } else { number })
}

impl Buffers {
    fn bytes(&self, view: &View<'_>, offset: usize) -> Option<&[u8]> {
        self.0.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())?.get(offset..)
    }

    /// None if any data is missing.
    fn elements<const N: usize>(&self, accessor: &Accessor<'_>) -> Option<Vec<[f64; N]>> {
        let kind = accessor.data_type();
        let element = |bytes: &[u8], start: usize| {
            let mut element = [0.0; N];
            for (index, number) in element.iter_mut().enumerate() {
                *number =
                    component(bytes.get(start..)?.get(index * kind.size()..)?, kind, accessor.normalized())?;
            }
            Some(element)
        };
        let mut elements = match accessor.view() {
            Some(view) => {
                let (bytes, stride) =
                    (self.bytes(&view, accessor.offset())?, view.stride().unwrap_or(accessor.size()));
                (0..accessor.count())
                    .map(|index| element(bytes, index.checked_mul(stride)?))
                    .collect::<Option<_>>()?
            }
            None => vec![[0.0; N]; accessor.count()],
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            let places =
                self.bytes(&indices.view(), indices.offset())?.chunks_exact(indices.index_type().size());
            let values = self.bytes(&values.view(), values.offset())?;
            let mut places =
                places.map(|bytes| bytes.iter().rev().fold(0, |place, &byte| place << 8 | usize::from(byte)));
            for index in 0..sparse.count() {
                *elements.get_mut(places.next()?)? = element(values, index * accessor.size())?;
            }
        }
        Some(elements)
    }

    /// The first `N` components of each element. `shapes` are those that it may have.
    pub fn numbers<const N: usize>(
        &self,
        accessor: &Accessor<'_>,
        shapes: &[Dimensions],
    ) -> Result<Vec<[f64; N]>> {
        let index = accessor.index();
        ensure!(shapes.contains(&accessor.dimensions()), "accessor {index} has the wrong type; {REMEDY}");
        ensure!(
            accessor.count() <= MAX_ELEMENTS,
            "accessor {index} has over 16 million elements; simplify the model"
        );
        self.elements(accessor).with_context(|| format!("accessor {index} lacks its data; {REMEDY}"))
    }

    /// The same as floats, and none without an accessor.
    pub fn floats<const N: usize>(
        &self,
        accessor: Option<Accessor<'_>>,
        shapes: &[Dimensions],
    ) -> Result<Vec<[f32; N]>> {
        let numbers = accessor.map_or(Ok(Vec::new()), |accessor| self.numbers(&accessor, shapes))?;
        Ok(numbers.into_iter().map(|element| element.map(|number| number as f32)).collect())
    }
}
