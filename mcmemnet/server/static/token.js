// Asks for the server's token in front of the page, so that nothing on the page is lost.

import { byId, fill } from "./dom.js";

let asking = null;

const tokenIn = (typed) => typed.match(/[?&]token=([^&\s]+)/)?.[1] ?? typed;

/** Resolves once `check` has accepted what was typed. Requests that come meanwhile wait too. */
export function askForToken(check) {
  return (asking ??= new Promise((resolve) => {
    const [dialog, box, fault] = ["token-dialog", "token", "token-fault"].map(byId);
    dialog.onclose = () => asking && dialog.showModal();
    dialog.onsubmit = async (event) => {
      event.preventDefault();
      fill(fault);
      try {
        await check(tokenIn(box.value));
      } catch (error) {
        fill(fault, error.message);
        return box.select();
      }
      done();
    };
    // Opening the printed address in another tab lets this one in too.
    onfocus = () =>
      fetch("/api/health").then(
        (reply) => reply.ok && done(),
        () => {},
      );
    function done() {
      asking = onfocus = null;
      box.value = "";
      dialog.close();
      resolve();
    }
    dialog.showModal();
  }));
}
