// The controls that step through frames: buttons, a slider, keys, and autoplay with a speed.
import { createElement } from "./elements.js";

const FRAME_RATES = [0.5, 1, 2, 4, 8, 16, 32];
const DEFAULT_FRAME_RATE = 2;
const TEXT_FIELDS = "input:not([type=range]), textarea";
const SPACE_CONSUMERS = `${TEXT_FIELDS}, button, select, summary`;

function createButton(text, label, onClick) {
  const button = createElement("button", { type: "button", "aria-label": label, title: label }, text);
  button.addEventListener("click", onClick);
  return button;
}

function createSpeedSelect() {
  const options = FRAME_RATES.map(
    (rate) => new Option(`${rate}/s`, rate, false, rate === DEFAULT_FRAME_RATE),
  );
  return createElement("select", { "aria-label": "Speed", title: "Steps per second" }, ...options);
}

function isInViewport(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight && bottom > 0;
}

/** Creates the controls. `onFrame` receives each frame index to show. Keys work while `keyScope` is in view. */
export function createPlayback(keyScope, onFrame, { frameName = "Ply" } = {}) {
  const slider = createElement("input", { type: "range", min: 0, max: 0, value: 0, "aria-label": frameName });
  const speedSelect = createSpeedSelect();
  const playButton = createElement("button", { type: "button", class: "autoplay" }, "Play");
  const getFrameIndex = () => slider.valueAsNumber;
  const isAtEnd = () => slider.value === slider.max;
  let timer = null;

  function showFrame(frameIndex) {
    slider.value = Math.max(0, Math.min(frameIndex, slider.max));
    onFrame(getFrameIndex());
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    playButton.textContent = "Play";
  }

  function play() {
    clearInterval(timer);
    if (isAtEnd()) showFrame(0);
    playButton.textContent = "Pause";
    timer = setInterval(() => {
      showFrame(getFrameIndex() + 1);
      if (isAtEnd()) pause();
    }, 1000 / speedSelect.value);
  }

  function seek(frameIndex) {
    pause();
    showFrame(frameIndex);
  }

  const toggleAutoplay = () => (timer === null ? play() : pause());
  const keyActions = {
    Home: () => seek(0),
    ArrowLeft: () => seek(getFrameIndex() - 1),
    ArrowRight: () => seek(getFrameIndex() + 1),
    End: () => seek(Infinity),
    " ": toggleAutoplay,
  };

  function handleKey(event) {
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const isHandled =
      event.defaultPrevented || event.target.matches(event.key === " " ? SPACE_CONSUMERS : TEXT_FIELDS);
    if (!keyActions[event.key] || hasModifier || isHandled || !isInViewport(keyScope)) return;
    event.preventDefault();
    keyActions[event.key]();
  }

  playButton.addEventListener("click", toggleAutoplay);
  slider.addEventListener("input", () => seek(getFrameIndex()));
  speedSelect.addEventListener("change", () => timer !== null && play());
  document.addEventListener("keydown", handleKey);
  const element = createElement(
    "div",
    { class: "playback" },
    slider,
    createButton("«", "First position", keyActions.Home),
    createButton("‹", "Step back", keyActions.ArrowLeft),
    playButton,
    createButton("›", "Step forward", keyActions.ArrowRight),
    createButton("»", "Last position", keyActions.End),
    speedSelect,
  );
  return {
    element,
    seek,
    getFrameIndex,
    setFrameCount(frameCount) {
      slider.max = frameCount - 1;
    },
  };
}
