import type Docker from 'dockerode';
import { z } from 'zod';
import { Refusal } from '../../../shared/refusal';
import type { LaunchSpec } from '../runner';
import { removeContainer } from './container';
import {
  type ContainerSettings,
  ownLabels,
  userInContainer,
  userNamespace,
  volumeMount,
} from './container-config';
import { logTail, SHORT_LOG } from './container-output';
import type { Volume } from './project-mounts';

/** Node, since it is the one program that every image of lazy's has. */
const SCRIPT = `
  const fs = require('node:fs');
  const [uid, gid, ...folders] = process.argv.slice(1);
  for (const folder of folders) {
    if (fs.statSync(folder).uid === 0) fs.chownSync(folder, Number(uid), Number(gid));
  }
`;

const exitSchema = z.object({ StatusCode: z.number() });

/**
 * A new volume is root's. A short-lived container that has nothing but the volumes gives the top
 * folder of each to the container's user, so that the task's own needs no capability.
 */
export async function giveVolumesToUser(
  docker: Docker,
  settings: ContainerSettings,
  spec: LaunchSpec,
  { container, volumes }: { container: Docker.Container; volumes: Volume[] },
): Promise<void> {
  const { uid, gid } = userInContainer(settings.engine, settings.user);
  const targets = volumes.flatMap(({ target, access }) =>
    access === 'read-write' ? [target] : [],
  );
  if (uid === 0 || targets.length === 0) return;

  // Only the engine knows the name of a volume that has none in lazy.toml.
  const mounts = (await container.inspect()).Mounts.filter(({ Destination }) =>
    targets.includes(Destination),
  ).map(({ Name = '' }, index) =>
    volumeMount({ name: Name, target: `/lazy/volumes/${index}`, access: 'read-write' }),
  );
  const helper = await docker.createContainer({
    Image: settings.imageId,
    Entrypoint: ['node'],
    Cmd: ['-e', SCRIPT, String(uid), String(gid), ...mounts.map(({ Target }) => Target)],
    WorkingDir: '/',
    User: '0:0',
    Labels: ownLabels(spec, 'volumes'),
    Healthcheck: { Test: ['NONE'] },
    HostConfig: {
      LogConfig: SHORT_LOG,
      CapDrop: ['ALL'],
      CapAdd: ['CHOWN'],
      SecurityOpt: ['no-new-privileges', ...(settings.engine.hasSelinux ? ['label=disable'] : [])],
      NetworkMode: 'none',
      ...userNamespace(settings.engine),
      Mounts: mounts,
    },
  });
  try {
    await helper.start();
    if (exitSchema.parse(await helper.wait()).StatusCode === 0) return;
    throw new Refusal(
      'volume_not_writable',
      `The volume at ${targets.join(' or ')} could not be given to uid ${uid}:\n${await logTail(helper)}`,
      { next: 'Make that volume writable yourself, or set readonly = true for it in lazy.toml.' },
    );
  } finally {
    await removeContainer(helper);
  }
}
