# The queries are common SQL: the code generated for Postgres runs unchanged on SQLite.
version: "2"
sql:
  - engine: postgresql
    schema: internal/ground/db/migrations
    queries: internal/ground/db/queries
    gen:
      go:
        package: query
        out: internal/ground/db/query
        query_parameter_limit: 3
        omit_unused_structs: true
