// Stands in for the phone's SMS app, and shows the decision once there is one.

const banner = /** @type {HTMLElement} */ (document.getElementById("sms"));
const login = String(banner.dataset.login);
let shown = 0;

async function look() {
  /** @type {{sms: string[], pending: boolean}} */
  const state = await (await fetch(`${login}/sms`)).json();
  if (!state.pending) {
    location.replace(login);
  } else if (state.sms.length > shown) {
    shown = state.sms.length;
    /** @type {HTMLElement} */ (banner.lastElementChild).textContent = state.sms[shown - 1];
    banner.hidden = false;
    navigator.vibrate?.([200, 100, 200]);
  }
}

setInterval(() => look().catch(() => {}), 400);

export {};
