export const deriveMethods = {};
