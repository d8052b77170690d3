// Between a tree and the server's items, which are a game's parts in the order of its text.

import { ROOT, hasLine, nextOf, turnAfter } from "./tree.js";

const isStep = (item) => item.move || item.setup;

/** The nodes of a game that begins at `root`. */
export function nodesOf(game, root, items) {
  const nodes = [{ ...root, children: [] }];
  const add = (id, list, value) => (nodes[id][list] ??= []).push(value);

  function addLine(start, line, isVariation) {
    const lastStep = line.findLastIndex(isStep);
    const leading = [];
    let id = start;
    let preface = isVariation ? [] : null;
    line.forEach((item, index) => {
      if (isStep(item)) {
        const step = item.move ? { move: item.move, ...turnAfter(game, nodes[id]) } : { setup: item.setup.fen, turn: item.setup.turn, number: nodes[id].number };
        add(id, "children", nodes.length);
        id = nodes.push({ parent: id, children: [], ...step, ...(preface?.length && { preface }) }) - 1;
        preface = null;
      } else if (item.variation) {
        const [first, ...rest] = item.variation;
        // A line that goes on from the last move is written as a variation that repeats that move.
        const goesOn = index > lastStep && id !== start && first?.move && first.move === nodes[id].move && isStep(rest.find((next) => !next.comment) ?? {});
        if (goesOn) leading.push([id, rest]);
        else if (id === start || nodes[id].setup) leading.push([id, item.variation]);
        else addLine(nodes[id].parent, item.variation, true);
      } else if (item.mark) {
        add(id, "marks", item.mark);
      } else if (item.review) {
        nodes[id].review = item.review;
      } else if (preface) {
        preface.push(item.comment);
      } else {
        add(id, "comments", item.comment);
      }
    });
    for (const comment of preface ?? []) add(start, "comments", comment);
    // These wait for their node's own continuation, which must be its first child.
    for (const [from, variation] of leading) {
      if (nodes[from].children.length === 0) nodes[from].isEnd = true;
      addLine(from, variation, true);
    }
  }

  addLine(ROOT, items, false);
  return nodes;
}

const tagged = (kind, values = []) => values.map((value) => ({ [kind]: value }));

/** A better line that the game has as a variation needs no second copy, and without its score it gets none. */
function reviewOf(game, { review, parent }) {
  const { flaw } = review;
  return flaw && hasLine(game, parent, flaw.line) ? { ...review, flaw: { ...flaw, score: null } } : review;
}

/** The line that begins with the node `first`. */
export function itemsOf(game, first = ROOT) {
  const items = tagged("comment", game.nodes[first].preface);
  for (let id = first; id !== undefined; id = nextOf(game, id)) {
    const node = game.nodes[id];
    const move = node.move ? [{ move: node.move }] : [];
    if (node.setup) items.push({ setup: { fen: node.setup } });
    items.push(...move, ...tagged("mark", node.marks), ...tagged("comment", node.comments));
    if (node.review) items.push({ review: reviewOf(game, node) });
    const rivals = id === first ? [] : game.nodes[node.parent].children.slice(1).map((other) => itemsOf(game, other));
    // A variation after a set-up would begin from it, so those that take its place go before it.
    if (!node.setup) items.push(...tagged("variation", rivals));
    const next = nextOf(game, id);
    const sequels = next === undefined || game.nodes[next].setup ? node.children.filter((child) => child !== next) : [];
    items.push(...tagged("variation", sequels.map((child) => [...move, ...itemsOf(game, child)])));
  }
  return items;
}
