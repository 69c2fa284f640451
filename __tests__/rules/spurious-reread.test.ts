import { describe, expect, test } from "@jest/globals";
import { changing, findingsOf, fixedFiles, summary } from "../support/recorded.ts";

const release = `resource "terraform_data" "release" {
  input = "«v1|v2»"
}
`;
const heldScript = `${release}
data "template_file" "script" {
  template   = "echo ready"
  depends_on = [terraform_data.release]
}
`;
const server = (value: string, name = "server") => `
resource "terraform_data" "${name}" {
  triggers_replace = ${value}
}
`;
const script = "data.template_file.script.rendered";
const addresses = (draft?: { impact: readonly { address: string; action: string }[] }) =>
  draft?.impact.map(({ address, action }) => `${action} ${address}`).sort();

describe("the cause", () => {
  test("is followed through locals, a module's variable and its output, each step with its line", async () => {
    const [finding, ...others] = await findingsOf(
      "through a module",
      changing({
        "main.tf": `${heldScript}
locals {
  boot = { script = ${script}, user = "root" }
}

module "wrap" {
  source = "./wrap"
  text   = local.boot.script
}
${server("module.wrap.text")}${server("local.boot.user", "bystander")}`,
        "wrap/main.tf": `variable "text" {}\n\noutput "text" {\n  value = upper(var.text)\n}\n`,
      }),
    );
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ severity: "error", file: "main.tf", line: 7, introduced: false });
    expect(finding?.inBase).toBeUndefined();
    expect(addresses(finding)).toEqual(["replace terraform_data.server"]);
    expect(finding?.cause.map(({ file, line }) => `${file}:${line}`)).toEqual([
      "main.tf:2",
      "main.tf:7",
      "main.tf:5",
      "main.tf:11",
      "main.tf:16",
      "wrap/main.tf:3",
      "main.tf:20",
    ]);
  });

  test("can be a depends_on of a variable that the caller fills", async () => {
    const found = await findingsOf(
      "depends_on a variable",
      changing({
        "main.tf": `${release}\nmodule "app" {\n  source = "./app"\n  after  = terraform_data.release.id\n}\n`,
        "app/main.tf": `variable "after" {}\n\ndata "template_file" "script" {\n  template   = "x"\n  depends_on = [var.after]\n}\n${server(script)}`,
      }),
    );
    expect(summary(found)).toEqual(["error spurious-reread app/main.tf:5"]);
    expect(found[0]?.message).toContain("`terraform_data.release`");
  });

  test("can be a block that a module no longer has", async () => {
    const found = await findingsOf(
      "a deleted block",
      changing({
        "main.tf": `module "old" {\n  source = "./old"\n}\n\ndata "template_file" "script" {\n  template   = "x"\n  depends_on = [module.old]\n}\n${server(script)}`,
        "old/main.tf": `resource "terraform_data" "kept" {}\n«resource "terraform_data" "gone" {}|»\n`,
      }),
    );
    expect(summary(found)).toEqual(["error spurious-reread main.tf:7"]);
  });

  test("can be a reference through a local, if the read has a condition", async () => {
    const read = `data "template_file" "script" {
  template = local.id

  lifecycle {
    postcondition {
      condition     = self.rendered != ""
      error_message = "It is empty."
    }
  }
}`;
    const source = `${release}\nlocals {\n  id = terraform_data.release.id\n}\n\n${read}\n${server(script)}`;
    const found = await findingsOf("a condition", changing(source));
    expect(summary(found)).toEqual(["error spurious-reread main.tf:10"]);
    expect(found[0]?.fix).toEqual({ description: expect.stringContaining("Move the conditions") });
  });

  test("is reported once when its victim holds back another read", async () => {
    const found = await findingsOf(
      "a victim holds a read",
      changing(`${heldScript}
resource "terraform_data" "settings" {
  input = ${script}
}

data "template_file" "second" {
  template = "for \${terraform_data.settings.id}"
}
${server("data.template_file.second.rendered")}`),
    );
    expect(summary(found)).toEqual(["error spurious-reread main.tf:7"]);
    expect(addresses(found[0])).toEqual(["replace terraform_data.server", "update terraform_data.settings"]);
    expect(found[0]?.reads).toEqual(["data.template_file.script", "data.template_file.second"]);
  });

  test("that drift sets off is one that the base has too", async () => {
    const source = `resource "local_file" "note" {\n  filename = "out/note"\n  content  = "x"\n}\n\ndata "template_file" "script" {\n  template   = "x"\n  depends_on = [local_file.note]\n}\n${server(script)}`;
    expect(await findingsOf("drift", changing(source, { drift: "rm out/note" }))).toMatchObject([
      { severity: "error", inBase: true },
    ]);
  });

  test("is found for a read that the pull request renames", async () => {
    const renamed = (heldScript + server(script)).replace(/(template_file"? ?[".])script/g, "$1«script|boot»");
    const found = await findingsOf("a renamed read", changing(renamed));
    expect(summary(found)).toEqual(["error spurious-reread main.tf:7"]);
    expect(found[0]?.reads).toEqual(["data.template_file.boot"]);
  });

  test("is not found for a renamed read that also asks for something else", async () => {
    const renamed = (heldScript + server(script)).replace(/(template_file"? ?[".])script/g, "$1«script|boot»");
    const source = renamed.replace("echo ready", "echo «ready|steady»");
    expect(await findingsOf("a renamed and edited read", changing(source))).toEqual([]);
  });

  test("on Terraform 0.12 is any depends_on, with nothing pending", async () => {
    const source = `resource "null_resource" "a" {}\n\ndata "template_file" "script" {\n  template   = "x"\n  depends_on = [null_resource.a]\n}\n\nresource "null_resource" "b" {\n  triggers = { script = ${script} }\n}\n`;
    expect(summary(await findingsOf("for ever", changing(source, { engine: "terraform-0.12.31" })))).toEqual([
      "error spurious-reread main.tf:5",
    ]);
  });
});

