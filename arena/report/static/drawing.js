// Renders the vector shapes of Game.draw_shapes.
import { createSvgElement } from "./elements.js";

/** Returns the last of `positions` as an SVG element, with trails through the positions before it. */
export function renderDrawing({ background, drawing }, positions) {
  const { bounds, lineWidth, trailLength, staticShapes } = drawing;
  const [left, bottom, right, top] = bounds;
  const [width, height] = [right - left, top - bottom];
  // SVG has single precision, so coordinates are made relative to the top left corner here.
  const toSvgPoint = ([x, y]) => [x - left, top - y];
  const formatPoints = (points) => points.map(toSvgPoint).join(" ");
  const shapeRenderers = {
    polygon: ({ points, colour }) =>
      createSvgElement("polygon", { points: formatPoints(points), fill: colour }),
    line: ({ points, colour }) =>
      createSvgElement("polyline", { points: formatPoints(points), stroke: colour }),
    circle: ({ centre, radius, colour, filled }) => {
      const [cx, cy] = toSvgPoint(centre);
      return createSvgElement("circle", { cx, cy, r: radius, [filled ? "fill" : "stroke"]: colour });
    },
  };
  const { shapes, trailPoints } = positions.at(-1);
  const recentPositions = positions.slice(-trailLength);
  const trails = trailPoints.map(({ colour }, index) => ({
    kind: "line",
    points: recentPositions.map((position) => position.trailPoints[index]?.point).filter(Boolean),
    colour,
  }));
  const svg = createSvgElement("svg", {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    fill: "none",
    "stroke-width": lineWidth * Math.max(width, height),
    "stroke-linejoin": "round",
  });
  svg.append(createSvgElement("rect", { width, height, fill: background }));
  for (const shape of [...staticShapes, ...trails, ...shapes]) svg.append(shapeRenderers[shape.kind](shape));
  return svg;
}
