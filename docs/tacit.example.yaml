# A sample configuration. Every key is optional; configuration.md describes them all.
# Check a file with: tacit config check --print FILE

# How analysts sign in; see console-access.md.
console:
  session: {idle: 30m, life: 12h}
  trusted_proxies: [127.0.0.0/8, "::1"]
  # sso:
  #   issuer: https://id.acme.example
  #   client_id: tacit

# What every tenant gets, unless it says otherwise.
defaults:
  locale: en
  code:
    digits: 6
    life: 5m
    resend_after: 30s
  guesses:
    failures: 5
    block: 15m
    longest_block: 1d
    hard_stop: 100
  limits:
    number: {unanswered: 5, window: 10m, daily: 50}
    user: {unanswered: 10, window: 10m, daily: 100}
    prefix: {completion: 0.3, allowance: 60, burst: 150}
    tenant: {completion: 0.3, allowance: 500, burst: 20000}
  review:
    sample_approvals: 0.005
  retention:
    evidence: 30d
    verifications: 400d

# By the name given to `tacit key create --tenant`.
tenants:
  acme:
    name: Acme Bank
    host: login.acme.example
    return_urls:
      - https://login.acme.example/done
    page:
      colour: "#0b5c4d"
      privacy_url: https://acme.example/privacy
      # logo_file: acme.svg
    senders:
      GB: AcmeBank
      NO: "+4741234567"
    templates:
      en:
        # Quote a template: YAML gives { and # meanings of their own.
        new_payee: "{code} is your {name} code to add a payee. Never share it."
    safe_list:
      - "+447400123456"
      - "+4474009*"
    limits:
      tenant:
        daily: 250000
    policy:
      version: 2027-q1
      # The first rule that matches applies.
      rules:
        - currency: GBP
          amount_from: 1000
          approve: 1.5
          without_profile: step_up
        # Smaller payments in pounds keep the tenant's thresholds.
        - currency: GBP
        # Any other currency is treated as a large payment.
        - amount_from: 0
          approve: 1.5
          without_profile: step_up
        - purpose: new_payee
          approve: 1
    carrier:
      sim_swap: true
      recent: 72h
    events:
      url: https://hooks.acme.example/tacit
      # secret_file: acme-events.secret

  # A trial: every right code is approved, and the decisions are only recorded.
  nordbank:
    name: Nordbank
    locale: de
    policy:
      mode: observe
