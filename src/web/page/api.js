// Talking to the server, which alone knows the rules.

import { say } from "./words.js";

async function post(route, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  const response = await fetch(`api/${route}`, request).catch((cause) => {
    throw signal?.aborted ? cause : new Error(say("noServer"));
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(response.status === 413 ? say("tooLarge") : refusal.error);
}

export async function ask(route, body) {
  return (await post(route, body)).json();
}

/** Calls `hear` with each object of a stream. Aborting `signal` stops the search behind it. */
export async function listen(route, body, signal, hear) {
  const reader = (await post(route, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop();
    for (const object of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (object.error) throw new Error(object.error);
      hear(object);
    }
  }
  signal.throwIfAborted();
}
