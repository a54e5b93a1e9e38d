// Shows the replays that viewer.html embeds in a report or a feedback page.
import { createViewer } from "./viewer.js";

const replaySelect = document.getElementById("replay-select");
const viewer = createViewer(document.getElementById("viewer"));

async function loadSelectedReplay(frameIndex) {
  const [option] = replaySelect.selectedOptions;
  const bytes = Uint8Array.from(atob(option.dataset.encoded), (character) => character.charCodeAt(0));
  const replay = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
  if (option.selected) viewer.load(replay, frameIndex);
}

async function openRow({ dataset }) {
  replaySelect.value = dataset.game;
  await loadSelectedReplay(Number(dataset.ply) + 1);
  replaySelect.scrollIntoView();
  replaySelect.focus();
}

const gameIds = new Set([...replaySelect.options].map(({ value }) => value));
for (const row of document.querySelectorAll("tr[data-game]")) {
  if (!gameIds.has(row.dataset.game)) continue;
  row.classList.add("playable");
  row.tabIndex = 0;
  row.addEventListener("click", () => openRow(row));
  row.addEventListener("keydown", ({ key }) => key === "Enter" && openRow(row));
}
replaySelect.addEventListener("change", () => loadSelectedReplay(0));
loadSelectedReplay(0);