describe("the cost", () => {
  test("takes in what replace_triggered_by passes on", async () => {
    const [finding] = await findingsOf(
      "triggered",
      changing(`${heldScript}
resource "terraform_data" "settings" {
  input = ${script}
}

resource "terraform_data" "server" {
  lifecycle {
    replace_triggered_by = [terraform_data.settings]
  }
}
`),
    );
    expect(addresses(finding)).toEqual(["replace terraform_data.server", "update terraform_data.settings"]);
  });

  test("counts a replacement that would otherwise be an update", async () => {
    const [finding] = await findingsOf(
      "replaced or updated",
      changing(`${heldScript}
resource "terraform_data" "server" {
  input            = "«small|large»"
  triggers_replace = ${script}
}
${server("terraform_data.server.id", "record")}`),
    );
    expect(addresses(finding)).toEqual(["replace terraform_data.record", "replace terraform_data.server"]);
  });

  test.each([
    ["the same argument changes too", server(`"«a|b»-\${${script}}"`)],
    ["another key of the argument is removed", server(`{ script = ${script}«, old = 1|» }`)],
    ["it takes a value that is really unknown", server(`[${script}, terraform_data.release.output]`)],
    ["the consumer is new", `«|${server(script)}»`],
  ])("is nothing when %s", async (name, consumer) => {
    expect((await findingsOf(name, changing(heldScript + consumer))).map(({ severity }) => severity)).toEqual([
      "notice",
    ]);
  });

  test("comes back in every plan behind a resource that changes in each", async () => {
    const source = heldScript.replace('"«v1|v2»"', "timestamp()") + server(script);
    const [finding] = await findingsOf("in every plan", changing(source));
    expect(finding?.message).toContain("This comes back in every plan, as `terraform_data.release` changes in each.");
  });

  test("is a failed plan under prevent_destroy", async () => {
    const found = await findingsOf(
      "prevent_destroy",
      changing(`${heldScript}
resource "terraform_data" "server" {
  triggers_replace = ${script}

  lifecycle {
    prevent_destroy = true
  }
}
`),
    );
    expect(found).toMatchObject([{ rule: "spurious-reread", line: 7, failsPlan: true }]);
  });

  test("is a failed plan when a count takes the read", async () => {
    const found = await findingsOf(
      "unknown count",
      changing(`${heldScript}«|\nresource "terraform_data" "copy" {\n  count = length(${script}) > 0 ? 1 : 0\n}\n»`),
    );
    expect(found).toMatchObject([{ rule: "spurious-reread", line: 7, failsPlan: true }]);
    expect(found[0]?.cause.at(-1)).toMatchObject({ line: 11 });
  });
});

