import { expect, test } from "@jest/globals";
import { stage, TERRAFORM } from "../support/lab.ts";

// Enough to keep an engine printing for many times as long as it plans.
const deprecated = (i) => `data "null_data_source" "old${i}" {\n  inputs = { zone = "a" }\n}\n`;
const DEPRECATED = Array.from({ length: 300 }, (_, i) => deprecated(i)).join("\n");

test("a plan with hundreds of warnings passes, and says that it lists only some", () => {
  const { report } = stage({
    head: { "old.tf": DEPRECATED, "main.tf": `resource "terraform_data" "it" {}\n` },
  }).check();
  expect(report).toMatchObject({ verdict: "pass", roots: [{ changes: { add: 1 } }] });
  expect(JSON.stringify(report.roots[0].warnings)).toContain("more warnings than are listed");
});

// The older engine saves such a plan with no sign that it has failed.
test.each([TERRAFORM, "terraform-1.5.7"])("an error that %s prints after them fails the check", (engine) => {
  const database = (name) =>
    `resource "terraform_data" "db" {\n  triggers_replace = "${name}"\n  lifecycle {\n    prevent_destroy = true\n  }\n}\n`;
  const head = { "old.tf": DEPRECATED, "main.tf": database("b") };
  const { report } = stage({ base: { "main.tf": database("a") }, head, engine }).check();
  expect(report).toMatchObject({ verdict: "fail", roots: [{ status: "failed" }] });
});
