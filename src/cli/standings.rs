//! An event's standings, as tables and as JSON.

use serde_json::{Value, json};

use super::console::columns;
use crate::arena::{Estimate, Results, Sprt, Standings};
use crate::sorting::sort_by_key;

/// `+35.2 (+23.1 to +47.4)`. The interval is wider on the side away from 0, so one figure cannot give it.
pub fn elo_text(estimate: Option<Estimate>) -> String {
    estimate
        .map_or("-".to_owned(), |Estimate { elo, low, high }| format!("{elo:+.1} ({low:+.1} to {high:+.1})"))
}

fn tally(results: &Results) -> String {
    format!("+{} ={} -{}", results.wins, results.draws, results.losses)
}

fn tally_json(results: &Results) -> Value {
    json!({ "wins": results.wins, "draws": results.draws, "losses": results.losses, "points": results.points() })
}

/// One line on how the first engine stands.
pub fn headline(standings: &Standings, sprt: Option<Sprt>) -> String {
    let results = standings.first();
    let ratio = sprt.map(|test| format!(", LLR {:.2}", test.log_likelihood_ratio(&results.pairs)));
    format!("{}, Elo {}{}", tally(&results), elo_text(results.estimate()), ratio.unwrap_or_default())
}

pub fn text(standings: &Standings, sprt: Option<Sprt>) -> String {
    let mut ranked: Vec<usize> = (0..standings.rows.len()).collect();
    sort_by_key(&mut ranked, |&row| (-2.0 * standings.rows[row].overall.points()) as i64);
    let titles = ["engine", "games", "won", "drawn", "lost", "points", "Elo (95%)", "ms a move", "longest"];
    let mut summary = vec![titles.map(str::to_owned).to_vec()];
    let mut cross = vec![
        std::iter::once("points against".to_owned())
            .chain((1..=ranked.len()).map(|rank| rank.to_string()))
            .collect(),
    ];
    let mut colours = vec![["by colour", "as White", "as Black"].map(str::to_owned).to_vec()];
    let Results { wins, draws, losses, .. } = standings.white;
    let mut notes = vec![format!("White won {wins}, Black won {losses}, and {draws} were drawn")];
    if standings.different_games() < standings.games {
        notes.push(format!(
            "Only {} of the {} games are different. The statistics leave out {} repeated pairs: use more openings",
            standings.different_games(),
            standings.games,
            standings.repeated_pairs
        ));
    }
    for (rank, row) in (1..).zip(ranked.iter().map(|&place| &standings.rows[place])) {
        let name = format!("{rank}. {}", row.name);
        let results = row.overall;
        colours.push(vec![name.clone(), tally(&row.by_colour[0]), tally(&row.by_colour[1])]);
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
        let pairs = standings.first().pairs;
        let (lower, upper) = test.bounds();
        let verdict = test
            .verdict(&pairs)
            .map_or("undecided".to_owned(), |hypothesis| format!("{hypothesis} accepted"));
        let ratio = test.log_likelihood_ratio(&pairs);
        format!(
            "SPRT of H0 = {} against H1 = {} Elo: {verdict}, LLR {ratio:.2} ({lower:.2}, {upper:.2})",
            test.elo0, test.elo1
        )
    }));
    format!("\n{}\n{}\n{}\n{}", columns(&summary), columns(&colours), columns(&cross), notes.join("\n"))
        .trim_end()
        .to_owned()
}

/// An Elo figure that the games cannot bound is null.
pub fn json(standings: &Standings, sprt: Option<Sprt>) -> Value {
    let engines = standings.rows.iter().map(|row| {
        let results = row.overall;
        let estimate = results.estimate();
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
            "as_white": tally_json(&row.by_colour[0]),
            "as_black": tally_json(&row.by_colour[1]),
            "moves": row.moves,
            "seconds": row.seconds,
            "longest_move_seconds": row.longest_seconds,
            "faults": row.faults,
            "against": against.collect::<Vec<_>>(),
        })
    });
    let pairs = standings.first().pairs;
    let sprt = sprt.map(|test| json!({ "llr": test.log_likelihood_ratio(&pairs), "bounds": test.bounds(), "accepted": test.verdict(&pairs) }));
    json!({
        "games": standings.games,
        "different_games": standings.different_games(),
        "repeated_pairs": standings.repeated_pairs,
        "white": tally_json(&standings.white),
        "engines": engines.collect::<Vec<_>>(),
        "sprt": sprt,
    })
}
