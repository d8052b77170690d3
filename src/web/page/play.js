// Playing a game, against the engine or another person.

import { listen } from "./api.js";
import { byId, stored } from "./dom.js";
import { colourAt, goTo, guarded, onChange, openGame, otherColour, playMove, refresh, session, whereabouts } from "./session.js";
import { isOnMainLine, lineEnd, lineTo, promote, remove } from "./tree.js";
import { say } from "./words.js";

const ENGINE_SECONDS = 1.5;
const HINT_SECONDS = 0.5;
const BEST_LEVEL = 10;
/** The engine waits this long, so that its move does not run into the player's. */
const LEAST_PAUSE_MILLISECONDS = 400;

const form = byId("new-form");
let startsFromHere = false;

/** How the game has ended in the position shown, if it has. */
export function ending() {
  const { resigned } = session.kept;
  const isLast = session.node === lineEnd(session.root);
  return session.view.ending ?? (resigned && isLast ? { winner: otherColour(resigned), reason: "resignation" } : null);
}

export function isEnginesTurn() {
  return session.kept.mode === "play" && session.kept.opponent?.colour === session.view.turn && !ending();
}

async function bestMove(level, seconds) {
  let best = null;
  await listen("search", { ...whereabouts(), level, seconds }, session.current.signal, (report) => (best = report.lines[0]?.move));
  return best;
}

async function playEnginesMove() {
  const { signal } = session.current;
  const pause = new Promise((resolve) => setTimeout(resolve, LEAST_PAUSE_MILLISECONDS));
  const [move] = await Promise.all([bestMove(session.kept.opponent.level, ENGINE_SECONDS), pause]);
  if (move && !signal.aborted) await playMove(move.text);
}

function setResigned(colour) {
  session.kept.resigned = colour;
  session.kept.tags.Result = { white: "0-2", black: "2-0" }[colour] ?? "*";
}

/** The player's last move, which a take-back removes with all that follows. */
function lastOwnMove() {
  return lineTo(session.node).findLast((node) => colourAt(node.ply - 1) !== session.kept.opponent?.colour);
}

async function takeBack() {
  const node = lastOwnMove();
  setResigned(null);
  remove(node);
  await goTo(node.parent);
}

function resign() {
  const engine = session.kept.opponent?.colour;
  setResigned(engine ? otherColour(engine) : session.view.turn);
  refresh();
}

function showChoices() {
  const fields = form.elements;
  byId("game-choice").hidden = startsFromHere;
  byId("size-choice").hidden = startsFromHere || fields.game.value !== "konane";
  byId("level-choice").hidden = fields.opponent.value !== "engine";
  fields.width.disabled = fields.height.disabled = byId("size-choice").hidden;
  fields.shown.value = fields.level.value;
}

function askForGame(fromHere) {
  startsFromHere = fromHere;
  const [family, size] = session.kept.game.split("-");
  const [width, height] = size?.split("x") ?? [10, 10];
  const side = fromHere ? { side: session.view.turn } : {};
  for (const [name, value] of Object.entries({ ...stored("localStorage", "choices"), game: family, width, height, ...side })) {
    form.elements[name].value = value;
  }
  showChoices();
  byId("new-dialog").showModal();
}

/** The settings of a game in which the first player has `side`. */
export function seating({ opponent, level, side }) {
  const own = side === "lot" ? ["white", "black"][Math.floor(2 * Math.random())] : side;
  const [other, isEngine] = [otherColour(own), opponent === "engine"];
  const names = { [own]: isEngine ? say("you") : say("player", 1), [other]: isEngine ? say("engineName", level) : say("player", 2) };
  return {
    mode: "play",
    opponent: isEngine ? { colour: other, level: Number(level) } : null,
    wasDrawnByLot: side === "lot",
    resigned: null,
    tags: { Event: "Damier game", Date: new Date().toLocaleDateString("sv").replaceAll("-", "."), White: names.white, Black: names.black },
  };
}

async function startGame() {
  const choices = Object.fromEntries(new FormData(form));
  stored("localStorage", "choices", { opponent: choices.opponent, level: choices.level, side: choices.side });
  const kept = seating(choices);
  const game = startsFromHere ? session.kept.game : choices.game + (choices.width ? `-${choices.width}x${choices.height}` : "");
  kept.isFlipped = !game.startsWith("konane") && kept.opponent?.colour === "white";
  await openGame({ kept: { ...kept, game, start: startsFromHere ? session.view.fen : "start" } });
}

function update({ isNewMove }) {
  if (session.kept.mode !== "play") return;
  const isOver = Boolean(ending());
  byId("take-back").disabled = !lastOwnMove();
  byId("hint").disabled = isEnginesTurn();
  byId("resign").disabled = session.node !== lineEnd(session.root);
  byId("hint").hidden = byId("resign").hidden = isOver;
  byId("review-game").hidden = !isOver;
  // Looking back through the game does not make the engine move again. A new move there does.
  if (isEnginesTurn() && (isNewMove || (session.node.children.length === 0 && isOnMainLine(session.node)))) guarded(playEnginesMove)();
}

/** In a game, the move just played is the main line. This runs before anything is drawn. */
export function followNewMove({ isNewMove }) {
  if (isNewMove && session.kept.mode === "play") {
    promote(session.node);
    setResigned(null);
  }
}

export function setUpPlay(board) {
  onChange(update);
  byId("new-game").onclick = () => askForGame(false);
  byId("play-from-here").onclick = () => askForGame(true);
  byId("take-back").onclick = guarded(takeBack);
  byId("resign").onclick = resign;
  byId("hint").onclick = guarded(async () => board.showArrows([[await bestMove(BEST_LEVEL, HINT_SECONDS), ""]]));
  form.oninput = showChoices;
  form.onsubmit = guarded(startGame);
  form.elements.game.onchange = () => (form.elements.side.value = form.elements.game.value === "konane" ? "lot" : "white");
}
