# `goreleaser release --snapshot --clean` builds the archives into dist, and publishes nothing.
version: 2
project_name: pleat

builds:
  - main: ./cmd/pleat
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - src: cmd/pleat/completion
        dst: completion

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
