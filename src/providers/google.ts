import { GOOGLE_READS } from "./google-reads.ts";
import type { Provider } from "./provider.ts";

export const googleProvider: Provider = {
  ...GOOGLE_READS,
  zoneListings: { google_compute_zones: ["names"] },
  secretGenerators: { google_service_account_key: { rotationArguments: ["keepers"] } },
};
