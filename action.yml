name: plangate
description: Names the line behind a needless replacement or a broken index in a Terraform or OpenTofu pull request.
branding:
  icon: shield
  color: purple

inputs:
  mode:
    description: >-
      `check` plans the affected roots. `scan` reads the source alone. `roots`, `shard` and `merge` spread a check
      over several jobs. `verify` compares the plan of a merge with the report that was reviewed.
    default: check
  working-directory:
    description: Root modules to check whether or not they are affected, one a line. If empty, the affected ones are found.
  token:
    description: The workflow's own token, an App's, or a personal one. The engine never gets it.
    default: ${{ github.token }}
  pr-number:
    description: The pull request to check, for events that have none of their own. One from a fork is not planned. For `verify`, the merged one whose report counts.
  base:
    description: A branch, tag or commit to compare with, in place of the one that the event gives.
  config-file:
    description: The config file, from the workspace's top, if it is not in its usual place.
  tool:
    description: "`terraform` or `tofu`. It must be on PATH."
  workspace:
    description: The workspace to select. It is never created.
  var-file:
    description: Variable files, one a line, from each root module's folder.
  variables:
    description: Variables, one `name=value` a line. Their values are never quoted in a report.
  backend-config:
    description: Files or `key=value` pairs for `init -backend-config`, one a line.
  init-env:
    description: Environment variables for `init` alone, one `NAME=value` a line. For the credentials of private modules.
  fetch-modules:
    description: If `true`, a scan has the engine download the modules into a private folder, and looks into them.
  plan-file:
    description: A binary or JSON plan that an earlier step made, from the workspace's top. It is read in place of a new plan.
  fail-on-severity:
    description: The mildest severity that fails, `error`, `warning` or `notice`. By default `error`, and `warning` for a scan.
  warn-only:
    description: If `true`, findings do not fail the check. A plan that fails or cannot be made still does.
  only-new:
    description: If `true`, an error that the base has too is a warning.
  values:
    description: >-
      `show` or `hide` the values that are known to be safe. By default `show` in a private or internal repository,
      and else `hide`.
  accept-label:
    description: The label with which a maintainer accepts the findings that the comment shows.
    default: "plangate:accept"
  proof:
    description: If `false`, no further plan is made to confirm a fix or a witness.
  proof-refresh:
    description: If `true`, each plan that confirms a fix refreshes again. By default it starts from what the first plan saw.
  cache-providers:
    description: Keep the providers that the lock files name in GitHub's cache between runs.
    default: "true"
  proof-seconds:
    description: The time that all of those further plans may take.
  timeout-seconds:
    description: The time after which one command of the engine is stopped.
  parallelism:
    description: How many roots are planned at once.
  comment:
    description: "`always`, `on-findings` or `never`. With `on-findings`, an earlier comment is still brought up to date."
    default: always
  suggestions:
    description: If `false`, confirmed fixes are not posted as review suggestions.
    default: "true"
  label:
    description: A name that gives this run a comment and a status of its own. For `verify`, that of the check.
  shards:
    description: For `roots`. The most jobs to spread the roots over, up to 256.
    default: "4"
  reports:
    description: For `merge`. The folder into which the shards' reports were downloaded.

outputs:
  verdict:
    description: "`pass`, `fail`, or `error` if something could not be checked. `roots` sets it only to `error`."
  report-file:
    description: The path of the whole report, as JSON. It lies outside the workspace. From `verify`, that of its result.
  sarif-file:
    description: The path of the report as SARIF, for code scanning. Ignored and accepted findings are left out.
  artifact-name:
    description: From `check` and `merge` of a pull request. Upload `report-file` under this name, and `verify` finds it.
  has-changes:
    description: >-
      `true` if an apply would change a resource or an output, move, import or forget a resource, invoke an action, or
      do something that plangate does not recognize. `false` only if every root was planned and none would. Else empty.
  add:
    description: How many resources are created, not counting replacements. Like each count, it is empty unless every root was planned.
  change:
    description: How many resources are updated in place.
  replace:
    description: How many resources are replaced.
  destroy:
    description: How many resources are destroyed, not counting replacements.
  import:
    description: How many resources are imported, whatever else happens to them.
  move:
    description: How many resources get another address, whatever else happens to them.
  forget:
    description: How many resources leave the state without being destroyed, not counting replacements.
  invoke:
    description: How many times an action is invoked.
  roots:
    description: From `roots`. The affected root modules, as a JSON array of paths.
  matrix:
    description: From `roots`. A JSON array of shards, each with a `shard` number and its `roots`, one a line. `[]` if no root is affected.

runs:
  using: node24
  main: dist/index.js
