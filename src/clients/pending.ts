/** The `_meta` key under which a guarded call's result gives its token and status to a program. */
export const PENDING_META_KEY = "postern/confirmation";

/** A guarded call that was not made. */
export interface PendingCall {
  /** "unconfirmed" needs only its token sent back. The others are an approver's doing. */
  status: "unconfirmed" | "waiting" | "approved" | "declined";
  token: string;
  /** What the call would do, in words for a person. Absent where the token was sent back too early. */
  shown?: string[];
}
