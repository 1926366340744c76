import pLimit from "p-limit";
import { tryGit } from "../../src/base/git.ts";
import { remembering } from "../../src/base/remember.ts";
import { type Grounds, type Statement, toLookUp } from "./claims.ts";
import { bare, type Dossiers, dossierReader, type Sources } from "./dossier.ts";

/** For one conversation. Each function reaches git, so call it only inside a step. */
export interface Evidence {
  read(ids: string[]): Promise<Dossiers>;
  groundsFor(statements: Statement[]): Promise<Grounds>;
  /** Whether a file holds this text, at either end of the range. */
  isInFiles(quote: string): Promise<boolean>;
}

const SEARCHES_AT_ONCE = 4;
// Each is a search of the whole tree.
const MOST_NAMES = 200;

export function evidenceFrom(sources: Sources): Evidence {
  const { commit, previous, version } = sources.release;
  const read = dossierReader(sources);
  const limit = pLimit(SEARCHES_AT_ONCE);
  const search = (at: string | undefined, ...how: string[]): ((text: string) => Promise<boolean>) =>
    remembering((text) =>
      limit(
        async () =>
          !!at &&
          (await tryGit(await sources.dir(), ["grep", "-qIF", ...how, "-e", text, at, "--", ":(top)"])).exitCode === 0,
      ),
    );
  const [isNamedNow, wasNamed] = [search(commit, "-w"), search(previous?.commit, "-w")];
  const [isWritten, wasWritten] = [search(commit), search(previous?.commit)];
  const having = async (names: string[], has: (name: string) => Promise<boolean>): Promise<string[]> =>
    (await Promise.all(names.map(async (name) => ((await has(name)) ? [name] : [])))).flat();
  const versions = [version, previous?.version ?? ""].flatMap((whole) =>
    whole.split(".").map((_, at, parts) => parts.slice(0, at + 1).join(".")),
  );
  return {
    read,
    isInFiles: async (quote) => bare(quote).length > 1 && ((await isWritten(bare(quote))) || wasWritten(bare(quote))),
    async groundsFor(statements) {
      const dossiers = await read(statements.flatMap(({ changes }) => changes));
      const grounds = {
        dossiers,
        versions: versions.join(" "),
        existing: new Set<string>(),
        released: new Set<string>(),
      };
      const names = [...new Set(statements.flatMap((statement) => toLookUp(statement, grounds)))].slice(0, MOST_NAMES);
      const released = new Set(await having(names, wasNamed));
      const existing = new Set(await having(names, async (name) => released.has(name) || isNamedNow(name)));
      return { ...grounds, existing, released };
    },
  };
}
