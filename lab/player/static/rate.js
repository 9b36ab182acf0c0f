// The learning rate: a slider that previews each stop while it is held, and a box for an exact rate.
// Its stops and words come from ../../controls/rate.py.

import { element, setText } from "./dom.js";
import { formatNumber } from "./marks.js";
import { Previews } from "./previews.js";

// Keys have no release that ends a series of presses, so a pause does.
const KEY_PAUSE_MS = 450;

export class RateControl {
  constructor(player) {
    // `chosen` is the rate under the thumb, from its first move until the page has answered.
    Object.assign(this, { player, scene: null, chosen: null, held: false, pointing: false, wantsHere: false });
    this.previews = new Previews(() => this.showPreview());
    this.name = element("span", { className: "lab-rate-name" });
    this.note = element("span", { className: "lab-rate-note" });
    this.help = element("div", { className: "lab-help", popover: "auto" });
    this.about = element("button", { type: "button", className: "lab-about", popoverTargetElement: this.help }, "?");
    this.slider = element("input", { type: "range", min: 0 });
    this.track = element("div", { className: "lab-rate-track" }, this.slider);
    this.box = element("input", { type: "text", autocomplete: "off", spellcheck: false, enterKeyHint: "go" });
    this.suggest = element("button", { type: "button", onclick: () => player.emit({ type: "suggest" }) });
    const since = (here) => element("button", { type: "button", onclick: () => this.chooseHere(here) });
    [this.fromStart, this.fromHere] = [since(false), since(true)];
    this.choice = element("div", { className: "lab-tabs lab-since", role: "group" }, this.fromStart, this.fromHere);
    const label = element("div", { className: "lab-rate-label" }, this.name, this.about, this.note);
    this.root = element("div", { className: "lab-rate", hidden: true }, label, this.track, this.box, this.suggest, this.choice, this.help);
    this.listen();
  }

  listen() {
    const { slider, box } = this;
    slider.oninput = () => this.moved();
    slider.onpointerdown = () => (this.pointing = true);
    slider.onpointerup = () => this.release();
    // The finger went on to scroll the page.
    slider.onpointercancel = () => this.giveUp();
    slider.addEventListener("keydown", ({ key }) => this.pressed(key, () => this.release()));
    slider.onpointerenter = slider.onfocus = () => this.lookAhead();
    slider.onpointerleave = slider.onblur = () => this.held || this.previews.rest();
    box.onfocus = () => box.select();
    box.oninput = () => (this.typing = true);
    box.onblur = () => this.typed();
    box.addEventListener("keydown", ({ key }) => this.pressed(key, () => this.typed()));
  }

  pressed(key, confirm) {
    if (key === "Escape") this.giveUp();
    if (key === "Enter") confirm();
  }

  describe(scene) {
    this.scene = scene;
    this.root.hidden = !scene;
    if (!scene) return;
    const { labels, stops, limit } = scene;
    this.rates = stops.map((stop) => stop.rate);
    this.slider.max = stops.length - 1;
    const texts = { name: this.name, help: this.help, suggest: this.suggest, start: this.fromStart, here: this.fromHere };
    for (const [name, node] of Object.entries(texts)) setText(node, labels[name]);
    const named = { name: this.slider, typed: this.box, about: this.about, since: this.choice };
    for (const [name, node] of Object.entries(named)) node.setAttribute("aria-label", labels[name]);
    this.suggest.hidden = !scene.suggests;
    this.choice.hidden = !scene.fromHere;
    this.track.style.setProperty("--limit", limit?.share ?? 1);
    this.track.dataset.limit = limit ? (limit.exact ? "exact" : "cautious") : "";
    this.shown = null;
    if (this.held) this.lookAhead();
  }

  // The page has answered, with a new run or a refusal.
  answered() {
    if (!this.held) this.chosen = null;
  }

  get offersHere() {
    const { playing, step, atEnd } = this.player.playback;
    return this.scene.fromHere && !playing && step > 0 && !atEnd;
  }

  get since() {
    return this.held ? this.heldSince : this.wantsHere && this.offersHere ? this.player.playback.step : 0;
  }

  get placeInForce() {
    return this.scene.stretches.findLast(([since]) => since <= this.player.playback.step)[1];
  }

  // Called for every frame, so it touches the page only when something differs.
  update() {
    if (!this.scene) return;
    const { stops, limit, labels } = this.scene;
    const { frame, source } = this.player.playback;
    const place = this.rates.includes(this.chosen) ? this.rates.indexOf(this.chosen) : this.placeInForce;
    const now = this.chosen === null && frame?.source === source ? frame.batch.rates[frame.index] : stops[place].rate;
    setText(this.note, now === stops[place].rate ? (limit?.text ?? "") : `${labels.now} ${formatNumber(now)}`);
    const offered = this.held ? this.wasOffered : this.offersHere;
    const shown = String([place, offered, this.wantsHere]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.slider.value = place;
    this.slider.setAttribute("aria-valuetext", stops[place].text);
    if (!this.typing) this.box.value = stops[place].text;
    this.choice.classList.toggle("lab-offered", offered);
    this.fromStart.setAttribute("aria-pressed", !this.wantsHere);
    this.fromHere.setAttribute("aria-pressed", this.wantsHere);
  }

  chooseHere(here) {
    this.wantsHere = here;
    this.update();
  }

  lookAhead() {
    const { player, rates, since } = this;
    if (!player.scene.previews) return;
    this.previews.follow({ source: player.playback.source, wants: player.wants(), since, rates, place: this.slider.valueAsNumber });
  }

  moved() {
    const { playback } = this.player;
    this.chosen = this.rates[this.slider.valueAsNumber];
    this.typing = false;
    if (!this.held) Object.assign(this, { heldSince: this.since, wasOffered: this.offersHere, wasPlaying: playback.playing, held: true });
    playback.hold();
    this.lookAhead();
    this.showPreview();
    clearTimeout(this.pause);
    if (!this.pointing) this.pause = setTimeout(() => this.release(), KEY_PAUSE_MS);
  }

  showPreview() {
    const frame = this.held && this.previews.at(this.chosen);
    if (frame) this.player.preview(frame);
  }

  release() {
    this.pointing = false;
    if (!this.held) return;
    const { chosen: rate, since } = this;
    const seen = Boolean(this.previews.at(rate)?.batch.preview.affordable);
    this.letGo();
    this.player.emit({ type: "rate", rate, since, dragged: true, seen });
  }

  typed() {
    if (!this.typing) return;
    this.typing = false;
    this.player.emit({ type: "rate", rate: this.box.value.trim(), since: this.since });
  }

  giveUp() {
    const resumes = this.held && this.wasPlaying;
    this.letGo();
    Object.assign(this, { chosen: null, typing: false, pointing: false, shown: null });
    this.player.endPreview();
    if (resumes) this.player.playback.play();
  }

  letGo() {
    clearTimeout(this.pause);
    this.previews.rest();
    this.held = false;
  }
}
