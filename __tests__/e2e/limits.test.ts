import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { stage } from "../support/lab.ts";
import { changing } from "../support/recorded.ts";

const env = { NODE_OPTIONS: "--max-old-space-size=256" };
const STACK_FRAME = /^\s+at .*:\d+:\d+/m;

test.each([
  [
    "nesting",
    { "main.tf": `locals {\n  a = ${"[".repeat(5000)}${"]".repeat(5000)}\n}\n` },
    /main\.tf:2.*nests more than/,
  ],
  [
    "a var file's nesting",
    { "main.tf": "", "terraform.tfvars": `a = ${"(".repeat(5000)}` },
    /terraform\.tfvars:1.*nests more than/,
  ],
  [
    "module calls",
    { "main.tf": 'module "a" {\n  source = "./a"\n}\n', "a/main.tf": 'module "again" {\n  source = "../a"\n}\n' },
    /a\/main\.tf:1.*calls itself/,
  ],
])("input past the limit on %s is refused with a report that names the file", (_, head, reason) => {
  const { status, report, stderr } = stage({ head, env }).check(".");
  expect([status, report.roots[0]?.error]).toEqual([2, expect.stringMatching(reason)]);
  expect(stderr).not.toMatch(STACK_FRAME);
});

test("a file of a gigabyte is refused without being read", () => {
  const repository = stage({ head: { "main.tf": "" }, env });
  truncateSync(join(repository.cwd, "main.tf"), 2 ** 30);
  const { status, stdout } = repository.plangate("check", ".");
  expect([status, stdout]).toEqual([2, expect.stringMatching(/main\.tf.*larger than 8 MiB/)]);
});

// The engine never evaluates a branch under a count of zero; the search for risks does.
const costly = `variable "on" {
  type    = bool
  default = false
}

resource "terraform_data" "costly" {
  count = var.on ? 1 : 0
  input = [for a in range(var.on ? 1000 : 0) : [for b in range(1000) : [for c in range(1000) : c][b]]]
}
`;

test("an evaluation that runs out of steps is a notice that names the file", () => {
  const { status, report, stderr } = stage({ ...changing(`output "a" {\n  value = 1\n}\n«|${costly}»`), env }).check(
    ".",
  );
  expect([status, report.findings]).toMatchObject([0, [{ rule: "not-analysed", severity: "notice", file: "main.tf" }]]);
  expect(stderr).not.toMatch(STACK_FRAME);
});
