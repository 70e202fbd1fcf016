/** Hints, the replay and its analysis, in Polish. Model-written. */

export default {
  "action.trump": "wybrać atu: {suit}",
  "action.play": "zagrać: {card}",
  "action.claim": "wziąć resztę",
  "action.accept": "zgodzić się",
  "action.object": "zgłosić sprzeciw",
  "action.give": "oddać: {cards}",
  "action.discard": "odłożyć: {cards}",
  "action.contract": "wybrać: {suit}",

  "analysis.chartLabel": "Oczekiwane lewy stracone przez każdego gracza, narastająco w meczu",
  "analysis.offer": "SI może ocenić każdą decyzję w tym meczu.",
  "analysis.start": "Analizuj",
  "analysis.empty": "Mecz skończył się, zanim padła decyzja do oceny.",
  "analysis.chartText":
    "Lewy stracone względem wyboru SI, według tego, co widział każdy gracz. Kropki oznaczają najgorsze momenty.",
  "analysis.accuracyText":
    "Celność to średnia ocena decyzji gracza: 100% za decyzję tak dobrą jak wybór SI, a tym mniej, im więcej lew powinna kosztować.",
  "analysis.worst": "Najgorsze momenty",
  "analysis.noMistakes": "Brak istotnych błędów.",
  "analysis.title": "Analiza",
  "analysis.running": "Oceniamy każdą decyzję…",
  "analysis.comment": "Lepiej było {action}, o około {tricks} lewy.",
  "analysis.action.give": "oddanie",
  "analysis.action.trump": "atu",
  "analysis.action.discard": "odłożenie",
  "analysis.action.play": "zagranie",
  "analysis.action.claim": "wzięcie reszty",
  "analysis.action.vote": "głos",

  "hint.text": "SI radzi {action}.",
  "hint.textWithEstimate": "SI radzi {action}, co da około {tricks} lewy w tym rozdaniu.",

  "replay.back": "Wróć do stołu",
  "replay.first": "Początek rozdania",
  "replay.previous": "Poprzedni krok",
  "replay.next": "Następny krok",
  "replay.last": "Koniec rozdania",
  "replay.step": "Krok",

  "shuffle.wrongSecret": "Sekret nie pasuje do zobowiązania.",
  "shuffle.wrongDealer": "Rozdanie {number} miało złego rozdającego.",
  "shuffle.wrongCards": "Karty w rozdaniu {number} nie wynikają z sekretu.",
  "shuffle.title": "Tasowanie",
  "shuffle.failed": "Kontrola się nie powiodła.",
  "shuffle.passed": "Sprawdzone.",
  "shuffle.method":
    "Twoja przeglądarka powtórzyła tasowanie każdego rozdania z sekretu stołu i uzyskała te same karty.",
  "shuffle.storedCommitment": "Sekret pasuje do zobowiązania, które ta przeglądarka zapisała przed końcem meczu.",
  "shuffle.recordCommitment":
    "Sekret pasuje do zobowiązania w zapisie meczu. Ta przeglądarka nie widziała meczu na żywo.",
  "shuffle.details": "Sekret i zobowiązanie",
  "shuffle.secret": "Sekret",
  "shuffle.commitment": "Zobowiązanie, czyli jego SHA-256",
  "shuffle.wrongPull": "Karta wyciągnięta w rozdaniu {number} nie wynika z sekretu.",
  "shuffle.pullsChecked": "Sprawdziła też każdą wyciągniętą kartę.",
};
