// The graphs of each seat's reported values and node counts through a replay.
import { createElement, createSvgElement } from "./elements.js";

// A search reports a forced win as 1,000,000, less a little for each ply.
export const MIN_WIN_VALUE = 900_000;
// The part of the height for values that are not forced wins or losses.
const ESTIMATE_RANGE = 0.75;
const SEAT_COLOUR_COUNT = 4;

const numberFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function getSeatClass(seat) {
  return seat < 0 ? "seat-chance" : `seat-${seat % SEAT_COLOUR_COUNT}`;
}

// Agents have their own units, so each has its own scale: linear up to its median magnitude, then logarithmic.
function createValueScale(values) {
  const magnitudes = values.map(Math.abs).filter((magnitude) => magnitude > 0 && magnitude < MIN_WIN_VALUE);
  magnitudes.sort((first, second) => first - second);
  const [median = 1, limit = 1] = [magnitudes[magnitudes.length >> 1], magnitudes.at(-1)];
  const toSignedFraction = (value) =>
    Math.abs(value) >= MIN_WIN_VALUE
      ? Math.sign(value)
      : (ESTIMATE_RANGE * Math.asinh(value / median)) / Math.asinh(limit / median);
  return (value) => (1 + toSignedFraction(value)) / 2;
}

function listSeries(frames, field) {
  const points = frames.flatMap(({ move }, frameIndex) =>
    Number.isFinite(move?.[field]) ? [{ frameIndex, seat: move.seat, value: move[field] }] : [],
  );
  return [...Map.groupBy(points, ({ seat }) => seat).values()];
}

function renderSeries(points, toFraction, lastFrameIndex) {
  const coordinates = points.map(({ frameIndex, value }) => [
    frameIndex / lastFrameIndex,
    1 - toFraction(value),
  ]);
  return createSvgElement(
    "g",
    { class: getSeatClass(points[0].seat) },
    createSvgElement("polyline", { points: coordinates.join(" ") }),
    // Zero-length segments with round caps stay circular when the graph is stretched.
    createSvgElement("path", { class: "points", d: coordinates.map((point) => `M${point}h0`).join("") }),
  );
}

function renderGraph({ title, ticks, series, createScale }, lastFrameIndex, onSeek) {
  const svg = createSvgElement(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": title },
    createSvgElement("path", { class: "gridlines", d: "M0 0H1M0 .5H1M0 1H1" }),
    createSvgElement("path", { class: "cursor", d: "M0 0V1" }),
    ...series.map((points) =>
      renderSeries(points, createScale(points.map(({ value }) => value)), lastFrameIndex),
    ),
  );
  svg.addEventListener("click", ({ clientX }) => {
    const { left, width } = svg.getBoundingClientRect();
    onSeek(Math.round(((clientX - left) / width) * lastFrameIndex));
  });
  const axis = createElement(
    "div",
    { class: "axis" },
    ...ticks.map((tick) => createElement("span", {}, tick)),
  );
  return createElement("figure", { class: "graph" }, createElement("figcaption", {}, title), axis, svg);
}

function describeGraphs(frames) {
  const nodeSeries = listSeries(frames, "nodes").filter((points) => points.some(({ value }) => value > 1));
  const maxNodes = nodeSeries.flat().reduce((maximum, { value }) => Math.max(maximum, value), 1);
  return [
    {
      title: "Value, on each side's own scale",
      ticks: ["win", "0", "loss"],
      series: listSeries(frames, "value"),
      createScale: createValueScale,
    },
    {
      title: "Nodes",
      ticks: [maxNodes, Math.round(Math.sqrt(maxNodes)), 1].map(numberFormat.format),
      series: nodeSeries,
      createScale: () => (nodes) => Math.log(Math.max(nodes, 1)) / Math.log(maxNodes),
    },
  ].filter(({ series }) => series.length > 0);
}

/** Fills `container` with the graphs that have data. `onSeek` receives the frame index of a click. */
export function createGraphs(container, frames, onSeek) {
  const lastFrameIndex = frames.length - 1;
  container.replaceChildren(
    ...describeGraphs(frames).map((graph) => renderGraph(graph, lastFrameIndex, onSeek)),
  );
  return {
    moveCursor(frameIndex) {
      for (const cursor of container.querySelectorAll(".cursor")) {
        cursor.setAttribute("transform", `translate(${frameIndex / lastFrameIndex})`);
      }
    },
  };
}
