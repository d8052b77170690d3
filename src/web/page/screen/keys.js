// Stepping through the game, typing a move, the keys that work everywhere, and where the focus goes.

import { byId, onPress, setEnabled } from "../dom.js";
import { adoptLine, flip, playTyped, step } from "../state/actions.js";
import { redo, state, undo } from "../state/store.js";
import { ROOT, hasLine, lineEnd } from "../state/tree.js";
import { board } from "./table.js";

const STEPS = {
  first: () => ROOT,
  back: (game, id) => game.nodes[id].parent,
  forward: (game, id) => game.nodes[id].children[0],
  last: lineEnd,
};
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };

let wasLastByKeyboard = false;

/** Goes to the move before or after this one, among those that could be played in its place. */
function changeVariation(offset) {
  const { game, cursor } = state;
  const { parent, review } = game.nodes[cursor];
  const rivals = game.nodes[parent]?.children ?? [];
  const rival = rivals[rivals.indexOf(cursor) + offset];
  if (rival) return step(() => rival);
  return offset > 0 && review?.flaw && !hasLine(game, parent, review.flaw.line) && adoptLine(parent, review.flaw.line, 1);
}

/** Whether the key is for the field that it was pressed in. An empty field for a move has no use for these. */
function isForField({ target, key }) {
  if (target === byId("typed")) return target.value !== "" || key === "f";
  return target.matches("textarea, select, input:not([type=checkbox])");
}

/** It gives whether the key had a meaning. */
function press(event) {
  if (event.ctrlKey || event.metaKey) {
    const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
    return action?.();
  }
  if (event.key === "f") return flip();
  if (state.draft) return false;
  if (event.key === "ArrowUp" || event.key === "ArrowDown") return changeVariation(event.key === "ArrowUp" ? -1 : 1);
  return KEYS[event.key] && step(STEPS[KEYS[event.key]]);
}

/** If drawing takes away the control that had the focus, the keyboard can still go on. */
export function keepingFocus(drawAll) {
  const focused = document.activeElement;
  const group = focused?.closest("[data-keeps-focus]");
  drawAll();
  if (focused === document.body || focused?.checkVisibility() || document.querySelector("dialog[open]")) return;
  const neighbour = group?.querySelector("button");
  if (neighbour?.checkVisibility()) neighbour.focus({ preventScroll: true });
  else if (wasLastByKeyboard || state.draft) board.takeFocus();
  else byId("moves").focus({ preventScroll: true });
}

export function draw({ game, cursor }) {
  for (const [id, choose] of Object.entries(STEPS)) setEnabled(id, ![undefined, cursor].includes(choose(game, cursor)));
}

export function connect() {
  for (const [id, choose] of Object.entries(STEPS)) byId(id).onclick = () => step(choose);
  onPress("flip", flip);
  byId("typing").onsubmit = async (event) => {
    event.preventDefault();
    const text = byId("typed").value;
    byId("typed").select();
    if (text.trim() && (await playTyped(text)) && byId("typed").value === text) byId("typed").value = "";
  };
  addEventListener("pointerdown", () => (wasLastByKeyboard = false), true);
  addEventListener("keydown", () => (wasLastByKeyboard = true), true);
  addEventListener("keydown", (event) => {
    const isElsewhere = !state.view || event.altKey || document.querySelector("dialog[open]") || isForField(event);
    if (!isElsewhere && press(event)) event.preventDefault();
  });
}
