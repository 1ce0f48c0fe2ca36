import { expect, it } from 'vitest';
import { engine } from '../support/engine';
import { describeIf } from '../support/requirements';
import { shellAgent } from '../support/shell-agent';
import { addMember, enableTeam } from '../support/team';
import { calls, commits } from '../vscode/support/agent-steps';
import { button, dialog, gone, link, sees, statusBar, tab } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';
import { enter, panel, shows } from './support/terminal';

const STEP = '1. Look around.\n\n   ```sh\n   echo "at home: $(ls ~)"\n   ```';
const AGENT = [
  'touch ~/agents',
  commits('Add c', { c: 'c\n' }),
  calls('lazy_report', { sections: [{ kind: 'how_to_verify', body: STEP }] }),
].join('\n');

describeIf('vscode', "a member's terminals in the browser", () => {
  describeIf('engine', 'in a container of their own', () => {
    const dashboard = suiteDashboard({
      env: { DOCKER_HOST: engine().host },
      config: {
        runner: { type: 'docker' },
        docker: { image: engine().image },
        agents: { script: shellAgent(AGENT) },
      },
      async prepare(project) {
        await project.work('t');
      },
    });

    it('runs a step beside a shell, names the holder to others, and lets an admin end it', async () => {
      const { page, project } = dashboard;
      const admin = await enableTeam(project);
      const member = await addMember(project, 'member', 'Member One');
      await page.goto(await member.link('/tasks/t/shell'));
      await sees(page, /a container of your own/);
      await button(page, 'New').click();
      const shell = panel(page, 'Shell');
      await shows(shell, /you hold t\.[^]*[#$]\s*$/);
      await enter(page, 'touch ~/mine; echo made $?');
      await shows(shell, 'made 0');
      await sees(page, /held by Member One/);
      await dashboard.audit('own-shell');

      await tab(page, 'verify').click();
      await button(page, 'Run in shell').click();
      await shows(panel(page, 'Verify 1'), /^at home: mine$/m);

      await page.goto(await admin.link('/tasks/t/services'));
      await sees(page, /Member One is working in t/);
      await dashboard.audit('held-services');
      await tab(page, 'shell').click();
      await link(page, 'End the session').waitFor();
      expect(await button(page, 'New').isDisabled()).toBe(true);
      await dashboard.audit('held-shell');
      await link(page, 'End the session').click();
      await sees(dialog(page), /Closes the terminals of Member One/);
      await dashboard.audit('held-stop');
      await button(dialog(page), 'Stop').click();
      await gone(page.getByText('held by Member One'));
      await sees(statusBar(page), /Asks are answered/);
      await tab(page, 'shell').click();
      await expect.poll(() => button(page, 'New').isDisabled()).toBe(false);
    });
  });
});
