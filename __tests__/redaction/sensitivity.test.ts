import { expect, test } from "@jest/globals";
import { PlannedRoot } from "../../src/analysis/planned-root.ts";
import { isCloudIdentifier, isObjectName, isPlainName } from "../../src/analysis/sensitivity/identifiers.ts";
import { listSensitiveKeys } from "../../src/analysis/sensitivity/instance-keys.ts";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { isContentAttribute } from "../../src/providers/content-attributes.ts";
import { isHarmlessAttribute } from "../../src/providers/harmless-attributes.ts";
import { changing, findingsOf, recordedRoot } from "../support/recorded.ts";

const formatOutput = (value: string[]) => ({ value, type: ["list", "string"] });

test("hides instance keys from remote state and untracked files, except ids and names", async () => {
  const outputs = {
    webhooks: formatOutput(["hunter2"]),
    subnets: formatOutput(["subnet-0123abcd"]),
    service_names: formatOutput(["orders"]),
  };
  const { root } = await recordedRoot(
    "sensitive instance keys",
    changing({
      "main.tf": `
data "terraform_remote_state" "other" {
  backend = "local"
  config  = { path = "other.json" }
}
# "hunter2" in a comment is not a literal.
resource "terraform_data" "remote" { for_each = toset(flatten(values(data.terraform_remote_state.other.outputs))) }
resource "terraform_data" "tracked" { for_each = { for name in fileset(".", "*.key") : file(name) => name } }
«resource "terraform_data" "deleted" { for_each = toset([file("untracked.txt")]) }|»`,
      "other.json": JSON.stringify({ version: 4, outputs }),
      "a.key": "tenant42",
      "untracked.txt": "hush",
    }),
  );
  expect(listSensitiveKeys(root).sort()).toEqual(["hunter2", "hush"]);
});

test("hides a map key that only the state has, and shows the literal siblings of a secret", async () => {
  const { root } = await recordedRoot(
    "sensitive map keys",
    changing(`resource "terraform_data" "a" { input = { placeholder = "x", list = ["«a|b»", sensitive("hush")] } }`, {
      drift: "sed -i s/placeholder/hunter2/ terraform.tfstate",
    }),
  );
  const attributes = planChangesOf(root).shown.resources[0]?.attributes;
  expect(JSON.stringify(attributes)).not.toMatch(/hunter2|hush/);
  expect(attributes?.find(({ path }) => path === "input.list")?.after).toEqual(["b", "(hidden)"]);
});

test("no finding quotes an untracked file or a committed credential", async () => {
  const findings = await findingsOf(
    "sensitive errors",
    changing({
      "main.tf": `
locals { settings = { api_key = "hunter2" } }
«|resource "terraform_data" "a" { input = tonumber(file("untracked.txt")) }»
«|resource "terraform_data" "b" { input = { a = 1 }[file("untracked.txt")] }»
«|resource "terraform_data" "c" { input = lookup(tomap({ a = 1 }), local.settings.api_key) }»`,
      "untracked.txt": "hush",
    }),
  );
  expect(findings).toHaveLength(3);
  expect(JSON.stringify(findings)).not.toMatch(/hunter2|hush/);
});

test.each([
  ["aws_s3_object", "body", true],
  ["aws_s3_object", "version_id", false],
  ["aws_iam_policy_document", "json", false],
  ["consul_keys", "var", true],
  ["cloudflare_zone", "id", false],
])("isContentAttribute(%s, %s) is %s", (type, attribute, expected) => {
  expect(isContentAttribute(type, attribute)).toBe(expected);
});

test.each([
  ["aws_cloudwatch_log_group", ["retention_in_days"], true],
  ["aws_security_group", ["ingress", 0, "from_port"], true],
  ["aws_lambda_function", ["environment", 0, "variables", "port"], false],
  ["terraform_data", ["input", "port"], false],
])("isHarmlessAttribute(%s, %j) is %s", (type, path, expected) => {
  expect(isHarmlessAttribute(type, path)).toBe(expected);
});

test.each(["my-pass1", "aB3dE9xYq1", "https://hooks.example.test/abc"])("%s is neither an id nor a name", (value) => {
  expect(isCloudIdentifier(value) || isPlainName(value)).toBe(false);
});

test.each([
  ["acme-logs-123456789012-us-east-1", true],
  ["terraform-20240101123456789000000001", true],
  ["orders-postgres15", true],
  ["orders-Kx93mQz7Lp2w", false],
])("isObjectName(%s) is %s", (value, expected) => {
  expect(isObjectName(value, (word) => word === "postgres15")).toBe(expected);
});

test("hides an instance key that looks like a name, unless a revision produces it", async () => {
  const { root } = await recordedRoot(
    "instance keys in the state",
    changing(
      `«resource "terraform_data" "a" { for_each = toset(["placeholder", lower("ORDERS"), lower("EU-WEST-1")]) }|»`,
      {
        drift: "sed -i s/placeholder/green-walrus/ terraform.tfstate",
      },
    ),
  );
  expect(listSensitiveKeys(root)).toEqual(["green-walrus"]);
  const rootWithoutBase = new PlannedRoot({ ...root.facts, base: undefined });
  expect(listSensitiveKeys(rootWithoutBase).sort()).toEqual(["green-walrus", "orders"]);
});

test("a credential in a list of names and values does not hide the other values", async () => {
  const { root } = await recordedRoot(
    "credential in a list of entries",
    changing(`
variable "api_token" { default = "hunter4" }
resource "terraform_data" "a" {
  input = [
    { name = "DB_PASSWORD", value = "«hunter2|hunter3»" },
    { name = "MODE", value = "«slow|fast»" },
    { name = "UPSTREAM", value = «"hunter4"|var.api_token» },
    { name = "FALLBACK", value = «"hunter5"|upper(var.api_token)» },
  ]
}`),
  );
  const attributes = planChangesOf(root).shown.resources[0]?.attributes;
  expect(JSON.stringify(attributes)).not.toMatch(/hunter/i);
  expect(attributes?.find(({ path }) => path === "input[1].value")).toMatchObject({ before: "slow", after: "fast" });
});

test("hides what derives from an object whose import id is secret", async () => {
  const { root } = await recordedRoot(
    "references to a secret import",
    changing({
      "main.tf": `«|import {
  to = terraform_data.imported
  id = file("untracked.txt")
}
resource "terraform_data" "imported" {}
resource "terraform_data" "copy" { input = upper(terraform_data.imported.id) }
resource "terraform_data" "keyed" { for_each = toset([terraform_data.imported.id]) }»`,
      "untracked.txt": "hush77",
    }),
  );
  expect(listSensitiveKeys(root)).toEqual(["hush77"]);
  const copy = planChangesOf(root).shown.resources.find(({ address }) => address === "terraform_data.copy");
  expect(copy?.attributes.map(({ path }) => path)).toContain("input");
  expect(JSON.stringify(copy)).not.toMatch(/hush77/i);
});
