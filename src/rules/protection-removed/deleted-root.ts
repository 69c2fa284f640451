import { code } from "../../report/finding.ts";
import { names } from "../../report/phrases.ts";
import type { DeletedRoot } from "../../roots/deleted-roots.ts";
import type { DraftFinding } from "../rule.ts";

export const buildDeletedRootFinding = ({ name, location, addresses }: DeletedRoot): DraftFinding => ({
  severity: "warning",
  ...location,
  title: `is deleted with ${code(name)}, which leaves its resources unmanaged`,
  message: `This change deletes the root module ${code(name)}. ${names(addresses) || "What its state holds"} would not be destroyed, and no plan would manage or protect ${addresses.length > 1 ? "them" : "it"} any more.`,
  subject: `deleted root ${name}`,
  cause: [],
  impact: [],
  fix: {
    description:
      "To delete the objects, first merge and apply a change that removes only the resources. To keep managing them, import them into another root module. If the state is already empty, nothing is left to do.",
  },
  introduced: true,
});
