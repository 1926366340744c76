// Arguments and phrases that the messages of several topics share.

export type Tag = { tag: string };
export type Pull = { pr: number };
export type Revision = { revision: number };
export type Path = { path: string };
export type Problem = { problem: string };
export type Trouble = Problem & { fix: string };
export type Changes = { changes: string[] };
export type Command = { command: string };
export type Names = { names: string[] };

export const SETTINGS = "in .github/slipway.yml";
