import { createReadStream } from 'node:fs';
import type { artifactMethods } from '../../../../shared/protocol/artifacts';
import { locateBytes } from '../../../review/artifacts/artifact-files';
import { addArtifact, describeArtifact, findArtifact } from '../../../review/artifacts/artifacts';
import { findTask } from '../../../tasks/find-task';
import type { AreaHandlers } from '../dispatcher';

export const artifactHandlers: AreaHandlers<typeof artifactMethods> = (services, streams) => {
  const { store, layout } = services;
  return {
    'lazy/artifacts/list': ({ task }) => ({
      artifacts: store.artifacts.ofTask(findTask(store, task).id).map(describeArtifact),
    }),
    'lazy/artifacts/add': async ({ task, name, base64, attach }, call) => {
      const file = { name, bytes: Buffer.from(base64, 'base64'), isAttachment: attach };
      return describeArtifact(await addArtifact(services, findTask(store, task), file, call));
    },
    'lazy/artifacts/get': async (params) => {
      const artifact = findArtifact(store, findTask(store, params.task), params.artifact);
      const path = await locateBytes(layout, artifact);
      const opened = streams.add((signal) => createReadStream(path, { signal }));
      return { ...opened, artifact: describeArtifact(artifact) };
    },
  };
};
