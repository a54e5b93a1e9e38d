// Requests to the API of the Play screen.

/** Returns the JSON of the response, or throws an Error with the server's message and its `status`. */
export async function requestJson(method, url, body) {
  const response = await fetch(url, { method, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not respond. Check that arena serve is running.");
  });
  const data = await response.json();
  if (!response.ok) throw Object.assign(new Error(data.error), { status: response.status });
  return data;
}

/** Creates a game from `setup`, and returns the URL of its page. */
export async function createGame(setup) {
  return (await requestJson("POST", "/api/play", setup)).url;
}
