import { describe, expect, test } from "@jest/globals";
import { listRoots } from "../../src/pipeline/list-roots.ts";
import { select } from "../../src/roots/selection.ts";
import { backendOfUnit } from "../../src/roots/terragrunt-state.ts";
import { branch, type Tree } from "../support/branch.ts";
import { memorySources } from "../support/memory.ts";

const STACK = "live/terragrunt.stack.hcl";
const CATALOG: Tree = {
  "units/db/terragrunt.hcl": 'terraform {\n  source = "${get_repo_root()}/modules/db"\n}\n',
  "modules/db/main.tf": "",
  "modules/other/main.tf": "",
};
const EDIT_MODULE: Tree = { "modules/db/main.tf": "# edited\n" };

const formatUnit = (path: string, body = "", name = "db") =>
  `unit "${name}" {\n  source = "\${get_repo_root()}/units/db"\n  path = "${path}"\n  ${body}\n}\n`;
const formatStack = (body: string) => `stack "team" {\n  source = "../stacks/team"\n  path = "team"\n  ${body}\n}\n`;
const formatExpansion = (argument: string) => `expansion {\n    ${argument}\n  }`;

async function listAffected(base: Tree, head = EDIT_MODULE) {
  const roots = await listRoots(branch({ ...CATALOG, ...base }, head).options);
  return roots.map((path) => path.replaceAll("/.terragrunt-stack", "")).sort();
}

describe("include", () => {
  const base = {
    [STACK]: 'locals {\n  name = "orders"\n}\ninclude "shared" {\n  path = "shared.hcl"\n}\n',
    "live/shared.hcl": formatUnit("${local.name}", 'values = { size = file("../size.txt") }'),
  };

  test.each<Tree>([EDIT_MODULE, { "live/shared.hcl": formatUnit("orders") }, { "size.txt": "2" }])(
    "adds units that %j affects",
    async (head) => {
      expect(await listAffected(base, head)).toEqual(["live/orders"]);
    },
  );

  test("is read from the template of a nested stack", async () => {
    const nested = {
      [STACK]: formatStack(""),
      "stacks/team/terragrunt.stack.hcl": base[STACK],
      "stacks/team/shared.hcl": formatUnit("orders"),
    };
    expect(await listAffected(nested, { "stacks/team/shared.hcl": formatUnit("orders", "values = {}") })).toEqual([
      "live/team/orders",
    ]);
  });

  test("with a path from the environment selects the stack itself", async () => {
    const stack = { [STACK]: 'include "shared" {\n  path = "${get_env("STAGE")}.hcl"\n}\n' };
    expect(await listAffected(stack, { "live/prod.hcl": formatUnit("orders") })).toEqual(["live"]);
  });
});

describe("expansion and enabled", () => {
  const forEach = formatExpansion('for_each = toset(["a", "b"])');

  test.each([
    ["a set", formatUnit("${each.key}", forEach), ["live/a", "live/b"]],
    ["a map", formatUnit("${each.value.path}", formatExpansion('for_each = { a = { path = "x" } }')), ["live/x"]],
    ["a count", formatUnit("db${count.index}", formatExpansion("count = 2")), ["live/db0", "live/db1"]],
    ["no instance", formatUnit("db${count.index}", formatExpansion("count = 0")), []],
    ["a disabled unit", formatUnit("a", "enabled = false") + formatUnit("b", "enabled = true", "b"), ["live/b"]],
    ["a disabled instance", formatUnit("${each.key}", `${forEach}\n  enabled = each.key != "a"`), ["live/b"]],
    ["a unit that the environment may enable", formatUnit("a", 'enabled = get_env("ON", "") != ""'), ["live/a"]],
    [
      "keys from the environment",
      formatUnit("${each.key}", formatExpansion('for_each = toset([get_env("KEY")])')),
      ["live"],
    ],
  ])("%s", async (_, stack, expected) => {
    expect(await listAffected({ [STACK]: stack })).toEqual(expected);
  });

  test("can use the values of a parent stack", async () => {
    const base = {
      [STACK]: formatStack('values = { names = ["a", "b"] }'),
      "stacks/team/terragrunt.stack.hcl": formatUnit("${each.key}", formatExpansion("for_each = toset(values.names)")),
    };
    expect(await listAffected(base)).toEqual(["live/team/a", "live/team/b"]);
  });

  test("a stack that cannot be listed is not affected by a module that it does not use", async () => {
    const base = { [STACK]: formatUnit('${get_env("NAME")}') };
    expect(await listAffected(base, { "modules/other/main.tf": "# edited\n" })).toEqual([]);
  });

  test("a unit that a change disables is reported as deleted", async () => {
    const { options } = branch(
      { ...CATALOG, [STACK]: formatUnit("a") },
      { [STACK]: formatUnit("a", "enabled = false") },
    );
    expect(await select("check", options, [])).toMatchObject({
      targets: [],
      withoutPlan: [{ path: "live/.terragrunt-stack/a", status: "deleted" }],
    });
  });
});

describe("autoinclude", () => {
  const otherSource = 'terraform {\n  source = "${get_repo_root()}/modules/other"\n}\n';
  const editOther = { "modules/other/main.tf": "# edited\n" };

  test("can name the module of a unit", async () => {
    const stack = formatUnit("a", `autoinclude {\n${otherSource}}`) + formatUnit("b", "", "b");
    expect(await listAffected({ [STACK]: stack }, editOther)).toEqual(["live/a"]);
  });

  test("is also read from a file beside a unit", async () => {
    expect(await listAffected({ "units/db/terragrunt.autoinclude.hcl": otherSource }, editOther)).toEqual(["units/db"]);
  });

  test("adds and replaces units of a nested stack", async () => {
    const base = {
      [STACK]: formatStack(`autoinclude {\n${formatUnit("replaced")}${formatUnit("added", "", "extra")}}`),
      "stacks/team/terragrunt.stack.hcl": formatUnit("original"),
    };
    expect(await listAffected(base)).toEqual(["live/team/added", "live/team/replaced"]);
  });

  test("can set the backend of each instance", () => {
    const remoteState = 'remote_state {\n  backend = "s3"\n  config = { key = "${each.key}.tfstate" }\n}\n';
    const stack = formatUnit(
      "${each.key}",
      `${formatExpansion('for_each = toset(["a"])')}\nautoinclude {\n${remoteState}}`,
    );
    const sources = memorySources({ [STACK]: stack, "units/db/terragrunt.hcl": "" });
    const backend = backendOfUnit({ sources, top: "/repository", env: {} }, "live/.terragrunt-stack/a");
    expect(backend.get("key")?.value).toMatchObject({ value: "a.tfstate" });
  });
});

test("any module affects a unit whose source comes from the environment", async () => {
  const base = { [STACK]: 'unit "a" {\n  source = "../units/${get_env("KIND")}"\n  path = "a"\n}\n' };
  expect(await listAffected(base)).toContain("live/a");
});
