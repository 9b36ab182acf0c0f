// The network diagram (see ../../charts/diagram.py): a canvas for what moves, under a button for every unit.

import { CONDITIONS, Painter, cleared } from "./diagram_canvas.js";
import { along, layOut, wireAt } from "./diagram_layout.js";
import { element, setText } from "./dom.js";
import { formatNumber } from "./marks.js";
import { WeightEditor } from "./weight_editor.js";
import { markAt } from "./wire.js";

const LARGE = 150;
const SCROLL_BAR = 10;
// A pointer that only passes over a unit does not ask the server for its large picture.
const LINGER_MS = 150;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const placed = (node, sizes) => {
  for (const [side, pixels] of Object.entries(sizes)) node.style[side] = `${pixels}px`;
  return node;
};

export class Diagram {
  constructor(look, onEvent, player) {
    Object.assign(this, { look, onEvent, player, live: false, pointed: null, hovered: null, chosen: null });
    [this.canvas, this.rows, this.large] = [element("canvas"), element("canvas"), element("canvas")];
    this.overlay = element("div", { onkeydown: (event) => this.pressed(event) });
    this.field = element("div", { className: "lab-field" }, this.canvas, this.rows, this.overlay);
    this.bar = element("div", { className: "lab-bar" });
    this.tip = element("div", { className: "lab-tip", hidden: true });
    this.about = element("div");
    this.lens = element("div", { className: "lab-tip lab-lens", hidden: true }, this.large, this.about);
    this.root = element("div", { className: "lab-chart lab-diagram", role: "group" }, this.bar, this.field, this.tip, this.lens);
    this.canvas.onpointermove = (event) => this.hover(event.pointerType === "mouse" ? this.wireUnder(event) : null);
    this.canvas.onpointerleave = () => this.hover(null);
    this.canvas.onclick = (event) => this.pick(this.wireUnder(event), this.setter);
    this.resizing = new ResizeObserver(() => this.replot());
    this.resizing.observe(this.root);
  }

  offers(type) {
    return this.player.scene.events.includes(type);
  }

  show(name, figure, drawing, frame) {
    const moved = frame.step !== this.step;
    Object.assign(this, { now: markAt(drawing.content, frame.index), index: frame.index, step: frame.step });
    const events = String(this.player.scene.events);
    if (figure === this.figure && events === this.events) this.paint();
    else this.describe(figure, events);
    if (moved && this.editor.isOpen) this.editor[this.live ? "close" : "fill"]();
  }

  describe(figure, events) {
    this.editor?.close();
    this.editor?.root.remove();
    Object.assign(this, { figure, events, painter: new Painter(figure.palette, figure.picture), pointed: null, hovered: null });
    delete this.player.focus.unit;
    this.firstUnit = figure.tiles.findIndex((tile) => tile.column > 0);
    this.editor = new WeightEditor(figure, {
      valueOf: (index) => this.now.weights[index],
      onChoose: (index) => this.choose(index),
      onSet: (place, value) => this.onEvent({ type: "weight", place, value, step: this.step }),
    });
    this.root.append(this.editor.root);
    this.root.style.setProperty("--positive", this.painter.positive);
    this.root.style.setProperty("--negative", this.painter.negative);
    this.replot();
  }

  replot() {
    const { figure, look, field } = this;
    if (!figure || !field.clientWidth) return;
    // The buttons are made anew, so the one that had the keyboard is found again by its name.
    const held = this.root.contains(document.activeElement) && document.activeElement.ariaLabel;
    this.fillBar();
    const context = this.canvas.getContext("2d");
    context.font = `${12 * look.scale}px ${look.font}`;
    const room = { width: field.offsetWidth, height: field.offsetHeight };
    const offered = (tile) => !tile.off || this.offers("derived");
    const within = (height) => layOut(figure, offered, { ...room, height }, look.scale, (text) => context.measureText(text).width);
    let layout = within(room.height);
    if (layout.width > room.width) layout = within(room.height - SCROLL_BAR);
    this.layout = layout;
    this.folds = layout.columns.map(() => element("div"));
    this.buttons = layout.boxes.map((box, index) => this.tileButton(figure.tiles[index], box, index));
    this.buttons[0].tabIndex = 0;
    this.overlay.replaceChildren(...layout.columns.flatMap((column, at) => this.columnParts(column, at)), ...this.buttons.flat());
    const rows = cleared(this.rows, layout.width, layout.height);
    if (figure.rows) this.painter.rows(rows, layout.boxes.at(-1), figure.rows, look.paper);
    if (held) [...this.root.querySelectorAll("button")].find((button) => button.ariaLabel === held)?.focus({ preventScroll: true });
    this.paint();
  }

