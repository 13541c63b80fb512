version: "2"
linters:
  enable: [errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: # closing what was only read, and tidying up
        - (*os.File).Close
        - os.Remove
        - os.RemoveAll
        - (*github.com/sentizoo/sentizoo/zoo.Model).Close
        - (*github.com/sentizoo/sentizoo/internal/engine.Model).Close
        - (io/fs.File).Close
    staticcheck:
      # Graph code reads like the maths with this package's names in scope.
      dot-import-whitelist: [github.com/gomlx/gomlx/core/graph]
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{allowedPackages: [github.com/gomlx/gomlx/core/graph]}]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sentizoo]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
