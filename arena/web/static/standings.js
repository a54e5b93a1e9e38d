// Polls the version of the run, and replaces the standings when it changes.
import { replaceKeepingState } from "./view_state.js";

const POLL_INTERVAL_MILLISECONDS = 1000;
const container = document.getElementById("standings");
const connectionStatus = document.getElementById("connection-status");

async function fetchResponse(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response;
}

async function updateStandings() {
  const { version } = await (await fetchResponse("/api/standings/version")).json();
  if (version === container.dataset.version) return;
  // The server has escaped every name in this document.
  const page = new DOMParser().parseFromString(await (await fetchResponse("/")).text(), "text/html");
  const replacement = page.getElementById("standings");
  replaceKeepingState(container, [...replacement.childNodes]);
  container.dataset.version = replacement.dataset.version;
}

function showStatus(text) {
  // A screen reader announces every assignment.
  if (connectionStatus.textContent !== text) connectionStatus.textContent = text;
}

async function pollVersion() {
  try {
    if (!document.hidden) await updateStandings();
    showStatus("");
  } catch (error) {
    showStatus(`These standings are not updating (${error.message}). Retrying.`);
  }
  setTimeout(pollVersion, POLL_INTERVAL_MILLISECONDS);
}

setTimeout(pollVersion, POLL_INTERVAL_MILLISECONDS);
