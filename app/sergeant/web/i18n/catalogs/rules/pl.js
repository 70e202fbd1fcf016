/** How to play, and house rules, in Polish. Model-written. */

export default {
  "houseRule.must_trump": "Bez koloru trzeba dać atu",
  "houseRule.must_beat": "Trzeba przebijać, jeśli można",
  "houseRule.declarer_leads": "Pierwszy wychodzi ten, kto wybrał atu",
  "houseRule.claims": "Wolno zadeklarować „Biorę resztę”",
  "houseRule.winning_score": "Wynik, który wygrywa mecz",
  "houseRule.no_trump": "Wolno wybrać grę bez atu",
  "houseRule.exchange": "Nadróbki dają karty w następnym rozdaniu",
  "houseRule.talon_before_discard": "Musik bierze się przed odłożeniem kart",
  "houseRule.talon_face_up": "Musik widzą wszyscy",
  "houseRule.shows_talon": "Po wymianie pokazuje się wysokie karty z musika",
  "houseRule.winning_tricks": "Liczba lew w rozdaniu, która wygrywa mecz",
  "houseRule.wins_at_once": "Lewa wygrywająca mecz od razu kończy rozdanie",

  "houseRules.intro": "Każda zmiana w wariancie {name} sprawia, że mecz nie jest rankingowy.",
  "houseRules.overview":
    "Kto zakłada stół lub turniej, może zmienić poniższe zasady. Zmiany widać przed zajęciem miejsca, a taki mecz nie jest rankingowy.",
  "houseRules.differences": "Różnice wobec wariantu {name}",
  "houseRules.presetValue": "(zwykle: {value})",
  "houseRules.yes": "tak",
  "houseRules.no": "nie",
  "houseRules.none": "brak",

  "rules.dialogTitle": "Jak grać w {name}",
  "rules.aimTitle": "Cel gry",
  "rules.hands": "Grają trzy osoby, każda sama, mając po {count} kart.",
  "rules.targets": "Cele w lewach: rozdający {dealer}, gracz po jego lewej {left}, trzeci gracz {third}.",
  "rules.scoring": "Za każdą lewę ponad cel dostajesz punkt, a za każdą brakującą tracisz punkt.",
  "rules.talonFirst": "Rozgrywający bierze go, a potem odkłada zakryte cztery dowolne karty.",
  "rules.discardFirst": "Rozgrywający odkłada zakryte cztery dowolne karty i dopiero wtedy go bierze.",
  "rules.rotation": "Następnie rozdaje gracz po lewej.",
  "rules.tricksTitle": "Lewy",
  "rules.trickWinner":
    "Lewę bierze najwyższe atu, a bez atu najwyższa karta w kolorze wyjścia. Asy są najstarsze, a biorący wychodzi do następnej lewy.",
  "rules.exchangeTitle": "Wymiana",
  "rules.exchange":
    "Jeśli przekroczysz cel, w następnym rozdaniu za każdą nadróbkę dajesz kartę temu, komu zabrakło. Za każdą oddaje Ci on swoją najwyższą kartę w tym kolorze.",
  "rules.showsTalon":
    "Rozdający, który musiał oddać karty, pokazuje potem temu graczowi wyższe karty z musika w tych kolorach.",
  "rules.claim":
    "Raz na rozdanie, w swojej kolejce, możesz pokazać karty i zadeklarować wszystkie pozostałe lewy. Obaj przeciwnicy muszą się zgodzić w 20 sekund. Inaczej gra toczy się dalej, a Twoje karty zostają odkryte.",
  "rules.winningTitle": "Zwycięstwo",
  "rules.duplicate":
    "Każdy stół w tej rundzie ma te same karty, a każde rozdanie gra się do końca. Porównuje się Ciebie z graczami na Twoim miejscu przy innych stołach. Jeśli ich nie ma, liczy się Twoja lokata przy tym stole.",
  "rules.forfeit": "Wyjście lub przekroczenie czasu to walkower.",
  "rules.controlsTitle": "Zagrywanie karty",
  "rules.controls":
    "Dotknij karty, aby ją wybrać, i jeszcze raz, aby zagrać. Atu mają złotą ramkę i gwiazdkę. Na klawiaturze strzałki przechodzą po kartach, a Enter wybiera i zagrywa.",
  "rules.winsAtOnce": "Weź {count} lew w jednym rozdaniu, a wygrywasz od razu, bez względu na punkty.",
  "rules.winningTricks": "Weź {count} lew w jednym rozdaniu, a wygrywasz bez względu na punkty.",
  "rules.winningScore": "Mecz kończy się, gdy po rozdaniu ktoś ma co najmniej {count} pkt. Wygrywa najlepszy wynik.",
  "rules.dealLimit": "Jeśli wcześniej wyczerpie się limit rozdań, wygrywa najlepszy wynik.",
  "rules.shortPack": "Talia ma 30 kart: od ósemki do asa w każdym kolorze oraz siódemki kier i pik.",
  "rules.declarerTitle": "Rozgrywający",
  "rules.declarer.dealer": "Rozdający jest też rozgrywającym, który wybiera atu.",
  "rules.declarer.left": "Gracz po lewej stronie rozdającego to rozgrywający (★), który wybiera atu.",
  "rules.firstPacket": "Do tego czasu każdy ma tylko pierwsze {count} kart.",
  "rules.noTrump": "Zamiast koloru rozgrywający może wybrać grę bez atu.",
  "rules.contracts":
    "Do wyboru jest sześć kontraktów: cztery kolory, bez atu i mizerka. Każdy gracz może wybrać każdy z nich tylko raz w meczu, a już wybrane widać przy wynikach.",
  "rules.misereTitle": "Mizerka",
  "rules.misere":
    "Nie ma atu, a cel staje się limitem: za każdą lewę poniżej niego dostajesz punkt, a za każdą powyżej tracisz punkt. Limit rozgrywającego to {declarer}, a rozdającego {dealer}.",
  "rules.talonTitle": "Musik",
  "rules.talon": "Cztery pozostałe karty to musik.",
  "rules.talonFaceUp": "Karty z musika widzą wszyscy.",
  "rules.declarerLeads": "Wychodzi rozgrywający.",
  "rules.leftLeads": "Wychodzi gracz po lewej stronie rozgrywającego.",
  "rules.pullsTitle": "Ciągnięcie kart",
  "rules.pulls":
    "Jeśli przekroczysz cel, w następnym rozdaniu, po wyborze atu, za każdą nadróbkę ciągniesz losową kartę od tego, komu zabrakło. Po każdej oddajesz inną kartę i muszą Ci zostać co najmniej dwie w jej kolorze. Trzeci gracz nie widzi żadnej z nich.",
  "rules.noClaimInMisere": "W mizerce nie można deklarować reszty.",
  "rules.dealCount": "Mecz trwa najwyżej {deals}, a potem wygrywa najlepszy wynik.",
};
