import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import { taggedIn } from "../../record/packages.ts";
import type { Run } from "../run.ts";
import type { Facts } from "./facts.ts";

/** Which tags get a GitHub release: those whose last one had one. With nothing to go by, all that have notes do. */
export async function chooseReleases(
  { step, world }: Run,
  { request, release }: Facts,
): Promise<{ announced: string[]; warnings: Said[] }> {
  const packages = taggedIn(release);
  const byDefault = packages.filter(({ lockstep }) => !lockstep).map(({ tag }) => tag);
  if (packages.length === 1) return { announced: byDefault, warnings: [] };
  return step("earlier-releases", async () => {
    const earlier = packages.flatMap(({ previous }) => previous?.tag ?? []);
    try {
      const had = (await world.repository(request.repo).github?.releases.among(earlier)) ?? [];
      const following = packages.filter(({ previous, lockstep }) =>
        previous?.tag ? had.includes(previous.tag) : !lockstep,
      );
      return { announced: had.length > 0 ? following.map(({ tag }) => tag) : byDefault, warnings: [] };
    } catch (error) {
      return { announced: byDefault, warnings: [say("releases.unread", { problem: failureOf(error).problem })] };
    }
  });
}
