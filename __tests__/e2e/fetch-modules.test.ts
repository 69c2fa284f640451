import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { output, variable } from "../support/index-risks.ts";
import { stage, TERRAFORM, TOFU } from "../support/lab.ts";

const ON = variable("on", "bool", "true");

const calling = (source: string) => ({
  "main.tf": `${ON}
module "label" {
  source = "git::file://${source}?ref=main"
  on     = var.on
}

resource "terraform_data" "nat" {
  count = module.label.on ? 1 : 0
}

${output("terraform_data.nat[0].id")}`,
});

test.each([TERRAFORM, TOFU])("%s downloads the modules for a scan, and leaves nothing behind", (engine) => {
  const label = stage({ base: { "main.tf": ON + output("var.on", "on") }, apply: [] });
  const { plangate, cwd } = stage({ base: calling(label.cwd), apply: [], engine });
  const scan = (...flags: string[]) => JSON.parse(plangate("scan", "--format", "json", ...flags).stdout);

  expect(scan()).toMatchObject({ verdict: "pass", roots: [{ untried: [{ reason: "module-not-installed" }, {}] }] });
  expect(scan("--fetch-modules")).toMatchObject({ verdict: "fail", findings: [{ witness: { tfvars: "on = false" } }] });
  expect(existsSync(join(cwd, ".terraform"))).toBe(false);
});

test("a download that fails never passes, and does not quote the source", () => {
  const { plangate } = stage({ base: calling("/nowhere/hunter2"), apply: [] });
  const { status, stdout } = plangate("scan", "--fetch-modules");
  expect([status, stdout]).toEqual([2, expect.stringContaining("could not be downloaded")]);
  expect(stdout).not.toContain("hunter2");
});
