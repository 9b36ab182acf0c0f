// While the rate slider is held, each stop has one picture: how the run would end. They are fetched ahead.
// A stop comes first in brief, which is the whole run if that is quick, and then as far as the server will go.

const BRIEF_AHEAD = 10;
const BRIEF_FIRST = 2;
const WHOLE_AHEAD = 5;

export class Previews {
  // `onArrival` is called when a picture has come.
  constructor(onArrival) {
    Object.assign(this, { onArrival, known: new Map(), fetching: new Map(), subject: null, aim: null });
  }

  // `aim` has the source, the player's wants, the step `since` which a rate applies, the rates, and the thumb's place.
  follow(aim) {
    const subject = JSON.stringify([aim.wants.views, aim.wants.focus, aim.since]);
    if (aim.source !== this.source || subject !== this.subject) {
      this.rest();
      Object.assign(this, { source: aim.source, subject, known: new Map() });
    }
    this.aim = aim;
    this.fetchNext();
  }

  rest() {
    this.aim = null;
    for (const { controller } of this.fetching.values()) controller.abort();
    this.fetching.clear();
  }

  at(rate) {
    return this.known.get(rate);
  }

  fetchNext() {
    if (!this.aim) return;
    const { rates, place } = this.aim;
    const here = this.at(rates[place]);
    // The stop under the thumb waits for no other.
    if (!here) return void this.fetch(rates[place], false);
    const distance = (rate) => Math.abs(rates.indexOf(rate) - place);
    // Of a run that cannot be previewed whole, only the stop under the thumb is worth the long wait.
    const { affordable } = here.batch.preview;
    const wholeAhead = affordable ? WHOLE_AHEAD : 0;
    for (const [name, { rate, whole, controller }] of this.fetching) {
      if (!whole || distance(rate) <= wholeAhead) continue;
      controller.abort();
      this.fetching.delete(name);
    }
    if (this.fetching.size) return;
    const nearest = rates.toSorted((one, other) => distance(one) - distance(other));
    // The thumb would reach the next stops before that wait is over.
    const next = nearest.find((rate) => !this.at(rate) && distance(rate) <= BRIEF_FIRST);
    if (next && !affordable) return void this.fetch(next, false);
    for (const rate of nearest.filter((rate) => distance(rate) <= BRIEF_AHEAD)) {
      const [known, whole] = [this.at(rate), distance(rate) <= wholeAhead];
      if (!known || (whole && known.batch.preview.further)) return void this.fetch(rate, whole);
    }
  }

  async fetch(rate, whole) {
    const { source, wants, since } = this.aim;
    const [name, controller] = [`${rate} ${whole}`, new AbortController()];
    if (this.fetching.has(name)) return;
    this.fetching.set(name, { rate, whole, controller });
    const frames = await source({ ...wants, figures: "", step: since, rate, whole }, controller.signal).catch(() => null);
    if (controller.signal.aborted) return;
    this.fetching.delete(name);
    // After a failure, the next move of the thumb asks again.
    if (!frames) return;
    if (whole || !this.at(rate)) this.known.set(rate, frames[0]);
    this.onArrival();
    this.fetchNext();
  }
}
