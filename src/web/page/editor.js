// Setting up a position.

import { ask } from "./api.js";
import { pieceClass, pieceName } from "./board.js";
import { byId, element } from "./dom.js";
import { complain, guarded, onChange, openGame, refresh, save, session } from "./session.js";
import { say } from "./words.js";

const PIECES = ["white", "black"].flatMap((colour) => [false, true].map((king) => ({ colour, king })));

let board = null;
let brush = PIECES[0];

const piecesOf = (view) => view.places.map((place) => place.piece);

function draw() {
  const { view, kept } = session;
  const places = view.places.map((place, index) => ({ ...place, piece: kept.draft.pieces[index] }));
  const hasChoice = !places[0].only;
  board.show({ ...view, places, last: null }, { isFlipped: kept.isFlipped, moves: [] });
  byId("edit-turn").value = kept.draft.turn;
  byId("edit-help").textContent = say(hasChoice ? "editHelp" : "editStonesHelp");
  byId("palette").replaceChildren(...(hasChoice ? PIECES.map(paletteButton) : []));
}

function paletteButton(piece) {
  const button = element("button", { title: pieceName(piece) }, element("span", { className: pieceClass(piece) }));
  button.setAttribute("aria-pressed", piece === brush);
  button.onclick = () => {
    brush = piece;
    draw();
    byId("palette").children[PIECES.indexOf(piece)].focus();
  };
  return button;
}

function change(draft) {
  Object.assign(session.kept.draft, draft);
  complain(null);
  save();
  draw();
}

function toggle(index) {
  const [{ only }, { pieces }] = [session.view.places[index], session.kept.draft];
  const piece = only ? { colour: only, king: false } : brush;
  change({ pieces: pieces.with(index, pieces[index] && pieceClass(pieces[index]) === pieceClass(piece) ? null : piece) });
}

function begin() {
  const { kept, view } = session;
  kept.draft ??= { pieces: piecesOf(view), turn: view.turn, modeBefore: kept.mode };
  kept.mode = "edit";
  refresh();
}

function cancel() {
  Object.assign(session.kept, { mode: session.kept.draft.modeBefore, draft: null });
  complain(null);
  refresh();
}

async function finish() {
  const { game, draft, isFlipped } = session.kept;
  const { fen } = await ask("arrange", { game, turn: draft.turn, pieces: draft.pieces });
  await openGame({ kept: { game, start: fen, isFlipped } });
}

export function setUpEditor(theBoard) {
  board = theBoard;
  onChange(() => {
    board.onPlace = session.kept.mode === "edit" ? toggle : null;
    if (board.onPlace) draw();
  });
  byId("edit").onclick = begin;
  byId("edit-cancel").onclick = cancel;
  byId("edit-done").onclick = guarded(finish);
  byId("edit-turn").onchange = (event) => change({ turn: event.target.value });
  byId("edit-clear").onclick = () => change({ pieces: session.view.places.map(() => null) });
  byId("edit-start").onclick = guarded(async () => {
    const start = await ask("position", { game: session.kept.game });
    change({ pieces: piecesOf(start), turn: start.turn });
  });
}
