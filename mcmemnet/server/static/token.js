// Asks for the server's token in front of the page, so that nothing on the page is lost.

import { byId, fill } from "./dom.js";

let asking = null;

/** Resolves once `check` has accepted what was typed. Requests that come meanwhile wait too. */
export function askForToken(check) {
  return (asking ??= new Promise((resolve) => {
    const [dialog, box, fault] = ["token-dialog", "token", "token-fault"].map(byId);
    dialog.onclose = () => asking && dialog.showModal();
    dialog.onsubmit = async (event) => {
      event.preventDefault();
      fill(fault);
      try {
        await check(box.value);
      } catch (error) {
        fill(fault, error.message);
        return box.select();
      }
      asking = null;
      box.value = "";
      dialog.close();
      resolve();
    };
    dialog.showModal();
  }));
}
