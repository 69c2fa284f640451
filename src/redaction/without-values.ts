import type { RootReport } from "../report/report.ts";
import type { EngineRemark, ResourceChange, ValueChange } from "../report/resource-change.ts";

const withoutValue = <Change extends ValueChange>(change: Change): Change => ({
  ...change,
  before: undefined,
  after: undefined,
  preview: undefined,
});

const omitResourceValues = (resource: ResourceChange): ResourceChange => ({
  ...resource,
  identity: undefined,
  importId: undefined,
  attributes: resource.attributes.map((attribute) => ({ ...withoutValue(attribute), blocks: undefined })),
  zeroValueAttributes: undefined,
});

const withoutDetail = (remark: EngineRemark): EngineRemark => ({ ...remark, detail: undefined });

/** For `values: hide`. The message of a check or a warning may quote any value. */
export const withoutValues = (root: RootReport): RootReport => ({
  ...root,
  resources: root.resources?.map(omitResourceValues),
  outputs: root.outputs?.map(withoutValue),
  invocations: root.invocations?.map((invocation) => ({
    ...invocation,
    attributes: invocation.attributes.map(withoutValue),
  })),
  failedChecks: root.failedChecks?.map(withoutDetail),
  warnings: root.warnings?.map(withoutDetail),
});
