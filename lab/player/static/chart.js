// One chart: Plotly draws the axes and still marks, over a canvas that draws what moves.

import { element } from "./dom.js";
import { hoverTraces } from "./hover.js";
import { MARKS } from "./marks.js";
import { markAt } from "./wire.js";

const isTouched = () => matchMedia("(pointer: coarse)").matches;

// In pixels: what a key takes besides its words, and the smallest type that a legend may shrink to.
const KEY_WIDTH = 50;
const SMALLEST_TYPE = 11;
const LEGEND_LINES = 2;

// ../plotly_bundle.py leaves every kind of trace but this one for later. A kind's name is known only once it is set up.
const registered = new Set(["scatter"]);

function register(Plotly, traces) {
  while (Plotly.unregistered?.length && traces.some(({ type }) => type && !registered.has(type))) {
    const kind = Plotly.unregistered.shift()();
    Plotly.register(kind);
    registered.add(kind.name);
  }
}

export class Chart {
  // `look` has Plotly, labels, scale, font, ink and paper. The player keeps it up to date.
  constructor(look, onClick) {
    Object.assign(this, { look, marks: [], plotted: null, hovering: false, live: false });
    this.canvas = element("canvas");
    this.plot = element("div", { className: "lab-plot" });
    this.root = element("div", { className: "lab-chart", role: "img" }, this.canvas, this.plot);
    this.root.onpointermove = () => this.offerHover();
    // Plotly covers the page during a drag, so a click shows up only as its own event, or on its drag layer.
    // Plotly's event has no place after a touch, and it comes even if the finger scrolled the page. So the press counts.
    this.plot.addEventListener("pointerdown", (event) => (this.press = event), true);
    this.plot.addEventListener("pointercancel", () => (this.press = null), true);
    this.plot.addEventListener("click", (event) => this.clicked(event, onClick), true);
    this.resizing = new ResizeObserver(() => this.replot());
    this.resizing.observe(this.root);
  }

  show(name, figure, drawing, frame) {
    // Most drawings differ from the last only in their marks, which are no business of Plotly's.
    const additions = drawing === this.drawing ? this.additions : JSON.stringify([drawing.layout, drawing.traces]);
    if (figure !== this.figure || additions !== this.additions || this.hovering) this.recipe = null;
    Object.assign(this, { name, figure, drawing, additions, hovering: false });
    this.marks = drawing.marks.map((mark) => markAt(mark, frame.index));
    this.step = frame.step;
    if (this.recipe) this.paint();
    else this.replot();
  }

  offerHover() {
    if (this.live || this.hovering || !this.figure || this.figure.layout.scene) return;
    this.hovering = true;
    this.replot();
  }

  // Plotly takes tens of milliseconds, so it is called only when its part of the picture really differs.
  replot() {
    const { clientWidth: width, clientHeight: height } = this.root;
    if (!this.figure || !width || !height) return;
    const { Plotly, font } = this.look;
    // The projector's large type would leave a small chart no room for its picture.
    const scale = (this.scale = Math.max(1, Math.min(this.look.scale, width / 250, height / 190)));
    const layout = { ...this.figure.layout, width, height, font: { family: font, size: 12 * scale, color: "ink" } };
    for (const [key, part] of Object.entries(this.drawing.layout)) layout[key] = { ...layout[key], ...part };
    layout.margin = Object.fromEntries(Object.entries(layout.margin).map(([side, size]) => [side, size * scale]));
    if (layout.legend?.xref === "container") layout.legend = { ...layout.legend, font: { size: this.legendType(layout) } };
    layout.modebar = { bgcolor: "paper", color: "#8a93a0", activecolor: "ink" };
    layout.hoverlabel = { bgcolor: "paper", bordercolor: "ink", font: layout.font };
    // On a touch screen a swipe must scroll the page, which a drag to zoom would prevent.
    if (isTouched() && !layout.scene) layout.dragmode = false;
    // A zoom lasts until the axes themselves change.
    layout.uirevision = JSON.stringify([this.name, layout.xaxis?.range, layout.yaxis?.range]);
    const data = [...this.figure.data, ...this.drawing.traces, ...(this.hovering ? hoverTraces(this.marks, this.step) : [])];
    this.recipe = JSON.stringify({ data, layout }, (key, value) => {
      if (ArrayBuffer.isView(value)) return Array.from(value);
      return key.endsWith("color") && typeof value === "string" ? this.color(value) : value;
    });
    if (this.recipe !== this.plotted) {
      const fresh = this.plotted === null;
      this.plotted = this.recipe;
      const copy = JSON.parse(this.recipe);
      register(Plotly, copy.data);
      Plotly.react(this.plot, copy.data, copy.layout, this.config());
      this.skipPointerTools();
      if (fresh) {
        for (const event of ["plotly_afterplot", "plotly_relayouting"]) this.plot.on(event, () => this.paint());
        this.plot.on("plotly_afterplot", () => this.thinLabels());
      }
    }
    this.paint();
  }

