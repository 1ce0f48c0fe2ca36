import type { artifactMethods } from '../../../../shared/protocol/artifacts';
import type { AreaHandlers } from '../dispatcher';

export const artifactHandlers: AreaHandlers<typeof artifactMethods> = () => ({});
