import { expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { describeIf } from '../support/requirements';
import { terminal } from '../support/terminal';

const AGENT = `if [ $LAZY_TASK = guarded ]; then echo "turn $turn" | tee a > b; else echo x > $LAZY_TASK; fi
  commit Work`;

describeIf('tmux', 'accept in a terminal', () => {
  test('asks for the approvals and the reason, which hold only for the work that was shown', async () => {
    const p = await drivenProject({
      agent: AGENT,
      config: { permissions: { protected: ['a', 'b'] } },
    });
    await p.worked('guarded');
    const { enter, press } = terminal(p);
    const question = /undecided +a \(changed\)\nundecided +b [^]*Approve 2 protected files\?/;
    const decisions = async () =>
      (await p.call('protected/list', 'guarded')).items.map(({ decision }) => decision);

    await enter('lazy accept guarded --yes', /error: .*nobody has decided on/);
    await enter('lazy accept guarded --json', /"protected_undecided"/);
    await enter('lazy accept guarded', question);
    await enter('', /error: .*nobody has decided on/);
    await enter('lazy accept guarded', question);
    await enter('y', /Why accept guarded\?/);
    await press('C-c', /Cancelled/);
    expect(await decisions()).toEqual([null, null]);

    await enter('lazy accept guarded', question);
    await p.call('turns/unblock', 'guarded', { message: 'Again.' });
    await p.rested('guarded');
    await enter('y', /Why accept/);
    await enter('Too early', /error: [^]*Your text is in/);
    expect(await decisions()).toEqual([null, null]);

    await enter('lazy accept guarded --approve-file a', /Approve 1 protected file\?/);
    await enter('y', /Why accept/);
    await enter('It reads well', /Accepted guarded/);
    expect(p.git('log', '-1', '--format=%B', 'main')).toContain('It reads well');
  });

  test('warns before it asks, as loop does, and asks nothing that a flag or a shut gate makes idle', async () => {
    const p = await drivenProject({ agent: AGENT });
    for (const code of ['doubted', 'plain']) await p.worked(code);
    await p.call('reviews/run', 'doubted');
    await p.create('unstarted');
    const { enter, press } = terminal(p);

    await enter('lazy loop doubted', /! The last review of doubted failed[^]*Nothing holds/);
    await press('C-c', /(?=[^]*[$#]$)/);
    await enter('lazy accept doubted', /! The last review of doubted failed[^]*Why accept/);
    expect(await enter('', /Accepted doubted/)).not.toContain('The last review');
    await enter('lazy accept plain --reason Fine', /Accepted plain/);
    await enter('lazy accept unstarted', /error: /);
  });
});
