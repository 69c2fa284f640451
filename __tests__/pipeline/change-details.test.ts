import { describe, expect, test } from "@jest/globals";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { changing, recordedRoot, type Scenario } from "../support/recorded.ts";

const getChanges = async (name: string, scenario: Scenario) =>
  planChangesOf((await recordedRoot(`details ${name}`, scenario)).root).shown;

describe("the preview of an unknown value", () => {
  const ID = "terraform_data.queue.id";
  const REFERENCE = `\${${ID}}`;
  const cases: [name: string, expression: string, expected: unknown][] = [
    ["reference", ID, REFERENCE],
    ["template", `"${REFERENCE}/*"`, `${REFERENCE}/*`],
    ["jsonencode", `jsonencode({ a = 1, b = ${ID} })`, `{"a":1,"b":"${REFERENCE}"}`],
    ["yamlencode", `yamlencode({ a = [1, ${ID}] })`, `"a":\n- 1\n- "${REFERENCE}"\n`],
    ["format", `format("%s:%d", ${ID}, 80)`, `${REFERENCE}:80`],
    ["join", `join(",", compact(["a", "", ${ID}]))`, `a,${REFERENCE}`],
    ["templatefile", `templatefile("queue.tftpl", { id = ${ID} })`, `queue: ${REFERENCE}\n`],
    ["list", `["a", ${ID}]`, ["a", REFERENCE]],
    ["try", `try(${ID}, "none")`, REFERENCE],
    ["module", "module.prefix.result", `arn:${REFERENCE}`],
    [
      "instance_key",
      `jsonencode([terraform_data.keyed["a"].id])`,
      String.raw`["${"$"}{terraform_data.keyed[\"a\"].id}"]`,
    ],
    ["nested_attribute", 'terraform_data.keyed["a"].output.name', '${terraform_data.keyed["a"].output.name}'],
    ["transformed_member", `jsonencode({ a = 1, b = upper(${ID}) })`, '{"a":1,"b":"(known after apply)"}'],
    ["hash", `sha256("a${REFERENCE}")`, undefined],
    ["upper_case", `upper(${ID})`, undefined],
    ["split", `split("/", "a/${REFERENCE}")[1]`, undefined],
    ["condition", `${ID} == "a" ? "yes" : "no"`, undefined],
    ["negation", `-${ID}`, undefined],
    ["padding", `format("%40s", ${ID})`, undefined],
    ["map_key", `jsonencode({ (${ID}) = 1 })`, undefined],
    ["try_that_may_fail", `try(terraform_data.keyed["a"].output.missing, "none")`, undefined],
    ["sensitive_variable", `"\${var.marked}${REFERENCE}"`, undefined],
    ["sensitive_condition", `var.marked == "a" ? "b${REFERENCE}" : "c${REFERENCE}"`, undefined],
    ["named_leaf", `jsonencode({ password = "hunter2", id = ${ID} })`, `{"id":"${REFERENCE}","password":"(hidden)"}`],
    ["marked_leaf", `jsonencode([upper(var.api_token), "a", ${ID}])`, `["(hidden)","a","${REFERENCE}"]`],
    ["marked_map_key", `jsonencode({ (var.api_token) = ${ID} })`, undefined],
    [
      "marked_condition",
      `var.api_token == "a" ? jsonencode([1, var.api_token, ${ID}]) : jsonencode([2, var.api_token, ${ID}])`,
      undefined,
    ],
    ["keyed_reference", `jsonencode([var.api_token, terraform_data.keyed["a"].id])`, undefined],
    ["distinct_anonymous", `jsonencode(distinct(["a", upper(${ID}), md5(${ID})]))`, undefined],
    ["list_with_marked_lookup", `[try({ a = "b" }[var.api_token], "none"), ${ID}]`, undefined],
    ["untracked_template", `templatefile("untracked.tftpl", { id = ${ID} })`, undefined],
  ];
  const scenario = {
    base: { "main.tf": "" },
    head: {
      "main.tf": [
        'variable "marked" {\n  default = "s3cr3t"\n  sensitive = true\n}',
        'variable "api_token" { default = "hunter3" }',
        'resource "terraform_data" "queue" {}',
        'resource "terraform_data" "keyed" {\n  for_each = toset(["a"])\n  input = { name = "x" }\n}',
        `module "prefix" {\n  source = "./prefix"\n  ids = [${ID}]\n}`,
        `output "url" { value = "https://${REFERENCE}" }`,
        ...cases.map(
          ([name, expression]) => `resource "terraform_data" "${name}" { triggers_replace = ${expression} }`,
        ),
      ].join("\n"),
      "prefix/main.tf": 'variable "ids" { type = list(string) }\noutput "result" { value = "arn:${var.ids[0]}" }\n',
      "queue.tftpl": "queue: ${id}\n",
      "untracked.tftpl": "private: ${id}\n",
    },
  };

  test.each(cases)("%s: %s", async (name, _, expected) => {
    const { resources } = await getChanges("previews", scenario);
    const resource = resources.find(({ address }) => address === `terraform_data.${name}`);
    const attribute = resource?.attributes.find(({ path }) => path === "triggers_replace");
    expect(attribute).toBeDefined();
    expect(attribute?.preview?.value).toEqual(expected);
  });

  test("leaves the value unknown, and lists its references", async () => {
    const { outputs } = await getChanges("previews", scenario);
    expect(outputs[0]).toMatchObject({ unknown: true, preview: { value: `https://${REFERENCE}`, references: [ID] } });
    expect(outputs[0]?.after).toBeUndefined();
  });
});

