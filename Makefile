# Each target does its own set-up, and needs only Go, Node 20 or later, and make.

PREFIX ?= /usr/local
ADDR ?= 127.0.0.1:8080

WEB := site/web
PACKAGES := $(WEB)/node_modules/.package-lock.json
EXTENSION := scripts/editors/vscode
EXTENSION_PACKAGES := $(EXTENSION)/node_modules/.package-lock.json
MCP_CLIENT := engine/cmd/proviso/testdata/mcp-client
BENCH_PEER := dist/peer/node_modules/z3-solver
GOLANGCI := .tools/golangci-lint
GOLANGCI_VERSION := v2.15.0
ACTIONLINT := .tools/actionlint
ACTIONLINT_VERSION := v1.7.12

.PHONY: build serve site worker cloudflare install dist assets book test test-go test-browser test-extension test-sweeps test-install lint lint-go lint-web lint-extension lint-workflows bench soak teeth clean

# bin/proviso, with the site and the wasm inside it. Without cgo it needs no system library.
build: book
	CGO_ENABLED=0 go build -trimpath -tags assets -ldflags "-s -w $(if $(VERSION),-X main.version=$(VERSION))" -o bin/proviso ./engine/cmd/proviso

serve: build
	bin/proviso serve --addr $(ADDR)

# dist/site, for any static host. BASE is the URL or path at which it will be published.
site: build
	bin/proviso build --out dist/site $(if $(BASE),--base "$(BASE)")

# dist/worker, the short-link service for Cloudflare. The generator empties the folder first.
worker:
	go tool workers-assets-gen -mode=go -o dist/worker
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w' -o dist/worker/app.wasm ./wasm/worker

# All that wasm/worker/wrangler.jsonc deploys.
cloudflare: build worker
	bin/proviso build --out dist/cloudflare $(if $(BASE),--base "$(BASE)")
	scripts/cloudflare-headers.sh dist/cloudflare >dist/cloudflare/_headers

install: build
	scripts/install.sh bin/proviso "$(DESTDIR)$(PREFIX)"

# An archive for each of PLATFORMS, such as "linux/amd64 windows/arm64", the VS Code extension, and their checksums.
dist: book $(EXTENSION_PACKAGES)
	go run ./scripts/dist -version "$(VERSION)" $(PLATFORMS)

assets: $(PACKAGES)
	go run ./site/cmd/assets

book: assets
	go run -tags assets ./site/cmd/book

test: test-go test-extension test-browser

test-go: $(MCP_CLIENT)/node_modules/.package-lock.json
	go test ./...

test-extension: $(EXTENSION_PACKAGES)
	cd $(EXTENSION) && npm test

# Set PROVISO_BROWSER to use a Chrome or Chromium that isn't on PATH.
test-browser: site worker
	browser=$$(scripts/browser.sh) && cd $(WEB) && PROVISO_BROWSER="$$browser" npm test

# Takes every page through axe, and every case through both the command line and the browser.
test-sweeps: site
	browser=$$(scripts/browser.sh) && cd $(WEB) && PROVISO_BROWSER="$$browser" npm run sweeps

# Installs proviso in each way that the manual gives, which is too slow for `make test`.
test-install:
	go test -count=1 -timeout=30m -tags install ./scripts/dist

lint: lint-go lint-web lint-extension lint-workflows

lint-go: $(GOLANGCI) assets
	$(GOLANGCI) run ./...
	$(GOLANGCI) run --build-tags assets,install ./site/... ./scripts/dist
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./wasm/... $$(GOOS=js GOARCH=wasm go list -deps \
		-f '{{if and .Module .Module.Main}}{{.Dir}}{{end}}' ./wasm/playground)

lint-web: $(PACKAGES)
	cd $(WEB) && npm run lint

lint-extension: $(EXTENSION_PACKAGES)
	cd $(EXTENSION) && npm run lint
	cd $(MCP_CLIENT) && "$(CURDIR)/$(EXTENSION)/node_modules/.bin/biome" ci --error-on-warnings .

lint-workflows: $(ACTIONLINT)
	scripts/lint-workflows.sh $(ACTIONLINT)

# Needs z3 on PATH, and a quiet machine. PROGRAMS is a folder to use in place of generated programs.
# CASES is a folder of programs with `expect` comments: only those are scored and timed, with no peer.
ifdef CASES
bench: build
	go run ./scripts/perf -cases "$(CASES)"
else
bench: site $(BENCH_PEER)
	go run ./scripts/perf $(if $(PROGRAMS),-programs "$(PROGRAMS)")
	browser=$$(scripts/browser.sh) && PROVISO_BROWSER="$$browser" node $(WEB)/benchmark/main.js
endif

# Random programs against their runs, on all cores. It resumes from dist/soak.json until that counts SOAK programs.
SOAK ?= 1000000
soak:
	mkdir -p dist
	go run ./engine/cmd/soak -programs $(SOAK) -state dist/soak.json

# Breaks each side condition of what is trusted, and sees that some check then fails.
teeth:
	go run ./scripts/teeth

clean:
	rm -rf bin dist site/built

%/node_modules/.package-lock.json: %/package.json %/package-lock.json
	cd $* && npm ci --include=dev
	touch $@

# Z3's wasm is 35 MB, so only the benchmark installs it.
$(BENCH_PEER):
	npm install --prefix dist/peer --no-save --ignore-scripts --no-audit --no-fund z3-solver@5.2.0

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(ACTIONLINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)
