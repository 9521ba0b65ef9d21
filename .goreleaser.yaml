# Run through `make dist`, which fills build/ and sets CLUB_VERSION.
version: 2
project_name: club

env:
  - GLIBC_FLOOR=2.34

snapshot:
  version_template: "{{ .Env.CLUB_VERSION }}"

builds:
  - main: ./cmd/club
    binary: bin/club
    targets: [linux_amd64_v1, linux_arm64_v8.0]
    env:
      - CGO_ENABLED=1
      - CC={{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-gnu-gcc
    flags: [-trimpath, -buildvcs=true]
    ldflags:
      - -s -w -X club/internal/cli/version.release={{ .Version }}
      # NVML's symbols are missing until its library is opened, and on many machines for good.
      - -extldflags=-Wl,-z,lazy
    hooks:
      post: scripts/check-binary.sh "{{ .Path }}" {{ .Env.GLIBC_FLOOR }}

archives:
  # Laid out as a prefix, to be unpacked in ~/.local or /usr/local.
  - formats: [tar.gz]
    files:
      - {src: build/share, dst: share, info: &root {owner: root, group: root}}
      - {src: LICENSE, dst: share/doc/club/LICENSE, info: *root}
      - {src: README.md, dst: share/doc/club/README.md, info: *root}
      - {src: docs, dst: share/doc/club/docs, info: *root}
    builds_info: *root

nfpms:
  - formats: [deb]
    maintainer: The club maintainers
    license: Apache-2.0
    section: utils
    bindir: /usr # The binary is named bin/club.
    description: |-
      serve LLMs on your own GPUs, and switch between variants safely
      club starts vLLM or llama.cpp in Docker with the right settings for your
      cards, and proves that the server works. If a switch fails, the server that
      you had comes back.
    dependencies:
      - libc6 (>= 2.34) # GLIBC_FLOOR
      - ca-certificates
    # Not recommended, or apt would install a second engine beside Docker Desktop's or a rootless one.
    suggests:
      - docker-ce | docker.io
      - nvidia-container-toolkit
    contents:
      - {src: build/share/man/man1/*, dst: /usr/share/man/man1/}
      - {src: build/share/bash-completion/completions/club, dst: /usr/share/bash-completion/completions/club}
      - {src: build/share/fish/vendor_completions.d/club.fish, dst: /usr/share/fish/vendor_completions.d/club.fish}
      - {src: build/share/zsh/site-functions/_club, dst: /usr/share/zsh/vendor-completions/_club}
      - {src: LICENSE, dst: /usr/share/doc/club/copyright}
      - {src: README.md, dst: /usr/share/doc/club/README.md}
      - {src: docs, dst: /usr/share/doc/club/docs, type: tree}

# Only this machine's image is built: Docker cannot label one for another architecture without BuildKit.
dockers:
  - goarch: amd64
    dockerfile: packaging/Dockerfile
    extra_files: [build/image]
    image_templates: ['{{ if eq .Runtime.Goarch "amd64" }}club:{{ .Version }}{{ end }}']
  - goarch: arm64
    dockerfile: packaging/Dockerfile
    extra_files: [build/image]
    image_templates: ['{{ if eq .Runtime.Goarch "arm64" }}club:{{ .Version }}{{ end }}']

checksum:
  name_template: checksums.txt

release:
  disable: true
