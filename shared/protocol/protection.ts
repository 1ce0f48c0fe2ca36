export const protectionMethods = {};
