// Where the diagram's tiles and wires go, in pixels.

const NARROWEST_COLUMN = 52;
const LARGEST_TILE = 48;
const LARGEST_RESULT = 210;
const NAME_WIDTH = 92;
const LINE = 14;

// `offered` says which tiles to place, and `measure` gives a name's width. The result may be wider than `room`.
export function layOut(figure, offered, room, scale, measure) {
  const columns = figure.columns.map((column, at) => ({
    ...column,
    tiles: figure.tiles.flatMap((tile, index) => (tile.column === at && offered(tile) ? [index] : [])),
  }));
  const [first, last] = [columns[0], columns.at(-1)];
  const widest = (column) => Math.max(...column.tiles.map((index) => measure(figure.tiles[index].name)));
  const nameWidth = (column) => 8 + Math.min(widest(column), NAME_WIDTH * scale, room.width * 0.17);
  const [left, right] = [nameWidth(first), figure.result ? 2 : nameWidth(last)];
  const top = (26 + LINE * Math.max(0, ...columns.map((column) => column.parts?.length ?? 0))) * scale + 4;
  const height = room.height - top - 4;
  const folded = (column) => (column.more ? 2 * LINE * scale : 0);
  const pitch = Math.min(...columns.map((column) => (height - folded(column)) / column.tiles.length), LARGEST_TILE * scale * 1.35);
  const spare = room.width - left - right;
  const gaps = columns.length - 1;
  const side = Math.floor(Math.max(12, Math.min(pitch - 4, LARGEST_TILE * scale, Math.max(22, spare / (gaps + 1) / 2.8))));
  const fitting = Math.min(LARGEST_RESULT * scale, height - 2 * LINE * scale, spare * 0.36, spare - side - gaps * NARROWEST_COLUMN * 0.9);
  const result = figure.result ? Math.floor(Math.max(side * 2, fitting)) : side;
  const stride = Math.max(NARROWEST_COLUMN * scale, (spare - result) / gaps);
  const boxes = [];
  columns.forEach((column, at) => {
    const size = column === last ? result : side;
    const step = Math.max(pitch, size);
    const start = top + (height - folded(column) - step * column.tiles.length + step - size) / 2;
    const x = Math.round(left + at * stride);
    column.tiles.forEach((index, i) => (boxes[index] = { x, y: Math.round(start + i * step), size }));
    Object.assign(column, { middle: x + size / 2, bottom: start + step * (column.tiles.length - 1) + size });
  });
  const curves = figure.wires.map(({ source, target }) => source !== null && curve(boxes[source], boxes[target]));
  return { columns, boxes, curves, stride, left, right, width: Math.floor(left + gaps * stride + result + right), height: room.height };
}

function curve(from, to) {
  const [x0, x1, y0] = [from.x + from.size, to.x, from.y + from.size / 2];
  // Wires fan in along the tile's side, so that each can be told apart to its end.
  const y1 = to.y + to.size / 2 + Math.tanh((y0 - to.y - to.size / 2) / 220) * Math.min(to.size, 90) * 0.45;
  const path = new Path2D();
  path.moveTo(x0, y0);
  path.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
  return { path, x0, x1, y0, y1 };
}

export function along({ x0, x1, y0, y1 }, t) {
  const rise = t * t * (3 - 2 * t);
  return [x0 + (x1 - x0) * (1.5 * t * (1 - t) + t ** 3), y0 + (y1 - y0) * rise];
}

// The index of the wire that passes nearest to a point, if one is within `reach`.
export function wireAt(curves, x, y, reach) {
  let [found, nearest] = [null, reach];
  curves.forEach((one, index) => {
    if (!one || x < one.x0 || x > one.x1) return;
    for (let t = 0; t <= 1; t += 1 / 96) {
      const [px, py] = along(one, t);
      const distance = Math.hypot(px - x, py - y);
      if (distance < nearest) [found, nearest] = [index, distance];
    }
  });
  return found;
}
