import { hash, randomBytes } from "node:crypto";
import { KEY_PREFIX } from "../../catalog/settings.ts";

/** 256 random bits, in letters and digits so that a double click selects them all. */
export const randomKey = (): string => KEY_PREFIX + randomBytes(32).toString("hex");

export const hashOfKey = (key: string): string => hash("sha256", key);
