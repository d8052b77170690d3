// Playing a game, against the engine or another person.

import { GamePicker } from "../catalogue.js";
import { byId, onPress, setEnabled } from "../dom.js";
import { canTakeBack, newGame, resign, takeBack } from "../state/actions.js";
import { endingOf, resultOf, whyNoMove } from "../state/game.js";
import { keepSetting, setting } from "../state/storage.js";
import { act, show, state } from "../state/store.js";
import { openDialog } from "./frame.js";

const form = byId("new-form");
const picker = new GamePicker(byId("game-choice"));
/** The position that the new game is to start from, unless that is the initial one. */
let chosenStart = null;

function showChoices() {
  const fields = form.elements;
  byId("level-choice").hidden = fields.opponent.value !== "engine";
  fields.shown.value = fields.level.value;
}

function askForGame(fromHere) {
  chosenStart = fromHere ? state.view.fen : null;
  byId("game-choice").hidden = fromHere;
  picker.show(state.draft?.name ?? state.game.name);
  const choices = { ...setting("choices"), ...(fromHere && { side: state.view.turn }) };
  for (const name of ["opponent", "level", "side"].filter((field) => choices[field])) form.elements[name].value = choices[name];
  showChoices();
  openDialog("new-dialog");
}

async function startGame(event) {
  event.preventDefault();
  const { opponent, level, side } = Object.fromEntries(new FormData(form));
  keepSetting("choices", { opponent, level, side });
  const choices = { name: picker.name, start: chosenStart, opponent, level, side };
  // A second press may come before the first has been answered.
  if (await act(() => byId("new-dialog").open && newGame(choices))) byId("new-dialog").close();
}

export function draw(now) {
  if (now.draft) return;
  const isOver = Boolean(resultOf(now.game) || endingOf(now));
  setEnabled("take-back", canTakeBack(now.game));
  setEnabled("hint", !whyNoMove(now) && !now.wantsHint);
  setEnabled("play-from-here", !now.view.ending);
  byId("hint").hidden = isOver;
  byId("resign").hidden = isOver;
  byId("review-game").hidden = !isOver;
}

export function connect() {
  onPress("new-game", () => askForGame(false));
  onPress("play-from-here", () => askForGame(true));
  onPress("take-back", takeBack, { takesOneClick: true });
  onPress("resign", resign, { takesOneClick: true });
  onPress("hint", () => show({ wantsHint: true, engineTrouble: null }));
  form.oninput = showChoices;
  form.onsubmit = startGame;
}
