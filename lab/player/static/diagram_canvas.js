// The diagram's wires and pictures, on a canvas. ../../charts/unit_pictures.py says what a picture's bytes mean.

import { FAILURE, hatch, scratch } from "./marks.js";

// As Condition in engine/health.py.
export const CONDITIONS = ["working", "dead", "saturated", "broken"];
const [ZERO, NO_NUMBER] = [127, 255];
const GREY = "#8a93a0";
const THICKEST = 5;

export class Painter {
  constructor(palette, kind) {
    const shades = new Uint32Array(palette.buffer, palette.byteOffset, palette.length / 4);
    const at = (byte) => Math.round((byte / (2 * ZERO)) * (shades.length - 1));
    const solid = (index) => `rgb(${palette.subarray(4 * index, 4 * index + 3).join()})`;
    this.kind = kind;
    this.shades = Uint32Array.from({ length: 256 }, (_, byte) => (byte === NO_NUMBER || byte === ZERO ? 0 : shades[at(byte)]));
    [this.negative, this.positive] = [solid(0), solid(shades.length - 1)];
  }

  wires(context, curves, { weights, limit, failing }, weight) {
    curves.forEach((curve, index) => {
      if (!curve) return;
      const value = weights[index];
      const [broken, share] = [!Number.isFinite(value), Math.min(1, Math.abs(value) / limit[0])];
      const fails = !broken && failing?.[index];
      context.strokeStyle = broken || fails ? FAILURE : value > 0 ? this.positive : value < 0 ? this.negative : GREY;
      context.globalAlpha = broken || fails ? 0.85 : 0.22 + 0.68 * Math.sqrt(share);
      context.lineWidth = weight * (broken ? 2.2 : fails ? 1.5 : Math.max(1, THICKEST * share));
      if (failing) context.setLineDash(fails ? [4, 4] : []);
      context.stroke(curve.path);
    });
    context.globalAlpha = 1;
    context.setLineDash([]);
  }

  halo(context, curve, ink) {
    Object.assign(context, { strokeStyle: ink, lineWidth: 2 });
    context.stroke(curve.path);
  }

  // `faint` leaves room for rows on top, or marks an input that is off.
  tile(context, { x, y, size }, bytes, condition, ink, faint = false) {
    if (CONDITIONS[condition] === "broken") {
      context.fillStyle = hatch(context);
      context.fillRect(x, y, size, size);
    } else if (bytes.length) {
      context.globalAlpha = faint ? 0.48 : 1;
      this[this.kind](context, x, y, size, bytes, ink);
      context.globalAlpha = 1;
    }
  }

  plane(context, x, y, size, bytes) {
    const side = Math.sqrt(bytes.length);
    const small = scratch(side, side);
    for (let i = 0; i < bytes.length; i++) small.pixels[i] = this.shades[bytes[i]];
    small.context.putImageData(small.image, 0, 0);
    // The outermost samples lie on the picture's edge, so half a pixel of each is cut off.
    context.drawImage(small.context.canvas, 0.5, 0.5, side - 1, side - 1, x, y, size, size);
  }

  curve(context, x, y, size, bytes, ink) {
    const [line, middle, width] = [new Path2D(), y + size / 2, size / (bytes.length - 1)];
    const areas = [new Path2D(), new Path2D()];
    bytes.forEach((byte, i) => {
      if (byte === NO_NUMBER) return;
      const [across, up] = [x + i * width, y + heightOf(byte, size)];
      line[i && bytes[i - 1] !== NO_NUMBER ? "lineTo" : "moveTo"](across, up);
      if (i < bytes.length - 1) areas[Number(byte > ZERO)].rect(across, middle, width, up - middle);
    });
    context.globalAlpha *= context.globalAlpha < 1 ? 0.3 : 0.5;
    this.fillSigned(context, areas);
    Object.assign(context, { globalAlpha: 1, strokeStyle: ink, lineWidth: size > 60 ? 2 : 1.3 });
    context.stroke(line);
  }

  spread(context, x, y, size, bytes) {
    const [bars, width] = [[new Path2D(), new Path2D()], size / bytes.length];
    bytes.forEach((byte, i) => {
      const height = byte && Math.max(1, (byte / (2 * ZERO)) * (size - 3));
      bars[Number(2 * i >= bytes.length)].rect(x + i * width, y + size - height, width, height);
    });
    this.fillSigned(context, bars);
    context.fillStyle = GREY;
    context.fillRect(x + size / 2 - 0.25, y, 0.5, size);
  }

  fillSigned(context, paths) {
    [this.negative, this.positive].forEach((color, i) => {
      context.fillStyle = color;
      context.fill(paths[i]);
    });
  }

  // Over two inputs a row's colour is its target. Over one, its height is.
  rows(context, { x, y, size }, rows, paper) {
    const radius = Math.max(1.4, size / (rows.x.length > 50 ? 70 : 50));
    Object.assign(context, { strokeStyle: paper, lineWidth: radius / 4 });
    rows.shades.forEach((byte, i) => {
      context.beginPath();
      context.arc(x + rows.x[i] * size, y + (rows.y ? (1 - rows.y[i]) * size : heightOf(byte, size)), radius, 0, 2 * Math.PI);
      context.fillStyle = !rows.y ? GREY : byte > ZERO ? this.positive : this.negative;
      context.fill();
      context.stroke();
    });
  }
}

function heightOf(byte, size) {
  return size / 2 - ((byte - ZERO) / ZERO) * size * 0.46;
}

// Sizes a canvas for the screen's density, clears it, and returns its context in CSS pixels.
export function cleared(canvas, width, height) {
  const density = window.devicePixelRatio;
  const [across, up] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across || canvas.height !== up) {
    Object.assign(canvas, { width: across, height: up });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  }
  const context = canvas.getContext("2d");
  context.setTransform(density, 0, 0, density, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}
