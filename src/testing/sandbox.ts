import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { childEnv } from "../base/secrets.ts";
import { findProgram } from "./setup/programs.ts";
import type { Sandbox } from "./types.ts";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
// Not all of /etc, where services keep their credentials.
const SYSTEM_SETTINGS =
  /^(alternatives|ld\.so\..*|passwd|group|hosts|resolv\.conf|nsswitch\.conf|protocols|services|localtime|os-release|mime\.types|fonts|java.*|python3.*)$/;
const MORE_SETTINGS = [
  "ssl/certs",
  "ssl/openssl.cnf",
  "pki/ca-trust",
  "pki/tls/certs",
  "maven/m2.conf",
  "maven/logging",
];
// A global npmrc can hold a registry's token.
const ALWAYS_HIDDEN = ["/usr/etc", "/usr/local/etc"];
// /tmp and /dev/shm are memory, of which each could otherwise take half.
const TEMPORARY_BYTES = 2 ** 30;

interface Room {
  cwd: string;
  /** Those that may be written in. */
  folders: string[];
  /** A folder on disk that stands for the temporary ones, where bubblewrap cannot limit their size. */
  spareTmp?: string;
}

/** The start of a command line that runs the rest in bubblewrap. */
export function confine(sandbox: Sandbox, network: boolean, { cwd, folders, spareTmp }: Room): string[] {
  const temporary = (path: string): string[] =>
    spareTmp ? ["--bind", spareTmp, path] : ["--size", `${TEMPORARY_BYTES}`, "--tmpfs", path];
  const settings = [...readdirSync("/etc").filter((name) => SYSTEM_SETTINGS.test(name)), ...MORE_SETTINGS];
  const visible = [
    ...SYSTEM,
    ...settings.map((name) => join("/etc", name)),
    ...ownNode(),
    ...linkedManagers(),
    ...sandbox.paths,
  ].filter(existsSync);
  const secret = [...ALWAYS_HIDDEN, tmpdir(), ...sandbox.hidden].filter(existsSync).map((path) => realpathSync(path));
  const covers: string[] = [];
  const mounts = visible.map((path) => ({ path, args: ["--ro-bind", path, path] }));
  // A visible path can be a link, so a hidden one is covered at every place where it shows.
  for (const shown of visible) {
    const real = realpathSync(shown);
    for (const hidden of secret.filter((path) => `${path}/`.startsWith(join(real, "/")))) {
      const path = join(shown, hidden.slice(real.length));
      const isFolder = statSync(hidden).isDirectory();
      if (isFolder) covers.push(path);
      mounts.push({ path, args: isFolder ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path] });
    }
  }
  return [
    ...[findBubblewrap(), "--unshare-all", ...(network ? ["--share-net"] : []), "--die-with-parent", "--new-session"],
    ...["--as-pid-1", "--cap-drop", "ALL", ...temporary("/tmp")],
    // A later mount covers an earlier one, so the deepest path decides.
    ...mounts.sort((a, b) => a.path.length - b.path.length).flatMap(({ args }) => args),
    ...["--proc", "/proc", "--dev", "/dev", ...temporary("/dev/shm")],
    ...folders.flatMap((path) => ["--bind", path, path]),
    // These are memory too.
    ...["/", "/dev", ...covers.filter((path) => path !== "/tmp")].flatMap((path) => ["--remount-ro", path]),
    // The first process ends only once all others have, so none is left to swap a file that is being read.
    ...["--chdir", cwd, "/bin/sh", "-c", '"$@"; exit', "sh"],
  ];
}

/** By its full path: a command's own PATH begins with the repository's programs. */
const findBubblewrap = (): string => findProgram("bwrap") ?? "/usr/bin/bwrap";

/** Bubblewrap can since version 0.7. */
export const canLimitSize = async (): Promise<boolean> =>
  (await execa(findBubblewrap(), ["--help"], { reject: false })).stdout?.includes("--size") ?? false;

/** The packages of package managers that are links out of the system's folders, as Yarn is in Node's image. */
const linkedManagers = (): string[] =>
  ["yarn", "pnpm"]
    .flatMap((name) => findProgram(name) ?? [])
    .filter(isInSystem)
    .map((link) => join(realpathSync(link), "../.."))
    .filter((folder) => !isInSystem(folder) && existsSync(join(folder, "package.json")));

const isInSystem = (path: string): boolean => SYSTEM.some((folder) => path.startsWith(`${folder}/`));

/** The Node that runs Slipway, with its npm and its libraries, wherever a version manager put it. */
function ownNode(): string[] {
  const lib = join(process.execPath, "../../lib");
  return existsSync(join(lib, "node_modules")) ? [dirname(process.execPath), lib] : [process.execPath];
}

/** All that a sandboxed command knows of Slipway's environment. Its own credentials cannot be passed in, even by name. */
export function sandboxEnv(sandbox: Sandbox): NodeJS.ProcessEnv {
  const all = childEnv();
  return Object.fromEntries(
    ["PATH", "LANG", "TZ", ...sandbox.env].flatMap((name) => (name in all ? [[name, all[name]]] : [])),
  );
}

/** Why bubblewrap cannot run here, or null if it can. */
export async function sandboxProblem(): Promise<string | null> {
  if (process.platform !== "linux") return "bubblewrap needs Linux";
  const spareTmp = (await canLimitSize()) ? undefined : tmpdir();
  const bare = { network: false, env: [], paths: [], hidden: [] };
  const [program = "", ...args] = confine(bare, false, { cwd: "/", folders: [], spareTmp });
  const options = { env: sandboxEnv(bare), extendEnv: false, reject: false, timeout: 20_000 };
  const { failed, code, stderr, shortMessage } = await execa(program, [...args, "/bin/sh", "-c", ":"], options);
  if (!failed) return null;
  return code === "ENOENT"
    ? "bubblewrap is not installed"
    : `bubblewrap cannot start (${stderr || shortMessage?.split(":")[0]})`;
}
