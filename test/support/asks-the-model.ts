/**
 * A shell agent that sends one request to its profile's endpoint, and fails if that does. Loading
 * `fetch` would cost more than the rest of its turn.
 */
export const ASKS_ONCE = `node -e 'http.request(process.env.LAZY_MODEL_URL + "/v1/messages", {
  method: "POST",
  headers: { "x-api-key": process.env.LAZY_MODEL_KEY },
  agent: false,
}, (answer) => {
  process.exitCode = answer.statusCode < 300 ? 0 : 1;
  answer.on("error", () => process.exit(1)).on("end", () => console.log()).pipe(process.stdout);
}).end(JSON.stringify({ model: "m", messages: [], tools: [{ name: "t" }] }))'`;
