import { stringify } from "yaml";
import type { Use } from "./automation.ts";
import type { Move } from "./moves.ts";
import type { Carried, Keys } from "./rules.ts";

const APP_FILE = ".github/release-please.yml";

/** Its keys in .github/slipway.yml. */
export function repoSettingsOf({ changelog, include, files, commit, tagMessage, prereleases = {} }: Carried): Keys {
  return {
    ...(changelog !== undefined && { changelog }),
    ...(include?.length && { changes: { include } }),
    ...(Object.keys(prereleases).length > 0 && { prereleases }),
    ...(files?.length && { version: { files } }),
    ...((commit || tagMessage) && { release: { commit, tagMessage } }),
  };
}

export function describeMove({ tool, sources, carried, lost }: Move): string {
  const settings = { ...repoSettingsOf(carried), ...(carried.finish && { finish: carried.finish }) };
  const indented = stringify(settings, { lineWidth: 0 }).trimEnd().replace(/^/gm, "  ");
  return [
    `Moving from ${tool}${sources.length > 0 ? `, as set in ${sources.join(" and ")}` : ""}.`,
    ...(Object.keys(settings).length > 0 ? [`Its equivalent:\n${indented}`] : []),
    ...(Object.keys(settings).length + lost.length === 0 ? ["Slipway needs no setting to release as it did."] : []),
    ...(lost.length > 0 ? ["With no equivalent:", ...lost.map(({ key, why }) => `  - ${key}: ${why}`)] : []),
  ].join("\n");
}

/** What must go, so that two tools do not release at once. */
export function stepsToLeave({ tool, sources, uses, suspects, scripts, carried }: Move): string[] {
  const removals = [
    ...uses.map((use) => removalOf(tool, use)),
    ...suspects.map((path) => `${path} may run ${tool} indirectly. If so, remove it, or two tools will release.`),
    ...(sources.includes(APP_FILE) ? [`Remove ${APP_FILE}, or ${tool}'s GitHub App will release too.`] : []),
  ];
  const byHand = scripts.length > 0 ? `, as \`npm run ${scripts[0]}\` does` : "";
  return [
    ...(removals.length > 0
      ? removals
      : [`No workflow runs ${tool}. Stop running it${byHand}, or two tools will release.`]),
    ...(carried.finish === "commit"
      ? [`Like ${tool}, Slipway will make no tag. Unless something else does, take \`finish: commit\` out.`]
      : []),
  ];
}

function removalOf(tool: string, { path, jobs, isShared, followsUp, inputs }: Use): string {
  const part = jobs.length > 0 ? `the job${jobs.length > 1 ? "s" : ""} ${jobs.join(" and ")}` : `the step that runs it`;
  const kept =
    followsUp || inputs.some(({ publish }) => publish)
      ? " Keep the steps that follow a release, such as uploads, to run after Slipway's."
      : "";
  return `Remove ${isShared ? `${part} from ${path}` : path}, or ${tool} will release too.${kept}`;
}
