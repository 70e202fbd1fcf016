/** How to play, and house rules, in English. */

export default {
  "houseRule.must_trump": "You must trump if you can't follow suit",
  "houseRule.must_beat": "You must play higher if you can",
  "houseRule.declarer_leads": "Whoever names trumps leads first",
  "houseRule.claims": "“I take the rest” is allowed",
  "houseRule.winning_score": "Score that wins the match",
  "houseRule.no_trump": "No-trump may be named",
  "houseRule.exchange": "Extra tricks earn cards in the next deal",
  "houseRule.talon_before_discard": "The talon is taken before discarding",
  "houseRule.talon_face_up": "Everyone sees the talon",
  "houseRule.shows_talon": "High talon cards are shown after an exchange",
  "houseRule.winning_tricks": "Tricks in one deal that win the match",
  "houseRule.wins_at_once": "The trick that wins the match ends the deal at once",

  "houseRules.intro": "Any change to {name} makes the match unrated.",
  "houseRules.overview":
    "Whoever opens a table or a tournament can change the rules below. You see the changes before you sit down, and such a match is unrated.",
  "houseRules.differences": "How this differs from {name}",
  "houseRules.presetValue": "(usually {value})",
  "houseRules.yes": "yes",
  "houseRules.no": "no",
  "houseRules.none": "none",

  "rules.dialogTitle": "How to play {name}",
  "rules.aimTitle": "The aim",
  "rules.hands": "Three people play, each alone, with {count} cards.",
  "rules.targets": "The dealer needs {dealer} tricks, the player on their left {left}, and the third player {third}.",
  "rules.scoring": "You score a point for each trick over your target, and lose one for each under it.",
  "rules.talonFirst": "The declarer picks it up, and then discards any four cards, unseen.",
  "rules.discardFirst": "The declarer discards any four cards, unseen, and only then picks it up.",
  "rules.rotation": "The deal moves left each time.",
  "rules.tricksTitle": "Tricks",
  "rules.trickWinner":
    "The highest trump wins, or else the highest card of the suit led. Aces are high, and the winner leads next.",
  "rules.exchangeTitle": "The exchange",
  "rules.exchange":
    "Beat your target, and next deal you give one card for each extra trick to whoever fell short. For each one, they hand back their highest card of that suit.",
  "rules.showsTalon":
    "A dealer who had to hand cards back then shows that player any higher card of those suits from the talon.",
  "rules.claim":
    "Once a deal, on your turn, you may show your hand and claim all the remaining tricks. Both opponents must accept within 20 seconds. Otherwise play goes on, with your hand still on show.",
  "rules.winningTitle": "Winning",
  "rules.duplicate":
    "Every table in this round has the same cards, and every deal is played out. You are measured against those who hold your seat at the other tables. If there are none, your place at this table counts.",
  "rules.forfeit": "Leaving or running out of time is a forfeit.",
  "rules.controlsTitle": "Playing a card",
  "rules.controls":
    "Tap a card to pick it, and again to play it. Trumps have a gold edge and a star. On a keyboard, the arrow keys move along your hand, and Enter picks and plays.",
  "rules.winsAtOnce": "Take {count} tricks in one deal and you win on the spot, whatever the scores.",
  "rules.winningTricks": "Take {count} tricks in one deal and you win, whatever the scores.",
  "rules.winningScore":
    "The match ends when a deal leaves someone with {count} points or more, and the best score wins.",
  "rules.dealLimit": "If a table's deal limit comes first, the best score wins.",
  "rules.shortPack": "The pack has 30: 8 up to ace in each suit, and the sevens of hearts and spades.",
  "rules.declarerTitle": "The declarer",
  "rules.declarer.dealer": "The dealer is also the declarer, who names trumps.",
  "rules.declarer.left": "The player on the dealer's left is the declarer (★), who names trumps.",
  "rules.firstPacket": "Until then, everyone holds only their first {count} cards.",
  "rules.noTrump": "The declarer may name no-trump instead of a suit.",
  "rules.contracts":
    "There are six contracts to choose from: the four suits, no-trump and misère. Each player can name each of them only once in a match, and Scores has a grid of those already named.",
  "rules.misereTitle": "Misère",
  "rules.misere":
    "There are no trumps, and your target is a limit: you score a point for each trick under it, and lose one for each over it. The declarer's limit is {declarer} and the dealer's {dealer}.",
  "rules.talonTitle": "The talon",
  "rules.talon": "The four cards left over are the talon.",
  "rules.talonFaceUp": "Everyone sees the talon's cards.",
  "rules.declarerLeads": "The declarer leads.",
  "rules.leftLeads": "The player on the declarer's left leads.",
  "rules.pullsTitle": "Pulls",
  "rules.pulls":
    "Beat your target, and next deal, once trumps are named, you pull one random card for each extra trick from whoever fell short. After each pull you give back a different card, and must keep at least two of that card's suit. The third player sees neither card.",
  "rules.noClaimInMisere": "Misère has no claims.",
  "rules.dealCount": "The match lasts at most {deals}, and then the best score wins.",
};
