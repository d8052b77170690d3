// The board: drawing it, and taking a move by click, drag, touch or keyboard. It knows no rules, and
// only follows the routes that the server lists.

import { element, svgElement } from "../dom.js";
import { say } from "../words.js";

const STEP_MILLISECONDS = 190;
const DRAG_PIXELS = 5;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const pieceClass = (piece) => `piece ${piece.colour}${piece.king ? " king" : ""}`;
export const pieceName = (piece) => say(`${piece.colour} ${piece.king ? "king" : "man"}`);

export class Board {
  /** Called with a move and how it was entered. */
  onMove = () => {};
  /** Called with how far the move being entered has come, and whether it could end there. */
  onProgress = () => {};
  /** Called with the names of the places of what was tried and is no move: a piece, or its way so far. */
  onRefused = () => {};
  /** When set, it gets every click, and no move is entered. */
  onPlace = null;

  #root;
  #view = null;
  #isFlipped = false;
  #moves = [];
  #places = [];
  #pieces = new Map();
  #arrows = svgElement("svg");
  /** The places clicked so far: the piece, then each stop. */
  #route = [];
  #press = null;
  /** Set from the entering of a move until the board is shown again. */
  #isWaiting = false;
  #focused = 0;

  constructor(root) {
    this.#root = root;
    root.addEventListener("pointerdown", (event) => this.#pointerDown(event));
    // The board takes the focus only by Tab, so that after a click the arrows still step through the game.
    root.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement?.blur();
    });
    root.addEventListener("pointermove", (event) => this.#pointerMove(event));
    root.addEventListener("pointerup", (event) => this.#pointerUp(event));
    root.addEventListener("pointercancel", () => this.#release());
    root.addEventListener("keydown", (event) => this.#keyDown(event));
    // A click with no pointer behind it comes from the keyboard or a screen reader.
    root.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && this.#choose(this.#places.indexOf(event.target)));
  }

  /** Shows a position in which `moves` can be entered. */
  show(view, { isFlipped, moves, animate = false, route = null, stopsShown = 0 }) {
    const before = this.#view;
    const hadFocus = this.#root.contains(document.activeElement);
    this.#release();
    this.#view = view;
    this.#isFlipped = isFlipped;
    this.#moves = moves;
    this.#route = [];
    this.#isWaiting = false;
    this.#root.classList.toggle("chequered", view.chequered);
    this.#root.style.setProperty("--columns", view.width);
    this.#root.style.setProperty("--rows", view.height);
    for (const node of this.#root.querySelectorAll(".piece")) node.remove();
    // The places stay from move to move, and with them the focus.
    if (this.#places.length !== view.places.length) {
      this.#places = view.places.map(() => element("button", { class: "place" }));
      this.#root.replaceChildren(...this.#places, this.#arrows);
      this.#focused = Math.floor(0.65 * this.#places.length);
    }
    view.places.forEach((place, index) => this.#describePlace(place, index));
    this.#pieces = new Map(view.places.flatMap((place, index) => (place.piece ? [[index, this.#makePiece(place.piece, index)]] : [])));
    this.#arrows.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
    this.#root.append(...this.#pieces.values());
    this.#focus(this.#focused, hadFocus);
    this.#mark();
    if (animate && view.last && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#animate((route ?? view.last.routes[0]).slice(stopsShown), view.last.taken, before);
    }
  }

  /** Puts back the piece of a move that was entered and then not played. */
  takeBackEntry() {
    if (!this.#isWaiting) return;
    this.#isWaiting = false;
    this.#select([]);
  }

  takeFocus() {
    this.#focus(this.#focused, true);
  }

  /** Each arrow is a move and a class name. */
  showArrows(arrows) {
    this.#arrows.replaceChildren(...arrows.map(([move, kind]) => this.#makeArrow(move.routes[0], kind)).reverse());
  }

  stopHere() {
    const found = this.#completed();
    if (found && !this.#isWaiting) this.#finish(found, this.#route.length - 1);
  }

  #point(index) {
    const { x, y } = this.#view.places[index];
    return this.#isFlipped ? [this.#view.width - 1 - x, this.#view.height - 1 - y] : [x, y];
  }

  #put(node, index) {
    const [x, y] = this.#point(index);
    node.style.setProperty("--x", x);
    node.style.setProperty("--y", y);
    return node;
  }

  #describePlace(place, index) {
    const button = this.#put(this.#places[index], index);
    const [x, y] = this.#point(index);
    button.dataset.name = place.name;
    button.dataset.caption = this.#view.chequered || x === 0 || y === this.#view.height - 1 ? place.name : "";
    button.ariaLabel = place.piece ? `${place.name}, ${pieceName(place.piece)}` : place.name;
  }

  #makePiece(piece, index) {
    return this.#put(element("div", { class: pieceClass(piece) }), index);
  }

  #makeArrow(route, kind) {
    const points = route.map((index) => this.#point(index).map((coordinate) => coordinate + 0.5));
    const [x, y] = points.pop();
    if (points.length === 0) return svgElement("circle", { class: `arrow ${kind}`, cx: x, cy: y, r: 0.42 });
    const angle = Math.atan2(y - points.at(-1)[1], x - points.at(-1)[0]);
    points.push([x - 0.38 * Math.cos(angle), y - 0.38 * Math.sin(angle)]);
    const head = svgElement("path", { d: "M.05 0l-.42-.24v.48z", transform: `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})` });
    return svgElement("g", { class: `arrow ${kind}` }, svgElement("polyline", { points: points.join(" ") }), head);
  }

  #animate(route, taken, before) {
    const duration = STEP_MILLISECONDS * Math.max(0, route.length - 1);
    const [endX, endY] = this.#point(route.at(-1));
    const frames = route.map((index) => this.#point(index)).map(([x, y]) => ({ translate: `${(x - endX) * 100}% ${(y - endY) * 100}%`, zIndex: 3 }));
    this.#pieces.get(route.at(-1))?.animate(frames, { duration, easing: "ease-in-out" });
    for (const index of taken.filter((place) => before?.places[place]?.piece)) {
      const ghost = this.#root.appendChild(this.#makePiece(before.places[index].piece, index));
      ghost.animate({ opacity: [1, 0] }, { duration: STEP_MILLISECONDS, delay: duration * 0.8 }).onfinish = () => ghost.remove();
    }
  }

  /** The moves whose routes begin with these places. */
  #fitting(route) {
    const all = this.#moves.flatMap((move) => move.routes.map((whole) => ({ move, route: whole })));
    return all.filter((option) => route.every((place, step) => option.route[step] === place));
  }

  #completed() {
    return this.#route.length > 0 ? this.#fitting(this.#route).find((option) => option.route.length === this.#route.length) : undefined;
  }

  /** What clicking `index` would do: take the next jump, or go straight to the end of one move. */
  #continuation(index) {
    const depth = this.#route.length;
    const options = depth > 0 ? this.#fitting(this.#route) : [];
    if (options.some((option) => option.route[depth] === index)) return [...this.#route, index];
    const ending = options.filter((option) => option.route.length > depth && option.route.at(-1) === index && index !== this.#route.at(-1));
    return ending.length > 0 && ending.every((option) => option.move === ending[0].move) ? ending[0].route : null;
  }

  #choose(index, wasDragged = false) {
    if (this.#isWaiting) return undefined;
    if (index < 0) return this.#select([]);
    this.#focus(index, false);
    if (this.onPlace) return this.onPlace(index);
    if (this.#route.length > 1 && index === this.#route.at(-1)) return this.stopHere();
    const onward = this.#continuation(index);
    const route = onward ?? [index];
    const options = this.#fitting(route);
    if (options.length === 0) return this.#refuse(index);
    if (options.some((option) => option.route.length > route.length)) return this.#select(route);
    return this.#finish(options[0], wasDragged ? route.length - 1 : Math.max(0, this.#route.length - 1));
  }

  /** A piece with no move can still be picked up, so that the move meant for it can be refused by name. */
  #refuse(index) {
    const { places, turn } = this.#view;
    const { piece } = places[index];
    const isOwn = piece?.colour === turn;
    const tried = isOwn || this.#route.length === 0 ? piece && [index] : [...this.#route, index];
    this.#select(isOwn && this.#moves.length > 0 ? [index] : []);
    if (tried) this.onRefused(tried.map((place) => places[place].name));
  }

  #select(route) {
    this.#route = route;
    this.#mark();
    this.onProgress({ jumps: Math.max(0, route.length - 1), canStop: !this.#isWaiting && Boolean(this.#completed()) });
  }

  #finish({ move, route }, stopsShown) {
    this.#isWaiting = true;
    this.#focus(route.at(-1), false);
    this.#route = route.slice(0, stopsShown + 1);
    this.#mark();
    this.onMove(move, { route, stopsShown });
  }

  #mark() {
    const moves = this.#isWaiting ? [] : this.#moves;
    const starts = new Set(moves.map((move) => move.routes[0][0]));
    const last = this.#view.last?.routes[0] ?? [];
    const next = new Set(moves.length > 0 && this.#route.length > 0 ? this.#fitting(this.#route).map((option) => option.route[this.#route.length]) : []);
    const needsGuiding = next.size === 0 && moves.every((move) => move.taken.length > 0);
    this.#places.forEach((place, index) => {
      const marks = { last: last.includes(index), chosen: this.#route.includes(index), movable: starts.has(index), target: next.has(index), guided: needsGuiding && starts.has(index) };
      for (const [name, isOn] of Object.entries(marks)) place.classList.toggle(name, isOn);
    });
    for (const [index, piece] of this.#pieces) this.#put(piece, index === this.#route[0] ? this.#route.at(-1) : index);
  }

  #placeAt(event) {
    return this.#places.indexOf(document.elementFromPoint(event.clientX, event.clientY));
  }

  #pointerDown(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const index = this.#placeAt(event);
    // Pressing the piece in hand may begin a drag, so what it means waits for the release.
    const isInHand = index >= 0 && index === this.#route.at(-1);
    if (!isInHand) this.#choose(index);
    if (index >= 0 && index === this.#route.at(-1) && !this.#isWaiting) {
      this.#press = { x: event.clientX, y: event.clientY, index, isInHand, isDrag: false };
      this.#root.setPointerCapture(event.pointerId);
    }
  }