  fillBar() {
    const { words, layers } = this.figure;
    const key = (name) => element("span", { className: `lab-key lab-${name}` }, words[name]);
    this.keys = CONDITIONS.map((name) => Object.assign(key(name), { hidden: true }));
    const open = () => this.pick(Math.max(0, this.figure.wires.findIndex((wire) => wire.place === this.player.focus.weight)), this.setter);
    this.setter = element("button", { "aria-label": words.set_weight, hidden: !this.offers("weight"), onclick: open }, words.set_weight);
    const counter = this.counter({ ...layers, title: words.layers, remove: words.remove_layer, add: words.add_layer }, {});
    const legend = element("span", { className: "lab-legend" }, ...this.keys.slice(1), key("positive"), key("negative"));
    this.bar.replaceChildren(counter, this.setter, legend);
  }

  counter({ title, shrinks, grows, remove, add }, target) {
    const button = (sign, by, label, able) => {
      const onclick = () => able && this.onEvent({ type: "layers", ...target, by });
      return element("button", { "aria-label": label, title: label, "aria-disabled": !able, hidden: !this.offers("layers"), onclick }, sign);
    };
    return element("span", { className: "lab-counter" }, button("−", -1, remove, shrinks), title, button("+", 1, add, grows));
  }

  columnParts(column, at) {
    const { stride } = this.layout;
    const lines = (column.parts ?? []).map((part) => element("div", { title: part }, part));
    const head = column.parts ? this.counter(column, { layer: at - 1 }) : element("span", { className: "lab-counter" }, column.title);
    const width = Math.min(stride, 2 * column.middle, 2 * (this.layout.width - column.middle));
    const note = (top, ...children) => placed(element("div", { className: "lab-column" }, ...children), { left: column.middle - width / 2, top, width });
    return [note(2, head, ...lines), ...(column.more ? [note(column.bottom + 2, element("div", {}, column.more), this.folds[at])] : [])];
  }

  tileButton(tile, { x, y, size }, index) {
    const { layout, figure } = this;
    const switches = tile.term && this.offers("derived");
    const button = element("button", { className: "lab-tile", tabIndex: -1, "aria-label": tile.name });
    if (switches) button.ariaPressed = !tile.off;
    if (tile.column === 0 || tile.column === layout.columns.length - 1) {
      const side = tile.column === 0 ? "left" : figure.result ? "below" : "right";
      button.append(placed(element("span", { className: `lab-name-${side}` }, tile.name), { width: (layout[side] ?? size) - 6 }));
    }
    button.onpointerenter = button.onfocus = () => this.point(index);
    button.onpointerleave = (event) => event.pointerType === "mouse" && this.point(null);
    button.onblur = () => this.point(null);
    button.onclick = (event) => {
      if (switches) this.onEvent({ type: "derived", ...tile.term });
      // A finger cannot point without tapping, so its tap only shows the unit.
      else if (event.pointerType === "touch") button.focus();
      else if (tile.column) this.pick(figure.wires.findIndex((wire) => wire.target === index && wire.source === null), button);
    };
    return placed(button, { left: x, top: y, width: size, height: size });
  }

  // The units are one stop for the Tab key, and the arrows move among them.
  pressed(event) {
    const [from, move] = [this.buttons.indexOf(event.target), MOVES[event.key]];
    if (event.key === "Escape") this.point(null);
    if (from < 0 || !move) return;
    event.preventDefault();
    event.stopPropagation();
    const { columns } = this.layout;
    const at = this.figure.tiles[from].column;
    const { tiles } = columns[at + move[0]] ?? columns[at];
    const next = this.buttons[tiles[Math.max(0, Math.min(tiles.length - 1, columns[at].tiles.indexOf(from) + move[1]))]];
    this.buttons.forEach((button) => (button.tabIndex = button === next ? 0 : -1));
    next.focus();
  }

  wireUnder(event) {
    return wireAt(this.layout.curves, event.offsetX, event.offsetY, event.pointerType === "touch" ? 14 : 7);
  }

  hover(index) {
    if (index === this.hovered) return;
    this.hovered = index;
    this.canvas.style.cursor = index !== null && this.offers("weight") ? "pointer" : "";
    this.paint();
  }

  pick(index, opener) {
    this.point(null);
    if (index === null) return this.editor.close();
    if (!this.offers("weight")) {
      this.focusOn(index);
      return this.hover(index);
    }
    this.player.playback.hold();
    this.editor.open(index, opener);
  }

  choose(index) {
    this.chosen = index;
    if (index !== null) {
      this.focusOn(index);
      this.beside(this.editor.root, this.layout.boxes[this.figure.wires[index].target], this.layout.stride);
    }
    this.paint();
  }

