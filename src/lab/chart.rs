//! SVG charts of a comparison.

use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::markup::{columns, shorten};
use super::{Summary, Verdict, theory};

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
const FONT: (&str, u32) = ("monospace", 15);
/// The width of a character of that font, rounded up.
const CHARACTER: u32 = 8;
const PLOT_WIDTH: u32 = 640;
const ROW: u32 = 24;
const LONGEST_NAME: usize = 60;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A chart of a [`Summary`] or of a sweep.
///
/// ```
/// use plyward::games::tree::{Estimates, Synthetic};
/// use plyward::lab::{Chart, Comparison};
/// use plyward::{Limits, Searcher};
///
/// let comparison = Comparison::new(Limits::new()).contender("<plain>", || Ok(Searcher::new(Estimates::new())));
/// let summary = comparison.uniform_baseline(5).run(&[Synthetic::new().root()?])?;
/// assert!(Chart::depth(&summary).svg().contains("&lt;plain&gt;"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    x_label: String,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Curves {
        y_label: &'static str,
        logarithmic: bool,
        curves: Vec<Curve>,
        x_names: Option<Vec<String>>,
    },
    /// For each name: the estimate, and the ends of its interval.
    Intervals(Vec<(String, [f64; 3])>),
}

#[derive(Clone, Debug)]
struct Curve {
    name: String,
    points: Vec<(f64, f64)>,
    /// A limit from theory, drawn in grey.
    is_limit: bool,
}

fn curves(summary: &Summary, points: impl Fn(usize) -> Vec<(f64, f64)>) -> Vec<Curve> {
    let standings = summary.standings.iter().enumerate();
    standings
        .map(|(place, standing)| Curve {
            name: shorten(&standing.name, LONGEST_NAME),
            points: points(place),
            is_limit: false,
        })
        .collect()
}

impl Chart {
    /// Evaluations against depth, on a log scale. For uniform trees it shows the minimal and the
    /// full tree too. A contender that does not deepen is a single point.
    pub fn depth(summary: &Summary) -> Self {
        let progress = |place: usize| summary.standings[place].progress.iter();
        let mut curves = curves(summary, |place| {
            progress(place).map(|&(depth, total)| (depth.into(), total)).collect()
        });
        if let Some(width) = summary.uniform_width {
            let deepest =
                (0..curves.len()).flat_map(progress).map(|&(depth, _)| depth).max().unwrap_or(1);
            let limit = |name: &str, leaves: fn(u32, u16) -> Option<u128>| {
                let points = (1..=deepest)
                    .filter_map(|depth| Some((depth.into(), leaves(width, depth)? as f64)));
                Curve { name: name.into(), points: points.collect(), is_limit: true }
            };
            curves.extend([
                limit("full tree (upper)", theory::maximal),
                limit("minimal tree (lower)", theory::minimal),
            ]);
        }
        let kind = Kind::Curves {
            y_label: "evaluations so far (log scale)",
            logarithmic: true,
            curves,
            x_names: None,
        };
        Self { title: "Evaluations against depth".into(), x_label: "depth (plies)".into(), kind }
    }

    /// Each contender's ratio to the first, ordering evaluations included, with its 95% interval.
    pub fn ratios(summary: &Summary) -> Self {
        let rows = summary.standings.iter().filter_map(|standing| {
            let ratio = standing.total_ratio_to_first?;
            let (low, high) = ratio
                .interval
                .filter(|_| standing.verdict != Verdict::Baseline)
                .unwrap_or((ratio.value, ratio.value));
            Some((shorten(&standing.name, LONGEST_NAME), [ratio.value, low, high]))
        });
        let x_label = "all evaluations, as a ratio to the first contender (95% interval)".into();
        Self {
            title: "Cost against the first contender".into(),
            x_label,
            kind: Kind::Intervals(rows.collect()),
        }
    }

    /// The share of cutoffs that the first move tried caused, the second, and so on.
    pub fn cutoffs(summary: &Summary) -> Self {
        let shares = |place: usize| summary.standings[place].cutoffs_by_rank.iter();
        let curves = curves(summary, |place| {
            (1..).zip(shares(place)).map(|(rank, share)| (rank.into(), 100.0 * share)).collect()
        });
        let kind = Kind::Curves {
            y_label: "% of cutoffs (log scale)",
            logarithmic: true,
            curves,
            x_names: None,
        };
        Self {
            title: "Cutoffs by move rank".into(),
            x_label: "rank of the move that cut off (16 takes in the rest)".into(),
            kind,
        }
    }

