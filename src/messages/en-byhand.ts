export const BYHAND = {
  "untouched.abandoned": ({ last, missed }: { last: string; missed: number }) =>
    `it looks abandoned, since it ends at ${last} and lacks the ${missed} releases after that. ` +
    "To take it up again, name it in the `changelog` setting. To hear no more of it, set `changelog: false`",
  "untouched.taken": ({ by, tag }: { by: string; tag: string }) =>
    `it takes the section of ${by}, so ${tag} gets none. Give each package a changelog in its own folder`,
  "changelog.updates": () => "Update dependencies",
  "changelog.update": ({ name, version }: { name: string; version: string }) => `Update \`${name}\` to ${version}`,
};
