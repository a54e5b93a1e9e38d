// Renders one cell of a board, in a unit square centred on the origin.
import { createSvgElement } from "./elements.js";

const TEXT_COLOUR = "#22262e";

export function renderSquare(attributes, size = 1) {
  return createSvgElement("rect", { x: -size / 2, y: -size / 2, width: size, height: size, ...attributes });
}

function renderText(text, fontSize, attributes = {}) {
  const layout = { y: 0.36 * fontSize, "font-size": fontSize, "text-anchor": "middle" };
  return createSvgElement("text", { ...layout, fill: TEXT_COLOUR, ...attributes }, text);
}

function renderGlyph(glyph, fill) {
  // U+FE0E selects the text form, not the emoji.
  return renderText(`${glyph}\uFE0E`, 1, {
    fill,
    stroke: TEXT_COLOUR,
    "stroke-width": 0.05,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
    "font-family": "DejaVu Sans, Segoe UI Symbol, Apple Symbols, sans-serif",
  });
}

const SHAPE_RENDERERS = {
  square: (fill) => renderSquare({ fill, "shape-rendering": "crispEdges" }),
  disc: (fill) => createSvgElement("circle", { r: 0.41, fill }),
  dot: (fill) => createSvgElement("circle", { r: 0.11, fill }),
  ring: (stroke) => createSvgElement("circle", { r: 0.26, stroke, fill: "none", "stroke-width": 0.11 }),
  cross: (stroke) =>
    createSvgElement("path", { d: "M-.27-.27l.54 .54m0-.54l-.54 .54", stroke, "stroke-width": 0.11 }),
};

/** Returns the SVG elements of the character `symbol`, which is drawn as text if it has no `tile`. */
export function renderTile(symbol, tile) {
  const { shape, colour, label } = tile ?? {};
  if (symbol === " " || shape === "blank") return [];
  if (shape === "glyph") return [renderGlyph(label, colour)];
  const elements = [SHAPE_RENDERERS[shape]?.(colour) ?? renderText(symbol, 0.7)];
  return label ? [...elements, renderText(label, Math.min(0.45, 1.3 / label.length))] : elements;
}

/** Returns the text that a screen reader announces for the character `symbol`. */
export function describeTile(symbol, tile) {
  if (symbol === " " || tile?.shape === "blank") return "empty";
  return tile?.label && tile.shape !== "glyph" ? tile.label : symbol;
}
