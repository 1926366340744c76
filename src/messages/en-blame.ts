export const BLAME = {};