    /// Each contender's ratio to the first, ordering evaluations included, across the values of a
    /// swept parameter. The values are spaced evenly, in the order given.
    pub fn sweep(parameter: &str, points: &[(f64, Summary)]) -> Self {
        let ratios = |place: usize| {
            let ratio =
                |summary: &Summary| Some(summary.standings.get(place)?.total_ratio_to_first?.value);
            (0..)
                .zip(points)
                .filter_map(|(step, (_, summary))| Some((step.into(), ratio(summary)?)))
                .collect()
        };
        let curves = points.first().map_or(Vec::new(), |(_, first)| curves(first, ratios));
        let x_names = Some(points.iter().map(|(value, _)| value.to_string()).collect());
        let kind = Kind::Curves {
            y_label: "all evaluations, ratio to the first",
            logarithmic: false,
            curves,
            x_names,
        };
        let x_label = shorten(parameter, 40);
        Self { title: format!("Cost by {x_label}"), x_label, kind }
    }

    /// The chart as an SVG document.
    pub fn svg(&self) -> String {
        let (names, height): (Vec<&String>, u32) = match &self.kind {
            Kind::Curves { curves, .. } => (
                curves.iter().map(|curve| &curve.name).collect(),
                420.max(70 + ROW * curves.len() as u32),
            ),
            Kind::Intervals(rows) => (
                rows.iter().map(|row| &row.0).collect(),
                110 + (ROW + 8) * rows.len().max(1) as u32,
            ),
        };
        let names_width =
            CHARACTER * names.iter().map(|name| columns(name)).max().unwrap_or(0) as u32;
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, (PLOT_WIDTH + names_width + 50, height))
                .into_drawing_area();
            self.draw(&area, names_width).expect("drawing into a string cannot fail");
        }
        svg
    }

    fn draw(&self, area: &Area<'_>, names_width: u32) -> Drawn {
        area.fill(&WHITE)?;
        let area = area.margin(10, 5, 5, 5).titled(&self.title, ("sans-serif", 21))?;
        match &self.kind {
            Kind::Curves { y_label, logarithmic, curves, x_names } => {
                let (plot, legend) = area.split_horizontally(PLOT_WIDTH);
                self.draw_curves(&plot, y_label, *logarithmic, curves, x_names.as_deref())?;
                draw_legend(&legend, curves)?;
            }
            Kind::Intervals(rows) => self.draw_intervals(&area, rows, names_width)?,
        }
        area.present()
    }

    fn draw_curves(
        &self,
        area: &Area<'_>,
        y_label: &str,
        logarithmic: bool,
        curves: &[Curve],
        x_names: Option<&[String]>,
    ) -> Drawn {
        let scaled = |curve: &Curve| -> Vec<(f64, f64)> {
            let points =
                curve.points.iter().map(|&(x, y)| (x, if logarithmic { y.log10() } else { y }));
            points.filter(|(_, y)| y.is_finite()).collect()
        };
        let all: Vec<(f64, f64)> = curves.iter().flat_map(scaled).collect();
        let (left, right) = extent(all.iter().map(|point| point.0));
        let (bottom, top) = extent(all.iter().map(|point| point.1));
        let y_axis = if logarithmic {
            Axis::whole(bottom.floor(), top.ceil())
        } else {
            Axis::from_zero(top)
        };
        let mut chart = ChartBuilder::on(area)
            .margin(12)
            .x_label_area_size(45)
            .y_label_area_size(80)
            .build_cartesian_2d(Axis::whole(left, right), y_axis)?;
        let x_name = |x: &f64| {
            x_names.and_then(|names| names.get(*x as usize).cloned()).unwrap_or(x.to_string())
        };
        let y_name = |y: &f64| match *y as i32 {
            _ if !logarithmic => rounded(*y),
            power @ -3..=5 => rounded(10f64.powi(power)),
            power => format!("1e{power}"),
        };
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&self.x_label)
            .y_desc(y_label)
            .x_label_formatter(&x_name)
            .y_label_formatter(&y_name);
        mesh.label_style(FONT)
            .bold_line_style(BLACK.mix(0.1))
            .light_line_style(TRANSPARENT)
            .draw()?;
        for (place, curve) in curves.iter().enumerate().rev() {
            let (points, colour) = (scaled(curve), colour(place, curve));
            if curve.is_limit || place >= COLOURS.len() {
                chart.draw_series(DashedLineSeries::new(
                    points.clone(),
                    6,
                    4,
                    colour.stroke_width(2),
                ))?;
            } else {
                chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
            }
            // A lone point gets a ring, which another curve cannot hide.
            let (radius, style) =
                if points.len() == 1 { (7, colour.stroke_width(2)) } else { (3, colour.filled()) };
            let dots = points.into_iter().filter(|_| !curve.is_limit);
            chart.draw_series(dots.map(|point| Circle::new(point, radius, style)))?;
        }
        Ok(())
    }

    fn draw_intervals(
        &self,
        area: &Area<'_>,
        rows: &[(String, [f64; 3])],
        names_width: u32,
    ) -> Drawn {
        // A wild interval from two or three trials must not squeeze all the estimates together.
        let reach =
            rows.iter().map(|&(_, [value, _, high])| high.min(2.0 * value)).fold(1.0, f64::max);
        let (x_axis, count) = (Axis::from_zero(reach), rows.len() as f64);
        let end = x_axis.to;
        let y_axis = Axis {
            from: count - 0.5,
            to: -0.5,
            ticks: (0..rows.len()).map(|row| row as f64).collect(),
        };
        let mut chart = ChartBuilder::on(area)
            .margin(12)
            .margin_right(25)
            .x_label_area_size(45)
            .y_label_area_size(names_width + 12)
            .build_cartesian_2d(x_axis, y_axis)?;
        let (x_name, y_name) = (|x: &f64| rounded(*x), |y: &f64| rows[*y as usize].0.clone());
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&self.x_label).x_label_formatter(&x_name).y_label_formatter(&y_name);
        mesh.label_style(FONT)
            .bold_line_style(BLACK.mix(0.1))
            .light_line_style(TRANSPARENT)
            .draw()?;
        chart.draw_series([PathElement::new(
            [(1.0, -0.5), (1.0, count - 0.5)],
            GREY.stroke_width(2),
        )])?;
        for (place, &(_, [value, low, high])) in rows.iter().enumerate() {
            let (y, colour) = (place as f64, COLOURS[place % COLOURS.len()]);
            let caps =
                [low, high].into_iter().filter(|&x| x <= end).map(|x| [(x, y - 0.2), (x, y + 0.2)]);
            let strokes = caps.chain([[(low, y), (high.min(end), y)]]);
            chart.draw_series(
                strokes.map(|stroke| PathElement::new(stroke, colour.stroke_width(2))),
            )?;
            chart.draw_series([Circle::new((value, y), 4, colour.filled())])?;
        }
        Ok(())
    }
}

