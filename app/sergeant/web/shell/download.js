/** The browser reads the URL after the click has returned. */
const REVOKE_DELAY_MS = 60_000;

/** Saves `content` to the user's downloads. @param {string} fileName @param {Blob} content */
export function downloadFile(fileName, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
}
