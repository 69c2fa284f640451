import { appendFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { pullRequestEvent, runAction } from "../support/action.ts";
import { startCacheServer } from "../support/cache-server.ts";
import { startGitHub } from "../support/github-server.ts";
import { stage, temporaryFolder } from "../support/lab.ts";

const source = (name) => `terraform {\n  backend "local" {}\n}\n\nresource "null_resource" "${name}" {}\n`;

async function start() {
  const repository = stage({ head: { "main.tf": source("it") } });
  repository.engine("init");
  const base = { "main.tf": source("it"), ".terraform.lock.hcl": repository.read(".terraform.lock.hcl") };
  const github = await startGitHub(base, { "main.tf": `${source("it")}\nresource "null_resource" "more" {}\n` });
  const cache = await startCacheServer();
  const job = temporaryFolder();
  const folder = join(job, "plangate-providers");
  const ownRef = github.remote.mergeRef;
  const run = ({ name = "pull_request", ref = ownRef, inputs = {} } = {}) =>
    runAction(github, {
      job,
      inputs,
      env: { ...repository.env, ...cache.env },
      event: { ...pullRequestEvent(github, {}, name), ref },
    });
  const programs = () =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => /terraform-provider-[^/]*$/.test(path))
      .map((path) => join(folder, path));
  return { cache, folder, run, programs };
}

test("a second run restores the providers of the first, and stores nothing", async () => {
  const { cache, folder, run, programs } = await start();
  expect((await run()).status).toBe(0);
  expect(cache.entries).toHaveLength(1);
  const savedAt = Math.floor(statSync(programs()[0]).mtimeMs / 1000);

  rmSync(folder, { recursive: true });
  const second = await run();
  expect([second.status, second.commands("warning"), cache.entries.length]).toEqual([0, [], 1]);
  // A provider that is installed again gets a new time.
  expect(Math.floor(statSync(programs()[0]).mtimeMs / 1000)).toBe(savedAt);
});

test("a provider that does not match the lock file is replaced before it runs", async () => {
  const { cache, run, programs } = await start();
  await run();
  const { size } = statSync(programs()[0]);
  appendFileSync(programs()[0], "changed");
  cache.entries.length = 0;

  expect((await run()).status).toBe(0);
  expect(statSync(programs()[0]).size).toBe(size);
});

test.each([
  [
    "for the default branch by a run that plans a pull request",
    { name: "pull_request_target", ref: "refs/heads/main" },
  ],
  ["with `cache-providers: false`", { inputs: { "cache-providers": "false" } }],
])("nothing is stored %s", async (_, step) => {
  const { cache, run } = await start();
  expect((await run(step)).report().roots).toMatchObject([{ status: "planned" }]);
  expect(cache.entries).toEqual([]);
});
