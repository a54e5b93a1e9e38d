// Reloads the list while the solver judges its games. Each request also starts the next step of judging.

const POLL_INTERVAL_MS = 700;

async function refreshList(list) {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const freshList = page.getElementById(list.id);
  if (!freshList || freshList.isEqualNode(list)) return list;
  const focusedId = list.contains(document.activeElement) ? document.activeElement.id : "";
  list.replaceWith(freshList);
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  return freshList;
}

let list = document.getElementById("game-list");
while (list?.hasAttribute("data-judging")) {
  await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
  if (!document.hidden) list = await refreshList(list).catch(() => list);
}
