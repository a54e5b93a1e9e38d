// The form that starts a game.
import { createGame } from "./play_api.js";

const form = document.getElementById("setup");
const errorElement = document.getElementById("error");
const startButton = form.querySelector("button");

function readSpec(fields, name) {
  const target = fields.get(name);
  const options = fields.get(`${name}Options`).trim();
  if (!options) return target;
  return target.startsWith("level=") ? `alphabeta:${target},${options}` : `${target}:${options}`;
}

function readSetup() {
  const fields = new FormData(form);
  const start = fields.has("from")
    ? { from: Number(fields.get("from")), ply: Number(fields.get("ply")) }
    : { game: readSpec(fields, "game") };
  return { ...start, agent: readSpec(fields, "agent"), seat: Number(fields.get("seat")) };
}

function setBusy(isBusy) {
  startButton.disabled = isBusy;
  startButton.textContent = isBusy ? "Starting…" : "Start";
}

form.addEventListener("change", ({ target }) => {
  if (target.matches("select")) form.elements[`${target.name}Options`].value = "";
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  setBusy(true);
  errorElement.hidden = true;
  try {
    location.assign(await createGame(readSetup()));
  } catch (error) {
    errorElement.textContent = error.message;
    errorElement.hidden = false;
    setBusy(false);
  }
});

// The back button may restore the page as it was left.
window.addEventListener("pageshow", () => setBusy(false));