test("a changed block is identified by its unchanged, safe attributes", async () => {
  const { resources } = await getChanges(
    "blocks",
    changing(`
resource "terraform_data" "rules" {
  triggers_replace = [
    { description = "web", from_port = 443, source = "10.0.0.0/16" },
    { description = "postgres", from_port = 5432, source = "«10.8.0.0/16|0.0.0.0/0»" },
  ]
}
resource "terraform_data" "sensitive" {
  triggers_replace = [{ description = sensitive("private"), size = «1|2» }]
}`),
  );
  expect(resources.map(({ attributes }) => attributes.map(({ path, blocks }) => [path, blocks]))).toEqual([
    [
      [
        "triggers_replace[1].source",
        [{ path: "triggers_replace[1]", identity: { description: "postgres", from_port: 5432 } }],
      ],
    ],
    [["triggers_replace[0].size", undefined]],
  ]);
});

test("an import's id is shown unless it derives from a secret", async () => {
  const { resources } = await getChanges("imports", {
    base: { "main.tf": "" },
    head: {
      "main.tf": `
variable "api_token" { default = "abc" }
resource "terraform_data" "literal" {}
resource "terraform_data" "derived" {}
import {
  to = terraform_data.literal
  id = "queue-1"
}
import {
  to = terraform_data.derived
  id = upper(var.api_token)
}`,
    },
  });
  expect(resources.map(({ address, importId, identity }) => [address, importId, identity])).toEqual([
    ["terraform_data.derived", undefined, undefined],
    ["terraform_data.literal", "queue-1", undefined],
  ]);
});

test("false and 0 in a new resource are listed apart from its other attributes", async () => {
  const { resources } = await getChanges("zero values", {
    base: { "main.tf": "" },
    head: {
      "main.tf": 'resource "terraform_data" "a" { triggers_replace = { encrypted = false, port = 0, size = 1 } }',
    },
  });
  expect(resources[0]?.attributes.map(({ path }) => path)).toEqual(["triggers_replace.size"]);
  expect(resources[0]?.zeroValueAttributes?.map(({ path, after }) => [path, after])).toEqual([
    ["triggers_replace.encrypted", false],
    ["triggers_replace.port", 0],
  ]);
});

test("a destroyed object is named, unless its name derives from a secret", async () => {
  const { resources } = await getChanges("destroyed", {
    base: {
      "main.tf": `
resource "local_file" "public" {
  filename = "report.txt"
  content  = "a"
}
resource "local_file" "secret" {
  filename = sensitive("hunter2.txt")
  content  = "a"
}`,
    },
    head: { "main.tf": "" },
  });
  expect(resources.map(({ identity }) => identity)).toEqual([{ filename: "report.txt" }, undefined]);
});

test("the id of a destroyed object is hidden if the base imports it by a secret", async () => {
  const { resources } = await getChanges("destroyed imports", {
    base: {
      "main.tf": `
resource "terraform_data" "imported" {}
resource "terraform_data" "imported_literal" {}
resource "terraform_data" "plain" {}
import {
  to = terraform_data.imported
  id = trimspace(file("untracked.txt"))
}
import {
  to = terraform_data.imported_literal
  id = "queue-1"
}`,
      "untracked.txt": "green-walrus-piano\n",
    },
    head: { "main.tf": "" },
  });
  expect(JSON.stringify(resources)).not.toContain("walrus");
  expect(resources.map(({ identity }) => identity)).toEqual([
    undefined,
    { id: "queue-1" },
    { id: expect.stringMatching(/^[\da-f-]{36}$/) },
  ]);
});

test("the name of a destroyed object is hidden if the source sets another one", async () => {
  const { resources } = await getChanges("destroyed with other inputs", {
    base: {
      "main.tf": `
variable "name" { default = "placeholder" }
resource "local_file" "a" {
  filename = var.name
  content  = "a"
}`,
    },
    drift: "mv placeholder green-walrus && sed -i s/placeholder/green-walrus/ terraform.tfstate",
    head: { "main.tf": "" },
  });
  expect(resources.map(({ action }) => action)).toEqual(["destroy"]);
  expect(JSON.stringify(resources)).not.toContain("walrus");
});
