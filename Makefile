export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd

# OpenXLA's own build of the CPU plugin, for Linux on x86-64.
PLUGIN_WHEEL := xla-cpu-pjrt==0.0.1
PLUGIN_SHA256 := 55837b6b7b47daa717f2d9a5a03563ea0ceaa338d06a81a1e2d3f060d960decc
LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: all build plugin install-plugin demo test test-cuda test-race test-slurm test-install cross dist lint generate entries clean

all: build plugin

build:
	go build -o bin/sentizoo ./cmd/sentizoo

# The link beside the binary lets it find the plugin whoever runs it.
plugin: build
	@bin/sentizoo doctor --backend cpu >/dev/null 2>&1 || $(MAKE) --no-print-directory install-plugin
	@for plugin in ~/.local/lib/go-xla/pjrt_c_api_cpu*.so; do [ ! -f "$$plugin" ] || ln -sf "$$plugin" bin/; done

install-plugin:
ifeq ($(shell uname -sm),Linux x86_64)
	python3 -m pip download --quiet --no-deps --only-binary :all: --dest .tools/wheel $(PLUGIN_WHEEL)
	bin/sentizoo setup cpu --from .tools/wheel/*.whl --sha256 $(PLUGIN_SHA256)
	rm -r .tools/wheel
else
	bin/sentizoo setup cpu
endif

demo: all
	bin/sentizoo train textcnn --data examples/reviews.csv --epochs 12 --set stages.fit.batch=16 --out bin/demo-model --overwrite
	bin/sentizoo predict --model bin/demo-model \
		--text "Excellent sound, and I love it." --text "A terrible kettle and a waste of money."

test: all
	bin/sentizoo doctor --backend cpu
	go test ./...

# Every plugin and every built-in config, on the GPU and beside the CPU.
test-cuda: all
	bin/sentizoo doctor --backend cuda
	go test -count=1 -timeout=2h ./internal/engine ./registry/... ./backbones/... ./heads/...
	go test -count=1 -timeout=2h ./zoo -run TestEveryConfig -backends=cpu,cuda

test-race: all
	go test -race ./internal/engine ./internal/serve ./zoo -run 'Concurrent|Load|Batch|Kernels|Resumed'

# Needs root, and: apt-get install slurmctld slurmd slurm-client munge
test-slurm: build
	scripts/test_slurm.sh

test-install: dist
	scripts/test_install.sh

cross:
	for target in darwin/arm64 windows/amd64 linux/arm64; do \
		GOOS=$${target%/*} GOARCH=$${target#*/} CGO_ENABLED=0 go build ./zoo/... ./cmd/... || exit; done

RELEASE = sentizoo-$(shell git describe --tags --always)-$(shell go env GOOS)-$(shell go env GOARCH)
dist:
	rm -rf dist
	go build -ldflags='-s -w' -o dist/$(RELEASE)/sentizoo ./cmd/sentizoo
	cp -r LICENSE README.md CHANGELOG.md docs examples dist/$(RELEASE)
	tar czf dist/$(RELEASE).tar.gz -C dist $(RELEASE)
	rm -r dist/$(RELEASE)

lint: .tools/golangci-lint .tools/python/bin/mypy
	go vet ./...
	.tools/golangci-lint run
	.tools/python/bin/ruff check .
	.tools/python/bin/mypy benchmarks scripts

.tools/golangci-lint:
	GOBIN=$(CURDIR)/.tools go install $(LINTER)

.tools/python/bin/mypy:
	python3 -m venv .tools/python
	.tools/python/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0

# The reference page, the JSON Schema, and the pages that hold figures.
generate:
	go test ./internal/config -run TestGeneratedFilesAreCurrent -update
	go run ./benchmarks/publish

# Trains the embedded models again, scores them, and writes their cards.
VECTORS = glove.840B.300d
entries: all
	rm -f benchmarks/results/entry-*.json
	benchmarks/measure.py 'entry-*' --models bin/entries --vectors $(VECTORS)
	for model in bin/entries/entry-*; do cp -r $$model/. zoo/entries/$$(echo $${model##*entry-} | tr -d -)/model; done
	$(MAKE) generate

clean:
	rm -rf bin dist .tools
