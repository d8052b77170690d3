// The list of moves, with variations and comments.

import { byId, element } from "./dom.js";
import { colourAt, goTo, guarded, session } from "./session.js";
import { say } from "./words.js";

const MARKS_BY_CODE = { $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!" };

/** The number to put before the move made at `ply`, if it needs one. */
export function moveNumber(ply, opensLine) {
  const isReply = colourAt(ply) !== session.view.starter;
  const number = session.kept.firstNumber + Math.floor((ply + Number(colourAt(0) !== session.view.starter)) / 2);
  if (!isReply) return `${number}.`;
  return opensLine ? `${number}…` : "";
}

export function verdictText(node) {
  const flaw = node.review?.flaw;
  return flaw ? say(flaw.mark, flaw.line[0]) : "";
}

function moveButton(node, opensLine) {
  const marks = node.marks.map((mark) => MARKS_BY_CODE[mark] ?? (mark.startsWith("$") ? "" : mark)).join("") || (node.review?.flaw?.mark ?? "");
  const number = moveNumber(node.ply - 1, opensLine);
  const button = element("button", { className: node.review?.flaw ? "flawed" : "", tabIndex: -1, onclick: guarded(() => goTo(node)) });
  button.append(number && element("span", { className: "soft" }, number), node.text + marks);
  if (node === session.node) button.setAttribute("aria-current", "true");
  return button;
}

function commentSpans(comments) {
  const texts = comments.map((comment) => comment.replace(/\[%[^\]]*\]/g, "").trim());
  return texts.filter(Boolean).map((text) => element("span", { className: "comment" }, text));
}

function lineElements(first) {
  const parts = commentSpans(first.preface);
  for (let node = first, opensLine = true; node; node = node.children[0]) {
    const others = node.parent?.children[0] === node ? node.parent.children.slice(1) : [];
    const notes = [
      ...commentSpans([verdictText(node), ...node.comments]),
      ...others.map((other) => element("div", { className: "variation" }, ...lineElements(other))),
    ];
    parts.push(...(node.parent ? [moveButton(node, opensLine)] : []), ...notes);
    opensLine = !node.parent || notes.length > 0;
  }
  return parts;
}

export function showMoves() {
  const list = byId("moves");
  list.replaceChildren(...lineElements(session.root));
  list.scrollTop = (list.querySelector("[aria-current]")?.offsetTop ?? 0) - list.clientHeight / 2;
}
