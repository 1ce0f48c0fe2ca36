export const threadMethods = {};
