/** Where a guarded call's result says, for a program, what its text says for a model. */
export const PENDING_META_KEY = "postern/confirmation";

/** A guarded call that was not made. */
export interface PendingCall {
  /** "unconfirmed" needs only its token sent back. The others are an approver's doing. */
  status: "unconfirmed" | "waiting" | "approved" | "declined";
  token: string;
  /** What the call would do, in words for a person. Absent where the token was sent back too early. */
  shown?: string[];
}
