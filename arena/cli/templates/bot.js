// An agent for any game. Arena writes one JSON message a line, and each "move" needs a one-line answer.
// Standard output is for answers only: log with console.error.
import { createInterface } from "node:readline";

// A move has actions, observation, history, time_left and seed. Return one of move.actions.
function chooseAction(move) {
  return move.actions[move.seed % BigInt(move.actions.length)];
}

// A seed can have more digits than a Number holds.
function parseMessage(line) {
  return JSON.parse(line, (key, value, { source }) => (key === "seed" ? BigInt(source) : value));
}

// Slow set-up belongs here, before the first read.
for await (const line of createInterface({ input: process.stdin })) {
  const message = parseMessage(line);
  if (message.type === "start") {
    console.error(`playing ${message.game} in seat ${message.seat}`);
  } else if (message.type === "move") {
    console.log(JSON.stringify({ action: chooseAction(message) }));
  }
}
