//! Finds a column's encoding by compressing it in each likely way, for a writer that has the time.

use super::Column;
use super::curve::Curve;
use super::dictionary::Dictionary;
use super::narrowing::Narrowed;
use super::planes::{self, Layout};
use super::predictor::{self, Predictor};
use crate::compress::Compressor;
use crate::lanes::Lanes;
use crate::wire::{Effort, Payload};
use crate::word::Word;

/// A longer column is judged by so many numbers from its middle, or by enough for each lane to show its course.
const SAMPLE: usize = 2048;
const SAMPLE_OF_A_LANE: usize = 64;

#[derive(Clone, Copy)]
enum Plan {
    Planes(Layout),
    Curve { is_grouped: bool },
    Dictionary(Layout),
}

/// Measures what is written, as it would be stored.
#[derive(Default)]
struct Scales {
    compressor: Compressor,
    payload: Payload,
}

impl Scales {
    fn weigh(&mut self, write: impl FnOnce(&mut Payload)) -> usize {
        self.payload.clear();
        self.payload.effort = Effort::Thorough;
        write(&mut self.payload);
        self.compressor.compress(&self.payload, 1).map_or(usize::MAX, <[u8]>::len)
    }
}

/// The predictor that a sample suggests knows nothing of repeats, so the simplest are tried beside it.
fn likely_predictors<W: Word>(values: &[W], lanes: Option<&Lanes>) -> Vec<Predictor> {
    let is_grouped = lanes.is_some_and(|lanes| lanes.grouping().ends.len() > 1);
    let (suggested, _) = predictor::choose(values, lanes.map(Lanes::grouping));
    let simple = [(0, false), (0, is_grouped), (1, is_grouped)]
        .map(|(order, is_grouped)| Predictor { order, is_grouped });
    let mut predictors = vec![suggested];
    for predictor in simple {
        if !predictors.contains(&predictor) {
            predictors.push(predictor);
        }
    }
    predictors
}

impl<W: Word> Column<'_, W> {
    fn with_sample<T>(self, judge: impl FnOnce(Column<'_, W>) -> T) -> T {
        let lane_count = self.lanes.map_or(1, |lanes| lanes.grouping().ends.len());
        let length = SAMPLE.max(lane_count * SAMPLE_OF_A_LANE).min(self.values.len());
        let middle = (self.values.len() - length) / 2..(self.values.len() + length) / 2;
        let lanes = self.lanes.and_then(|lanes| lanes.part(middle.clone()));
        judge(Column { values: &self.values[middle], lanes: lanes.as_deref(), ..self })
    }

    fn best_plan(self, scales: &mut Scales) -> (usize, Plan) {
        let Self { values, lanes, is_float } = self;
        let mut tried = Vec::new();
        let predictors = likely_predictors(values, lanes);
        for &predictor in &predictors {
            for is_whole in [false, true].into_iter().take(W::BYTES) {
                let layout = Layout { predictor, is_whole };
                tried.push((
                    scales.weigh(|out| planes::write(out, values, lanes, layout)),
                    Plan::Planes(layout),
                ));
            }
        }
        let Predictor { order, is_grouped } = predictors[0];
        if let Some(curve) =
            (is_float && order > 0).then(|| Curve::through(values, lanes.filter(|_| is_grouped))).flatten()
        {
            tried.push((scales.weigh(|out| curve.write(out)), Plan::Curve { is_grouped }));
        }
        if let Some(dictionary) = (W::BYTES > 1).then(|| Dictionary::of(values)).flatten() {
            for predictor in likely_predictors(&dictionary.indices, lanes) {
                let layout = Layout { predictor, is_whole: false };
                tried.push((
                    scales.weigh(|out| dictionary.write(out, lanes, layout)),
                    Plan::Dictionary(layout),
                ));
            }
        }
        tried.into_iter().min_by_key(|(bytes, _)| *bytes).expect("planes are always tried")
    }

    /// Returns nothing, and writes nothing, if the plan does not fit all of the column.
    fn write_by(self, out: &mut Payload, plan: Plan) -> Option<()> {
        let Self { values, lanes, .. } = self;
        match plan {
            Plan::Planes(layout) => planes::write(out, values, lanes, layout),
            Plan::Curve { is_grouped } => Curve::through(values, lanes.filter(|_| is_grouped))?.write(out),
            Plan::Dictionary(layout) => Dictionary::of(values)?.write(out, lanes, layout),
        }
        Some(())
    }

    fn doubles(self) -> Vec<f64> {
        self.values.iter().map(|&bits| f64::from_bits(bits.into())).collect()
    }

    /// The narrower form that the whole column has. Where it has both, its sample decides.
    fn narrowed(self, scales: &mut Scales) -> Option<Narrowed> {
        let mut forms = [Narrowed::decimals, Narrowed::singles];
        self.with_sample(|sample| {
            let doubles = sample.doubles();
            if let [Some(decimals), Some(singles)] = forms.map(|form| form(&doubles))
                && scales.weigh(|out| singles.write(out, sample.lanes))
                    < scales.weigh(|out| decimals.write(out, sample.lanes))
            {
                forms.reverse();
            }
        });
        let doubles = self.doubles();
        forms.into_iter().find_map(|form| form(&doubles))
    }
}

pub(super) fn write<W: Word>(out: &mut Payload, column: Column<'_, W>) {
    let scales = &mut Scales::default();
    if let Some(narrowed) = (column.is_float && W::BYTES == 8).then(|| column.narrowed(scales)).flatten() {
        return narrowed.write(out, column.lanes);
    }
    let (_, plan) = column.with_sample(|sample| sample.best_plan(scales));
    if column.write_by(out, plan).is_none() {
        let (predictor, _) = predictor::choose(column.values, column.lanes.map(Lanes::grouping));
        planes::write(out, column.values, column.lanes, Layout { predictor, is_whole: false });
    }
}
