version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    # docs/architecture.md explains these rules.
    depguard:
      rules:
        # Nothing calls back up to HTTP handlers, bar the programs that run a whole service.
        below-the-edge:
          list-mode: lax
          files:
            - "${base-path}/otp/**"
            - "${base-path}/behavior/**"
            - "${base-path}/environment/**"
            - "${base-path}/fusion/**"
            - "${base-path}/internal/**"
            - "${base-path}/web/**"
            - "!$test"
            - "!${base-path}/internal/demo/**"
            - "!${base-path}/internal/simulate/**"
            - "!${base-path}/internal/testbed/**"
            - "!${base-path}/internal/bench/**"
          deny:
            - pkg: github.com/tacit/tacit/api
        # Pages are mounted by api and the programs.
        pages-are-mounted-from-above:
          list-mode: lax
          files:
            - "${base-path}/otp/**"
            - "${base-path}/behavior/**"
            - "${base-path}/environment/**"
            - "${base-path}/fusion/**"
            - "${base-path}/internal/**"
            - "!$test"
            - "!${base-path}/internal/demo/**"
            - "!${base-path}/internal/testbed/**"
            - "!${base-path}/internal/bench/**"
          deny:
            - pkg: github.com/tacit/tacit/web
        # Only the edge and the programs call the orchestrator.
        login-is-called-from-above:
          list-mode: lax
          files:
            - "${base-path}/otp/**"
            - "${base-path}/behavior/**"
            - "${base-path}/environment/**"
            - "${base-path}/fusion/**"
            - "${base-path}/internal/**"
            - "!$test"
            - "!${base-path}/internal/demo/**"
            - "!${base-path}/internal/testbed/**"
            - "!${base-path}/internal/bench/**"
          deny:
            - pkg: github.com/tacit/tacit/internal/login
        # The rules and the signals are given their state and settings.
        rules-store-nothing:
          list-mode: lax
          files:
            - "${base-path}/otp/**"
            - "${base-path}/behavior/**"
            - "${base-path}/environment/**"
            - "${base-path}/fusion/**"
            - "${base-path}/internal/evidence/**"
            - "${base-path}/internal/signal/**"
            - "${base-path}/internal/scoring/**"
            - "!$test"
          deny:
            - pkg: github.com/tacit/tacit/internal/store
            - pkg: github.com/tacit/tacit/internal/config
        # Neither they nor the orchestrator and the store speak HTTP; the senders do.
        no-http:
          list-mode: lax
          files:
            - "${base-path}/otp/**"
            - "${base-path}/behavior/**"
            - "${base-path}/environment/**"
            - "${base-path}/fusion/**"
            - "${base-path}/internal/evidence/**"
            - "${base-path}/internal/signal/**"
            - "${base-path}/internal/scoring/**"
            - "${base-path}/internal/login/**"
            - "${base-path}/internal/store/**"
            - "${base-path}/internal/database/**"
            - "!$test"
            - "!${base-path}/otp/sms/**"
          deny:
            - pkg: net/http
        # A signal does not know how it is weighed or kept.
        signals-feed-scoring:
          list-mode: lax
          files:
            - "${base-path}/otp/**"
            - "${base-path}/behavior/**"
            - "${base-path}/environment/**"
            - "${base-path}/fusion/**"
            - "!$test"
          deny:
            - pkg: github.com/tacit/tacit/internal/scoring
        # Fusion sees only scores.
        fusion-knows-no-signal:
          list-mode: lax
          files:
            - "${base-path}/fusion/**"
            - "!$test"
          deny:
            - pkg: github.com/tacit/tacit/behavior
            - pkg: github.com/tacit/tacit/environment
            - pkg: github.com/tacit/tacit/otp
        # Only the store runs statements; the command opens and inspects a database.
        sql-through-the-store:
          list-mode: lax
          files:
            - "$all"
            - "!$test"
            - "!${base-path}/internal/store/**"
            - "!${base-path}/cmd/tacit/**"
          deny:
            - pkg: github.com/tacit/tacit/internal/database
        # One package knows the drivers.
        drivers:
          list-mode: lax
          files:
            - "$all"
            - "!$test"
            - "!${base-path}/internal/database/**"
            - "!${base-path}/internal/testbed/**"
            - "!${base-path}/internal/bench/**"
          deny:
            - pkg: database/sql
            - pkg: github.com/jackc/pgx
            - pkg: github.com/pressly/goose
            - pkg: modernc.org/sqlite
        # Test support stays out of the binary.
        test-support:
          list-mode: lax
          files:
            - "$all"
            - "!$test"
            - "!${base-path}/internal/testbed/**"
            - "!${base-path}/internal/capture/capturetest/**"
            - "!${base-path}/internal/bench/**"
          deny:
            - pkg: testing
            - pkg: github.com/tacit/tacit/internal/testbed
            - pkg: github.com/tacit/tacit/internal/capture/capturetest
            - pkg: github.com/tacit/tacit/internal/bench
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
