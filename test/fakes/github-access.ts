import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "./github-answers.ts";

const tokenIn = (header = "") => {
  const [scheme, value = ""] = header.split(" ");
  return scheme === "Basic" ? atob(value).split(":")[1] : value;
};

/** What an App's tokens may do. Tests may set `permissions` and `newTokens`. */
export function accessOf() {
  const minted = new Map();
  const access = {
    /** A token keeps those that the App had when it was made. */
    permissions: { contents: "write" },
    /** The statuses that answer a new token's first requests, in turn. Null lets one through. */
    newTokens: [],
    mint(token) {
      minted.set(token, { permissions: { ...access.permissions }, refusals: [...access.newTokens] });
      return minted.get(token).permissions;
    },
    admit(header) {
      const status = minted.get(tokenIn(header))?.refusals.shift();
      if (status) throw new Refusal(status, { 401: "Bad credentials", 403: "Forbidden", 404: "Not Found" }[status]);
    },
    gitEnv: (header) => ({ WORKFLOWS: minted.get(tokenIn(header))?.permissions.workflows ?? "" }),
  };
  return access;
}

function refuseWhen(hosted, check) {
  const script = `#!/bin/sh
[ -n "$REMOTE_USER" ] || exit 0
status=0
violate() {
  printf 'error: GH013: Repository rule violations found for %s.\\nReview all repository rules at %s/rules\\n\\n' "$ref" '${hosted.webUrl}'
  printf -- '- %s\\n\\n' "$@"
  status=1
}
while read old new ref; do
${check}
done >&2
exit $status
`;
  writeFileSync(join(hosted.dir, "hooks/pre-receive"), script, { mode: 0o755 });
}

/** Rulesets, as the reasons for which they refuse the refs that match each glob. */
export function addRulesets(hosted, reasonsByRef) {
  const cases = Object.entries(reasonsByRef).map(([glob, reasons]) => `${glob}) violate '${reasons.join("' '")}';;`);
  refuseWhen(hosted, `case $ref in ${cases.join(" ")} esac`);
}

/** Without Workflows write, an App may push only workflows that some branch's tip already has. */
export function guardWorkflows(hosted) {
  const reason =
    "refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission";
  refuseWhen(
    hosted,
    `pushed=$(git rev-parse -q --verify "$new:.github/workflows") || continue
for tip in $(git for-each-ref --format='%(objectname)' refs/heads); do
  [ "$(git rev-parse -q --verify "$tip:.github/workflows")" = "$pushed" ] && continue 2
done
[ "$WORKFLOWS" = write ] || violate '${reason}'`,
  );
}
