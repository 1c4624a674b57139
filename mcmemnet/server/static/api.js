// Talks to the server. Every failure is an error whose message can be shown as it is.

import { trouble } from "./notices.js";
import { askForToken } from "./token.js";

const TRIES = 4;

export class ApiError extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

async function once(method, address, body) {
  const sent = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(address, { method, cache: "no-store", ...sent });
    return [response, await response.text()];
  } catch {
    throw new ApiError("The server can't be reached. Check that it is still running.", "lost");
  }
}

function parsed(response, text) {
  let body;
  try {
    body = JSON.parse(text);
  } catch {
    // A proxy's page of its own: the status is all that can be told.
  }
  if (response.ok && body) return body;
  throw new ApiError(body?.error ?? `The server replied with status ${response.status}.`, body?.code);
}

const signIn = async (token) => parsed(...(await once("POST", "/api/token", { token })));

/** A server that is busy or wants its token has done nothing, so any request is safe to send again. */
export async function send(method, path, body, query = {}) {
  const address = `/api/${path}?${new URLSearchParams(query)}`;
  for (let tried = 1; ; tried++) {
    const [response, text] = await once(method, address, body);
    if (![401, 503].includes(response.status) || tried === TRIES) return parsed(response, text);
    if (response.status === 401) {
      await askForToken(signIn);
      continue;
    }
    const seconds = Number(response.headers.get("Retry-After") ?? 1) || 0;
    trouble("busy", "The server is busy with other questions. The page will try again in a moment.");
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    trouble("busy", "");
  }
}

export const get = (path, query) => send("GET", path, undefined, query);
export const post = (path, body = {}) => send("POST", path, body);
