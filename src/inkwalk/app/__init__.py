"""The command line, the HTTP server and its background jobs."""
