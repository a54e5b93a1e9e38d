// The list of a replay's moves. Only the current move is in the tab order.
import { createElement } from "./elements.js";
import { getSeatClass } from "./graph.js";

function createMoveButton({ caption, move }, frameIndex) {
  const attributes = { type: "button", tabindex: -1, value: frameIndex, title: caption };
  if (!move) return createElement("button", attributes, caption);
  const ply = createElement("span", { class: "muted" }, `${frameIndex - 1}. `);
  return createElement("button", { ...attributes, class: getSeatClass(move.seat) }, ply, move.name);
}

/** Fills `container` with a button for each of `frames`. `onSeek` receives the frame index of a click. */
export function createMoveList(container, frames, onSeek) {
  const buttons = frames.map(createMoveButton);
  const list = createElement("div", { class: "move-list", role: "group", "aria-label": "Moves" });
  for (const button of buttons) list.append(button);
  list.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) onSeek(Number(button.value));
  });
  container.replaceChildren(list);
  let currentButton = buttons[0];
  return {
    select(frameIndex) {
      const hadFocus = document.activeElement.parentElement === list;
      currentButton.removeAttribute("aria-current");
      currentButton.tabIndex = -1;
      currentButton = buttons[frameIndex];
      currentButton.setAttribute("aria-current", "step");
      currentButton.tabIndex = 0;
      if (hadFocus) currentButton.focus({ preventScroll: true });
      // Unlike scrollIntoView, this never scrolls the page.
      list.scrollTop = currentButton.offsetTop - (list.clientHeight - currentButton.offsetHeight) / 2;
    },
    markMistakes(mistakesByPly) {
      for (const [frameIndex, button] of buttons.entries()) {
        button.classList.toggle("mistake", mistakesByPly.has(frameIndex - 1));
      }
    },
  };
}
