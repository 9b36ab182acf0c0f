// The canvas has no hover. So when the player is paused, Plotly gets an invisible copy of the marks to hover over.

import { cellText, formatNumber, reached } from "./marks.js";

const escape = (text) => String(text).replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function cells(mark) {
  const [left, right, top, bottom] = mark.box;
  const text = (row, column) => {
    const place = [mark.row_names?.[row], mark.column_names?.[column], mark.name].filter(Boolean).join(" → ");
    return escape(`${place}${place && ": "}${cellText(mark, mark.values[row * mark.columns + column], 6)}`);
  };
  return {
    type: "heatmap",
    x: numbered(mark.columns + 1, (i) => left + ((right - left) * i) / mark.columns),
    y: numbered(mark.rows + 1, (i) => top + ((bottom - top) * i) / mark.rows),
    z: numbered(mark.rows, () => numbered(mark.columns, () => 0)),
    text: numbered(mark.rows, (row) => numbered(mark.columns, (column) => text(row, column))),
    showscale: false,
  };
}

function spots(mark, step) {
  const count = reached(mark, step);
  const text = (i) => `${mark.name}: ${formatNumber(mark.x[i], 6)}, ${formatNumber((mark.values ?? mark.y)[i], 6)}`;
  return {
    type: "scatter",
    mode: "lines",
    x: numbered(count, (i) => mark.x[i]),
    y: numbered(count, (i) => mark.y[i]),
    text: numbered(count, (i) => escape(text(i))),
    line: { simplify: false },
  };
}

export function hoverTraces(marks, step) {
  return marks
    .filter((mark) => (mark.kind === "grid" ? mark.written : mark.name))
    .map((mark) => ({
      ...(mark.kind === "grid" ? cells(mark) : spots(mark, step)),
      xaxis: `x${mark.axes ?? ""}`,
      yaxis: `y${mark.axes ?? ""}`,
      opacity: 0,
      hoverinfo: "text",
      showlegend: false,
    }));
}
