import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { withMarker } from "../../src/github/marker.ts";
import { fingerprintOf } from "../../src/report/fingerprint.ts";
import { pullRequestEvent } from "../support/action.ts";
import { BOT, type GitHub, person, READ_ONLY_TOKEN, startGitHub } from "../support/github-server.ts";
import { PROJECT } from "../support/lab.ts";
import { deliver, findingAt, numberedFile } from "../support/shard-reports.ts";

const start = () => startGitHub({ "main.tf": numberedFile(3) }, { "main.tf": numberedFile(9) });
const labelled = (github: GitHub, login: string) => pullRequestEvent(github, github.label("plangate:accept", login));

const [present, later] = [findingAt(4), findingAt(5)];

/** As version 0.1.0 posted it for `present` and for this pull request, before and after a label. */
const releasedComment = (name: "shown" | "accepted") =>
  readFileSync(join(PROJECT, `__tests__/fixtures/version-1/comment-${name}.md`), "utf8");

const blocking = (run: Awaited<ReturnType<typeof deliver>>) =>
  run.report().findings.flatMap(({ ignored, subject }) => (ignored ? [] : subject));

test("the label accepts the present findings, also once they move, but no later one, and only while it stays", async () => {
  const github = await start();
  await deliver(github, [present]);

  const event = labelled(github, "maintainer");
  expect((await deliver(github, [present], { event })).status).toBe(0);
  expect(github.comments[0].body).toContain("set by maintainer");

  const repeated = await deliver(github, [present, later], { event, env: { GITHUB_RUN_ATTEMPT: "2" } });
  expect(blocking(repeated)).toEqual([later.subject]);

  github.remote.push("pr", { "main.tf": numberedFile(10) });
  expect(blocking(await deliver(github, [{ ...present, line: 8 }, later]))).toEqual([later.subject]);

  github.labels = [];
  expect(blocking(await deliver(github, [present]))).toEqual([present.subject]);
});

test("it accepts what the comment showed, not what a push brought before the next run", async () => {
  const github = await start();
  await deliver(github, [present]);
  github.remote.push("pr", { "main.tf": numberedFile(10) });
  const event = labelled(github, "maintainer");
  expect(blocking(await deliver(github, [present, later], { event }))).toEqual([later.subject]);
});

test("a workflow that the label does not start finds it on the next run, and so does the merge queue", async () => {
  const github = await start();
  const { remote } = github;
  await deliver(github, [present]);
  github.label("plangate:accept", "maintainer");
  expect((await deliver(github, [present])).status).toBe(0);

  const merge_group = {
    base_sha: remote.shaOf("main"),
    head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${remote.shaOf("main")}`,
  };
  const event = { name: "merge_group", sha: remote.shaOf(remote.mergeRef), payload: { merge_group } };
  expect(blocking(await deliver(github, [present, later], { event }))).toEqual([later.subject]);
});

test("someone without write access accepts nothing", async () => {
  const github = await start();
  await deliver(github, [present]);
  const run = await deliver(github, [present], { event: labelled(github, "author") });
  expect(run.status).toBe(1);
  expect(run.commands("warning")).toEqual([expect.stringContaining("`author`, who set it, has no write access")]);
});

test("a push's run that ends between the label and the label's run adds nothing, but a new label does", async () => {
  const github = await start();
  await deliver(github, [present]);
  github.remote.push("pr", { "main.tf": numberedFile(10) });
  const push = pullRequestEvent(github);
  const event = labelled(github, "maintainer");

  expect(blocking(await deliver(github, [present, later], { event: push }))).toEqual([later.subject]);
  const run = await deliver(github, [present, later], { event });
  expect(blocking(run)).toEqual([later.subject]);
  expect(run.commands("warning")).toEqual([expect.stringContaining("remove the label and set it again")]);

  github.unlabel("plangate:accept", "maintainer");
  github.label("plangate:accept", "maintainer");
  // The first label's run, once more.
  expect((await deliver(github, [present, later], { event, env: { GITHUB_RUN_ATTEMPT: "2" } })).status).toBe(0);

  github.unlabel("plangate:accept", "maintainer");
  github.label("plangate:accept", "author");
  expect((await deliver(github, [present], { event, env: { GITHUB_RUN_ATTEMPT: "3" } })).status).toBe(1);
});

test("a label that is removed while a run is under way does not count for it", async () => {
  const github = await start();
  await deliver(github, [present]);
  const event = labelled(github, "maintainer");
  github.failsFetch = () => {
    if (github.labels.length > 0) github.unlabel("plangate:accept", "maintainer");
    return false;
  };
  expect((await deliver(github, [present], { event })).status).toBe(1);
});

test("a label that is set before the first comment accepts nothing, then or later", async () => {
  const github = await start();
  const event = labelled(github, "maintainer");
  expect((await deliver(github, [present], { event })).status).toBe(1);
  expect((await deliver(github, [present], { event, env: { GITHUB_RUN_ATTEMPT: "2" } })).status).toBe(1);
});

test("on a fork, it holds for a commit whose job had failed, and a comment that the author forges adds nothing", async () => {
  const github = await start();
  github.headRepository = "stranger/infra";
  const inputs = { token: READ_ONLY_TOKEN };
  const forged = [present, later].map(fingerprintOf);
  github.comment(person("author"), withMarker({ check: "plangate", shown: forged, accepted: forged }, ""));
  github.endJob("failure");
  expect((await deliver(github, [present], { inputs, event: labelled(github, "maintainer") })).status).toBe(0);
  expect(blocking(await deliver(github, [later], { inputs }))).toEqual([later.subject]);

  github.remote.push("pr", { "main.tf": numberedFile(10) });
  const event = labelled(github, "maintainer");
  github.endJob("failure");
  expect(blocking(await deliver(github, [later], { inputs, event }))).toEqual([later.subject]);
});

test("with `comment: never`, it holds only once the commit's status has failed", async () => {
  const github = await start();
  const inputs = { comment: "never" };
  expect((await deliver(github, [present], { inputs, event: labelled(github, "maintainer") })).status).toBe(1);
  expect((await deliver(github, [present], { inputs, event: labelled(github, "maintainer") })).status).toBe(0);
});

test("a label that version 0.1.0 recorded keeps its effect, and spreads no further", async () => {
  const github = await start();
  github.label("plangate:accept", "maintainer");
  github.comment(BOT, releasedComment("accepted"));
  const step = { env: { GITHUB_RUN_ID: "9000" } };
  expect(blocking(await deliver(github, [present, later], step))).toEqual([later.subject]);
  expect(blocking(await deliver(github, [present], step))).toEqual([]);
  const worse = { ...present, impact: [{ address: "aws_db_instance.main", action: "replace" as const }] };
  expect(blocking(await deliver(github, [worse], step))).toEqual([present.subject]);
  expect(github.comments).toHaveLength(1);
});

test("a label accepts what a comment of version 0.1.0 showed", async () => {
  const github = await start();
  github.comment(BOT, releasedComment("shown"));
  const step = { event: labelled(github, "maintainer"), env: { GITHUB_RUN_ID: "9000" } };
  expect(blocking(await deliver(github, [present, later], step))).toEqual([later.subject]);
  expect(blocking(await deliver(github, [present, later], step))).toEqual([later.subject]);
});

test("a plan that fails cannot be accepted", async () => {
  const github = await start();
  await deliver(github, [present]);
  const run = await deliver(github, [findingAt(4, { failsPlan: true })], { event: labelled(github, "maintainer") });
  expect(run.outputs.verdict).toBe("fail");
});