describe("a wait is needed", () => {
  const file = (content: string) =>
    `resource "local_file" "settings" {\n  filename = "out/settings"\n  content  = "${content}"\n}\n`;
  const reading = (path: string) =>
    `\ndata "local_file" "settings" {\n  filename   = "${path}"\n  depends_on = [local_file.settings]\n}\n${server("data.local_file.settings.content")}`;

  test.each([
    ["for a file that the plan rewrites", file("«2|4»") + reading("./out/settings")],
    ["for JSON that is only laid out anew", file("[1,«| »2]") + reading("out/settings")],
    ["when the read's arguments change", heldScript.replace("echo ready", "echo «ready|steady»") + server(script)],
    [
      "when one of its arguments is taken out",
      `${release}\ndata "cloudinit_config" "boot" {\n  «gzip = false|»\n  part {\n    content = "x"\n  }\n  depends_on = [terraform_data.release]\n}\n${server("data.cloudinit_config.boot.rendered")}`,
    ],
    [
      "for a file that changes behind what is waited for",
      `${file("«2|4»")}${server("local_file.settings.id", "mark")}${reading("out/settings").replace("[local_file.settings]", "[terraform_data.mark]")}`,
    ],
    [
      "behind a provisioner",
      `resource "terraform_data" "build" {\n  triggers_replace = "«1|2»"\n  provisioner "local-exec" {\n    command = "mkdir -p out && date > out/stamp"\n  }\n}\n${reading("out/stamp").replace("local_file.settings]", "terraform_data.build]")}`,
    ],
  ])("%s", async (name, source) => {
    expect(await findingsOf(name, changing(source))).toEqual([]);
  });

  test("not for another file than the one that is rewritten", async () => {
    const found = await findingsOf(
      "another file",
      changing({ "main.tf": file("«2|4»") + reading("zone.txt"), "zone.txt": "north" }),
    );
    expect(summary(found)).toEqual(["error spurious-reread main.tf:8"]);
  });

  test("perhaps, for a program, which is a notice that says so", async () => {
    const program = `\ndata "external" "zone" {\n  program    = ["echo", "{\\"a\\": \\"b\\"}"]\n  depends_on = [local_file.settings]\n}\n`;
    const found = await findingsOf(
      "a program",
      changing(file("«2|4»") + program + server("data.external.zone.result.a")),
    );
    expect(found).toMatchObject([{ severity: "notice", message: expect.stringContaining("cannot tell") }]);
  });

  test("by a new read, and a count that it fails is a plan-error with the chain", async () => {
    const added =
      heldScript.slice(release.length) + `\nresource "terraform_data" "copy" {\n  count = length(${script})\n}\n`;
    const found = await findingsOf("a new read", changing(`${release}«|${added}»`));
    expect(summary(found)).toEqual(["error plan-error main.tf:11"]);
    expect(found[0]?.cause.map(({ line }) => line)).toEqual([2, 7, 5, 11]);
  });
});

