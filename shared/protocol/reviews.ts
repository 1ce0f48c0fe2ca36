export const reviewMethods = {};
