// The panels beside the board: an agent's search, and the list of moves.
import { createElement } from "./shared/elements.js";
import { MIN_WIN_VALUE } from "./shared/graph.js";

const formatNumber = (number) => number?.toLocaleString("en", { maximumFractionDigits: 3 });

function formatValue(value) {
  if (Math.abs(value) >= MIN_WIN_VALUE) return value > 0 ? "Forced win" : "Forced loss";
  return formatNumber(value);
}

/** Shows the known items of `search` in `panel`, or hides the panel if there is no search. */
export function showSearch(panel, search) {
  panel.hidden = !search;
  if (!search) return;
  const items = {
    Move: search.move,
    Value: formatValue(search.value),
    Depth: formatNumber(search.depth),
    Nodes: formatNumber(search.nodes),
    Expects: search.continuation.join(" "),
    Note: search.note,
  };
  const elements = Object.entries(items)
    .filter(([, text]) => text)
    .flatMap(([term, text]) => [createElement("dt", {}, term), createElement("dd", {}, text)]);
  panel.querySelector("dl").replaceChildren(...elements);
}

/** Shows `moves`, which are the last of `moveCount`, scrolled to the end. */
export function showMoves(list, { moves, moveCount }) {
  list.start = moveCount - moves.length + 1;
  list.replaceChildren(
    ...moves.map(({ mover, name }) => createElement("li", {}, createElement("span", {}, mover), " ", name)),
  );
  list.scrollTop = list.scrollHeight;
}
