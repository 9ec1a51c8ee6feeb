// Which part of the drawing is seen, and the mouse, fingers and keys that change that.

import { computed, signal } from "@preact/signals";
import { leastText } from "../lessons/fitting";
import { metrics } from "./figure";
import type { Point, Rect } from "./geometry";

/** A first view is never smaller than `legible`: it shows the top of the graph instead. */
const scales = { least: 0.05, legible: 0.55, largestFit: 1.6, most: 5 };
/** Pixels that a pointer may move and still be a click. */
const slack = 4;
/** Pixels between a part that is followed and the edge. */
const margin = 8;

export class Camera {
  readonly #pose = signal({ x: 0, y: 0, scale: 1 });
  readonly transform = computed(() => {
    const { x, y, scale } = this.#pose.value;
    return `translate(${x} ${y}) scale(${scale})`;
  });
  /** Whether the last press of a pointer became a drag. */
  dragged = false;

  #port = { width: 0, height: 0 };
  #bounds: Rect | undefined;
  /** Whether the user has chosen this view. */
  #isPlaced = false;
  #followed: Rect[] = [];
  readonly #usualLegible: number;
  /** The scale at which the smallest text is as large as the page asks, which it does while presenting. */
  #askedScale = 0;

  constructor(legible = scales.legible) {
    this.#usualLegible = legible;
  }

  get #legible(): number {
    return Math.max(this.#usualLegible, this.#askedScale);
  }

