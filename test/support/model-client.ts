/** A shell agent's line that sends one Messages request through the proxy, and prints its status. */
export function asksModel(model = 'sample-model') {
  const body = JSON.stringify({ model, messages: [], tools: [{ name: 'Read' }] });
  return `node -e 'fetch(process.env.LAZY_MODEL_URL + "/v1/messages", {
    method: "POST", headers: { "x-api-key": process.env.LAZY_MODEL_KEY }, body: process.argv[1],
  }).then(async (answer) => { await answer.text(); console.log(answer.status); })' '${body}'`;
}

/** One that asks the policy about a call, as an agent's hook does. */
export function asksPolicy(name: string, input: object) {
  return `node -e 'fetch(process.env.LAZY_MODEL_URL + "/.lazy/judge", {
    method: "POST", headers: { authorization: "Bearer " + process.env.LAZY_MODEL_KEY }, body: process.argv[1],
  }).then((answer) => answer.text())' '${JSON.stringify({ name, input })}'`;
}
