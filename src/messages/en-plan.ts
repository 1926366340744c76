export const PLAN = {};
