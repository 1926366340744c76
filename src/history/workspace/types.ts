import type { Said } from "../../base/said.ts";
import type { Member } from "../../packages/types.ts";
import type { ReleaseQuery } from "../../record/inputs.ts";
import type { Bumped, Change, Fragment } from "../../record/release.ts";
import type { FindPullRequests, History } from "../changes.ts";
import type { Insight } from "../insight.ts";
import type { Package } from "../packages.ts";
import type { Ends, Range } from "../range.ts";
import type { Repository } from "../repository.ts";
import type { Scheme, Tag } from "../tags.ts";
import type { Version } from "../version.ts";

/** A package that is released under a tag of its own. */
export interface Subject extends Package {
  scheme: Scheme;
  /** The workspace's manifests in its folder. */
  members: Member[];
  /** The packages that take its version. */
  followers: Follower[];
}

export interface Follower {
  member: Member;
  /** How it is tagged, if it gets a tag of its own. */
  scheme: Scheme | null;
  /** Its last release, where it does not take part in every one. */
  previous?: Tag;
  /** It sits this release out, unless that is a major one. */
  isIdle?: boolean;
}

/** How a repository's packages are released, as its tags show. */
export interface Layout {
  members: Member[];
  /** The package that a bare version means; null where each has its name in its tags. */
  main: Subject | null;
  separate: Subject[];
  /** The member that a tag's owner, such as `ui` in `ui@1.2.0`, stands for. */
  memberNamed(owner: string): Member | undefined;
}

/** What every step of reading a release works from. */
export interface Inquiry {
  repo: Repository;
  query: ReleaseQuery;
  ends: Ends;
  /** What the manifest at the repository's root says. */
  root: Package;
  layout: Layout;
  findPullRequests: FindPullRequests | undefined;
  insight: Insight;
}

/** One package's share of a release. */
export interface Share {
  subject: Subject;
  range: Range;
  version: Version;
  why: Said;
  isTagged: boolean;
  /** The version that it was last released at, where no tag says so. */
  untagged?: string | null;
  changes: Change[];
  fragments: Fragment[];
  updates: Bumped["updates"];
}

export interface Plan extends Omit<History, "changes"> {
  /** With nothing to release, the one package that stands for the repository. */
  shares: Share[];
  fragments: Fragment[];
  nothingToRelease: boolean;
}
