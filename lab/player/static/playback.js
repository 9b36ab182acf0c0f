// Which frame is on screen, and when the next one is due. It fetches ahead, and drops replies that came too late.

const FIRST_BATCH = 20;
const BATCH = 90;
const LOW_SECONDS = 1;
const RETRY_MS = 700;

export class Playback {
  // `viewer` has wants() -> {views, figures}, show(frame), changed() and ended().
  constructor(viewer) {
    Object.assign(this, { viewer, frame: null, queue: [], playing: false, played: false, speed: 1 });
    Object.assign(this, { target: null, request: null, lostSince: null, due: 0, ticking: null });
  }

  get step() {
    return this.target ?? this.frame?.step ?? 0;
  }

  get atEnd() {
    return this.target === null && this.frame !== null && this.frame.step >= this.frame.batch.end;
  }

  // The old picture stays until the new source's first frame is here, so that there is never a blank.
  load(source, step, play) {
    this.source = source;
    this.cancel();
    this.seek(step);
    if (play) this.play();
    else this.hold();
  }

  play() {
    if (this.atEnd) this.seek(0);
    this.playing = this.played = true;
    this.due = performance.now();
    this.ticking ??= requestAnimationFrame((now) => this.tick(now));
    this.fetch();
    this.viewer.changed();
  }

  // Unlike hold, this also gives up a long seek where it has got to.
  pause() {
    if (this.target !== null && this.frame?.source === this.source && this.frame.step !== this.target) {
      this.target = null;
      this.cancel();
    }
    this.hold();
  }

  hold() {
    this.playing = false;
    this.viewer.changed();
  }

  seek(step) {
    // While scrubbing, the reply on its way is still worth showing. Anything else is not.
    if (!this.request?.seeking) this.cancel();
    this.queue = [];
    this.target = Math.max(0, step);
    this.fetch();
    this.viewer.changed();
  }

  // After a change of view or speed, the frames fetched so far no longer fit.
  refresh() {
    this.cancel();
    this.seek(this.step);
  }

  cancel() {
    this.request?.controller.abort();
    this.request = null;
    this.queue = [];
  }

  stop() {
    this.cancel();
    this.playing = false;
  }

  tick(now) {
    this.ticking = null;
    if (!this.playing) return;
    const next = this.queue[0];
    // A few milliseconds' grace, so that a frame is not missed for being due just after the screen's refresh.
    if (next && now >= this.due + next.hold * 1000 - 5) {
      this.due = Math.max(this.due + next.hold * 1000, now - 10);
      this.present(this.queue.shift());
    }
    this.fetch();
    if (this.playing) this.ticking ??= requestAnimationFrame((later) => this.tick(later));
  }

  present(frame) {
    this.frame = frame;
    this.viewer.show(frame);
    if (this.atEnd) {
      this.playing = false;
      this.viewer.ended();
    }
    this.viewer.changed();
  }

  nextRequest() {
    if (this.target !== null) return { step: this.target, count: 0, speed: 1, watching: this.target > 0 };
    const last = this.queue.at(-1) ?? this.frame;
    const ahead = this.queue.reduce((seconds, frame) => seconds + frame.hold, 0);
    if (!this.playing || !last || last.step >= last.batch.end || ahead > LOW_SECONDS) return null;
    return { step: last.step, count: last.batch.steps.length > 1 ? BATCH : FIRST_BATCH, speed: this.speed, watching: true };
  }

  async fetch() {
    const wanted = this.request ? null : this.nextRequest();
    if (!wanted) return;
    const { source } = this;
    const request = { controller: new AbortController(), seeking: !wanted.count };
    this.request = request;
    const frames = await source({ ...wanted, ...this.viewer.wants() }, request.controller.signal).catch(() => null);
    if (this.request === request && !frames) {
      this.lostSince ??= performance.now();
      this.viewer.changed();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    if (this.request !== request) return;
    this.request = null;
    if (frames) this.receive(frames.map((frame) => ({ ...frame, source })), wanted);
    this.fetch();
  }

  receive(frames, wanted) {
    this.lostSince = null;
    if (wanted.count) {
      this.queue.push(...frames);
      return;
    }
    const [frame] = frames;
    const arrived = frame.exact || frame.step >= Math.min(wanted.step, frame.batch.end);
    if (arrived && this.target === wanted.step) this.target = null;
    this.due = performance.now();
    this.present(frame);
  }
}
