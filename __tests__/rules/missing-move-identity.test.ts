import { describe, expect, test } from "@jest/globals";
import type { EngineVersion } from "../../src/engine/version.ts";
import type { UnprovedFinding } from "../../src/report/finding.ts";
import { getTypeFamily } from "../../src/providers/object-identity.ts";
import { buildRemoveAndImportFix } from "../../src/rules/missing-move/remove-and-import.ts";
import { scanFiles } from "../support/index-risks.ts";
import { changing, findingsOf, recordedRoot, type Scenario } from "../support/recorded.ts";

const listMoves = (findings: readonly UnprovedFinding[]) =>
  findings
    .flatMap(({ fix }) => fix?.edits ?? [])
    .flatMap(({ after }) => [...after.join("\n").matchAll(/from += (.*)\n +to += (.*)/g)])
    .map(([, from, to]) => `${from} > ${to}`.replace(/(terraform_data|random_password|tls_private_key)\./g, ""))
    .sort();

const findFindings = async (name: string, scenario: Scenario) =>
  (await findingsOf(`identity ${name}`, scenario)).filter(({ rule }) => rule === "missing-move");

const RENAMED_PASSWORD = 'resource "random_password" "«a|b»" { length = 8 }\n';
const KEY_MODULE = `variable "name" { default = "" }
variable "tenant" { default = "" }
resource "tls_private_key" "key" { algorithm = "ED25519" }
output "key" { value = tls_private_key.key.public_key_openssh }`;

const renameCall = (input: string) =>
  changing({
    "main.tf": `module "«a|b»" {\n  source = "./m"\n  ${input}\n}\noutput "keys" { value = [module.«a|b».key] }`,
    "m/main.tf": KEY_MODULE,
  });

describe("a generated secret", () => {
  test.each<[string, Scenario, string[]]>([
    [
      "a user that keeps its name",
      changing(
        `${RENAMED_PASSWORD}resource "terraform_data" "db" { input = { name = "db", password = random_password.«a|b».result } }`,
      ),
      ["a > b"],
    ],
    [
      "a user that takes its hash",
      changing(`${RENAMED_PASSWORD}resource "terraform_data" "db" { input = sha256(random_password.«a|b».result) }`),
      ["a > b"],
    ],
    [
      "a user with the same name at a new address",
      changing(
        `${RENAMED_PASSWORD}resource "terraform_data" "«c|d»" { input = { name = "db", password = random_password.«a|b».result } }`,
      ),
      ["a > b", "c > d"],
    ],
    [
      "a root output",
      changing(`${RENAMED_PASSWORD}output "password" {\n  value = random_password.«a|b».result\n  sensitive = true\n}`),
      ["a > b"],
    ],
    [
      "a call with the same name input",
      changing({ "main.tf": 'module "«a|b»" {\n  source = "./m"\n  name = "shop"\n}', "m/main.tf": KEY_MODULE }),
      ["module.a > module.b"],
    ],
  ])("is paired through %s", async (name, scenario, expectedMoves) => {
    const findings = await findFindings(name, scenario);
    expect(listMoves(findings)).toEqual(expectedMoves);
    expect(findings.map(({ severity }) => severity)).toEqual(["error"]);
  });

  test.each<[string, Scenario]>([
    ["nothing uses it", changing(RENAMED_PASSWORD)],
    [
      "its key changes, and its only user takes every instance",
      changing(`
resource "random_password" "t" {
  for_each = toset(["«acme|globex»"])
  length   = 8
}
resource "terraform_data" "store" { input = { name = "keys", values = values(random_password.t)[*].result } }`),
    ],
    ["the name input of its call differs", renameCall('name = "«acme|globex»"')],
    ["another input of its call differs", renameCall('tenant = "«acme|globex»"')],
    [
      "its user keeps the address and gets another name",
      changing(
        `${RENAMED_PASSWORD}resource "terraform_data" "user" { input = { name = "«ann|bob»", password = random_password.«a|b».result } }`,
      ),
    ],
    [
      "its user has a new address and no name",
      changing(`${RENAMED_PASSWORD}resource "terraform_data" "«c|d»" { input = random_password.«a|b».result }`),
    ],
  ])("is not paired if %s", async (name, scenario) => {
    const findings = await findFindings(name, scenario);
    expect(listMoves(findings)).toEqual([]);
    expect(new Set(findings.map(({ severity }) => severity))).toEqual(new Set(["notice"]));
  });

  test.each([
    ["keeps its name", "ann", ["a > b"]],
    ["gets another name", "«ann|bob»", []],
  ])("in a scan, with a user that %s", (_, userName, expectedMoves) => {
    const { base, head } = changing(
      `${RENAMED_PASSWORD}resource "postgresql_role" "user" {\n  name = "${userName}"\n  password = random_password.«a|b».result\n}`,
    );
    expect(listMoves(scanFiles(head, { base }).findings)).toEqual(expectedMoves);
  });
});

