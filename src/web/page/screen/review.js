// The review of a whole game: its graph, and each side's count of flaws.

import { byId, element, onPress, redraw, setEnabled, setText, svgElement } from "../dom.js";
import { goTo, startReview, stopReview } from "../state/actions.js";
import { COLOURS } from "../state/game.js";
import { state } from "../state/store.js";
import { ROOT, mainMoves, moverOf } from "../state/tree.js";
import { say } from "../words.js";

const WIDTH = 400;
const HEIGHT = 80;
const FLAWS = { "?!": { key: "inaccuracies", dot: 6 }, "?": { key: "mistakes", dot: 9 }, "??": { key: "blunders", dot: 12 } };

const across = (index, count) => (WIDTH * (index + 0.5)) / count;

/** The runs of moves that have a score. Nothing is painted for the others. */
function judgedRuns(points) {
  const runs = [];
  for (const point of points) {
    if (runs.at(-1)?.at(-1).index === point.index - 1) runs.at(-1).push(point);
    else runs.push([point]);
  }
  return runs;
}

function drawGraph({ game, cursor }, line) {
  const reviews = line.map((id, index) => ({ ...game.nodes[id].review, index })).filter(({ score }) => score);
  const points = reviews.map(({ index, score, flaw }) => ({ index, flaw, x: across(index, line.length), y: HEIGHT * (0.94 - 0.88 * score.share) }));
  const shapes = judgedRuns(points).flatMap((run) => {
    const left = across(run[0].index - 0.5, line.length);
    const right = across(run.at(-1).index + 0.5, line.length);
    const curve = run.map(({ x, y }) => `L${x} ${y}`).join("");
    return [
      svgElement("path", { class: "judged", d: `M${left} 0H${right}V${HEIGHT}H${left}z` }),
      svgElement("path", { class: "area", d: `M${left} ${HEIGHT}V${run[0].y}${curve}H${right}V${HEIGHT}z` }),
    ];
  });
  redraw(byId("graph"), [
    ...shapes,
    svgElement("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    line.includes(cursor) && svgElement("path", { class: "cursor", d: `M${across(line.indexOf(cursor), line.length)} 0V${HEIGHT}` }),
    ...points.map(({ flaw, x, y }) => flaw && svgElement("path", { class: "dot", d: `M${x} ${y}h.01`, "stroke-width": FLAWS[flaw.mark].dot })),
  ]);
}

function drawTally(game, line) {
  const count = (colour, mark) => line.filter((id) => moverOf(game, id) === colour && game.nodes[id].review?.flaw?.mark === mark).length;
  const side = (colour) => element("th", { scope: "row", title: say(colour) }, element("span", { class: `piece ${colour}`, role: "img", "aria-label": say(colour) }));
  const row = (colour) => element("tr", {}, side(colour), Object.keys(FLAWS).map((mark) => element("td", {}, String(count(colour, mark)))));
  const titles = Object.entries(FLAWS).map(([mark, { key }]) => element("th", { scope: "col", title: say(key), "aria-label": say(key) }, mark));
  redraw(byId("tally"), [element("tr", {}, element("td"), titles), ...COLOURS.map(row)]);
}

function buttonText(reviewing, judged, moves) {
  if (reviewing) return say("reviewing", Math.round(100 * (1 - reviewing.left.length / reviewing.total)));
  if (judged === 0) return say("review");
  return say(judged < moves ? "finishReview" : "reviewAgain");
}

export function draw(now, before) {
  if (before.view && ["game", "cursor", "reviewing", "language"].every((field) => now[field] === before[field])) return;
  const { game, reviewing } = now;
  const line = mainMoves(game);
  const judged = line.filter((id) => game.nodes[id].review).length;
  setText("review", buttonText(reviewing, judged, line.length));
  for (const id of ["review", "review-game"]) setEnabled(id, !reviewing && line.length > 0);
  byId("stop-review").hidden = !reviewing;
  byId("review-result").hidden = judged === 0;
  setText("unreviewed", judged < line.length && say("partlyReviewed", judged, line.length));
  drawGraph(now, line);
  drawTally(game, line);
}

function jumpInGraph(event) {
  const { game } = state;
  const line = mainMoves(game);
  const box = byId("graph").getBoundingClientRect();
  const clicked = (WIDTH * (event.clientX - box.left)) / box.width;
  // A marked move draws a click that is near it.
  const distances = line.map((id, index) => Math.abs(across(index, line.length) - clicked) - (game.nodes[id].review?.flaw ? WIDTH / 60 : 0));
  goTo(line[distances.indexOf(Math.min(...distances))] ?? ROOT);
}

export function connect() {
  for (const id of ["review", "review-game"]) onPress(id, startReview, { takesOneClick: true });
  onPress("stop-review", stopReview, { takesOneClick: true });
  byId("graph").onclick = jumpInGraph;
}
