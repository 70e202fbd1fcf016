/** The Polish messages, written by a language model and not yet reviewed by a native speaker. */

export default {
  "banner.title": "Powiadomienie",
  "banner.read": "Czytaj",
  "banner.announcement": "Ogłoszenie: {text}",
  "banner.unmuted": "Znów możesz pisać na czacie.",
  "banner.ratingCorrected":
    "Administrator unieważnił twój mecz. Twój ranking w {ruleset} to teraz {rating} ({change}).",

  "block.button": "Zablokuj",
  "block.title": "Zablokować gracza {name}?",
  "block.text":
    "Nie zobaczysz wiadomości tej osoby, a ona nie wyzwie cię ani nie dosiądzie się do twojego stołu. Nadal możecie się spotkać w szybkich meczach i turniejach. Cofniesz to w swoim profilu.",
  "block.done": "Zablokowano: {name}.",
  "block.undo": "Odblokuj",
  "block.undone": "Odblokowano: {name}.",

  "bots.title": "Boty online",
  "bots.none": "Żaden bot nie jest online. Boty to programy uruchamiane przez innych.",

  "challenge.button": "Wyzwij",
  "challenge.title": "Wyzwij: {name}",
  "challenge.intro": "Mecz bez rankingu, który zacznie się, gdy wszyscy go przyjmą. Na odpowiedź jest 5 minut.",
  "challenge.send": "Wyślij wyzwanie",
  "challenge.blocked": "Ten gracz nie przyjmuje meczów z tobą.",
  "challenge.tooMany": "Zbyt wiele wyzwań czeka na odpowiedź. Anuluj któreś albo spróbuj później.",
  "challenge.received": "{name} wyzywa cię na mecz.",
  "challenge.receivedCount": "Wyzwania dla ciebie: {total}",
  "challenge.waiting": "Wyzwanie. Decydują: {names}.",
  "challenge.waitingCount": "Wyzwania czekające na innych: {total}",
  "challenge.answer": "Odpowiedz",
  "challenge.listTitle": "Wyzwania",
  "challenge.unrated": "Bez rankingu",
  "challenge.players": "Gracze: {names}",
  "challenge.expiresAt": "Wygasa: {time}",
  "challenge.accept": "Przyjmij",
  "challenge.decline": "Odrzuć",
  "challenge.cancel": "Anuluj",
  "challenge.declineTitle": "Odrzuć wyzwanie",
  "challenge.ownWords": "Albo własnymi słowami",
  "challenge.closed": "To wyzwanie jest już nieaktualne.",
  "challenge.ended": "Wyzwanie zakończyło się bez meczu.",
  "challenge.declined": "{name} odrzuca wyzwanie: „{reason}”",
  "challenge.cancelled": "{name} anuluje swoje wyzwanie.",
  "challenge.unanswered": "Twoje wyzwanie wygasło. Bez odpowiedzi: {names}.",
  "challenge.expired": "Wyzwanie od gracza {name} wygasło.",
  "challenge.lapsed": "Wyzwanie przepadło: ktoś z graczy zaczął inny mecz na czas albo już go tu nie ma.",

  "declineReason.generic": "Nie, dziękuję.",
  "declineReason.later": "Nie teraz. Zapytaj później.",
  "declineReason.too_fast": "Ten zegar jest dla mnie za szybki.",
  "declineReason.too_slow": "Ten zegar jest dla mnie za wolny.",
  "declineReason.ruleset": "Nie na tych zasadach.",
  "declineReason.no_bots": "Nie gram z botami.",
  "declineReason.only_bots": "Gram tylko z botami.",

  "firm.remaining": {
    one: "{ruleset}: tymczasowy jeszcze przez {count} zweryfikowany mecz.",
    few: "{ruleset}: tymczasowy jeszcze przez {count} zweryfikowane mecze.",
    many: "{ruleset}: tymczasowy jeszcze przez {count} zweryfikowanych meczów.",
    other: "{ruleset}: tymczasowy jeszcze przez {count} zweryfikowanego meczu.",
  },
  "firm.question": "Kiedy ranking staje się stały?",
  "firm.rule":
    "Ranking ze znakiem „?” jest tymczasowy i nie daje miejsca w tabeli. Staje się stały po dziesięciu zweryfikowanych meczach. Mecz rankingowy jest zweryfikowany, gdy nikt nie odda go walkowerem, a grasz z dwiema SI albo z kimś, kto jest bliżej stałego rankingu niż ty.",
  "firm.advice":
    "Dziesięć szybkich meczów z dwiema SI zawsze wystarczy. Dzięki temu nikt nie awansuje, ogrywając własnych gości.",

  "profile.private": "Prywatny",

  "quickMatch.firstMove":
    "Wykonaj pierwszy ruch w 30 sekund, inaczej mecz skończy się bez rankingu. Jeśli zdarzy się to dwa razy w ciągu doby, poczekasz na następny.",
  "quickMatch.cooldown": "Dziś w kilku szybkich meczach zabrakło twojego ruchu. Następnego poszukasz za {time}.",

  "report.player": "Zgłoś: {name}",
  "report.message": "Zgłoś tę wiadomość",
  "report.match": "Zgłoś ten mecz",
  "report.wholeMatch": "Nikt konkretny",
  "report.intro": "Zgłoszenie zobaczą tylko administratorzy serwera.",
  "report.reason": "Powód",
  "report.comment": "Co się stało? (opcjonalnie)",
  "report.send": "Wyślij zgłoszenie",
  "report.sent": "Dziękujemy. Zgłoszenie trafiło do administratorów.",
  "report.viewProfile": "Zobacz profil",

  "reportReason.abuse": "Obrażanie",
  "reportReason.spam": "Spam",
  "reportReason.cheating": "Oszukiwanie",
  "reportReason.name": "Obraźliwa nazwa",
  "reportReason.other": "Coś innego",

  "search.title": "Znajdź gracza",
  "search.name": "Nazwa lub jej początek",
  "search.button": "Szukaj",
  "search.results": "Wyniki",
  "search.online": "Teraz online",
  "search.offline": "Offline",
  "search.none": "Żadna nazwa tak się nie zaczyna.",
  "search.noneOnline": "Nikogo nie ma online.",
};
