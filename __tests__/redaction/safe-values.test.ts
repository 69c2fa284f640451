import { expect, test } from "@jest/globals";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { changing, recordedRoot, type Scenario } from "../support/recorded.ts";

const shownOf = async (name: string, scenario: Scenario) =>
  planChangesOf((await recordedRoot(`values ${name}`, scenario)).root).shown;

async function attributesOf(name: string, scenario: Scenario) {
  const [resource] = (await shownOf(name, scenario)).resources;
  return resource?.attributes
    .map(({ path, before, after }) => [path, before, after])
    .filter(([path]) => path !== "output");
}

const withInput = (input: string, more = {}) => changing(`resource "terraform_data" "a" { input = ${input} }`, more);

test.each<[string, Scenario, unknown[]]>([
  [
    "a map, key by key",
    withInput('{ a = 1, b = { c = "«x|y»" }, «d|e» = true }'),
    [
      ["input.b.c", "x", "y"],
      ["input.d", true, null],
      ["input.e", null, true],
    ],
  ],
  [
    "a member that is named like a credential",
    withInput('{ db = { password = "«x|y»" }, use_password = «true|false» }'),
    [
      ["input.db.password", undefined, undefined],
      ["input.use_password", true, false],
    ],
  ],
  [
    "a credential inside JSON",
    withInput(String.raw`"{\"port\":«1|2»,\"token\":\"«x|y»\"}"`),
    [["input", '{"port":1,"token":"(hidden)"}', '{"port":2,"token":"(hidden, changed)"}']],
  ],
  [
    "a list of where secrets are kept",
    withInput('jsonencode({ image = "«a|b»", secrets = [{ name = "KEY", valueFrom = "arn:a" }] })'),
    [["input", '{"image":"a","secrets":"(hidden)"}', '{"image":"b","secrets":"(hidden)"}']],
  ],
  [
    "an encoding of a credential",
    withInput('base64encode(jsonencode({ token = "x", port = «1|2» }))'),
    [["input", undefined, undefined]],
  ],
  [
    "the entries of a list of variables, which may change places",
    withInput('[{ name = "DB_PASSWORD", value = "«x|y»" }, { name = "MODE", value = "«a|b»" }]'),
    [
      ["input[0].value", undefined, undefined],
      ["input[1].value", "a", "b"],
    ],
  ],
  [
    "a text that the evaluator cannot make",
    withInput("yamlencode({ port = «1|2» })"),
    [["input", '"port": 1\n', '"port": 2\n']],
  ],
  [
    "an old value that the base does not give",
    withInput('"«a|b»"', { drift: `sed -i 's/"value": "a"/"value": "by-hand"/' terraform.tfstate` }),
    [["input", undefined, "b"]],
  ],
  [
    "a value from a source file that git does not track",
    changing({
      "main.tf": 'resource "terraform_data" "a" { input = "«a|b»${local.text}" }',
      "untracked.tf": 'locals { text = "x" }',
    }),
    [["input", undefined, undefined]],
  ],
  [
    "an old value from a variable that is no longer given",
    changing(
      `
«variable "hook" {}|»
resource "terraform_data" "a" { input = "https://h/«\${var.hook}|»" }`,
      { env: { TF_VAR_hook: "hush" } },
    ),
    [["input", undefined, "https://h/"]],
  ],
  [
    "a value that was set by hand under ignore_changes",
    changing(
      `
«|resource "terraform_data" "a" { input = terraform_data.b.output }»
resource "terraform_data" "b" {
  input = "CHANGEME"
  lifecycle { ignore_changes = [input] }
}`,
      { drift: "sed -i s/CHANGEME/hush/ terraform.tfstate" },
    ),
    [["input", undefined, undefined]],
  ],
  [
    "a stored value that the base does not produce, copied from another resource",
    changing(
      `
resource "terraform_data" "a" { input = «terraform_data.b.output|"new"» }
resource "terraform_data" "b" { input = "CHANGEME" }`,
      { drift: "sed -i s/CHANGEME/hush/ terraform.tfstate" },
    ),
    [["input", undefined, "new"]],
  ],
  [
    "a credential in a script that is encoded",
    withInput(String.raw`base64encode("DB_PASSWORD=hunter2\nPORT=«1|2»")`),
    [["input", "(hidden)", "(hidden, changed)"]],
  ],
  ["a number with more digits than JSON keeps", withInput("«1|9007199254740993»"), [["input", undefined, undefined]]],
  ["what is destroyed", changing('«resource "terraform_data" "a" { input = "x" }|»'), []],
])("%s", async (name, scenario, expected) => {
  expect(await attributesOf(name, scenario)).toEqual(expected);
});

test("an attribute that the provider computes anew shows no old value", async () => {
  const [resource] = (await shownOf("computed", withInput('"«a|b»"'))).resources;
  expect(resource?.attributes.at(-1)).toEqual({
    path: "output",
    unknown: true,
    computed: true,
    forcesReplacement: false,
  });
});

test("outputs are hidden as attributes are", async () => {
  const { outputs } = await shownOf(
    "outputs",
    changing(`
data "external" "e" { program = ["echo", "{\\"a\\": \\"«x|y»\\"}"] }
output "plain" { value = "«a|b»" }
output "program" { value = data.external.e.result.a }
output "token" { value = "«a|b»" }
«output "gone" { value = "a" }|»`),
  );
  const digest = expect.any(String);
  expect(outputs).toEqual([
    { name: "gone", action: "destroy" },
    { name: "plain", action: "update", before: "a", after: "b", digest },
    { name: "program", action: "update", digest },
    { name: "token", action: "update", digest },
  ]);
});

test("a failed check keeps its message unless that may quote a secret", async () => {
  const check = (name: string, subject: string, message: string) =>
    `check "${name}" {\n  assert {\n    condition = ${subject} == ""\n    error_message = "${message}"\n  }\n}`;
  const { failedChecks } = await shownOf(
    "checks",
    changing(
      [
        'data "external" "e" { program = ["echo", "{\\"a\\": \\"x\\"}"] }',
        'locals { size = "big" }',
        check("a", "local.size", "It is ${local.size}."),
        check("b", "data.external.e.result.a", "It is ${data.external.e.result.a}."),
        check("c", "data.external.e.result.a", "It is set."),
      ].join("\n"),
    ),
  );
  expect(failedChecks.map(({ summary, detail, line }) => [summary, detail, line])).toEqual([
    ["`check.a` fails", "It is big.", 3],
    ["`check.b` fails", undefined, 9],
    ["`check.c` fails", "It is set.", 15],
  ]);
});
