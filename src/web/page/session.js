// The state of this tab, and the one way to change what it shows.

import { ask } from "./api.js";
import { byId, showText, stored } from "./dom.js";
import { addItems, childFor, lineTo, newNode, plainItems, toItems } from "./tree.js";
import { say } from "./words.js";

const STORAGE_KEY = "session-1";

export const session = {
  /** What the game is, and how it is being played: all that outlasts a reload, with the tree. */
  kept: null,
  root: newNode(),
  node: null,
  /** The server's description of the position at `node`. */
  view: null,
  /** Aborted as soon as the position or the mode changes, which stops any search for the old one. */
  current: new AbortController(),
  /** Aborted when another game is opened. */
  lifetime: new AbortController(),
};

const listeners = [];
let latestRequest = 0;

export const onChange = (listener) => listeners.push(listener);

export function complain(cause) {
  if (cause?.name !== "AbortError") showText(byId("message"), cause?.message);
}

/** Wraps an event handler so that what goes wrong in it is shown. */
export const guarded = (action) => async (...values) => {
  try {
    await action(...values);
  } catch (cause) {
    complain(cause);
  }
};

export function whereabouts(node = session.node) {
  return { game: session.kept.game, start: session.kept.start, moves: lineTo(node).map((step) => step.text) };
}

/** Each tab has its own copy. A new tab begins with the one saved last. */
export function save() {
  const withReview = (node) => [...plainItems(node), ...(node.review ? [{ review: node.review }] : [])];
  const path = lineTo(session.node).map((step) => step.parent.children.indexOf(step));
  const state = { kept: session.kept, items: toItems(session.root, withReview), path };
  stored("localStorage", STORAGE_KEY, state);
  if (!stored("sessionStorage", STORAGE_KEY, state)) complain(new Error(say("notKept")));
}

export const savedState = () => stored("sessionStorage", STORAGE_KEY) ?? stored("localStorage", STORAGE_KEY);

/** Shows the position again, after a change of mode or language. */
export function refresh(change = {}) {
  session.current.abort();
  session.current = new AbortController();
  document.body.dataset.mode = session.kept.mode;
  for (const listener of listeners) listener(change);
  save();
}

/** Asks for a position. It gives null if another has been asked for meanwhile. */
async function fetchView(request) {
  const number = ++latestRequest;
  const view = await ask("position", request);
  if (number !== latestRequest) return null;
  complain(null);
  return view;
}

export async function goTo(node) {
  const before = session.node;
  session.current.abort();
  session.node = node;
  const view = await fetchView(whereabouts(node));
  if (!view) return;
  session.view = view;
  refresh({ animate: node.parent === before });
}

/** Plays a move, written in any way that the server reads. `entered` is how it was made on the board. */
export async function playMove(text, entered = {}) {
  const [parent, request] = [session.node, whereabouts()];
  const view = await fetchView({ ...request, moves: [...request.moves, text] });
  if (!view) return;
  Object.assign(session, { view, node: childFor(parent, view.last.text) });
  refresh({ animate: true, isNewMove: true, ...entered });
}

/** Replaces the game. If the server refuses the new one, the old one stays. */
export async function openGame({ kept, items = [], path = [] }) {
  const root = newNode();
  addItems(root, items);
  const node = path.reduce((parent, index) => parent.children[index] ?? parent, root);
  const view = await fetchView({ game: kept.game, start: kept.start, moves: lineTo(node).map((step) => step.text) });
  if (!view) return;
  session.lifetime.abort();
  const defaults = { mode: "analyse", tags: {}, firstNumber: 1, isFlipped: false, isEngineOn: true, opponent: null };
  Object.assign(session, { root, node, view, lifetime: new AbortController() });
  session.kept = { ...defaults, ...kept, game: view.game, start: view.start };
  refresh();
}

export const otherColour = (colour) => (colour === "white" ? "black" : "white");

export const colourAt = (ply) => (ply % 2 === 0 ? session.view.startTurn : otherColour(session.view.startTurn));
