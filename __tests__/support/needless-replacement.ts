import { join } from "node:path";
import { startGitHub } from "./github-server.ts";
import { stage, temporaryFolder } from "./lab.ts";

/** A pull request whose new `depends_on` has a server replaced. The state lies outside the repository, as real state does. */
export async function startNeedlessReplacement() {
  const state = join(temporaryFolder(), "state");
  const source = (team: string, dependsOn = "") => `terraform {
  backend "local" {
    path = "${state}"
  }
}

resource "terraform_data" "network" {
  input = "${team}"
}

data "template_file" "banner" {
  template = "a constant"
${dependsOn}}

resource "terraform_data" "server" {
  triggers_replace = data.template_file.banner.rendered
}
`;
  const base = { "main.tf": source("red") };
  const { env } = stage({ base });
  const github = await startGitHub(base, { "main.tf": source("blue", "\n  depends_on = [terraform_data.network]\n") });
  return { github, env, state, fixed: { "main.tf": source("blue") }, lineOfCause: 14 };
}
