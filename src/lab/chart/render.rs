//! Draws a chart as SVG. It is narrow and has its legend below, so that it can be read on a phone.

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::axis::{Axis, label};

/// Told apart with the common kinds of colour blindness too.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(102, 51, 153),
    RGBColor(0, 0, 0),
];
const GREY: RGBColor = RGBColor(130, 130, 130);
/// For the parts of a bar, which must not be taken for contenders.
const SHADES: [RGBColor; 3] =
    [RGBColor(178, 58, 72), RGBColor(60, 72, 88), RGBColor(176, 186, 197)];
const FONT: (&str, u32) = ("sans-serif", 18);
/// The width of most characters of that font, rounded up.
const CHARACTER: u32 = 8;
const WIDTH: u32 = 480;
const CURVES_HEIGHT: u32 = 350;
const LEGEND_ROW: u32 = 22;
const BAR_ROW: u32 = 44;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

#[derive(Clone, Debug)]
pub struct Plot {
    pub title: String,
    pub x_label: String,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Curves(Curves),
    /// A labelled estimate in each row, and whether they are ratios, which get a mark at 1.
    Intervals(Vec<(String, Estimate)>, bool),
    /// The names of three parts, and their sizes in each labelled bar.
    Bars([&'static str; 3], Vec<(String, [f64; 3])>),
}

#[derive(Clone, Debug)]
pub struct Curves {
    pub y_label: &'static str,
    pub logarithmic: bool,
    pub curves: Vec<Curve>,
    /// The names of the places 0, 1, 2 and so on, if those are not their own.
    pub x_names: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
    /// The contender's place, which gives its colour. `None` for a limit from theory, in grey.
    pub place: Option<usize>,
}

/// A value, and perhaps the ends of its interval.
pub type Estimate = (f64, Option<(f64, f64)>);

/// How far an axis must reach. A wild interval from a few trials must not squeeze the values together.
fn reach(&(value, interval): &Estimate) -> f64 {
    interval.map_or(value, |(_, high)| high.min(2.0 * value).max(value))
}

fn colour(place: Option<usize>) -> RGBColor {
    place.map_or(GREY, |place| COLOURS[place % COLOURS.len()])
}

/// How a curve is drawn, and so how the legend shows it.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Line,
    Dashes,
    /// For a lone point, since another curve cannot hide a ring.
    Ring,
}

impl Curve {
    fn mark(&self) -> Mark {
        match self.place {
            _ if self.points.len() == 1 => Mark::Ring,
            Some(place) if place < COLOURS.len() => Mark::Line,
            _ => Mark::Dashes,
        }
    }
}

impl Plot {
    pub fn svg(&self) -> String {
        let rows_height = |rows: usize| 100 + BAR_ROW * rows.max(1) as u32;
        let (names, height, legend): (Vec<&str>, u32, Vec<_>) = match &self.kind {
            Kind::Curves(Curves { curves, .. }) => {
                let keys = curves.iter().map(|it| (&*it.name, colour(it.place), it.mark()));
                (curves.iter().map(|it| &*it.name).collect(), CURVES_HEIGHT, keys.collect())
            }
            Kind::Intervals(rows, _) => {
                (rows.iter().map(|it| &*it.0).collect(), rows_height(rows.len()), Vec::new())
            }
            Kind::Bars(parts, rows) => {
                let keys = parts.iter().zip(SHADES).map(|(&name, shade)| (name, shade, Mark::Line));
                (rows.iter().map(|it| &*it.0).collect(), rows_height(rows.len()), keys.collect())
            }
        };
        let longest = names.iter().map(|name| name.width()).max().unwrap_or(0) as u32;
        let size =
            (WIDTH.max(70 + CHARACTER * longest), height + LEGEND_ROW * legend.len() as u32 + 6);
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, size).into_drawing_area(), height, &legend)
            .expect("drawing into a string cannot fail");
        svg
    }

    fn draw(&self, whole: Area<'_>, height: u32, legend: &[(&str, RGBColor, Mark)]) -> Drawn {
        whole.fill(&WHITE)?;
        let (area, below) = whole.split_vertically(height);
        let area = area.margin(8, 0, 0, 0).titled(&self.title, ("sans-serif", 23))?;
        match &self.kind {
            Kind::Curves(curves) => self.draw_curves(&area, curves)?,
            Kind::Intervals(rows, are_ratios) => self.draw_intervals(&area, rows, *are_ratios)?,
            Kind::Bars(_, rows) => self.draw_bars(&area, rows)?,
        }
        for (row, &(name, colour, mark)) in (0..).zip(legend) {
            let y = LEGEND_ROW as i32 * row + 10;
            let stroke = |from, to, width| {
                PathElement::new([(from, y), (to, y)], colour.stroke_width(width))
            };
            match mark {
                Mark::Line => below.draw(&stroke(20, 44, 5))?,
                Mark::Dashes => {
                    below.draw(&stroke(20, 29, 2)).and(below.draw(&stroke(35, 44, 2)))?
                }
                Mark::Ring => below.draw(&Circle::new((32, y), 6, colour.stroke_width(2)))?,
            }
            below.draw_text(name, &FONT.into_font().into(), (52, y - 6))?;
        }
        whole.present()
    }

    fn draw_curves(&self, area: &Area<'_>, plot: &Curves) -> Drawn {
        let Curves { y_label, logarithmic, ref curves, ref x_names } = *plot;
        let scale = |y: f64| if logarithmic { y.log10() } else { y };
        let shown = |curve: &'_ Curve| -> Vec<(f64, Estimate)> {
            curve.points.iter().copied().filter(|(_, (y, _))| scale(*y).is_finite()).collect()
        };
        let all: Vec<(f64, Estimate)> = curves.iter().flat_map(shown).collect();
        let (left, right) = extent(all.iter().map(|point| point.0));
        let (bottom, top) = extent(all.iter().flat_map(|(_, it)| [scale(it.0), scale(reach(it))]));
        let y_axis = if logarithmic {
            Axis::whole(bottom.floor(), top.ceil(), 8.0)
        } else {
            Axis::from_zero(top)
        };
        let (floor, ceiling) = (y_axis.from, y_axis.to);
        let x_name = |x: &f64| {
            let name = x_names.as_ref().and_then(|names| names.get(*x as usize));
            name.cloned().unwrap_or(x.to_string())
        };
        let longest = all.iter().map(|(x, _)| x_name(x).len()).max().unwrap_or(1);
        let x_axis = Axis::whole(left, right, (40 / (longest + 1)).max(1) as f64);
        let cap = (x_axis.to - x_axis.from) / 100.0;
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_right(22)
            .x_label_area_size(45)
            .y_label_area_size(78)
            .build_cartesian_2d(x_axis, y_axis)?;
        let y_name = |y: &f64| label(if logarithmic { 10f64.powi(*y as i32) } else { *y });
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&self.x_label)
            .y_desc(format!("{y_label}{}", if logarithmic { " (log scale)" } else { "" }))
            .x_label_formatter(&x_name)
            .y_label_formatter(&y_name);
        mesh.label_style(FONT)
            .bold_line_style(BLACK.mix(0.1))
            .light_line_style(TRANSPARENT)
            .draw()?;
        for curve in curves.iter().rev() {
            let (estimates, colour) = (shown(curve), colour(curve.place));
            let points: Vec<_> = estimates.iter().map(|&(x, (y, _))| (x, scale(y))).collect();
            let line = colour.stroke_width(2);
            if curve.mark() == Mark::Dashes {
                chart.draw_series(DashedLineSeries::new(points.clone(), 6, 4, line))?;
            } else {
                chart.draw_series(LineSeries::new(points.clone(), line))?;
            }
            for (x, (low, high)) in estimates.iter().filter_map(|&(x, it)| Some((x, it.1?))) {
                let strokes = whisker((scale(low), scale(high)), (floor, ceiling), x, cap);
                let upright = strokes.map(|stroke| stroke.map(|(y, x)| (x, y)));
                chart.draw_series(upright.map(|stroke| PathElement::new(stroke, colour)))?;
            }
            let is_lone = curve.mark() == Mark::Ring;
            let (radius, style) = if is_lone { (6, line) } else { (3, colour.filled()) };
            let dots = points.into_iter().filter(|_| is_lone || curve.place.is_some());
            chart.draw_series(dots.map(|point| Circle::new(point, radius, style)))?;
        }
        Ok(())
    }

    /// Draws an axis from 0 to `highest`, and a row for each name. Row *i* has room at *i* + 0.7.
    fn rows<'a, 'b, T>(
        &self,
        area: &'a Area<'b>,
        rows: &[(String, T)],
        highest: f64,
    ) -> Drawn<RowChart<'a, 'b>> {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_left(20)
            .margin_right(30)
            .x_label_area_size(45)
            .build_cartesian_2d(Axis::from_zero(highest), rows.len().max(1) as f64 + 0.1..0.0)?;
        let x_name = |x: &f64| label(*x);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&self.x_label).x_label_formatter(&x_name).disable_y_mesh();
        mesh.label_style(FONT)
            .bold_line_style(BLACK.mix(0.1))
            .light_line_style(TRANSPARENT)
            .draw()?;
        let name = |(row, name)| {
            EmptyElement::at((0.0, f64::from(row) + 0.18)) + Text::new(name, (4, 0), FONT)
        };
        chart.draw_series((0u32..).zip(rows.iter().map(|row| row.0.clone())).map(name))?;
        Ok(chart)
    }

    fn draw_intervals(
        &self,
        area: &Area<'_>,
        rows: &[(String, Estimate)],
        are_ratios: bool,
    ) -> Drawn {
        let highest = rows.iter().map(|row| reach(&row.1)).fold(f64::from(are_ratios), f64::max);
        let mut chart = self.rows(area, rows, highest)?;
        let end = chart.x_range().end;
        for (place, &(_, (value, interval))) in rows.iter().enumerate() {
            let (y, colour) = (place as f64 + 0.7, colour(Some(place)));
            // The mark at 1 is broken, so that it does not run through the names.
            if are_ratios {
                chart.draw_series([PathElement::new([(1.0, y - 0.2), (1.0, y + 0.4)], GREY)])?;
            }
            let strokes = interval.into_iter().flat_map(|ends| whisker(ends, (0.0, end), y, 0.14));
            chart.draw_series(strokes.map(|it| PathElement::new(it, colour.stroke_width(2))))?;
            chart.draw_series([Circle::new((value, y), 4, colour.filled())])?;
        }
        Ok(())
    }

    fn draw_bars(&self, area: &Area<'_>, rows: &[(String, [f64; 3])]) -> Drawn {
        let highest = rows.iter().map(|row| row.1.iter().sum()).fold(0.0, f64::max);
        let mut chart = self.rows(area, rows, highest)?;
        for (place, (_, sizes)) in rows.iter().enumerate() {
            let (y, mut start) = (place as f64, 0.0);
            for (size, shade) in sizes.iter().zip(SHADES).filter(|it| *it.0 > 0.0) {
                let corners = [(start, y + 0.56), (start + size, y + 0.94)];
                chart.draw_series([Rectangle::new(corners, shade.filled())])?;
                start += size;
            }
        }
        Ok(())
    }
}

type RowChart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, RangedCoordf64>>;

/// The strokes of an interval that lies along the first coordinate, at `place` on the second. An
/// end beyond the axis gets no cap.
fn whisker(
    (low, high): (f64, f64),
    (from, to): (f64, f64),
    place: f64,
    cap: f64,
) -> impl Iterator<Item = [(f64, f64); 2]> {
    let ends = [low, high].into_iter().filter(move |end| (from..=to).contains(end));
    let caps = ends.map(move |end| [(end, place - cap), (end, place + cap)]);
    caps.chain([[(low.max(from), place), (high.min(to), place)]])
}

fn extent(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    (values.clone().reduce(f64::min).unwrap_or(0.0), values.reduce(f64::max).unwrap_or(1.0))
}
