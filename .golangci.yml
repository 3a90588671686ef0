version: "2"
run:
  build-tags: [ci, e2e]
  allow-serial-runners: true
linters:
  default: standard
  enable: [bodyclose, containedctx, copyloopvar, depguard, durationcheck, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      check-type-assertions: true
    depguard:
      rules:
        monitor-decides:
          files: ["**/monitor/**"]
          deny:
            - { pkg: github.com/pitwall-tray/pitwall/ui, desc: the monitor draws nothing }
            - { pkg: fyne.io, desc: the monitor draws nothing }
        state-is-plain:
          files: ["**/monitor/state/**"]
          deny:
            - { pkg: github.com/pitwall-tray/pitwall, desc: state imports nothing of ours }
        engine-is-generic:
          list-mode: lax
          files: ["**/monitor/engine/**", "**/monitor/tail/**", "!$test"]
          allow:
            - github.com/pitwall-tray/pitwall/monitor/panics
            - github.com/pitwall-tray/pitwall/monitor/redact
            - github.com/pitwall-tray/pitwall/monitor/state
          deny:
            - { pkg: github.com/pitwall-tray/pitwall, desc: the engine and the tail know no source and no format }
        clients-stay-behind-their-interface:
          files:
            - "**/monitor/*/**"
            - "!**/monitor/client/claude/**"
            - "!**/monitor/client/codex/**"
            - "!**/monitor/demo/**"
            - "!**/monitor/doctor/**" # It names the version that was tested, and the variable to check.
            - "!**/monitor/programs/**" # It keeps a session's variables from Pitwall's children.
            - "!$test"
          deny:
            - { pkg: github.com/pitwall-tray/pitwall/monitor/client/claude, desc: "use client.Client" }
            - { pkg: github.com/pitwall-tray/pitwall/monitor/client/codex, desc: "use client.Client" }
        window-draws:
          list-mode: lax
          files: ["**/ui/window/**", "**/ui/kit/**", "**/cmd/pitwall-window/**", "!$test"]
          allow:
            - github.com/pitwall-tray/pitwall/monitor/state
            - github.com/pitwall-tray/pitwall/monitor/words
            - github.com/pitwall-tray/pitwall/monitor/clock
            - github.com/pitwall-tray/pitwall/monitor/ipc
          deny:
            - { pkg: github.com/pitwall-tray/pitwall/monitor, desc: "the window uses only state, words, clock and ipc" }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