fn colour(place: usize, curve: &Curve) -> RGBColor {
    if curve.is_limit { GREY } else { COLOURS[place % COLOURS.len()] }
}

/// The legend stands beside the plot, where it cannot cover a curve.
fn draw_legend(area: &Area<'_>, curves: &[Curve]) -> Drawn {
    let style = TextStyle::from(FONT.into_font()).pos(Pos::new(HPos::Left, VPos::Center));
    for (place, curve) in curves.iter().enumerate() {
        let y = 22 + ROW as i32 * place as i32;
        let gap = if curve.is_limit || place >= COLOURS.len() { 3 } else { 0 };
        for stroke in [[(0, y), (12 - gap, y)], [(12 + gap, y), (24, y)]] {
            area.draw(&PathElement::new(stroke, colour(place, curve).stroke_width(3)))?;
        }
        area.draw_text(&curve.name, &style, (30, y))?;
    }
    Ok(())
}

fn extent(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    (values.clone().reduce(f64::min).unwrap_or(0.0), values.reduce(f64::max).unwrap_or(1.0))
}

fn rounded(value: f64) -> String {
    ((value * 1e6).round() / 1e6).to_string()
}

/// A linear axis whose ticks we choose, so that depths and powers of ten stay whole.
struct Axis {
    from: f64,
    to: f64,
    ticks: Vec<f64>,
}

impl Axis {
    fn whole(first: f64, last: f64) -> Self {
        let step = ((last - first) / 16.0).ceil().max(1.0);
        let ticks = (0..=((last - first) / step) as u32)
            .map(|tick| first + step * f64::from(tick))
            .collect();
        let margin = ((last - first) * 0.03).max(0.05);
        Self { from: first - margin, to: last + margin, ticks }
    }

    fn from_zero(highest: f64) -> Self {
        let highest = highest.clamp(1e-3, 1e12) * 1.04;
        let unit = 10f64.powf((highest / 8.0).log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|size| size * unit)
            .into_iter()
            .find(|step| highest / step <= 8.0)
            .unwrap_or(10.0 * unit);
        let steps = (highest / step).ceil();
        Self {
            from: 0.0,
            to: steps * step,
            ticks: (0..=steps as u32).map(|tick| step * f64::from(tick)).collect(),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start
            + (f64::from(end - start) * (value - self.from) / (self.to - self.from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.from..self.to
    }
}
