// A game with its variations. A node is a move; its first child is the main continuation.

export function newNode(parent = null, text = null) {
  const node = { parent, text, ply: parent ? parent.ply + 1 : 0, marks: [], preface: [], comments: [], children: [], review: null };
  parent?.children.push(node);
  return node;
}

export const childFor = (node, text) => node.children.find((child) => child.text === text) ?? newNode(node, text);

/** The nodes from the first move down to this one. */
export function lineTo(node) {
  const line = [];
  for (let step = node; step.parent; step = step.parent) line.push(step);
  return line.reverse();
}

export function lineEnd(node) {
  let end = node;
  while (end.children.length > 0) end = end.children[0];
  return end;
}

export const isOnMainLine = (node) => lineTo(node).every((step) => step.parent.children[0] === step);

export function promote(node) {
  for (const step of lineTo(node)) step.parent.children.sort((a, b) => (b === step) - (a === step));
}

export function remove(node) {
  node.parent.children = node.parent.children.filter((child) => child !== node);
}

/** The line that begins with `first`, as the server's items. `describe` gives each node's own. */
export function toItems(first, describe) {
  const items = first.preface.map((comment) => ({ comment }));
  for (let node = first; node; node = node.children[0]) {
    items.push(...describe(node));
    if (node.parent?.children[0] === node) {
      items.push(...node.parent.children.slice(1).map((other) => ({ variation: toItems(other, describe) })));
    }
  }
  return items;
}

export function plainItems(node) {
  const move = node.parent ? [{ move: node.text }] : [];
  return [...move, ...node.marks.map((mark) => ({ mark })), ...node.comments.map((comment) => ({ comment }))];
}

/** Grows the tree from `start` by a line of items. */
export function addItems(start, items, isVariation = false) {
  let node = start;
  let preface = isVariation ? [] : null;
  for (const item of items) {
    if (item.move) {
      node = newNode(node, item.move);
      [node.preface, preface] = [preface ?? [], null];
    } else if (item.variation) {
      addItems(node === start ? start : node.parent, item.variation, true);
    } else if (item.mark) {
      node.marks.push(item.mark);
    } else if (item.review) {
      node.review = item.review;
    } else {
      (preface ?? node.comments).push(item.comment);
    }
  }
  start.comments.push(...(preface ?? []));
}
