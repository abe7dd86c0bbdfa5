/**
 * General English of software and business; nothing here is one API's own. Entries end at a line break or a
 * semicolon. Words in a plain list stand for each other; in `a b > c d`, a query's `a` or `b` also finds `c`
 * and `d`. A hyphen joins the words of a phrase, of which a query's may have two. `!` marks a plain verb.
 */

/** Abbreviations and spellings. */
export const SAME_MEANING = `
repo repository; org organization; config configuration conf cfg; env environment; var variable; db database
app application; admin administrator; auth authentication; authz > authorization; info information
msg message; doc document; img image; pic picture; dir directory; cert certificate; creds > credential
pwd passwd > password; pubkey > public-key key; param parameter; prop property; attr attribute; spec specification
stat statistic; ref reference; id identifier; addr address; acct > account; txn tx > transaction; qty > quantity
num > number; amt > amount; pref preference; perm > permission; dept department; dev > developer development
prod > production; pkg package; lib library; dep > dependency; func fn > function; cmd command; exec execute
svc > service; ns > namespace; vol > volume; sync synchronize; calc calculate; init initialize; meta metadata
max maximum; min minimum; avg average; lang language; tz > timezone time-zone; geo geographic; promo promotion
vuln vulnerability; notif > notification; appt > appointment; mgr > manager; sub > subscription; tel > phone
k8s kube > kubernetes; vm > virtual-machine; virtual-machine > vm; lb > load-balancer; pr > pull-request
mr > merge-request; 2fa mfa otp two-factor; sso > single-sign saml; acl > access-control; po > purchase-order
dm > direct-message im; direct-message > im dm; dnd > disturb; disturb > dnd; ooo > office vacation; cc > credit-card
e-mail > email; email mail; web-hook > webhook; webhook hook; postgres postgresql; tls ssl; invite invitation
favorite favourite fav; color colour; license licence; catalog catalogue; cancel cancellation; analyze analyse analysis
authorize authorise; center centre; fulfill fulfil; enroll enrol; check cheque; zip-code postcode postal-code
log-in sign-in logged-in signed-in login signin > login signin authenticate; log-out sign-out logout > logout signout
sign-up signup > signup register; back-up > backup; roll-back > rollback; look-up > lookup; check-out > checkout
check-in > checkin; shut-down > shutdown; set-up > setup; time-zone > timezone; re-run > rerun; user-name > username
subscribe subscription; register registration; verify verification; pay payment; describe description
transcribe transcription transcript; resolve resolution; submit submission; evict eviction; notify notification
whoami > me authenticated-user current-user identity self; me > authenticated-user current-user self
`;

