// Opening what the browser has kept, in today's form or in that of release 0.1.

import { sayIn } from "../words.js";
import { opening } from "./actions.js";
import { COLOURS, NAME_TAGS, makeGame, resignationOf, withResult } from "./game.js";
import { snapshotOf } from "./store.js";
import { nodeAt } from "./tree.js";

/** It wrote the page's own names for the players into the tags, in the language of the moment. */
function seatsIn({ tags, opponent }) {
  const known = [["you"], ["player", 1], ["player", 2], ["engineName", opponent?.level]];
  const seatOf = (colour) => known.find((seat) => ["en", "fr"].some((code) => sayIn(code, ...seat) === tags[NAME_TAGS[colour]]));
  return tags.Event === "Damier game" && COLOURS.every(seatOf) ? { white: seatOf("white"), black: seatOf("black") } : null;
}

async function upgraded({ kept, items, path = [] }) {
  const { game: name, start, firstNumber, opponent = null, wasDrawnByLot, resigned, draft, isFlipped = false, isEngineOn = true } = kept;
  const seats = seatsIn({ tags: {}, ...kept });
  const tags = Object.fromEntries(Object.entries(kept.tags ?? {}).filter(([tag]) => !seats || !["Event", "White", "Black"].includes(tag)));
  const made = await makeGame({ name, start, firstNumber, tags, items, seats, opponent, wasDrawnByLot, isOwn: true });
  const game = resigned ? withResult(made, resignationOf(resigned)) : made;
  const mode = (draft?.modeBefore ?? kept.mode) === "play" ? "play" : "analyse";
  const pieces = draft && { name: game.name, pieces: draft.pieces, turn: draft.turn };
  return opening(game, { cursor: nodeAt(game, path), mode, draft: pieces ?? null, isFlipped, isEngineOn });
}

/** The changes that put an entry of the storage on the board. */
export async function restored(entry) {
  if (!entry.old) return opening(entry.game, { ...snapshotOf(entry), isEngineOn: entry.isEngineOn });
  const changes = await upgraded(entry.old);
  return { ...changes, upgradedFrom: { id: changes.game.id, text: entry.text } };
}