  // The worked step follows the weight that was chosen here.
  focusOn(index) {
    this.player.focus.weight = this.figure.wires[index].place;
    this.player.playback.refresh();
  }

  point(index) {
    if (index === this.pointed) return;
    this.pointed = index;
    clearTimeout(this.lingering);
    delete this.player.focus.unit;
    if (index >= this.firstUnit && !this.player.playback.frame?.exact) {
      this.lingering = setTimeout(() => {
        this.player.focus.unit = index;
        if (this.now.tile !== index) this.player.playback.refresh();
      }, LINGER_MS);
    }
    this.paint();
  }

  // To the right of a box if there is room, and else `clearance` pixels to its left.
  beside(node, box, clearance = 10) {
    const [x, y] = [box.x - this.field.scrollLeft, box.y + this.field.offsetTop + box.size / 2];
    const [width, height, room] = [node.offsetWidth, node.offsetHeight, this.root.clientWidth];
    const left = x + box.size + 10 + width <= room ? x + box.size + 10 : x - clearance - width;
    const top = left < 0 ? (y > this.root.clientHeight / 2 ? y - box.size / 2 - height - 6 : y + box.size / 2 + 6) : y - height / 2;
    placed(node, { left: Math.max(0, left), top: Math.max(0, Math.min(top, this.root.clientHeight - height)) });
  }

  picture(index) {
    const { figure, now, firstUnit } = this;
    if (figure.result && index === figure.tiles.length - 1) return now.result;
    const [all, count, at] = index < firstUnit ? [figure.inputs, firstUnit, index] : [now.pictures, now.conditions.length, index - firstUnit];
    return all.subarray((at * all.length) / count, ((at + 1) * all.length) / count);
  }

  condition(index) {
    return this.now.conditions[index - this.firstUnit] ?? 0;
  }

  paint() {
    const { layout, figure, now, painter, look } = this;
    if (!layout || layout.curves.length !== now.weights.length) return;
    const context = cleared(this.canvas, layout.width, layout.height);
    painter.wires(context, layout.curves, now, look.scale);
    for (const index of [this.hovered, this.chosen]) if (layout.curves[index]) painter.halo(context, layout.curves[index], look.ink);
    layout.boxes.forEach((box, index) => {
      const [condition, { dataset }] = [this.condition(index), this.buttons[index]];
      const faint = figure.tiles[index].off || (figure.rows && index === figure.tiles.length - 1);
      painter.tile(context, box, this.picture(index), condition, look.ink, faint);
      if (dataset.condition !== CONDITIONS[condition]) dataset.condition = CONDITIONS[condition];
    });
    this.keys.forEach((key, condition) => key.toggleAttribute("hidden", !now.conditions.includes(condition)));
    if (now.folds) this.folds.forEach((fold, at) => setText(fold, now.folds[this.index][at]));
    this.paintTip();
    this.paintLens();
  }

  paintTip() {
    const { tip, hovered } = this;
    tip.toggleAttribute("hidden", hovered === null || hovered === this.chosen);
    if (tip.hidden) return;
    setText(tip, `${this.figure.wires[hovered].name}: ${formatNumber(this.now.weights[hovered], 4)}`);
    const [x, y] = along(this.layout.curves[hovered], 0.5);
    this.beside(tip, { x, y: y - 22, size: 0 });
  }

  paintLens() {
    const { lens, pointed, now, figure, look } = this;
    lens.toggleAttribute("hidden", pointed === null || this.editor.isOpen);
    if (lens.hidden) return;
    const [{ words }, tile, condition] = [figure, figure.tiles[pointed], this.condition(pointed)];
    const [size, isSharp] = [LARGE * look.scale, now.tile === pointed];
    const bytes = (isSharp && now.large) || this.picture(pointed);
    this.large.toggleAttribute("hidden", !bytes.length);
    this.painter.tile(cleared(this.large, size, size), { x: 0, y: 0, size }, bytes, condition, look.ink);
    const bias = figure.wires.findIndex((wire) => wire.target === pointed && wire.source === null);
    const lines = [
      tile.name,
      condition ? words[`why_${CONDITIONS[condition]}`] : words.about,
      isSharp && now.range && `${words.outputs} ${formatNumber(now.range[0])} … ${formatNumber(now.range[1])}`,
      bias >= 0 && `${words.bias} ${formatNumber(now.weights[bias])}`,
      tile.term && this.offers("derived") && words[tile.off ? "switch_on" : "switch_off"],
    ];
    setText(this.about, lines.filter(Boolean).join("\n"));
    this.beside(lens, this.layout.boxes[pointed]);
  }

  destroy() {
    this.resizing.disconnect();
    clearTimeout(this.lingering);
    delete this.player.focus.unit;
  }
}
