// Games and positions in and out: files, pasted text and links.

import { ask } from "./api.js";
import { byId, element, showText } from "./dom.js";
import { verdictText } from "./moves.js";
import { guarded, openGame, session, whereabouts } from "./session.js";
import { lineEnd, plainItems, toItems } from "./tree.js";
import { say } from "./words.js";

const LARGEST_FILE = 10 << 20;

/** Shows what goes wrong inside the dialog, which hides the page's own message. */
const inDialog = (action) => (event) => action(event).catch((cause) => showText(byId("open-message"), cause.message));

/** The game of a file that does not name one: the one on the board, if that is draughts. */
const untaggedGame = () => (session.view.chequered ? session.kept.game : "international");

function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1] ?? ""), onerror: () => reject(reader.error) });
    reader.readAsDataURL(blob);
  });
}

async function openFromFile(request, number) {
  const { game, start, firstNumber, tags, items, warnings } = await ask("import", { ...request, number });
  await openGame({ kept: { game, start, firstNumber, tags }, items });
  byId("open-dialog").close();
  showText(byId("message"), warnings.join(" "));
}

function gameRow(request, { number, tags, error }) {
  const names = tags && ([tags.White, tags.Black].filter(Boolean).join(" – ") || say("unnamed"));
  const details = tags ? [tags.Result, tags.Event, tags.Date].filter((value) => value && value !== "*").join(" · ") : error;
  const button = element("button", { disabled: !tags, onclick: inDialog(() => openFromFile(request, number)) }, `${number}. ${names ?? ""} `);
  button.append(element("span", { className: "soft" }, details));
  return element("li", {}, button);
}

async function listGames(blob) {
  byId("games").replaceChildren();
  if (blob.size > LARGEST_FILE) throw new Error(say("tooLarge"));
  const request = { file: await base64Of(blob), game: untaggedGame() };
  const { games, more } = await ask("import", request);
  if (games.length === 0) throw new Error(say("noGames"));
  if (games.length === 1) return openFromFile(request, 1);
  showText(byId("open-message"), more ? say("moreGames", games.length) : "");
  return byId("games").replaceChildren(...games.map((game) => gameRow(request, game)));
}

async function loadPasted() {
  const text = byId("pasted").value.trim();
  const isPosition = /^"?[wb?]\s*:|^[wb][wbe]+$|^[bw\d]+\//i.test(text) && !text.includes("\n");
  if (!isPosition) return listGames(new Blob([text]));
  await openGame({ kept: { game: text.includes("/") ? "konane" : untaggedGame(), start: text } });
  return byId("open-dialog").close();
}

function showOpenDialog() {
  // The last file's games stay listed, so that another of them is one click away.
  byId("file").value = "";
  showText(byId("open-message"), "");
  byId("open-dialog").showModal();
}

/** A node's items, with what a review found. */
function exportedItems(node) {
  const items = plainItems(node);
  if (!node.review) return items;
  const mark = node.marks.length === 0 && node.review.flaw ? [{ mark: node.review.flaw.mark }] : [];
  return [items[0], ...mark, ...items.slice(1), { comment: `[%eval ${node.review.score.men.toFixed(2)}] ${verdictText(node)}`.trim() }];
}

async function showShareDialog() {
  const [{ firstNumber, tags }, { game, start, moves }] = [session.kept, whereabouts()];
  const { pdn } = await ask("export", { ...whereabouts(lineEnd(session.root)), firstNumber, tags, items: toItems(session.root, exportedItems) });
  byId("link").value = `${location.origin}/#${new URLSearchParams({ game, fen: start, moves: moves.join(" ") })}`;
  byId("fen").value = session.view.fen;
  byId("pdn").value = pdn;
  byId("share-dialog").showModal();
}

function download() {
  const href = URL.createObjectURL(new Blob([byId("pdn").value], { type: "text/plain" }));
  element("a", { href, download: "damier.pdn" }).click();
  URL.revokeObjectURL(href);
}

/** The game in the page's address, if there is one. It is taken out, so that a reload keeps later moves. */
export function takeLinkedGame() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("game") && !link.has("fen")) return null;
  history.replaceState(null, "", "/");
  const moves = (link.get("moves") ?? "").split(" ").filter(Boolean);
  return { kept: { game: link.get("game"), start: link.get("fen") }, items: moves.map((move) => ({ move })), path: moves.map(() => 0) };
}

export function setUpFiles() {
  byId("open").onclick = showOpenDialog;
  byId("file").onchange = inDialog(async (event) => event.target.files[0] && listGames(event.target.files[0]));
  byId("load").onclick = inDialog(loadPasted);
  byId("share").onclick = guarded(showShareDialog);
  byId("download").onclick = download;
  for (const id of ["link", "fen", "pdn"]) byId(id).onfocus = (event) => event.target.select();
}
