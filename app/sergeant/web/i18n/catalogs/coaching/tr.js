/** Hints, the replay and its analysis, in Turkish. Model-written. */

export default {
  "action.trump": "{suit} kozunu seçmek",
  "action.play": "{card} oynamak",
  "action.claim": "kalan elleri istemek",
  "action.accept": "kabul etmek",
  "action.object": "itiraz etmek",
  "action.give": "{cards} vermek",
  "action.discard": "{cards} gömmek",
  "action.contract": "{suit} seçmek",

  "analysis.chartLabel": "Her oyuncunun maç boyunca biriken beklenen el kaybı",
  "analysis.offer": "Yapay zekâ bu maçtaki her kararı inceleyebilir.",
  "analysis.start": "Analiz et",
  "analysis.empty": "Maç, değerlendirilecek bir karar verilmeden bitti.",
  "analysis.chartText":
    "Her oyuncunun görebildiklerine göre, yapay zekânın seçimine kıyasla kaybedilen eller. Noktalar en kötü anları gösterir.",
  "analysis.accuracyText":
    "İsabet, oyuncunun kararlarının ortalama notudur: yapay zekânın seçimi kadar iyi bir karar %100 alır, beklenen el kaybı arttıkça not düşer.",
  "analysis.worst": "En kötü anlar",
  "analysis.noMistakes": "Kayda değer bir hata yok.",
  "analysis.title": "Analiz",
  "analysis.running": "Kararlar inceleniyor…",
  "analysis.comment": "Daha iyisi: {action} (yaklaşık {tricks} el fark).",
  "analysis.action.give": "verdi",
  "analysis.action.trump": "koz seçti",
  "analysis.action.discard": "gömdü",
  "analysis.action.play": "oynadı",
  "analysis.action.claim": "kalanı istedi",
  "analysis.action.vote": "oy verdi",

  "hint.text": "Yapay zekânın önerisi: {action}.",
  "hint.textWithEstimate": "Yapay zekânın önerisi: {action}; bu oyunda yaklaşık {tricks} el getirir.",

  "replay.back": "Masaya dön",
  "replay.first": "Oyunun başı",
  "replay.previous": "Önceki adım",
  "replay.next": "Sonraki adım",
  "replay.last": "Oyunun sonu",
  "replay.step": "Adım",

  "shuffle.wrongSecret": "Gizli değer taahhütle uyuşmuyor.",
  "shuffle.wrongDealer": "{number}. oyunda dağıtan yanlıştı.",
  "shuffle.wrongCards": "{number}. oyunun kartları gizli değerden çıkmıyor.",
  "shuffle.title": "Karıştırma",
  "shuffle.failed": "Denetim başarısız.",
  "shuffle.passed": "Denetlendi.",
  "shuffle.method":
    "Tarayıcın her oyunun karıştırmasını masanın gizli değerinden yeniden yaptı ve aynı kartları buldu.",
  "shuffle.storedCommitment": "Gizli değer, bu tarayıcının maç bitmeden kaydettiği taahhütle uyuşuyor.",
  "shuffle.recordCommitment": "Gizli değer, kayıttaki taahhütle uyuşuyor. Bu tarayıcı maçı oynanırken görmedi.",
  "shuffle.details": "Gizli değer ve taahhüt",
  "shuffle.secret": "Gizli değer",
  "shuffle.commitment": "Taahhüt, yani SHA-256 özeti",
  "shuffle.wrongPull": "{number}. oyunda çekilen bir kart gizli değerden çıkmıyor.",
  "shuffle.pullsChecked": "Çekilen her kartı da denetledi.",
};
