import { setOf } from "../../discovery/search/words.ts";

/** The English words that tell what an operation does. */

export const READ_VERBS = setOf(`
  get list read fetch retrieve show view display describe find search query filter count browse lookup look
  enumerate inspect check validate download preview compare calculate estimate paginate is has can`);

/** Verbs that mean a write in any position, because they are seldom nouns. */
export const ACTING_VERBS = setOf(`
  delete remove destroy erase purge wipe flush truncate prune clear revoke invalidate uninstall unregister
  deregister unsubscribe unlink unassign unfollow unblock unban unlock unmute unpin unpublish unarchive undelete
  unshare unset untag undo detach disassociate disconnect deprovision deactivate disable enable activate
  reactivate cancel abort terminate kill suspend unsuspend pause unpause restart reboot shutdown poweroff logout
  logoff signout reset regenerate rotate renew resend send approve reject decline dismiss rename modify save create
  add insert append submit subscribe publish assign allocate toggle rerun reindex rebuild redeploy reload reopen
  rollback revert redeem withdraw increment decrement`);

/** Verbs that also name things: "run" acts in `runJob` and `/jobs/{id}/run`, but not in `workflowRun`. */
export const NOUN_LIKE_VERBS = setOf(`
  update set put edit change replace clean drop start stop run execute invoke trigger launch resume retry refresh
  sync restore open close move copy mark merge archive lock block ban kick mute join leave follow invite accept
  confirm register install upgrade deploy provision promote failover import upload push attach associate apply
  grant release transfer refund pay buy purchase sell void expire turn switch`);

/** Too often nouns to count anywhere but in a procedure's name, such as `/files.share`. */
export const PROCEDURE_VERBS = setOf(`
  share request exchange record authorize deauthorize swap configure clone reorder increase decrease
  rebalance define resync switchover`);

/** After a verb, these make it part of a thing's name: "cancel status". Only a setter takes them as its object. */
export const STATUS_NOUNS = setOf("status statuses state progress preview eligibility checklist by");
export const SETTERS = setOf("set put update change toggle save clear turn switch");

/** The same for "publish history", though these can also be made, sent and deleted. */
export const RECORD_NOUNS = setOf(`
  history log logs info information details detail summary stats statistics analytics result results reason
  reasons options count list url link form policy policies request requests fee fees date time`);
export const RECORD_VERBS = setOf(
  "create add send delete remove erase purge wipe flush truncate prune reset",
);

/** "Run query" and the like are reads. */
export const QUERY_NOUNS = setOf("query queries search report");
export const RUNNING_VERBS = setOf("run execute start");

export const CREATING_VERBS = setOf("create add insert append new");

/** A "create" that holds one of these replaces, removes, runs or pays as well. */
export const MORE_THAN_CREATING = setOf(`
  or update upsert replace overwrite override set edit change merge move restore import sync close stop void
  expire refund reversal chargeback cancellation deletion removal revocation termination suspension invalidation
  redaction erasure withdrawal transfer payout payment charge purchase capture run execute execution command
  deploy deployment migration ban archive upgrade`);

/** "Get token" by POST usually creates one, so it is not a read. */
export const ISSUED_THINGS = setOf("token session login new");
