// The player. It takes a scene and a source of frames, and emits events. It knows nothing of models or Streamlit.

import { element, lookOf, setText } from "./dom.js";
import { Playback } from "./playback.js";
import { RateControl } from "./rate.js";
import { Slot } from "./slot.js";
import { Transport } from "./transport.js";

const PATIENCE_MS = 1200;

export class Player {
  constructor(parent, Plotly, onEvent) {
    Object.assign(this, { onEvent, look: { Plotly }, slots: [], figures: new Map(), focus: {}, scene: null, previewed: null, seekingSince: null });
    this.playback = new Playback(this);
    this.transport = new Transport(this);
    this.rate = new RateControl(this);
    this.stage = element("div", { className: "lab-stage" });
    this.alert = element("div", { className: "lab-alert", role: "status" });
    this.root = element("div", { className: "lab-player" }, this.transport.root, this.rate.root, this.stage, this.alert);
    parent.append(this.root);
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => this.transport.pressed(event), this.listening);
  }

  // Call again whenever the scene, the source or the theme changes. `followed` is the last cue that was acted on.
  load(scene, source, followed = (this.scene ?? scene).cue) {
    const [before, { playback }] = [this.scene, this];
    const cue = scene.cue?.turn !== followed?.turn ? scene.cue : null;
    const isNew = source !== playback.source;
    this.scene = scene;
    this.restyle();
    this.transport.describe(scene);
    if (isNew) {
      this.arrange(scene.rows);
      this.figures.clear();
    }
    if (isNew || cue) this.rate.answered();
    this.rate.describe(scene.rate);
    if (isNew || (cue && (cue.play !== null || cue.step !== null))) this.start(source, before, cue);
    else if (cue && !this.rate.held) this.endPreview();
    else this.changed();
  }

  // Where a run starts on screen, and whether it plays. See Cue in ../events.py.
  start(source, before, cue) {
    const { scene, playback } = this;
    const same = scene.identity === before?.identity;
    const continued = scene.family === before?.family;
    const wanted = cue?.play ?? (continued ? playback.playing : scene.autoplay && playback.played);
    const play = wanted && !this.rate.held;
    const still = play && !same && matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (play) this.leaveStillViews();
    playback.load(source, still ? scene.steps : (cue?.step ?? (continued ? playback.step : 0)), play && !still);
    // The button that asked for this run is about to leave the page, and would take the focus with it.
    if (cue?.play && !this.root.contains(document.activeElement)) this.transport.toggle.focus();
  }

  restyle() {
    const { root, scene, look } = this;
    root.style.setProperty("--reserve", `${scene.reserve}px`);
    root.style.setProperty("--scale", scene.scale);
    root.classList.toggle("lab-large", scene.scale > 1);
    const { paper } = look;
    Object.assign(look, lookOf(root), { labels: scene.labels, scale: scene.scale });
    if (paper && paper !== look.paper) for (const slot of this.slots) slot.chart.replot();
  }

  arrange(rows) {
    const shape = JSON.stringify(rows.map((row) => row.map((slot) => slot.tall)));
    if (shape !== this.shape) {
      for (const slot of this.slots) slot.chart.destroy();
      const make = () => new Slot(this.look, (slot, view) => this.choose(slot, view), (place) => this.clicked(place), this);
      const made = rows.map((row) => row.map(make));
      const roots = (tall) => made.map((row, r) => row.filter((_, i) => rows[r][i].tall === tall).map((slot) => slot.root));
      const lines = roots(false).filter((row) => row.length).map((row) => element("div", { className: "lab-row" }, ...row));
      this.stage.replaceChildren(...roots(true).flat(), element("div", { className: "lab-rows" }, ...lines));
      Object.assign(this, { shape, slots: made.flat() });
    }
    rows.flat().forEach((slot, i) => this.slots[i].describe(slot));
  }

  choose(slot, view) {
    slot.picked = view.name;
    slot.choose(view);
    if (view.playsAs) this.playback.hold();
    this.playback.refresh();
  }

  clicked(place) {
    this.emit({ type: "click", step: this.playback.step, ...place });
  }

  leaveStillViews() {
    const still = this.slots.filter((slot) => slot.view.playsAs);
    for (const slot of still) slot.choose(slot.views.find((view) => view.name === (slot.picked = slot.view.playsAs)));
    return still.length > 0;
  }

  play() {
    this.leavePreview();
    const restart = this.playback.atEnd;
    if (this.leaveStillViews() && !restart) this.playback.refresh();
    this.playback.play();
  }

  stepBy(steps) {
    const { frame, step } = this.playback;
    // A recording has only some steps, so forward means its next one.
    const next = frame?.exact && steps > 0 ? frame.batch.steps[frame.index + 1] ?? step : 0;
    this.transport.jump(Math.min(Math.max(step + steps, next), frame?.batch.end ?? 0));
  }

  emit(event) {
    this.onEvent({ ...event, identity: this.scene.identity });
  }

  // Playing, or far enough into a long seek that the visitor may want to stop it.
  get busy() {
    return this.playback.playing || this.waited(this.seekingSince);
  }

  waited(since) {
    return since !== null && performance.now() - since > PATIENCE_MS;
  }

  wants() {
    const views = this.slots.map((slot) => slot.view.name);
    const focus = Object.entries(this.focus).map((pair) => pair.join(":")).join();
    return { views: views.join(), focus, figures: views.filter((name) => !this.figures.has(name)).join() };
  }

  show(frame) {
    for (const [name, view] of Object.entries(frame.batch.views)) if (view.figure) this.figures.set(name, view.figure);
    // A preview stays until the run that it led to has caught up.
    if (this.previewed && (this.rate.held || this.playback.target !== null)) return;
    this.previewed = null;
    this.draw(frame);
    // Set last, so that they describe what is really on screen. Setting one needlessly would restyle the page.
    const facts = { testid: "player", step: String(frame.step), run: this.scene.identity, preview: "" };
    for (const [name, fact] of Object.entries(facts)) if (this.root.dataset[name] !== fact) this.root.dataset[name] = fact;
  }

  draw(frame) {
    // Words come last: after a change of text, setting a canvas's font would lay the page out an extra time.
    const shown = this.slots.filter((slot) => slot.show(frame, this.figures.get(slot.view.name)));
    for (const slot of shown) slot.write(frame);
  }

  preview(frame) {
    if (frame === this.previewed) return;
    this.previewed = frame;
    this.draw(frame);
    this.root.dataset.preview = frame.batch.preview.rate;
    this.changed();
  }

  // The visitor has moved on, whether or not the page has answered.
  leavePreview() {
    this.previewed = null;
    this.rate.answered();
  }

  endPreview() {
    const { frame, source } = this.playback;
    const wasShown = this.previewed;
    this.previewed = null;
    if (wasShown && frame?.source === source) this.show(frame);
    this.changed();
  }

  changed() {
    const { playing, target, lostSince, frame } = this.playback;
    this.seekingSince = target !== null && target !== frame?.step ? this.seekingSince ?? performance.now() : null;
    for (const slot of this.slots) slot.chart.live = playing;
    this.root.classList.toggle("lab-playing", playing);
    this.root.classList.toggle("lab-previewing", Boolean(this.previewed));
    this.transport.update();
    this.rate.update();
    const lost = this.waited(lostSince);
    setText(this.alert, lost ? this.scene.labels.lost : this.waited(this.seekingSince) ? this.scene.labels.working : "");
  }

  ended() {
    this.emit({ type: "ended" });
  }

  destroy() {
    this.playback.stop();
    this.rate.letGo();
    this.listening.abort();
    for (const slot of this.slots) slot.chart.destroy();
    this.root.remove();
  }
}
