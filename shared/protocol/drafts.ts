export const draftMethods = {};
