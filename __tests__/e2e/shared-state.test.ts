import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { type Files, stage, temporaryFolder } from "../support/lab.ts";

const formatRoot = (statePath: string, body: string) =>
  `terraform {\n  backend "local" {\n    path = "${statePath}"\n  }\n}\n${body}\n`;
const formatService = (input: string) => `resource "terraform_data" "service" { input = "${input}" }`;

/** Stages the applied root modules `dev` and `prod`, and returns the report for the files that `buildHead` gives. */
function checkChange(buildHead: (getStatePath: (name: string) => string) => Files, ...args: string[]) {
  const directory = temporaryFolder();
  const getStatePath = (name: string) => join(directory, `${name}.tfstate`);
  const base = Object.fromEntries(
    ["dev", "prod"].map((name) => [`${name}/main.tf`, formatRoot(getStatePath(name), formatService(name))]),
  );
  return stage({ base, head: buildHead(getStatePath), apply: ["dev", "prod"] }).check(...args).report;
}

test.each([[[]], [["staging"]]])("a new root module with another's location blocks, with the arguments %j", (args) => {
  const report = checkChange((state) => ({ "staging/main.tf": formatRoot(state("dev"), formatService("x")) }), ...args);
  expect(report.findings).toMatchObject([
    {
      rule: "shared-state",
      severity: "error",
      file: "staging/main.tf",
      line: 3,
      title: expect.stringContaining("`dev`"),
    },
  ]);
});

test("the changes of a root module that is pointed at another's state come from that setting", () => {
  const report = checkChange((state) => ({ "dev/main.tf": formatRoot(state("prod"), formatService("dev")) }));
  expect(report).toMatchObject({
    verdict: "fail",
    findings: [{ rule: "shared-state", file: "dev/main.tf", line: 3 }],
    roots: [{ resources: [{ action: "update", origin: "change", file: "dev/main.tf", line: 3 }] }],
  });
});

test("a new root module that would destroy objects which it never declared blocks", () => {
  const report = checkChange((state) => ({
    "dev/main.tf": null,
    "billing/main.tf": formatRoot(state("dev"), 'resource "terraform_data" "billing" { triggers_replace = 1 }'),
  }));
  expect(report.findings).toContainEqual(
    expect.objectContaining({
      rule: "shared-state",
      impact: [{ address: "terraform_data.service", action: "destroy" }],
    }),
  );
});

test.each([
  [
    "a new root module with a state of its own",
    (state) => ({ "qa/main.tf": formatRoot(state("qa"), formatService("qa")) }),
  ],
  [
    "a renamed directory that keeps its state",
    (state) => ({ "dev/main.tf": null, "development/main.tf": formatRoot(state("dev"), formatService("dev")) }),
  ],
])("%s has no finding", (_, buildHead) => {
  expect(checkChange(buildHead)).toMatchObject({ verdict: "pass", findings: [] });
});

test.each([
  ["that is added beside it blocks", true],
  ["that is its new name passes", false],
])("an environment with a copy of another's backend file %s", (_, keepsOther) => {
  const backendFile = `path = "${join(temporaryFolder(), "prod.tfstate")}"\n`;
  const config = "roots:\n  - path: .\n    environments:\n      prod: { backend-config: prod.tfbackend }\n";
  const { report } = stage({
    base: {
      "main.tf": `terraform {\n  backend "local" {}\n}\n${formatService("x")}`,
      "prod.tfbackend": backendFile,
      ".plangate.yml": config,
    },
    head: {
      "qa.tfbackend": backendFile,
      ".plangate.yml": `${keepsOther ? config : config.replace(/ +prod:.*\n/, "")}      qa: { backend-config: qa.tfbackend }\n`,
    },
    apply: [],
  }).check();
  expect(report.findings.filter(({ rule }) => rule === "shared-state")).toMatchObject(
    keepsOther ? [{ file: "qa.tfbackend", roots: [". (qa)"] }] : [],
  );
});
