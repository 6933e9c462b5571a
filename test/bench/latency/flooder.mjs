// The flood comes from a process of its own, so that it delays no reply to the one that measures.
import { optionsFromParent, serveParent } from '../child.mjs';
import { httpClient } from '../load/http-client.mjs';
import { mcpCaller, MODERN } from '../load/mcp-caller.mjs';
import { timedRound } from '../load/timed-round.mjs';

const { url, apiKey, concurrency } = optionsFromParent();
const http = httpClient(url, concurrency);
const operate = mcpCaller(http, MODERN, apiKey);

serveParent({
  answer: ({ seconds }) => timedRound({ seconds, concurrency, operate }),
  stop: http.close,
});
