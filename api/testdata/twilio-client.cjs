// Takes Twilio's own npm client through a verification. PHONE_URL is the test's
// stand-in for the customer: it reads the SMS and lets time pass.
const assert = require("node:assert/strict");
const twilio = require("twilio");

const { TACIT_URL, TACIT_KEY, ACCOUNT_SID, SERVICE_SID, PHONE_URL, TO: to } = process.env;

const client = twilio(ACCOUNT_SID, TACIT_KEY);
client.verify.baseUrl = TACIT_URL;

const service = client.verify.v2.services(SERVICE_SID);
const phone = async (path) => (await fetch(PHONE_URL + path)).text();

async function main() {
  const send = () => service.verifications.create({ to, channel: "sms" });
  const first = await send();
  assert.deepEqual([first.status, first.valid, first.to, first.accountSid], ["pending", false, to, ACCOUNT_SID]);
  assert.deepEqual(first.dateCreated, new Date("2027-01-04T09:00:00Z"));

  await assert.rejects(send(), { status: 429, code: 20429 });
  await phone("/wait");
  const again = await send();
  assert.deepEqual([again.sid, again.sendCodeAttempts.length], [first.sid, 2]);
  assert.equal((await service.verifications(first.sid).fetch()).status, "pending");

  const wrong = await service.verificationChecks.create({ to, code: "0000" });
  assert.deepEqual([wrong.status, wrong.valid], ["pending", false]);
  const right = await service.verificationChecks.create({ to, code: await phone(`/code?sid=${first.sid}`) });
  assert.deepEqual([right.status, right.valid], ["approved", true]);
  await assert.rejects(service.verifications(first.sid).fetch(), { status: 404, code: 20404 });

  const payment = { amount: "€39.99", payee: "Fish & Chips" };
  const second = await service.verifications.create({ to, channel: "sms", ...payment });
  assert.deepEqual({ amount: second.amount, payee: second.payee }, payment);
  await assert.rejects(service.verifications(second.sid).update({ status: "approved" }), { status: 400, code: 60200 });
  assert.equal((await service.verifications(to).update({ status: "canceled" })).status, "canceled");
  const code = await phone(`/code?sid=${second.sid}`);
  await assert.rejects(service.verificationChecks.create({ verificationSid: second.sid, code, ...payment }), { code: 20404 });
}

main().then(() => console.log("done"));
