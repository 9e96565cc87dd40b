import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

test("the packed collector loads, and its types resolve", (t) => {
  const root = mkdtempSync(join(tmpdir(), "collector-")), app = join(root, "app"), installed = join(app, "node_modules/tacit-collector");
  t.after(() => rmSync(root, { recursive: true }));
  const run = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8" });
  mkdirSync(installed, { recursive: true });
  symlinkSync(here("../../../node_modules"), join(root, "node_modules"));
  const [{ filename }] = JSON.parse(run("npm", "pack", "--json", "--offline", "--no-update-notifier", here("..")));
  run("tar", "-xzf", filename, "-C", installed, "--strip-components=1");

  const load = 'for (const entry of ["", "/continuous", "/react-native"]) console.log(Object.keys(await import("tacit-collector" + entry)).join())';
  assert.equal(run(process.execPath, "--input-type=module", "--eval", load), "TacitError,_platform,createCollector\nTacitError,createMonitor\nTacitError,createCollector,createMonitor\n");

  copyFileSync(here("consumer.ts"), join(app, "consumer.ts"));
  const options = "--strict --noEmit --skipLibCheck --target es2021 --module esnext --moduleResolution bundler --types expo-location";
  assert.equal(run(process.execPath, here("../../../node_modules/typescript/bin/tsc"), ...options.split(" "), "consumer.ts"), "");
});
