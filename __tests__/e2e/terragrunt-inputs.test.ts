import { delimiter, dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { engineEnv, labProgram, mustRun, stage, temporaryFolder, writeFiles } from "../support/lab.ts";

const SHOWN_INPUTS = ["literal", "from_local", "from_include", "from_config", "from_yaml", "replicas", "tags", "added"];
const HIDDEN_INPUTS = [
  ...["from_env", "env_default", "from_command", "from_dependency", "from_untracked", "untracked_config"],
  ...["overridden", "overridden_by_option", "renamed_credential", "was_from_env"],
];
const VARIABLE_BODIES: Record<string, string> = {
  replicas: "type = number",
  tags: "type = map(string)",
  added: 'default = "old"',
};

const MODULE = [...SHOWN_INPUTS, ...HIDDEN_INPUTS]
  .map(
    (name) =>
      `variable "${name}" { ${VARIABLE_BODIES[name] ?? ""} }\nresource "terraform_data" "${name}" { input = var.${name} }`,
  )
  .join("\n");

const UNIT = `include "root" {
  path           = find_in_parent_folders("root.hcl")
  merge_strategy = "deep"
}
dependency "other" {
  config_path  = "../other"
  skip_outputs = true
  mock_outputs = { id = "hunter2-dependency-«old|new»" }
}
terraform {
  source = "../../modules/app"
  extra_arguments "variables" {
    commands  = ["plan", "apply"]
    arguments = ["-var=overridden_by_option=\${get_env("SECRET")}-option"]
  }
}
locals {
  size        = "«old|new»"
  db_password = "hunter2-committed-«old|new»"
  config      = read_terragrunt_config(find_in_parent_folders("env.hcl"))
}
inputs = merge(local.config.locals, {
  literal              = "«old|new»"
  from_local           = "size-\${local.size}"
  from_yaml            = yamldecode(file("settings.yaml")).size
  replicas             = «1|2»
  tags                 = { size = "«old|new»" }
  «|added = "new"»
  from_env             = get_env("SECRET")
  env_default          = get_env("UNSET", "hunter2-default-«old|new»")
  from_command         = run_cmd("--terragrunt-quiet", "echo", "hunter2-command-«old|new»")
  from_dependency      = dependency.other.outputs.id
  from_untracked       = file("\${get_terragrunt_dir()}/private.txt")
  untracked_config     = read_terragrunt_config("private.hcl", { locals = { a = "fallback" } }).locals.a
  overridden           = "literal"
  overridden_by_option = "literal"
  renamed_credential   = local.db_password
  was_from_env         = «"\${get_env("SECRET")}-base"|"literal"»
})
`;

test("the inputs that tracked files determine are shown, old and new, and all others are hidden", () => {
  const { cwd, env, git, check } = stage({
    ...changing({
      ".gitignore": "private.*\n.terragrunt-cache\n",
      "modules/app/main.tf": `terraform {\n  backend "local" {}\n}\n${MODULE}`,
      "live/root.hcl": `remote_state {
  backend = "local"
  config  = { path = "${temporaryFolder()}/app.tfstate" }
}
inputs = { from_include = "«old|new»", tags = { team = "a" } }`,
      "live/env.hcl": 'locals { from_config = "«old|new»" }',
      "live/app/settings.yaml": "size: «old|new»",
      "live/app/terragrunt.hcl": UNIT,
      "live/other/terragrunt.hcl": "",
      "live/other/main.tf": "",
    }),
    apply: [],
    env: { PATH: [dirname(labProgram("terragrunt")), engineEnv().PATH].join(delimiter) },
  });
  const setSecrets = (suffix: string) => {
    Object.assign(env, { SECRET: `hunter2-env-${suffix}`, TF_VAR_overridden: `hunter2-override-${suffix}` });
    writeFiles(cwd, {
      "live/app/private.txt": `hunter2-file-${suffix}`,
      "live/app/private.hcl": `locals { a = "hunter2-config-${suffix}" }`,
    });
  };
  git("checkout", "-q", "main");
  setSecrets("old");
  mustRun("terragrunt", ["apply", "-auto-approve", "--non-interactive"], { cwd: join(cwd, "live/app"), env });
  git("checkout", "-q", "pr");
  setSecrets("new");

  const { report, stdout, stderr } = check("live/app");
  const changes = new Map(report.roots[0]?.resources?.map((change) => [change.address.split(".")[1], change]));
  const getValues = (name: string) => {
    const input = changes.get(name)?.attributes.find(({ path }) => path.startsWith("input"));
    return input && [input.before, input.after];
  };
  expect(stdout + stderr).not.toContain("hunter2");
  expect(Object.fromEntries(SHOWN_INPUTS.map((name) => [name, getValues(name)]))).toEqual({
    ...Object.fromEntries(SHOWN_INPUTS.map((name) => [name, ["old", "new"]])),
    from_local: ["size-old", "size-new"],
    replicas: [1, 2],
  });
  expect(HIDDEN_INPUTS.filter((name) => !changes.has(name))).toEqual([]);
  expect(changes.get("literal")).toMatchObject({ origin: "change", file: "live/app/terragrunt.hcl", line: 23 });
  const origins = SHOWN_INPUTS.map((name) => [name, changes.get(name)?.origin]);
  expect(origins.filter(([, origin]) => origin !== "change" && origin !== "unknown")).toEqual([]);
});
