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

export const NEAR_MEANING = `
make generate provision spin-up set-up register open compose define raise place > !create; !add > attach
amend adjust fix correct configure > !update !edit !set; !remove !delete > detach revoke unassign kick
drop purge wipe discard tear-down get-rid give-up take-down forget > !delete !remove; !change !edit > rename
search find query lookup; look-up look-for locate filter discover > search find lookup; browse > !list
clear purge flush prune; clean cleanup clean-up > prune purge clear !delete; empty > clear purge
stop cancel abort terminate halt kill end; hang-up > end terminate complete; shut-down > stop terminate power-off
start begin launch run; trigger dispatch invoke execute run fire; kick-off > start trigger run !create
retry rerun redeliver resend replay; restart reboot; pause suspend freeze hold; resume unpause continue unfreeze
enable activate; turn-on switch-on > enable activate start; disable deactivate suspend; turn-off switch-off > disable stop
approve accept confirm; reject decline deny refuse dismiss; sign-off > approve; agree consent > accept
copy clone duplicate fork; move transfer migrate relocate; hand-over reassign > transfer assign; switch > transfer change
restore recover undelete untrash unarchive; undo revert rollback reverse; roll-back go-back > revert restore rollback
rename > name title !update; reschedule postpone delay > schedule date time !update; reorder sort rearrange > order position move
attach upload; attach link associate connect bind; mount > attach; detach unlink disconnect disassociate unmount
eject expel offboard > !remove kick; leave quit exit; join enroll
download export; import upload ingest; send post deliver; publish release post; email mail text > send; broadcast > stream publish
share > permission collaborator invite link; grant give allow > permission access !add; revoke invalidate expire
block ban suspend blacklist blocklist denylist; allowlist whitelist; unblock unban; lock protect restrict
mute silence snooze; hide > archive visibility; follow watch subscribe; unfollow unwatch unsubscribe; opt-out > unsubscribe suppression
like favorite star bookmark save; upvote > vote; thumbs emoji react > reaction emoji; pin > star bookmark
validate verify check test; lint > validate; refresh renew rotate regenerate reset; extend > renew
resize scale; bigger larger smaller grow shrink enlarge increase decrease > resize scale size; upgrade downgrade > !update
complete finish done close resolve; done progress reopen close > status state transition; finalize > complete
merge combine; compare diff difference; convert transform translate; calculate estimate compute quote
preview upcoming; next > upcoming; skip > next; schedule book reserve; later tomorrow future > schedule
assign allocate delegate; onboard hire > invite !create !add; sign-up enroll rsvp > register; log record track
bulk batch multiple; count total number; amount > balance total usage; left remaining > limit balance quota count
latest recent last newest; recently > history recent; previous prior older past; current active; live ongoing running > active current
top popular trending best; similar related; recommend suggest; private public > visibility; free > available
failed failure error; broken crash > fail error; expired stale; pending waiting queued; unread > read
user member person account; someone somebody anyone everyone colleague coworker teammate > user member person
employee staff worker team-member; employee staff hire > user member; customer client buyer shopper; client > contact
subscriber > customer member subscription; contact lead recipient; seller vendor merchant supplier; seller > account
participant attendee guest registrant; attend > participant attendee; owner admin
collaborator contributor member; contribute > contributor; member membership; assignee > assign; author > creator user
organization company business tenant workspace enterprise; team group; project > repository workspace; department > group team
role permission privilege; access allowed rights > permission role; scope > permission; policy rule
profile account identity; avatar photo picture image icon logo; thumbnail preview; screenshot > image; cover > image
online offline away availability > presence status; status state; health ping heartbeat; alive healthy uptime > health ping status
token key credential secret; password > credential secret; login session; log-out logout > session revoke; tls ssl https > certificate
setting preference configuration option; property attribute field; metadata property; detail information
issue ticket bug task; ticket case incident; todo > task; card > task item; sprint iteration milestone
comment note reply; remark feedback > comment review; review rating; thread conversation; reply answer respond response
label tag; category type kind; topic > tag subject; column section; board > project; deadline > due date; priority severity
message chat; text > sms message; sms mms > message; email mail > message; inbox > message mailbox
channel room conversation; dm > conversation message; post article entry; blog > post article; page > document
notification alert; alarm warning > alert; finding > alert vulnerability result; remind > reminder notification
callback > webhook; event activity; history log audit activity; trail timeline changelog > history audit event; trace log; output > log
call phone dial voice; ring > call; call > meeting; meeting conference; appointment booking reservation; meeting appointment > event
calendar > event schedule; agenda > calendar event; slot > availability; vacation holiday leave absence; time-off pto > leave vacation absence
survey poll form questionnaire; campaign newsletter; audience segment list; template blueprint; draft > unpublished
file document; attachment asset file; binary artifact > asset file artifact; folder directory; directory folder > tree; bucket > container storage
content body; zip archive tarball; trash bin; recycle > trash; version revision; version > release; backup snapshot
spreadsheet sheet; row record entry; table > database; item object entry; link url; shareable > share link public
song track; music > track playback player; band singer musician > artist; podcast > show episode; video movie film clip; listen > play
media image video; subtitle caption; stream livestream
server instance machine host node; vm virtual-machine > instance server machine; disk volume storage drive; processor cpu; ram memory
container > pod; network vpc; firewall > security-group rule; domain dns zone; subdomain hostname cname > domain dns record
region location zone datacenter; site website; deploy release; function lambda; cron > schedule; shell > exec command; command > exec
build pipeline job workflow; ci > build pipeline workflow check; job task; automation > workflow rule; runner agent worker
branch > ref; commit revision; sha hash > commit ref; code source; variable > secret; plugin extension addon integration
metric statistic analytics insight; usage consumption; use > usage; report summary; dashboard chart; quota limit; throttle > rate-limit
vulnerability security advisory; threshold > limit trigger; modal popup dialog; modal popup > view
invoice bill; receipt > invoice; payment charge transaction; purchase buy order; sale > order transaction; checkout cart basket
money fund cash > balance payment amount; owe > balance due invoice; spend cost expense > usage billing cost; fee > charge item
refund reimburse; money-back > refund; chargeback dispute; payout withdrawal settlement; wire > transfer payout payment
collect > capture charge; void cancel; unpaid overdue outstanding > due open
price cost rate; plan subscription tier; plan > price; recurring > subscription; coupon discount voucher promotion
product item sku; goods merchandise > product item catalog; stock inventory; store shop; store shop > location
tax vat gst; card > payment-method; credit-card > card payment-method; bank-account iban; currency forex exchange-rate
wage salary pay compensation payroll; timesheet worklog time-entry; hour > time; deal opportunity; quote estimate proposal
ship deliver fulfill; shipment parcel package delivery; carrier courier; return > refund; address location; kyc > verification identity
contract agreement; signature sign; esign > sign signature; candidate applicant; course class; student learner
mark flag > status label !update; spam junk abuse; moderate > review approve; pause > stop disable; wake > start resume
swap exchange replace; split divide; append > !add !insert; truncate > clear !delete; overwrite > !replace !put; wipe > reset
print render > pdf export; scan > analysis; encrypt > key cipher; compress > archive zip; translate > language locale
language locale; country > region location; city place > location; coordinate latitude longitude gps > location geocode
nearby near > location search; route direction; distance > route; weather > forecast; trip journey travel; vehicle car truck
hotel lodging accommodation; device hardware equipment; laptop computer > device; phone > mobile device; sensor > device
guest visitor; visit > view traffic; traffic > view analytics; click > link analytics; bounce undeliverable; open-rate > statistic
friend > contact follower connection; fan > follower; feed timeline; story > post; mention > notification; announce > broadcast message
manager boss supervisor; direct-report > report; patient > person; doctor practitioner provider; teacher instructor; homework > assignment
grade score mark; quiz exam test assessment; lesson lecture; job vacancy opening position; resume cv > attachment
agent > user; helpdesk support > ticket; macro canned > template; satisfaction csat nps > rating survey; faq knowledge-base > article
outage downtime > incident; on-call oncall > schedule oncall; ack > acknowledge; escalate > priority; monitor check probe; exception > error
feature-flag toggle > flag; experiment split-test; staging > environment; rollout > deploy release; redeploy > deploy; ship > deploy release
replica > instance scale; cluster > pool; cache > cdn; ip > address; port > firewall network; load-balancer > balancer; blob > object file
schema model definition; index > search; sql > query database; dataset > table data; queue > message; topic > subscription
api-key access-token > token key credential; ssh > key; oauth > token authorize; impersonate > token; seat > license; entitlement license
ledger journal; bookkeeping > account journal; revenue income earning; profit > income report; debt liability; asset > resource
deposit top-up > fund credit; withdraw > payout transfer; loan credit; statement > report transaction; budget > limit; wallet > account balance
beneficiary payee recipient; mandate direct-debit; tip gratuity; donation > payment; gift-card voucher; loyalty reward point
trial > subscription; renewal > subscription; churn > cancel; metered > usage; variant > option product; brand manufacturer; warehouse > location inventory
track > shipment status; label > shipment; collection > category list; wishlist > favorite; prospect > lead contact; pipeline > stage deal
mailing-list > list audience; mailbox > folder; signature > footer; auto-reply autoresponder > vacation reply; alias nickname; sender > from
recur repeat; busy > availability; timer > time; duration length; birthday > date; expire expiration ttl; retention > policy
name title; summary > title description; description > summary note; size capacity; parent > hierarchy; child > sub; depend > dependency link
owner > transfer; creator > owner author; bot > app integration; guild > server; workspace > team; space > workspace storage
autocomplete typeahead suggest; keyword > search query; random shuffle; sample example; raw > content; plain > text; secure > protect
`;
