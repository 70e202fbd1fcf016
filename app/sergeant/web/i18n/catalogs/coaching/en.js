/** Hints, the replay and its analysis, in English. */

export default {
  "action.trump": "name {suit}",
  "action.play": "play the {card}",
  "action.claim": "claim the rest",
  "action.accept": "accept",
  "action.object": "object",
  "action.give": "give {cards}",
  "action.discard": "discard {cards}",
  "action.contract": "name {suit}",

  "analysis.chartLabel": "Expected tricks lost by each player, adding up over the match",
  "analysis.offer": "The AI can review every decision of this match.",
  "analysis.start": "Analyse",
  "analysis.empty": "The match ended before there was a decision to judge.",
  "analysis.chartText":
    "Tricks lost against the AI's choice, judged on what each player could see. Dots mark the worst moments.",
  "analysis.accuracyText":
    "Accuracy is the average mark of a player's decisions: 100% for one as good as the AI's choice, and less the more tricks it was expected to lose.",
  "analysis.worst": "Worst moments",
  "analysis.noMistakes": "No mistake worth the name.",
  "analysis.title": "Analysis",
  "analysis.running": "Reviewing each decision…",
  "analysis.comment": "Better to {action}, by about {tricks} tricks.",
  "analysis.action.give": "gave",
  "analysis.action.trump": "named",
  "analysis.action.discard": "discarded",
  "analysis.action.play": "played",
  "analysis.action.claim": "claimed",
  "analysis.action.vote": "voted",

  "hint.text": "The AI would {action}.",
  "hint.textWithEstimate": "The AI would {action}, for about {tricks} tricks this deal.",

  "replay.back": "Back to the table",
  "replay.first": "Start of the deal",
  "replay.previous": "Previous step",
  "replay.next": "Next step",
  "replay.last": "End of the deal",
  "replay.step": "Step",

  "shuffle.wrongSecret": "The secret doesn't match the commitment.",
  "shuffle.wrongDealer": "Deal {number} had the wrong dealer.",
  "shuffle.wrongCards": "The cards of deal {number} don't follow from the secret.",
  "shuffle.title": "The shuffle",
  "shuffle.failed": "The check failed.",
  "shuffle.passed": "Checked.",
  "shuffle.method": "Your browser redid every deal's shuffle from the table's secret, and got the same cards.",
  "shuffle.storedCommitment": "The secret fits the commitment that this browser saved before the match ended.",
  "shuffle.recordCommitment":
    "The secret fits the commitment in the record. This browser didn't see the match being played.",
  "shuffle.details": "Secret and commitment",
  "shuffle.secret": "Secret",
  "shuffle.commitment": "Commitment, its SHA-256",
  "shuffle.wrongPull": "A card pulled in deal {number} doesn't follow from the secret.",
  "shuffle.pullsChecked": "It checked every pull too.",
};
