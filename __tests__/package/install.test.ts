import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@jest/globals";
import { mustRun, PROJECT, run, temporaryFolder, writeFiles } from "../support/lab.ts";
import { RISKY_MODULE } from "../support/risky-module.ts";

const { version, files } = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));

// Offline, with an empty cache: an install that needed any other package would fail.
const npm = (cwd, ...args) => mustRun("npm", [...args, "--offline", "--silent", "--cache", temporaryFolder()], { cwd });

const packed = () => {
  const folder = temporaryFolder();
  return join(folder, npm(PROJECT, "pack", "--pack-destination", folder).trim());
};

function gitUrl() {
  const cwd = temporaryFolder();
  const git = (...args) =>
    mustRun("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd });
  for (const path of [...files, "package.json", "package-lock.json", ".gitignore", ".gitattributes"]) {
    cpSync(join(PROJECT, path), join(cwd, path), { recursive: true });
  }
  git("init", "-q");
  git("add", ".");
  git("commit", "-q", "--no-gpg-sign", "-m", "Release");
  return `git+${pathToFileURL(cwd)}`;
}

test.each([
  ["the packed package", packed],
  ["a git URL", gitUrl],
])("installing %s gives a working plangate, and nothing else", (_, makeSpec) => {
  const project = temporaryFolder();
  writeFiles(project, { "package.json": "{}" });
  npm(project, "install", makeSpec());
  const cwd = temporaryFolder();
  writeFiles(cwd, RISKY_MODULE);
  const plangate = (...args) => run(join(project, "node_modules/.bin/plangate"), args, { cwd });

  expect(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["plangate"]);
  expect(plangate("--version").stdout).toBe(`${version}\n`);
  expect(plangate("scan", ".")).toMatchObject({ status: 1, stdout: expect.stringContaining("index-risk") });
  const notices = readFileSync(join(project, "node_modules/plangate/dist/licenses.txt"), "utf8");
  expect(notices).toMatch(/^markdown-table [^]*?Permission is hereby granted/m);
});
