/** Keep a Changelog's, in its order. */
export const CATEGORIES = ["added", "changed", "deprecated", "removed", "fixed", "security"] as const;

export type Category = (typeof CATEGORIES)[number];
