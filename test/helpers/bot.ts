import { scriptedModel } from "../fakes/model.ts";
import { APPROVER, CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { addRemote, createProject } from "./project.ts";
import { startService, until } from "./service.ts";

/** The built `serve`, in Slack, for one project on a plain git remote. With `script` it has a scripted model. */
export async function startBot({ script, mode, groups, grid, repo = createProject(), config, others = [], env } = {}) {
  const url = addRemote(repo);
  const slack = await fakeSlack({ mode, groups, grid });
  const model = script && (await scriptedModel(script));
  const repos = [{ repo: "acme/widgets", url, channels: [CHANNEL], approvers: [APPROVER], ...config }, ...others];
  const service = await startService({ repos, env: { ...slack.env, ...model?.env, ...env } });
  slack.target = () => service.url;
  return {
    repo,
    slack,
    model,
    service,
    remote: (...args) => repo.git("-C", url, ...args),
    /** Asks for a release, and gives its thread and its card once that is the proposal. */
    async propose(text = "prepare") {
      const thread = await slack.mention(text);
      return { thread, card: await slack.shows(/\*Verdict\*/, thread) };
    },
    /** Says something in a thread, and waits for a new message that matches. */
    async say(thread, text, pattern, options) {
      const earlier = slack.thread(thread).length;
      await slack.mention(text, { thread, ...options });
      const fresh = () => slack.thread(thread).slice(earlier).map(slack.textOf);
      return until(
        () => fresh().find((said) => pattern.test(said)),
        () => `${pattern} in ${fresh()}`,
      );
    },
  };
}
