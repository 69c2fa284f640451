import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";

const isZip = (bytes: Buffer): boolean => bytes.subarray(0, 2).toString() === "PK";

/** Whether a file is a plan as an engine saves it, which only an engine can read. */
export const isSavedPlan = (bytes: Buffer): boolean =>
  isZip(bytes) || bytes.subarray(0, 4096).includes('"encrypted_data"');

/** Some of the files within a saved plan, which is a zip unless it is encrypted. */
export function entriesOfPlan(file: string, isWanted: (name: string) => boolean): Partial<Record<string, Uint8Array>> {
  const bytes = readFileSync(file);
  return isZip(bytes) ? unzipSync(bytes, { filter: ({ name }) => isWanted(name) }) : {};
}
