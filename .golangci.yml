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
    - forbidigo
    - forcetypeassert
    - gocognit
    - gocritic
    - gosec
    - intrange
    - lll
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
            - "!**/internal/ingest/watch/**"
            - "!**/internal/ingest/logtail/**"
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
            - "!**/internal/output/ledger/**"
            - "!**/internal/leader/**"
            - "!**/internal/ingest/contrib/**"
            - "!**/internal/ingest/{usage,traffic}/**"
            - "!**/internal/ingest/dump/telemetry.go"
            - "!**/internal/cli/**"
            - "!**/{receiver,processor,connector,exporter,extension}/**"
          deny:
            - pkg: go.opentelemetry.io/collector
              desc: only wire, ledger, leader, cli, the components and the readers of telemetry know the Collector
        model:
          list-mode: lax
          files: ["**/internal/model/**", "!$test"]
          allow:
            - github.com/rootspan/rootspan/internal/model
          deny: &other-stages
            - {pkg: github.com/rootspan/rootspan, desc: see the table of stages in docs/architecture.md}
        knowledge:
          list-mode: lax
          files: ["**/internal/knowledge/**", "!$test"]
          allow:
            - github.com/rootspan/rootspan/internal/model
            - github.com/rootspan/rootspan/internal/knowledge
          deny: *other-stages
        ingest:
          list-mode: lax
          files: ["**/internal/ingest/**", "!$test"]
          allow:
            - github.com/rootspan/rootspan/internal/model
            - github.com/rootspan/rootspan/internal/knowledge
            - github.com/rootspan/rootspan/internal/ingest
          deny: *other-stages
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test", "!**/detecttest/**"]
          allow:
            - github.com/rootspan/rootspan/internal/model
            - github.com/rootspan/rootspan/internal/knowledge
            - github.com/rootspan/rootspan/internal/engine
          deny: *other-stages
        wire:
          list-mode: lax
          files: ["**/internal/{wire,leader}/**", "!$test"]
          allow:
            - github.com/rootspan/rootspan/internal/model
            - github.com/rootspan/rootspan/internal/wire
          deny: *other-stages
        output:
          list-mode: lax
          files: ["**/internal/output/**", "!$test"]
          allow:
            - github.com/rootspan/rootspan/internal/model
            - github.com/rootspan/rootspan/internal/wire
            - github.com/rootspan/rootspan/internal/output
          deny: *other-stages
        before-detectors:
          files: ["**/internal/engine/internal/{store,traffic,placement,wiring,finding,topology,blame}/**", "!$test"]
          deny:
            - {pkg: github.com/rootspan/rootspan/internal/engine/internal/detect, desc: a cause is weighed by a finding's typed fields alone}
        before-blame:
          files: ["**/internal/engine/internal/{store,traffic,placement,wiring,finding,topology,detect}/**", "!$test"]
          deny:
            - {pkg: github.com/rootspan/rootspan/internal/engine/internal/blame, desc: imports follow the data}
        before-wording:
          files: ["**/internal/engine/internal/{store,traffic,placement,wiring,finding,topology,detect,blame,remedy}/**", "!$test"]
          deny:
            - {pkg: github.com/rootspan/rootspan/internal/engine/internal/explain, desc: imports follow the data}
            - {pkg: github.com/rootspan/rootspan/internal/engine/internal/incident, desc: imports follow the data}
        judging-is-pure:
          files:
            - "**/internal/engine/**"
            - "!$test"
            - "!**/detecttest/**"
          deny:
            - pkg: os
              desc: the engine has no file
            - pkg: net/http
              desc: the engine has no client
            - pkg: math/rand
              desc: the same input gives the same output
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^finding\.Finding\.(Wording|Symptom|Why|Headline|Sentences|Facts|Fixes|Inspections)$
          msg: nothing that decides may read prose; give the finding a typed field
    gocognit:
      min-complexity: 25
    gosec:
      excludes:
        - G104 # errcheck has these, and knows which writers cannot fail
        - G115 # integer conversions, which here are of counts and hashes
        - G304 # opening a path from a variable is what a reader of dumps is for
    lll:
      line-length: 120
      tab-width: 4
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
      # A fixture reads best on one line, and a struct tag cannot be split.
      - path: _test\.go
        linters: [lll]
      - source: '`(json|yaml):".*"`$'
        linters: [lll]
      - path: internal/engine/internal/(finding|detect|remedy|explain)/
        linters: [forbidigo]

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
