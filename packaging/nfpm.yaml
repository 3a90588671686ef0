name: pitwall
version: "@VERSION@"
arch: ${ARCH}
section: devel
license: MIT
maintainer: The @NAME@ project
description: |
  Tray monitor for Claude Code
  Shows plan usage against pace, prompt-cache countdowns, subagents, CI and
  the ports that ended sessions left open.
depends: ["libc6 (>= ${GLIBC})", libgl1, libx11-6]
recommends: [git, libxcursor1, libxi6, libxinerama1, libxrandr2]
suggests: [gh]
contents:
  - { src: usr, dst: /usr, type: tree }
