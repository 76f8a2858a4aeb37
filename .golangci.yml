version: "2"

run:
  timeout: 10m
  build-tags: [soak]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forcetypeassert
    - gocognit
    - gocritic
    - gosec
    - intrange
    - makezero
    - nilerr
    - noctx
    - nolintlint
    - reassign
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # The import rules of docs/architecture.md.
    depguard:
      rules:
        clients:
          files:
            - $all
            - "!$test"
            - "!**/internal/watch/**"
            - "!**/internal/logtail/**"
            - "!**/internal/cli/**"
            - "!**/receiver/clusterreceiver/**"
            - "!**/extension/{leader,gateway}extension/**"
            - "!**/test/**"
          deny:
            - pkg: k8s.io/client-go
              desc: only watch, logtail, what starts them, the election and the agents' link talk to a cluster
        collector:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/wire/**"
            - "!**/internal/ledger/**"
            - "!**/internal/leader/**"
            - "!**/internal/stock/**"
            - "!**/internal/cli/**"
            - "!**/{receiver,processor,connector,exporter,extension}/**"
          deny:
            - pkg: go.opentelemetry.io/collector
              desc: only wire, ledger, leader, stock, cli and the components know the Collector
        engine-is-the-door:
          files:
            - $all
            - "!$test"
            - "!**/internal/{engine,world,detect,blame,incident}/**"
          deny:
            - pkg: github.com/rootspan/rootspan/internal/world
              desc: go through package engine
            - pkg: github.com/rootspan/rootspan/internal/detect
              desc: go through package engine
            - pkg: github.com/rootspan/rootspan/internal/blame
              desc: go through package engine
            - pkg: github.com/rootspan/rootspan/internal/incident
              desc: go through package engine
        judging-is-pure:
          files:
            - "**/internal/{engine,world,detect,blame,incident}/**"
            - "!$test"
          deny:
            - pkg: os
              desc: the engine has no file
            - pkg: net/http
              desc: the engine has no client
            - pkg: math/rand
              desc: the same input gives the same output
    gocognit:
      min-complexity: 25
    gosec:
      excludes:
        - G104 # errcheck has these, and knows which writers cannot fail
        - G115 # integer conversions, which here are of counts and hashes
        - G304 # opening a path from a variable is what a reader of dumps is for
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - require-error # a table test should go on to its next row
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: _test\.go|^test/
        linters: [gosec]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/rootspan/rootspan]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
