import { listFiles } from "../../base/tree.ts";
import { namesOf, packagesAmong } from "../packages.ts";
import type { Range } from "../range.ts";
import { ownerOf, type Tag } from "../tags.ts";
import { highestByOwner, unnamedTags } from "../unnamed.ts";
import type { Inquiry } from "./types.ts";

/** The folders below `range`'s of packages that no workspace lists, and that are released under tags of their own. */
export async function taggedApart({ repo, layout, root }: Inquiry, { to, scheme, path }: Range): Promise<string[]> {
  const keyOf = ({ commit, version }: Tag): string => `${commit} ${version.text}`;
  const ours = new Set(scheme.tags.map(keyOf));
  const owners = [...highestByOwner(repo)].filter(
    ([owner, tag]) => owner && !ours.has(keyOf(tag)) && !layout.memberNamed(owner),
  );
  if (owners.length === 0) return [];
  const listed = new Set(layout.members.map((member) => member.path));
  const { paths } = await listFiles(repo.dir, to.commit);
  const below = paths.filter((file) => {
    const folder = file.slice(0, Math.max(file.lastIndexOf("/"), 0));
    return folder && !listed.has(folder) && (!path || folder.startsWith(`${path}/`));
  });
  const packages = await packagesAmong(repo.dir, to.commit, below);
  const mayBeUnnamed = packages.some(({ version }) => owners.some(([, tag]) => tag.version.text === version));
  const unnamed = mayBeUnnamed ? await unnamedTags(repo, to.commit) : null;
  return packages.flatMap((found) => {
    const [, tag] =
      owners.find(([owner, tag]) => namesOf(found).includes(owner) || unnamed?.get(found.path) === tag) ?? [];
    // One that has since taken the root's version is released with it.
    const keepsStep = found.version && found.version === root.version && found.version !== tag?.version.text;
    // Tags with the project's own name are its older ones.
    const owner = ownerOf(tag?.prefix ?? "");
    const isNamesake = found.name ? namesOf(root).includes(owner) : repo.webUrl?.endsWith(`/${owner}`);
    return tag && !keepsStep && !isNamesake ? found.path : [];
  });
}
