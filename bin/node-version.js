const [major, minor] = process.versions.node.split(".").map(Number);

/** Wrangler and Miniflare need Node 22.19. */
export const nodeIsRecent = major > 22 || (major === 22 && minor >= 19);
