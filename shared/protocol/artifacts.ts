export const artifactMethods = {};
