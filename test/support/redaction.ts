export const REDACTION_NOTE =
  "Redacted: [redacted] stands where the API gave a credential. It is not the real value, so never write it back.";
