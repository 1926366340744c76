import { posix } from "node:path";
import { installedBy, manifestOf, type Project, upFrom, workspacesOf } from "./project.ts";
import { hasTestScript } from "./scripts.ts";
import { quote } from "./shell.ts";

/** What a project's own files say about testing it. */
export interface Guess {
  kind: "Node" | "Cargo" | "Go" | "Python" | "Maven" | "Gradle";
  setup: string | null;
  /** Null where there is something to install but no test to run. */
  command: string | null;
  /** Where the command runs. */
  folder: string;
  /** Where the set-up runs. */
  setupFolder: string;
  /** Paths that a checkout has once its dependencies are installed. */
  installed: string[];
  /** npm, pnpm or yarn. */
  manager?: string;
  /** The names of its Python dependencies, one to a line. */
  requirements?: string;
}

type Guesser = (project: Project, path: string) => Guess | null;

const nearest = ({ files }: Project, path: string, ...names: string[]): string | undefined =>
  upFrom(path).find((folder) => names.some((name) => files.includes(posix.join(folder, name))));

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
};

const node: Guesser = (project, path) => {
  const own = nearest(project, path, "package.json", "pnpm-workspace.yaml");
  if (own === undefined) return null;
  const setupFolder = upFrom(own).find((folder) => workspacesOf(project, folder).includes(own)) ?? own;
  const has = (file: string): boolean => project.files.includes(posix.join(setupFolder, file));
  const manifest = manifestOf(project, setupFolder);
  const declared = /^(npm|pnpm|yarn)@(\d+)/.exec(manifest.packageManager ?? "");
  const lockers = Object.entries(LOCKFILES).flatMap(([file, manager]) => (has(file) ? manager : []));
  const manager = declared?.[1] ?? lockers[0] ?? (has("pnpm-workspace.yaml") ? "pnpm" : "npm");
  const isBerry = manager === "yarn" && (Number(declared?.[2]) > 1 || has(".yarnrc.yml"));
  // Under Plug'n'Play only Yarn could start the runner.
  const yarn = isBerry ? "YARN_NODE_LINKER=node-modules yarn install --immutable" : "yarn install --frozen-lockfile";
  const exact = { npm: "npm ci", pnpm: "pnpm install --frozen-lockfile" }[manager] ?? yarn;
  const members = workspacesOf(project, setupFolder);
  const needs = installedBy(manifest);
  const setup = needs.length + members.length === 0 ? null : lockers.includes(manager) ? exact : `${manager} install`;

  const folder = hasTestScript(project, own) ? own : setupFolder;
  const each =
    { npm: "npm test --workspaces --if-present", pnpm: "pnpm -r test" }[manager] ?? "yarn workspaces run test";
  const hasMembers = own === setupFolder && members.some((member) => hasTestScript(project, member));
  const command = hasTestScript(project, folder) ? `${manager} test` : hasMembers ? each : null;
  const installed = setup ? [posix.join(setupFolder, "node_modules")] : [];
  return { kind: "Node", manager, setup, command, folder, setupFolder, installed };
};

const cargo: Guesser = (project, path) => {
  const folder = nearest(project, path, "Cargo.toml");
  if (folder === undefined) return null;
  const isWorkspace = (at: string): boolean => manifestOf(project, at, "Cargo.toml").workspace !== null;
  const setupFolder = upFrom(folder).find(isWorkspace) ?? folder;
  const command = isWorkspace(folder) ? "cargo test --workspace" : "cargo test";
  const installed = ["target", "Cargo.lock"].map((name) => posix.join(setupFolder, name));
  return { kind: "Cargo", setup: "cargo fetch", command, folder, setupFolder, installed };
};

const go: Guesser = (project, path) => {
  const setupFolder = nearest(project, path, "go.mod");
  if (setupFolder === undefined) return null;
  const setup = project.files.includes(posix.join(setupFolder, "vendor/modules.txt")) ? null : "go mod download";
  // Go keeps its modules outside the checkout, and fetches what it lacks.
  const installed = [posix.join(setupFolder, "go.mod")];
  return { kind: "Go", setup, command: "go test ./...", folder: path, setupFolder, installed };
};

const python: Guesser = (project, path) => {
  const declared = nearest(
    project,
    path,
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "pytest.ini",
    "tox.ini",
    "requirements.txt",
  );
  // Beside another language's tests, loose Python files are more often fixtures or tools.
  if (declared === undefined && [node, cargo, go].some((guesser) => guesser(project, path)?.command)) return null;
  const folder = declared ?? path;
  const files = project.files.flatMap((file) =>
    !folder ? file : file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : [],
  );
  if (!files.some((file) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(file))) return null;
  const { python: pyproject } = manifestOf(project, folder, "pyproject.toml");
  const forTests = (names: string[] = []): string | undefined =>
    ["test", "tests", "testing", "dev"].find((name) => names.includes(name));
  const [extra, group] = [forTests(pyproject?.extras), forTests(pyproject?.groups)];
  const isPackage = files.includes("setup.py") || pyproject?.isInstallable;
  const lists = files.filter((file) =>
    /^(requirements([-_/](dev|tests?))?|(dev|tests?)[-_/]requirements)\.txt$/.test(file),
  );
  const wanted = [
    ...lists.map((file) => `-r ${file}`),
    ...(isPackage ? [`-e ${quote(extra ? `.[${extra}]` : ".")}`] : []),
    ...(group ? [`--group ${group}`] : []),
  ];
  // `--group` is newer than the pip that most Pythons bring.
  const setup = `python3 -m venv --system-site-packages${group ? " --upgrade-deps" : ""} .venv && .venv/bin/pip install ${["pytest", ...wanted].join(" ")}`;
  return {
    kind: "Python",
    setup,
    command: "python3 -m pytest",
    folder,
    setupFolder: folder,
    installed: [posix.join(folder, ".venv")],
    requirements: ["pyproject.toml", ...lists]
      .flatMap((file) => manifestOf(project, folder, file).dependencies.map(({ name }) => name))
      .join("\n"),
  };
};

// Maven and Gradle fetch as they go, and no goal fetches all that their tests need.
const maven: Guesser = (project, path) => {
  const own = nearest(project, path, "pom.xml");
  if (own === undefined) return null;
  const folder = project.files.includes("pom.xml") ? "" : own;
  const program = project.files.includes(posix.join(folder, "mvnw")) ? "./mvnw" : "mvn";
  const command = `${program} -B --fail-at-end test${own === folder ? "" : ` -pl ${quote(own)} -am`}`;
  return { kind: "Maven", setup: null, command, folder, setupFolder: folder, installed: [posix.join(own, "target")] };
};

const gradle: Guesser = (project, path) => {
  const folder = nearest(project, path, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");
  if (folder === undefined) return null;
  const wrapper = nearest(project, folder, "gradlew");
  const program = wrapper === undefined ? "gradle" : `${posix.relative(folder, wrapper) || "."}/gradlew`;
  const command = `${program} --no-daemon --continue test`;
  return {
    kind: "Gradle",
    setup: null,
    command,
    folder,
    setupFolder: folder,
    installed: [posix.join(folder, "build")],
  };
};

export const guessAll = (project: Project, path: string): Guess[] =>
  [node, cargo, go, maven, gradle, python].flatMap((guesser) => guesser(project, path) ?? []);
