import { clip } from "../base/text.ts";

type Learned = { path: string; tag: string };
const BY_HAND = "Change it by hand if it is still needed, or name its file in version.files.";

export const LEARN = {
  "learn.as_in": ({ tag }: { tag: string }) => `as in ${tag}`,
  "learn.marked": () => "marked for release-please",
  "learn.no_file": ({ path, tag }: Learned) =>
    `${tag} set the version in ${path}, which is gone. If the version has moved to another file, name that in version.files.`,
  "learn.no_line": ({ path, tag, line }: Learned & { line: string }) =>
    `${tag} set the version in ${path}, but its line is no longer there: ${clip(line, 80)}. ${BY_HAND}`,
  "learn.other_value": ({ path, tag, value }: Learned & { value: string }) =>
    `${tag} set the version in ${path}, but that line now holds ${value}, which does not follow from it. The line is left as it is: change it by hand if it should follow.`,
};
