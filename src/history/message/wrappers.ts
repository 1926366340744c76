// What hosts and git write around an author's words when they merge or squash.

export interface Unwrapped {
  /** Empty where the wrapper holds none. */
  title: string;
  body: string;
  /** `#12`, or `!12` where `#12` would be an issue. */
  pull: string | null;
  /** The branch that was merged. */
  branch: string | null;
}

/** The first that fits a subject takes it apart. Without a `title`, that is the body's first line. */
const SUBJECTS: { host: string; form: RegExp; sign?: "!" }[] = [
  { host: "Gitea", form: /^Merge pull request '(?<title>.+)' \(#(?<number>\d+)\)(?: from (?<branch>\S+))?/ },
  { host: "Azure", form: /^Merged PR (?<number>\d+): (?<title>.+)/, sign: "!" },
  { host: "Azure", form: /^Merge pull request (?<number>\d+) from (?<branch>\S+) into /, sign: "!" },
  { host: "Bitbucket", form: /^Merged in (?<branch>\S+) \(pull request #(?<number>\d+)\)/ },
  { host: "Bitbucket Server", form: /^Pull request #(?<number>\d+): (?<title>.+)/ },
  { host: "Bitbucket Server", form: /^Merge pull request #(?<number>\d+) in \S+ from (?<branch>\S+)/ },
  { host: "merge bots", form: /^Merged? (?:PR )?#?(?<number>\d+): (?<title>.+)/ },
  {
    host: "GitHub, and merge bots",
    form: /^(?:Merge pull request|Merged? PR|Auto merge of|Rollup merge of|Merge) #?(?<number>\d+)(?=$|[\s:])(?: from (?<branch>\S+))?/,
  },
  { host: "GitLab, and git", form: /^Merge (?:remote-tracking )?branch ['"](?<branch>[^'"]+)['"]/ },
];

const NUMBER_AT_END = /\((#|!|GH-|gh-)(\d+)\)\.?(?:\s*\[[^[\]]*\])?$/;
const PULL_TRAILER = /^(?:PR-URL|Pull-Request|Reviewed-on): \S+\/pulls?\/(\d+)/im;
const MERGE_REQUEST =
  /^(?:See merge request [\w./-]*!|(?:See merge request|Part-of:) <?\S+\/merge_requests\/)(\d+)>?$/m;
/** Lines that are no title, though they may come first. */
const OF_THE_HOST =
  /^(?:(?:\* )?[\w-]+: [^<\n]*<[^>\n]*>|Approved-by: .*|Merge in \S+ from .*|\* commit '\w+':(?:\n {2}.*)*)$/gim;
const NO_TITLE = /^(?:BREAKING[ -]CHANGE|[*#] |Conflicts:|Closes #)/i;

export const SQUASHED = "Squashed commit of the following:";

export function unwrap(subject: string, written: string): Unwrapped {
  const request = written.includes("merge") ? MERGE_REQUEST.exec(written) : null;
  const body = asList(request ? written.replace(request[0], "") : written, subject === SQUASHED);
  const cited = request ? `!${request[1]}` : citedIn(subject, body);
  const wrapper = /merge|^Pull/i.test(subject) && SUBJECTS.find(({ form }) => form.test(subject));
  if (!wrapper) return { title: subject === SQUASHED ? "" : subject, body, pull: cited, branch: null };

  const { title, number, branch = null } = wrapper.form.exec(subject)?.groups ?? {};
  const pull = number ? `${wrapper.sign ?? "#"}${Number(number)}` : cited;
  if (title) return { title, body, pull, branch };
  const own = body
    .replace(OF_THE_HOST, "")
    .replace(/^\d+: (.+?) r=\S+ a=\S+/, "$1")
    .trim();
  const first = NO_TITLE.test(own) ? "" : (/^.*/.exec(own)?.[0] ?? "");
  // GitLab names a merge request after the issue that it was made from.
  return { title: first.replace(/^Resolve "(.+)"$/, "$1").trim(), body: own.slice(first.length), pull, branch };
}

function citedIn(subject: string, body: string): string | null {
  const atEnd = NUMBER_AT_END.exec(subject);
  if (atEnd) return `${atEnd[1] === "!" ? "!" : "#"}${atEnd[2]}`;
  const trailed = body.includes("/") && PULL_TRAILER.exec(body);
  return trailed ? `#${trailed[1]}` : null;
}

/** The log that `git merge --squash` pastes in, as the list that GitHub would have made of it. */
function asList(body: string, isLog: boolean): string {
  const start = isLog ? 0 : body.indexOf(SQUASHED);
  if (start < 0) return body;
  const commits = body
    .slice(start)
    .split(/^commit [0-9a-f]{7,64}\b.*$/m)
    .slice(1);
  const items = commits.reverse().flatMap((commit) => {
    const message = (commit.match(/(?<=^ {4}).*|^$/gm) ?? []).join("\n").trim();
    const author = /^Author: (.+)/m.exec(commit)?.[1];
    return /^Merge: /m.test(commit) ? [] : `* ${message}${author ? `\n\nCo-authored-by: ${author}` : ""}`;
  });
  return items.length > 0 ? body.slice(0, start) + items.join("\n\n") : body;
}