describe("the fix", () => {
  const fixOf = async (name: string, files: string | Record<string, string>) => {
    const scenario = changing(files);
    const [finding] = await findingsOf(name, scenario);
    return { description: finding?.fix?.description, files: fixedFiles(scenario, finding) };
  };

  test("narrows a depends_on, and keeps its comments", async () => {
    const list = `depends_on = [\n    terraform_data.release,\n    terraform_data.other, # why\n  ]`;
    const { files } = await fixOf(
      "narrow",
      `${heldScript.replace("depends_on = [terraform_data.release]", list).replace("template   =", "template =")}${server(script)}${server("1", "other")}`,
    );
    expect(files["main.tf"]).toContain("  depends_on = [\n    terraform_data.other, # why\n  ]\n");
  });

  test("says what a removed depends_on gave", async () => {
    const { description } = await fixOf("what it gave", heldScript + server(script));
    expect(description).toContain("It put the read after `terraform_data.release`");
    expect(description).toContain("`terraform_data.server` no longer comes after that dependency either.");
  });

  const provisioned = (source: string) =>
    source.replace(/(input = .*\n)/, '$1  provisioner "local-exec" {\n    command = "true"\n  }\n');

  test("moves a depends_on to a resource that it put after a provisioner", async () => {
    const { files } = await fixOf("move the wait", provisioned(heldScript) + server(script));
    expect(files["main.tf"]).toContain(`${script}\n\n  depends_on = [terraform_data.release]\n}`);
    expect(files["main.tf"]?.match(/depends_on/g)).toHaveLength(1);
  });

  test("is advice if that resource is in another module", async () => {
    const { files, description } = await fixOf("move the wait far", {
      "main.tf": `${provisioned(heldScript)}\nmodule "app" {\n  source = "./app"\n  script = ${script}\n}\n`,
      "app/main.tf": `variable "script" {}\n${server("var.script")}`,
    });
    expect([files, description]).toEqual([{}, expect.stringContaining("to the resources that use the read")]);
  });

  test("passes a direct reference through a local", async () => {
    const { files } = await fixOf(
      "local",
      `${release}\n# The boot script.\ndata "template_file" "script" {\n  template = "for \${terraform_data.release.id}"\n}\n${server(script)}`,
    );
    expect(files["main.tf"]).toContain(
      `locals {\n  script_release_id = terraform_data.release.id\n}\n\n# The boot script.\ndata "template_file" "script" {\n  template = "for \${local.script_release_id}"\n}`,
    );
  });

  const counted = (use: string) => `resource "local_file" "role" {
  count    = «1|2»
  filename = "out/\${count.index}"
  content  = "role"
}

data "local_file" "role" {
  count      = «1|2»
  filename   = "out/\${count.index}"
  depends_on = [local_file.role]
}
${server(use)}`;

  test("uses the resource itself where the read only looks it up", async () => {
    const { files } = await fixOf("direct", counted("data.local_file.role[0].content"));
    expect(files["main.tf"]).toContain("triggers_replace = local_file.role[0].content");
    expect(files["main.tf"]).not.toContain(`data "local_file"`);
  });

  test("does not use it where the read waits for more", async () => {
    const source = counted("data.local_file.role[0].content").replace(
      "[local_file.role]",
      "[local_file.role, terraform_data.other]",
    );
    const { files } = await fixOf("direct and more", source + server("1", "other"));
    expect(files).toEqual({});
  });

  test("never removes a depends_on that the read may need", async () => {
    const { files, description } = await fixOf("may need", counted("data.local_file.role[0].content_base64"));
    expect(files).toEqual({});
    expect(description).toContain("do not just remove");
  });

  test("keeps a reference unknown during creation, if through a local the read would come too early", async () => {
    const made = `resource "terraform_data" "maker" {\n  input            = "«1|2»"\n  triggers_replace = "out/made"\n  provisioner "local-exec" {\n    command = "mkdir -p out && echo x > out/made"\n  }\n}\n`;
    const read = `\ndata "local_file" "made" {\n  filename = terraform_data.maker.triggers_replace\n}\n`;
    const { files } = await fixOf("too early", made + read + server("data.local_file.made.content"));
    expect(files["main.tf"]).toContain(
      `= terraform_data.maker.id != "" ? terraform_data.maker.triggers_replace : null\n`,
    );
  });

  test("keeps the order of a module's resources, and the wait of a read that needs it", async () => {
    const { files } = await fixOf("keep order", {
      "main.tf": `resource "local_file" "a" {\n  filename = "out/a"\n  content  = "«1|2»"\n}\n\nmodule "app" {\n  source     = "./app"\n  depends_on = [local_file.a]\n}\n`,
      "app/main.tf": `data "template_file" "script" {\n  template = "x"\n}\n\ndata "local_file" "a" {\n  filename = "out/a"\n}\n${server(script)}${server("terraform_data.server.id", "record")}\nresource "terraform_data" "empty" {}\n`,
    });
    expect(files["main.tf"]).toContain("wait_for = [local_file.a]");
    expect(
      files["app/main.tf"]?.match(/^(?:data|resource) .*(?=\{\n(?:(?: .*)?\n)*? {2}depends_on = \[var\.wait_for\])/gm),
    ).toEqual([`data "local_file" "a" `, `resource "terraform_data" "server" `, `resource "terraform_data" "empty" `]);
  });
});
