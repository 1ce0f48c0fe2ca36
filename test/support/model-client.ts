/** A shell agent's line that sends one Messages request through the proxy, and prints its status. */
export function asksModel(model = 'sample-model') {
  const body = { model, messages: [], tools: [{ name: 'Read' }] };
  const headers = '{ "x-api-key": process.env.LAZY_MODEL_KEY }';
  return posts('/v1/messages', headers, body, 'console.log(answer.statusCode)');
}

/** One that asks the policy about a call, as an agent's hook does. */
export function asksPolicy(name: string, input: object) {
  const headers = '{ authorization: "Bearer " + process.env.LAZY_MODEL_KEY }';
  return posts('/.lazy/judge', headers, { name, input });
}

/** Loading `fetch` would cost more than the rest of the agent's turn. */
function posts(path: string, headers: string, body: object, atEnd = '') {
  return `node -e 'http.request(process.env.LAZY_MODEL_URL + "${path}", {
    method: "POST", headers: ${headers}, agent: false,
  }, (answer) => answer.toArray().then(() => { ${atEnd} })).end(process.argv[1])' '${JSON.stringify(body)}'`;
}
