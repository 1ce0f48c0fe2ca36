import type Docker from 'dockerode';
import type { SidecarConfig } from '../../config/sidecar-tables';
import type { LaunchSpec } from '../runner';
import {
  type ContainerSettings,
  LABELS,
  limits,
  ownLabels,
  userNamespace,
} from './container-config';
import { SHORT_LOG } from './container-output';

export interface Sidecar extends SidecarConfig {
  imageId: string;
}

/** Enough to start as root, take over a data folder and become another user, as databases do. */
const CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETGID', 'SETUID'];

/** `owner` is the id of the container whose network the sidecar joins. */
export function sidecarConfig(
  settings: ContainerSettings,
  spec: LaunchSpec,
  sidecar: Sidecar,
  owner: string,
): Docker.ContainerCreateOptions {
  return {
    Image: sidecar.imageId,
    Cmd: sidecar.command,
    Env: Object.entries(sidecar.env).map(([name, value]) => `${name}=${value}`),
    Labels: { ...ownLabels(spec, 'sidecar'), [LABELS.sidecar]: sidecar.name },
    Healthcheck: { Test: ['NONE'] },
    HostConfig: {
      LogConfig: SHORT_LOG,
      CapDrop: ['ALL'],
      CapAdd: CAPABILITIES,
      SecurityOpt: ['no-new-privileges'],
      NetworkMode: `container:${owner}`,
      // Podman's keep-id is for the user's files, of which a sidecar has none.
      ...(!settings.engine.rootless && userNamespace(settings.engine)),
      ...limits(settings),
    },
  };
}
