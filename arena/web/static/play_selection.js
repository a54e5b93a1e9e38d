// Turns clicks and arrow keys into actions. An action's `clicks` lists, for each click, the cells that accept it.

const ACTION_NAMES_BY_KEY = {
  ArrowUp: ["up", "north", "straight-accelerate"],
  ArrowDown: ["down", "south", "straight-brake"],
  ArrowLeft: ["left", "west", "left-coast"],
  ArrowRight: ["right", "east", "right-coast"],
};

const includesCell = (cells, [row, column]) => cells.some((cell) => cell[0] === row && cell[1] === column);

/** Lists the actions whose first clicks are the cells of `path`. */
export function filterActions(actions, path) {
  return actions.filter(({ clicks }) => path.every((cell, index) => includesCell(clicks[index] ?? [], cell)));
}

/** Returns `path` after a click on `cell`, which continues it, starts another path, or else clears it. */
export function extendPath(actions, path, cell) {
  const isDeselection = path.length === 1 && includesCell(path, cell);
  const paths = isDeselection ? [[...path, cell]] : [[...path, cell], [cell]];
  return paths.find((candidate) => filterActions(actions, candidate).length > 0) ?? [];
}

/** Lists the actions that need no click after `path`. With an empty path, they are those that have no cells. */
export function listCompletedActions(actions, path) {
  return filterActions(actions, path).filter(({ clicks }) => clicks.length === path.length);
}

/** Lists the cells that mark the possible next clicks after `path`. */
export function listNextCells(actions, path) {
  return filterActions(actions, path).flatMap(({ clicks }) => clicks[path.length]?.slice(0, 1) ?? []);
}

/** Returns the action that the arrow key `key` plays, if there is one. */
export function findKeyAction(actions, key) {
  return actions.find(({ name }) => ACTION_NAMES_BY_KEY[key]?.includes(name));
}

/** Returns whether any of `actions` has an arrow key. */
export function hasKeyActions(actions) {
  return Object.keys(ACTION_NAMES_BY_KEY).some((key) => findKeyAction(actions, key));
}
