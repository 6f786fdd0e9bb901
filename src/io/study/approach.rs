//! The figures of a refinement, and their data.

use std::io;
use std::io::Write;

use crate::io::formats::text::in_cell;
use crate::io::plot::{Panel, Scale, Series};
use crate::study::{Level, Quantity};

/// What is known of each level besides its values.
pub struct Levels {
    /// Of its size: the label, and that unit's number in one of SI.
    size: (&'static str, f64),
    /// The edge or the step, the unknowns or the steps, and the seconds.
    rows: Vec<[f64; 3]>,
    is_in_time: bool,
    order: f64,
}

impl Levels {
    pub fn new(levels: &[Level], is_in_time: bool, order: f64) -> Self {
        let row = |level: &Level| match is_in_time {
            true => [level.dt, level.steps as f64, level.seconds],
            false => [level.state.model.0.mean_edge(), level.state.unknowns() as f64, level.seconds],
        };
        let size = if is_in_time { ("time step (ms)", 1e3) } else { ("mean edge length (mm)", 1e3) };
        Self { size, rows: levels.iter().map(row).collect(), is_in_time, order }
    }

    /// Each level's distance from the limit or, if there is none, from the finest value.
    fn errors(quantity: &Quantity) -> Vec<f64> {
        let limit = quantity.extrapolated.or(quantity.values.last().copied()).unwrap_or(0.0);
        quantity.values.iter().map(|value| (value - limit).abs()).collect()
    }

    /// The value against the size, with the limit and its bar.
    pub fn values(&self, quantity: &Quantity) -> Panel {
        let sizes = Vec::from_iter(self.rows.iter().map(|row| row[0] * self.size.1));
        let (mut series, ends) = (Vec::new(), [0.0, sizes.first().copied().unwrap_or(1.0)]);
        let bar = quantity.extrapolated.zip(quantity.error).map(|bar| (["error bar", "limit"], bar));
        if let Some(([band, line], (middle, half))) = bar.or(quantity
            .values
            .last()
            .copied()
            .zip(quantity.estimate)
            .map(|bounds| (["estimate", "finest"], bounds)))
        {
            series.push(Series::band(band, ends, [middle - half, middle + half]));
            series.push(Series::new(line, ends.map(|size| (size, middle))).reference());
        }
        series.push(Series::new("solved", sizes.into_iter().zip(quantity.values.iter().copied())));
        Panel::new(
            &quantity.name,
            Scale::Linear.axis(self.size.0),
            Scale::Linear.axis(format!("{} ({})", quantity.name, quantity.unit)),
            series,
        )
    }

    /// The error against the size, the work and the time. There are none for a quantity that has settled.
    pub fn convergence(&self, quantity: &Quantity) -> Vec<Panel> {
        if quantity.order.is_none() && quantity.error.is_some() {
            return Vec::new();
        }
        let (errors, from) = (
            Self::errors(quantity),
            if quantity.extrapolated.is_some() { "the limit" } else { "the finest" },
        );
        let count = if self.is_in_time { "steps" } else { "unknowns" };
        let panel = |(column, (label, factor)): (usize, (&str, f64))| {
            let places = Vec::from_iter(self.rows.iter().map(|row| row[column] * factor));
            let points = Vec::from_iter(
                places.iter().copied().zip(errors.iter().copied()).filter(|point| point.1 > 0.0),
            );
            let mut series = vec![Series::new("solved", points.clone())];
            if let (0, Some(&(size, error))) = (column, points.first()) {
                // The order that was observed, or else the one that the method should have.
                let order = quantity.order.unwrap_or(self.order);
                let slope =
                    places.iter().map(|&abscissa| (abscissa, 2.0 * error * (abscissa / size).powf(order)));
                let name =
                    quantity.order.map_or(format!("ideal: {order}"), |order| format!("order {order:.1}"));
                series.push(Series::new(name, slope).reference());
            }
            let y = Scale::Log.axis(format!("distance from {from} ({})", quantity.unit));
            Panel::new(&quantity.name, Scale::Log.axis(label), y, series).small()
        };
        [self.size, (count, 1.0), ("seconds", 1.0)].into_iter().enumerate().map(panel).collect()
    }

    pub fn write(&self, out: &mut dyn Write, quantities: &[Quantity]) -> io::Result<()> {
        let sizes = if self.is_in_time { "dt,steps" } else { "edge,unknowns" };
        writeln!(out, "name,unit,level,{sizes},seconds,value,distance,extrapolated,error")?;
        let mut table = csv::Writer::from_writer(out);
        for quantity in quantities {
            for (level, ((row, value), distance)) in
                self.rows.iter().zip(&quantity.values).zip(Self::errors(quantity)).enumerate()
            {
                let cost = (row[0], row[1] as usize, row[2]);
                table.serialize((
                    in_cell(&quantity.name),
                    &quantity.unit,
                    level,
                    cost,
                    value,
                    distance,
                    quantity.extrapolated,
                    quantity.error,
                ))?;
            }
        }
        table.flush()
    }
}
