import { describe, expect, it } from 'vitest';
import { suiteSite } from '../forge/landing/site';
import { addMember, enableTeam, type TestMember } from '../support/team';

const kept = () => undefined;

describe("a member's accept that a forge merges", () => {
  const p = suiteSite('github');
  let member: TestMember;

  it("names the member in the forge's commit, and in the history", async () => {
    await enableTeam(p);
    member = await addMember(p, 'member', 'Member One', kept);
    await p.submitted('direct');
    await member.call('lazy/merge/accept', { task: 'direct' });
    const format = '--format=%(trailers:key=Lazy-Accepted-By,valueonly)';
    expect(await p.onForge('log', '-1', format, 'origin/main')).toBe(
      'Member One <member.one@example.com>',
    );
    expect((await p.show('direct')).history.at(-1)).toMatchObject({
      to: 'complete',
      actorName: 'Member One',
      actorMember: member.id,
    });
  });

  it("names the member in the history when the forge's queue writes the commit", async () => {
    await p.origin.protect('main', { queue: true });
    await p.submitted('queued');
    await expect(member.call('lazy/merge/accept', { task: 'queued' })).rejects.toMatchObject({
      code: 'merge_held',
    });
    await p.origin.merge((await p.origin.requests()).at(-1)!.number);
    await p.call('forge/refresh', 'queued');
    const { history } = await p.followedThrough('queued');
    expect(history.at(-1)!.reason).toMatch(/merged on the forge.*after Member One had accepted it/);
  });
});
