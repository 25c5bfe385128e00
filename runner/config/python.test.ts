import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { describe, test } from "node:test";
import { STALE } from "../../update-scripts/update.testkit.ts";
import { folderWith, run } from "../runner.testkit.ts";

const python = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).stdout?.trim();
const ENV = { MIRLIT_PYTHON: python };
const CONFIG = `import lit.formats
config.name = "py"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
`;

describe("Python configs", { skip: !python && "needs python3" }, () => {
  test("a config may use the submodules that lit happens to have loaded", async () => {
    const uses = "import collections, importlib\ncollections.abc, importlib.machinery, importlib.util\n";
    const folder = folderWith({ "lit.cfg.py": CONFIG + uses, "a.test": "RUN: true" });
    assert.deepEqual((await run(folder, ["."], ENV)).verdicts, { "a.test": "PASS" });
  });

  test("site, main and local configs, with parameters, CRLF and a byte-order mark", async () => {
    const folder = folderWith(
      {
        "build/lit.site.cfg.py": `import os
config.test_exec_root = os.path.dirname(__file__)
config.test_source_root = os.path.join(config.test_exec_root, "..", "src")
print("configs may print")
lit_config.load_config(config, os.path.join(config.test_source_root, "lit.cfg.py"))`,
        "src/lit.cfg.py": `\uFEFF${CONFIG}config.substitutions.append((r"%w\\b", lit_config.params["w"]))\n`.replaceAll(
          "\n",
          "\r\n",
        ),
        "src/a.test": "RUN: echo %w %t | FileCheck %s\nCHECK: hi {{.*}}build/Output/a.test.tmp",
        "src/off/lit.local.cfg": "config.unsupported = True",
        "src/off/b.test": "RUN: false",
      },
      "é 'x'",
    );
    const { verdicts, stdout } = await run(folder, ["--param", "w=hi", "build"], ENV);
    assert.deepEqual(verdicts, { "a.test": "PASS", "off/b.test": "UNSUPPORTED" });
    assert.match(stdout, /configs may print/);
  });

  test("the suite's llc is its own, and never ours by surprise", async () => {
    const folder = folderWith({
      "lit.cfg.py": `${CONFIG}config.environment["PATH"] = lit_config.params["bin"]`,
      "a.test": "RUN: llc | FileCheck %s\nCHECK: theirs",
      "bin/llc": "#!/bin/sh\necho theirs",
    });
    chmodSync(`${folder}/bin/llc`, 0o755);
    const own = await run(folder, [`-Dbin=${folder}/bin`, "."], ENV);
    assert.equal(own.status, 0);
    assert.ok(own.stdout.includes(`-- llc: ${folder}/bin/llc; FileCheck: built in --`));
    const none = await run(folder, ["-v", `-Dbin=${folder}`, "."], ENV);
    assert.match(none.stdout, /command not found\n.*--llc=builtin/);
  });

  test("an error names its line", async () => {
    const { status, stderr } = await run(folderWith({ "lit.cfg": `${CONFIG}oops()` }), ["."], ENV);
    assert.equal(status, 2);
    assert.match(stderr, /lit.cfg:5: NameError/);
  });

  test("the updater takes a path in a build folder for its source", async () => {
    const folder = folderWith({
      "build/lit.site.cfg": `${CONFIG}config.test_source_root = lit_config.params["source"]`,
      "source/lit.cfg": "config.from_the_build",
      "source/sub/a.mir": STALE,
    });
    for (const path of ["build", "build/sub/a.mir"]) {
      const args = ["update", "--check", "--llc=builtin", `-Dsource=${folder}/source`, path];
      assert.equal((await run(folder, args, ENV)).stdout, "stale: source/sub/a.mir\n");
    }
  });

  test("a config that fails without its site config says so", async () => {
    const folder = folderWith({ "lit.cfg.py": "config.from_the_build", "lit.site.cfg.py.in": "" });
    assert.match((await run(folder, ["."], ENV)).stderr, /needs the site config .* Pass --build-dir/);
  });
});

test("without Python, the error says what is needed", async () => {
  const { status, stderr } = await run(folderWith({ "lit.cfg": CONFIG }), ["."], { MIRLIT_PYTHON: "/no/python" });
  assert.equal(status, 2);
  assert.match(stderr, /written in Python, and '\/no\/python' cannot be run/);
});
