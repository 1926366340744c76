import type { Credentials } from "./repo.ts";
import { type Api, ifUnseen } from "./request.ts";

/** What can be known about a refusal before it comes. */
export interface Rights {
  /** Null when GitHub does not tell, as for a fine-grained token. */
  mayWrite(permission: "workflows" | "actions" | "issues" | "pull_requests"): Promise<boolean | null>;
  /** The kinds of rule that rulesets put on a branch, such as `required_signatures`. Slipway may be exempt from them. */
  rulesOn(branch: string): Promise<string[]>;
  /** Makes an App's next token a new one. */
  renew(): void;
}

export const rightsOf = ({ octokit, where }: Api, credentials: Credentials): Rights => ({
  async mayWrite(permission) {
    const granted = await credentials.granted();
    if (granted) return granted[permission] === "write";
    const scopes = (await octokit.repos.get(where)).headers["x-oauth-scopes"];
    const needed = permission === "workflows" ? ["workflow"] : ["repo", "public_repo"];
    return scopes ? scopes.split(",").some((scope) => needed.includes(scope.trim())) : null;
  },
  async rulesOn(branch) {
    const found = await octokit.repos.getBranchRules({ ...where, branch, per_page: 100 }).catch(ifUnseen);
    return Array.isArray(found?.data) ? found.data.map(({ type }) => type) : [];
  },
  renew: () => credentials.renew?.(),
});
