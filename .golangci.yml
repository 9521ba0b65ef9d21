version: "2"
run:
  build-tags: [gpu, k8s, vllm]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - funlen
    - gocognit
    - gocritic
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    funlen: {lines: 70, statements: 45}
    gocognit: {min-complexity: 22}
    gocritic: {enabled-checks: [initClause]}
    lll: {line-length: 120, tab-width: 4}
    nolintlint: {require-explanation: true, require-specific: true}
    # Imports point down the table in docs/architecture.md. Each rule says where a folder
    # may not be imported: outside the folders above it, or, where that is shorter, in those below.
    depguard:
      rules:
        cli:
          files: ["**/internal/**", "!$test", "!**/internal/cli/**"]
          deny: [{pkg: club/internal/cli}]
        gateway:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway}/**"]
          deny: [{pkg: club/internal/gateway}]
        author:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author}/**"]
          deny: [{pkg: club/internal/author}]
        measure:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure}/**"]
          deny: [{pkg: club/internal/measure}]
        doctor:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor}/**"]
          deny: [{pkg: club/internal/doctor}]
        export:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor,export}/**"]
          deny: [{pkg: club/internal/export}]
        switcher:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor,export,switcher}/**"]
          deny: [{pkg: club/internal/switcher}]
        diagnose:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor,export,switcher,diagnose}/**"]
          deny: [{pkg: club/internal/diagnose}]
        launch:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor,export,switcher,diagnose,launch}/**"]
          deny: [{pkg: club/internal/launch}]
        compose:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor,export,switcher,diagnose,launch,compose}/**"]
          deny: [{pkg: club/internal/compose}]
        verify:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor,export,switcher,diagnose,launch,verify}/**"]
          deny: [{pkg: club/internal/verify}]
        patch:
          files: ["**/internal/**", "!$test", "!**/internal/{cli,gateway,author,measure,doctor,export,switcher,diagnose,launch,patch}/**"]
          deny: [{pkg: club/internal/patch}]
        engine:
          files: ["**/internal/{variant,topology,docker,weights,openai,host,remedy,progress}/**", "!$test"]
          deny: [{pkg: club/internal/engine}]
        variant:
          files: ["**/internal/{topology,docker,weights,openai,host,remedy,progress}/**", "!$test"]
          deny: [{pkg: club/internal/variant}]
        topology:
          files: ["**/internal/{docker,weights,openai,host,remedy,progress}/**", "!$test"]
          deny: [{pkg: club/internal/topology}]
        docker:
          files: ["**/internal/{topology,weights,openai,host,remedy,progress}/**", "!$test"]
          deny: [{pkg: club/internal/docker}]
        weights:
          files: ["**/internal/{topology,docker,openai,host,remedy,progress}/**", "!$test"]
          deny: [{pkg: club/internal/weights}]
        openai:
          files: ["**/internal/{topology,docker,weights,host,remedy,progress}/**", "!$test"]
          deny: [{pkg: club/internal/openai}]
        testkit:
          files: ["**/internal/**", "!$test", "!**/internal/testkit/**"]
          deny: [{pkg: club/internal/testkit}]
        # What is particular to an engine, and the types of outside systems, stay in their folders.
        one-engine:
          files: ["**/internal/**", "!$test", "!**/internal/engine/**"]
          deny: [{pkg: club/internal/engine/vllm}, {pkg: club/internal/engine/llamacpp}]
        docker-api:
          files: ["**/internal/**", "!$test", "!**/internal/docker/**"]
          deny: [{pkg: github.com/docker/docker}]
        nvml:
          files: ["**/internal/**", "!$test", "!**/internal/topology/**"]
          deny: [{pkg: github.com/NVIDIA/go-nvml}]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A table of cases is long without being complex.
      - {path: _test\.go, linters: [funlen]}
formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
