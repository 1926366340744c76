// Whether a changelog cites the commit of an entry, as conventional-changelog and release-please do.
import { commonest } from "../../base/groups.ts";
import type { Change } from "../../record/release.ts";
import type { Precedent } from "./precedents.ts";

type Hash = NonNullable<Change["listedAs"]>["hash"];

const LATELY = 12;
const HASH = /\b[0-9a-f]{7,64}\b/g;

/** Some projects cite a commit only for want of a pull request, so the two cases are learned apart. */
export function hashesAfter(precedents: Precedent[]): (change: Change) => Hash {
  const listed = precedents.filter(({ entry }) => entry);
  const [ofPulls, ofCommits] = [true, false].map((isPull) => listed.filter(({ pr }) => (pr !== null) === isPull));
  const withPull = usualIn(ofPulls ?? []);
  const alone = withPull ?? usualIn(ofCommits ?? []);
  return ({ pr }) => (pr === null ? alone : withPull);
}

function usualIn(precedents: Precedent[]): Hash {
  const latest = precedents.slice(0, LATELY);
  const cited = latest.flatMap(({ entry, commits }) => {
    const hash = entry?.text.match(HASH)?.find((start) => commits.some((sha) => sha.startsWith(start)));
    return hash ? { digits: hash.length, isLinked: /\/commits?\//.test(entry?.text ?? "") } : [];
  });
  const digits = commonest(cited.map((each) => each.digits));
  if (!digits || 2 * cited.length <= latest.length) return undefined;
  return { digits, isLinked: cited.some(({ isLinked }) => isLinked) };
}
