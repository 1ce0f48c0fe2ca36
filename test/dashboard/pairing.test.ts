import type { Locator } from 'playwright-core';
import { expect, it } from 'vitest';
import { engine } from '../support/engine';
import { describeIf } from '../support/requirements';
import { callTool, say, scriptedModel } from '../support/scripted-model';
import { button, link, sees, tab } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';
import { panel, shows } from './support/terminal';

describeIf('vscode', 'Pair and Chat in the browser', () => {
  describeIf('claude', 'with the real Claude Code', () => {
    const dashboard = suiteDashboard({
      env: { DOCKER_HOST: engine().host, ANTHROPIC_API_KEY: 'sk-ant-api03-made-up-key' },
      config: {
        runner: { type: 'docker', network: 'none' },
        docker: { image: engine().image },
      },
    });

    /** Claude Code takes an Enter that comes with the words for part of a paste. */
    async function send(terminal: Locator, words: string) {
      await dashboard.page.keyboard.insertText(words);
      await shows(terminal, words);
      await dashboard.page.keyboard.press('Enter');
    }

    it('holds a pairing through a reload on another page, and links each to its turn', async () => {
      const { page, project } = dashboard;
      const model = await scriptedModel([say('First is in.')]);
      project.configure({
        agent: { agent_id: 'claude-code' },
        agents: { 'claude-code': { endpoint: model.url } },
      });
      await project.work('t');
      await dashboard.open('/tasks/t/shell');
      await button(page, 'Pair').click();
      const pair = panel(page, 'Pair');
      await shows(pair, /bypass permissions on/);
      await expect.poll(() => button(page, 'Pair').isDisabled()).toBe(true);

      await link(page, 'Inbox').click();
      const attached = new Promise<void>((resolve) =>
        page.once('websocket', (socket) =>
          socket.on('framesent', ({ payload }) => {
            if (payload.includes('lazy/terminals/attach')) resolve();
          }),
        ),
      );
      await page.reload();
      await attached;
      await page.goBack();
      await shows(pair, 'First is in.');
      await button(page, 'Go to Pair').click();
      model.push(
        callTool('Write', { file_path: '/workspace/paired', content: 'together' }),
        callTool('mcp__lazy__lazy_commit', { message: 'Add paired' }),
        say('It is committed.'),
      );
      await send(pair, 'Add a file for me');
      await shows(pair, 'It is committed.');
      await dashboard.audit('pair');
      await send(pair, '/exit');
      await link(pair, 'turn 2').click();
      await sees(page, 'Add a file for me');
      expect(await project.lazy('show', 't')).toMatchObject({ status: 'blocked', turnCount: 2 });

      await tab(page, 'shell').click();
      await button(page, 'Chat').click();
      const chat = panel(page, 'Chat');
      await shows(chat, 'It is committed.');
      model.push(say('Because you asked.'));
      await send(chat, 'Why that file');
      await shows(chat, 'Because you asked.');
      await button(chat, 'Close Chat').click();
      await link(chat, 'turn 3').waitFor();
    });
  });
});
