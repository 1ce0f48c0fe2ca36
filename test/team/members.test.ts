import { expect, test } from 'vitest';
import { project } from '../support/project';
import { addMember, enableTeam } from '../support/team';

test('an invited member is known on their connection', async () => {
  const p = project();
  await enableTeam(p);
  const viewer = await addMember(p, 'viewer', 'Reader');
  expect((await viewer.call('lazy/team/me', {})).member).toMatchObject({
    name: 'Reader',
    role: 'viewer',
  });
  expect(await viewer.link()).toContain('/sign-in?ticket=');
});
