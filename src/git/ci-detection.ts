import type { GitContext } from "./git.ts";

/** Environment variables that identify a CI job. Most systems set `CI`, but some do not, and a job may override it. */
const CI_VARIABLES = [
  "CI",
  "CONTINUOUS_INTEGRATION",
  "ATLANTIS_TERRAFORM_VERSION",
  "bamboo_planKey",
  "BITBUCKET_BUILD_NUMBER",
  "BUILD_ID", // Jenkins, Google Cloud Build
  "BUILD_NUMBER", // Jenkins, TeamCity
  "BUILDER_OUTPUT", // Google Cloud Build
  "BUILDKITE",
  "CIRCLECI",
  "CODEBUILD_BUILD_ID",
  "ENV0_ENVIRONMENT_ID",
  "GITHUB_ACTIONS",
  "GITLAB_CI",
  "GO_PIPELINE_LABEL", // GoCD
  "HARNESS_BUILD_ID",
  "JENKINS_URL",
  "SCALR_RUN_ID",
  "TEAMCITY_VERSION",
  "TF_BUILD", // Azure Pipelines
  "TF_VAR_spacelift_run_id",
  "TFC_RUN_ID", // HCP Terraform
];

/** Returns true if `env` is the environment of a CI job. */
export const isCiEnvironment = (env: GitContext["env"]): boolean =>
  CI_VARIABLES.some((name) => !["", "0", "false"].includes(env[name]?.toLowerCase() ?? ""));
