import { createRequire } from "node:module";
import { invalid, must, page, Refusal, withinLimit } from "./github-answers.ts";
import { CHECK_ROUTES } from "./github-checks.ts";

/** How many more lists will miss a release. */
const lags = new WeakMap();

function lagsBehind(release) {
  const left = lags.get(release) ?? 0;
  lags.set(release, left - 1);
  return left > 0;
}

function saveRelease(repo, release, fields) {
  withinLimit(fields, 125_000);
  if (![undefined, "true", "false", "legacy"].includes(fields.make_latest)) throw invalid("make_latest", "invalid");
  const { make_latest = "true", ...changes } = fields;
  const next = { ...release, ...changes };
  const publishes = !next.draft && (release?.draft ?? true);
  if (publishes && repo.releases.some(({ draft, tag_name }) => !draft && tag_name === next.tag_name))
    throw invalid("tag_name", "already_exists");
  const saved = release ? Object.assign(release, changes) : repo.addRelease(changes);
  if (!release) lags.set(saved, repo.releaseListLag);
  if (publishes && !repo.has(`refs/tags/${saved.tag_name}`)) repo.git("tag", saved.tag_name, "HEAD");
  if (!saved.draft && make_latest === "true" && !saved.prerelease) repo.latest = saved.tag_name;
  return saved;
}

const pullOf = (repo, number) => must(repo.pulls.find((pull) => pull.number === Number(number)));
const byId = (items, id) => must(items.find((item) => item.id === Number(id)));

function remove(items, id) {
  items.splice(items.indexOf(byId(items, id)), 1);
  return { status: 204 };
}

const ROUTES = {
  "GET ": (repo) => ({ body: { clone_url: `${repo.webUrl}.git`, permissions: { push: !repo.readOnly } } }),
  "GET /installation": () => ({ body: { id: 7 } }),
  "GET /collaborators/(.+)/permission": (repo, _, login) => ({
    body: { permission: repo.permissions[login] ?? "read" },
  }),
  ...CHECK_ROUTES,

  "GET /releases": (repo, { query }) => {
    const listed = repo.releases.filter((release) => !lagsBehind(release));
    return page(
      listed.sort((a, b) => b.draft - a.draft || b.id - a.id),
      query,
    );
  },
  "GET /releases/(\\d+)": (repo, _, id) => ({ body: byId(repo.releases, id) }),
  "GET /releases/latest": (repo) => ({
    body: must(repo.releases.find(({ draft, tag_name }) => !draft && tag_name === repo.latest)),
  }),
  "GET /releases/tags/(.+)": (repo, _, tag) => ({
    body: must(repo.releases.find(({ draft, tag_name }) => !draft && tag_name === tag)),
  }),
  "POST /releases": (repo, { body }) => ({ status: 201, body: saveRelease(repo, null, body) }),
  "PATCH /releases/(\\d+)": (repo, { body }, id) => ({ body: saveRelease(repo, byId(repo.releases, id), body) }),
  "DELETE /releases/(\\d+)": (repo, _, id) => remove(repo.releases, id),

  "GET /pulls": (repo, { query }) => {
    const wanted = ({ state, head, base }) =>
      state === query.get("state") &&
      (query.get("head")?.endsWith(`:${head.ref}`) ?? true) &&
      (query.get("base") ?? base.ref) === base.ref;
    return page(repo.pulls.filter(wanted).reverse(), query);
  },
  "GET /pulls/(\\d+)": (repo, _, number) => ({ body: pullOf(repo, number) }),
  "GET /pulls/(\\d+)/files": (repo, { query }, number) => {
    const { base, head } = pullOf(repo, number);
    const paths = repo.git("diff", "--name-only", `${base.ref}...${head.sha}`).split("\n");
    return page(
      paths.map((filename) => ({ filename })),
      query,
    );
  },
  "POST /pulls": (repo, { body, login }) => {
    withinLimit(body, 65_536);
    for (const side of ["head", "base"]) if (!repo.has(`refs/heads/${body[side]}`)) throw invalid(side, "invalid");
    if (!repo.git("rev-list", `${body.base}..${body.head}`)) throw invalid("head", "custom", "No commits between them");
    if (repo.pulls.some(({ state, head }) => state === "open" && head.ref === body.head))
      throw invalid("head", "custom", "A pull request already exists");
    return { status: 201, body: repo.openPull({ ...body, login }) };
  },
  "PATCH /pulls/(\\d+)": (repo, { body, login }, number) => {
    withinLimit(body, 65_536);
    const pull = pullOf(repo, number);
    void repo.changePull(pull.number, body, body.state ?? "edited", login);
    return { body: pull };
  },

  "GET /issues": (repo, { query }) =>
    page(
      repo.issues.filter(({ state, user }) => state === "open" && user.login === query.get("creator")),
      query,
    ),
  "POST /issues": (repo, { body, login }) => {
    repo.issues.push({ ...body, id: repo.nextId(), number: repo.nextNumber(), state: "open", user: { login } });
    return { status: 201, body: repo.issues.at(-1) };
  },
  "GET /issues/(\\d+)": (repo, _, number) => ({
    body: must([...repo.issues, ...repo.pulls].find((issue) => issue.number === Number(number))),
  }),
  "PATCH /issues/(\\d+)": (repo, { body }, number) => ({
    body: Object.assign(must(repo.issues.find((issue) => issue.number === Number(number))), body),
  }),
  "GET /issues/(\\d+)/comments": (repo, { query }, number) =>
    page(
      repo.comments.filter(({ issue }) => issue === Number(number)),
      query,
    ),
  "POST /issues/(\\d+)/comments": (repo, { body, login }, number) => {
    withinLimit(body, 65_536);
    return { status: 201, body: repo.addComment(Number(number), login, body.body).comment };
  },
  "PATCH /issues/comments/(\\d+)": (repo, { body }, id) => {
    withinLimit(body, 65_536);
    return { body: Object.assign(byId(repo.comments, id), body) };
  },
  "DELETE /issues/comments/(\\d+)": (repo, _, id) => remove(repo.comments, id),
};

