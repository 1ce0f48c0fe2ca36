import { expect, test } from 'vitest';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { addMember, enableTeam } from '../support/team';

const ECHO_SERVER = `node -e 'require("net").createServer((s) => s.pipe(s)).listen(4100)'`;

describeIf('engine', "a member's forward", () => {
  test('and its connections are of no use to anyone else, and end with the role', async () => {
    const p = project({ runner: 'docker' });
    await p.work('shop');
    const [admin, server] = [await enableTeam(p), await p.connect()];
    const member = await addMember(p, 'member', 'Member');
    await server.call('lazy/terminals/open', { task: 'shop', command: ['sh', '-c', ECHO_SERVER] });
    const { forward } = await member.call('lazy/forwards/open', { task: 'shop', port: 4100 });
    const connect = () => member.call('lazy/forwards/connect', { forward });
    await expect.poll(connect).toHaveProperty('connection');
    const { connection, stream } = await connect();

    await expect(admin.call('lazy/forwards/connect', { forward })).rejects.toMatchObject({
      code: 'forward_gone',
    });
    await expect(
      admin.call('lazy/forwards/write', { connection, data: btoa('theirs') }),
    ).rejects.toMatchObject({ code: 'connection_closed' });
    await admin.call('lazy/forwards/disconnect', { connection });

    await member.call('lazy/forwards/write', { connection, data: btoa('mine'), end: true });
    let echoed = '';
    for await (const bytes of member.client.read(stream)) echoed += bytes;
    expect(echoed).toBe('mine');

    const closed = member.call('lazy/forwards/wait', { forward });
    await member.call('lazy/tasks/count', {});
    await admin.call('lazy/team/role', { member: member.email, role: 'viewer' });
    expect(await closed).toEqual({});
  });
});
