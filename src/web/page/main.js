// Puts the page together.

import { setUpAnalysis } from "./analysis.js";
import { Board } from "./board.js";
import { byId, element, stored } from "./dom.js";
import { setUpEditor } from "./editor.js";
import { setUpFiles, takeLinkedGame } from "./files.js";
import { showMoves } from "./moves.js";
import { ending, followNewMove, isEnginesTurn, seating, setUpPlay } from "./play.js";
import { showRules } from "./rules.js";
import { complain, goTo, guarded, onChange, openGame, otherColour, playMove, refresh, savedState, session } from "./session.js";
import { lineEnd } from "./tree.js";
import { say, switchLanguage, translatePage } from "./words.js";

const FIRST_GAME = { opponent: "engine", level: 3, side: "white" };

const board = new Board(byId("board"));

const STEPS = {
  first: () => session.root,
  back: () => session.node.parent,
  forward: () => session.node.children[0],
  last: () => lineEnd(session.node),
};
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", f: "flip" };

const canMove = () => !isEnginesTurn() && !(session.kept.mode === "play" && ending());

function endingText({ winner, reason }) {
  const stuck = winner && reason !== "no moves" ? otherColour(winner) : session.view.turn;
  const isWipedOut = !session.view.places.some((place) => place.piece?.colour === stuck);
  const why = say(reason === "no moves" && isWipedOut ? "no pieces" : reason, say(stuck));
  return winner ? say("wins", say(winner), why) : say("drawn", why);
}

function lotText() {
  const { kept, view, node } = session;
  if (!kept.wasDrawnByLot || kept.mode !== "play" || node.ply > 1) return "";
  const isOwn = kept.opponent && kept.opponent.colour !== view.startTurn;
  return isOwn ? say("lotYou") : say("lot", kept.tags[view.startTurn === "white" ? "White" : "Black"]);
}

function statusText() {
  const [{ view, kept, node }, { jumps, canStop }] = [session, board.progress];
  if (ending()) return endingText(ending());
  if (jumps > 0 && canMove()) return say(canStop ? "goOnOrStop" : "goOn");
  if (isEnginesTurn()) return node.children.length > 0 ? say("turn", say(view.turn)) : `${lotText()} ${say("thinking")}`;
  const turn = kept.mode === "play" && kept.opponent ? say("yourTurn") : say("turn", say(view.turn));
  const removal = view.places.every((place) => place.piece) ? "firstRemoval" : "secondRemoval";
  const isRemoval = view.moves[0].routes[0].length === 1;
  const mustCapture = view.chequered && view.moves.every((move) => move.taken.length > 0);
  return [lotText(), turn, isRemoval && say(removal), mustCapture && say("mustCapture")].filter(Boolean).join(" ");
}

function showStatus() {
  byId("status").textContent = statusText().trim();
  byId("stop-here").hidden = !board.progress.canStop;
}

function draw(change) {
  const { view, kept } = session;
  board.show(view, { ...change, isFlipped: kept.isFlipped, moves: canMove() ? view.moves : [] });
  const named = [["white", kept.tags.White], ["black", kept.tags.Black]].filter(([, name]) => name);
  const names = named.map(([colour, name]) => element("span", { title: say(colour) }, element("span", { className: `piece ${colour}` }), name));
  byId("players").replaceChildren(...(names.length > 0 ? names : [say(view.game.split("-")[0])]));
  for (const mode of ["play", "analyse"]) byId(`tab-${mode}`).setAttribute("aria-pressed", kept.mode === mode);
  for (const [id, step] of Object.entries(STEPS)) byId(id).disabled = !step() || step() === session.node;
  showStatus();
  showMoves();
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
}

function setUpControls() {
  board.onProgress = showStatus;
  board.onMove = (move, entered) => playMove(move.text, entered).catch((cause) => {
    refresh();
    complain(cause);
  });
  const change = (settings) => {
    Object.assign(session.kept, settings);
    refresh();
  };
  for (const [id, step] of Object.entries(STEPS)) byId(id).onclick = guarded(() => step() && goTo(step()));
  for (const mode of ["play", "analyse"]) byId(`tab-${mode}`).onclick = () => change({ mode });
  for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
  byId("flip").onclick = () => change({ isFlipped: !session.kept.isFlipped });
  byId("stop-here").onclick = () => board.stopHere();
  byId("show-rules").onclick = () => showRules(session.kept.game);
  byId("theme").onclick = () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    stored("localStorage", "theme", theme);
    setTheme(theme);
  };
  byId("language").onclick = () => {
    switchLanguage();
    translatePage();
    refresh();
  };
  byId("typing").onsubmit = guarded(async (event) => {
    event.preventDefault();
    const text = byId("typed").value;
    if (!canMove() || !text) return;
    byId("typed").select();
    await playMove(text);
    if (byId("typed").value === text) byId("typed").value = "";
  });
  addEventListener("keydown", (event) => {
    const isElsewhere = event.target.closest("input, select, textarea, dialog") || event.altKey || event.ctrlKey || event.metaKey;
    if (!KEYS[event.key] || isElsewhere || session.kept.mode === "edit") return;
    event.preventDefault();
    byId(KEYS[event.key]).click();
  });
}

/** Opens the first of these that works: a linked game, the saved one, a new one. */
async function openFirstGame() {
  let failure = null;
  for (const state of [takeLinkedGame(), savedState(), { kept: seating(FIRST_GAME) }].filter(Boolean)) {
    try {
      await openGame(state);
      break;
    } catch (cause) {
      failure ??= cause;
    }
  }
  complain(failure);
}

setTheme(stored("localStorage", "theme"));
translatePage();
onChange(followNewMove);
onChange(draw);
setUpControls();
setUpPlay(board);
setUpAnalysis(board);
setUpEditor(board);
setUpFiles();
addEventListener("hashchange", openFirstGame);
await openFirstGame();
