/** Types that nearly every module uses. */

type Child = import("./dom.js").Child;
type PageLoader = import("./router.js").PageLoader;
type MessageKey =
  | keyof typeof import("../i18n/catalogs/en.js").default
  | keyof typeof import("../i18n/catalogs/account/en.js").default
  | keyof typeof import("../i18n/catalogs/admin/en.js").default
  | keyof typeof import("../i18n/catalogs/community/en.js").default
  | keyof typeof import("../i18n/catalogs/coaching/en.js").default
  | keyof typeof import("../i18n/catalogs/rules/en.js").default;
type HistoryEntry = import("../game/history.js").HistoryEntry;
