import { comparePackages } from "../../src/api/compare.ts";
import { english } from "../../src/base/said.ts";
import { createRepo } from "../helpers/repo.ts";

/** What is found when `edits` are committed on top of `files`. Lists that are empty are left out. */
export async function compare(files, edits, path = "") {
  const repo = createRepo();
  const [from, to] = [repo.commit("Start", files), repo.commit("Edit", edits)];
  const comparison = { to, packages: [{ path, from }], changesSince: async () => new Map() };
  const { api, off } = await comparePackages(repo.dir, comparison);
  if (!api) return { off: off.map(({ id }) => id) };
  const found = {
    removed: api.removed.map(({ name, members }) => (members.length > 0 ? `${name} (${members.join(", ")})` : name)),
    changed: api.changed.map(({ name, how }) => `${name} ${english(how)}`),
    added: api.added.map(({ name }) => name),
    unseen: api.unseen.map(english),
  };
  return Object.fromEntries(
    Object.entries(found).flatMap(([kind, all]) => (all.length > 0 ? [[kind, all.sort()]] : [])),
  );
}

export const lines = (...all) => `${all.join("\n")}\n`;

export const npm = (fields = {}) => JSON.stringify({ name: "kit", version: "1.0.0", main: "dist/index.js", ...fields });
