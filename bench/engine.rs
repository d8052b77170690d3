//! Criterion benchmarks of the hot path: `cargo bench`.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use damier::engine::{Algorithm, Engine, Limits};
use damier::game::{AnyGame, History, Notation, Perft};

const KINGS: &str = "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24";
const WOLDOUBY: &str = "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26";
const SEARCH_NODES: u64 = 500_000;

fn position(game: &str, text: &str) -> AnyGame {
    AnyGame::start(game).and_then(|rules| rules.parse_position(text)).expect("a valid position")
}

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft");
    for (name, game, text, depth) in [
        ("start", "international", "start", 8),
        ("kings", "international", KINGS, 7),
        ("woldouby", "international", WOLDOUBY, 12),
        ("house", "house", "start", 6),
        ("konane", "konane", "start", 9),
        ("konane-20x20", "konane-20x20", "start", 8),
    ] {
        let start = position(game, text);
        let perft = Perft::default();
        group.throughput(Throughput::Elements(perft.count(&start, depth)));
        group.bench_function(name, |bencher| bencher.iter(|| perft.count(black_box(&start), depth)));
    }
}

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(SEARCH_NODES)).sample_size(20);
    let mut limits = Limits::default();
    limits.nodes = Some(SEARCH_NODES);
    for game in ["international", "konane"] {
        for algorithm in [Algorithm::AlphaBeta, Algorithm::Mcts] {
            let mut engine = Engine::new(History::new(position(game, "start")));
            engine.options_mut().set_algorithm(algorithm);
            engine.options_mut().set_hash_megabytes(8).expect("a small hash");
            group.bench_function(format!("{game}/{}", algorithm.name()), |bencher| {
                bencher.iter(|| {
                    engine.forget();
                    engine.start(limits).and_then(|search| search.wait())
                });
            });
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    perft(&mut criterion);
    search(&mut criterion);
    criterion.final_summary();
}
