// The search tree screen. It steps through the data of tree_trace.py.
import { createBoard } from "./shared/board.js";
import { createElement } from "./shared/elements.js";
import { createPlayback } from "./shared/playback.js";
import { createTreeCanvas } from "./tree_canvas.js";

const screen = document.getElementById("search-tree");
const findPart = (name) => screen.querySelector(`.tree-${name}`);
const { style, boxes, steps } = JSON.parse(screen.dataset.trace);
const playback = createPlayback(screen, showStep, { frameName: "Step" });
const canvas = createTreeCanvas(findPart("canvas"), steps, playback.seek);
const board = createBoard(findPart("board"), style);

// Each jump goes to the first later step that satisfies its predicate.
const jumps = [
  {
    button: document.getElementById("finish-node"),
    isTarget: (step, currentStep) =>
      step.kind === "return" && listPath(currentStep.boxIndex).includes(step.boxIndex),
  },
  { button: document.getElementById("next-cutoff"), isTarget: (step) => step.kind === "cutoff" },
];

function findTargetIndex({ isTarget }) {
  const currentIndex = playback.getFrameIndex();
  return steps.findIndex((step, index) => index > currentIndex && isTarget(step, steps[currentIndex]));
}

function listPath(boxIndex) {
  return boxIndex === null ? [] : [...listPath(boxes[boxIndex].parentIndex), boxIndex];
}

function createPathItem(boxIndex) {
  const label = createElement("span", {}, canvas.getLabel(boxIndex).join(", "));
  return createElement("li", {}, createElement("b", {}, boxes[boxIndex].caption), label);
}

function showStep(stepIndex) {
  const { kind, boxIndex, explanation } = steps[stepIndex];
  const path = listPath(boxIndex);
  const positions = path.map((index) => boxes[index].position);
  canvas.show(stepIndex, path);
  board.show(positions.at(-1), { earlierPositions: positions.slice(0, -1) });
  findPart("explanation").textContent = explanation;
  findPart("explanation").dataset.kind = kind;
  findPart("counter").textContent = `Step ${stepIndex + 1} of ${steps.length}`;
  findPart("path").replaceChildren(...path.map(createPathItem));
  // The attribute `disabled` would remove the keyboard focus.
  for (const jump of jumps) jump.button.ariaDisabled = findTargetIndex(jump) < 0;
}

function handleKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("form")) return;
  jumps.find(({ button }) => button.ariaKeyShortcuts === event.key.toUpperCase())?.button.click();
}

for (const jump of jumps) {
  jump.button.addEventListener("click", () => {
    const targetIndex = findTargetIndex(jump);
    if (targetIndex >= 0) playback.seek(targetIndex);
  });
}
findPart("zoom").addEventListener("change", ({ target }) => {
  screen.style.setProperty("--tree-zoom", target.value);
  showStep(playback.getFrameIndex());
});
document.addEventListener("keydown", handleKey);
findPart("controls").prepend(playback.element);
playback.setFrameCount(steps.length);
playback.seek(0);
