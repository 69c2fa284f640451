import { strFromU8 } from "fflate";
import { entriesOfPlan } from "./plan-archive.ts";

/** What a binary plan holds of the inputs that it was made from. An encrypted one shows none of them. */
export interface SavedInputs {
  /** The files of each module, by the module's names from the root (`a.b`) and then by file name. */
  readonly modules: ReadonlyMap<string, ReadonlyMap<string, Uint8Array>>;
  /** Older engines do not save it. */
  readonly lockFile: string | undefined;
  readonly workspace: string | undefined;
}

export const LOCK_FILE_NAME = ".terraform.lock.hcl";

const MODULE_FILE = /^tfconfig\/m-([^/]*)\/(.+)$/;

// The numbers of `Plan.backend` and `Backend.workspace` in the engines' planfile.proto.
const BACKEND_FIELD = 13;
const WORKSPACE_FIELD = 3;

const WIRE_TYPE = { varint: 0, sized: 2 };

/** A string or a message within a protocol buffer. A plan has no other kind of field but varints. */
function protobufField(message: Uint8Array, wanted: number): Uint8Array | undefined {
  let offset = 0;
  const readVarint = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 0x80) {
      const byte = message[offset++] ?? 0;
      value += (byte % 0x80) * scale;
      if (byte < 0x80) return value;
    }
  };
  while (offset < message.length) {
    const tag = readVarint();
    const sizeOrValue = readVarint();
    if (tag % 8 === WIRE_TYPE.varint) continue;
    if (tag % 8 !== WIRE_TYPE.sized) return undefined;
    if (tag >> 3 === wanted) return message.subarray(offset, offset + sizeOrValue);
    offset += sizeOrValue;
  }
  return undefined;
}

export function readSavedInputs(file: string): SavedInputs {
  const entries = entriesOfPlan(file, (name) => name === "tfplan" || name === LOCK_FILE_NAME || MODULE_FILE.test(name));
  const modules = new Map<string, Map<string, Uint8Array>>();
  for (const [path, bytes] of Object.entries(entries)) {
    const [, key, name] = MODULE_FILE.exec(path) ?? [];
    if (key === undefined || name === undefined || !bytes) continue;
    modules.set(key, (modules.get(key) ?? new Map<string, Uint8Array>()).set(name, bytes));
  }
  const backend = entries.tfplan && protobufField(entries.tfplan, BACKEND_FIELD);
  const workspace = backend && protobufField(backend, WORKSPACE_FIELD);
  const lockFile = entries[LOCK_FILE_NAME];
  return { modules, lockFile: lockFile && strFromU8(lockFile), workspace: workspace && strFromU8(workspace) };
}
