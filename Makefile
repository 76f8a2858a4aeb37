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

.PHONY: FORCE help build collector dist image demo helm packages servers test race bench lint generate clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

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

packages: helm
	scripts/install-servers.sh

servers: packages tool-jaeger tool-victoria-logs tool-otelcol-stock ## Get the servers that the tests run

# The longest tests start first, and test/operations, which mostly waits, has a slot of its own. `make lint` runs go vet.
test: build collector servers ## Run all tests
	go test -vet=off -timeout 20m -p 3 $(TESTFLAGS) ./test/operations ./test/release ./...
	go -C tools/dashboard test ./...

race: build collector servers ## Run the concurrent code under the race detector
	CGO_ENABLED=1 go test -race -timeout 20m ./receiver/... ./processor/... ./connector/... ./exporter/... ./extension/... ./internal/watch ./internal/logtail
	CGO_ENABLED=1 go test -race ./test/operations -run TestComponents

bench: build collector servers ## Measure speed and memory on a real control plane
	go test ./test/bench -run '^$$' -bench . -benchtime 1x -timeout 2h

lint: ## Run go vet, golangci-lint and shellcheck
	scripts/install-linters.sh
	go vet ./...
	golangci-lint run ./...
	cd tools/dashboard && golangci-lint run ./...
	cd tools/image && golangci-lint run ./...
	cd tools/stock && golangci-lint run --fast-only ./... # the others would analyse all of client-go for one short file
	shellcheck -x .ci/run scripts/*.sh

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
TOOL_image := image:github.com/rootspan/rootspan/tools/image
TOOL_jaeger := jaeger:github.com/jaegertracing/jaeger/cmd/jaeger
TOOL_otelcol-stock := stock:.
TOOL_victoria-logs := victorialogs:github.com/VictoriaMetrics/VictoriaLogs/app/victoria-logs

# These are large and their speed does not matter, so they are compiled with the least effort.
tool-jaeger tool-victoria-logs: TOOL_FLAGS := -gcflags='all=-N -l -dwarf=false' -gcflags=std= -ldflags='-s -w'

tool-%:
	go -C tools/$(firstword $(subst :, ,$(TOOL_$*))) build $(TOOL_FLAGS) -o '$(TOOLS)/bin/$*' $(lastword $(subst :, ,$(TOOL_$*)))
