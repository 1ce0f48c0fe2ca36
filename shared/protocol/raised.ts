export const raisedMethods = {};
