// The ranges that `changeset version` would write.
import { posix } from "node:path";
import picomatch from "picomatch";
import validRange from "semver/ranges/valid.js";
import { isTrue, textAt, textsAt, type Value, valuesAt } from "../../../packages/document.ts";
import { parseJson } from "../../../packages/parsers.ts";
import type { Dependency, Found, Manifest } from "../../../packages/types.ts";
import type { Bumping, Move } from "./bumping.ts";
import { admits, withoutProtocol } from "./ranges.ts";

export interface OnSibling {
  dependency: Dependency;
  requirement: Found;
  move: Move;
}

/** For a member and all its ranges on siblings that move, the new text of each, if it changes. */
type Rule = (member: Manifest, siblings: OnSibling[]) => (sibling: OnSibling) => string | null;

const EXPERIMENTAL = "___experimentalUnsafeOptions_WILL_CHANGE_IN_PATCH";

/** Null if the workspace in `folder` does not use changesets. */
export async function changesetsRule(
  { tree, manifests }: Bumping,
  folder: string,
  moves: Move[],
): Promise<Rule | null> {
  const [file] = await tree.read([posix.join(folder, ".changeset/config.json")]);
  if (!file) return null;
  const config = (await parseJson(file.text)).root;
  const [root] = await manifests([posix.join(folder, "package.json")]);
  const cli = root?.dependencies.find(({ name }) => name === "@changesets/cli")?.requirement?.value ?? "";
  const [major = 2, minor = 31] = cli.match(/\d+/g)?.map(Number) ?? [];
  const isVersion3 = major >= 3;
  // Before 2.31 it could not read a `workspace:` range, and so took each for outgrown.
  const isMisread = ({ requirement }: OnSibling): boolean => !isVersion3 && minor < 31 && hasProtocol(requirement);
  const [privately] = [...valuesAt(config, "privatePackages", "version"), ...valuesAt(config, "privatePackages")];
  const skipsPrivate = privately?.scalar === false || (isVersion3 && privately?.scalar !== true);
  const ignored = textsAt(config, "ignore");
  const exceptions = ignored.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  const globs = ignored.filter((glob) => !glob.startsWith("!"));
  const isIgnored = picomatch(globs, { ignore: exceptions });
  const released = new Set(moves.map(({ manifest }) => manifest));
  const isSkipped = ({ name, versions, isPrivate }: Manifest): boolean =>
    versions.length === 0 || (isPrivate && skipsPrivate) || isIgnored(name ?? "");

  return (member, all) => {
    const onlyProtocol = isTrue(config, "bumpVersionsWithWorkspaceProtocolOnly");
    const siblings = all.filter(({ requirement }) => !onlyProtocol || hasProtocol(requirement));
    // Only a manifest that is in the plan is edited, though it may be there with no bump. Version 2 leaves the root out.
    const isPlanned =
      released.has(member) || (member === root ? isVersion3 : isSkipped(member) || siblings.some(isOutgrown));
    // A range that was outgrown would no longer link to the sibling, in the root as anywhere.
    return (sibling) =>
      siblings.includes(sibling) &&
      (isOutgrown(sibling) || (isPlanned && (isMisread(sibling) || isRaised(config, sibling))))
        ? newRange(sibling)
        : null;
  };
}

const hasProtocol = ({ value }: Found): boolean => value.startsWith("workspace:");

/** When it is published, `workspace:^` becomes a range on the sibling's version, and `workspace:*` a pin. */
function isOutgrown({ requirement: { value }, move: { from, to } }: OnSibling): boolean {
  const range = value.replace(/^workspace:(?:\*|([\^~]))$/, (_, operator = "") => operator + from);
  return !admits(withoutProtocol(range), to);
}

function isRaised(config: Value, { dependency, move: { from, to } }: OnSibling): boolean {
  if (dependency.kind === "peer") return !isTrue(config, EXPERIMENTAL, "onlyUpdatePeerDependentsWhenOutOfRange");
  const isPatch = from.split(".", 2).join() === to.split(".", 2).join();
  return !isPatch || textAt(config, "updateInternalDependencies") !== "minor";
}

function newRange({ requirement: { value }, move: { to } }: OnSibling): string | null {
  const range = validRange(withoutProtocol(value));
  // `*` admits no prerelease, and the package manager would look for the sibling in the registry.
  if (range === null || value === "workspace:*" || (range === "*" && !to.includes("-"))) return null;
  const [, protocol = "", operator = ""] = /^(workspace:)?([\^~>]|<=)?/.exec(value) ?? [];
  return protocol + operator.replace(">", ">=") + to;
}
