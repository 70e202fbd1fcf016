import { findPlayers, renderPlayerList } from "../community/player-list.js";
import { h } from "../core/dom.js";
import { Resource } from "../core/resource.js";
import { replaceQueryParameters } from "../core/router.js";
import { loadMessages, t } from "../i18n/messages.js";
import { readFormValues, renderField } from "../shell/forms.js";
import { renderResource } from "../shell/lists.js";

/** Loads `/players`, which lists who is online until it is given a name. The URL keeps the name. @type {PageLoader} */
export async function loadPlayerSearchPage({ query, signal }) {
  let name = query.get("name") ?? "";
  const players = new Resource(() => findPlayers({ ...(name ? { name } : { online: true }), limit: 20 }, signal));
  await Promise.all([loadMessages("community"), players.load()]);

  /** @param {Event} event */
  function searchPlayers(event) {
    name = readFormValues(event).name.trim();
    replaceQueryParameters({ name });
    players.load();
  }

  const render = () =>
    h(
      "div.page.narrow",
      h("h1", t("search.title")),
      h(
        "form.inline",
        { role: "search", onsubmit: searchPlayers },
        renderField(t("search.name"), h("input", { name: "name", type: "search", value: name, maxlength: 64 })),
        h("button.primary", t("search.button")),
      ),
      h(
        "section.box",
        { "aria-live": "polite" },
        h("h2", t(name ? "search.results" : "search.online")),
        renderResource(players, (list) => renderPlayerList(list, t(name ? "search.none" : "search.noneOnline"))),
      ),
    );
  return { title: t("search.title"), render };
}
