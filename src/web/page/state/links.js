// Links. All of one is after the `#`, so the game goes to no server but the page's own.
//
// `game` and `pdn` are the whole game, deflated, with `ply` and `via` for the move on the board. A link may
// instead have `game`, `fen` and `moves`, which is easy to write by hand.

import { Refusal } from "../api.js";
import { catalogue } from "../catalogue.js";
import { opening } from "./actions.js";
import { importGame, makeGame } from "./game.js";
import { lineEnd, nodeAt, pathTo } from "./tree.js";

export const LARGEST_FILE = 10 << 20;

export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(new Refusal({ key: "unreadableFile" }));
    reader.readAsDataURL(blob);
  });
}

async function packed(text) {
  const deflated = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).blob();
  return (await base64Of(deflated)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpacked(text) {
  const parts = [];
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
      size += part.value.length;
      if (size > LARGEST_FILE) throw new Refusal({ key: "tooLarge" });
      parts.push(part.value);
    }
  } catch (cause) {
    throw cause instanceof Refusal ? cause : new Refusal({ key: "badLink" });
  }
  return new Blob(parts);
}

export async function linkTo(game, cursor, pdn) {
  const path = pathTo(game, cursor);
  const via = path.flatMap((child, ply) => (child > 0 ? [`${ply}.${child}`] : [])).join("-");
  const fields = { game: game.name, ply: path.length, ...(via && { via }), pdn: await packed(pdn) };
  return `${location.origin}${location.pathname}#${new URLSearchParams(fields)}`;
}

/** The fields of the page's address, if it has a game in it. */
export function linkInAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  return ["game", "fen", "pdn"].some((field) => link.has(field)) ? link : null;
}

/** Once a link has been opened it is taken out of the address, so that a reload keeps later moves. */
export const clearAddress = () => history.replaceState(null, "", location.pathname);

/** The changes that put a link's game on the board. */
export async function linked(link) {
  const name = link.get("game") ?? catalogue.default;
  if (!link.has("pdn")) {
    const items = (link.get("moves") ?? "").split(" ").filter(Boolean).map((move) => ({ move }));
    const game = await makeGame({ name, start: link.get("fen"), items });
    return opening(game, { cursor: lineEnd(game) });
  }
  const { game, notices } = await importGame({ file: await base64Of(await unpacked(link.get("pdn"))), game: name }, 1);
  const turnings = new Map((link.get("via") ?? "").split("-").map((turning) => turning.split(".").map(Number)));
  const path = Array.from({ length: Math.min(Number(link.get("ply")), game.nodes.length) }, (_, ply) => turnings.get(ply) ?? 0);
  return opening(game, { cursor: nodeAt(game, path), notices });
}
