import type { Result } from '../../../shared/protocol/methods';
import type { ProjectLayout } from '../../home/layout';
import type { NetworkMode } from '../../runner/runner';
import type { BuilderPlan } from './plan';

const NETWORK: Record<NetworkMode, string> = {
  none: 'It has no network, but for its model through the proxy.',
  proxied: 'It reaches the network only through the proxy, by proxy.policy.',
  open: 'It has the whole network, because runner.network is "open".',
};

/** What a person is told before a builder starts, and agrees to if it is autonomous. */
export function describePlan(
  { scratch }: ProjectLayout,
  { config, profile, model, effort, permissions, earlier }: BuilderPlan,
): Result<'lazy/builder/plan'> {
  const isSandboxed = config.runner.type !== 'host';
  const confinement = isSandboxed
    ? [
        'It runs in a container, with a read-only copy of what is committed and no credential.',
        `It can leave files for you in ${scratch}.`,
        NETWORK[config.runner.network],
        'It can create, start, steer and accept tasks. It cannot accept what needs your passphrase.',
      ]
    : [
        'Nothing is enforced: with runner.type = "host" it can read, change and reach whatever you can, your repository and your credentials included.',
        `It is asked to write only in ${scratch}, and to leave code to tasks.`,
      ];
  return {
    ...{ agent: profile.name, model, effort, isSandboxed, scratch },
    resumes: earlier && { id: earlier.id, title: earlier.title ?? '' },
    posture: [
      permissions === 'skip'
        ? `The builder (${profile.name}) is autonomous: it runs its tools without asking you.`
        : `The builder (${profile.name}) shows its usual permission prompts.`,
      ...confinement,
    ],
  };
}
