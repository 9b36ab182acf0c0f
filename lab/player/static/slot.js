// A place in the player: a title, tabs that choose a view, the chart, and its caption.

import { Chart } from "./chart.js";
import { Diagram } from "./diagram.js";
import { element, setText } from "./dom.js";
import { Sheet } from "./sheet.js";

// What draws a figure, by its `board`. All have root, live, show(), replot() and destroy(), as Chart does.
const BOARDS = { diagram: Diagram, sheet: Sheet };

// A slot this wide is the one to look at, so on a phone it comes first.
const MAIN_WIDTH = 1.25;

// By player: the view that its last edit came from. The edited run opens on it, even in another arrangement.
const editedFrom = new WeakMap();

export class Slot {
  constructor(look, onChoose, onEvent, player) {
    Object.assign(this, { look, onChoose, onEvent, player });
    this.chart = this.drawer();
    this.title = element("span", { className: "lab-title" });
    this.tabs = element("div", { className: "lab-tabs", role: "group" });
    this.notice = element("div", { className: "lab-notice" });
    this.caption = element("div", { className: "lab-caption" });
    this.chart.root.append(this.notice);
    const head = element("div", { className: "lab-head" }, this.title, this.tabs);
    this.root = element("section", { className: "lab-slot" }, head, this.chart.root, this.caption);
  }

  drawer(board) {
    const { look, onEvent, player } = this;
    this.board = board;
    if (board) return new BOARDS[board](look, (event) => this.edited(event), player);
    return new Chart(look, (place) => this.view.clickable && onEvent({ view: this.view.name, ...place }));
  }

  edited(event) {
    editedFrom.set(this.player, this.view.name);
    this.onEvent(event);
  }

  tabbed(view) {
    if (this.view.name === editedFrom.get(this.player)) editedFrom.delete(this.player);
    this.onChoose(this, view);
  }

  // The old picture stays until the new view's first frame is here.
  drawWith(board) {
    if (board === this.board) return;
    const old = this.chart;
    this.chart = Object.assign(this.drawer(board), { live: old.live });
    this.chart.root.append(this.notice);
    old.root.replaceWith(this.chart.root);
    old.destroy();
    this.choose(this.view);
  }

  // The chosen view stays chosen, as long as the new show has it too.
  describe({ title, views, width, color }) {
    this.views = views;
    this.root.style.flexGrow = width;
    this.root.classList.toggle("lab-main", width >= MAIN_WIDTH);
    this.title.style.setProperty("--key", color ?? "");
    this.title.classList.toggle("lab-keyed", Boolean(color));
    this.title.title = title;
    setText(this.title, title);
    const tab = (view) => element("button", { onclick: () => this.tabbed(view) }, view.label);
    const labels = JSON.stringify(views);
    if (labels !== this.labels) this.tabs.replaceChildren(...(views.length > 1 ? views.map(tab) : []));
    this.labels = labels;
    const named = (name) => views.find((view) => view.name === name);
    this.choose(named(editedFrom.get(this.player)) ?? named(this.picked) ?? views[0]);
  }

  choose(view) {
    this.view = view;
    [...this.tabs.children].forEach((tab, i) => tab.setAttribute("aria-pressed", this.views[i].name === view.name));
    this.chart.root.setAttribute("aria-label", `${this.title.textContent}: ${view.label}`);
    this.chart.root.classList.toggle("lab-clickable", view.clickable);
  }

  // Returns whether the frame has this slot's view.
  show(frame, figure) {
    const drawing = frame.batch.views[this.view.name];
    if (!drawing || !figure) return false;
    this.drawWith(figure.board);
    this.chart.show(this.view.name, figure, drawing, frame);
    return true;
  }

  write(frame) {
    const drawing = frame.batch.views[this.view.name];
    this.caption.hidden = !drawing.captions;
    setText(this.caption, drawing.captions?.[frame.index] ?? "");
    setText(this.notice, drawing.notices?.[frame.index] ?? "");
  }
}
