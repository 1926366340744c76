export const NEWS = {
  "skip.unlisted_fragment": () => "its fragment is not for the changelog",
  "news.unknown_type": ({ path, types }: { path: string; types: string[] }) =>
    `${path} was left out, since its name has no known type. Rename it to ISSUE.TYPE, with one of ${types.join(", ")}.`,
};
