export const SLACK = {};
