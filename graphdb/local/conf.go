package local

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// browserPolicy stops Browser from fetching analytics scripts and fonts, which
// it does whatever the telemetry settings say.
const browserPolicy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; " +
	"object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://localhost:* http://localhost:*"

// fixedSettings keep the server on loopback and behind its password, so Options cannot replace them.
func fixedSettings(st state) map[string]string {
	return map[string]string{
		"server.default_listen_address":  "127.0.0.1",
		"server.bolt.listen_address":     fmt.Sprintf("127.0.0.1:%d", st.BoltPort),
		"server.http.listen_address":     fmt.Sprintf("127.0.0.1:%d", st.HTTPPort),
		"server.bolt.advertised_address": fmt.Sprintf("localhost:%d", st.BoltPort),
		"server.http.advertised_address": fmt.Sprintf("localhost:%d", st.HTTPPort),
		"server.https.enabled":           "false",
		"server.directories.data":        dataDir,
		"dbms.security.auth_enabled":     "true",
	}
}

// defaultSettings leave the page cache to Neo4j, which sizes it from the memory that the heap leaves.
func defaultSettings(opts Options) map[string]string {
	settings := map[string]string{
		"dbms.usage_report.enabled": "false",
		"client.allow_telemetry":    "false",

		"dbms.security.allow_csv_import_from_file_urls":            "false",
		"dbms.security.http_static_content_security_policy_header": browserPolicy,

		// By default the logs of a small graph would take gigabytes.
		"db.tx_log.rotation.retention_policy": "keep_none",
		"db.tx_log.preallocate":               "false",
		// By default a stop idles for ten seconds.
		"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
	}
	if opts.version() >= "2025.06" && opts.calendarVersioned() {
		settings["db.query.default_language"] = "CYPHER_25"
	}
	if opts.calendarVersioned() {
		// These announce the server on the local network. Releases before them must let the keys pass.
		settings["dbms.fleet_manager.enabled"] = "false"
		settings["server.fleet_discovery.enabled"] = "false"
		settings["server.config.strict_validation.enabled"] = strconv.FormatBool(opts.version() >= "2026.08")
	}
	return settings
}

func extraSettings(lines []string) (map[string]string, error) {
	fixed, settings := fixedSettings(state{}), map[string]string{}
	for _, line := range lines {
		key, value, found := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		if !found || key == "" || strings.ContainsAny(key, " \t:") || strings.ContainsAny(line, "\r\n") {
			return nil, fmt.Errorf("the server setting %q is not one line of the form key=value", line)
		}
		if _, isFixed := fixed[key]; isFixed {
			return nil, fmt.Errorf("%s cannot be changed on the local server; run a Neo4j of your own and set NEO4J_URI", key)
		}
		settings[key] = strings.TrimSpace(value)
	}
	return settings, nil
}

func (h home) writeConf(st state, opts Options) error {
	extra, err := extraSettings(opts.Conf)
	if err != nil {
		return err
	}
	settings := defaultSettings(opts)
	maps.Copy(settings, extra)
	maps.Copy(settings, fixedSettings(st))
	text := []byte("# stakegraph rewrites this file at each start.\n")
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		text = fmt.Appendf(text, "%s=%s\n", key, settings[key])
	}
	return os.WriteFile(h.path("conf/neo4j.conf"), text, 0o600)
}
