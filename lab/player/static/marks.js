// The three marks, on a canvas. ../panel.py lists their fields.
// `pen` has the context, x() and y() from axis units to pixels, color(), the step on screen, the scale of type,
// the weight of lines, and the area that is drawn in.

// The canvas drops a path with coordinates far beyond this, and a run that blows up has them.
const FAR = 1e5;
export const FAILURE = "#d6246e";

// The same rules as format_number in engine/messages.py.
export function formatNumber(value, digits = 3) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "-∞";
  const size = Math.abs(value);
  if (size >= 10 ** digits - 0.5 && size < 1e7) return value.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");
  if (size === 0 || (size >= 1e-3 && size < 1e7)) return String(Number(value.toPrecision(digits)));
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  return `${Number(mantissa)}e${Number(exponent)}`;
}

export function reached(mark, step) {
  if (!mark.at) return mark.x.length;
  let count = 0;
  while (count < mark.at.length && mark.at[count] <= step) count++;
  return count;
}

export function cellText(mark, value, digits = mark.digits) {
  return mark.names?.[value] ?? formatNumber(value, mark.whole ? 3 : digits);
}

function line(pen, mark) {
  const { context } = pen;
  let last = null;
  context.beginPath();
  for (let i = 0, count = reached(mark, pen.step); i < count; i++) {
    const point = [pen.x(mark.x[i]), pen.y(mark.y[i])];
    if (!point.every(Number.isFinite)) {
      last = null;
      continue;
    }
    // Pulling a far point in along its own direction keeps the visible part of the segment true.
    const reach = Math.max(Math.abs(point[0]), Math.abs(point[1]), FAR) / FAR;
    context[last ? "lineTo" : "moveTo"](point[0] / reach, point[1] / reach);
    last = point;
  }
  context.strokeStyle = context.fillStyle = pen.color(mark.color);
  context.lineWidth = (mark.width ?? 2) * pen.weight;
  context.lineJoin = "round";
  context.setLineDash((mark.dash ?? []).map((length) => length * pen.weight));
  context.stroke();
  context.setLineDash([]);
  if (mark.dot && last) {
    context.beginPath();
    context.arc(last[0], last[1], 3.6 * pen.weight, 0, 2 * Math.PI);
    context.fill();
  }
}

function points(pen, mark) {
  const { context } = pen;
  const radius = ((mark.size ?? 6) / 2) * pen.scale;
  const count = reached(mark, pen.step);
  context.strokeStyle = context.fillStyle = pen.color(mark.color);
  context.lineWidth = 2.5 * pen.scale;
  context.globalAlpha = count > 50 ? 0.7 : 1;
  for (let i = 0; i < count && mark.symbol !== "none"; i++) {
    const [x, y] = [pen.x(mark.x[i]), pen.y(mark.y[i])];
    if (!(Math.abs(x) < FAR && Math.abs(y) < FAR)) continue;
    context.beginPath();
    if (mark.symbol === "cross") {
      for (const side of [radius, -radius]) {
        context.moveTo(x - radius, y - side);
        context.lineTo(x + radius, y + side);
      }
      context.stroke();
      continue;
    }
    if (mark.symbol !== "diamond") context.arc(x, y, radius, 0, 2 * Math.PI);
    else for (const [dx, dy] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) context.lineTo(x + dx * radius * 1.25, y + dy * radius * 1.25);
    context.fill();
  }
  context.globalAlpha = 1;
  if (!mark.text && !mark.numbers) return;
  const [dx, dy] = (mark.shift ?? [0, 0]).map((pixels) => pixels * pen.scale);
  context.font = `${mark.bold ? "700 " : ""}${(mark.bold ? 13 : 12) * pen.scale}px ${pen.font}`;
  context.textAlign = mark.align ?? "center";
  context.textBaseline = "middle";
  context.strokeStyle = pen.color("paper");
  context.lineJoin = "round";
  for (let i = 0; i < count; i++) {
    const [x, y] = [pen.x(mark.x[i]), pen.y(mark.y[i])];
    const place = mark.text ? keptWhole(pen, mark.text[i], x, y, dx, dy) : [formatNumber(mark.numbers[i]), x + dx, y + dy];
    if (mark.text) context.strokeText(...place);
    context.fillText(...place);
  }
}

