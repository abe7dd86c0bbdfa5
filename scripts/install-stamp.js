// Records that node_modules was installed from this lock file by a Node that is new enough. An old one
// skips native packages, and leaves another record of what it installed.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const inRoot = (file) => new URL(`../${file}`, import.meta.url);
const STAMP = inRoot("node_modules/.postern-install");

function fingerprint() {
  const records = ["package-lock.json", "node_modules/.package-lock.json"].map(inRoot).filter(existsSync);
  return records.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256")).digest("hex");
}

export const isInstalled = () => existsSync(STAMP) && readFileSync(STAMP, "utf8") === fingerprint();

export const markInstalled = () => writeFileSync(STAMP, fingerprint());
