// A chart with no steps. It is drawn as the player's are, so that a page loads Plotly only once.

import { Chart } from "./chart.js";
import { element, lookOf } from "./dom.js";

// Plotly makes an element for each dot, which is slow. So the canvas paints a trace that asks for it,
// and Plotly keeps only its hover.
function divided(figure) {
  const isPainted = (trace) => trace.meta === "painted";
  const marks = figure.data.filter(isPainted).map(({ x, y, marker }) => ({ kind: "points", x, y, ...marker }));
  const data = figure.data.map((trace) => (isPainted(trace) ? { ...trace, mode: "none" } : trace));
  return [{ ...figure, data }, { marks, traces: [], layout: {} }];
}

export class Still {
  constructor(parent, Plotly, onEvent) {
    this.chart = new Chart({ Plotly }, (place) => this.clickable && onEvent({ type: "click", ...place }));
    this.root = element("div", { className: "lab-player" }, this.chart.root);
    parent.append(this.root);
  }

  load({ name, label, figure, clickable, labels, scale }) {
    const { root, chart } = this;
    this.clickable = clickable;
    root.style.height = `${figure.layout.height}px`;
    chart.root.setAttribute("aria-label", label);
    chart.root.classList.toggle("lab-clickable", clickable);
    Object.assign(chart.look, lookOf(root), { labels, scale });
    // A task of its own, so that the page around it shows first.
    clearTimeout(this.drawing);
    this.drawing = setTimeout(() => chart.show(name, ...divided(figure), { index: 0, step: 0 }));
  }

  destroy() {
    clearTimeout(this.drawing);
    this.chart.destroy();
    this.root.remove();
  }
}
