export const RANGES = {
  "ranges.outgrown": ({ path, name, range, version }: { path: string; name: string; range: string; version: string }) =>
    `${path} asks for ${name} ${range}, which does not admit ${version}. Widen that range, and prepare the release again.`,
  "ranges.fetched": ({ path, name, lock }: { path: string; name: string; lock: string }) =>
    `${path} keeps its range on ${name}, because ${lock} takes ${name} from the registry. Update it once the release is published, or use a workspace: range.`,
};
