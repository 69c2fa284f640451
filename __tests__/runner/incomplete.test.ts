import { describe, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { replayed } from "../support/replayed-engine.ts";
import { needlessWait } from "../support/sources.ts";

describe("a partial plan is said in the open part of the comment:", () => {
  const targeted = replayed(
    "a targeted plan",
    changing(needlessWait(), { env: { TF_CLI_ARGS_plan: "-target=terraform_data.release" } }),
  );

  test("with its option, and what it leaves out", async () => {
    const { stdout, status } = await targeted.plangate(["check", "--base", "main", "-f", "markdown"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^### ⚠️ plangate: nothing blocks, but not all was checked/);
    expect(stdout.split("<details>")[0]).toContain("made with `-target`. It leaves out `terraform_data.server`.");
  });

  test("and it cannot refute a witness", async () => {
    const source = `variable "zones" {\n  default = ["a"]\n}\n\nresource "terraform_data" "a" {}\n«|\nresource "terraform_data" "b" {\n  input = var.zones[0]\n}\n»`;
    const env = { TF_CLI_ARGS_plan: "-target=terraform_data.a" };
    const { report } = await replayed("a risk outside the target", changing(source, { env })).check();
    expect(report.findings[0]).toMatchObject({ rule: "index-risk", proofReason: expect.stringContaining("partial") });
  });
});

describe("a rule that runs out of steps", () => {
  // Deeper than evaluation may go.
  const deep = Array.from({ length: 800 }, (_, at) => `  l${at + 1} = local.l${at}\n`).join("");
  const read = `locals {\n  l0 = "x"\n${deep}}\n\n${needlessWait().replace('"echo ready"', "local.l800")}`;

  test("makes an error of a plan that replaces something", async () => {
    const { report } = await replayed("too deep to evaluate", changing(read)).check();
    expect(report).toMatchObject({
      verdict: "error",
      roots: [
        {
          error: expect.stringMatching(
            /destroys `terraform_data.server`, and evaluation ran out of steps at `main.tf:\d+`/,
          ),
        },
      ],
    });
  });

  test("leaves another rule its steps", async () => {
    const shift = `locals {\n  names = [«"a", |»"b"]\n}\n\nresource "terraform_data" "node" {\n  count            = length(local.names)\n  triggers_replace = local.names[count.index]\n}\n`;
    const { report } = await replayed(
      "too deep beside a shift",
      changing({ "main.tf": read, "shift.tf": shift }),
    ).check(["--no-proof"]);
    expect(report.findings[0]).toMatchObject({ rule: "index-shift", severity: "error" });
  });
});
