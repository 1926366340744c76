import { describe, expect, onTestFinished, test, vi } from "vitest";
import { canRun, examine, linkModules, manifest, released } from "./job.ts";

const SUM = "exports.sum = (a, b) => a + b;\n";
const cases = (header, skip = "it.skip") => `${header}
describe("sum (of $two)", () => {
  it("starts", () => assert.ok(sum));
  it("adds 1 + 1", () => {
    assert.equal(sum(1, 1), 2);
  });
  ${skip}("waits", () => {});
});
`;
const REQUIRE = 'const assert = require("node:assert"); const { sum } = require("../sum.js");';
const javascript = (script, runner, file, header) => ({
  files: {
    "package.json": manifest(script, runner ? { devDependencies: { [runner]: "*" } } : {}),
    "sum.js": SUM,
    [file]: cases(header),
  },
  source: "sum.js",
  linked: Boolean(runner),
  failure: { name: expect.stringContaining("adds 1 + 1"), file, line: 5 },
});

const PROJECTS = {
  Vitest: javascript(
    "vitest",
    "vitest",
    "test/sum.test.mjs",
    'import assert from "node:assert"; import { describe, it } from "vitest"; import { sum } from "../sum.js";',
  ),
  Jest: javascript("jest && echo done", "jest", "test/sum.test.js", REQUIRE),
  Mocha: javascript("mocha -R dot", "mocha", "test/sum.js", REQUIRE),
  "node --test": javascript(
    "node --test --test-reporter=dot test/*.test.js",
    null,
    "test/sum.test.js",
    `${REQUIRE} const { describe, it } = require("node:test");`,
  ),
  pytest: {
    needs: ["python3", "-c", "import pytest"],
    files: {
      "adding.py": "def total(a, b):\n    return a + b\n",
      "tests/test_adding.py": `import pytest
from adding import total
class TestTotal:
    @pytest.mark.parametrize("a", [0, 1], ids=["no thing", "one or 'two'"])
    def test_adds(self, a):
        assert total(a, a) == 2 * a
@pytest.mark.skip
def test_waits(): pass
`,
    },
    source: "adding.py",
    failure: { name: expect.stringContaining("test_adds[one or 'two']"), file: "tests/test_adding.py", line: 6 },
  },
  Go: {
    needs: ["go", "version"],
    files: {
      "go.mod": "module example.test/sample\n\ngo 1.19\n",
      "other/sum_test.go": 'package other\nimport "testing"\nfunc TestSum(t *testing.T) { t.Skip() }\n',
      "sum/sum.go": "package sum\nfunc Sum(a, b int) int { return a + b }\n",
      "sum/sum_test.go": `package sum
import "testing"
func TestSum(t *testing.T) {
  t.Run("starts", func(t *testing.T) {})
  t.Run("adds 1 + 1", func(t *testing.T) { if Sum(1, 1) != 2 { t.Fatal("wrong") } })
}
`,
    },
    source: "sum/sum.go",
    failure: { name: "TestSum/adds_1_+_1", file: "sum/sum_test.go", line: 5 },
  },
  Cargo: {
    needs: ["cargo", "--version"],
    files: {
      "Cargo.toml": '[package]\nname = "sample"\nversion = "1.0.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      "src/lib.rs": "pub fn sum(a: i32, b: i32) -> i32 { a + b }\n#[test] fn starts() {}\n",
      "tests/sum.rs": "#[test] #[ignore] fn waits() {}\n#[test] fn adds() { assert_eq!(sample::sum(1, 1), 2); }\n",
    },
    source: "src/lib.rs",
    failure: { name: "adds", file: "tests/sum.rs", line: 2 },
  },
};

for (const [name, { needs, files, source, linked, failure }] of Object.entries(PROJECTS)) {
  const absent = needs && !canRun(...needs);
  describe.skipIf(absent)(absent ? `${name} (skipped: it is not installed)` : name, () => {
    const create = () => {
      const repo = released(files);
      if (linked) linkModules(repo);
      return repo;
    };

    test("a green run is counted, and leaves the checkout as it was", async () => {
      const repo = create();
      const before = repo.git("status", "--porcelain", "--ignored");
      expect(await examine(repo)).toMatchObject({ status: "passed", passed: 2, failed: 0, skipped: 1, warnings: [] });
      expect(repo.git("status", "--porcelain", "--ignored")).toBe(before);
    });

    test("a failure is located and bisected", async () => {
      const repo = create();
      const culprit = repo.commit("Subtract", { [source]: files[source].replace("a + b", "a - b") });
      repo.commit("Explain", { "README.md": "Sums.\n" });
      expect(await examine(repo)).toMatchObject({
        ...{ status: "failed", passed: 1, failed: 1, skipped: 1, problems: [] },
        failures: [{ ...failure, kind: "regression", culprit }],
      });
    });

    test("code that does not load or build blocks with that cause", async () => {
      const repo = create();
      repo.commit("Break", { [source]: `${files[source]} ((( broken` });
      const result = await examine(repo, { settings: { diagnosisMs: 0 } });
      expect(result.status).toBe("failed");
      expect(result.headline).toMatch(/did not build|outside any test|no readable report/);
    });
  });
}

const hasPytest = canRun(...PROJECTS.pytest.needs);
test.skipIf(!hasPytest).each([
  ["not-here>=1", "not-run"],
  ["", "failed"],
])(
  `a missing Python module with the requirements "%s" is %s${hasPytest ? "" : " (skipped: pytest is not installed)"}`,
  async (listed, status) => {
    vi.stubEnv("PIP_NO_INDEX", "1");
    onTestFinished(() => vi.unstubAllEnvs());
    const repo = released({ "requirements.txt": listed, "test_a.py": "import not_here\n" });
    expect(await examine(repo, { settings: { diagnosisMs: 0 } })).toMatchObject({ status });
  },
);
