/** The English messages of challenges, reports, search and the activity bar's banners. */

export default {
  "banner.title": "Notice",
  "banner.read": "Read",
  "banner.announcement": "Announcement: {text}",
  "banner.unmuted": "You can chat again.",
  "banner.ratingCorrected": "An admin has voided a match of yours. Your {ruleset} rating is now {rating} ({change}).",

  "block.button": "Block",
  "block.title": "Block {name}?",
  "block.text":
    "You won't see their chat, and they can't challenge you or join your table. You may still meet in quick matches and tournaments. You can undo this in My profile.",
  "block.done": "{name} is blocked.",
  "block.undo": "Unblock",
  "block.undone": "{name} is no longer blocked.",

  "bots.title": "Bots online",
  "bots.none": "No bot is online. Bots are programs that other people run.",

  "challenge.button": "Challenge",
  "challenge.title": "Challenge {name}",
  "challenge.intro": "An unrated match, which starts when everyone accepts. They have 5 minutes to answer.",
  "challenge.send": "Send the challenge",
  "challenge.blocked": "That player isn't accepting matches with you.",
  "challenge.tooMany": "Too many challenges are waiting for an answer. Cancel one, or try again later.",
  "challenge.received": "{name} challenges you to a match.",
  "challenge.receivedCount": "Challenges for you: {total}",
  "challenge.waiting": "Challenge: waiting for {names}.",
  "challenge.waitingCount": "Challenges that wait for others: {total}",
  "challenge.answer": "Answer",
  "challenge.listTitle": "Challenges",
  "challenge.unrated": "Unrated",
  "challenge.players": "Players: {names}",
  "challenge.expiresAt": "Expires: {time}",
  "challenge.accept": "Accept",
  "challenge.decline": "Decline",
  "challenge.cancel": "Cancel",
  "challenge.declineTitle": "Decline the challenge",
  "challenge.ownWords": "Or in your own words",
  "challenge.closed": "That challenge is no longer open.",
  "challenge.ended": "A challenge ended without a match.",
  "challenge.declined": "{name} declined the challenge: “{reason}”",
  "challenge.cancelled": "{name} cancelled their challenge.",
  "challenge.unanswered": "Your challenge expired with no answer from {names}.",
  "challenge.expired": "A challenge from {name} has expired.",
  "challenge.lapsed": "A challenge has lapsed: one of its players began another timed match, or is no longer here.",

  "declineReason.generic": "No, thank you.",
  "declineReason.later": "Not now. Ask me later.",
  "declineReason.too_fast": "That clock is too fast for me.",
  "declineReason.too_slow": "That clock is too slow for me.",
  "declineReason.ruleset": "Not with those rules.",
  "declineReason.no_bots": "I don't play bots.",
  "declineReason.only_bots": "I play only bots.",

  "firm.remaining": {
    one: "{ruleset}: provisional for {count} more verified match.",
    other: "{ruleset}: provisional for {count} more verified matches.",
  },
  "firm.question": "What makes a rating firm?",
  "firm.rule":
    "A rating with “?” is provisional, and has no rank. Ten verified matches make it firm. A rated match is verified if nobody forfeits, and you play two AI seats or someone who is nearer to a firm rating than you.",
  "firm.advice":
    "Ten quick matches against two AI seats are always enough. This keeps anyone from climbing by beating their own guests.",

  "profile.private": "Private",

  "quickMatch.firstMove":
    "Make your first move within 30 seconds, or the match ends unrated. If that happens twice in a day, you wait before the next one.",
  "quickMatch.cooldown": "You made no move in several quick matches today. You can look for another in {time}.",

  "report.player": "Report {name}",
  "report.message": "Report this message",
  "report.match": "Report this match",
  "report.wholeMatch": "Nobody in particular",
  "report.intro": "Only this server's admins see your report.",
  "report.reason": "Reason",
  "report.comment": "What happened? (optional)",
  "report.send": "Send the report",
  "report.sent": "Thank you. The admins have your report.",
  "report.viewProfile": "View profile",

  "reportReason.abuse": "Abuse",
  "reportReason.spam": "Spam",
  "reportReason.cheating": "Cheating",
  "reportReason.name": "An offensive name",
  "reportReason.other": "Something else",

  "search.title": "Find a player",
  "search.name": "Name, or its first letters",
  "search.button": "Search",
  "search.results": "Results",
  "search.online": "Online now",
  "search.offline": "Offline",
  "search.none": "No player's name starts like that.",
  "search.noneOnline": "Nobody is online.",
};
