import type { Replacement } from "../../types.ts";
import type { Bumping, Move } from "./bumping.ts";

const PLACEHOLDER = /^v0\.0\.0$|-0{12}$/;

/**
 * Modules that are released together require each other's new versions. That takes a `replace` by a folder, since
 * go.sum would otherwise need the checksum of a version that is not out yet.
 */
export async function followGo(_: Bumping, moves: Move[]): Promise<Replacement[]> {
  const moved = new Map(moves.map((move) => [move.manifest.name, move]));
  return moves.flatMap((dependent) =>
    dependent.manifest.dependencies.flatMap(({ name, requirement, isLocal }) => {
      const move = moved.get(name);
      if (!move || !requirement || !isLocal || PLACEHOLDER.test(requirement.value)) return [];
      const follows = requirement.value === move.from || dependent.to === move.to;
      // From v2 on, another major version is another module, with another path.
      const isSameModule = moduleMajor(requirement.value) === moduleMajor(move.to);
      return follows && isSameModule ? { ...requirement, path: dependent.manifest.path, text: move.to } : [];
    }),
  );
}

const moduleMajor = (version: string): number => Math.max(1, Number.parseInt(version.slice(1), 10));
