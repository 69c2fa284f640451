import { describe, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { TOFU } from "../support/lab.ts";
import { replayed } from "../support/replayed-engine.ts";
import { COUNTED_VOLUMES, needlessWait } from "../support/sources.ts";

const ADVICE_ALONE = { description: expect.any(String) };

/** Unknown until the read is done, so the first plan leaves it for apply, and a plan with the fix checks it. */
const withFailingCondition = (suffix = "") => `«|
resource "terraform_data" "guard" {
  lifecycle {
    precondition {
      condition     = data.template_file.script${suffix}.rendered == "something else"
      error_message = "Wrong script."
    }
  }
}
»`;

describe("a fix that holds", () => {
  const pullRequest = replayed("a needless wait", changing(needlessWait()));

  test("is confirmed by one more plan, which shows what becomes of each victim", async () => {
    const { report, status, plans, calls } = await pullRequest.check();
    expect(report.findings).toMatchObject([
      {
        rule: "spurious-reread",
        severity: "error",
        line: 7,
        roots: ["."],
        proof: "confirmed",
        impact: [{ address: "terraform_data.server", action: "replace", withFix: "none" }],
        fix: { confirmed: true, edits: [{ file: "main.tf" }] },
      },
    ]);
    expect(report.findings[0].proofReason).toBeUndefined();
    expect([status, plans.length, calls.filter(({ command }) => command === "init").length]).toEqual([1, 2, 1]);
  });

  test("is what `plangate fix` would write", async () => {
    const { status, stdout } = await pullRequest.plangate(["fix", "--base", "main", "--dry-run"]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("-  depends_on = [terraform_data.release]")]);
  });

  test.each([["--no-proof"], ["--proof-seconds=0"]])("keeps its edits, unchecked, with %s", async (option) => {
    const { report, plans } = await pullRequest.check([option]);
    expect(report.findings).toMatchObject([
      { severity: "error", proof: "unchecked", proofReason: "Proof is switched off.", fix: { edits: [{}] } },
    ]);
    expect(report.findings[0].fix?.confirmed).toBeUndefined();
    expect(plans).toHaveLength(1);
  });

  test("is confirmed by OpenTofu too", async () => {
    const { report } = await replayed("a needless wait on tofu", changing(needlessWait(), { engine: TOFU })).check();
    expect(report).toMatchObject({ roots: [{ engine: { name: "OpenTofu" } }], findings: [{ proof: "confirmed" }] });
  });

  test("gives new keys to shifted instances, and follows each victim to its new address", async () => {
    const files = { "main.tf": COUNTED_VOLUMES, "terraform.tfvars": 'names = [«"a", |»"b"]\n' };
    const [finding] = (await replayed("a shifted list", changing(files)).check()).report.findings;
    expect(finding).toMatchObject({ rule: "index-shift", severity: "error", proof: "confirmed" });
    expect(finding.impact).toMatchObject([{ address: "terraform_data.volume[1]", withFix: "none" }]);
    expect(finding.fix?.edits?.flatMap(({ after }) => after)).toContain('  to   = terraform_data.volume["b"]');
  });

  test("makes a read that comes too early wait for its object", async () => {
    const source = `resource "local_file" "made" {\n  filename = "out/a"\n  content  = "1"\n}\n\ndata "local_file" "read" {\n  filename = "out/a"\n}\n`;
    const { report } = await replayed("an early read", { head: { "main.tf": source } }).check();
    expect(report.findings).toMatchObject([{ rule: "early-read", failsPlan: true, proof: "confirmed" }]);
  });
});

describe("a fix is refuted, and its edits are not shown,", () => {
  test("if the plan fails with it", async () => {
    const { report } = await replayed("a fix that fails", changing(needlessWait() + withFailingCondition())).check();
    expect(report.findings).toMatchObject([
      { severity: "error", proof: "unchecked", proofReason: "With that edit, the plan fails in `main.tf`." },
    ]);
    expect(report.findings[0].fix).toEqual(ADVICE_ALONE);
  });

  test("if a victim still changes", async () => {
    const source = `locals {\n  names = [«"a", |»"b"]\n}\n\nresource "terraform_data" "node" {\n  count            = length(local.names)\n  triggers_replace = "\${local.names[count.index]}-\${count.index}"\n}\n`;
    const { report } = await replayed("a fix that does not help", changing(source)).check();
    expect(report.findings).toMatchObject([
      {
        rule: "index-shift",
        severity: "error",
        proof: "unchecked",
        proofReason: "With that edit, `terraform_data.node[1]` still changes.",
      },
    ]);
    expect(report.findings[0].fix).toEqual(ADVICE_ALONE);
  });

  test("if it destroys more", async () => {
    // Any edit of main.tf replaces this resource.
    const stamp = `resource "terraform_data" "stamp" {\n  triggers_replace = length(file("main.tf"))\n}\n`;
    const pullRequest = replayed(
      "a fix that destroys more",
      changing({ "main.tf": needlessWait(), "stamp.tf": stamp }),
    );
    const { report } = await pullRequest.check();
    expect(report.findings).toMatchObject([
      { proof: "unchecked", proofReason: "With that edit, the plan also replaces or destroys `terraform_data.stamp`." },
    ]);
    expect(report.findings[0].fix).toEqual(ADVICE_ALONE);
  });
});