  #pointerMove(event) {
    if (!this.#press) return;
    const right = event.clientX - this.#press.x;
    const down = event.clientY - this.#press.y;
    this.#press.isDrag ||= Math.hypot(right, down) > DRAG_PIXELS;
    const piece = this.#pieces.get(this.#route[0]);
    piece.classList.toggle("moving", this.#press.isDrag);
    piece.style.translate = this.#press.isDrag ? `${right}px ${down}px` : "";
  }

  #pointerUp(event) {
    const press = this.#release();
    const index = this.#placeAt(event);
    if (!press) return;
    const isOnFreePlace = index >= 0 && !this.#view.places[index].piece;
    if (index !== press.index && (isOnFreePlace || this.#continuation(index))) this.#choose(index, true);
    else if (press.isInHand && !press.isDrag && this.#route.length === 1) this.#select([]);
    else if (press.isInHand && !press.isDrag) this.stopHere();
  }

  #release() {
    const press = this.#press;
    const piece = this.#pieces.get(this.#route[0]);
    this.#press = null;
    piece?.classList.remove("moving");
    piece?.style.removeProperty("translate");
    return press;
  }

  #focus(index, takesFocus) {
    this.#places.forEach((place, other) => (place.tabIndex = other === index ? 0 : -1));
    this.#focused = index;
    if (takesFocus) this.#places[index].focus({ preventScroll: true });
  }

  #keyDown(event) {
    if (event.key === "Escape" && !this.#isWaiting) this.#select([]);
    const direction = DIRECTIONS[event.key];
    if (!direction || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const [x, y] = this.#point(this.#focused);
    const [right, down] = direction;
    // Up and down go to the very next row. On a chequered board that is a zigzag within two columns.
    const lane = (column) => (this.#view.chequered ? Math.floor(column / 2) : column);
    const next = this.#places.findIndex((_, index) => {
      const [column, row] = this.#point(index);
      return lane(column) === lane(x) + right && row === y + down;
    });
    if (next >= 0) this.#focus(next, true);
  }
}
