export const followThroughMethods = {};
