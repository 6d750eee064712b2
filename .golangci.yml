version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - dupl
    - errorlint
    - exhaustive
    - gocritic
    - gocyclo
    - intrange
    - makezero
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      # A deferred Close of these is of something that was only read, or whose Close was already checked.
      exclude-functions:
        - (*database/sql.DB).Close
        - (*database/sql.Rows).Close
        - (*os.File).Close
        - (*os.Root).Close
        - (io/fs.File).Close
    exhaustive:
      default-signifies-exhaustive: true
    gocyclo:
      min-complexity: 25
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
