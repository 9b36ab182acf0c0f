// Bytes from ../wire.py to frames, and the two places that frames come from.

const TYPES = { 1: Uint8Array, 4: Float32Array, 8: Float64Array };

export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const batch = JSON.parse(header, (_, value) => {
    const at = value?.$array;
    if (!at) return value;
    const array = new TYPES[at.bytes](buffer, 4 + length + at.offset, at.length);
    return at.frames ? { perFrame: array, size: at.length / at.frames } : array;
  });
  return batch.steps.map((step, index) => ({ step, index, batch, hold: batch.holds[index] }));
}

// A mark as it stands in one frame.
export function markAt(mark, index) {
  const now = { ...mark };
  for (const [key, value] of Object.entries(mark)) {
    if (value?.perFrame) now[key] = value.perFrame.subarray(index * value.size, (index + 1) * value.size);
  }
  return now;
}

// A source turns a request (see FrameRequest in ../show.py) into frames, or throws.
// One refusal is routine, just after a change of run. Several mean that the server has forgotten this player.
export function serverSource(url, onForgotten) {
  let refusals = 0;
  return async (request, signal) => {
    const reply = await fetch(`${url}?${new URLSearchParams(request)}`, { signal });
    if (reply.status === 204 && ++refusals % 3 === 0) onForgotten();
    if (reply.status !== 200) throw new Error(`No frames: ${reply.status}`);
    return unpack(await reply.arrayBuffer());
  };
}

// For a saved report: one batch that holds every view and figure.
export function recordedSource(buffer) {
  const frames = unpack(buffer).map((frame) => ({ ...frame, exact: true }));
  return async ({ step, count, speed }) => {
    if (!count) return [frames.findLast((frame) => frame.step <= step)];
    const later = frames.filter((frame) => frame.step > step);
    const skip = Math.max(1, Math.floor(speed));
    const kept = later.filter((_, i) => (i + 1) % skip === 0 || i === later.length - 1).slice(0, count);
    return kept.length ? kept.map((frame) => ({ ...frame, hold: frame.hold / Math.min(speed, 1) })) : frames.slice(-1);
  };
}