describe("a Name tag", () => {
  test("pairs instances that have no other difference", async () => {
    const scenario = changing(`
locals { names = ["web", "db", "cache"] }
resource "terraform_data" "v" {
  «count = 3|for_each = toset(local.names)»
  input = { size = 10, tags = { Name = «local.names[count.index]|each.key» } }
}`);
    expect(listMoves(await findFindings("twins", scenario))).toEqual([
      'v[0] > v["web"]',
      'v[1] > v["db"]',
      'v[2] > v["cache"]',
    ]);
  });

  test.each([
    ["differs", '{ size = 10, tags = { Name = "«web|db»" } }', []],
    ["differs beside an equal name", '{ name = "x", tags = { Name = "«web|db»" } }', ["notice"]],
    ["is added", '{ size = 10, tags = { «|Name = "web"» } }', ["error"]],
  ])("that %s in a renamed block", async (name, input, expectedSeverities) => {
    const findings = await findFindings(
      `tag ${name}`,
      changing(`resource "terraform_data" "«a|b»" { input = ${input} }`),
    );
    expect(findings.map(({ severity }) => severity)).toEqual(expectedSeverities);
  });

  test("that differs prevents a pair in a scan", () => {
    const { base, head } = changing(
      'resource "aws_ebs_volume" "«a|b»" {\n  size = 1\n  tags = { Name = "«web|db»" }\n}',
    );
    expect(scanFiles(head, { base }).findings).toEqual([]);
  });
});

test.each([
  ["kubernetes_namespace", "kubernetes_namespace_v1", true],
  ["kubernetes_daemonset", "kubernetes_daemon_set_v1", true],
  ["aws_alb", "aws_lb", true],
  ["aws_s3_bucket_object", "aws_s3_object", true],
  ["azurerm_sql_database", "azurerm_mssql_database", true],
  ["aws_alb", "aws_lb_target_group", false],
  ["kubernetes_secret", "kubernetes_config_map_v1", false],
])("%s and %s are one family: %s", (firstType, secondType, expected) => {
  expect(getTypeFamily(firstType) === getTypeFamily(secondType)).toBe(expected);
});

test("a removed block is not advised for a resource that is still declared", async () => {
  const [finding] = await findFindings(
    "still declared",
    changing(`
resource "terraform_data" "a" {
  for_each = toset(["x"«, "y"|»])
  input    = { name = each.key }
}
«|resource "terraform_data" "b" { input = { name = "y" } }»`),
  );
  expect(finding?.severity).toBe("error");
  expect(finding?.fix?.description).not.toContain("`removed`");
});

test.each<[EngineVersion["name"], string, string[]]>([
  ["Terraform", "1.3.9", []],
  ["Terraform", "1.5.7", ["import"]],
  ["Terraform", "1.7.0", ["removed", "lifecycle", "import"]],
  ["OpenTofu", "1.9.1", ["removed", "import"]],
])("%s %s gets only the blocks %j", async (name, version, expectedBlocks) => {
  const { root } = await recordedRoot("identity engine versions", changing('resource "terraform_data" "«a|b»" {}'));
  const [from, to] = ["a", "b"].map((resourceName) => root.plan.changes.get(`terraform_data.${resourceName}`));
  if (!from || !to) throw new Error("The plan lacks terraform_data.a or terraform_data.b.");
  const engine = { name, version };
  const fix = buildRemoveAndImportFix(
    [{ from, to }],
    { engine, destroyed: [from], isDeclared: () => false },
    { engine },
  );
  expect(fix.configuration?.match(/\w+(?= \{)/g) ?? []).toEqual(expectedBlocks);
  expect(fix.description.includes("`state rm`")).toBe(!expectedBlocks.includes("removed"));
});
