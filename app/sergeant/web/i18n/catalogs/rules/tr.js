/** How to play, and house rules, in Turkish. Model-written. */

export default {
  "houseRule.must_trump": "Rengi olmayan koz çakmak zorunda",
  "houseRule.must_beat": "Yapabilen kart yükseltmek zorunda",
  "houseRule.declarer_leads": "İlk kartı kozu seçen oynar",
  "houseRule.claims": "“Kalanı benim” denebilir",
  "houseRule.winning_score": "Maçı kazandıran skor",
  "houseRule.no_trump": "Kozsuz seçilebilir",
  "houseRule.exchange": "Fazla eller sonraki oyunda kart kazandırır",
  "houseRule.talon_before_discard": "Yerdeki kartlar gömmeden önce alınır",
  "houseRule.talon_face_up": "Yerdeki kartları herkes görür",
  "houseRule.shows_talon": "Değişimden sonra yerden çıkan büyük kartlar gösterilir",
  "houseRule.winning_tricks": "Tek oyunda maçı kazandıran el sayısı",
  "houseRule.wins_at_once": "Maçı kazandıran el oyunu hemen bitirir",

  "houseRules.intro": "{name} kurallarındaki her değişiklik maçı reytingsiz yapar.",
  "houseRules.overview":
    "Masayı ya da turnuvayı açan kişi aşağıdaki kuralları değiştirebilir. Değişiklikleri oturmadan önce görürsün; böyle bir maç reytingsizdir.",
  "houseRules.differences": "{name} kurallarından farkları",
  "houseRules.presetValue": "(normalde {value})",
  "houseRules.yes": "evet",
  "houseRules.no": "hayır",
  "houseRules.none": "yok",

  "rules.dialogTitle": "{name} nasıl oynanır",
  "rules.aimTitle": "Amaç",
  "rules.hands": "Üç kişi, herkes tek başına, {count} kartla oynar.",
  "rules.targets": "Dağıtan {dealer}, solundaki {left}, üçüncü oyuncu {third} el almalıdır.",
  "rules.scoring": "Hedefinin üstündeki her el için bir puan alır, altındaki her el için bir puan kaybedersin.",
  "rules.talonFirst": "Kozcu bunları alır, sonra istediği dört kartı göstermeden gömer.",
  "rules.discardFirst": "Kozcu istediği dört kartı göstermeden gömer ve yerdekileri ancak ondan sonra alır.",
  "rules.rotation": "Dağıtma sırası her oyunda sola geçer.",
  "rules.tricksTitle": "Eller",
  "rules.trickWinner":
    "Eli en büyük koz, koz yoksa oynanan rengin en büyük kartı alır. As en büyüktür; eli alan sonraki eli başlatır.",
  "rules.exchangeTitle": "Kart değişimi",
  "rules.exchange":
    "Hedefini aşarsan sonraki oyunda her fazla el için eksik kalana bir kart verirsin. O da her biri için o renkteki en büyük kartını geri verir.",
  "rules.showsTalon":
    "Kart geri vermek zorunda kalan dağıtan, yerden o renklerde daha büyük kart çıkarsa bunları o oyuncuya gösterir.",
  "rules.claim":
    "Her oyunda bir kez, sıra sendeyken kartlarını açıp kalan bütün elleri isteyebilirsin. İki rakibin de 20 saniye içinde kabul etmelidir. Yoksa oyun, kartların açıkken sürer.",
  "rules.winningTitle": "Kazanmak",
  "rules.duplicate":
    "Bu turda her masada aynı kartlar vardır ve her oyun sonuna kadar oynanır. Diğer masalarda senin yerinde oturanlarla karşılaştırılırsın. Başka masa yoksa bu masadaki derecen sayılır.",
  "rules.forfeit": "Ayrılmak ya da süreyi bitirmek hükmen yenilgidir.",
  "rules.controlsTitle": "Kart oynamak",
  "rules.controls":
    "Seçmek için karta dokun, oynamak için bir daha dokun. Kozların altın çerçevesi ve yıldızı vardır. Klavyede ok tuşları kartlarda gezinir, Enter seçer ve oynar.",
  "rules.winsAtOnce": "Tek oyunda {count} el alırsan skorlar ne olursa olsun hemen kazanırsın.",
  "rules.winningTricks": "Tek oyunda {count} el alırsan skorlar ne olursa olsun kazanırsın.",
  "rules.winningScore": "Bir oyunun sonunda biri {count} puana ulaşınca maç biter ve en iyi skor kazanır.",
  "rules.dealLimit": "Masanın oyun sınırı daha önce dolarsa en iyi skor kazanır.",
  "rules.shortPack": "Deste 30 karttır: her renkte 8'den asa kadar, bir de kupa ve maça yedilisi.",
  "rules.declarerTitle": "Kozcu",
  "rules.declarer.dealer": "Dağıtan aynı zamanda kozcudur ve kozu seçer.",
  "rules.declarer.left": "Dağıtanın solundaki oyuncu kozcudur (★) ve kozu seçer.",
  "rules.firstPacket": "O zamana kadar herkeste yalnızca ilk {count} kartı bulunur.",
  "rules.noTrump": "Kozcu bir renk yerine kozsuz da seçebilir.",
  "rules.contracts":
    "Seçilebilecek altı kontrat vardır: dört renk, kozsuz ve el almaz. Her oyuncu her birini maçta yalnızca bir kez seçebilir; seçilenler skorların yanında görünür.",
  "rules.misereTitle": "El almaz",
  "rules.misere":
    "Koz yoktur ve hedefin bir sınırdır: altındaki her el için bir puan alır, üstündeki her el için bir puan kaybedersin. Kozcunun sınırı {declarer}, dağıtanınki {dealer} olur.",
  "rules.talonTitle": "Yerdeki kartlar",
  "rules.talon": "Artan dört kart yerde kalır.",
  "rules.talonFaceUp": "Yerdeki kartları herkes görür.",
  "rules.declarerLeads": "İlk kartı kozcu oynar.",
  "rules.leftLeads": "İlk kartı kozcunun solundaki oynar.",
  "rules.pullsTitle": "Kart çekme",
  "rules.pulls":
    "Hedefini aşarsan sonraki oyunda, koz seçildikten sonra, her fazla el için eksik kalandan rastgele bir kart çekersin. Her çekişten sonra başka bir kart geri verirsin; verdiğin renkten sende en az iki kart kalmalıdır. Üçüncü oyuncu iki kartı da görmez.",
  "rules.noClaimInMisere": "El almazda kalan eller istenemez.",
  "rules.dealCount": "Maç en çok {deals} sürer; sonunda en iyi skor kazanır.",
};
