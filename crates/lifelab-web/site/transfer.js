// Files and text, on their way in and out of the page.

const picker = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("clipboard"));

/**
 * Any file may be picked: phones grey out those whose endings they do not know, if they are given a list.
 * @param {(file: File) => void} take
 */
export function pickFile(take) {
  picker.value = "";
  picker.onchange = () => picker.files.length > 0 && take(picker.files[0]);
  picker.click();
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    await byHand("This browser does not let the page copy. Copy the text from here.", text);
  }
}

/** @returns {Promise<string | undefined>} nothing if the user gives up */
export async function readClipboard() {
  try {
    return await navigator.clipboard.readText();
  } catch {
    return (await byHand("This browser does not let the page read the clipboard. Paste here.", "")) || undefined;
  }
}

/**
 * Shows a box of text, for a page that is on plain HTTP or has been refused the clipboard.
 * @param {string} prompt
 * @param {string} text
 * @returns {Promise<string>} what the user left in it
 */
function byHand(prompt, text) {
  const box = dialog.querySelector("textarea");
  dialog.querySelector("p").textContent = prompt;
  box.value = text;
  dialog.returnValue = "";
  dialog.querySelector("button").onclick = () => dialog.close(box.value);
  if (!dialog.open) dialog.showModal();
  box.select();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
