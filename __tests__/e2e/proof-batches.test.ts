import { expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { countingEngine } from "../support/counting-engine.ts";
import { output, variable } from "../support/index-risks.ts";
import { stage } from "../support/lab.ts";

const optional = (name) =>
  `${variable(name, "bool", "true")}resource "terraform_data" "${name}" {\n  count = var.${name} ? 1 : 0\n}\n`;
const risk = (name) => optional(name) + output(`terraform_data.${name}[0].id`, name);
const findingsIn = (head) => stage({ head }).check().report.findings;

test("twenty index risks and their fixes are confirmed in four plans", () => {
  const { env, plans } = countingEngine();
  const head = { "main.tf": Array.from({ length: 20 }, (_, i) => risk(`on${i}`)).join("\n") };
  const { findings } = stage({ head, env }).check().report;
  expect(findings).toMatchObject(Array(20).fill({ proof: "confirmed", fix: { confirmed: true } }));
  expect(plans()).toHaveLength(4);
});

test("the edits for all the lookups that one input breaks are confirmed together", () => {
  const findings = findingsIn({ "main.tf": risk("nat") + output("terraform_data.nat[0].output") });
  expect(findings).toMatchObject([{ alsoAt: [{}], fix: { confirmed: true, edits: [{}, {}] } }]);
});

test("the error of one witness does not confirm another in a template of the same name", () => {
  const render = (folder) => `templatefile("${folder}/url.tpl", { hosts = var.${folder} })`;
  const variables = ["unused", "used"].map((name) => variable(name, "list(string)", `["a"]`)).join("");
  // The engine does not evaluate a provider that nothing uses.
  const provider = `provider "tls" {\n  proxy {\n    url = ${render("unused")}\n  }\n}\n`;
  const findings = findingsIn({
    "main.tf": variables + provider + output(render("used")),
    "unused/url.tpl": "${hosts[0]}",
    "used/url.tpl": "${hosts[0]}",
  });
  expect(findings).toMatchObject([{ file: "used/url.tpl", proof: "confirmed" }]);
});

test("a witness that meets an outage does not cost another its proof", () => {
  const denied = `data "external" "it" {\n  count = var.a ? 0 : 1\n  program = ["sh", "-c", "echo AccessDenied >&2; exit 1"]\n}\n`;
  expect(findingsIn({ "main.tf": risk("a") + risk("b") + denied })).toMatchObject([
    { proof: "unchecked" },
    { proof: "confirmed", fix: { confirmed: true } },
  ]);
});

test("of two fixes that edit one line, only that of the error is confirmed", () => {
  const source = `${variable("names", "list(string)", `[«"a", |»"b", "c"]`)}${variable("on", "bool", "true")}${optional("lb")}
resource "terraform_data" "server" {
  count            = var.on ? length(var.names) : 0
  triggers_replace = var.names[count.index]
  input            = «"none"|terraform_data.lb[0].id»
}
`;
  const repository = stage(changing(source));
  expect(repository.check().report.findings.map(({ rule, fix }) => [rule, fix?.confirmed === true])).toEqual([
    ["index-shift", true],
    ["index-risk", false],
  ]);
  expect(repository.plangate("fix", "--base", "main", "--dry-run").stdout).toContain("+moved {");
});
