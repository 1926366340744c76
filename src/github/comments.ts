import { type Api, nullIf, unexpectedReply } from "./request.ts";

/** Both look for their earlier work by `name`, which stands hidden in the text, so both are safe to repeat. */
export interface Comments {
  /** Makes Slipway's one comment of this name on an issue or a pull request say `text`. Returns its id. */
  keep(issue: number, name: string, text: string): Promise<number>;
  /** Opens an issue for Slipway's comments, once. Returns its number. */
  openIssue(name: string, title: string, text: string): Promise<number>;
}

type Written = { id: number; body?: string | null; user: { login: string } | null };

const isWritten = (found: { id?: unknown } | null): boolean => typeof found?.id === "number";

export function commentsOf({ octokit, where }: Api, login: () => Promise<string>): Comments {
  const markOf = (name: string): string => `<!-- slipway:${name} -->`;

  /** Slipway's own, oldest first. Anyone can copy the mark, so the author counts too. */
  async function own<T extends Written>(all: T[], name: string): Promise<T[]> {
    if (!Array.isArray(all) || !all.every(isWritten)) throw unexpectedReply("comments");
    const marked = all.filter(({ body }) => body?.startsWith(markOf(name)));
    const self = marked.length > 0 ? await login() : null;
    return marked.filter(({ user }) => user?.login === self).sort((a, b) => a.id - b.id);
  }

  return {
    async keep(issue, name, text) {
      const [at, body] = [{ ...where, issue_number: issue }, `${markOf(name)}\n${text}`];
      const look = async (): Promise<Written[]> =>
        own(await octokit.paginate(octokit.issues.listComments, { ...at, per_page: 100 }), name);
      const [kept, ...twins] = await lookOrMake(look, () => octokit.issues.createComment({ ...at, body }));
      for (const { id } of twins)
        await octokit.issues.deleteComment({ ...where, comment_id: id }).catch(nullIf("github_not_found"));
      if (kept.body === body) return kept.id;
      const { data: updated } = await octokit.issues.updateComment({ ...where, comment_id: kept.id, body });
      if (!isWritten(updated)) throw unexpectedReply("a comment");
      return kept.id;
    },
    async openIssue(name, title, text) {
      const look = async (): Promise<(Written & { number: number })[]> =>
        own((await octokit.issues.listForRepo({ ...where, creator: await login(), per_page: 100 })).data, name);
      const body = `${markOf(name)}\n${text}`;
      const [kept, ...twins] = await lookOrMake(look, () => octokit.issues.create({ ...where, title, body }));
      for (const { number } of twins) await octokit.issues.update({ ...where, issue_number: number, state: "closed" });
      return kept.number;
    },
  };
}

/** Looks again after making, because a worker that was taken for dead may have made the same thing meanwhile. */
async function lookOrMake<T extends Written>(
  look: () => Promise<T[]>,
  make: () => Promise<{ data: T }>,
): Promise<[T, ...T[]]> {
  const [found, ...others] = await look();
  if (found) return [found, ...others];
  const { data: made } = await make();
  const [first = made, ...twins] = await look();
  if (!isWritten(first)) throw unexpectedReply("a comment");
  return [first, ...twins];
}
