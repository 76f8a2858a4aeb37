# Tools are installed here on first use, and reused. CI points it outside the clone.
TOOLS ?= $(CURDIR)/.tools
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
DIST ?= dist
# The command line is built for each of these, and the collector for those of Linux.
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
IMAGE ?= localhost/otelcol-rootspan:$(shell awk '/^appVersion:/ { print $$2 }' deploy/chart/Chart.yaml)

export TOOLS
export PATH := $(TOOLS)/bin:$(PATH)
# The settings that ocb uses, so that one build cache serves both binaries and the tests.
export CGO_ENABLED ?= 0
export GOFLAGS += -trimpath
# The linter caches findings under absolute paths, which in another checkout miss the exclusions.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.build/lint-cache

STAMP := -X github.com/rootspan/rootspan/internal/cli.release=$(VERSION)
COLLECTORS := $(patsubst %,.build/%/otelcol-rootspan,$(filter linux_%,$(PLATFORMS)))

.PHONY: FORCE help build collector dist image demo helm packages servers quick test lab drill drill-healthy lab-packages lab-node lab-image race soak bench lint generate clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the command line, bin/rootspan
	go build -ldflags '$(STAMP)' -o bin/rootspan ./cmd/rootspan

collector: tool-builder ## Build bin/otelcol-rootspan with ocb
	scripts/build-collector.sh

dist: $(PLATFORMS:%=.build/%/rootspan) $(COLLECTORS) | helm ## Write archives, the chart and checksums to dist/
	scripts/dist.sh '$(DIST)' '$(VERSION)' $^

image: $(COLLECTORS) | tool-image ## Write the image to dist/image.tar, without Docker
	mkdir -p '$(DIST)'
	'$(TOOLS)/bin/image' -name '$(IMAGE)' -o '$(DIST)/image.tar' $(join $(^:.build/linux_%/otelcol-rootspan=%=),$^)

demo: collector ## Run recorded incidents through the collector
	@scripts/demo.sh

helm:
	@scripts/install-helm.sh

packages:
	@scripts/install-servers.sh

tools/web/node_modules/.package-lock.json: tools/web/package-lock.json | packages
	npm --prefix tools/web ci --silent

servers: packages tools/web/node_modules/.package-lock.json tool-jaeger tool-victoria-logs tool-otelcol-stock ## Get the servers that the tests run

# The longest tests start first. These tests hold little memory, so collecting less often only saves time.
quick: ## Test the engine, the file readers and the command line, with no server
	GOGC=400 go test -vet=off $(TESTFLAGS) ./internal/engine/... ./internal/ingest/dump/... ./internal/cli/... ./test/leaks \
		./internal/knowledge/... ./internal/model/... ./internal/output/... ./internal/ingest/recording ./internal/wire/...

# The longest tests start first, and test/operations, which mostly waits, has a slot of its own. `make lint` runs go vet.
test: servers build collector ## Run all tests
	go test -vet=off -timeout 20m -p 3 $(TESTFLAGS) ./test/operations ./test/release ./...
	go -C tools/dashboard test ./...

# The scenarios to run, by patterns of their names, and the controllers that those name.
ONLY ?= *
SCENARIOS = $(foreach pattern,$(ONLY),$(or $(wildcard test/lab/scenarios/$(pattern).yaml),$(error No scenario in test/lab/scenarios is named $(pattern))))
CONTROLLERS = $(if $(filter lab,$(MAKECMDGOALS)),$(sort $(shell sed -n 's,.*registry.lab/controllers/\([a-z-]*\).*,\1,p; s,^traffic: true,hotrod,p' $(SCENARIOS) /dev/null)))
LAB_FLAGS = $(if $(filter 1,$(KVM)),-kvm) $(if $(filter 1,$(KEEP)),-keep) $(if $(filter 1,$(SAVE)),-cases testdata/cases) \
	$(if $(MODE),-mode $(MODE)) $(if $(PARALLEL),-parallel $(PARALLEL)) $(if $(WITHIN),-within $(WITHIN))

lab: lab-node lab-image $(CONTROLLERS:%=lab-controller-%) ## Break real programs on a real node, and score the diagnoses (docs/lab.md)
	@test/lab/run.sh -image .build/lab/image.tar $(LAB_FLAGS) $(sort $(SCENARIOS))

# The folder of the drill's faults, and how long the shop stays healthy.
FAULTS ?= test/lab/drill/faults
FOR ?= 1h
DRILLED = $(foreach pattern,$(ONLY),$(or $(wildcard $(FAULTS)/$(pattern).yaml),$(error No fault in $(FAULTS) is named $(pattern))))

drill: lab-node ## Inject faults into a shop one at a time, and score the top diagnosis after 60 s
	@test/lab/run.sh -drill $(LAB_FLAGS) $(sort $(DRILLED))

