//! An event's standings, as tables and as JSON.

use serde_json::{Value, json};

use super::console::columns;
use crate::arena::{Estimate, Sprt, Standings};

/// `+35.2 ± 12.1`, or the interval if one end of it is open.
pub fn elo_text(estimate: Option<Estimate>) -> String {
    match estimate {
        None => "-".to_owned(),
        Some(estimate) if estimate.error().is_finite() => {
            format!("{:+.1} ± {:.1}", estimate.elo, estimate.error())
        }
        Some(Estimate { elo, low, high }) => format!("{elo:+.0} ({low:+.0} to {high:+.0})"),
    }
}

/// One line on how the first engine stands.
pub fn headline(standings: &Standings, sprt: Option<Sprt>) -> String {
    let results = standings.first();
    let ratio = sprt.map(|test| format!(", LLR {:.2}", test.log_likelihood_ratio(&results.pairs)));
    let (wins, draws, losses, elo) =
        (results.wins, results.draws, results.losses, elo_text(results.estimate()));
    format!("+{wins} ={draws} -{losses}, Elo {elo}{}", ratio.unwrap_or_default())
}

pub fn text(standings: &Standings, sprt: Option<Sprt>) -> String {
    let mut ranked: Vec<usize> = (0..standings.rows.len()).collect();
    ranked
        .sort_by(|&a, &b| standings.rows[b].overall.points().total_cmp(&standings.rows[a].overall.points()));
    let titles = ["engine", "games", "won", "drawn", "lost", "points", "Elo (95%)", "ms a move", "longest"];
    let mut summary = vec![titles.map(str::to_owned).to_vec()];
    let mut cross = vec![
        std::iter::once("points against".to_owned())
            .chain((1..=ranked.len()).map(|rank| rank.to_string()))
            .collect(),
    ];
    let mut notes = Vec::new();
    for (rank, row) in (1..).zip(ranked.iter().map(|&place| &standings.rows[place])) {
        let (name, results) = (format!("{rank}. {}", row.name), row.overall);
        let counts =
            [results.games(), results.wins, results.draws, results.losses].map(|count| count.to_string());
        let times = [row.seconds / row.moves.max(1) as f64, row.longest_seconds]
            .map(|seconds| format!("{:.1}", 1e3 * seconds));
        summary.push(
            [
                std::slice::from_ref(&name),
                &counts[..],
                &[results.points().to_string(), elo_text(results.estimate())],
                &times,
            ]
            .concat(),
        );
        let cell = |place| {
            row.against
                .get(place)
                .map_or("-".to_owned(), |results| format!("{}/{}", results.points(), results.games()))
        };
        cross.push(std::iter::once(name).chain(ranked.iter().map(cell)).collect());
        notes.extend(row.faults.iter().map(|(fault, games)| format!("{} lost {games} by {fault}", row.name)));
    }
    if let [first, _] = standings.rows.as_slice() {
        notes.push(format!("Pairs in which {} scored 0, ½, 1, 1½, 2: {:?}", first.name, first.overall.pairs));
    }
    notes.extend(sprt.map(|test| {
        let (pairs, (lower, upper)) = (standings.first().pairs, test.bounds());
        let verdict = test
            .verdict(&pairs)
            .map_or("undecided".to_owned(), |hypothesis| format!("{hypothesis} accepted"));
        let ratio = test.log_likelihood_ratio(&pairs);
        format!(
            "SPRT of H0 = {} against H1 = {} Elo: {verdict}, LLR {ratio:.2} ({lower:.2}, {upper:.2})",
            test.elo0, test.elo1
        )
    }));
    format!("\n{}\n{}\n{}", columns(&summary), columns(&cross), notes.join("\n")).trim_end().to_owned()
}

/// An Elo figure that the games cannot bound is null.
pub fn json(standings: &Standings, sprt: Option<Sprt>) -> Value {
    let engines = standings.rows.iter().map(|row| {
        let (results, estimate) = (row.overall, row.overall.estimate());
        let against = row.against.iter().map(|(&place, results)| {
            json!({ "name": standings.rows[place].name, "wins": results.wins, "draws": results.draws, "losses": results.losses })
        });
        json!({
            "name": row.name,
            "games": results.games(),
            "wins": results.wins,
            "draws": results.draws,
            "losses": results.losses,
            "points": results.points(),
            "elo": estimate.map(|estimate| estimate.elo),
            "elo_error": estimate.map(Estimate::error),
            "elo_interval": estimate.map(|estimate| [estimate.low, estimate.high]),
            "pentanomial": results.pairs,
            "moves": row.moves,
            "seconds": row.seconds,
            "longest_move_seconds": row.longest_seconds,
            "faults": row.faults,
            "against": against.collect::<Vec<_>>(),
        })
    });
    let pairs = standings.first().pairs;
    let sprt = sprt.map(|test| json!({ "llr": test.log_likelihood_ratio(&pairs), "bounds": test.bounds(), "accepted": test.verdict(&pairs) }));
    json!({ "games": standings.games, "engines": engines.collect::<Vec<_>>(), "sprt": sprt })
}
