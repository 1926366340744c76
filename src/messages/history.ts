export const HISTORY = {};
