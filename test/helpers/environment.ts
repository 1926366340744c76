// No test may see the developer's credentials or git configuration.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|GITHUB|SLACK|SLIPWAY|GIT)_|^DATABASE_URL$/.test(name)) delete process.env[name];
}
process.env.GIT_CONFIG_GLOBAL = "/dev/null";
process.env.GIT_CONFIG_NOSYSTEM = "1";

// Tests reach only loopback, and Node parses these certificates at every start, which triples what a start costs.
delete process.env.NODE_EXTRA_CA_CERTS;
// Plugins that the developer happens to have are loaded by every run of pytest.
process.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = "1";
