import { expect, test } from 'vitest';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { visitorOf } from './visitor';

test("an agent's token opens nothing, while its turn lasts", async () => {
  const p = project({
    agent: `echo "$LAZY_MCP_TOKEN" > "$HOME/token"; await_file go
      lazy-agent call lazy_status > /dev/null; echo 'The token still works.'`,
  });
  const task = await p.start('t');
  await expect.poll(() => textOf(p.homeFile(task, 'token'))).toMatch(/^\S{20,}\n$/);
  const token = textOf(p.homeFile(task, 'token')).trim();
  const visitor = visitorOf((await p.lazy('daemon', 'status')).dashboardUrl);

  const ways: Record<string, string>[] = [
    { authorization: `Bearer ${token}` },
    { 'x-api-key': token },
    { cookie: `lazy-${p.layout().id}=${token}` },
  ];
  for (const headers of ways) {
    for (const path of ['/', '/api/session', '/mcp', `/sign-in?ticket=${token}`]) {
      expect((await visitor.send(path, { headers })).status).toBe(401);
    }
    expect((await visitor.send('/mcp', { method: 'POST', headers })).status).toBe(401);
    expect(await visitor.upgrade({ ...headers, origin: visitor.origin })).toBe(401);
  }

  p.release(task, 'go');
  expect((await p.settled('t')).turns.at(-1).content).toContain('The token still works.');
});

/** Prints what each way to the port in `~/go` leads to: a status and a body, or an error's code. */
const PROBE = `
const { request } = require('node:http');
const port = require('node:fs').readFileSync(process.env.HOME + '/go', 'utf8');
const proxy = new URL(process.env.HTTP_PROXY);
const headers = { host: 'lazy.localhost:' + port, authorization: 'Bearer ' + process.env.LAZY_MCP_TOKEN };
const ask = (options) => new Promise((done) => request(options)
  .on('response', async (response) => done(response.statusCode + ' ' + (await response.toArray()).join('')))
  .on('connect', (response, socket) => { socket.destroy(); done(String(response.statusCode)); })
  .on('error', (error) => done(error.code))
  .end());
(async () => {
  const results = { direct: await ask({ host: '127.0.0.1', port, path: '/api/session', headers }) };
  for (const name of ['lazy.localhost', '127.0.0.1', '[::1]']) {
    const via = { host: proxy.hostname, port: proxy.port, headers };
    results[name] = await ask({ ...via, path: 'http://' + name + ':' + port + '/api/session' });
    results['tunnel ' + name] = await ask({ ...via, method: 'CONNECT', path: name + ':' + port });
  }
  console.log(JSON.stringify(results));
})();
`;

describeIf('engine', "a task's container", () => {
  test('has no way to the dashboard, and is not signed in even when it is given one', async () => {
    const p = project({
      runner: 'docker',
      agent: 'await_file go; node probe.cjs',
      repository: { files: { 'probe.cjs': PROBE } },
    });
    const { port } = new URL((await p.lazy('daemon', 'start')).dashboardUrl);
    const results = async () => JSON.parse((await p.settled('t')).turns.at(-1).content);
    const task = await p.start('t');
    writeFiles('/', { [p.homeFile(task, 'go')]: port });

    const refused = expect.stringMatching(/^403 lazy refused/);
    expect(await results()).toEqual({
      direct: 'ECONNREFUSED',
      'lazy.localhost': refused,
      '127.0.0.1': refused,
      '[::1]': refused,
      'tunnel lazy.localhost': '403',
      'tunnel 127.0.0.1': '403',
      'tunnel [::1]': '403',
    });

    const allowed = [`lazy.localhost:${port}`, `127.0.0.1:${port}`];
    p.configure({ proxy: { policy: { egress_allowlist: allowed } } });
    await p.lazy('resume', 't');
    expect(await results()).toMatchObject({
      'lazy.localhost': expect.stringMatching(/^401 .*not_signed_in/),
      '127.0.0.1': expect.stringMatching(/^421 .*wrong_host/),
    });
  });
});
