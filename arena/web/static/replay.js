// The Replay page. The fragment #ply=N denotes the position after N plies.
import { createViewer } from "./shared/viewer.js";

const RETRY_INTERVAL_MS = 500;
// Browsers limit the rate of history updates, which autoplay would exceed.
const FRAGMENT_DELAY_MS = 150;

const container = document.getElementById("viewer");
const playOnLink = document.getElementById("play-on");
const mistakeStatus = document.getElementById("mistake-status");
const replay = JSON.parse(container.dataset.replay);
const viewer = createViewer(container, { onFrameChange: updateLinks });
let fragmentTimer;

function parseFragment() {
  return Number(/^#ply=(\d+)$/.exec(location.hash)?.[1] ?? Number.NaN);
}

function updateLinks(ply) {
  clearTimeout(fragmentTimer);
  fragmentTimer = setTimeout(() => history.replaceState(null, "", `#ply=${ply}`), FRAGMENT_DELAY_MS);
  for (const link of document.querySelectorAll("#seat-views a")) link.hash = `ply=${ply}`;
  if (!playOnLink) return;
  playOnLink.search = playOnLink.search.replace(/ply=\d+/, `ply=${ply}`);
  playOnLink.hidden = "endsTerminal" in playOnLink.dataset && ply === replay.frames.length - 1;
}

async function fetchMistakes() {
  const response = await fetch(mistakeStatus.dataset.url);
  if (response.status === 202) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_INTERVAL_MS));
    return fetchMistakes();
  }
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

async function showMistakes() {
  try {
    const mistakes = await fetchMistakes();
    viewer.setMistakes(mistakes);
    const count = `${mistakes.length || "no"} mistake${mistakes.length === 1 ? "" : "s"}`;
    mistakeStatus.textContent = `The solver found ${count} in the positions that it could finish.`;
  } catch (error) {
    mistakeStatus.textContent = `The moves could not be judged: ${error.message}`;
  }
}

viewer.load(replay, parseFragment() || 0);
if (playOnLink) viewer.actionsElement.append(playOnLink);
if (mistakeStatus) showMistakes();
addEventListener("hashchange", () => parseFragment() >= 0 && viewer.seek(parseFragment()));
