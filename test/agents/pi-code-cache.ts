import { SANDBOX_PATHS } from '../../server/runner/runner';

/** For a profile's `env`. Pi would compile itself afresh in each of a project's containers. */
export const SHARED_CODE_CACHE = { NODE_COMPILE_CACHE: `${SANDBOX_PATHS.cache}/node` };
