// The board: drawing it, and taking a move by click, drag, touch or keyboard. It knows no rules, and
// only follows the routes that the server lists.

import { element, svgElement } from "./dom.js";
import { say } from "./words.js";

const STEP_MILLISECONDS = 190;
const DRAG_PIXELS = 5;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const pieceClass = (piece) => `piece ${piece.colour}${piece.king ? " king" : ""}`;
export const pieceName = (piece) => say(`${piece.colour} ${piece.king ? "king" : "man"}`);

export class Board {
  /** Called with a move and how it was entered. */
  onMove = () => {};
  /** Called whenever the move being entered changes. */
  onProgress = () => {};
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
    const [hadFocus, before] = [this.#root.contains(document.activeElement), this.#view];
    [this.#view, this.#isFlipped, this.#moves, this.#route, this.#press] = [view, isFlipped, moves, [], null];
    this.#root.classList.toggle("chequered", view.chequered);
    this.#root.style.setProperty("--columns", view.width);
    this.#root.style.setProperty("--rows", view.height);
    this.#places = view.places.map((place, index) => this.#makePlace(place, index));
    this.#pieces = new Map(view.places.flatMap((place, index) => (place.piece ? [[index, this.#makePiece(place.piece, index)]] : [])));
    this.#arrows = svgElement("svg", { viewBox: `0 0 ${view.width} ${view.height}` });
    this.#root.replaceChildren(...this.#places, ...this.#pieces.values(), this.#arrows);
    this.#focus(Math.min(this.#focused, this.#places.length - 1), hadFocus);
    this.#mark();
    if (animate && view.last && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#animate((route ?? view.last.routes[0]).slice(stopsShown), view.last.taken, before);
    }
  }

  /** Each arrow is a move and a class name. */
  showArrows(arrows) {
    this.#arrows.replaceChildren(...arrows.map(([move, kind]) => this.#makeArrow(move.routes[0], kind)).reverse());
  }

  /** How far the move being entered has come, and whether it could end there. */
  get progress() {
    return { jumps: Math.max(0, this.#route.length - 1), canStop: Boolean(this.#completed()) };
  }

  stopHere() {
    const found = this.#completed();
    if (found) this.#finish(found, this.#route.length - 1);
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

  #makePlace(place, index) {
    const button = element("button", { className: "place", tabIndex: -1 });
    const [x, y] = this.#point(index);
    button.dataset.name = place.name;
    if (this.#view.chequered || x === 0 || y === this.#view.height - 1) button.dataset.caption = place.name;
    button.setAttribute("aria-label", place.piece ? `${place.name}, ${pieceName(place.piece)}` : place.name);
    return this.#put(button, index);
  }

  #makePiece(piece, index) {
    return this.#put(element("div", { className: pieceClass(piece) }), index);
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
    const [options, depth] = [this.#route.length > 0 ? this.#fitting(this.#route) : [], this.#route.length];
    if (options.some((option) => option.route[depth] === index)) return [...this.#route, index];
    const ending = options.filter((option) => option.route.length > depth && option.route.at(-1) === index && index !== this.#route.at(-1));
    return ending.length > 0 && ending.every((option) => option.move === ending[0].move) ? ending[0].route : null;
  }

  #choose(index, wasDragged = false) {
    if (index < 0) return this.#select([]);
    this.#focus(index, false);
    if (this.onPlace) return this.onPlace(index);
    if (this.#route.length > 1 && index === this.#route.at(-1)) return this.stopHere();
    const [shown, onward] = [Math.max(0, this.#route.length - 1), this.#continuation(index)];
    const route = onward ?? (this.#fitting([index]).length > 0 ? [index] : []);
    const options = route.length > 0 ? this.#fitting(route) : [];
    if (options.length > 0 && options.every((option) => option.route.length === route.length)) {
      return this.#finish(options[0], wasDragged ? route.length - 1 : shown);
    }
    return this.#select(route);
  }

  #select(route) {
    this.#route = route;
    this.#mark();
    this.onProgress();
  }

  #finish({ move, route }, stopsShown) {
    this.#moves = [];
    this.#select(route.slice(0, stopsShown + 1));
    this.onMove(move, { route, stopsShown });
  }

  #mark() {
    const [starts, last] = [new Set(this.#moves.map((move) => move.routes[0][0])), this.#view.last?.routes[0] ?? []];
    const next = new Set(this.#route.length > 0 ? this.#fitting(this.#route).map((option) => option.route[this.#route.length]) : []);
    const needsGuiding = this.#route.length === 0 && this.#moves.every((move) => move.taken.length > 0);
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
    if (index >= 0 && index === this.#route.at(-1) && this.#moves.length > 0) {
      this.#press = { x: event.clientX, y: event.clientY, index, isInHand, isDrag: false };
      this.#root.setPointerCapture(event.pointerId);
    }
  }

  #pointerMove(event) {
    if (!this.#press) return;
    const [right, down] = [event.clientX - this.#press.x, event.clientY - this.#press.y];
    this.#press.isDrag ||= Math.hypot(right, down) > DRAG_PIXELS;
    const piece = this.#pieces.get(this.#route[0]);
    piece.classList.toggle("moving", this.#press.isDrag);
    piece.style.translate = this.#press.isDrag ? `${right}px ${down}px` : "";
  }

  #pointerUp(event) {
    const [press, index] = [this.#release(), this.#placeAt(event)];
    if (!press) return;
    if (index !== press.index && this.#continuation(index)) this.#choose(index, true);
    else if (press.isInHand && !press.isDrag && this.#route.length === 1) this.#select([]);
    else if (press.isInHand && !press.isDrag) this.stopHere();
  }

  #release() {
    const [press, piece] = [this.#press, this.#pieces.get(this.#route[0])];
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
    if (event.key === "Escape") this.#select([]);
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    event.stopPropagation();
    const [x, y] = this.#point(this.#focused);
    const distance = (index) => {
      const [right, down] = [this.#point(index)[0] - x, this.#point(index)[1] - y];
      const ahead = right * direction[0] + down * direction[1];
      return ahead > 0 ? ahead + 2 * Math.abs(right * direction[1] + down * direction[0]) : Infinity;
    };
    this.#focus(this.#places.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), this.#focused), true);
  }
}
