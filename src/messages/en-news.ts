export const NEWS = {};
