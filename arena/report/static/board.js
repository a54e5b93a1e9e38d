// The board renderer. It shows the styles and positions that positions.py encodes, and needs board.css.
import { renderDrawing } from "./drawing.js";
import { createElement } from "./elements.js";
import { renderGrid } from "./grid.js";

const ARROW_OFFSETS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * Creates a board in `container`. A cell is [row, column], and its element has data-row and data-column.
 *
 * With `onSelect`, the cells are interactive: it receives the cell of a click, a tap, Enter or Space, and the
 * arrow keys move the focus, unless a capturing listener has called preventDefault. `isFlipped` rotates the
 * cells by 180 degrees. The CSS property --board-height limits the size.
 */
export function createBoard(container, style, { onSelect, isFlipped = false } = {}) {
  const findCell = ([row, column]) => container.querySelector(`[data-row="${row}"][data-column="${column}"]`);
  const getCoordinates = ({ dataset }) => [Number(dataset.row), Number(dataset.column)];
  let activeCell = null;

  // Only one cell is in the tab order.
  function setTabStop(element) {
    container.querySelector('.cell[tabindex="0"]')?.setAttribute("tabindex", -1);
    element.setAttribute("tabindex", 0);
  }

  function focusCell(element) {
    activeCell = getCoordinates(element);
    setTabStop(element);
    element.focus({ preventScroll: true });
  }

  function handleClick(event) {
    const element = event.target.closest(".cell");
    if (!element) return;
    focusCell(element);
    onSelect(activeCell);
  }

  function handleKey(event) {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const offset = ARROW_OFFSETS[event.key];
    if (offset) {
      event.preventDefault();
      const neighbour = findCell(
        getCoordinates(event.target).map((index, axis) => index + offset[axis] * (isFlipped ? -1 : 1)),
      );
      if (neighbour) focusCell(neighbour);
    } else if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      handleClick(event);
    }
  }

  function showGrid({ rows, lastMove }, marks) {
    const hadFocus = container.contains(document.activeElement);
    const svg = renderGrid(
      style,
      rows,
      { last: lastMove, ...marks },
      { isInteractive: Boolean(onSelect), isFlipped },
    );
    container.replaceChildren(svg);
    if (!onSelect) return;
    svg.addEventListener("click", handleClick);
    svg.addEventListener("keydown", handleKey);
    const element = findCell(activeCell ?? marks.legal[0] ?? []) ?? svg.querySelector(".cell");
    (hadFocus ? focusCell : setTabStop)(element);
  }

  container.classList.add("board");
  return {
    /**
     * Shows `position`. `legal`, `selected` and `hinted` list the cells to mark. For a vector drawing,
     * `earlierPositions`, oldest first, supply the trails, and `label` is the accessible name.
     */
    show(position, { legal = [], selected = [], hinted = [], earlierPositions = [], label = "Board" } = {}) {
      if (position.rows) {
        showGrid(position, { legal, selected, hinted });
      } else if (position.shapes) {
        container.replaceChildren(renderDrawing(style, [...earlierPositions, position]));
        container.firstChild.setAttribute("aria-label", label);
      } else {
        // Wrapping would destroy the alignment of several lines, so they scroll instead.
        const attributes = position.text.includes("\n") ? {} : { class: "single-line" };
        container.replaceChildren(createElement("pre", attributes, position.text));
      }
      if (style.legend) container.append(createElement("p", { class: "legend" }, style.legend));
    },
  };
}
