// The replay viewer. It shows the replays that replays.py encodes, and needs board.css and viewer.css.
import { createBoard } from "./board.js";
import { createElement } from "./elements.js";
import { createGraphs, getSeatClass } from "./graph.js";
import { createMoveList } from "./move-list.js";
import { createPlayback } from "./playback.js";

/**
 * Creates a viewer in `container`. Frame n is the position before ply n, and shows the note, mistake and log of
 * ply n - 1. `onFrameChange` receives the index of each frame that is shown.
 */
export function createViewer(container, { onFrameChange } = {}) {
  const [boardElement, seatsElement, graphsElement, movesElement, actionsElement] = [
    "board",
    "seats",
    "graphs",
    "moves",
    "actions",
  ].map((name) => createElement("div", { class: `viewer-${name}` }));
  const caption = createElement("p", { class: "viewer-caption" });
  const mistakeText = createElement("p", { class: "viewer-mistake" });
  const log = createElement("pre", { class: "viewer-log", tabindex: 0, "aria-label": "Output of the agent" });
  const playback = createPlayback(container, (frameIndex) => {
    if (!view) return;
    renderFrame();
    onFrameChange?.(frameIndex);
  });
  let view = null;

  function renderFrame() {
    const { replay, positions, board, graphs, moveList, mistakesByPly } = view;
    const frameIndex = playback.getFrameIndex();
    const frame = replay.frames[frameIndex];
    const mistake = mistakesByPly.get(frameIndex - 1);
    const earlierPositions = positions.slice(0, frameIndex);
    board.show(frame.position, { hinted: mistake?.cells, earlierPositions, label: frame.caption });
    caption.textContent = frame.caption + (frame === replay.frames.at(-1) ? `; ${replay.ending}` : "");
    mistakeText.textContent = mistake ? `A mistake: ${mistake.better} was better.` : "";
    log.textContent = frame.log ?? "";
    graphs.moveCursor(frameIndex);
    moveList.select(frameIndex);
  }

  function setMistakes(mistakes) {
    view.mistakesByPly = new Map(mistakes.map((mistake) => [mistake.ply, mistake]));
    view.moveList.markMistakes(view.mistakesByPly);
    renderFrame();
  }

  function load(replay, frameIndex = 0) {
    view = {
      replay,
      positions: replay.frames.map(({ position }) => position),
      board: createBoard(boardElement, replay.style),
      graphs: createGraphs(graphsElement, replay.frames, playback.seek),
      moveList: createMoveList(movesElement, replay.frames, playback.seek),
    };
    seatsElement.replaceChildren(
      ...replay.agents.map((name, seat) =>
        createElement("span", { class: getSeatClass(seat) }, `Seat ${seat}: ${name}`),
      ),
    );
    playback.setFrameCount(replay.frames.length);
    setMistakes(replay.mistakes);
    playback.seek(frameIndex);
  }

  const status = createElement("div", { "aria-live": "polite" }, caption, mistakeText);
  container.classList.add("viewer");
  container.replaceChildren(
    createElement("div", {}, boardElement, playback.element, status, actionsElement),
    createElement("div", {}, seatsElement, graphsElement, movesElement, log),
  );
  return {
    /** Shows a result of encode_replay, such as another seat's view, at `frameIndex`. */
    load,
    /** Replaces the mistakes of the loaded replay with a result of encode_mistakes. */
    setMistakes,
    seek: playback.seek,
    getFrameIndex: playback.getFrameIndex,
    /** An element under the caption, for the page's own links and controls. */
    actionsElement,
  };
}
