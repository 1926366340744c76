import { cleanUp } from "../helpers/cleanup.ts";
import "../helpers/environment.ts";

// `gate` and `entries` need clones of real projects, so they run only when they are named.
const ALL = [
  "parallel",
  "cost",
  "history",
  "workspace",
  "overview",
  "reports",
  "kills",
  "burst",
  "workers",
  "growth",
  "linear",
  "sequences",
];

const [name, ...args] = process.argv.slice(2);
try {
  for (const bench of name ? [name] : ALL) {
    console.log(`\n== ${bench}`);
    await (await import(`./${bench}.ts`)).default(args);
    await cleanUp();
  }
} finally {
  await cleanUp();
}
