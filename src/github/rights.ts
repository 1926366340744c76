import type { Credentials } from "./repo.ts";
import { type Api, ifUnseen } from "./request.ts";

/** What can be known about a refusal before it comes. */
export interface Rights {
  /** Null when GitHub does not tell, as for a fine-grained token. */
  mayWriteWorkflows(): Promise<boolean | null>;
  /** The kinds of rule that rulesets put on a branch, such as `required_signatures`. Slipway may be exempt from them. */
  rulesOn(branch: string): Promise<string[]>;
  /** Makes an App's next token a new one. */
  renew(): void;
}

export const rightsOf = ({ octokit, where }: Api, credentials: Credentials): Rights => ({
  async mayWriteWorkflows() {
    const granted = await credentials.granted();
    if (granted) return granted.workflows === "write";
    const scopes = (await octokit.repos.get(where)).headers["x-oauth-scopes"];
    return scopes ? scopes.split(",").some((scope) => scope.trim() === "workflow") : null;
  },
  async rulesOn(branch) {
    const found = await octokit.repos.getBranchRules({ ...where, branch, per_page: 100 }).catch(ifUnseen);
    return Array.isArray(found?.data) ? found.data.map(({ type }) => type) : [];
  },
  renew: () => credentials.renew?.(),
});
