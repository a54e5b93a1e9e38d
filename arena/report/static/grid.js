// Renders the rows of Game.board, with marks on cells.
import { createSvgElement } from "./elements.js";
import { describeTile, renderSquare, renderTile } from "./tiles.js";

const MAX_CELL_REM = 6;
// Each kind of mark, in painting order, with its description for screen readers.
const MARK_DESCRIPTIONS = { last: "last move", legal: "legal", hinted: "suggested", selected: "selected" };

// A dark casing under the coloured outline keeps a mark visible on any tile.
function renderMark(kind, isRound) {
  const renderOutline = (className) => renderSquare({ class: className, rx: isRound ? 0.45 : 0.1 }, 0.9);
  const outlines = [renderOutline("casing"), renderOutline("outline")];
  return createSvgElement("g", { class: `mark mark-${kind}` }, ...outlines);
}

function renderCell(style, symbol, [row, column], markKinds, isInteractive) {
  const tile = style.tiles[symbol];
  const cell = createSvgElement("g", { class: "cell", "data-row": row, "data-column": column });
  if (style.chequerColour && (row + column) % 2) {
    cell.append(renderSquare({ fill: style.chequerColour, "shape-rendering": "crispEdges" }));
  }
  cell.append(
    ...renderTile(symbol, tile),
    ...markKinds.map((kind) => renderMark(kind, tile?.shape === "disc")),
  );
  if (isInteractive) {
    const descriptions = [describeTile(symbol, tile), ...markKinds.map((kind) => MARK_DESCRIPTIONS[kind])];
    cell.setAttribute("role", "gridcell");
    cell.setAttribute("tabindex", -1);
    cell.setAttribute("aria-label", `Row ${row + 1}, column ${column + 1}: ${descriptions.join(", ")}`);
    cell.append(renderSquare({ class: "target" }, 0.96));
  }
  return cell;
}

/** Returns `rows` as an SVG element. `marks` maps a key of MARK_DESCRIPTIONS to a list of [row, column]. */
export function renderGrid(style, rows, marks, { isInteractive, isFlipped }) {
  const symbolRows = rows.map((row) => [...row]);
  const height = rows.length;
  const width = Math.max(...symbolRows.map((row) => row.length)) + style.rowOffset * (height - 1);
  const svg = createSvgElement("svg", {
    viewBox: `0 0 ${width} ${height}`,
    role: isInteractive ? "grid" : "img",
  });
  svg.setAttribute("aria-label", isInteractive ? "Board" : rows.join("\n"));
  svg.style.maxWidth = `min(${width * MAX_CELL_REM}rem, var(--board-height) * ${width / height})`;
  svg.append(createSvgElement("rect", { width, height, fill: style.background }));
  const markKindsByCell = Object.groupBy(
    Object.keys(MARK_DESCRIPTIONS).flatMap((kind) =>
      [...new Set(marks[kind].map(String))].map((key) => ({ key, kind })),
    ),
    ({ key }) => key,
  );
  for (const [row, symbols] of symbolRows.entries()) {
    const cells = symbols.map((symbol, column) => {
      const markKinds = (markKindsByCell[[row, column]] ?? []).map(({ kind }) => kind);
      const cell = renderCell(style, symbol, [row, column], markKinds, isInteractive);
      const [x, y] = [column + row * style.rowOffset + 0.5, row + 0.5];
      cell.setAttribute("transform", `translate(${isFlipped ? [width - x, height - y] : [x, y]})`);
      return cell;
    });
    svg.append(createSvgElement("g", isInteractive ? { role: "row" } : {}, ...cells));
  }
  return svg;
}
