export const protectedMethods = {};
