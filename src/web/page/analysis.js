// Analysis: the engine's lines, the bar, the tables, and the review of a whole game.

import { listen } from "./api.js";
import { byId, element, svgElement } from "./dom.js";
import { moveNumber, showMoves } from "./moves.js";
import { colourAt, goTo, guarded, onChange, otherColour, playMove, refresh, save, session, whereabouts } from "./session.js";
import { childFor, isOnMainLine, lineEnd, lineTo, promote, remove } from "./tree.js";
import { say } from "./words.js";

const LINES = 3;
const ANALYSIS_SECONDS = 30;
const [GRAPH_WIDTH, GRAPH_HEIGHT] = [400, 80];
const DOT_SIZES = { "?!": 6, "?": 9, "??": 12 };

let board = null;
let isReviewing = false;

const mainLine = () => lineTo(lineEnd(session.root));

function scoreText(score) {
  if (score.winner) return say("scoreWin", say(score.winner));
  return score.men.toLocaleString(document.documentElement.lang, { signDisplay: "exceptZero", minimumFractionDigits: 2 });
}

function showBar(share) {
  byId("bar").classList.toggle("flipped", session.kept.isFlipped);
  byId("bar").firstElementChild.style.height = `${100 * share}%`;
}

/** On a flawed move: what was played, and what was better. */
function reviewArrows() {
  const flaw = session.node.review?.flaw;
  return flaw ? [[flaw.move, ""], [session.view.last, "bad"]] : null;
}

function showReport(report) {
  const rows = report.lines.map(({ score, line }) => {
    const words = line.flatMap((text, index) => [moveNumber(session.node.ply + index, index === 0), text]).filter(Boolean);
    // The rows are replaced at each depth, and a click would be lost if that came between press and release.
    const play = guarded(() => playMove(line[0]));
    const button = element("button", { onpointerdown: play, onclick: (event) => event.detail === 0 && play() });
    button.append(element("b", {}, scoreText(score)), words.join(" "));
    return element("li", {}, button);
  });
  byId("lines").replaceChildren(...rows);
  byId("depth").textContent = say("depth", report.depth);
  showBar(report.lines[0]?.score.share ?? 0.5);
  board.showArrows(reviewArrows() ?? report.lines.map((line, rank) => [line.move, rank === 0 ? "" : "minor"]));
}

function showTable() {
  const { table, turn, ending } = session.view;
  byId("table").hidden = !table || Boolean(ending);
  if (!table) return;
  const { result, barred } = table.position;
  const verdict = result === "draw" ? say(barred ? "barred" : "draw") : say("tableWin", say(result === "win" ? turn : otherColour(turn)));
  const buttons = table.moves.map((move) => element("button", { onclick: guarded(() => playMove(move.text)) }, `${move.text} ${say(move.result)}`));
  byId("table").replaceChildren(element("p", {}, say("tables", verdict)), ...buttons);
}

function showReview() {
  const line = mainLine();
  const reviewed = line.filter((node) => node.review);
  byId("review-result").hidden = reviewed.length === 0;
  byId("review").disabled = isReviewing || line.length === 0;
  byId("review").textContent = isReviewing ? say("reviewing", Math.round((100 * reviewed.length) / line.length)) : say("review");
  if (reviewed.length === 0) return;
  const x = (node) => (GRAPH_WIDTH * node.ply) / (line.length + 1);
  const y = (node) => GRAPH_HEIGHT * (0.94 - 0.88 * node.review.score.share);
  const [left, right] = [reviewed[0] === line[0] ? 0 : x(reviewed[0]), reviewed.at(-1) === line.at(-1) ? GRAPH_WIDTH : x(reviewed.at(-1))];
  const curve = reviewed.map((node) => `L${x(node)} ${y(node)}`).join("");
  const flawed = reviewed.filter((node) => node.review.flaw);
  byId("graph").replaceChildren(
    svgElement("path", { class: "area", d: `M${left} ${GRAPH_HEIGHT}V${y(reviewed[0])}${curve}H${right}V${GRAPH_HEIGHT}z` }),
    svgElement("path", { class: "level", d: `M0 ${GRAPH_HEIGHT / 2}H${GRAPH_WIDTH}` }),
    svgElement("path", { class: "cursor", d: isOnMainLine(session.node) ? `M${x(session.node)} 0V${GRAPH_HEIGHT}` : "" }),
    ...flawed.map((node) => svgElement("path", { class: "dot", d: `M${x(node)} ${y(node)}h.01`, "stroke-width": DOT_SIZES[node.review.flaw.mark] })),
  );
  const count = (colour, mark) => flawed.filter((node) => colourAt(node.ply - 1) === colour && node.review.flaw.mark === mark).length;
  const tally = (colour) => say("tally", say(colour), ...Object.keys(DOT_SIZES).map((mark) => count(colour, mark)));
  byId("tally").textContent = ["white", "black"].map(tally).join("\n");
}

async function reviewGame() {
  const line = mainLine();
  for (const node of line) node.review = null;
  [isReviewing, session.kept.mode] = [true, "analyse"];
  refresh();
  try {
    await listen("review", whereabouts(lineEnd(session.root)), session.lifetime.signal, ({ ply, score, flaw }) => {
      line[ply].review = { score, flaw };
      flaw?.line.reduce(childFor, line[ply].parent);
      save();
      showMoves();
      showReview();
    });
  } finally {
    isReviewing = false;
    refresh();
  }
}

async function jumpInGraph(event) {
  const [box, line] = [byId("graph").getBoundingClientRect(), mainLine()];
  const ply = ((event.clientX - box.left) / box.width) * (line.length + 1);
  // A marked move draws a click that is near it.
  const distance = (node) => Math.abs(node.ply - ply) - (node.review?.flaw ? line.length / 60 : 0);
  await goTo(line.reduce((best, node) => (distance(node) < distance(best) ? node : best)));
}

function update() {
  if (session.kept.mode !== "analyse") return;
  const { ending } = session.view;
  const isSearching = session.kept.isEngineOn && !ending && !isReviewing;
  byId("engine-on").checked = session.kept.isEngineOn;
  byId("promote").disabled = isOnMainLine(session.node);
  byId("delete").disabled = !session.node.parent;
  byId("play-from-here").disabled = Boolean(ending);
  byId("lines").classList.toggle("on", session.kept.isEngineOn);
  byId("lines").replaceChildren();
  byId("depth").textContent = "";
  if (!isSearching) showBar(ending ? ({ white: 1, black: 0 }[ending.winner] ?? 0.5) : (session.node.review?.score.share ?? 0.5));
  board.showArrows(reviewArrows() ?? []);
  showTable();
  showReview();
  if (isSearching) guarded(listen)("search", { ...whereabouts(), lines: LINES, seconds: ANALYSIS_SECONDS }, session.current.signal, showReport);
}

export function setUpAnalysis(theBoard) {
  board = theBoard;
  onChange(update);
  byId("review").onclick = byId("review-game").onclick = guarded(reviewGame);
  byId("graph").onclick = guarded(jumpInGraph);
  byId("engine-on").onchange = (event) => {
    session.kept.isEngineOn = event.target.checked;
    refresh();
  };
  byId("promote").onclick = () => {
    promote(session.node);
    refresh();
  };
  byId("delete").onclick = guarded(() => {
    remove(session.node);
    return goTo(session.node.parent);
  });
}
