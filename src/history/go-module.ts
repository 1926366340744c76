import { posix } from "node:path";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { isCalendar } from "./version.ts";
import { textsAt } from "./workspace/members.ts";
import { foldersOf } from "./workspace/packages.ts";
import type { Share } from "./workspace/types.ts";

/** From version 2 on, Go refuses a tag whose major number is not the end of the module's path. */
export async function unversionedModules(dir: string, shares: Share[], paths: string[]): Promise<Said[]> {
  const modules = new Set(paths.filter((path) => path.endsWith("go.mod")));
  const found = shares.map(async ({ subject, range, version }) => {
    const [major = 0] = version.numbers;
    // A program that is tagged by date is not imported.
    if (range.existing || isCalendar(version)) return [];
    const files = foldersOf(subject).map((folder) => posix.join(folder, "go.mod"));
    // A major version may also live in a folder of its own.
    const own = files.filter((file) => modules.has(file) && !modules.has(posix.join(file, `../v${major}/go.mod`)));
    const texts = await textsAt(dir, range.to.commit)(own);
    return texts.flatMap(({ path, text }) => {
      // A manifest's name leaves out the very suffix that matters here.
      const name = /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1];
      const [suffix = "", stated] = /[/.]v(\d+)$/.exec(name ?? "") ?? [];
      // A program that has lived without the suffix for a whole major version is not imported.
      const isHabit = !stated && range.previous?.version.numbers[0] === major;
      if (name && Number(stated) > Math.max(major, 1))
        return say("history.go_moved", { path, module: name, major: Number(stated), version: version.text });
      if (!name || major < 2 || Number(stated) === major || isHabit) return [];
      const wanted = `${name.slice(0, name.length - suffix.length)}${name.startsWith("gopkg.in/") ? "." : "/"}v${major}`;
      return say("history.go_major", { path, module: name, wanted, version: version.text });
    });
  });
  return (await Promise.all(found)).flat();
}
