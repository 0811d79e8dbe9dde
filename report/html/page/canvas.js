// What the flame graph and the timeline share in painting a canvas.
"use strict";

const NARROWEST_LABEL = 26;
const MOST_REMEMBERED_WIDTHS = 20000;

// Gives the canvas this size, and clears it. Returns its context, and a reader of the styles'
// colours.
function freshCanvas(canvas, width, height) {
  const size = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== size[0] || canvas.height !== size[1] || !canvas.style.width) {
    [canvas.width, canvas.height] = size;
    Object.assign(canvas.style, {width: `${width}px`, height: `${height}px`});
  }
  const styles = getComputedStyle(canvas);
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = `12px ${styles.fontFamily}`;
  context.textBaseline = "middle";
  return {context, read: (name) => styles.getPropertyValue(`--${name}`).trim()};
}

// All canvases have one font, and each picture has nearly the labels of the one before.
const textWidths = new Map();

function textWidth(context, text) {
  if (textWidths.size > MOST_REMEMBERED_WIDTHS) textWidths.clear();
  if (!textWidths.has(text)) textWidths.set(text, context.measureText(text).width);
  return textWidths.get(text);
}

// The first of the texts that fits, or else the beginning of the last.
function fittingText(context, choices, room) {
  const widthOf = (text) => textWidth(context, text);
  const fitting = choices.find((text) => widthOf(text) <= room);
  if (fitting !== undefined) return fitting;
  const last = choices.at(-1);
  let length = Math.floor((last.length * room) / widthOf(last));
  while (length > 0 && widthOf(`${last.slice(0, length)}…`) > room) length--;
  return length > 1 ? `${last.slice(0, length)}…` : "";
}

// To fit, a function's label loses its figure, its qualifier and then what tells it from namesakes.
function labelChoices(id, figure) {
  const [qualifier, name] = shortName(functionName(id));
  const own = name + distinctionOf(id);
  return [`${qualifier}${own}  ${figure}`, qualifier + own, own, name];
}
