//! Draws the README's chart as SVG: for each workload, llspv's time beside the fastest peer's.

use super::comparison::{Comparison, Cost};
use super::page;

// Lengths are in pixels.
const WIDTH: usize = 840;
const HEADING_HEIGHT: usize = 32;
const WORKLOAD_HEIGHT: usize = 48;
const BAR_START: f64 = 190.0;
const LONGEST_BAR: f64 = 360.0;

// The colours are mid-tones, which can be read on white and on black.
const TEXT: &str = "#7a828c";
const OWN: &str = "#2a7fe8";
const PEER: &str = "#8c959f";

pub fn draw(comparisons: &[Comparison]) -> String {
    let height = HEADING_HEIGHT + WORKLOAD_HEIGHT * comparisons.len();
    let heading = "Time to compile, beside the fastest other compiler";
    let workloads: String =
        comparisons.iter().zip((HEADING_HEIGHT..).step_by(WORKLOAD_HEIGHT)).map(workload).collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{TEXT}">
<title>{heading}</title>
<text x="{BAR_START}" y="16" font-weight="bold">{heading}</text>
{workloads}</svg>
"#
    )
}

/// Draws one workload's title and two bars, from `top` down. Each workload has its own scale.
fn workload((comparison, top): (&Comparison, usize)) -> String {
    let peer = comparison.best_peer(|cost| cost.seconds);
    let longest = peer.seconds.max(comparison.llspv.seconds);
    let bar = |cost: &Cost, y: usize, colour: &str, ink: &str, remark: &str| {
        let width = LONGEST_BAR * cost.seconds / longest;
        let (x, baseline) = (BAR_START + width + 8.0, y + 12);
        let label = format!("{}: {}{remark}", cost.compiler, page::time(cost.seconds));
        format!(
            r#"<rect x="{BAR_START}" y="{y}" width="{width:.1}" height="15" rx="2" fill="{colour}"/>
<text x="{x:.1}" y="{baseline}" fill="{ink}">{label}</text>
"#
        )
    };
    let (x, y, title) = (BAR_START - 10.0, top + 21, &comparison.title);
    let ratio = format!(", {:.0} times as fast", peer.seconds / comparison.llspv.seconds);
    format!(
        "<text x=\"{x}\" y=\"{y}\" text-anchor=\"end\">{title}</text>\n{}{}",
        bar(&comparison.llspv, top, OWN, OWN, &ratio),
        bar(peer, top + 18, PEER, TEXT, "")
    )
}
