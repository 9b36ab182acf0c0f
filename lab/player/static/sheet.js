// The worked step (see ../../by_hand/). It arrives as text, and only for a paused step.

import { element } from "./dom.js";

// A section with more lines than this starts closed, unless it is one of the two that a weight is chosen for.
const LONG = 6;
const ALWAYS_OPEN = ["chain", "update"];

const span = (className, ...children) => element("span", { className }, ...children);

function line({ name, formula, worked, result, about }) {
  const parts = [formula && span("lab-formula", formula), worked && span("lab-worked", ...worked.split(" ").flatMap((part, i) => [i ? " " : "", span("", part)])), element("b", {}, result)].filter(Boolean);
  return element("div", {}, element("i", {}, name), ...parts.flatMap((part) => [" = ", part]), ...(about ? [element("small", {}, about)] : []));
}

function block({ title, lines }) {
  return element("div", { className: "lab-block" }, element("div", { title }, title), element("div", {}, ...lines.map(line)));
}

function chain(factors) {
  const box = ({ name, value, about }) => span("lab-factor", element("i", {}, name), element("b", {}, value), element("small", {}, about));
  const signs = factors.map((_, i) => (i === factors.length - 1 ? "=" : i ? "×" : ""));
  return element("div", { className: "lab-factors" }, ...factors.map((factor, i) => span("", signs[i], box(factor))));
}

function table({ head, rows, chosen }) {
  const cells = (tag, texts) => texts.map((text) => element(tag, {}, text));
  const body = rows.map((row, i) => element("tr", { className: i === chosen ? "lab-chosen" : "" }, ...cells("td", row)));
  return element("div", { className: "lab-table" }, element("table", {}, element("tr", {}, ...cells("th", head)), ...body));
}

export class Sheet {
  constructor(look, onEvent, player) {
    Object.assign(this, { player, sections: new Map(), isStale: false });
    const picker = (name) => element("select", { onchange: ({ target }) => this.pick(name, Number(target.value)) });
    [this.weights, this.rows] = [picker("weight"), picker("row")];
    this.waiting = element("span", { className: "lab-waiting" });
    this.page = element("div", { className: "lab-page" });
    const bar = element("div", { className: "lab-bar" }, this.weights, this.rows);
    this.root = element("div", { className: "lab-chart lab-sheet", role: "group" }, bar, this.page, this.waiting);
  }

  // Frames that were fetched for playing have no worked step, so a pause asks for one.
  set live(playing) {
    this.playing = playing;
    if (playing || !this.isStale) return;
    this.isStale = false;
    queueMicrotask(() => this.player.playback.refresh());
  }

  get live() {
    return this.playing;
  }

  pick(name, value) {
    this.player.focus[name] = value;
    this.player.playback.hold();
    this.player.playback.refresh();
  }

  show(name, { words, weights }, { content }) {
    this.isStale = !content.sections;
    this.root.classList.toggle("lab-stale", this.isStale);
    if (this.waiting.textContent !== words.pause) this.waiting.textContent = words.pause;
    if (this.isStale) return;
    const [place] = content.weight;
    this.offer(this.weights, words.weight, weights.some(([listed]) => listed === place) ? weights : [...weights, content.weight], place);
    this.offer(this.rows, words.row, [...content.rows.entries()], content.row);
    content.sections.forEach((section, i) => this.fill(section, `${i + 1}. ${words[section.name]}`));
  }

  offer(select, label, choices, chosen) {
    const listed = JSON.stringify(choices);
    if (select.dataset.listed !== listed) select.replaceChildren(...choices.map(([value, text]) => element("option", { value }, text)));
    Object.assign(select, { ariaLabel: label, value: chosen });
    select.dataset.listed = listed;
  }

  // A section's element stays from step to step, and so keeps the keyboard and stays open or closed.
  fill({ name, result, about, blocks, factors, table: rows }, title) {
    if (!this.sections.has(name)) {
      const open = ALWAYS_OPEN.includes(name) || blocks.flatMap((one) => one.lines).length + (rows?.rows.length ?? 0) <= LONG;
      this.sections.set(name, this.page.appendChild(element("details", { open }, element("summary"), element("div"))));
    }
    const [summary, body] = this.sections.get(name).children;
    summary.replaceChildren(title, span("", result));
    body.replaceChildren(element("p", {}, about), ...(rows ? [table(rows)] : []), ...blocks.map(block), ...(factors.length ? [chain(factors)] : []));
  }

  replot() {}

  destroy() {
    this.isStale = false;
  }
}