const ACTS = `
make generate provision spin-up set-up register open compose define raise place initiate > !create; !add > attach
amend adjust fix correct configure revise tweak > !update !edit !set; !change !edit > rename; overwrite > !replace !put
drop purge wipe discard tear-down get-rid give-up take-down forget decommission retire > !delete !remove
!remove !delete > detach revoke unassign kick; !erase !destroy > permanent purge; append > !add !insert; browse > !list
search find query lookup; look-up look-for locate filter discover > search find lookup; keyword > search query
clear purge flush prune; clean cleanup clean-up truncate empty > prune purge clear !delete; wipe > reset clear
stop cancel abort terminate halt kill end; hang-up > end terminate complete; call-off withdraw retract > cancel
shut-down turn-off switch-off > stop disable power-off; turn-on switch-on boot wake > enable start power-on
start begin launch run; trigger dispatch invoke execute run fire; kick-off initiate > start trigger run
retry rerun redeliver resend replay; restart reboot; reinstall recreate > rebuild; redeploy rollout ship > deploy release
pause suspend freeze hold; pause > stop disable; resume unpause continue unfreeze; reopen reactivate > resume enable restore
enable activate; disable deactivate suspend; toggle > enable flag; retire > archive deprecate; hide > archive visibility hidden
approve accept confirm; reject decline deny refuse dismiss; sign-off agree consent > approve accept; ack > acknowledge
copy clone duplicate replicate; copy clone > fork; move transfer migrate relocate; hand-over reassign > transfer assign
restore recover undelete untrash unarchive; undo revert rollback reverse; roll-back go-back > revert restore rollback
bring-back get-back > restore; take-back > revoke !remove !delete; switch > transfer change; swap exchange replace
rename > name title !update; reschedule postpone delay defer > schedule date time !update; extend > renew expire
reorder sort rearrange rank > order position move; split divide; merge combine consolidate; dedupe > merge duplicate
attach upload; attach link associate connect bind; mount > attach; detach unlink disconnect disassociate unmount
eject expel offboard fire > !remove kick terminate; leave quit exit; join enroll; onboard hire > invite !create !add
download export; import upload ingest; save dump > export download; print printable render > pdf export; pdf csv > export
send post deliver; publish release post; email mail text forward > send; broadcast announce > message stream publish
share > permission collaborator invite link; grant give allow authorize > permission access !add; revoke invalidate expire
block ban suspend blacklist blocklist denylist; allowlist whitelist; unblock unban; lock protect restrict
prevent secure safeguard > protect lock block; pin freeze > lock; mute silence snooze; ignore > mute dismiss block
follow watch subscribe; notified > watch subscribe; unfollow unwatch unsubscribe; opt-out > unsubscribe suppression
like favorite star bookmark save; upvote downvote > vote; thumbs emoji react > reaction emoji; pin > star bookmark
validate verify check test; lint dry-run > validate; try simulate > test preview; preview > test upcoming thumbnail
refresh renew rotate regenerate reset; forgot > reset; resize scale; upgrade downgrade > !update resize plan type
bigger larger smaller grow shrink enlarge increase decrease > resize scale size; promote demote > role
complete finish done close resolve; done progress reopen close > status state transition; finalize > complete
compare diff difference; convert transform translate; calculate estimate compute quote; predict forecast; scan > analysis
schedule book reserve; later tomorrow future > schedule; assign allocate delegate; sign-up enroll rsvp > register
log record track; mark flag > status label !update; moderate > review approve; escalate > priority; skip > next
reply answer respond response; embed inject > script snippet; encrypt > key cipher; compress > archive zip
recommend suggest; autocomplete typeahead suggest; claim redeem; void cancel; impersonate > token; measure > metric
`;

const QUALITIES = `
bulk batch multiple; count total number; volume > count; amount > balance total usage; size capacity; duration length
left remaining > limit balance quota count; quota limit; threshold budget cap > limit trigger; throttle > rate-limit
latest recent last newest; recently > history recent; previous prior older past; older past > history; next > upcoming
current active; now live ongoing running > active current; top popular trending best; similar related; random shuffle
private public privately > visibility; free > available; busy slot > availability; permanent forever; temporary ephemeral
failed failure error; broken crash exception wrong > fail error; expired stale; expire expiration ttl; unread > read
pending waiting queued; status state; online offline away availability > presence status; recur repeat; nearby near > location search
name title; summary > title description; description > summary note; detail information; overview summary; sample example
parent > hierarchy; child > sub; depend blocked blocking prerequisite > dependency link; priority severity; urgent > priority
deadline > due date; birthday > date; hour minute timer > time; language locale; translate > language locale
`;

const PEOPLE = `
user member person account; someone somebody anyone everyone colleague coworker teammate > user member person
employee staff worker team-member; employee staff hire agent > user member; manager boss supervisor; owner admin
customer client buyer shopper; client customer supplier vendor > contact; subscriber > customer member subscription contact
contact lead recipient; prospect > lead contact; seller vendor merchant supplier; seller > account; friend fan > contact follower connection
participant attendee guest registrant; attend > participant attendee; guest visitor; collaborator contributor member
author creator > creator owner user; candidate applicant; student learner; teacher instructor; doctor practitioner provider
organization company business tenant workspace enterprise; team group; department > group team; team > account organization
project > repository workspace; workspace > team; role permission privilege; access allowed rights > permission role
scope > permission; policy rule; profile account identity; bio > profile; handle nickname > username alias; seat entitlement > license
token key credential secret; password > credential secret; api-key access-token > token key credential; oauth > token authorize
login session; log-out logout > session revoke; kyc > verification identity; bot > app integration
`;

