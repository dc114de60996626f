"""The daemon, the editor service and the MCP server."""
