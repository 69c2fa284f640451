import { describeFault, lookupName } from "../../analysis/lookups/faults.ts";
import { stepOf } from "../../analysis/lookups/syntax.ts";
import { toHcl } from "../../eval/hcl-text.ts";
import { toJson } from "../../eval/json.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { spell } from "../../hcl/spelling.ts";
import { addressOf, declarationsIn, type ModuleNode, ownedRange } from "../../modules/tree.ts";
import { type CauseStep, code, placeOf, type Prose, stepAt, type Witness } from "../../report/finding.ts";
import { names, snippet } from "../../report/phrases.ts";
import type { DraftFinding } from "../rule.ts";
import type { RootVariables } from "./inputs/variables.ts";
import { type Doubt, repeatedBlockOf, type Risk, shownChanges } from "./risk.ts";
import { type InputChange, variableName } from "./search/scenario.ts";
import { describeChange } from "./witness/wording.ts";

const DOUBTS: Readonly<Record<Doubt, Prose>> = {
  "made-up-text": "That takes a string of the wrong form, which hardly anyone would give.",
  "made-up-key": "That takes a made-up item, which hardly anyone would give.",
  "fails-anyway": "With that input, the module fails for another reason too.",
  "computed-block": "The provider may fill that block in, which only a plan can tell.",
  documented: "The description of the variable tells callers not to give that.",
  "downloaded-read": "Both the read and the lookup are in a downloaded module.",
  example: "This is an example or a test, and its own inputs work.",
};

function witnessOf(changes: readonly InputChange[]): Witness {
  const values = changes
    .flatMap(({ input, value }) => (value ? [{ name: variableName(input) ?? input, value }] : []))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const vars = Object.fromEntries(values.map(({ name, value }) => [name, toJson(value)]));
  const tfvars = values.map(({ name, value }) => `${name} = ${toHcl(value)}`).join("\n");
  const emptyResult = changes.find(({ value }) => !value)?.input;
  return { ...(values.length > 0 && { vars, tfvars }), ...(emptyResult && { emptyResult }) };
}

function causeOf(risk: Risk, tree: ModuleNode, variables: RootVariables, reason: Prose): CauseStep[] {
  const { failure, failsToday } = risk;
  const sources = shownChanges(risk).flatMap((change) => {
    const { input, value } = change;
    const source = value
      ? variables.named(input)
      : declarationsIn(tree).find((each) => addressOf(each) === input)?.declaration;
    const message = value
      ? `${failsToday ? "Today's inputs have" : "A legal input has"} ${describeChange(change, variables)}.`
      : `${code(input)} succeeds when it finds nothing.`;
    return source ? [stepAt(source.syntax, message)] : [];
  });
  const block = repeatedBlockOf(risk);
  const repetition = block?.count ?? block?.forEach;
  return [
    ...sources,
    ...(block && repetition
      ? [stepAt(repetition, `${snippet(serializeSyntax(repetition))} decides the instances of ${code(block.id)}.`)]
      : []),
    ...(failure.within ? [stepAt(failure.within, `${code("templatefile")} renders the template.`)] : []),
    stepAt(stepOf(failure.node), `${lookupName(failure.node)} fails: ${reason}.`),
  ];
}

function proofReasonOf({ witness, atApply, site }: Risk): Prose | undefined {
  if (witness.some(({ value }) => !value)) return "A plan cannot make a data source find nothing.";
  if (site.stage === "trigger") return "The plan that removes the instance passes. Every plan after it fails.";
  return atApply ? "The lookup may pass a plan and fail only at apply." : undefined;
}

export function describeRisk(risk: Risk, tree: ModuleNode, variables: RootVariables): Omit<DraftFinding, "severity"> {
  const { site, failure, failsToday, doubt } = risk;
  const changes = shownChanges(risk);
  const reason = describeFault(failure.node, failure.lookup, repeatedBlockOf(risk)?.id);
  const conditions = changes.map((change) => describeChange(change, variables)).join(" and ");
  const when = failsToday ? `with today's inputs${conditions && ` (${conditions})`}` : `with ${conditions}`;
  const inputs = names(changes.map(({ input }) => input));
  const owner = site.node.downloaded ? site.node.prefix : "";
  const proofReason = proofReasonOf(risk);
  return {
    ...placeOf(ownedRange(site.node, stepOf(failure.node))),
    title: failsToday ? "has a lookup that fails with today's inputs" : `has a lookup that ${inputs} can break`,
    message: `${lookupName(failure.node)} fails ${when}: ${reason}.${doubt ? ` ${DOUBTS[doubt]}` : ""}`,
    subject: `${owner}${site.declaration.id} ${site.name} ${spell(failure.node)}`,
    cause: causeOf(risk, tree, variables, reason),
    impact: [],
    ...(changes.length > 0 && { witness: witnessOf(changes) }),
    ...(proofReason && { proofReason }),
  };
}
