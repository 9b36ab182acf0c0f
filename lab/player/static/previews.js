// While the rate slider is held, each stop has one picture: how the run would end. They are fetched ahead.
// A stop comes first in brief, which is the whole run if that is quick, and then as far as the server will go.

const BRIEF_AHEAD = 10;
const WHOLE_AHEAD = 4;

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
    for (const controller of this.fetching.values()) controller.abort();
    this.fetching.clear();
  }

  at(rate) {
    return this.known.get(rate);
  }

  fetchNext() {
    if (!this.aim) return;
    const { rates, place } = this.aim;
    const around = (reach) => rates.filter((_, i) => Math.abs(i - place) <= reach).sort((a, b) => distance(a) - distance(b));
    const distance = (rate) => Math.abs(rates.indexOf(rate) - place);
    const isMissing = (rate) => !this.known.has(rate) && !this.fetching.has(rate);
    const goesFurther = (rate) => this.known.get(rate)?.batch.preview.further && !this.fetching.has(rate);
    // The stop under the thumb waits for no other.
    if (isMissing(rates[place])) this.fetch(rates[place], false);
    if (this.fetching.size) return;
    const turns = [[1, isMissing], [0, goesFurther], [BRIEF_AHEAD, isMissing], [WHOLE_AHEAD, goesFurther]];
    for (const [reach, isDue] of turns) {
      const rate = around(reach).find(isDue);
      if (rate) return void this.fetch(rate, this.known.has(rate));
    }
  }

  async fetch(rate, whole) {
    const { source, wants, since } = this.aim;
    const controller = new AbortController();
    this.fetching.set(rate, controller);
    const frames = await source({ ...wants, figures: "", step: since, rate, whole }, controller.signal).catch(() => null);
    if (controller.signal.aborted) return;
    this.fetching.delete(rate);
    // After a failure, the next move of the thumb asks again.
    if (!frames) return;
    this.known.set(rate, frames[0]);
    this.onArrival();
    this.fetchNext();
  }
}