  /** Takes a new drawing. The view stays, unless it would now show too little, or is of something else. */
  show(bounds: Rect, isNewSubject: boolean) {
    this.#bounds = bounds;
    const { x, y, scale } = this.#pose.peek();
    const seen = (start: number, length: number, port: number) =>
      Math.max(0, Math.min(start + length, port) - Math.max(start, 0)) / Math.min(length, port);
    const across = seen(x + bounds.x * scale, bounds.width * scale, this.#port.width);
    const down = seen(y + bounds.y * scale, bounds.height * scale, this.#port.height);
    const isLost = across * down === 0;
    const isCut = Math.min(across, down) < 0.98 || this.#fittingScale(this.#legible) < scale * 0.96;
    const isTiny = this.#fittingScale(this.#legible) > scale * 1.5;
    if (isNewSubject || isLost || (!this.#isPlaced && (isCut || isTiny))) this.#frame(this.#legible);
  }

  /** Pans as little as it takes to have some parts in sight, or as many of the first ones as fit. */
  follow(parts: Rect[]) {
    this.#followed = parts;
    const { x, y, scale } = this.#pose.peek();
    const across = parts.map((part): Span => [part.x * scale, (part.x + part.width) * scale]);
    const down = parts.map((part): Span => [part.y * scale, (part.y + part.height) * scale]);
    this.#pose.value = { x: revealing(across, x, this.#port.width), y: revealing(down, y, this.#port.height), scale };
  }

  /** Pans down or up to what is out of sight, and reports whether anything was. */
  turnPage(direction: 1 | -1): boolean {
    const { y, scale } = this.#pose.peek();
    const { y: start = 0, height = 0 } = this.#bounds ?? {};
    const top = y + start * scale;
    const beyond = direction > 0 ? top + height * scale - this.#port.height : -top;
    if (this.#port.height === 0 || beyond <= metrics.line * scale) return false;
    this.#pan(0, -direction * Math.min(beyond, 0.85 * this.#port.height));
    this.#isPlaced = false;
    return true;
  }

  fit() {
    this.#frame(scales.least);
    this.#isPlaced = this.#pose.peek().scale < this.#legible;
  }

  zoom(factor: number, at: Point = { x: this.#port.width / 2, y: this.#port.height / 2 }) {
    const { x, y, scale: old } = this.#pose.peek();
    const scale = Math.min(Math.max(old * factor, scales.least), scales.most);
    this.#pose.value = { x: at.x - ((at.x - x) * scale) / old, y: at.y - ((at.y - y) * scale) / old, scale };
    this.#isPlaced = true;
  }

  /** Listens to the element that the drawing is seen through, until the function that it gives is called. */
  attach(element: HTMLElement): () => void {
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = element;
      // A line more of caption or remarks is no reason to move.
      const isOther = width !== this.#port.width || Math.abs(height - this.#port.height) > height / 3;
      const askedScale = leastText(element) / metrics.leastFont;
      const isOtherRoom = askedScale !== this.#askedScale;
      [this.#port, this.#askedScale] = [{ width, height }, askedScale];
      if (this.#bounds) this.show(this.#bounds, isOtherRoom || (isOther && !this.#isPlaced));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: false };
    const within = ({ clientX, clientY }: MouseEvent): Point => {
      const { left, top } = element.getBoundingClientRect();
      return { x: clientX - left, y: clientY - top };
    };
    const pointers = new Map<number, Point>();
    const press = (event: PointerEvent) => {
      if (event.button === 0) pointers.set(event.pointerId, within(event));
      this.dragged = false;
    };
    const move = (event: PointerEvent) => {
      const [from, to] = [pointers.get(event.pointerId), within(event)];
      if (!from || (!this.dragged && distance(from, to) < slack)) return;
      this.dragged = true;
      const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
      if (other) this.#pinch(other, from, to);
      else this.#pan(to.x - from.x, to.y - from.y);
      pointers.set(event.pointerId, to);
    };
    const release = (event: PointerEvent) => pointers.delete(event.pointerId);
    const wheel = (event: WheelEvent) => {
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
      const notch = Math.min(Math.max(event.deltaY * unit, -25), 25);
      // A trackpad's pinch arrives as the wheel with Ctrl.
      if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-notch / 100), within(event));
      else this.#pan(-event.deltaX * unit, -event.deltaY * unit);
    };
    element.addEventListener("pointerdown", press, options);
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", release, options);
    element.addEventListener("wheel", wheel, options);
    element.addEventListener("keydown", (event) => this.#key(event), options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }

  #key(event: KeyboardEvent) {
    const stride = 60;
    const action = {
      ArrowLeft: () => this.#pan(stride, 0),
      ArrowRight: () => this.#pan(-stride, 0),
      ArrowUp: () => this.#pan(0, stride),
      ArrowDown: () => this.#pan(0, -stride),
      "+": () => this.zoom(1.25),
      "=": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      "0": () => this.fit(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  #pan(dx: number, dy: number) {
    const { x, y, scale } = this.#pose.peek();
    this.#pose.value = { x: x + dx, y: y + dy, scale };
    this.#isPlaced = true;
  }

  #pinch(still: Point, from: Point, to: Point) {
    this.#pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    this.zoom(distance(still, to) / (distance(still, from) || 1), { x: (still.x + to.x) / 2, y: (still.y + to.y) / 2 });
  }

  #fittingScale(least: number): number {
    const { width = 1, height = 1 } = this.#bounds ?? {};
    const largest = scales.largestFit * Math.max(this.#askedScale, 1);
    return Math.max(least, Math.min(this.#port.width / width, this.#port.height / height, largest));
  }

  #frame(leastScale: number) {
    if (!this.#bounds) return;
    const { x, y, width, height } = this.#bounds;
    const scale = this.#fittingScale(leastScale);
    const [spareX, spareY] = [this.#port.width - width * scale, this.#port.height - height * scale];
    // Of a graph that is too wide, the part around the origin is shown, as the first node is there.
    const left = spareX >= 0 ? spareX / 2 : Math.min(0, Math.max(spareX, this.#port.width / 2 + x * scale));
    this.#pose.value = { x: left - x * scale, y: Math.max(spareY / 2, 0) - y * scale, scale };
    this.#isPlaced = false;
    this.follow(this.#followed);
  }
}

type Span = [start: number, end: number];

/** Along one axis, gives the offset nearest to the present one that shows each span in turn, unless that hides an earlier one. */
function revealing(spans: Span[], offset: number, port: number): number {
  let [least, most] = [-Infinity, Infinity];
  for (const [start, end] of spans) {
    const [low, high] = [Math.max(least, margin - start), Math.min(most, port - margin - end)];
    if (low <= high) [least, most] = [low, high];
  }
  return Math.min(Math.max(offset, least), most);
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