// The arguments of fillText. The label of a point that is in view moves, and if need be narrows, to be in view too.
function keptWhole({ context, area: [left, top, width, height], scale }, text, x, y, dx, dy) {
  if (!(x >= left && x <= left + width && y >= top && y <= top + height)) return [text, x + dx, y + dy];
  const length = Math.min(width, context.measureText(text).width);
  const before = { left: 0, center: 0.5, right: 1 }[context.textAlign] * length;
  const within = (place, low, high) => Math.max(low, Math.min(high, place));
  const half = 7 * scale;
  return [text, within(x + dx, left + before, left + width - length + before), within(y + dy, top + half, top + height - half), width];
}

const scratches = new Map();

export function scratch(columns, rows) {
  const key = `${columns}x${rows}`;
  if (!scratches.has(key)) {
    const context = new OffscreenCanvas(columns, rows).getContext("2d");
    const image = context.createImageData(columns, rows);
    scratches.set(key, { context, image, pixels: new Uint32Array(image.data.buffer) });
  }
  return scratches.get(key);
}

let hatching;

// Stripes, so that a broken cell differs from every number by more than its colour.
export function hatch(context) {
  if (!hatching) {
    const tile = new OffscreenCanvas(8, 8).getContext("2d");
    tile.fillStyle = FAILURE;
    tile.fillRect(0, 0, 8, 8);
    tile.strokeStyle = "rgba(0,0,0,0.3)";
    tile.lineWidth = 2;
    tile.stroke(new Path2D("M-2 2L2-2M0 8L8 0M6 10L10 6"));
    hatching = tile.canvas;
  }
  return context.createPattern(hatching, "repeat");
}

function grid(pen, mark) {
  const { context } = pen;
  const { rows, columns, values } = mark;
  const [left, top] = [pen.x(mark.box[0]), pen.y(mark.box[2])];
  const [width, height] = [(pen.x(mark.box[1]) - left) / columns, (pen.y(mark.box[3]) - top) / rows];
  const palette = new Uint32Array(mark.palette.buffer, mark.palette.byteOffset, mark.palette.length / 4);
  const small = scratch(columns, rows);
  const [limit, lastShade] = [mark.limit?.[0], palette.length - 1];
  const broken = [];
  for (let i = 0; i < values.length; i++) {
    const shade = limit ? Math.round((Math.max(-1, Math.min(1, values[i] / limit)) + 1) * 0.5 * lastShade) : values[i];
    small.pixels[i] = palette[shade] ?? 0;
    if (!Number.isFinite(values[i])) broken.push(i);
  }
  small.context.putImageData(small.image, 0, 0);
  context.imageSmoothingEnabled = Boolean(mark.smooth);
  context.drawImage(small.context.canvas, left, top, width * columns, height * rows);
  const corner = (i) => [left + (i % columns) * width, top + Math.floor(i / columns) * height];
  if (broken.length) {
    context.beginPath();
    for (const i of broken) context.rect(...corner(i), width, height);
    context.fillStyle = hatch(context);
    context.fill();
  }
  if (!mark.written || height < 11) return;
  context.fillStyle = pen.color("paper");
  for (let row = 1; row < rows; row++) context.fillRect(left, top + row * height - 0.5, width * columns, 1);
  for (let column = 1; column < columns; column++) context.fillRect(left + column * width - 0.5, top, 1, height * rows);
  const size = Math.min(height - 2, (width > 70 ? 14 : 11) * pen.scale);
  if (width < size * (mark.whole ? 1.4 : 3)) return;
  context.font = `${size}px ${pen.font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (let i = 0; i < values.length; i++) {
    const [x, y] = corner(i);
    context.fillStyle = Number.isFinite(values[i]) ? pen.color("ink") : "#fff";
    context.fillText(cellText(mark, values[i], width > size * 4.5 ? mark.digits : 2), x + width / 2, y + height / 2, width - 3);
  }
}

export const MARKS = { line, points, grid };
