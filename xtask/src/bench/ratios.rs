//! Presents comparisons as tables of ratios, and as the README's range.

use super::comparison::{Comparison, Cost};
use super::page;

/// Returns the README's sentences on the range of the ratios.
pub fn range(comparisons: &[Comparison]) -> String {
    let extremes = |figure: fn(&Cost) -> f64| {
        let mut ratios = Vec::from_iter(comparisons.iter().map(|it| (it.ratio(figure), &it.title)));
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        [ratios[0], ratios[ratios.len() - 1]]
    };
    let [(least, worst), (most, best)] = extremes(|cost| cost.seconds);
    let [(leanest, _), (largest, _)] = extremes(|cost| cost.mebibytes);
    format!(
        "llspv is {least:.0} to {most:.0} times as fast as the fastest other compiler, and the \
         leanest one needs {leanest:.0} to {largest:.0} times its memory.\n\
         The ratio of time is lowest for \"{worst}\" and highest for \"{best}\".\n"
    )
}

/// Returns a table of how many times llspv's time and memory the best peers need.
pub fn summary(comparisons: &[Comparison]) -> String {
    let row = |comparison: &Comparison| {
        let ratio = |figure: fn(&Cost) -> f64| format!("{:.1}", comparison.ratio(figure));
        let fastest = comparison.best_peer(|cost| cost.seconds).compiler.to_owned();
        vec![
            comparison.title.clone(),
            fastest,
            ratio(|cost| cost.seconds),
            ratio(|cost| cost.mebibytes),
        ]
    };
    let figures = ["Its time, × llspv", "Least memory of any other, × llspv"];
    page::table(
        &["Workload", "Fastest other"],
        &figures,
        &Vec::from_iter(comparisons.iter().map(row)),
    )
}

/// Returns a table with a row for each workload and compiler.
pub fn table(comparisons: &[Comparison]) -> String {
    let mut rows = Vec::new();
    for Comparison { title, bytes, llspv, peers, failing } in comparisons {
        let mut title = format!("{title} ({})", page::bytes(*bytes as f64));
        for cost in [llspv].into_iter().chain(peers) {
            rows.push(vec![
                std::mem::take(&mut title),
                cost.compiler.to_owned(),
                page::time(cost.seconds),
                format!("{:.1}", cost.seconds / llspv.seconds),
                format!("{:.1} MiB", cost.mebibytes),
                format!("{:.1}", cost.mebibytes / llspv.mebibytes),
            ]);
        }
        rows.extend(
            failing.iter().map(|name| ["", name, "fails", "", "", ""].map(str::to_owned).into()),
        );
    }
    page::table(&["Workload", "Compiler"], &["Time", "× llspv", "Peak memory", "× llspv"], &rows)
}
