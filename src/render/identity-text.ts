// The attributes that identify an object or a nested block, as plain text.
import type { JsonObject } from "../eval/json.ts";
import type { AttributeChange, ResourceChange } from "../report/resource-change.ts";
import { clip, oneLine } from "./value-text.ts";

const MAX_OBJECT_LENGTH = 300;

const formatIdentity = (identity: JsonObject): string => (Object.keys(identity).length > 0 ? oneLine(identity) : "");

/** Returns text such as `{ from_port = 5432 }` for the blocks that contain `attribute`, or "" if none has an identity. */
export const describeBlocks = ({ blocks = [] }: AttributeChange, maxLength: number): string =>
  clip(
    blocks
      .map(({ identity }) => formatIdentity(identity))
      .filter(Boolean)
      .join(" > "),
    maxLength,
  );

/** Returns text such as `{ bucket = "logs" }` for the real object of `resource`, or "" if the report does not name it. */
export const describeObject = ({ identity, importId }: ResourceChange): string =>
  clip(formatIdentity({ ...identity, ...(importId !== undefined && { import_id: importId }) }), MAX_OBJECT_LENGTH);
