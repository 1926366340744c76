export const BYHAND = {};
