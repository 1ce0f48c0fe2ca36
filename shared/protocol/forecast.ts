export const forecastMethods = {};