drill-healthy: lab-node lab-image ## Run that shop in good health for an hour, and fail on any alarm
	@test/lab/run.sh -healthy $(FOR) -image .build/lab/image.tar $(LAB_FLAGS)

lab-node: lab-packages build
	@test/lab/guest/build.sh
	@test/lab/images/build.sh
	go build -o .build/lab/lab ./test/lab

lab-image: tool-jaeger
	@$(MAKE) --no-print-directory image PLATFORMS=linux_amd64 DIST=.build/lab

lab-packages:
	@scripts/install-lab.sh

lab-controller-%: tool-%
	@test/lab/images/build.sh $*

race: build collector servers ## Run the concurrent code under the race detector
	CGO_ENABLED=1 go test -race -timeout 20m ./receiver/... ./processor/... ./connector/... ./exporter/... ./extension/... ./internal/ingest/watch ./internal/ingest/logtail
	CGO_ENABLED=1 go test -race ./test/operations -run TestComponents

soak: ## Check that memory and saved state level off, over six days of a virtual clock
	go test -tags soak -timeout 30m -v ./test/soak

# The benchmarks to run, by a pattern of their names.
BENCH ?= SyntheticCluster|RealCluster|ManyCRDs|Storms|Growth|Dump|Spans

bench: build collector servers tool-kube-state-metrics ## Measure speed and memory beside the peers, and print the table
	{ go test ./test/bench -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 2h; \
		go test ./connector/trafficconnector -run '^$$' -bench '$(BENCH)' -benchtime 1x -cpu 1 -timeout 1h; } | go run ./test/bench/table

lint: ## Run go vet, golangci-lint and shellcheck
	scripts/install-linters.sh
	go vet ./...
	golangci-lint run ./...
	cd tools/dashboard && golangci-lint run ./...
	cd tools/image && golangci-lint run ./...
	cd tools/stock && golangci-lint run --fast-only ./... # the others would analyse all of client-go for one short file
	shellcheck -x .ci/run scripts/*.sh test/lab/*.sh test/lab/*/*.sh test/lab/guest/init test/lab/guest/node/start test/lab/guest/node/service

generate: tool-mdatagen helm ## Write the generated code, the Grafana dashboard and the plain manifests
	go generate ./...
	go -C tools/dashboard run . ../../deploy/grafana/dashboards/rootspan.json
	scripts/write-manifests.sh

clean: ## Remove what was built, but not the tools
	rm -rf bin dist .build

# Go knows what is out of date, so these always ask it.
platform = GOOS=$(firstword $(subst _, ,$*)) GOARCH=$(lastword $(subst _, ,$*))

.build/%/rootspan: FORCE
	$(platform) go build -ldflags '-s -w $(STAMP)' -o $@ ./cmd/rootspan

.build/%/otelcol-rootspan: collector
	$(platform) go -C .build/collector build -ldflags '-s -w' -o '$(CURDIR)/$@' .

# Each tool has a module of its own, named before the colon. Go rebuilds it only when that changes.
TOOL_builder := collector:go.opentelemetry.io/collector/cmd/builder
TOOL_mdatagen := collector:go.opentelemetry.io/collector/cmd/mdatagen
TOOL_cluster-proportional-autoscaler := controllers:github.com/kubernetes-sigs/cluster-proportional-autoscaler/cmd/cluster-proportional-autoscaler
TOOL_external-secrets := controllers:github.com/external-secrets/external-secrets
TOOL_hotrod := jaeger:github.com/jaegertracing/jaeger/examples/hotrod
TOOL_image := image:github.com/rootspan/rootspan/tools/image
TOOL_jaeger := jaeger:github.com/jaegertracing/jaeger/cmd/jaeger
TOOL_kube-state-metrics := kubestatemetrics:k8s.io/kube-state-metrics/v2
TOOL_otelcol-stock := stock:.
TOOL_victoria-logs := victorialogs:github.com/VictoriaMetrics/VictoriaLogs/app/victoria-logs

# These are large and their speed does not matter, so they are compiled with the least effort.
tool-jaeger tool-victoria-logs: TOOL_FLAGS := -gcflags='all=-N -l -dwarf=false' -gcflags=std= -ldflags='-s -w'
# These run under emulation or are measured, so their speed does matter.
tool-cluster-proportional-autoscaler tool-external-secrets: TOOL_FLAGS := -gcflags='all=-l -dwarf=false' -gcflags=std= -ldflags='-s -w'
tool-hotrod tool-kube-state-metrics: TOOL_FLAGS := -gcflags=all=-dwarf=false -gcflags=std= -ldflags='-s -w'

tool-%:
	go -C tools/$(firstword $(subst :, ,$(TOOL_$*))) build $(TOOL_FLAGS) -o '$(TOOLS)/bin/$*' $(lastword $(subst :, ,$(TOOL_$*)))