describe("two fixes in one root", () => {
  test("are confirmed together, in one plan", async () => {
    const { report, plans } = await replayed("two fixes", changing(needlessWait("_a") + needlessWait("_b"))).check();
    expect(report.findings.map(({ proof }) => proof)).toEqual(["confirmed", "confirmed"]);
    expect(plans).toHaveLength(2);
  });

  test("are tried each alone if they fail together", async () => {
    const files = { "a.tf": needlessWait("_a") + withFailingCondition("_a"), "b.tf": needlessWait("_b") };
    const { report, plans } = await replayed("two fixes of which one fails", changing(files)).check();
    expect(report.findings).toMatchObject([
      { file: "a.tf", proof: "unchecked", proofReason: "With that edit, the plan fails in `a.tf`." },
      { file: "b.tf", proof: "confirmed" },
    ]);
    expect(plans).toHaveLength(4);
  });

  test("do not excuse each other for a victim that they share", async () => {
    const source = `${needlessWait("_a")}${needlessWait("_b")}${withFailingCondition("_a")}
resource "terraform_data" "shared" {
  triggers_replace = [data.template_file.script_a.rendered, data.template_file.script_b.rendered]
}
`;
    const { report } = await replayed("a shared victim", changing(source)).check();
    expect(report.findings).toMatchObject([
      { severity: "error", proof: "unchecked", proofReason: expect.stringContaining("the plan fails") },
      {
        severity: "error",
        proof: "unchecked",
        proofReason: "Another finding changes `terraform_data.shared` too, and the two have to be fixed together.",
      },
    ]);
  });
});

describe("a second plan grades a finding again", () => {
  const zoned = (more = "") => ({
    "zone.txt": "«north|south»",
    "main.tf": `resource "terraform_data" "release" {
  input = "«v1|v2»"
}

data "local_file" "zone" {
  filename   = "zone.txt"
  depends_on = [terraform_data.release]
}

resource "terraform_data" "server" {
  triggers_replace = data.local_file.zone.content
}
${more}`,
  });

  test("as a notice, if all would be replaced without the wait too", async () => {
    const { report } = await replayed("replaced anyway", changing(zoned())).check();
    expect(report).toMatchObject({
      verdict: "pass",
      findings: [
        {
          severity: "notice",
          impact: [],
          proof: "confirmed",
          message: expect.stringContaining("shows that this would happen without the wait too"),
        },
      ],
    });
  });

  test("by the victims that the fix spares, if there are some", async () => {
    const spared = `\nresource "terraform_data" "spared" {\n  triggers_replace = data.local_file.zone.id != ""\n}\n`;
    const { report } = await replayed("partly replaced anyway", changing(zoned(spared))).check();
    expect(report.findings).toMatchObject([
      {
        severity: "error",
        impact: [{ address: "terraform_data.spared", withFix: "none" }],
        message: expect.stringContaining("shows that some of this would happen without the wait too"),
      },
    ]);
  });
});

test("when the time for proofs runs out, the plan is stopped, no other starts, and the findings stay", async () => {
  const pullRequest = replayed("two fixes", changing(needlessWait("_a") + needlessWait("_b")));
  const { report, plans } = await pullRequest.check(["--proof-seconds=1"], { plans: { 2: "hangs" } });
  const untried = {
    severity: "error",
    proof: "unchecked",
    proofReason: "The time for proofs ran out. Raise `proof-seconds` to allow more.",
    fix: { edits: [{}] },
  };
  expect(report).toMatchObject({ verdict: "fail", roots: [{ status: "planned" }], findings: [untried, untried] });
  expect(plans.length).toBeLessThanOrEqual(2);
});

test.each([
  [
    "a notice",
    needlessWait().replace(/resource "terraform_data" "server"[^]*/, ""),
    "A notice is not worth a second plan.",
  ],
  ["a finding with advice alone", `output "a" {\n  value = «1|local.absent»\n}\n`, "It has to be made by hand."],
])("%s takes no second plan", async (name, source, proofReason) => {
  const { report, plans } = await replayed(name, changing(source)).check();
  expect(report.findings).toMatchObject([{ proof: "unchecked", proofReason }]);
  expect(plans).toHaveLength(1);
});

test("of two fixes that hold only apart, one is confirmed", async () => {
  // The condition stays unknown, and so passes, for as long as either read waits.
  const both = "${data.template_file.script_a.rendered}${data.template_file.script_b.rendered}";
  const guard = withFailingCondition().replace("data.template_file.script.rendered", `sha1("${both}")`);
  const { report } = await replayed(
    "fixes that clash",
    changing(needlessWait("_a") + needlessWait("_b") + guard),
  ).check();
  expect(report.findings.map(({ proof, proofReason }) => [proof, proofReason])).toEqual([
    ["confirmed", undefined],
    ["unchecked", expect.stringContaining("not together with another fix")],
  ]);
});
