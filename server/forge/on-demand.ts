/**
 * What a daemon loads with `await import` when it first has forge work, so that its start reads none
 * of it. It is one module because each such entry cuts the start's own code into more files.
 */
export { forgeChecks } from './connection/forge-checks';
export { followRequestJob } from './follow/follow-job';
export { forgeAcceptJob } from './landing/forge-accept-job';
export { linkTask } from './link/link';
export { closeRequestJob } from './submit/close-job';
export { previewSubmit, submitTask } from './submit/request-submit';
export { submitJob } from './submit/submit-job';
