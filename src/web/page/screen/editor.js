// Setting up a position. The game stays as it is until the position is done.

import { ask } from "../api.js";
import { GamePicker } from "../catalogue.js";
import { byId, element, onPress, redraw, setText } from "../dom.js";
import { opening } from "../state/actions.js";
import { COLOURS, makeGame } from "../state/game.js";
import { act, amend, state } from "../state/store.js";
import { say } from "../words.js";
import { pieceClass, pieceName } from "./board.js";

const PIECES = COLOURS.flatMap((colour) => [false, true].map((king) => ({ colour, king })));

const picker = new GamePicker(byId("edit-game"), { prefix: "edit-" });
let brush = PIECES[0];

const draftOf = (view) => ({ name: view.game, pieces: view.places.map((place) => place.piece), turn: view.turn });

/** `work` gives the changes to the draft. */
const change = (work) => amend((now) => now.draft && { draft: { ...now.draft, ...work(now) }, notices: [] });

export function togglePlace(index) {
  const inHand = brush;
  change(({ view, draft: { pieces } }) => {
    const { only } = view.places[index];
    const piece = only ? { colour: only, king: false } : inHand;
    return { pieces: pieces.with(index, pieces[index] && pieceClass(pieces[index]) === pieceClass(piece) ? null : piece) };
  });
}

/** A game that starts from the position being set up. */
export async function gameOfDraft({ name, pieces, turn }) {
  const { fen } = await ask("arrange", { game: name, turn, pieces });
  return makeGame({ name, start: fen, isOwn: true });
}

async function changeGame() {
  const { name } = picker;
  const placesOf = (view) => view.places.map((place) => place.name).join();
  await act(async (now) => {
    const view = await ask("position", { game: name });
    // The pieces stay where the new game has the same places.
    return now.draft && { view, draft: placesOf(view) === placesOf(now.view) ? { ...now.draft, name: view.game } : draftOf(view) };
  });
  if (state.draft && picker.name === name) picker.show(state.draft.name);
}

function drawPalette() {
  const button = (piece) => {
    const onclick = () => {
      brush = piece;
      drawPalette();
    };
    return element("button", { title: pieceName(piece), "aria-pressed": String(piece === brush), onclick }, element("span", { class: pieceClass(piece) }));
  };
  redraw(byId("palette"), PIECES.map(button));
}

export function draw({ draft, view, language }, before) {
  if (!draft) return;
  if (!before.view || draft.name !== before.draft?.name || language !== before.language) picker.show(draft.name);
  byId("palette").hidden = Boolean(view.places[0].only);
  byId("edit-turn").value = draft.turn;
  setText("edit-help", say(byId("palette").hidden ? "editStonesHelp" : "editHelp"));
  drawPalette();
}

export function connect() {
  onPress("edit", () => act((now) => !now.draft && { draft: draftOf(now.view) }));
  onPress("edit-cancel", () => act(() => ({ draft: null })));
  onPress("edit-done", () => act(async ({ draft, isFlipped }) => draft && opening(await gameOfDraft(draft), { isFlipped })));
  onPress("edit-clear", () => change(({ view }) => ({ pieces: view.places.map(() => null) })));
  onPress("edit-start", () => change(({ view }) => draftOf(view)));
  byId("edit-turn").onchange = ({ target: { value } }) => change(() => ({ turn: value }));
  byId("edit-game").onchange = changeGame;
}