export function answerRest(repo, call, request) {
  for (const [route, answer] of Object.entries(ROUTES)) {
    const match = new RegExp(`^${route}$`).exec(call);
    if (match) return answer(repo, request, ...match.slice(1));
  }
  throw new Refusal(404, `This fake has no ${call}`);
}

let graphql;

/** Runs the query against GitHub's published schema, so only valid fields, and only those asked for, come back. */
export function answerGraphql(repos, { query, variables }) {
  // The schema takes a moment to load, and few tests need it.
  if (!graphql) {
    const require = createRequire(import.meta.url);
    const folder = new URL("../../node_modules/@octokit/graphql-schema/", import.meta.url);
    const library = createRequire(new URL("package.json", folder))("graphql");
    const described = require(new URL("schema.json", folder).pathname);
    graphql = { ...library, schema: library.buildClientSchema(described.data ?? described, { assumeValid: true }) };
  }
  const repository = ({ owner, name }) => {
    const repo = repos.get(`${owner}/${name}`);
    if (!repo) throw new Error(`Could not resolve to a Repository with the name '${owner}/${name}'.`);
    const pullFrom = (pull) => ({
      body: "",
      mergedAt: "2026-01-01T00:00:00Z",
      repository: { nameWithOwner: repo.name },
      ...pull,
      author: pull.author && { __typename: "User", ...pull.author },
      labels: { nodes: (pull.labels ?? []).map((label) => ({ name: label })) },
    });
    const object = ({ oid }) => ({
      __typename: "Commit",
      associatedPullRequests: { nodes: (repo.associated[oid] ?? []).map(pullFrom) },
    });
    const pullRequest = ({ number }) => {
      if (repo.issues.some((issue) => issue.number === number))
        throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
      const nodes = (repo.closes[number] ?? []).map((closed) => ({
        ...{ number: closed, closed: true },
        repository: { nameWithOwner: repo.name },
      }));
      return { closingIssuesReferences: { nodes } };
    };
    return { nameWithOwner: repo.name, object, pullRequest };
  };
  const { schema, graphqlSync } = graphql;
  return { body: graphqlSync({ schema, source: query, variableValues: variables, rootValue: { repository } }) };
}
