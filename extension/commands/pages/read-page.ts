import { buffer } from 'node:stream/consumers';
import { problemOf, problemText } from '../../../shared/refusal';
import type { Project } from '../../connection/project';
import { checkPage, forecastPage } from './merge-pages';
import type { Page } from './page-path';
import { problemBlock, taskPage } from './task-page';

export async function readPage(project: Project, page: Page): Promise<Uint8Array> {
  if (page.kind === 'artifact') {
    const client = await project.client();
    const { stream } = await client.call('lazy/artifacts/get', {
      task: page.task,
      artifact: page.id,
    });
    return buffer(client.read(stream));
  }
  const text = await textOf(project, page).catch((error: unknown) => {
    const problem = problemOf(error);
    return page.kind === 'check' ? problemText(problem) : problemBlock(problem);
  });
  return Buffer.from(text);
}

async function textOf(project: Project, page: Page): Promise<string> {
  const client = await project.client();
  if (page.kind === 'forecast') return forecastPage(await client.all('lazy/forecast/list', {}));
  const params = { task: page.task };
  if (page.kind === 'check') {
    return checkPage(page.task, (await client.call('lazy/checks/last', params)).check);
  }
  const [task, { report }, reviews, turns, notes, { artifacts }] = await Promise.all([
    client.call('lazy/tasks/get', params),
    client.call('lazy/reports/get', params),
    client.all('lazy/reviews/list', params),
    client.all('lazy/turns/list', params),
    client.all('lazy/notes/list', params),
    client.call('lazy/artifacts/list', params),
  ]);
  return taskPage({ task, report, reviews, turns, notes, artifacts });
}
