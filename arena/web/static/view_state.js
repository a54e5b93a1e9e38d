// Replaces content without losing the focus, the scroll offsets or the open disclosures.

/** Maps a key to each stateful element. A link's key has its URL, so the focus follows an agent that changes rank. */
function indexElements(container) {
  const elements = new Map();
  const counts = new Map();
  for (const element of container.querySelectorAll("a, details, summary, .scroll, pre")) {
    const heading = element.closest("section")?.querySelector("h2")?.textContent;
    const identity = JSON.stringify([heading, element.tagName, element.getAttribute("href")]);
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    elements.set(identity + counts.get(identity), element);
  }
  return elements;
}

/** Replaces the children of `container` with `nodes`. */
export function replaceKeepingState(container, nodes) {
  const { scrollX, scrollY } = window;
  const states = [...indexElements(container)]
    .map(([key, element]) => ({
      key,
      isOpen: element.open,
      scrollLeft: element.scrollLeft,
      hasFocus: element === document.activeElement,
    }))
    .filter((state) => state.isOpen || state.scrollLeft || state.hasFocus);
  container.replaceChildren(...nodes);
  const elements = indexElements(container);
  for (const { key, isOpen, scrollLeft, hasFocus } of states) {
    const element = elements.get(key);
    if (!element) continue;
    if (isOpen) element.open = true;
    element.scrollLeft = scrollLeft;
    if (hasFocus) element.focus({ preventScroll: true });
  }
  window.scrollTo(scrollX, scrollY);
}
