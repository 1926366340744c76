import { hasPostgres, POSTGRES } from "../helpers/postgres.ts";
import { killScenario } from "../service/scenarios/kills.ts";

/** `kills [sqlite | postgres | both] [KILLS] [SEED]`. No figure is a timing, so the databases take theirs side by side. */
export default async function ([which = "both", kills = "500", seed = "1"]) {
  const run = async (name, shared) => {
    if (shared && !hasPostgres) return console.log(POSTGRES);
    const began = Date.now();
    const result = await killScenario({ shared, kills: Number(kills), lanes: shared ? 6 : 3, seed: Number(seed) });
    const victims = Object.entries(result.victims).map(([role, count]) => `${count} of ${role}`);
    const took = Math.round((Date.now() - began) / 1000);
    console.log(`${name}, seed ${seed}: kills ${victims.join(", ")}; ${result.releases} releases in ${took} s`);
    console.log("  kills at which some release was in each phase (several are under way at once):");
    for (const [phase, count] of Object.entries(result.phases)) console.log(`  ${String(count).padStart(5)}  ${phase}`);
    console.log(
      `  scripted model calls a release: ${(result.modelCalls / result.releases).toFixed(2)} (6 with no kill)`,
    );
    console.log(`  lost or duplicated: ${result.problems.length} (target 0)`);
    for (const problem of result.problems) console.log(`    ${problem}`);
    if (result.problems.length > 0) process.exitCode = 1;
  };
  await Promise.all([which !== "postgres" && run("SQLite", false), which !== "sqlite" && run("PostgreSQL", true)]);
}