  legendType({ width, font }) {
    const context = this.canvas.getContext("2d");
    context.font = `100px ${font.family}`;
    const lengths = this.figure.data.map(({ name }) => context.measureText(name).width / 100);
    const linesAt = (size) => {
      let [lines, used] = [1, 0];
      for (const key of lengths.map((length) => KEY_WIDTH + length * size)) {
        if (used && used + key > width) [lines, used] = [lines + 1, 0];
        used += key;
      }
      return lines;
    };
    let { size } = font;
    while (size > SMALLEST_TYPE && linesAt(size) > LEGEND_LINES) size = Math.max(SMALLEST_TYPE, size - 1);
    return size;
  }

  // Plotly writes every tick that it is given, even on top of the one before.
  thinLabels() {
    const [, up] = this.axes();
    if (!up?.tickvals) return;
    const labels = [...this.plot.querySelectorAll(".ytick text")].map((label) => [up.l2p(label.__data__.x), label]);
    let free = -Infinity;
    for (const [place, label] of labels.sort(([one], [other]) => one - other)) {
      label.style.visibility = place < free ? "hidden" : "";
      if (place >= free) free = place + 11 * this.scale;
    }
  }

  // Zooming and panning need a pointer, so only the first tool, Save, is a stop for the Tab key.
  skipPointerTools() {
    this.plot.querySelectorAll(".modebar-btn").forEach((tool, i) => (tool.tabIndex = i ? -1 : 0));
  }

  config() {
    const { Plotly, labels } = this.look;
    const save = { name: "save", title: labels.save_image, icon: Plotly.Icons.camera, click: () => this.saveImage() };
    const { scene, xaxis } = this.figure.layout;
    const tools = scene ? ["resetCameraLastSave3d"] : xaxis?.fixedrange || isTouched() ? [] : ["zoom2d", "pan2d", "resetScale2d"];
    const dictionary = { Zoom: labels.zoom, Pan: labels.pan, "Reset axes": labels.reset, "Reset camera to last save": labels.reset };
    const words = { locale: "own", locales: { own: { dictionary } } };
    this.configs ??= {};
    return (this.configs[[tools[0], labels.zoom]] ??= { displaylogo: false, showTips: false, doubleClick: "reset", modeBarButtons: [[save, ...tools]], ...words });
  }

  color(name) {
    return name === "ink" || name === "paper" ? this.look[name] : name;
  }

  axes(pair = "") {
    const laidOut = this.plot._fullLayout;
    return [laidOut?.[`xaxis${pair}`], laidOut?.[`yaxis${pair}`]];
  }

  paint() {
    const { canvas, look } = this;
    if (!this.plot._fullLayout) return;
    const density = window.devicePixelRatio;
    const [width, height] = [this.plot._fullLayout.width, this.plot._fullLayout.height].map((size) => Math.round(size * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    const pen = { context, step: this.step, scale: this.scale, weight: look.scale, font: look.font, color: (name) => this.color(name) };
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, width, height);
    for (const mark of this.marks) {
      const [across, up] = this.axes(mark.axes);
      if (!across?._length || !up?._length) continue;
      const [[left, right], [bottom, top]] = [across.range, up.range];
      const x = (value) => across._offset + ((value - left) / (right - left)) * across._length;
      const y = (value) => up._offset + ((value - top) / (bottom - top)) * up._length;
      context.save();
      context.beginPath();
      const area = [across._offset, up._offset, across._length, up._length];
      context.rect(...area);
      context.clip();
      MARKS[mark.kind]({ ...pen, x, y, area }, mark);
      context.restore();
    }
  }

  clicked(event, onClick) {
    const { press } = this;
    if (!press || !event.target.classList.contains("nsewdrag")) return;
    this.press = null;
    const box = this.root.getBoundingClientRect();
    const axes = event.target.dataset.subplot.match(/^x(\d*)/)[1];
    const [across, up] = this.axes(axes);
    onClick({ axes, x: across.p2d(press.clientX - box.left - across._offset), y: up.p2d(press.clientY - box.top - up._offset) });
  }

  async saveImage() {
    const { width, height } = this.canvas;
    const still = new Image();
    still.src = await this.look.Plotly.toImage(this.plot, { format: "png", scale: window.devicePixelRatio, width: null, height: null });
    await still.decode();
    const sheet = element("canvas", { width, height });
    const context = sheet.getContext("2d");
    context.fillStyle = this.look.paper;
    context.fillRect(0, 0, width, height);
    for (const layer of [this.canvas, still]) context.drawImage(layer, 0, 0, width, height);
    element("a", { href: sheet.toDataURL(), download: `${this.name}-step-${this.step}.png` }).click();
  }

  destroy() {
    this.resizing.disconnect();
    this.look.Plotly.purge(this.plot);
  }
}
