/** The Turkish messages, written by a language model and not yet reviewed by a native speaker. */

export default {
  "banner.title": "Bildirim",
  "banner.read": "Oku",
  "banner.announcement": "Duyuru: {text}",
  "banner.unmuted": "Yeniden yazabilirsin.",
  "banner.ratingCorrected":
    "Bir yönetici maçlarından birini geçersiz saydı. {ruleset} reytingin artık {rating} ({change}).",

  "block.button": "Engelle",
  "block.title": "{name} engellensin mi?",
  "block.text":
    "Mesajlarını görmezsin; sana meydan okuyamaz, masana oturamaz. Hızlı maçlarda ve turnuvalarda yine karşılaşabilirsiniz. Profilinden geri alabilirsin.",
  "block.done": "{name} engellendi.",
  "block.undo": "Engeli kaldır",
  "block.undone": "{name} artık engelli değil.",

  "bots.title": "Çevrimiçi botlar",
  "bots.none": "Çevrimiçi bot yok. Botlar, başkalarının çalıştırdığı programlardır.",

  "challenge.button": "Meydan oku",
  "challenge.title": "Meydan oku: {name}",
  "challenge.intro": "Herkes kabul edince başlayan reytingsiz bir maç. Yanıt için 5 dakika var.",
  "challenge.send": "Gönder",
  "challenge.blocked": "Bu oyuncu seninle maç kabul etmiyor.",
  "challenge.tooMany": "Yanıt bekleyen çok fazla meydan okuma var. Birini iptal et ya da sonra dene.",
  "challenge.received": "{name} sana meydan okuyor.",
  "challenge.receivedCount": "Sana gelen meydan okumalar: {total}",
  "challenge.waiting": "Meydan okuma: {names} bekleniyor.",
  "challenge.waitingCount": "Başkalarını bekleyen meydan okumalar: {total}",
  "challenge.answer": "Yanıtla",
  "challenge.listTitle": "Meydan okumalar",
  "challenge.unrated": "Reytingsiz",
  "challenge.players": "Oyuncular: {names}",
  "challenge.expiresAt": "Bitiş: {time}",
  "challenge.accept": "Kabul et",
  "challenge.decline": "Reddet",
  "challenge.cancel": "İptal et",
  "challenge.declineTitle": "Meydan okumayı reddet",
  "challenge.ownWords": "Ya da kendi sözlerinle",
  "challenge.closed": "Bu meydan okuma artık geçerli değil.",
  "challenge.ended": "Bir meydan okuma maç olmadan sona erdi.",
  "challenge.declined": "{name} meydan okumayı reddetti: “{reason}”",
  "challenge.cancelled": "{name} meydan okumasını iptal etti.",
  "challenge.unanswered": "Meydan okumanın süresi doldu. Yanıt vermeyen: {names}.",
  "challenge.expired": "{name} adlı oyuncunun meydan okumasının süresi doldu.",
  "challenge.lapsed":
    "Bir meydan okuma düştü: oyunculardan biri başka bir süreli maça başladı ya da artık burada değil.",

  "declineReason.generic": "Hayır, teşekkürler.",
  "declineReason.later": "Şimdi olmaz. Sonra sor.",
  "declineReason.too_fast": "Bu süre benim için çok hızlı.",
  "declineReason.too_slow": "Bu süre benim için çok yavaş.",
  "declineReason.ruleset": "Bu kurallarla olmaz.",
  "declineReason.no_bots": "Botlarla oynamıyorum.",
  "declineReason.only_bots": "Yalnızca botlarla oynuyorum.",

  "firm.remaining": "{ruleset}: {count} doğrulanmış maç daha geçici.",
  "firm.question": "Reyting nasıl kesinleşir?",
  "firm.rule":
    "“?” işaretli reyting geçicidir ve sıralamaya girmez. On doğrulanmış maçla kesinleşir. Kimse hükmen kaybetmezse ve iki yapay zekâyla ya da kesin reytinge senden yakın biriyle oynarsan reytingli maç doğrulanmış sayılır.",
  "firm.advice":
    "İki yapay zekâya karşı on hızlı maç her zaman yeter. Böylece kimse kendi misafirlerini yenerek yükselemez.",

  "profile.private": "Özel",

  "quickMatch.firstMove":
    "İlk hamleni 30 saniyede yap; yoksa maç reytingsiz biter. Bu bir günde iki kez olursa sonraki maç için beklersin.",
  "quickMatch.cooldown": "Bugün birkaç hızlı maçta hiç hamle yapmadın. {time} sonra yenisini arayabilirsin.",

  "report.player": "Şikâyet et: {name}",
  "report.message": "Bu mesajı şikâyet et",
  "report.match": "Bu maçı şikâyet et",
  "report.wholeMatch": "Belirli biri değil",
  "report.intro": "Şikâyetini yalnızca bu sunucunun yöneticileri görür.",
  "report.reason": "Neden",
  "report.comment": "Ne oldu? (isteğe bağlı)",
  "report.send": "Şikâyeti gönder",
  "report.sent": "Teşekkürler. Şikâyetin yöneticilere ulaştı.",
  "report.viewProfile": "Profili gör",

  "reportReason.abuse": "Hakaret",
  "reportReason.spam": "Spam",
  "reportReason.cheating": "Hile",
  "reportReason.name": "Uygunsuz ad",
  "reportReason.other": "Başka bir şey",

  "search.title": "Oyuncu bul",
  "search.name": "Ad ya da ilk harfleri",
  "search.button": "Ara",
  "search.results": "Sonuçlar",
  "search.online": "Şu an çevrimiçi",
  "search.offline": "Çevrimdışı",
  "search.none": "Adı böyle başlayan oyuncu yok.",
  "search.noneOnline": "Kimse çevrimiçi değil.",
};
