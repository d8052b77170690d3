// The games that the server plays, with their titles and rules. The page knows of none by itself.

import { ask } from "./api.js";
import { element, redraw } from "./dom.js";
import { language, say } from "./words.js";

export let catalogue = null;

export async function loadCatalogue() {
  catalogue = await ask("games");
}

/** A game's name is that of its entry, and then `-WxH` if its board has been chosen. */
export function entryOf(name) {
  const [, family, width, height] = name.match(/^(.*?)(?:-(\d+)x(\d+))?$/s);
  const entry = catalogue.games.find((game) => game.name === family);
  return entry && { ...entry, sides: entry.sides && { ...entry.sides, ...(width && { width, height }) } };
}

export const textsOf = (entry) => entry.texts[language()];

export function titleOf(name) {
  const entry = entryOf(name);
  if (!entry) return name;
  return textsOf(entry).title + (entry.sides ? ` ${entry.sides.width}×${entry.sides.height}` : "");
}

/** A result as the game's players write it. */
export function resultText(name, result) {
  const inOnes = { "2-0": "1-0", "1-1": "½-½", "0-2": "0-1" };
  return entryOf(name)?.winIsOnePoint && Object.hasOwn(inOnes, result) ? inOnes[result] : result;
}

/** The fields that choose a game, and its board where that is a choice. */
export class GamePicker {
  #select;
  #sides;
  #sizeRow;
  #blankKey;

  /** The fields' names begin with `prefix`. With `blankKey`, the choice may be left open. */
  constructor(root, { prefix = "", labelKey = "game", blankKey = null } = {}) {
    const side = (name) => element("input", { name: prefix + name, type: "number", required: "", "data-label": name });
    this.#blankKey = blankKey;
    this.#select = element("select", { name: `${prefix}game` });
    this.#sides = { width: side("width"), height: side("height") };
    const size = element("span", { class: "size" }, this.#sides.width, " × ", this.#sides.height);
    this.#sizeRow = element("label", { class: "field" }, element("span", { "data-say": "size" }), size);
    root.append(element("label", { class: "field" }, element("span", { "data-say": labelKey }), this.#select), this.#sizeRow);
    this.#select.addEventListener("change", () => this.show(this.#select.value));
  }

  show(name) {
    const options = catalogue.games.map((game) => element("option", { value: game.name }, textsOf(game).title));
    redraw(this.#select, [this.#blankKey && element("option", { value: "" }, say(this.#blankKey)), ...options]);
    const entry = entryOf(name);
    this.#select.value = entry?.name ?? "";
    this.#sizeRow.hidden = !entry?.sides;
    for (const [side, input] of Object.entries(this.#sides)) {
      input.disabled = !entry?.sides;
      if (entry?.sides) Object.assign(input, { min: entry.sides.least, max: entry.sides.most, value: entry.sides[side] });
    }
  }

  get name() {
    const { width, height } = this.#sides;
    return this.#select.value + (width.disabled ? "" : `-${Number(width.value)}x${Number(height.value)}`);
  }
}
