/** What to paste into each MCP client. Nothing is indented, so that a block can be copied as it stands. */
export function clientSetup(address: string, secret: string): string {
  const url = `${address}/mcp`;
  const bearer = `Bearer ${secret}`;
  const headers = { Authorization: bearer };
  return `Connect an assistant with one of these. The key in them is shown only this once.

# Claude Code: run
claude mcp add --transport http --scope user throughline "${url}" --header "Authorization: ${bearer}"

# Cursor: add to ~/.cursor/mcp.json
${JSON.stringify({ mcpServers: { throughline: { url, headers } } })}

# VS Code: add to the file that the command "MCP: Open User Configuration" opens
${JSON.stringify({ servers: { throughline: { type: 'http', url, headers } } })}

# Codex: add to ~/.codex/config.toml
[mcp_servers.throughline]
url = "${url}"
http_headers = { "Authorization" = "${bearer}" }`;
}

/** A full key is a person's, so it is not offered to assistants. */
export function personSetup(address: string, secret: string): string {
  return `This key can do all that its person can, so keep it from assistants. It is shown only this once.

THROUGHLINE_URL=${address}
THROUGHLINE_KEY=${secret}`;
}
