import { describe, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { type PullRequest, stage } from "../support/lab.ts";

// No built-in type holds data, so `protect` makes one that does.
const PROTECT = "protect: [terraform_data.db]\n";

function check(pullRequest: PullRequest, ...args: string[]) {
  const { report } = stage(pullRequest).check(...args);
  const findings = report.findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`);
  return { report, findings };
}

const replaced = (config: string, comment = "") =>
  changing({
    ".plangate.yml": config,
    "main.tf": 'variable "name" {}\nresource "terraform_data" "db" { triggers_replace = var.name }',
    "terraform.tfvars": `name = "«a|b»"«|${comment}»`,
  });

test("a replacement blocks at the edit, even in an excluded file and with an ignore comment", () => {
  const { report, findings } = check(
    replaced(`${PROTECT}exclude: [terraform.tfvars]`, " # plangate:ignore data-loss meant"),
    ".",
  );
  expect(findings).toEqual(["error data-loss terraform.tfvars:1"]);
  expect(report).toMatchObject({
    verdict: "fail",
    findings: [{ needsLabel: true }],
    roots: [{ resources: [{ holdsData: true }] }],
  });
});

test("the loss of an expendable address is a warning, whatever the rule's severity", () => {
  const { report, findings } = check(
    changing({
      ".plangate.yml": 'expendable: ["*.db"]\nrules: { data-loss: error }',
      "main.tf": 'resource "random_password" "db" { length = «16|20» }',
    }),
  );
  expect([report.verdict, findings]).toEqual(["pass", ["warning data-loss main.tf:1"]]);
});

test("protect wins over expendable", () => {
  expect(check(replaced(`${PROTECT}expendable: ["*.db"]`)).findings).toEqual(["error data-loss terraform.tfvars:1"]);
});

test.each([
  ["a deleted block", '«resource "terraform_data" "db" {}|»'],
  ["a count that is switched off", 'resource "terraform_data" "db" { count = «1|0» }'],
  [
    "a changed key",
    'resource "terraform_data" "db" {\n  for_each = toset(["«a|b»"])\n  triggers_replace = each.key\n}',
  ],
])("%s blocks", (_, source) => {
  const { report } = check(changing({ ".plangate.yml": PROTECT, "main.tf": source }));
  expect(report).toMatchObject({ verdict: "fail", findings: [{ rule: "data-loss", severity: "error" }] });
});

test("a pull request can neither make an address expendable nor move a resource to one", () => {
  const { findings } = check(
    changing({
      ".plangate.yml": `${PROTECT}expendable: [terraform_data.scratch«|, terraform_data.db»]`,
      "main.tf": `
resource "terraform_data" "«db|scratch»" { triggers_replace = «1|2» }
«|moved {\n  from = terraform_data.db\n  to = terraform_data.scratch\n}»`,
    }),
  );
  expect(findings).toContain("error data-loss main.tf:1");
});

test("a tainted resource is reported at its block, with untaint as the way out", () => {
  const files = { ".plangate.yml": PROTECT, "main.tf": '«|# note\n»resource "terraform_data" "db" {}' };
  const { report, findings } = check(changing(files, { drift: "terraform taint terraform_data.db" }));
  expect(findings).toEqual(["error data-loss main.tf:2"]);
  expect(report.findings[0]).toMatchObject({
    inBase: true,
    fix: { description: expect.stringContaining("terraform untaint") },
  });
});

describe("a loss that another rule explains", () => {
  const shifted = (config: string, protect = PROTECT) =>
    changing({
      ".plangate.yml": protect + config,
      "main.tf": `
locals { names = [«|"new", »"a", "b"] }
resource "terraform_data" "db" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}`,
    });

  test("is reported once while that rule blocks", () => {
    expect(check(shifted(""), "--no-proof").findings).toEqual(["error index-shift main.tf:3"]);
  });

  test("still blocks when that rule is only a warning", () => {
    expect(check(shifted("rules: { index-shift: warning }"), "--no-proof").findings).toEqual([
      "error data-loss main.tf:1",
      "warning index-shift main.tf:3",
    ]);
  });

  test("is a warning if it is expendable", () => {
    const { report, findings } = check(shifted("expendable: [terraform_data.db]", ""), "--no-proof");
    expect([report.verdict, findings]).toEqual(["pass", ["warning index-shift main.tf:3"]]);
  });
});

test("values are shown by default, and hidden on request", () => {
  const repository = stage(replaced(""));
  const attributes = (...args: string[]) => repository.check(...args).report.roots[0]?.resources?.[0]?.attributes;
  expect(attributes()).toEqual([{ path: "triggers_replace", before: "a", after: "b", forcesReplacement: true }]);
  expect(attributes("--values", "hide")).toEqual([
    { path: "triggers_replace", forcesReplacement: true, digest: expect.any(String) },
  ]);
});

test("the engine's warnings are listed once for each place", () => {
  const { report } = check(
    changing({ "main.tf": 'resource "terraform_data" "a" { input = «1|2» }', "terraform.tfvars": "unused = 1" }),
  );
  expect(report.roots[0]?.warnings).toMatchObject([{ summary: "Value for undeclared variable" }]);
});

test.each([
  ["that git filters", { ".gitattributes": "*.tfvars filter=crypt" }, "", {}],
  ["that a step of the workflow has changed", {}, `echo 'name = "c"' > terraform.tfvars`, { GITHUB_ACTIONS: "true" }],
])("no value is shown from a var file %s", (_, files, drift, env) => {
  const { base, head } = replaced("");
  const { report } = check({ base: { ...base, ...files }, head, drift, env });
  expect(report.roots[0]?.resources?.[0]?.attributes).toEqual([
    { path: "triggers_replace", forcesReplacement: true, digest: expect.any(String) },
  ]);
});

describe("a generated secret that gets a new address and new arguments at once", () => {
  const formatSource = (repetition: string, name: string, reference: string) => `
resource "random_password" "${name}" {
  ${repetition}
  length = «16|24»
}
resource "terraform_data" "user" { input = ${reference} }`;

  test.each([
    ["a new name", formatSource("", "«db|database»", "random_password.«db|database».result")],
    ["a for_each", formatSource('«|for_each = toset(["a"])»', "db", 'random_password.db«|["a"]».result')],
    ["another literal key", formatSource('for_each = toset(["«a|b»"])', "db", 'random_password.db["«a|b»"].result')],
    [
      "another type",
      formatSource("", "db_password", "random_password.db_password.result").replaceAll(
        "random_password",
        "random_«string|password»",
      ),
    ],
    [
      "a consumer that moves",
      `${formatSource("", "«a|b»", "random_password.«a|b».result").replace('"user"', '"«user|login»"')}
«|moved {\n  from = terraform_data.user\n  to = terraform_data.login\n}»`,
    ],
  ])("is lost with %s", (_, source) => {
    const { report } = check(changing(source));
    expect(report.findings).toContainEqual(expect.objectContaining({ rule: "data-loss", severity: "error" }));
  });

  test("is not lost if one key takes the place of another", () => {
    const source = formatSource('for_each = toset(["«a|b»"])', "db", "values(random_password.db)[*].result");
    expect(check(changing(source)).report.verdict).toBe("pass");
  });
});

test.each([
  ["warns", "terraform_data.db", ["warning protection-removed main.tf:2"]],
  ["does not warn if the config file follows", "terraform_data.«db|book»", []],
])("a move out of protect %s", (_, pattern, expected) => {
  const { findings } = check(
    changing({
      ".plangate.yml": `protect: [${pattern}]`,
      "main.tf":
        'resource "terraform_data" "«db|book»" {}\n«|moved {\n  from = terraform_data.db\n  to = terraform_data.book\n}»',
    }),
  );
  expect(findings.filter((finding) => !finding.startsWith("notice"))).toEqual(expected);
});

test("deleting a block that has prevent_destroy warns", () => {
  const source = '«resource "terraform_data" "guard" {\n  lifecycle { prevent_destroy = true }\n}|»';
  expect(check(changing(source)).findings).toEqual(["warning protection-removed main.tf:1"]);
});
