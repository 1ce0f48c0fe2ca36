import { calls, commits, says } from '../../vscode/support/agent-steps';
import { png } from './png';
import type { DashboardOptions } from './start-dashboard';

export const GOAL = 'Round prices to whole cents';

const PICTURE = png(320, 180, [60, 200, 120]).toString('base64');
const filler = (name: string, count: number) =>
  Array.from(
    { length: count },
    (_, index) => `export const ${name}${index + 1} = ${index + 1};\n`,
  ).join('');

/** Line 33 is the return of `total`, and line 76 the currency. */
const cart = (sum: string, currency: string) =>
  `${filler('rate', 30)}export function total(items) {\n  const sum = items.reduce((all, item) => all + item.price, 0);\n  return ${sum};\n}\n\n${filler('zone', 40)}export const currency = '${currency}';\n`;

const guide = (pricing: string, more: string) =>
  `# The shop\n\nA small shop.\n\n## Shipping\n\nParcels leave on Mondays.\n\n## Pricing\n\n${pricing}\n\n- Tax is included\n${more}`;

const DIAGRAM = '```mermaid\nflowchart LR\n  items --> sum --> rounded\n```\n';

export const ROUNDED_CART = cart('roundCents(sum)', 'EUR');

export const REPORT = {
  sections: [
    {
      kind: 'behavior_change',
      body: '## Totals\n\nA total is now a whole number of cents.\n\n- Half a cent rounds up\n- The wording follows in write-docs',
    },
    {
      kind: 'how_to_verify',
      body: '1. Run the tests.\n\n   ```sh\n   $ npm ci\n   $ npm test\n   ```\n\n2. Open the cart and read its total.',
    },
    { kind: 'implementation', body: `One function does the rounding.\n\n${DIAGRAM}` },
  ],
  presentation: {
    groups: [
      {
        title: 'Rounding',
        summary: 'The sum is rounded once, at the end.',
        items: [
          {
            kind: 'snippet',
            file: 'src/cart.js',
            start: 31,
            end: 34,
            note: 'This is the one caller.',
          },
          { kind: 'file', file: 'src/round.ts' },
        ],
      },
      { title: 'The guide', tier: 'docs', items: [{ kind: 'file', file: 'README.md' }] },
    ],
    screenshots: [
      { artifact: 'cart.png', caption: 'The cart after the change' },
      { artifact: 'logo.png', caption: 'The new logo' },
    ],
  },
};

const FIRST_TURN = [
  `echo ${PICTURE} | base64 -d > logo.png; cp logo.png cart.png`,
  calls('lazy_artifact_add', { path: 'cart.png' }),
  calls('lazy_artifact_add', { path: 'logo.png' }),
  'rm cart.png old.txt',
  commits('Round the total', {
    'src/cart.js': ROUNDED_CART,
    'src/round.ts':
      '/** Half a cent rounds up. */\nexport function roundCents(cents: number): number {\n  return Math.round(cents);\n}\n',
    'test/cart.test.js': 'expect(total([{ price: 1.5 }])).toBe(2);\n',
    'README.md': guide('Prices are whole cents.', `- Rounding happens once\n\n${DIAGRAM}`),
  }),
  calls('lazy_justify_protected', {
    file: 'test/cart.test.js',
    reason: 'The total is rounded now.',
  }),
  calls('lazy_raise', {
    blocking: true,
    content: 'Should half a cent round up?',
    options: ['Up', 'To even'],
  }),
  calls('lazy_raise', { blocking: false, content: 'The zones are never used.' }),
  calls('lazy_report', REPORT),
  calls('lazy_final', { note: 'Totals are rounded.' }),
  says('The total is rounded.'),
].join('\n');

const FINDING = {
  severity: 'high',
  file: 'src/round.ts',
  line: 3,
  body: 'A negative half rounds towards zero.',
};

/** Later turns of work wait for the file `go`, and then add one commit. */
export const ROUNDING_AGENT = `case $LAZY_TURN_KIND in
ask) ${says('Because half a cent cannot be paid.')} ;;
review) ${calls('lazy_submit_review', { verdict: 'needs_work', findings: [FINDING], security: 'None found.', data_integrity: 'None found.' })} ;;
*) if [ "$turn" = 1 ]; then
${FIRST_TURN}
else
${calls('lazy_update_progress', { message: 'Reading the feedback' })}
echo 'Thinking it over.'
await_file go
echo "// turn $turn" >> src/round.ts; commit "Follow the feedback"
fi ;;
esac`;

/** A project whose task `prices` has one of everything to review. */
export const SHOP: DashboardOptions = {
  repository: {
    name: 'shop',
    files: {
      'src/cart.js': cart('sum', 'USD'),
      'test/cart.test.js': 'expect(total([{ price: 1.5 }])).toBe(1.5);\n',
      'README.md': guide('Prices may have fractions.', ''),
      'old.txt': 'Unused.\n',
      'logo.png': png(240, 180, [220, 90, 60]),
    },
  },
  config: {
    permissions: { protected: ['test/**'] },
    automation: {
      maintain: [
        { title: 'Changelog', pattern: 'CHANGELOG.md', instructions: 'Say what users get.' },
      ],
    },
  },
  async prepare(project) {
    project.agentFor('prices', ROUNDING_AGENT);
    await project.lazy(
      'start',
      '--code',
      'prices',
      '--goal',
      GOAL,
      '--prompt',
      'Nobody can pay **half a cent**.',
    );
    await project.settled('prices');
  },
};
