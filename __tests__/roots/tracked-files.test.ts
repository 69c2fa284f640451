import { expect, test } from "@jest/globals";
import { openCheckout } from "../../src/roots/checkout.ts";
import { branch, type Tree, writeTree } from "../support/branch.ts";
import { temporaryFolder } from "../support/lab.ts";

function listTrackedPaths(cwd: string, paths: string[], env: Record<string, string> = {}) {
  const { isTracked } = openCheckout({
    cwd,
    env: { PATH: process.env.PATH, ...env },
    directories: [],
    progress: () => undefined,
  });
  return paths.filter(isTracked);
}

test("a symbolic link is tracked only if its target is", () => {
  const outsideDirectory = temporaryFolder();
  writeTree(outsideDirectory, { "a.tfvars": "" });
  const { cwd } = branch({
    ".gitignore": "private/\nignored-link\n",
    ".gitattributes": "encrypted/* filter=crypt\n",
    "shared/a.tfvars": "",
    "private/a.tfvars": "",
    "encrypted/a.tfvars": "",
    "to-tracked": { link: "shared/a.tfvars" },
    "to-link": { link: "to-tracked" },
    "tracked-directory": { link: "shared" },
    "to-ignored": { link: "private/a.tfvars" },
    "to-filtered": { link: "encrypted/a.tfvars" },
    "to-missing": { link: "missing.tfvars" },
    "ignored-link": { link: "private/a.tfvars" },
    "to-ignored-link": { link: "ignored-link" },
    "ignored-directory": { link: "private" },
    "outside-directory": { link: outsideDirectory },
    loop: { link: "loop" },
  });
  const tracked = ["to-tracked", "to-link", "tracked-directory/a.tfvars"];
  const untracked = [
    ...["to-ignored", "to-filtered", "to-missing", "to-ignored-link", "loop/a.tfvars"],
    ...["ignored-directory/a.tfvars", "outside-directory/a.tfvars", "/shared/a.tfvars"],
  ];
  expect(listTrackedPaths(cwd, [...tracked, ...untracked])).toEqual(tracked);
});

const EDITED_PATHS = ["edited", "staged", "added", "assumed-unchanged", "skipped", "to-edited"];

function createEditedWorkTree() {
  const createFiles = (names: string[], content: string): Tree =>
    Object.fromEntries(names.map((name) => [name, content]));
  const committed = ["edited", "staged", "assumed-unchanged", "skipped"];
  const { cwd, git } = branch({ ...createFiles([...committed, "unchanged"], "old"), "to-edited": { link: "edited" } });
  git("update-index", "--assume-unchanged", "assumed-unchanged");
  git("update-index", "--skip-worktree", "skipped");
  writeTree(cwd, { ...createFiles([...committed, "added"], "new content"), unchanged: "old" });
  git("add", "staged", "added");
  return cwd;
}

const editedWorkTree = createEditedWorkTree();

test.each<Record<string, string>>([
  { CI: "true" },
  { CI: "false", GITHUB_ACTIONS: "true" },
  { JENKINS_URL: "https://ci.example.test" },
  { TF_BUILD: "True" },
  { TEAMCITY_VERSION: "2025.1" },
  { CODEBUILD_BUILD_ID: "app:1" },
  { ATLANTIS_TERRAFORM_VERSION: "1.5.7" },
])("with %j, a file that the job edited or added is untracked", (env) => {
  expect(listTrackedPaths(editedWorkTree, [...EDITED_PATHS, "unchanged"], env)).toEqual(["unchanged"]);
});

test.each<Record<string, string>>([{}, { CI: "false" }, { CI: "" }])(
  "with %j, uncommitted edits are tracked",
  (env) => {
    expect(listTrackedPaths(editedWorkTree, EDITED_PATHS, env)).toEqual(EDITED_PATHS);
  },
);

test("outside a repository, only module files are tracked", () => {
  const cwd = temporaryFolder();
  const tracked = { "main.tf": "", "app/main.tf.json": "{}", "linked.tf": { link: "main.tf" } };
  const untracked = { "terraform.tfvars": "", "data.json": "", "terragrunt.hcl": "", "data.tf": { link: "data.json" } };
  writeTree(cwd, { ...tracked, ...untracked });
  const paths = [...Object.keys({ ...tracked, ...untracked }), "../main.tf"];
  expect(listTrackedPaths(cwd, paths)).toEqual(Object.keys(tracked));
});
