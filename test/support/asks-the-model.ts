/** A shell agent that sends one request to its profile's endpoint, and fails if that does. */
export const ASKS_ONCE = `node -e 'fetch(process.env.LAZY_MODEL_URL + "/v1/messages", {
  method: "POST",
  headers: { "x-api-key": process.env.LAZY_MODEL_KEY },
  body: JSON.stringify({ model: "m", messages: [], tools: [{ name: "t" }] }),
}).then(async (answer) => { console.log(await answer.text()); process.exit(answer.ok ? 0 : 1); })'`;