const CONTENT = `
issue ticket bug task; ticket case incident; todo > task; card > task item; sprint iteration milestone; helpdesk support > ticket
comment note reply; remark feedback > comment review; review rating; satisfaction csat nps > rating survey; thread conversation
label tag; category type kind; topic > tag subject; hashtag > tag; tagged > mention; column section; board > project
message chat; text > sms message; sms mms email mail > message; inbox > message mailbox; dm privately > direct-message conversation
channel room conversation; post article entry; blog story faq knowledge-base > post article; feed timeline; page > document
notification alert; alarm warning > alert; remind > reminder notification; mention > notification; callback > webhook
event activity; history log audit activity; trail timeline changelog > history audit event; changed > audit history change
call phone dial voice; ring > call; call > meeting; meeting conference; appointment booking reservation; meeting appointment > event
calendar > event schedule; agenda > calendar event; vacation holiday leave absence; time-off pto > leave vacation absence
survey poll form questionnaire; submission response; campaign newsletter; mailing > campaign; audience segment list
template blueprint; macro canned > template; spam junk abuse; complaint > abuse report; bounce undeliverable; sender > from
file document; attachment asset file; binary artifact > asset file artifact; spreadsheet photo image pdf logo > file
folder directory; directory folder > tree; content body; raw html > content; zip archive tarball; trash bin; recycle > trash
version revision; version > release; backup snapshot; snapshot > image; spreadsheet sheet; row record entry; item object entry
link url; shareable > share link public; avatar photo picture image icon logo; screenshot cover > image; media image video
song track; music > track playback player; band singer musician > artist; podcast > show episode; listen watch > play
video movie film clip; subtitle caption; stream livestream; modal popup dialog; modal popup > view; dashboard chart
contract agreement; signature sign; esign > sign signature; course class; lesson lecture; homework > assignment
grade score; quiz exam test assessment; vacancy opening position; vacancy opening > job; wishlist > favorite
`;

const COMPUTING = `
setting preference configuration option; property attribute field; metadata property; schema model definition
server instance machine host node; vm virtual-machine > instance server machine; operating-system os > image; container > pod
disk volume storage drive; space > storage quota; processor cpu; ram memory; bucket > container storage; blob > object file
network vpc; firewall > security-group rule; port > firewall rule; ip > address; cache > cdn; replica > instance scale
domain dns zone; subdomain hostname cname > domain dns record; tls ssl https > certificate ssl; ssh > key; site website
region location zone datacenter; deploy release; staging > environment; function lambda; cron > schedule; shell command > exec command
build pipeline job workflow; ci > build pipeline workflow check; job task; automation > workflow rule; runner agent worker
branch > ref; commit revision; sha hash > commit ref; code source; script > snippet code; variable > secret
plugin extension addon integration; feature-flag > flag; experiment split-test; table sql > database query; dataset > table data
metric statistic analytics insight; performance > metric report; usage consumption; use > usage; report summary; trace output > log
visit traffic click > view analytics; health ping heartbeat; alive healthy uptime > health ping status; monitor check probe
outage downtime > incident; on-call > oncall schedule; vulnerability security advisory; finding > alert vulnerability result
device hardware equipment; laptop computer phone sensor speaker > device; queue > message; retention > policy
`;

const COMMERCE = `
invoice bill; receipt > invoice; payment charge transaction; purchase buy order; sale > order transaction; checkout cart basket
money fund cash > balance payment amount; owe unpaid overdue outstanding > balance due receivable payable invoice
spend cost expense > usage billing cost; fee > charge item; refund reimburse; reimburse > expense; money-back return > refund
chargeback dispute; payout withdrawal settlement; wire > transfer payout payment; collect > capture charge; donation > payment
price cost rate; plan subscription tier; plan > price; recurring trial renewal > subscription; metered > usage; churn > cancel
coupon discount voucher promotion; gift-card voucher; loyalty reward point; tip gratuity; deal opportunity; quote estimate proposal
product item sku; goods merchandise > product item catalog; variant > option product; brand manufacturer; stock inventory
store shop; store shop warehouse > location; tax vat gst; card credit-card > card payment-method; bank-account iban
currency forex exchange-rate; deposit top-up > fund credit; withdraw > payout transfer; wallet > account balance; loan credit
beneficiary payee recipient; mandate direct-debit; ledger journal; revenue income earning profit; statement > report transaction
wage salary pay compensation payroll; timesheet worklog time-entry; ship deliver fulfill; shipment parcel package delivery
carrier courier; address location; country city place > location region; coordinate latitude longitude gps > location geocode
route direction; distance > route; weather > forecast; trip journey travel; vehicle car truck; hotel lodging accommodation
`;

/** Words that often, but not always, mean the same. */
export const NEAR_MEANING = [ACTS, QUALITIES, PEOPLE, CONTENT, COMPUTING, COMMERCE]
  .map((part) => part.trim())
  .join("\n");
