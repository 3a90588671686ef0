PREFIX ?= $(HOME)/.local
export PREFIX
export MACOSX_DEPLOYMENT_TARGET := 12.0

# Only macOS needs C for the tray, and for Fyne's software driver, which the ci tag selects.
CGO := $(if $(filter Darwin,$(shell uname -s)),1,0)
GO := CGO_ENABLED=$(CGO) go

GOLANGCI := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
CCUSAGE := @ccusage/ccusage-linux-$(if $(filter x86_64,$(shell uname -m)),x64,arm64)@20.0.24
BENCH ?= .

.PHONY: help run build test race lint cross darwin e2e desktops wine newest bench screenshots icon notices install uninstall dist clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

run: build ## Build Pitwall and start it, in place of a running tray
	@bin/pitwall quit 2>/dev/null || true
	bin/pitwall

build: ## Build both programs into bin/
	@scripts/need window
	$(GO) build -ldflags '-s -w' -o bin/ ./cmd/pitwall
	CGO_ENABLED=1 go build -tags migrated_fynedo -ldflags '-s -w' -o bin/ ./cmd/pitwall-window

test: ## Run the tests; they need Node.js, but no display and no GL libraries
	$(GO) test -tags ci -timeout 20m ./...

race: ## Run them under the race detector
	CGO_ENABLED=1 go test -race -tags ci -timeout 40m ./...

lint: ## Lint the Go code, the mod and the workflow
	CGO_ENABLED=$(CGO) "$$(scripts/go-tool $(GOLANGCI))" run ./...
	$(GO) run ./scripts/boundaries
	scripts/check-mod
	"$$(scripts/go-tool $(ACTIONLINT))" .github/workflows/*.yml

cross: ## Compile for Windows and macOS all that needs no C compiler, and type-check the rest
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -tags ci ./cmd/...
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build ./monitor/... ./ui/cli ./ui/icon
	$(GO) run ./scripts/typecheck darwin/arm64 windows/amd64

darwin: ## Compile, vet and link all the cgo for macOS, with zig and GNUstep's headers (Debian, micromamba)
	scripts/darwin/check

e2e: ## Drive the real Claude Code, a real panel and real clicks in a sandbox (Linux)
	@scripts/need window desktop
	e2e/all

wine: ## Run the Go tests, the real Windows client and the tray under Wine (Linux on x86-64, as root)
	e2e/wine/run

desktops: ## Drive the tray on GNOME, Plasma and sway, and save pictures of them (Linux, as root)
	@scripts/need window sandbox
	scripts/desktops

newest: ## Run those tests on the newest Claude Code, and list what it writes that Pitwall has not met
	@scripts/need window desktop
	version=$$(npm view @anthropic-ai/claude-code version) && echo "Claude Code $$version" && \
	  E2E_CLIENT=$$version e2e/run -test.v -unmet $(TESTFLAGS)

bench: ## Time Pitwall beside its peers, in the sandbox (Linux); BENCH= picks, E2E_HISTORY= names a config folder
	@scripts/need window desktop bench
	E2E_CCUSAGE="$$(scripts/npm-install $(CCUSAGE))" e2e/run -test.run '^$$' -test.bench '$(BENCH)' -test.benchtime 1x -test.timeout 2h
	$(GO) test ./monitor ./monitor/ledger -run '^$$' -bench '$(if $(filter .,$(BENCH)),Tabs|FirstCopy,$(BENCH))' -benchtime 5x

screenshots: ## Retake the pictures in docs/ from `pitwall demo` (Linux)
	@scripts/need window desktop
	scripts/screenshots
	scripts/screenshot-tray

icon: ## Draw assets/icon.png from assets/icon.svg, and put it in the resources for Windows
	rsvg-convert --width 512 --output assets/icon.png assets/icon.svg
	packaging/windows-resources

notices: build ## Gather the licences of all that the programs link, into bin/
	$(GO) run ./scripts/notices bin/pitwall bin/pitwall-window >bin/THIRD-PARTY-NOTICES.txt.new
	mv bin/THIRD-PARTY-NOTICES.txt.new bin/THIRD-PARTY-NOTICES.txt

install: notices ## Install under PREFIX (~/.local) with a launcher; on a Mac, as an app
	packaging/install

uninstall: ## Disconnect from Claude Code and remove what install added
	packaging/install --remove

dist: notices ## Package into dist/: for Linux, servers and Windows, or on a Mac for macOS
	packaging/dist

clean: ## Remove what was built and downloaded
	rm -rf bin dist .cache
