// The bank's side of a login, against the service that the Go test runs.
import assert from "node:assert/strict";

const { TACIT_URL: url, TACIT_KEY: key, INBOX_URL: inbox } = process.env;
const { fetch } = globalThis;
let users = 0;

async function call(path, body, headers) {
  const reply = await fetch(url + path, { method: body ? "POST" : "GET", body, headers: { Authorization: `Bearer ${key}`, ...headers } });
  const text = await reply.text();
  assert.ok(reply.ok, text);
  return text && JSON.parse(text);
}

/** Starts a verification, for a new user unless one is given. */
export async function login({ user = ++users, ...fields } = {}) {
  const phone = `+447400${String(user * 1009).padStart(6, "0")}`;
  const { id, device_token: token } = await call("/v1/verifications", JSON.stringify({ user_id: `u${user}`, phone, consent: true, ...fields }));
  return {
    user,
    options: { url, token },
    code: async () => (await fetch(`${inbox}/?id=${id}`)).text(),
    read: () => call(`/v1/verifications/${id}`),
    post: (action, body, headers) => call(`/v1/verifications/${id}/${action}`, body, headers),
    stored: async () => (await call(`/v1/users/u${user}/export`)).logins.find((l) => l.verification.id === id).evidence,
    /** Opens a session, once the login is approved. */
    async openSession() {
      const session = await call("/v1/sessions", JSON.stringify({ verification_id: id, token: true })), path = `/v1/sessions/${session.id}`;
      return {
        id: session.id,
        options: { url, token: session.session_token },
        read: () => call(path),
        end: () => call(`${path}/end`, "{}"),
        relay: (body, proof) => fetch(`${url}${path}/evidence`, { method: "POST", body, headers: { Authorization: `Bearer ${key}`, "Tacit-Proof": proof } }),
      };
    },
    /** Enters the right code, and returns the evidence that the service kept. */
    async finish(collector) {
      assert.deepEqual(await collector.check(await this.code()), { status: "finished" });
      return this.stored();
    },
  };
}
