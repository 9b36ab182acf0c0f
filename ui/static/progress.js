// A student's progress stays in their browser. The page only holds a copy, and says what to keep.

const KEY = "descent-lab.progress";
// What this tab last left there, and for which copy: a restarted server has a new and empty one.
let left = {};

export function render({ data, setStateValue }) {
  try {
    const kept = localStorage.getItem(KEY);
    const isKnown = [null, data.text, data.taken].includes(kept) || (kept === left.text && data.copy === left.copy);
    if (!isKnown) {
      // An earlier visit or another tab wrote this, so the page has to take it in first.
      setStateValue("kept", kept);
    } else if (data.text !== null) {
      localStorage.setItem(KEY, data.text);
      left = data;
    }
  } catch {
    setStateValue("refused", true);
  }
}
