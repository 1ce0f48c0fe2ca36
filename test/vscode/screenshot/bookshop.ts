import { shellQuote } from '../../../shared/shell-quote';
import { calls, commits, says } from '../support/agent-steps';
import type { WindowProject } from '../support/window-project';

const LOGIN = `from shop import sessions, users
from shop.http import Response


def log_in(request):
    user = users.find(request.form["email"])
    if user is None or not user.has_password(request.form):
        return Response(401, "Wrong email or password")

    session = sessions.start(user)
    return Response(303, "/account", cookie=session.token)


def log_out(request):
    sessions.end(request.cookie)
    return Response(303, "/")
`;

const LIMITED_LOGIN = LOGIN.replace(
  'import Response\n',
  'import Response\nfrom shop.limiter import Limiter\n\nattempts = Limiter(limit=5, minutes=15)\n',
)
  .replace(
    '    user = users.find(',
    `    key = (request.form["email"], request.address)
    if wait := attempts.wait_for(key):
        return Response(429, retry_after=wait)

    user = users.find(`,
  )
  .replace(
    '        return Response(401',
    '        attempts.record(key)\n        return Response(401',
  )
  .replace('    session = ', '    attempts.forget(key)\n    session = ');

const LIMITER = `import time
from collections import defaultdict


class Limiter:
    def __init__(self, limit, minutes):
        self.limit, self.window = limit, minutes * 60
        self.failures = defaultdict(list)

    def wait_for(self, key):
        start = time.time() - self.window
        recent = [at for at in self.failures[key] if at > start]
        return recent[0] - start if len(recent) >= self.limit else 0

    def record(self, key):
        self.failures[key].append(time.time())

    def forget(self, key):
        self.failures.pop(key, None)
`;

const loginTest = (status: number) => `def test_wrong_password(client):
    assert client.log_in("reader@example.test", "guess").status == 401


def test_many_wrong_passwords(client):
    for _ in range(10):
        response = client.log_in("reader@example.test", "guess")
    assert response.status == ${status}
`;

const cart = (price: string) => `def total(cart):\n    return sum(${price} for line in cart)\n`;

export const BOOKSHOP = {
  repository: {
    name: 'bookshop',
    files: {
      'README.md': '# Bookshop\n',
      'shop/login.py': LOGIN,
      'shop/cart.py': cart('line.price'),
      'tests/test_login.py': loginTest(401),
    },
  },
  config: { permissions: { protected: ['tests/**'] } },
};

const ANSWER =
  'By email alone, anyone could lock a customer out by guessing wrong five times. With the address in the key, only the guesser waits.';

const RATE_LIMIT = `if [ "$LAZY_TURN_KIND" = ask ]; then ${says(ANSWER)}; exit; fi
${commits('Limit failed logins', {
  'shop/login.py': LIMITED_LOGIN,
  'shop/limiter.py': LIMITER,
  'tests/test_login.py': loginTest(429),
})}
${calls('lazy_justify_protected', {
  file: 'tests/test_login.py',
  reason: 'It expected a tenth wrong password to get a 401, which is what this task changes.',
})}
${calls('lazy_report', {
  sections: [
    {
      kind: 'behavior_change',
      body: 'After five wrong passwords in 15 minutes, a login gets a 429.',
    },
    { kind: 'how_to_verify', body: '1. Run `pytest tests/test_login.py`.' },
  ],
})}
${says('Failed logins are now limited to five in 15 minutes.')}`;

const ROUND_PRICES = `${commits('Round each line', { 'shop/cart.py': cart('round(line.price, 2)') })}
${calls('lazy_raise', {
  blocking: true,
  content: 'Round half a cent up, or to even?',
  options: ['Up, as the till does', 'To even'],
})}`;

const worksOn = (message: string) =>
  `${calls('lazy_update_progress', { message })}; echo ${shellQuote(message)}; await_file never`;

/** Tasks in each state, and one with a question that has been answered. */
export async function stageTasks(project: WindowProject) {
  async function start(code: string, goal: string, agent: string) {
    project.agentFor(code, agent);
    await project.lazy('start', '--code', code, '--goal', goal);
  }
  await start('rate-limit', 'Limit failed logins', RATE_LIMIT);
  await project.settled('rate-limit');
  await start('round-prices', 'Round prices to cents', ROUND_PRICES);
  await project.settled('round-prices');
  await start('isbn-search', 'Search by ISBN', worksOn('Running the tests'));
  await start('gift-cards', 'Sell gift cards', worksOn('Writing the migration'));
  await project.lazy(
    'create',
    '--code',
    'gift-emails',
    '--goal',
    'Email gift cards',
    '--parent',
    'gift-cards',
  );

  const line = LIMITED_LOGIN.split('\n').findIndex((text) => text.includes('key = ')) + 1;
  const place = ['--file', 'shop/login.py', '--line', String(line)];
  await project.text(
    'ask',
    'rate-limit',
    ...place,
    '-m',
    'Why key on the address as well as the email?',
  );
}
