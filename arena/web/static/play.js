// The page of one game. The server owns the game: the page shows its latest view, and sends commands.
import { createGame, requestJson } from "./play_api.js";
import { showMoves, showSearch } from "./play_panels.js";
import {
  extendPath,
  filterActions,
  findKeyAction,
  hasKeyActions,
  listCompletedActions,
  listNextCells,
} from "./play_selection.js";
import { createBoard } from "./shared/board.js";
import { createElement } from "./shared/elements.js";

const ACTIVITY_TEXTS = {
  starting: "Preparing the opponent…",
  thinking: "Thinking…",
  hinting: "Searching for a hint…",
};
const CONFLICT = 409;

const getElement = (id) => document.getElementById(id);
const root = getElement("play");
const gameUrl = `/api${location.pathname}`;
const setup = JSON.parse(root.dataset.setup);

let view = null;
let board = null;
let path = [];
let isFlipped = null;
let usesArrowKeys = false;

const isBusy = () => root.ariaBusy === "true";
const listActions = () => (view.activity ? [] : view.actions);

function showError(message) {
  getElement("error").textContent = message ?? "";
  getElement("error").hidden = !message;
}

/** Runs `task` unless another is running, so that a double click sends one request. */
async function runExclusively(task) {
  if (isBusy()) return;
  root.ariaBusy = "true";
  try {
    await task();
  } catch (error) {
    showError(error.message);
  }
  root.ariaBusy = "false";
}

async function followView(firstView) {
  showView(firstView);
  while (view.activity) showView(await requestJson("GET", `${gameUrl}?wait`));
}

function sendCommand(command, action) {
  return runExclusively(async () => {
    const response = requestJson("POST", gameUrl, { revision: view.revision, command, action }).catch(
      (error) => {
        if (error.status !== CONFLICT) throw error;
        return requestJson("GET", gameUrl); // Another tab has moved.
      },
    );
    await followView(await response);
  });
}

function selectCell(cell) {
  if (isBusy()) return;
  path = extendPath(listActions(), path, cell);
  const candidates = filterActions(listActions(), path);
  if (path.length > 0 && candidates.length === 1 && candidates[0].clicks.length === path.length) {
    sendCommand("move", candidates[0].action);
  } else {
    showChoices();
    if (path.length > 0) getElement("actions").querySelector("button")?.focus();
  }
}

function createActionButton({ action, label }) {
  const button = createElement("button", { class: action === view.hint?.action ? "is-hinted" : "" }, label);
  button.addEventListener("click", () => sendCommand("move", action));
  return button;
}

function showActionButtons(actions) {
  const container = getElement("actions");
  const focusIndex = [...container.children].indexOf(document.activeElement);
  const hadFocus = container.contains(document.activeElement);
  container.replaceChildren(...actions.map(createActionButton));
  if (!hadFocus) return;
  const fallback = container.firstChild ?? root.querySelector('.cell[tabindex="0"]') ?? container;
  (container.children[focusIndex] ?? fallback).focus({ preventScroll: true });
}

function showChoices() {
  const actions = listActions();
  const hint = actions.find(({ action }) => action === view.hint?.action);
  board ??= createBoard(getElement("play-board"), view.style, { onSelect: selectCell, isFlipped });
  board.show(view.position, {
    legal: listNextCells(actions, path),
    selected: path,
    hinted: hint?.clicks.map((cells) => cells[0]) ?? [],
    earlierPositions: view.earlierPositions,
  });
  if (!view.activity) showActionButtons(listCompletedActions(actions, path));
}

function describeInput(actions) {
  if (actions.length === 0) return "";
  if (usesArrowKeys) return "Move with the arrow keys, or by clicking.";
  if (actions.some(({ clicks }) => clicks.length > 1)) return "Choose a marked piece, then its target.";
  return actions.some(({ clicks }) => clicks.length > 0) ? "Choose a marked cell." : "";
}

function showView(newView) {
  view = newView;
  path = [];
  isFlipped ??= view.isFlipped;
  usesArrowKeys ||= hasKeyActions(view.actions);
  const canMove = listActions().length > 0;
  const isInterrupted = !(canMove || view.activity || view.result);
  const status = getElement("play-status");
  status.textContent =
    view.result ?? ACTIVITY_TEXTS[view.activity] ?? (canMove ? "Your move" : "Interrupted");
  status.className = view.result ? "is-result" : view.activity ? "is-busy" : "";
  getElement("score").textContent = view.score === null ? "" : `Score ${view.score}`;
  if (!view.activity) getElement("instructions").textContent = describeInput(view.actions);
  getElement("undo").ariaDisabled = String(!view.canUndo || Boolean(view.activity));
  getElement("hint").ariaDisabled = String(!canMove);
  getElement("retry").hidden = !isInterrupted;
  getElement("flip").hidden &&= !view.actions.some(({ clicks }) => clicks.length > 1);
  showError(view.error ?? view.fault);
  showChoices();
  showSearch(getElement("hint-search"), view.hint?.search);
  showSearch(getElement("opponent-search"), view.search);
  showMoves(getElement("moves"), view);
}

function handleKey(event) {
  if (!view || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && path.length > 0) {
    path = [];
    showChoices();
  } else if (usesArrowKeys && !view.result && event.key.startsWith("Arrow") && event.target.id !== "moves") {
    event.preventDefault();
    const choice = findKeyAction(listActions(), event.key);
    if (choice) sendCommand("move", choice.action);
  }
}

function flipBoard() {
  isFlipped = !isFlipped;
  board = null;
  showChoices();
}

/** Ends this game, and opens the URL that `getUrl` resolves to. It also works while the opponent thinks. */
async function leaveGame(button, getUrl) {
  button.disabled = true;
  try {
    await requestJson("DELETE", gameUrl);
    location.assign(await getUrl());
  } catch (error) {
    showError(error.message);
    button.disabled = false;
  }
}

for (const command of ["undo", "hint", "retry"]) {
  const button = getElement(command);
  button.addEventListener("click", () => button.ariaDisabled === "true" || sendCommand(command));
}
getElement("flip").addEventListener("click", flipBoard);
getElement("new-game").addEventListener("click", ({ target }) => leaveGame(target, () => createGame(setup)));
getElement("end-game").addEventListener("click", ({ target }) =>
  leaveGame(target, () => `/play?${new URLSearchParams(setup)}`),
);
// After a fast reply, the second click of a double click would play in the next position.
root.addEventListener("click", (event) => event.detail === 2 && event.stopPropagation(), { capture: true });
document.addEventListener("keydown", handleKey, { capture: true });

root.ariaBusy = "false";
runExclusively(async () => followView(await requestJson("GET", gameUrl)));
