// Shows one step of a search on the drawing of search_tree_svg.py, and scrolls to the current node.

const SCROLL_MARGIN = 48;

/** Returns the scroll offset that centres an interval, or 0 if it is already well inside the viewport. */
function getScrollOffset(start, end, viewportStart, viewportEnd) {
  const isVisible = start >= viewportStart + SCROLL_MARGIN && end <= viewportEnd - SCROLL_MARGIN;
  return isVisible ? 0 : (start + end - viewportStart - viewportEnd) / 2;
}

/** Animates the SVG element in `container`. `onSelect` receives the first step of a node that is clicked. */
export function createTreeCanvas(container, steps, onSelect) {
  const groups = [...container.querySelectorAll(".node")];
  const stepIndicesByBox = Map.groupBy(steps.keys(), (index) => steps[index].boxIndex);
  const cutoffIndicesByBox = new Map(steps.map(({ prunedIndex }, index) => [prunedIndex, index]));
  const firstStepIndices = groups.map(
    (_, index) => stepIndicesByBox.get(index)?.[0] ?? cutoffIndicesByBox.get(index),
  );
  let shownIndex = steps.length - 1; // The server draws the finished tree.

  function getLabel(boxIndex) {
    const stepIndices = stepIndicesByBox.get(boxIndex);
    return steps[stepIndices.findLast((index) => index <= shownIndex) ?? stepIndices[0]].label;
  }

  function updateVisibility(boxIndex) {
    groups[boxIndex].classList.toggle("unvisited", firstStepIndices[boxIndex] > shownIndex);
  }

  function updateLabel(boxIndex) {
    const elements = groups[boxIndex].querySelectorAll(".label");
    for (const [index, line] of getLabel(boxIndex).entries()) elements[index].textContent = line;
  }

  function highlightPath(path) {
    for (const group of container.querySelectorAll(".on-path")) group.classList.remove("on-path", "current");
    for (const boxIndex of path) groups[boxIndex].classList.add("on-path");
    groups[path.at(-1)].classList.add("current");
  }

  // Unlike scrollIntoView, this never scrolls the page.
  function scrollToBox(boxIndex) {
    const box = groups[boxIndex].querySelector(".shape").getBoundingClientRect();
    const viewport = container.getBoundingClientRect();
    container.scrollBy(
      getScrollOffset(box.left, box.right, viewport.left, viewport.right),
      getScrollOffset(box.top, box.bottom, viewport.top, viewport.bottom),
    );
  }

  container.addEventListener("click", ({ target }) => {
    const group = target.closest(".node");
    if (group) onSelect(firstStepIndices[groups.indexOf(group)]);
  });
  return {
    /** Returns the lines of a visited box's label at the step that is shown. */
    getLabel,
    /** Shows the tree after step `stepIndex`. `path` lists the boxes from the root to that step's. */
    show(stepIndex, path) {
      const changedSteps = steps.slice(Math.min(shownIndex, stepIndex), Math.max(shownIndex, stepIndex) + 1);
      shownIndex = stepIndex;
      for (const { boxIndex, prunedIndex } of changedSteps) {
        updateVisibility(boxIndex);
        updateLabel(boxIndex);
        if (prunedIndex !== null) updateVisibility(prunedIndex);
      }
      highlightPath(path);
      const { prunedIndex } = steps[stepIndex];
      if (prunedIndex !== null) scrollToBox(prunedIndex);
      scrollToBox(path.at(-1)); // It has priority if both do not fit.
    },
  };
}
