import { h } from "../core/dom.js";
import { t } from "../i18n/messages.js";

/** Renders the explanation of provisional ratings, collapsed. It needs the `community` messages. */
export const renderProvisionalHelp = () =>
  h("details.help", h("summary", t("firm.question")), h("p", t("firm.rule")), h("p", t("firm.advice")));
