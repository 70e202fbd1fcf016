import { h } from "../core/dom.js";
import { scheduleRender } from "../core/renderer.js";
import { formatDateTime } from "../i18n/format.js";
import { t } from "../i18n/messages.js";
import { currentPlayer, ensurePlayer } from "../session/player.js";
import { readFormValues } from "../shell/forms.js";

const MAX_MESSAGES = 200;
const MAX_MESSAGE_LENGTH = 500;
const AUTO_SCROLL_THRESHOLD_PX = 40;

/** @typedef {{ room: string } | { table: string, invite?: string }} ChatSource Where the messages are, for a report. */

/** The messages of a room or a table, and the form that sends one. */
export class Chat {
  /** In order of id. @type {Api.ChatMessage[]} */
  messages = [];
  #isScrolledToEnd = true;
  #postMessage;

  /** @param {(text: string) => Promise<Api.ChatMessage>} postMessage Called once there is a current player. */
  constructor(postMessage) {
    this.#postMessage = postMessage;
  }

  /** Adds `message`, in place of any with its id. @param {Api.ChatMessage} message */
  addMessage(message) {
    this.removeMessage(message.id);
    this.messages = [...this.messages, message].sort((a, b) => a.id - b.id).slice(-MAX_MESSAGES);
  }

  /** @param {number} id */
  removeMessage(id) {
    this.messages = this.messages.filter((message) => message.id !== id);
  }

  /** @param {ChatSource} source */
  render(source) {
    const label = t("chat.message");
    const newestMessage = this.messages.findLast(({ player }) => player.id !== currentPlayer?.id);
    return h(
      "div.chat",
      h(
        "div.scrollable",
        {
          role: "log",
          "aria-label": t("chat.messages"),
          tabindex: 0,
          onscroll: (/** @type {{ target: Element }} */ { target }) => {
            this.#isScrolledToEnd =
              target.scrollHeight - target.scrollTop - target.clientHeight < AUTO_SCROLL_THRESHOLD_PX;
          },
          updated: (/** @type {Element} */ log) => this.#isScrolledToEnd && log.scrollTo(0, log.scrollHeight),
        },
        this.messages.length
          ? this.messages.map((message) => this.#renderMessage(message, source, message === newestMessage))
          : h("p.muted", t("chat.empty")),
      ),
      h(
        "form.inline",
        { onsubmit: (/** @type {Event} */ event) => void this.#sendMessage(event) },
        h("input", {
          name: "text",
          "aria-label": label,
          placeholder: label,
          maxlength: MAX_MESSAGE_LENGTH,
          autocomplete: "off",
        }),
        h("button", t("chat.send")),
      ),
    );
  }

  /**
   * Another player's name is a button. One is a tab stop, and the arrow keys reach the rest.
   * @param {Api.ChatMessage} message @param {ChatSource} source @param {boolean} isTabStop
   */
  #renderMessage(message, source, isTabStop) {
    const { id, at, player, text, spectator } = message;
    const name = h("bdi", player.name);
    const props = {
      title: t("chat.actions"),
      tabindex: isTabStop ? 0 : -1,
      onkeydown: focusAdjacentName,
      onclick: () => this.#openMessageDialog(message, source),
    };
    return h(
      "p",
      { key: id, title: formatDateTime(at) },
      h("b", player.id === currentPlayer?.id ? name : h("button.link", props, name)),
      spectator && h("span.muted", " ", t("chat.spectator")),
      " ",
      h("bdi", text),
    );
  }

  /** @param {Api.ChatMessage} message @param {ChatSource} source */
  async #openMessageDialog(message, source) {
    const { openMessageDialog } = await import("../community/reports.js");
    await openMessageDialog(message, source, () => {
      this.messages = this.messages.filter(({ player }) => player.id !== message.player.id);
    });
  }

  /** A failure puts the text back in the input. @param {Event} event */
  async #sendMessage(event) {
    const input = /** @type {HTMLFormElement} */ (event.currentTarget).text;
    const text = readFormValues(event).text.trim();
    if (!text) return;
    input.value = "";
    this.#isScrolledToEnd = true;
    try {
      await ensurePlayer();
      this.addMessage(await this.#postMessage(text));
      scheduleRender();
    } catch (error) {
      input.value = `${text} ${input.value}`.trim();
      throw error;
    }
  }
}

/** @param {KeyboardEvent} event */
function focusAdjacentName(event) {
  const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!offset) return;
  event.preventDefault();
  const button = /** @type {HTMLButtonElement} */ (event.currentTarget);
  const buttons = [...(button.closest("[role=log]")?.querySelectorAll("button") ?? [])];
  buttons[buttons.indexOf(button) + offset]?.focus();
}
