// The way to Python's `answer`. Nothing else in the script knows that this is HTTP.
import {toJson} from "./json.js";

const PATIENCE_MS = 120_000;

// The query may be asked again later. Any other error is a refusal of it.
export class Unreachable extends Error {}

// Aborting `signal` also stops the work on the other side.
export async function ask(query, signal) {
  const signals = [AbortSignal.timeout(PATIENCE_MS), signal].filter(Boolean);
  let response, text;
  try {
    response = await fetch("cachecost-answer", {method: "POST", body: toJson(query), signal: AbortSignal.any(signals)});
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw new Unreachable("The server cannot be reached.");
  }
  if (response.ok && response.headers.get("Content-Type")?.includes("json")) return JSON.parse(text);
  if (response.status === 400) throw new Error(text);
  if (response.status === 413) throw new Error("That is too large to send.");
  if (response.status === 500) throw new Error("cachecost failed on that. The server's log says why.");
  const answered = response.ok ? "another page" : response.status;  // from a proxy
  throw new Unreachable(`The server cannot be reached: the answer was ${answered}.`);
}
