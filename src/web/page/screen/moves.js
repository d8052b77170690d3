// The list of moves, with variations and comments, and the fields in which comments are written.

import { byId, element, redraw } from "../dom.js";
import { adoptLine, annotate, goTo } from "../state/actions.js";
import { state } from "../state/store.js";
import { ROOT, hasLine, nextOf, turnAfter } from "../state/tree.js";
import { say } from "../words.js";

const MARKS_BY_CODE = {
  $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!",
  $7: " □", $10: " =", $13: " ∞", $14: " +=", $15: " =+", $16: " ±", $17: " ∓", $18: " +−", $19: " −+",
};
/** What programs keep in a comment, such as a clock. It is not shown, and an edit leaves it there. */
const COMMAND = /\[%[^\]]*\]/g;
const COMMENT_FIELDS = { comment: "comments", preface: "preface" };

/** A move as it is listed. `before` has the turn and the number that it is played at. */
function moveButton(game, before, text, { opensLine, ...attributes }) {
  const isReply = before.turn !== game.starter;
  const number = (!isReply || opensLine) && element("span", { class: "number" }, `${before.number}${isReply ? "…" : "."}`);
  return element("button", { tabindex: -1, ...attributes, class: [isReply ? "reply" : "lead", attributes.class].filter(Boolean).join(" ") }, number, text);
}

/** Moves that are not in the game. A click on one calls `play` with the number of plies up to it. */
export function lineButtons(game, from, moves, play, isInTabOrder = false) {
  let before = game.nodes[from];
  return moves.map((move, index) => {
    const button = moveButton(game, before, move, { opensLine: index === 0, onclick: () => play(index + 1), ...(isInTabOrder && index === 0 && { tabindex: 0 }) });
    before = turnAfter(game, before);
    return button;
  });
}

const shownText = (comments = []) => comments.map((comment) => comment.replace(COMMAND, "").trim()).filter(Boolean).join(" ");

const commentSpan = (text) => text && element("span", { class: "comment" }, text);

function nodeButton({ game, cursor }, id, opensLine) {
  const { move, marks = [], review, parent } = game.nodes[id];
  const attributes = { "aria-current": id === cursor, onclick: () => goTo(id) };
  if (!move) return element("button", { class: "setup", tabindex: -1, ...attributes }, say("setUpStep"));
  const signs = marks.map((mark) => MARKS_BY_CODE[mark] ?? (mark.startsWith("$") ? "" : mark)).join("") || (review?.flaw?.mark ?? "");
  return moveButton(game, game.nodes[parent], move + signs, { opensLine, class: review?.flaw && "flawed", ...attributes });
}

function reviewElements(game, { review, parent }) {
  const flaw = review?.flaw;
  if (!flaw) return [];
  const adopt = (plies) => adoptLine(parent, flaw.line, plies);
  const better = !hasLine(game, parent, flaw.line) && element("div", { class: "variation advice" }, lineButtons(game, parent, flaw.line, adopt));
  return [element("span", { class: "comment verdict" }, say(flaw.mark, flaw.line[0])), better];
}

function lineElements(now, first) {
  const { game } = now;
  const variation = (id) => element("div", { class: "variation" }, lineElements(now, id));
  const parts = [commentSpan(shownText(game.nodes[first].preface))];
  for (let id = first, opensLine = true; id !== undefined; id = nextOf(game, id)) {
    const node = game.nodes[id];
    const rivals = id === first ? [] : game.nodes[node.parent].children.slice(1);
    const sequels = node.isEnd ? node.children : [];
    const notes = [commentSpan(shownText(node.comments)), ...reviewElements(game, node), ...[...rivals, ...sequels].map(variation)].filter(Boolean);
    parts.push(id !== ROOT && nodeButton(now, id, opensLine), ...notes);
    opensLine = !node.move || notes.length > 0;
  }
  return parts;
}

function drawCommentFields({ game, cursor }) {
  for (const [id, list] of Object.entries(COMMENT_FIELDS)) {
    const text = shownText(game.nodes[cursor][list]);
    // Spaces that are being typed are not kept, and must not be taken away.
    if (shownText([byId(id).value]) !== text) byId(id).value = text;
  }
  byId("preface").hidden = !game.nodes[cursor].preface;
}

function scrollToCurrentMove() {
  const list = byId("moves");
  list.scrollTop = (list.querySelector("[aria-current]")?.offsetTop ?? 0) - list.clientHeight / 2;
}

export function draw(now, before) {
  if (now.draft || (before.view && ["game", "cursor", "mode", "draft", "language"].every((field) => now[field] === before[field]))) return;
  redraw(byId("moves"), lineElements(now, ROOT));
  drawCommentFields(now);
  const isSamePlace = now.cursor === before.cursor && now.game.id === before.game?.id && now.mode === before.mode;
  if (!isSamePlace) scrollToCurrentMove();
}

export function connect() {
  new ResizeObserver(scrollToCurrentMove).observe(byId("moves"));
  for (const [id, list] of Object.entries(COMMENT_FIELDS)) {
    byId(id).oninput = () => {
      const text = byId(id).value.replace(COMMAND, "").trim();
      const commandsOf = (node) => (node[list] ?? []).join(" ").match(COMMAND) ?? [];
      annotate(state.cursor, (node) => ({ [list]: [[...commandsOf(node), text].join(" ").trim()].filter(Boolean) }), `${list} ${state.game.id} ${state.cursor}`);
    };
  }
}
