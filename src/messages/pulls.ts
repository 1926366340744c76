export const PULLS = {};
