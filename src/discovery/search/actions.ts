/** What a tool does. `act` is any write that is not plainly one of the others, such as cancelling. */
export const ACTIONS = ["list", "get", "create", "put", "update", "delete", "act"] as const;
export type Action = (typeof ACTIONS)[number];

/** "Plain" verbs only name their action, so they are interchangeable. */
const PLAIN_VERBS: Partial<Record<Action, string>> = {
  list: "list enumerate",
  get: "get fetch retrieve read show see view display describe inspect obtain",
  create: "create add new insert",
  put: "set put upsert",
  update: "update edit modify change patch replace alter",
  delete: "delete remove destroy erase",
};

/** Verbs that imply an action and are also worth looking for. A hyphen joins a verb to its particle. */
const OTHER_VERBS: Partial<Record<Action, string>> = {
  list: "search find browse query filter count look-for",
  get: "check download export preview compare lookup look-up look monitor tell calculate estimate",
  create: `post open register submit upload write publish send schedule book buy purchase order place
    provision generate issue file log record start launch invite attach append import save store request comment
    reply draft compose define raise report enroll hire charge text email dial call leave spin-up set-up sign-up
    kick-off`,
  put: "make assign give grant share link follow subscribe star like pin tag label apply configure keep allow join",
  update: `rename move mark close reopen fix correct adjust increase decrease reduce extend upgrade downgrade
    resize scale switch toggle turn reschedule postpone reassign promote demote convert amend enable disable
    activate deactivate mute unmute hide resolve complete finish reset rotate bump`,
  delete: `drop purge clear wipe discard trash revoke unassign detach unlink unsubscribe unfollow uninstall kick
    forget terminate cancel deregister unregister tear-down give-up get-rid clean-up take-down take-off`,
  act: `stop end pause resume restart reboot retry rerun run trigger execute approve reject accept decline deny
    merge copy clone duplicate restore undo revert archive transfer refund pay capture collect verify confirm
    validate lock unlock block unblock ban suspend sync refresh renew resend forward notify deploy install mount
    connect disconnect push skip void roll-back hang-up shut-down log-in log-out sign-in sign-out`,
};

export interface Verb {
  /** As a command: "create". */
  word: string;
  action: Action;
  plain: boolean;
}

const VERBS = new Map<string, Verb>();
for (const action of ACTIONS) {
  for (const verb of PLAIN_VERBS[action]?.split(" ") ?? [])
    VERBS.set(verb, { word: verb, action, plain: true });
  for (const verb of OTHER_VERBS[action]?.split(/\s+/) ?? [])
    VERBS.set(verb, { word: verb, action, plain: false });
}

/** A verb's term has a prefix, so that the verb in "list boards" does not match the noun "lists". */
export const verbTerm = (verb: Verb): string => `!${verb.word}`;

/** Knows a verb as a command ("create") and as a description gives it ("creates", "fetches"). */
export function verbOf(word: string, next = ""): Verb | undefined {
  return (
    VERBS.get(`${word}-${next}`) ??
    VERBS.get(word) ??
    VERBS.get(word.replace(/ies$/, "y").replace(/(?<=ch|sh|x)es$|s$/, ""))
  );
}

/** In a name or a query, "list" is a verb and "lists" is a thing. */
export const isPlainCommand = (word = ""): boolean => VERBS.get(word)?.plain === true;

/**
 * The term of a verb such as "refund" or "close". A tool that is named for one does that, whatever its method.
 * Verbs for creating do not count, since many are nouns that names open with: "issue", "order".
 */
export function ownVerbTerm(word = ""): string | undefined {
  const verb = verbOf(word);
  return verb && !verb.plain && ["update", "delete", "act"].includes(verb.action)
    ? verbTerm(verb)
    : undefined;
}
