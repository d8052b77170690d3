// A game's moves and variations. Nothing here changes a game: each edit gives a new one.
//
// `game.nodes` is a list, and a node's place in it is its id. The root is 0. A node has its `parent`, its
// `children`, the `turn` and the move `number` that follow it, and a `move` or else a `setup`. It may have
// `marks`, a `preface`, `comments`, a `review`, and a `result` if the game ended there. Its line goes on with
// its first child, unless it `isEnd`: then all its children are only variations.

export const ROOT = 0;

export const otherColour = (colour) => (colour === "white" ? "black" : "white");

export const nextOf = (game, id) => (game.nodes[id].isEnd ? undefined : game.nodes[id].children[0]);

export const childFor = (game, id, move) => game.nodes[id].children.find((child) => game.nodes[child].move === move);

/** The ids from the first move down to this one. */
export function lineTo(game, id) {
  const line = [];
  for (let step = id; step !== ROOT; step = game.nodes[step].parent) line.push(step);
  return line.reverse();
}

export function lineEnd(game, id = ROOT) {
  let end = id;
  while (nextOf(game, end) !== undefined) end = nextOf(game, end);
  return end;
}

export const mainMoves = (game) => lineTo(game, lineEnd(game)).filter((id) => game.nodes[id].move);

export const isOnMainLine = (game, id) => lineTo(game, id).every((step) => nextOf(game, game.nodes[step].parent) === step);

export const moverOf = (game, id) => otherColour(game.nodes[id].turn);

/** Whether the game has these moves, one after another, from the node `id`. */
export const hasLine = (game, id, moves) => moves.reduce((at, move) => (at === undefined ? at : childFor(game, at, move)), id) !== undefined;

/** The game so far, as the server is told it. */
export function whereabouts(game, id) {
  const steps = lineTo(game, id).map((step) => game.nodes[step]);
  const setUp = steps.findLastIndex((step) => step.setup);
  return { game: game.name, start: steps[setUp]?.setup ?? game.start, moves: steps.slice(setUp + 1).map((step) => step.move) };
}

/** Who moves after one more move, and its number. */
export const turnAfter = (game, { turn, number }) => ({ turn: otherColour(turn), number: number + Number(turn !== game.starter) });

export const withNode = (game, id, changes) => ({ ...game, nodes: game.nodes.with(id, { ...game.nodes[id], ...changes }) });

/** The game with this move after `id`, and the move's node. */
export function withMove(game, id, move) {
  const known = childFor(game, id, move);
  if (known !== undefined) return [game, known];
  const parent = game.nodes[id];
  const added = game.nodes.length;
  const grown = { ...game, nodes: [...game.nodes, { parent: id, children: [], move, ...turnAfter(game, parent) }] };
  // What is tried after a finished game is no part of it. An unfinished one goes on with the new move.
  if (parent.result && nextOf(game, id) === undefined) return [withNode(grown, id, { children: [...parent.children, added], isEnd: true }), added];
  return [withNode(grown, id, { children: parent.isEnd ? [added, ...parent.children] : [...parent.children, added], isEnd: false }), added];
}

export function promoted(game, id) {
  const nodes = [...game.nodes];
  for (const step of lineTo(game, id)) {
    const { parent } = nodes[step];
    nodes[parent] = { ...nodes[parent], isEnd: false, children: [step, ...nodes[parent].children.filter((child) => child !== step)] };
  }
  return { ...game, nodes };
}

/** The game without this node and all after it. No variation takes its place in the main line. */
export function without(game, id) {
  const nodes = [...game.nodes];
  const { parent } = nodes[id];
  const children = nodes[parent].children.filter((child) => child !== id);
  nodes[parent] = { ...nodes[parent], children, isEnd: children.length > 0 && (nodes[parent].isEnd || isOnMainLine(game, id)) };
  for (const doomed = [id]; doomed.length > 0; ) {
    const next = doomed.pop();
    doomed.push(...nodes[next].children);
    nodes[next] = null;
  }
  return { ...game, nodes };
}

/** Which child to take at each step from the root, to come to this node. */
export const pathTo = (game, id) => lineTo(game, id).map((step) => game.nodes[game.nodes[step].parent].children.indexOf(step));

export const nodeAt = (game, path) => path.reduce((id, index) => game.nodes[id].children[index] ?? id, ROOT);
